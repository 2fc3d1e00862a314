//! What one form of MC/DC looks at in a test, as literals of a circuit.

use std::ops::Range;

use faultcut_logic::{Decision, Formula, McdcForm, Node, NodeId, OutputValue};

use crate::circuit::{Circuit, Lit, OutcomeLits};

pub(super) struct FormLits {
    /// Where an output that is a condition traps.
    pub trap: Lit,
    /// For each condition, where it is evaluated.
    pub reached: Vec<Lit>,
    /// For each condition, where it is true.
    pub results: Vec<Lit>,
    /// For each clause, in the order of the text: where it is false and where it is true while its condition is
    /// evaluated and nothing there masks it, so that the test can be one half of its pair.
    pub sides: Vec<[Lit; 2]>,
    /// For each node that the form compares in the two tests of a pair: where it counts as false, and as true.
    /// For masking the nodes are the [`parity_operands`], and otherwise the clauses.
    pub states: Vec<[Lit; 2]>,
    /// For each `&&`, `||` and `->`, where at most one of its operands settles it. From a test on which all
    /// of these hold, changing one clause at a time leads to a pair for every clause.
    pub balanced: Vec<Lit>,
}

impl FormLits {
    pub fn new(circuit: &mut Circuit, decision: &Decision, form: McdcForm, atoms: &[OutcomeLits]) -> Self {
        let (formula, conditions) = (&decision.formula, &decision.conditions);
        let outcomes = OutcomeLits::of_nodes(circuit, formula, |atom| atoms[atom.index()]);
        let mut reached = vec![Lit::TRUE; outcomes.len()];
        for condition in conditions {
            reached[condition.root.index()] =
                condition.reached.map_or(Lit::TRUE, |it| atoms[it.index()].value);
        }
        let (mut unmasked, mut balanced) = (reached.clone(), Vec::new());
        for (at, &node) in formula.nodes().iter().enumerate().rev() {
            let (left, right, connective) = match node {
                Node::Not(operand) => (operand.index(), operand.index(), None),
                Node::Binary(connective, left, right) => (left.index(), right.index(), Some(connective)),
                Node::Constant(_) | Node::Clause(_) => continue,
            };
            let (mut goes_on, mut masks) = (Lit::TRUE, Lit::FALSE);
            if let Some(connective) = connective
                && let Some(stop) = connective.stops_on()
            {
                goes_on = outcomes[left].is(circuit, !stop);
                let settles = outcomes[right].is(circuit, connective.apply(stop, false));
                balanced.push(circuit.or(goes_on, !settles));
                // Under short-circuit rules only an operand that is evaluated can mask.
                masks = if form == McdcForm::ShortCircuit { circuit.and(goes_on, settles) } else { settles };
            }
            (reached[left], reached[right]) = (reached[at], circuit.and(reached[at], goes_on));
            (unmasked[left], unmasked[right]) =
                (circuit.and(unmasked[at], !masks), circuit.and(unmasked[at], goes_on));
        }
        let (mut sides, mut states) = (Vec::new(), Vec::new());
        for (node, _) in formula.clauses() {
            let values = [false, true].map(|value| outcomes[node.index()].is(circuit, value));
            match form {
                McdcForm::Masking => {}
                McdcForm::ShortCircuit => {
                    states.push(values.map(|value| circuit.and(reached[node.index()], value)))
                }
                McdcForm::UniqueCause => states.push(values),
            }
            sides.push(values.map(|value| circuit.and(unmasked[node.index()], value)));
        }
        if form == McdcForm::Masking {
            let values = |node: NodeId| [false, true].map(|value| outcomes[node.index()].is(circuit, value));
            states = parity_operands(formula).into_iter().map(values).collect();
        }
        let traps = decision.outputs.iter().filter_map(|output| match output.value {
            OutputValue::Condition(root) => Some(outcomes[root.index()].trap),
            OutputValue::Term(_) => None,
        });
        let (reached, results) =
            conditions.iter().map(|it| (reached[it.root.index()], outcomes[it.root.index()].value)).unzip();
        Self { trap: circuit.any(traps), reached, results, sides, states, balanced }
    }

    /// The sides, the states, and last the results.
    pub fn lits(&self) -> Vec<Lit> {
        self.sides.iter().chain(&self.states).flatten().chain(&self.results).copied().collect()
    }
}

/// Where a clause stands.
#[derive(Clone)]
pub(super) struct Home {
    /// The position of its condition.
    pub condition: usize,
    /// The positions of all the clauses of that condition.
    pub clauses: Range<usize>,
}

/// The home of each clause, in the order of the text.
pub(super) fn homes(decision: &Decision) -> Vec<Home> {
    let mut homes = Vec::new();
    for (at, condition) in decision.conditions.iter().enumerate() {
        let end = homes.len() + decision.formula.clauses_under(condition.root).count();
        homes.resize(end, Home { condition: at, clauses: homes.len()..end });
    }
    homes
}

/// The left operand of each `^` and `<->`, and then the right one of each. In this order the other operands
/// along a chain are neighbours.
pub(super) fn parity_operands(formula: &Formula) -> Vec<NodeId> {
    let operands = formula.nodes().iter().filter_map(|&node| match node {
        Node::Binary(connective, left, right) if connective.stops_on().is_none() => Some((left, right)),
        _ => None,
    });
    let (lefts, rights): (Vec<_>, Vec<_>) = operands.unzip();
    [lefts, rights].concat()
}

impl OutcomeLits {
    /// Where it has `value` and does not trap.
    fn is(self, circuit: &mut Circuit, value: bool) -> Lit {
        if value { self.value } else { circuit.and(!self.value, !self.trap) }
    }
}
