//! Tests, and the pairs that their halves make.

use rustc_hash::FxHashMap;

use super::halves::{Half, Lens, Seen};
use crate::circuit::Circuit;
use crate::objective::Objectives;

/// The most literals, over all clauses, of keys that are made into objectives. Each costs a gate.
const MOST_KEY_LITERALS: usize = 30_000;

/// The first tests are fixed: they are the user's, and cost nothing.
#[derive(Clone)]
pub(super) struct Ledger {
    pub tests: Vec<Seen>,
    pub fixed: usize,
    /// For each clause, the tests of its pair, false first. It has as few new tests as any.
    pub pairs: Vec<Option<[usize; 2]>>,
    /// For each clause, the first test to offer each distinct half.
    pub offers: Vec<Vec<(usize, Half)>>,
    first: FxHashMap<(usize, u128, bool), usize>,
}

impl Ledger {
    pub fn new(clauses: usize) -> Self {
        let (pairs, offers) = (vec![None; clauses], vec![Vec::new(); clauses]);
        Self { tests: Vec::new(), fixed: 0, pairs, offers, first: FxHashMap::default() }
    }

    /// Adds a fixed test, unless it offers nothing that is still of use. Gives whether it did.
    pub fn add_fixed(&mut self, seen: Seen) -> bool {
        let is_new = |half: &Half| !self.first.contains_key(&(half.clause, half.key, half.side));
        let useful = seen.halves.iter().any(|half| self.pairs[half.clause].is_none() && is_new(half));
        if useful {
            self.fixed += 1;
            self.add(seen);
        }
        useful
    }

    /// Adds a test, unless it has been added as a new one before.
    pub fn add_new(&mut self, seen: Seen) {
        if self.new_tests().iter().all(|known| known.point != seen.point) {
            self.add(seen);
        }
    }

    fn add(&mut self, seen: Seen) {
        let (test, fixed) = (self.tests.len(), self.fixed);
        let cost = |pair: [usize; 2]| pair.iter().filter(|&&test| test >= fixed).count();
        for &half in &seen.halves {
            if *self.first.entry((half.clause, half.key, half.side)).or_insert(test) != test {
                continue;
            }
            self.offers[half.clause].push((test, half));
            if let Some(&other) = self.first.get(&(half.clause, half.key, !half.side)) {
                let (pair, known) =
                    (if half.side { [other, test] } else { [test, other] }, &mut self.pairs[half.clause]);
                *known = Some(known.filter(|&known| cost(known) <= cost(pair)).unwrap_or(pair));
            }
        }
        self.tests.push(seen);
    }

    pub fn new_tests(&self) -> &[Seen] {
        &self.tests[self.fixed..]
    }

    /// The new tests that are in some clause's pair.
    pub fn paired_tests(&self) -> Vec<Seen> {
        let mut used: Vec<usize> =
            self.pairs.iter().flatten().flatten().copied().filter(|&test| test >= self.fixed).collect();
        used.sort_unstable();
        used.dedup();
        used.into_iter().map(|test| self.tests[test].clone()).collect()
    }

    /// Objectives such that any new tests which meet them give these pairs' clauses a pair; or `None` if
    /// they would take too many gates.
    pub fn objectives(&self, lens: &Lens, circuit: &mut Circuit) -> Option<Objectives> {
        let (mut demands, mut literals) = (Vec::new(), 0);
        for (clause, pair) in self.pairs.iter().enumerate() {
            for seen in
                pair.iter().flatten().filter(|&&test| test >= self.fixed).map(|&test| &self.tests[test])
            {
                let lits = seen.half(clause).map(|half| lens.demands(seen, half, half.side))?;
                literals += lits.len();
                demands.push(Some(lits).filter(|_| literals <= MOST_KEY_LITERALS)?);
            }
        }
        Some(demands.into_iter().map(|lits| circuit.all(lits)).collect())
    }

    /// This ledger with all of `tests` added, in order.
    pub fn with(&self, tests: impl IntoIterator<Item = Seen>) -> Self {
        let mut ledger = self.clone();
        tests.into_iter().for_each(|seen| ledger.add(seen));
        ledger
    }
}
