//! MC/DC: its three forms, what is claimed of each clause, and the check of those claims.
//!
//! The check follows the definitions word for word, one pair of tests at a time, and shares nothing with
//! the search for pairs.

use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Connective, Decision, Enumeration, Formula, Node, NodeId, Outcome, ReplayError, Value};

/// A claim that a clause has no pair is held against every two inputs if there are at most this many,
/// since the work grows with their square.
const MOST_LISTED: usize = 256;

/// What a pair of tests must have besides this: both evaluate the clause's condition, and the clause and that
/// condition's outcome differ. The other clauses meant here are those of the same condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum McdcForm {
    /// No other clause masks this one in either test, and at each `^` or `<->` above it the other operand is
    /// equal in both.
    Masking,
    /// Every other clause is equal, or is not evaluated in one of the two.
    ShortCircuit,
    /// Every other clause is equal.
    UniqueCause,
}

impl McdcForm {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Masking, Self::ShortCircuit, Self::UniqueCause];

    /// Its name on the command line and in reports.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Masking => "masking",
            Self::ShortCircuit => "short-circuit",
            Self::UniqueCause => "unique-cause",
        }
    }
}

impl fmt::Display for McdcForm {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// What some tests give to each clause of a decision, in one form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pairs {
    /// The form.
    pub form: McdcForm,
    /// One for each clause, in the order of the text.
    pub clauses: Vec<Pairing>,
}

/// What is known of one clause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pairing {
    /// The positions of a test in which it is false and of one in which it is true.
    Pair([usize; 2]),
    /// It is proven that the domain holds no pair.
    Impossible {
        /// Why.
        obstacle: Obstacle,
        /// The forms in which it does have one.
        other_forms: Vec<McdcForm>,
    },
    /// The solver's budget ran out before it found a pair or showed that there is none.
    Undecided,
}

/// Why no two inputs are a pair for a clause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// No input of the domain evaluates its condition.
    NeverEvaluated,
    /// It never decides its condition's outcome while it has this value.
    NeverDecides(bool),
    /// The outcome is the same wherever it decides.
    SameOutcome,
    /// It cannot change the outcome unless one of these clauses changes too.
    Coupled(Vec<NodeId>),
}

/// Checks each pair in `pairs` on `tests` and, where the domain is small, each claim that there is none.
pub fn replay_pairs(
    decision: &Decision,
    tests: &[impl AsRef<[Value]>],
    pairs: &Pairs,
) -> Result<(), ReplayError> {
    let clauses: Vec<NodeId> = decision.formula.clauses().map(|(node, _)| node).collect();
    if clauses.len() != pairs.clauses.len() {
        return Err(ReplayError::WrongPair(clauses.len().min(pairs.clauses.len())));
    }
    let some_impossible = pairs.clauses.iter().any(|pairing| matches!(pairing, Pairing::Impossible { .. }));
    let domain = if some_impossible { small_domain(decision) } else { Vec::new() };
    let trace = |at: usize| Trace::of(decision, tests.get(at)?.as_ref());
    let parents = decision.formula.parents();
    for (at, (&clause, pairing)) in clauses.iter().zip(&pairs.clauses).enumerate() {
        let root = decision.condition_of(clause).root;
        let held = match pairs.form {
            McdcForm::Masking => parity_operands(&decision.formula, &parents, clause),
            McdcForm::ShortCircuit | McdcForm::UniqueCause => {
                decision.formula.clauses_under(root).map(|(node, _)| node).collect()
            }
        };
        let is_pair = |low: &Trace, high: &Trace| low.pairs_with(high, pairs.form, [clause, root], &held);
        match *pairing {
            Pairing::Pair([low, high])
                if !trace(low).zip(trace(high)).is_some_and(|(low, high)| is_pair(&low, &high)) =>
            {
                return Err(ReplayError::WrongPair(at));
            }
            Pairing::Impossible { .. }
                if domain.iter().any(|low| domain.iter().any(|high| is_pair(low, high))) =>
            {
                return Err(ReplayError::MissedPair(at));
            }
            _ => {}
        }
    }
    Ok(())
}

/// For each clause, the first masking pair among `tests`, if they have one. A test outside the domain is in
/// none.
pub fn masking_pairs(decision: &Decision, tests: &[impl AsRef<[Value]>]) -> Vec<Option<[usize; 2]>> {
    let traces: Vec<_> = tests.iter().map(|test| Trace::of(decision, test.as_ref())).collect();
    let parents = decision.formula.parents();
    let first_pair = |(clause, _): (NodeId, _)| {
        let held = parity_operands(&decision.formula, &parents, clause);
        let mut sides = FxHashMap::<Vec<Outcome>, [Option<usize>; 2]>::default();
        traces.iter().enumerate().find_map(|(test, trace)| {
            let trace = trace.as_ref().filter(|trace| trace.unmasked[clause.index()])?;
            let sides =
                sides.entry(held.iter().map(|node| trace.outcomes[node.index()]).collect()).or_default();
            sides[usize::from(trace.outcomes[clause.index()].value()?)].get_or_insert(test);
            Some([sides[0]?, sides[1]?])
        })
    };
    decision.formula.clauses().map(first_pair).collect()
}

/// The other operand of each `^` or `<->` above `node`.
fn parity_operands(formula: &Formula, parents: &[Option<NodeId>], mut node: NodeId) -> Vec<NodeId> {
    let mut operands = Vec::new();
    while let Some(parent) = parents[node.index()] {
        if let Node::Binary(Connective::Xor | Connective::Iff, left, right) = formula[parent] {
            operands.push(if node == left { right } else { left });
        }
        node = parent;
    }
    operands
}

/// The distinct traces of the whole domain, or none if it is not small.
fn small_domain(decision: &Decision) -> Vec<Trace> {
    let enumeration =
        Enumeration::new(decision, &decision.atoms).filter(|enumeration| enumeration.size() <= MOST_LISTED);
    let points =
        enumeration.iter().flat_map(|enumeration| (0..enumeration.size()).map(|at| enumeration.point(at)));
    let mut seen = FxHashSet::default();
    points
        .filter_map(|values| Trace::of(decision, &values))
        .filter(|trace| seen.insert((trace.outcomes.clone(), trace.evaluated.clone())))
        .collect()
}

/// What happens at each node on one test.
struct Trace {
    outcomes: Vec<Outcome>,
    evaluated: Vec<bool>,
    unmasked: Vec<bool>,
}

impl Trace {
    /// `None` if the test is outside the domain.
    fn of(decision: &Decision, values: &[Value]) -> Option<Self> {
        decision.evaluate(values).ok()?;
        let (formula, atoms) = (&decision.formula, decision.atoms.evaluate(values));
        let outcomes = formula.outcomes(&atoms);
        let mut trace =
            Self { evaluated: formula.reached(&atoms), unmasked: unmasked(formula, &outcomes), outcomes };
        for condition in &decision.conditions {
            if condition.reached.is_some_and(|atom| atoms[atom.index()] != Outcome::True) {
                let nodes = formula.first(condition.root).index()..=condition.root.index();
                trace.evaluated[nodes.clone()].fill(false);
                trace.unmasked[nodes].fill(false);
            }
        }
        Some(trace)
    }

    /// Whether this test, with `clause` false, and `high`, with it true, are a pair. `root` is that of its
    /// condition, and `held` are the nodes that the form compares in the two.
    fn pairs_with(&self, high: &Self, form: McdcForm, [clause, root]: [NodeId; 2], held: &[NodeId]) -> bool {
        let (at, root) = (clause.index(), root.index());
        let differ = (self.outcomes[at], high.outcomes[at]) == (Outcome::False, Outcome::True);
        let mut changed = (held.iter().map(|other| other.index()))
            .filter(|&other| other != at && self.outcomes[other] != high.outcomes[other]);
        differ
            && self.evaluated[root]
            && high.evaluated[root]
            && self.outcomes[root] != high.outcomes[root]
            && match form {
                McdcForm::Masking => self.unmasked[at] && high.unmasked[at] && changed.next().is_none(),
                McdcForm::ShortCircuit => {
                    changed.all(|other| !self.evaluated[other] || !high.evaluated[other])
                }
                McdcForm::UniqueCause => changed.next().is_none(),
            }
    }
}

/// For each node, whether no operand beside it or beside an ancestor settles the result. An operand that
/// would trap has no value, and so masks nothing: that lets a guard have a pair.
fn unmasked(formula: &Formula, outcomes: &[Outcome]) -> Vec<bool> {
    let mut unmasked = vec![true; outcomes.len()];
    for (at, &node) in formula.nodes().iter().enumerate().rev() {
        match node {
            Node::Not(operand) => unmasked[operand.index()] = unmasked[at],
            Node::Binary(connective, left, right) => {
                let (apply, [left, right]) = (|a, b| connective.apply(a, b), [left.index(), right.index()]);
                let passes_left =
                    outcomes[right].value().is_none_or(|right| apply(false, right) != apply(true, right));
                let passes_right =
                    outcomes[left].value().is_some_and(|left| apply(left, false) != apply(left, true));
                (unmasked[left], unmasked[right]) =
                    (unmasked[at] && passes_left, unmasked[at] && passes_right);
            }
            Node::Constant(_) | Node::Clause(_) => {}
        }
    }
    unmasked
}
