//! The user's own mutants, each cut down to the smallest subtree in which it differs from the decision.

use super::collector::Collector;
use crate::model::lowering::Lowering;
use crate::{Atoms, Decision, FaultClass, Formula, Node, NodeId};

impl Decision {
    /// The formula of each of the user's own mutants, over `atoms`, which start with the decision's. The decision
    /// must be [a formula](Self::is_formula).
    pub fn mutant_formulas(&self, atoms: &mut Atoms) -> Vec<Formula> {
        let mut lowering = Lowering::new(&self.graph, &self.inputs);
        let formula = |&(_, operation): &(usize, _)| {
            let mut formula = Formula::default();
            lowering.tree(operation, &mut formula, atoms);
            formula
        };
        self.mutants.iter().map(formula).collect()
    }
}

pub(super) fn collect(tree: &mut Collector, own: &Formula, mutants: &[Formula]) {
    for mutant in mutants {
        let (site, root) = difference(own, mutant);
        tree.single(FaultClass::Custom, site, |tree| copy(tree, mutant, root));
    }
}

/// The lowest pair of nodes outside whose subtrees the two formulas are the same.
///
/// In post-order, an equal left operand is a common start of the two lists and an equal right one a common
/// end.
fn difference(old: &Formula, new: &Formula) -> (NodeId, NodeId) {
    let (olds, news) = (old.nodes(), new.nodes());
    let head = olds.iter().zip(news).take_while(|(a, b)| alike(a, b)).count();
    let tail = olds.iter().rev().zip(news.iter().rev()).take_while(|(a, b)| alike(a, b)).count();
    let mut pair = (old.root(), new.root());
    loop {
        pair = match (old[pair.0], new[pair.1]) {
            (Node::Not(a), Node::Not(b)) => (a, b),
            (Node::Binary(op, a, a_right), Node::Binary(other, b, b_right)) if op == other => {
                let after_left = olds.len() - a.index() - 1;
                if a == b && a.index() < head {
                    (a_right, b_right)
                } else if after_left == news.len() - b.index() - 1 && after_left <= tail {
                    (a, b)
                } else {
                    return pair;
                }
            }
            _ => return pair,
        };
    }
}

/// Whether two nodes are the same, children aside.
fn alike(a: &Node, b: &Node) -> bool {
    match (a, b) {
        (Node::Not(_), Node::Not(_)) => true,
        (Node::Binary(a, ..), Node::Binary(b, ..)) => a == b,
        _ => a == b,
    }
}

fn copy(tree: &mut Collector, from: &Formula, root: NodeId) -> NodeId {
    let start = from.first(root).index();
    let mut copies: Vec<NodeId> = Vec::new();
    for &node in &from.nodes()[start..=root.index()] {
        let copied = |id: NodeId| copies[id.index() - start];
        let node = match node {
            Node::Not(operand) => Node::Not(copied(operand)),
            Node::Binary(op, left, right) => Node::Binary(op, copied(left), copied(right)),
            Node::Constant(_) | Node::Clause(_) => node,
        };
        copies.push(tree.part(node));
    }
    copies[root.index() - start]
}
