//! Formulas in a circuit, evaluated left to right so that a trap counts only where it is reached.

use faultcut_logic::{AtomId, Connective, Formula, Node};

use super::gates::{Circuit, Lit};

/// What evaluating an atom or a formula gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutcomeLits {
    /// Where it is true. It is false where it traps.
    pub value: Lit,
    /// Where it traps.
    pub trap: Lit,
}

impl OutcomeLits {
    /// Always false, and never a trap.
    pub const FALSE: Self = Self { value: Lit::FALSE, trap: Lit::FALSE };

    /// The outcome that is `value` wherever it is no trap.
    pub fn new(circuit: &mut Circuit, value: Lit, trap: Lit) -> Self {
        Self { value: circuit.and(value, !trap), trap }
    }

    /// The outcome of `formula`, given each atom's.
    pub fn of_formula(circuit: &mut Circuit, formula: &Formula, atom: impl Fn(AtomId) -> Self) -> Self {
        Self::of_nodes(circuit, formula, atom)[formula.root().index()]
    }

    /// The outcome that each node of `formula` has if it is evaluated.
    pub fn of_nodes(circuit: &mut Circuit, formula: &Formula, atom: impl Fn(AtomId) -> Self) -> Vec<Self> {
        let mut nodes: Vec<Self> = Vec::with_capacity(formula.nodes().len());
        for &node in formula.nodes() {
            nodes.push(Self::of_node(circuit, node, &nodes, &atom));
        }
        nodes
    }

    /// The outcome of `node`, given those of the `nodes` before it.
    pub fn of_node(circuit: &mut Circuit, node: Node, nodes: &[Self], atom: impl Fn(AtomId) -> Self) -> Self {
        match node {
            Node::Constant(value) => Self { value: Lit::constant(value), trap: Lit::FALSE },
            Node::Clause(literal) if literal.negated => atom(literal.atom).negate(circuit),
            Node::Clause(literal) => atom(literal.atom),
            Node::Not(operand) => nodes[operand.index()].negate(circuit),
            Node::Binary(connective, left, right) => {
                nodes[left.index()].join(circuit, connective, nodes[right.index()])
            }
        }
    }

    fn negate(self, circuit: &mut Circuit) -> Self {
        Self::new(circuit, !self.value, self.trap)
    }

    /// The outcome of this and `right` under `connective`.
    pub fn join(self, circuit: &mut Circuit, connective: Connective, right: Self) -> Self {
        let value = match connective {
            Connective::And => circuit.and(self.value, right.value),
            Connective::Or => circuit.or(self.value, right.value),
            Connective::Implies => circuit.or(!self.value, right.value),
            Connective::Xor => circuit.xor(self.value, right.value),
            Connective::Iff => !circuit.xor(self.value, right.value),
        };
        let goes_on = connective.stops_on().map_or(Lit::TRUE, |stop| self.value.inverted_if(stop));
        let later = circuit.and(goes_on, right.trap);
        let trap = circuit.or(self.trap, later);
        Self::new(circuit, value, trap)
    }
}
