//! The fewest new tests that meet some objectives and complete the pairs, and a bound on how few could.
//!
//! The minimizer knows only objectives on single tests. Asking it for both sides of each clause, with any
//! contexts, gives a bound and a suite that lacks few pairs. Once a suite has them all, asking for its very
//! contexts gives another that has them. A search in a pool of points chooses the contexts too: the pool is
//! the whole domain if that is listed, and else the tests seen so far with their partners.

use faultcut_logic::{Decision, McdcForm, Node};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::greedy::PairBuilder;
use super::pair_index::PairIndex;
use super::trace::TracedTest;
use crate::circuit::{Point, TruthTable};
use crate::detection::{Objectives, Prover};
use crate::error::SolveError;
use crate::minimize::{Cover, minimize};

/// The most points in a pool that is not the whole domain, as each costs a question to SAT. Not critical.
const MOST_POOLED: usize = 4096;
/// With more objectives, the kill matrix of such a pool would have hundreds of millions of entries.
const MOST_POOLED_OBJECTIVES: usize = 100_000;
/// How often a pool is made afresh after a gain. Without any, 235 tests became 240; four rounds gained no more.
const MOST_ROUNDS: u64 = 2;

pub(super) struct PairedSuiteSearch<'a, 'b> {
    pub prover: &'a mut Prover<'b>,
    pub builder: &'a mut PairBuilder,
    pub objectives: &'a Objectives,
    /// The user's tests.
    pub fixed: &'a PairIndex,
    /// How many distinct tests the user has, those that the index has no use for included.
    pub rows: usize,
}

/// The state of the search.
pub(super) struct Incumbent {
    /// The clauses that need a new test, in order.
    pub needed: Vec<usize>,
    pub tests: Vec<TracedTest>,
    pub bound: usize,
}

impl Incumbent {
    fn is_open(&self) -> bool {
        self.tests.len() > self.bound
    }

    /// Takes `tests` if they are fewer, and gives whether it did.
    pub fn offer(&mut self, tests: Vec<TracedTest>) -> bool {
        let fewer = tests.len() < self.tests.len();
        if fewer {
            self.tests = tests;
        }
        fewer
    }
}

impl PairedSuiteSearch<'_, '_> {
    pub fn run(mut self) -> Result<Cover, SolveError> {
        let bare = self.grown(Vec::new());
        let is_needed = |&clause: &usize| bare.pairs[clause].is_some() && self.fixed.pairs[clause].is_none();
        let needed: Vec<usize> = (0..bare.pairs.len()).filter(is_needed).collect();
        if needed.is_empty() {
            return minimize(self.prover, self.objectives);
        }
        let bound = self.forks(&bare).saturating_sub(self.rows).max(1);
        let mut best = Incumbent { needed, tests: bare.paired_tests(), bound };
        if best.is_open() || !self.objectives.is_empty() {
            self.search(&mut best, &bare)?;
        }
        let points = best.tests.into_iter().map(|traced| traced.point).collect();
        Ok(Cover { points, lower_bound: best.bound, certificate: None })
    }

    /// `best` starts with the tests of `bare`, which have the pairs but need not meet the objectives.
    fn search(&mut self, best: &mut Incumbent, bare: &PairIndex) -> Result<(), SolveError> {
        let relaxed = self.relaxed(&best.needed)?;
        best.bound = best.bound.max(relaxed.lower_bound);
        let completed = self.grown(self.builder.tracer.trace(self.prover, relaxed.points));
        let mut known = [bare.paired_tests(), completed.new_tests().to_vec()].concat();
        if !self.objectives.is_empty() {
            best.tests = completed.new_tests().to_vec();
        }
        best.offer(completed.new_tests().to_vec());
        // Unique-cause contexts fix whole tests, and those of a suite of pairs alone fix the fewest.
        let fixes_tests = self.builder.tracer.form == McdcForm::UniqueCause && !self.objectives.is_empty();
        let by_minimizer =
            (fixes_tests && self.keep_contexts(best, bare, &mut known)).then_some(best.tests.len());
        self.search_pool(best, &known);
        if by_minimizer != Some(best.tests.len())
            && self.keep_contexts(best, &self.fixed.with(best.tests.clone()), &mut known)
        {
            self.search_pool(best, &known);
        }
        Ok(())
    }

    /// Offers the minimizer's suite for the contexts of `index`, and adds it to the `known` tests.
    fn keep_contexts(
        &mut self,
        best: &mut Incumbent,
        index: &PairIndex,
        known: &mut Vec<TracedTest>,
    ) -> bool {
        let tests = best.is_open().then(|| self.with_contexts_of(index)).flatten();
        known.extend(tests.iter().flatten().cloned());
        tests.is_some_and(|tests| best.offer(tests))
    }

    fn search_pool(&mut self, best: &mut Incumbent, known: &[TracedTest]) {
        let budget = self.prover.budget;
        let is_worth_it = |best: &Incumbent| best.is_open() && !budget.stop.is_due();
        if let Some(table) = self.prover.table.as_ref().filter(|_| is_worth_it(best)) {
            self.search_table(best, table, true);
        } else if self.objectives.iter().nth(MOST_POOLED_OBJECTIVES).is_none() {
            for _ in 0..budget.effort.scale(MOST_ROUNDS) {
                let pool =
                    (is_worth_it(best) && best.tests.len() < MOST_POOLED).then(|| self.around(best, known));
                if !pool.is_some_and(|table| self.search_table(best, &table, false)) {
                    break;
                }
            }
        }
    }

    /// The best tests, the `known` ones, and their partners for the clauses that need them.
    fn around(&mut self, best: &Incumbent, known: &[TracedTest]) -> TruthTable {
        let tests = || best.tests.iter().chain(known).chain(&self.fixed.tests);
        let new = best.tests.iter().chain(known).map(|traced| traced.point.clone());
        let mut points: IndexSet<Point, FxBuildHasher> = new.take(MOST_POOLED).collect();
        let halves = tests().flat_map(|traced| traced.halves.iter().map(move |&half| (traced, half)));
        let halves = halves.filter(|(_, half)| best.needed.binary_search(&half.clause).is_ok());
        for (traced, half) in halves.take(MOST_POOLED - points.len()) {
            points.extend(self.builder.nearest_partner(self.prover, traced, half));
        }
        self.prover.table_of(&Vec::from_iter(points))
    }

    fn grown(&mut self, tests: Vec<TracedTest>) -> PairIndex {
        let mut index = self.fixed.with(tests);
        self.builder.grow(self.prover, &mut index);
        index
    }

    /// A bound on all the tests, fixed and new, from the condition that needs the most. Unless the form is
    /// masking, a pair's two paths of evaluation part at its own clause, and a tree of paths with a fork for each
    /// clause has one leaf more than that.
    fn forks(&self, complete: &PairIndex) -> usize {
        let (paired, tracer) = (complete.pairs.iter().map(Option::is_some), &self.builder.tracer);
        let mut forks = vec![0; self.prover.decision.conditions.len()];
        match tracer.form {
            McdcForm::Masking => forks = acyclic_masking_pairs(self.prover.decision, paired),
            McdcForm::ShortCircuit | McdcForm::UniqueCause => {
                paired
                    .zip(&tracer.homes)
                    .for_each(|(paired, home)| forks[home.condition] += usize::from(paired));
            }
        }
        1 + forks.into_iter().max().unwrap_or(0)
    }

    /// The minimizer's answer when a clause asks only for the sides that it lacks.
    fn relaxed(&mut self, needed: &[usize]) -> Result<Cover, SolveError> {
        let mut wanted = Objectives::default();
        for &clause in needed {
            let sides = self.builder.tracer.literals.sides[clause];
            let has = |side: usize| {
                self.fixed.offers[clause].iter().any(|(_, half)| usize::from(half.side) == side)
            };
            match [has(0), has(1)] {
                [true, true] => wanted.insert(self.prover.circuit().any(sides)),
                has => (0..2).filter(|&side| !has[side]).for_each(|side| wanted.insert(sides[side])),
            }
        }
        let mut objectives = self.objectives.clone();
        objectives.unite(&self.prover.check_feasibility(&wanted).feasible);
        minimize(self.prover, &objectives)
    }

    /// The minimizer's suite when each clause must keep the context of its pair in `index`. If that takes too
    /// many gates, the pairs' own tests stay, and the minimizer meets only the objectives that they miss.
    fn with_contexts_of(&mut self, index: &PairIndex) -> Option<Vec<TracedTest>> {
        let (mut objectives, mut points) = (self.objectives.clone(), Vec::new());
        if let Some(wanted) = index.objectives(&self.builder.tracer, self.prover.circuit()) {
            let feasible = self.prover.check_feasibility(&wanted).feasible;
            objectives.unite(&(feasible == wanted).then_some(feasible)?);
        } else {
            points.extend(index.paired_tests().into_iter().map(|test| test.point));
            objectives = self.prover.select(&objectives, &self.prover.table_of(&points), false);
        }
        points.extend(minimize(self.prover, &objectives).ok()?.points);
        Some(self.builder.tracer.trace(self.prover, points))
    }
}

/// For each condition, how many of its clauses that are `paired` can be chosen so that their masking pairs, as
/// edges between tests, form no cycle. A forest has more vertices than edges.
///
/// At a `^` or `<->`, the pair of a clause in one operand changes that operand, and the pairs of the clauses in
/// the other keep it. So one clause of the first closes no cycle with those chosen in the other.
fn acyclic_masking_pairs(decision: &Decision, mut paired: impl Iterator<Item = bool>) -> Vec<usize> {
    let mut chosen: Vec<usize> = Vec::with_capacity(decision.formula.nodes().len());
    for &node in decision.formula.nodes() {
        chosen.push(match node {
            Node::Constant(_) => 0,
            Node::Clause(_) => usize::from(paired.next() == Some(true)),
            Node::Not(operand) => chosen[operand.index()],
            Node::Binary(connective, left, right) => {
                let (left, right) = (chosen[left.index()], chosen[right.index()]);
                left.max(right) + usize::from(connective.stops_on().is_none() && left.min(right) > 0)
            }
        });
    }
    decision.conditions.iter().map(|condition| chosen[condition.root.index()]).collect()
}
