//! Exact pricing, which checks a bound on a domain too large to list: is any test as heavy as some limit?
//!
//! Objectives that one test meets are compatible in pairs, so this is a search for a maximum-weight clique.
//! It prunes by colouring: a test meets at most one of a set of objectives that all conflict. A heavy clique
//! goes to SAT, which gives the test or an unsatisfiable core. It works in integers, and trusts only SAT's
//! refutations.

use crate::bits::{self, Matrix};
use crate::budget::Meter;
use crate::circuit::{Answer, Lit, Point};
use crate::detection::Prover;

struct CliqueSearch<'a, 'b> {
    prover: &'a mut Prover<'b>,
    lits: &'a [Lit],
    weights: &'a [u64],
    /// For each objective, the others that are not proven to conflict with it.
    compatible: &'a Matrix,
    /// For each objective, the sets with it in them that cannot all be met.
    conflicts: Vec<Vec<Vec<usize>>>,
    chosen: Vec<usize>,
}

/// How the search under some chosen objectives ended, if not with all of it refuted.
enum Exit {
    Found(Answer<Point>),
    /// This many of the chosen already conflict.
    Conflict(usize),
}

/// A point on which those of `lits` that hold weigh at least `limit`.
pub(super) fn find_heavy(
    prover: &mut Prover,
    lits: &[Lit],
    weights: &[u64],
    compatible: &Matrix,
    limit: u64,
    meter: &mut Meter,
) -> Answer<Point> {
    let conflicts = vec![Vec::new(); lits.len()];
    let mut search = CliqueSearch { prover, lits, weights, compatible, conflicts, chosen: Vec::new() };
    match search.extend(bits::full(lits.len()), limit, meter) {
        Err(Exit::Found(found)) => found,
        Ok(()) | Err(Exit::Conflict(_)) => Answer::Unsat,
    }
}

impl CliqueSearch<'_, '_> {
    /// Refutes every way to add `missing` weight from `candidates` to the chosen.
    fn extend(&mut self, mut candidates: Vec<u64>, missing: u64, meter: &mut Meter) -> Result<(), Exit> {
        if missing == 0 {
            return Err(self.realize(meter));
        }
        for next in self.needed(&candidates, missing, meter).into_iter().rev() {
            if meter.is_spent() {
                return Err(Exit::Found(Answer::Unknown));
            }
            bits::remove(&mut candidates, next);
            self.chosen.push(next);
            let result = match self.narrow(&candidates, next) {
                Some(rest) => self.extend(rest, missing.saturating_sub(self.weights[next]), meter),
                None => Ok(()),
            };
            self.chosen.pop();
            match result {
                Err(Exit::Conflict(length)) if length > self.chosen.len() => {}
                other => other?,
            }
        }
        Ok(())
    }

    /// The candidates that can join the chosen, of which `newest` is the last; none if those conflict.
    fn narrow(&self, candidates: &[u64], newest: usize) -> Option<Vec<u64>> {
        let mut rest: Vec<u64> = bits::both(candidates, self.compatible.row(newest)).collect();
        for conflict in &self.conflicts[newest] {
            let mut unchosen = conflict.iter().filter(|member| !self.chosen.contains(member));
            if let (&last, None) = (unchosen.next()?, unchosen.next()) {
                bits::remove(&mut rest, last);
            }
        }
        Some(rest)
    }

    /// Candidates such that the others together cannot give `missing`. The others' weights are spread over
    /// colours, sets that all conflict, each of which can give a test no more than its share.
    fn needed(&self, candidates: &[u64], missing: u64, meter: &mut Meter) -> Vec<usize> {
        let mut left = self.weights.to_vec();
        let mut uncoloured = candidates.to_vec();
        let (mut given, mut needed) = (0, Vec::new());
        let (mut colour, mut free) = (Vec::new(), Vec::new());
        while !bits::is_empty(&uncoloured) {
            colour.clear();
            free.clone_from(&uncoloured);
            for word in 0..free.len() {
                while let Some(lane) = bits::lanes(free[word]).next() {
                    colour.push(word * 64 + lane);
                    free[word] &= free[word] - 1;
                    bits::subtract(&mut free[word..], &self.compatible.row(word * 64 + lane)[word..]);
                }
            }
            let share = colour.iter().map(|&member| left[member]).min().expect("a colour has a member");
            given += share;
            for &member in &colour {
                left[member] -= share;
                if left[member] == 0 {
                    bits::remove(&mut uncoloured, member);
                    needed.extend((given >= missing).then_some(member));
                }
            }
            meter.spend(20 + colour.len() * (6 + free.len() / 2));
        }
        meter.spend(200 + left.len() / 4);
        needed
    }

    /// Asks SAT for a test that meets the chosen, and learns the unsatisfiable core if there is none.
    fn realize(&mut self, meter: &mut Meter) -> Exit {
        let lits: Vec<Lit> = self.chosen.iter().map(|&at| self.lits[at]).collect();
        meter.spend(self.prover.question_work());
        let answer = self.prover.ask_briefly(&lits);
        meter.spend(self.prover.search_work());
        match answer {
            found @ (Answer::Sat(_) | Answer::Unknown) => Exit::Found(found),
            Answer::Unsat => {
                let core = self.prover.core(&lits);
                let conflict: Vec<usize> = core.iter().map(|&at| self.chosen[at]).collect();
                conflict.iter().for_each(|&member| self.conflicts[member].push(conflict.clone()));
                Exit::Conflict(core.last().map_or(0, |last| last + 1))
            }
        }
    }
}
