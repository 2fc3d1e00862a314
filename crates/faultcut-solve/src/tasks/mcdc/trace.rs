//! A test as the halves of pairs that it offers.
//!
//! In every form, two tests are a pair for a clause exactly when it is unmasked in both, with opposite
//! values, and they have the same *context* for it:
//!
//! - masking: the other operand of each `^` or `<->` around the clause;
//! - short-circuit: the path of evaluation before the clause, and through the right operand of each `^` or
//!   `<->` around it (what follows an `&&` or `||` around it is evaluated in only one of the two);
//! - unique-cause: every other clause.
//!
//! A context lies within the clause's own condition, and a clause is unmasked only where that is evaluated.
//! So pairs are found by looking contexts up, and not by comparing every two tests.

use std::ops::Range;

use faultcut_logic::{Formula, McdcForm, Node};

use super::form::{FormLits, Home, homes, parity_operands};
use crate::bits::{self, Matrix};
use crate::circuit::{Lit, Point, TruthTable};
use crate::detection::{Conditions, Prover};

/// Positions among the [states](FormLits::states) of a form.
pub(super) type Context = Vec<Range<usize>>;

/// What a test offers to one clause.
#[derive(Clone, Copy, Debug)]
pub(super) struct Half {
    pub clause: usize,
    /// The clause's value.
    pub side: bool,
    /// A sum of random 128-bit codes, one for each state in the context.
    pub context: u128,
}

/// A test with what it offers.
#[derive(Clone)]
pub(super) struct TracedTest {
    pub point: Point,
    /// Which of [`FormLits::lits`] hold.
    trace: Vec<u64>,
    pub halves: Vec<Half>,
}

impl TracedTest {
    /// What it offers to `clause`.
    pub fn half(&self, clause: usize) -> Option<Half> {
        self.halves.iter().copied().find(|half| half.clause == clause)
    }
}

/// Reads tests in one form.
pub(super) struct Tracer {
    pub form: McdcForm,
    pub literals: FormLits,
    pub homes: Vec<Home>,
    lits: Vec<Lit>,
    /// For each clause, the form's states that are its context.
    contexts: Vec<Context>,
    codes: Vec<[u128; 2]>,
}

impl Tracer {
    pub fn new(prover: &mut Prover, form: McdcForm) -> Self {
        let (decision, Conditions { circuit, atoms, .. }) = (prover.decision, &mut prover.conditions);
        let (literals, homes) = (FormLits::new(circuit, decision, form, atoms), homes(decision));
        let (formula, mut rng) = (&decision.formula, fastrand::Rng::with_seed(0));
        let others =
            |(clause, home): (usize, &Home)| vec![home.clauses.start..clause, clause + 1..home.clauses.end];
        let contexts = match form {
            McdcForm::Masking => masking_contexts(formula),
            McdcForm::ShortCircuit => short_circuit_contexts(formula, &homes),
            McdcForm::UniqueCause => homes.iter().enumerate().map(others).collect(),
        };
        let codes = literals.states.iter().map(|_| [rng.u128(..), rng.u128(..)]).collect();
        Self { form, lits: literals.lits(), literals, homes, contexts, codes }
    }

    /// For each point of `table`, which of the form's literals hold. Outside the domain none does.
    pub fn traces(&self, prover: &Prover, table: &TruthTable) -> Matrix {
        prover.evaluate(table, self.lits.iter().copied()).transposed()
    }

    pub fn trace(&self, prover: &Prover, points: Vec<Point>) -> Vec<TracedTest> {
        let traces = self.traces(prover, &prover.table_of(&points));
        points.iter().zip(traces.iter()).map(|(point, trace)| self.trace_open(point, &[trace])).collect()
    }

    /// A test that may turn out to be any of several points: it offers what they all do.
    pub fn trace_open(&self, point: &Point, traces: &[&[u64]]) -> TracedTest {
        let trace = traces[0].to_vec();
        let differences = |at: usize| traces.iter().fold(0, |unsure, other| unsure | trace[at] ^ other[at]);
        let unsure: Vec<u64> = (0..trace.len()).map(differences).collect();
        TracedTest { point: point.clone(), halves: self.halves(&trace, &unsure), trace }
    }

    /// The halves of a test with `trace`, leaving out any that depends on a literal in `unsure`.
    pub fn halves(&self, trace: &[u64], unsure: &[u64]) -> Vec<Half> {
        let mut before = Vec::with_capacity(self.codes.len() + 1);
        before.push((0_u128, 0));
        for (state, codes) in self.codes.iter().enumerate() {
            let (sum, doubts) = before[state];
            let code = self.value_of(state, trace).map_or(0, |value| codes[value]);
            let in_doubt = self.value_of(state, unsure).is_some();
            before.push((sum.wrapping_add(code), doubts + usize::from(in_doubt)));
        }
        let sides = bits::members(trace).filter(|&at| at < 2 * self.contexts.len() && !bits::has(unsure, at));
        let half = |at: usize| {
            let (clause, side) = (at / 2, at % 2 == 1);
            let context = self.contexts[clause].iter().try_fold(0_u128, |context, range| {
                let ((low, low_doubts), (high, high_doubts)) = (before[range.start], before[range.end]);
                (low_doubts == high_doubts).then(|| context.wrapping_add(high.wrapping_sub(low)))
            })?;
            Some(Half { clause, side, context })
        };
        sides.filter_map(half).collect()
    }

    /// Which of the two literals of a state is in `trace`, if either.
    fn value_of(&self, state: usize, trace: &[u64]) -> Option<usize> {
        (0..2).find(|value| bits::has(trace, 2 * (self.contexts.len() + state) + value))
    }

    /// Literals that hold together exactly on the tests that have the context of `half`, which is one of those
    /// of `traced`, and give its clause the value `side`.
    pub fn conditions(&self, traced: &TracedTest, half: Half, side: bool) -> Vec<Lit> {
        let mut lits = Vec::new();
        for other in self.contexts[half.clause].iter().cloned().flatten() {
            let states = self.literals.states[other];
            match self.value_of(other, &traced.trace) {
                Some(value) => lits.push(states[value]),
                None if self.form == McdcForm::UniqueCause => lits.extend(states.map(|state| !state)),
                None => {}
            }
        }
        let (results, condition) = (&self.literals.results, self.homes[half.clause].condition);
        let result =
            bits::has(&traced.trace, self.lits.len() - results.len() + condition) == (side == half.side);
        lits.push(self.literals.sides[half.clause][usize::from(side)]);
        lits.push(results[condition].inverted_if(!result));
        lits
    }
}

pub(super) fn masking_contexts(formula: &Formula) -> Vec<Context> {
    let mut states = vec![0; formula.nodes().len()];
    parity_operands(formula).iter().enumerate().for_each(|(state, node)| states[node.index()] = state);
    let state = |node: usize| states[node]..states[node] + 1;
    parity_contexts(formula, |left, right| [state(right), state(left)])
}

fn short_circuit_contexts(formula: &Formula, homes: &[Home]) -> Vec<Context> {
    // The clauses up to each node, which in post-order ends its subtree.
    let counts = formula.nodes().iter().scan(0, |count, node| {
        *count += usize::from(matches!(node, Node::Clause(_)));
        Some(*count)
    });
    let counts: Vec<usize> = counts.collect();
    let mut contexts = parity_contexts(formula, |left, right| [counts[left]..counts[right], 0..0]);
    contexts
        .iter_mut()
        .enumerate()
        .for_each(|(clause, context)| context.insert(0, homes[clause].clauses.start..clause));
    contexts
}

/// For each clause, the states that the `^` and `<->` above it add to its context. Given the two operands of
/// one, `added` says what it adds for the clauses under each.
fn parity_contexts(formula: &Formula, added: impl Fn(usize, usize) -> [Range<usize>; 2]) -> Vec<Context> {
    let mut contexts = vec![Context::new(); formula.nodes().len()];
    for (at, &node) in formula.nodes().iter().enumerate().rev() {
        match node {
            Node::Not(operand) => contexts[operand.index()] = std::mem::take(&mut contexts[at]),
            Node::Binary(connective, left, right) => {
                for (operand, states) in [left, right].into_iter().zip(added(left.index(), right.index())) {
                    let mut context = contexts[at].clone();
                    match context.last_mut() {
                        _ if connective.stops_on().is_some() || states.is_empty() => {}
                        Some(next) if next.start == states.end => next.start = states.start,
                        _ => context.push(states),
                    }
                    contexts[operand.index()] = context;
                }
            }
            Node::Constant(_) | Node::Clause(_) => {}
        }
    }
    formula.clauses().map(|(node, _)| std::mem::take(&mut contexts[node.index()])).collect()
}
