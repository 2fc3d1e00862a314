//! Okun, Black and Yesha's faults that change one clause or one operator of the tree as written.

use super::Insertion;
use super::collector::Collector;
use crate::{Connective, FaultClass, Literal, Node, NodeId};

pub(super) fn collect(tree: &mut Collector) {
    for (at, &node) in tree.formula.nodes().iter().enumerate() {
        let site = NodeId::new(at);
        match node {
            Node::Constant(_) => {}
            Node::Clause(literal) => clause_faults(tree, site, literal),
            Node::Not(_) => tree.single(FaultClass::ExpressionNegation, site, |tree| tree.negation(site)),
            Node::Binary(op, left, right) => {
                tree.single(FaultClass::ExpressionNegation, site, |tree| tree.negation(site));
                operator_faults(tree, site, op, left, right);
                regroupings(tree, site, op, left, right);
            }
        }
    }
}

fn clause_faults(tree: &mut Collector, site: NodeId, literal: Literal) {
    tree.single(FaultClass::ClauseNegation, site, |tree| tree.negation(site));
    for value in [false, true] {
        tree.single(FaultClass::StuckAt, site, |tree| tree.part(Node::Constant(value)));
    }
    tree.family(FaultClass::ClauseReference, site, Insertion::Instead, &[literal.atom]);
    tree.family(FaultClass::ClauseConjunction, site, Insertion::And, &[literal.atom]);
    tree.family(FaultClass::ClauseDisjunction, site, Insertion::Or, &[literal.atom]);
}

fn operator_faults(tree: &mut Collector, site: NodeId, op: Connective, left: NodeId, right: NodeId) {
    for (lost, kept) in [(left, right), (right, left)] {
        let is_clause = matches!(tree.formula[lost], Node::Clause(_));
        let class = if is_clause { FaultClass::MissingClause } else { FaultClass::MissingExpression };
        tree.single(class, site, |_| kept);
    }
    for other in Connective::ALL {
        if other != op && tree.offers(other) {
            tree.single(FaultClass::LogicalOperator, site, |tree| tree.join(other, left, right));
        }
    }
}

/// Regrouping one associative operator changes nothing, so it makes no mutant.
fn regroupings(tree: &mut Collector, site: NodeId, op: Connective, left: NodeId, right: NodeId) {
    for (grouped, is_left) in [(left, true), (right, false)] {
        let Node::Binary(inner, p, q) = tree.formula[grouped] else { continue };
        if inner != op || op == Connective::Implies {
            tree.single(FaultClass::AssociativeShift, site, |tree| {
                let moved = if is_left { tree.join(op, q, right) } else { tree.join(op, left, p) };
                if is_left { tree.join(inner, p, moved) } else { tree.join(inner, moved, q) }
            });
        }
    }
}
