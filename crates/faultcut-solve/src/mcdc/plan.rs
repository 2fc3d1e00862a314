//! The fewest new tests that meet some objectives and complete the pairs, and a bound on how few could.
//!
//! The engine knows only objectives on single tests. Asking it for both sides of each clause, with any keys,
//! gives a bound and a suite that lacks few pairs. Once a suite has them all, asking for its very keys gives
//! one that is no larger. On a listed domain, a search that also chooses the keys then closes the gap.

use faultcut_logic::McdcForm;

use super::grow::Grower;
use super::halves::Seen;
use super::ledger::Ledger;
use super::pool::Pool;
use crate::SolveError;
use crate::engine::Cover;
use crate::objective::{Objectives, signals};
use crate::prover::Prover;
use crate::table::Table;

/// How often the engine is asked again with the keys of a suite that it has just made smaller.
const MOST_ROUNDS: usize = 3;

pub(super) struct Plan<'a, 'b, 'c> {
    pub prover: &'a mut Prover<'b>,
    pub grower: &'a mut Grower<'c>,
    pub objectives: &'a Objectives,
    /// The user's tests.
    pub fixed: &'a Ledger,
    /// How many distinct tests the user has, those that the ledger has no use for included.
    pub rows: usize,
}

impl Plan<'_, '_, '_> {
    pub fn run(mut self) -> Result<Cover, SolveError> {
        let plain = self.grown(Vec::new());
        let needed: Vec<usize> = (0..plain.pairs.len())
            .filter(|&at| plain.pairs[at].is_some() && self.fixed.pairs[at].is_none())
            .collect();
        if needed.is_empty() {
            return self.prover.cover(self.objectives);
        }
        let mut bound = self.forks(&plain).saturating_sub(self.rows).max(1);
        let mut best = self.objectives.is_empty().then(|| plain.paired_tests());
        if best.as_ref().is_none_or(|best| best.len() > bound) {
            let relaxed = self.relaxed(&needed)?;
            bound = bound.max(relaxed.lower_bound);
            let tests = self.grower.lens.see(self.prover, relaxed.points);
            let completed = self.grown(tests);
            let mut smallest = smaller(best, completed.new_tests().to_vec());
            for start in [completed, plain] {
                smallest = self.improved(smallest, start, bound);
            }
            best = Some(smallest);
        }
        let mut points: Vec<_> = best.into_iter().flatten().map(|seen| seen.point).collect();
        if let Some(table) = self.prover.table().filter(|_| points.len() > bound) {
            let pool = Pool::new(self.prover, table, &self.grower.lens, self.objectives, self.fixed, &needed);
            pool.improve(table, &mut points, &mut bound, &self.prover.budget);
        }
        Ok(Cover { points, lower_bound: bound, certificate: None })
    }

    fn grown(&mut self, tests: Vec<Seen>) -> Ledger {
        let mut ledger = self.fixed.with(tests);
        self.grower.grow(self.prover, &mut ledger);
        ledger
    }

    /// A bound on all the tests, fixed and new. Unless the form is masking, a pair's two paths of evaluation
    /// part at its own clause, and a tree of paths with a fork for each clause has one leaf more than that.
    fn forks(&self, complete: &Ledger) -> usize {
        if self.grower.lens.form == McdcForm::Masking {
            0
        } else {
            complete.pairs.iter().flatten().count() + 1
        }
    }

    /// The engine's answer when a clause asks only for the sides that it lacks.
    fn relaxed(&mut self, needed: &[usize]) -> Result<Cover, SolveError> {
        let mut wanted = Objectives::default();
        for &clause in needed {
            let sides = self.grower.lens.view.clauses[clause].sides;
            let has = |side: usize| {
                self.fixed.offers[clause].iter().any(|(_, half)| usize::from(half.side) == side)
            };
            match [has(0), has(1)] {
                [true, true] => wanted.insert(self.prover.circuit().any(sides)),
                has => (0..2).filter(|&side| !has[side]).for_each(|side| wanted.insert(sides[side])),
            }
        }
        let objectives = self.with_objectives(&wanted);
        self.prover.cover(&objectives)
    }

    /// The plan's objectives with those of `wanted` that are shown possible.
    fn with_objectives(&mut self, wanted: &Objectives) -> Objectives {
        let mut objectives = self.objectives.clone();
        self.prover.add_possible(wanted, &mut objectives);
        objectives
    }

    /// `best`, or a smaller suite that the keys of `start` lead to.
    fn improved(&mut self, mut best: Vec<Seen>, mut start: Ledger, bound: usize) -> Vec<Seen> {
        for _ in 0..MOST_ROUNDS {
            if best.len() <= bound {
                break;
            }
            match self.with_keys_of(&start).filter(|tests| tests.len() < best.len()) {
                Some(tests) => best = tests,
                None => break,
            }
            // In the other order, a clause with several pairs gets another one.
            start = self.fixed.with(best.iter().rev().cloned());
        }
        best
    }

    /// The engine's suite when each clause must keep the key of its pair in `ledger`.
    fn with_keys_of(&mut self, ledger: &Ledger) -> Option<Vec<Seen>> {
        let Some(wanted) = ledger.objectives(&self.grower.lens, self.prover.circuit()) else {
            return self.with_tests(ledger.paired_tests());
        };
        let objectives = self.with_objectives(&wanted);
        if !wanted.iter().all(|objective| objectives.contains(objective)) {
            return None;
        }
        let points = self.prover.cover(&objectives).ok()?.points;
        Some(self.grower.lens.see(self.prover, points))
    }

    /// `tests`, and the engine's suite for the objectives that they miss.
    fn with_tests(&mut self, mut tests: Vec<Seen>) -> Option<Vec<Seen>> {
        let points: Vec<_> = tests.iter().map(|seen| seen.point.clone()).collect();
        let table = Table::of_points(self.prover.space.signal_count(), &points);
        let guarded = self.prover.guarded(&table, self.objectives);
        let mut missed = Objectives::default();
        for ((guard, codes), among) in self.objectives.rows().zip(guarded.iter()) {
            missed.extend_row(
                guard,
                signals(codes).filter(|&signal| table.narrow(among, signal).all(|word| word == 0)),
            );
        }
        let points = self.prover.cover(&missed).ok()?.points;
        tests.extend(self.grower.lens.see(self.prover, points));
        Some(tests)
    }
}

fn smaller(one: Option<Vec<Seen>>, other: Vec<Seen>) -> Vec<Seen> {
    one.filter(|one| one.len() <= other.len()).unwrap_or(other)
}
