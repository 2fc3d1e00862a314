//! Plain evaluation, one test at a time. This is the meaning of a decision; everything faster is held to it.

mod atoms;
mod definitions;
mod domain;
mod number;

use std::ops::Not;

pub use atoms::Evaluator;
pub(crate) use atoms::closure;
pub use domain::OutsideDomain;
pub use number::Number;

use crate::{Connective, Formula, Node};

/// What evaluating an atom or a formula comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// It is false.
    False,
    /// It is true.
    True,
    /// It divides by zero, shifts out of range, reads past a table or breaks a `requires`.
    Trap,
}

impl Outcome {
    /// The truth value, unless it trapped.
    pub fn value(self) -> Option<bool> {
        (self != Self::Trap).then_some(self == Self::True)
    }
}

impl From<bool> for Outcome {
    fn from(value: bool) -> Self {
        if value { Self::True } else { Self::False }
    }
}

impl Not for Outcome {
    type Output = Self;

    fn not(self) -> Self {
        self.value().map_or(Self::Trap, |value| Self::from(!value))
    }
}

impl Connective {
    /// The operator's result on two truth values.
    pub fn apply(self, left: bool, right: bool) -> bool {
        match self {
            Self::And => left && right,
            Self::Or => left || right,
            Self::Xor => left != right,
            Self::Implies => !left || right,
            Self::Iff => left == right,
        }
    }

    /// The value of the left operand on which the right one is not evaluated, if there is one.
    pub fn stops_on(self) -> Option<bool> {
        match self {
            Self::And | Self::Implies => Some(false),
            Self::Or => Some(true),
            Self::Xor | Self::Iff => None,
        }
    }

    fn outcome(self, left: Outcome, right: Outcome) -> Outcome {
        match (left.value(), right.value()) {
            (Some(left), _) if self.stops_on() == Some(left) => self.apply(left, false).into(),
            (Some(left), Some(right)) => self.apply(left, right).into(),
            _ => Outcome::Trap,
        }
    }
}

impl Formula {
    /// The formula's outcome, given each atom's.
    pub fn evaluate(&self, atoms: &[Outcome]) -> Outcome {
        self.evaluate_into(atoms, &mut Vec::new())
    }

    /// The outcome that each node would have if it were evaluated, given each atom's.
    pub fn outcomes(&self, atoms: &[Outcome]) -> Vec<Outcome> {
        let mut nodes = Vec::new();
        self.fill(atoms, &mut nodes);
        nodes
    }

    /// For each node, whether evaluation of its tree from left to right gets to it before it stops or traps.
    pub fn reached(&self, atoms: &[Outcome]) -> Vec<bool> {
        let outcomes = self.outcomes(atoms);
        let mut reached = vec![true; outcomes.len()];
        for (at, node) in self.nodes().iter().enumerate().rev() {
            match *node {
                Node::Not(operand) => reached[operand.index()] = reached[at],
                Node::Binary(op, left, right) => {
                    let goes_on = outcomes[left.index()].value().is_some_and(|v| op.stops_on() != Some(v));
                    reached[left.index()] = reached[at];
                    reached[right.index()] = reached[at] && goes_on;
                }
                Node::Constant(_) | Node::Clause(_) => {}
            }
        }
        reached
    }

    fn evaluate_into(&self, atoms: &[Outcome], nodes: &mut Vec<Outcome>) -> Outcome {
        self.fill(atoms, nodes);
        nodes[self.root().index()]
    }

    fn fill(&self, atoms: &[Outcome], nodes: &mut Vec<Outcome>) {
        nodes.clear();
        nodes.reserve(self.nodes().len());
        for node in self.nodes() {
            nodes.push(match *node {
                Node::Constant(value) => value.into(),
                Node::Clause(literal) if literal.negated => !atoms[literal.atom.index()],
                Node::Clause(literal) => atoms[literal.atom.index()],
                Node::Not(operand) => !nodes[operand.index()],
                Node::Binary(op, left, right) => op.outcome(nodes[left.index()], nodes[right.index()]),
            });
        }
    }
}
