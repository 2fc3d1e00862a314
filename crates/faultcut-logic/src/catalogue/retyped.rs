//! Slips of the keyboard after which precedence regroups the text: `&&` typed as `||` or the reverse, and a
//! pair of parentheses left out.
//!
//! No text is made. The stretch that can regroup is a short row of words and operators, in which everything
//! unaffected is one word, so all these mutants together take room in proportion to the decision.

use std::collections::VecDeque;

use super::builder::Builder;
use super::chains::{Chains, Surround, link_operator, next_link, sides};
use crate::{Connective, FaultClass, Node, NodeId};

pub(super) fn collect(tree: &mut Builder) {
    if !tree.wants(FaultClass::LogicalOperator) && !tree.wants(FaultClass::AssociativeShift) {
        return;
    }
    let mut chains = Chains::new(tree);
    for id in (0..tree.formula.nodes().len()).map(NodeId::new) {
        swap_operator(tree, &mut chains, id);
        // With a second pair left, nothing regroups.
        if tree.wants(FaultClass::AssociativeShift)
            && tree.formula.writing(id).parentheses == 1
            && let Some((site, replacement)) = drop_parentheses(tree, &mut chains, id)
        {
            tree.single(FaultClass::AssociativeShift, site, |_| replacement);
        }
    }
}

/// The last `&&` of a chain and the first `||` regroup nothing: those mutants keep the tree, and exist already.
fn swap_operator(tree: &mut Builder, chains: &mut Chains, link: NodeId) {
    match (link_operator(tree, link), tree.formula[link]) {
        (Some(Connective::And), Node::Binary(_, before, _)) if chains.top(link) != link => {
            tree.single(FaultClass::LogicalOperator, chains.top(link), |tree| {
                let after = chains.fold(tree, link);
                tree.join(Connective::Or, before, after)
            });
        }
        (Some(Connective::Or), Node::Binary(_, _, next)) if let Some(below) = next_link(tree, link) => {
            let (_, before, last) = sides(tree, below);
            tree.single(FaultClass::LogicalOperator, link, |tree| {
                let merged = tree.join(Connective::And, last, next);
                tree.join(Connective::Or, before, merged)
            });
        }
        _ => {}
    }
}

/// The site and its replacement, unless nothing regroups or the language refuses the text.
fn drop_parentheses(tree: &mut Builder, chains: &mut Chains, group: NodeId) -> Option<(NodeId, NodeId)> {
    let loosest = link_operator(tree, group)?;
    let mut row = Row::inside(tree, group);
    let mut site = group;
    while let Some(parent) = enclosing(tree, group, site) {
        let Some(op) = link_operator(tree, parent) else {
            row.bind_tightly(tree, parent, site)?;
            site = parent;
            continue;
        };
        let is_premise = op == Connective::Implies && loosest == op && sides(tree, parent).2 == site;
        if is_premise {
            row.extend(Surround { op, top: parent, before: None, after: Some(sides(tree, parent).1) });
            site = parent;
        }
        if op.rank() <= loosest.rank() {
            // From here on out, the row stays one operand; only what it now touches can still be refused.
            row.outer = Some(op);
            break;
        }
        let surround = chains.around(tree, site);
        row.extend(surround);
        site = surround.top;
    }
    (site != group && row.is_accepted()).then(|| (site, row.read(tree)))
}

/// The parent of `id`, unless parentheses other than those dropped from `group` stand between.
fn enclosing(tree: &Builder, group: NodeId, id: NodeId) -> Option<NodeId> {
    tree.parents[id.index()].filter(|_| id == group || tree.formula.writing(id).parentheses == 0)
}

/// A stretch of text: operands that stay whole, and the operators between them.
struct Row {
    words: VecDeque<Word>,
    operators: VecDeque<Connective>,
    /// The operator that the whole row is an operand of.
    outer: Option<Connective>,
}

#[derive(Clone, Copy)]
struct Word {
    node: NodeId,
    /// Whether it is a bare `==` or `!=` between truth values. These do not chain.
    is_equation: bool,
}

impl Row {
    fn inside(tree: &Builder, group: NodeId) -> Self {
        let mut row = Self { words: VecDeque::new(), operators: VecDeque::new(), outer: None };
        let (mut id, mut pending) = (group, Vec::new());
        loop {
            let writing = tree.formula.writing(id);
            let bare = id == group || writing.parentheses == 0;
            if let Node::Binary(op, left, right) = tree.formula[id]
                && bare
                && !writing.tight
            {
                pending.push((op, right));
                id = left;
                continue;
            }
            row.words.push_back(Word { node: id, is_equation: bare && writing.tight });
            let Some((op, right)) = pending.pop() else { return row };
            row.operators.push_back(op);
            id = right;
        }
    }

    /// Lets `parent`, a `!` or an equation of which the row was the operand `operand`, take the nearest word.
    fn bind_tightly(&mut self, tree: &mut Builder, parent: NodeId, operand: NodeId) -> Option<()> {
        let Node::Binary(op, left, right) = tree.formula[parent] else {
            // Negating an equation's first operand negates the equation.
            self.words[0].node = tree.negation(self.words[0].node);
            return Some(());
        };
        let word = if left == operand { self.words.back_mut() } else { self.words.front_mut() };
        let word = word.filter(|word| !word.is_equation)?;
        let (left, right) = if left == operand { (word.node, right) } else { (left, word.node) };
        *word = Word { node: tree.join(op, left, right), is_equation: true };
        Some(())
    }

    fn extend(&mut self, surround: Surround) {
        if let Some(node) = surround.before {
            self.words.push_front(Word { node, is_equation: false });
            self.operators.push_front(surround.op);
        }
        if let Some(node) = surround.after {
            self.words.push_back(Word { node, is_equation: false });
            self.operators.push_back(surround.op);
        }
    }

    fn is_accepted(&self) -> bool {
        let operators = || self.operators.iter().copied();
        !operators().zip(operators().skip(1)).any(|(op, next)| op.clashes_with(next))
            && !self.outer.is_some_and(|outer| operators().any(|op| op.clashes_with(outer)))
    }

    /// Groups the row by precedence.
    fn read(&self, tree: &mut Builder) -> NodeId {
        let mut waiting: Vec<(NodeId, Connective)> = Vec::new();
        let mut operand = self.words[0].node;
        for (&next, word) in self.operators.iter().zip(self.words.iter().skip(1)) {
            let goes_first =
                |op: Connective| op.rank() > next.rank() || op == next && op != Connective::Implies;
            while let Some((left, op)) = waiting.pop_if(|(_, op)| goes_first(*op)) {
                operand = tree.join(op, left, operand);
            }
            waiting.push((operand, next));
            operand = word.node;
        }
        waiting.into_iter().rev().fold(operand, |right, (left, op)| tree.join(op, left, right))
    }
}
