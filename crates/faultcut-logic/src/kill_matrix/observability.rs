//! Observability: the tests on which the other value at a node of a tree would show.
//!
//! A test in the domain gives each node that it reaches a value. One pass down from the root finds the tests
//! on which the opposite value would change an output or lead into a trap. That is all a mutant needs: it is
//! detected where its replacement has that opposite value, or traps itself.

use super::columns::{Columns, Word, all};
use crate::{AtomId, Connective, Node, NodeId, Tree};

/// One node on 64 tests.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Observability {
    /// The node's value.
    pub value: u64,
    /// The tests of the domain that evaluate it.
    pub reached: u64,
    /// Those of them on which the opposite value gives another output or a trap.
    pub observable: u64,
    /// Those of them on which it gives a trap.
    pub trapping: u64,
}

/// One tree on all the tests.
#[derive(Clone, Debug)]
pub(super) struct TreeMatrix {
    /// The outcomes of the formula's nodes and of the parts.
    pub nodes: Columns,
    /// Every bit, or none in a tree where nothing traps.
    pub traps: u64,
    sites: Vec<Observability>,
}

impl TreeMatrix {
    /// Runs `tree` on the tests in `domain`, and takes those on which it traps out of `domain`.
    pub fn new(tree: &Tree, atoms: &Columns, traps: bool, domain: &mut [u64]) -> Self {
        let (own, width) = (tree.formula.nodes(), atoms.width);
        let nodes = atoms.of_nodes(own, &tree.parts, all(traps));
        let mut sites = vec![Observability::default(); own.len() * width];
        for root in tree.roots.iter().filter(|root| root.reached.is_none()) {
            domain
                .iter_mut()
                .zip(nodes.column(root.node.index()))
                .for_each(|(domain, word)| *domain &= !word.trap);
        }
        for root in &tree.roots {
            for (at, word) in nodes.column(root.node.index()).iter().enumerate() {
                let of = |atom: Option<AtomId>| {
                    atom.map_or(Word { value: !0, trap: 0 }, |it| atoms.column(it.index())[at])
                };
                let (reached, flipped) = (domain[at] & of(root.reached).value, of(root.flipped));
                let (observable, trapping) =
                    (reached & (flipped.value | flipped.trap), reached & flipped.trap);
                sites[root.node.index() * width + at] =
                    Observability { value: word.value, reached, observable, trapping };
            }
        }
        let mut matrix = Self { nodes, traps: all(traps), sites };
        for (at, node) in own.iter().enumerate().rev() {
            match *node {
                Node::Not(operand) => matrix.pass_through(at, operand),
                Node::Binary(op, left, right) => match op.stops_on() {
                    Some(stop) => matrix.pass_short_circuit(at, op, stop, left, right),
                    None => [left, right].into_iter().for_each(|operand| matrix.pass_through(at, operand)),
                },
                Node::Constant(_) | Node::Clause(_) => {}
            }
        }
        matrix
    }

    #[inline]
    pub fn site(&self, node: NodeId) -> &[Observability] {
        &self.sites[node.index() * self.nodes.width..][..self.nodes.width]
    }

    fn pass_through(&mut self, parent: usize, operand: NodeId) {
        let width = self.nodes.width;
        for (at, word) in self.nodes.column(operand.index()).iter().enumerate() {
            self.sites[operand.index() * width + at] =
                Observability { value: word.value, ..self.sites[parent * width + at] };
        }
    }

    fn pass_short_circuit(&mut self, parent: usize, op: Connective, stop: bool, left: NodeId, right: NodeId) {
        let (width, early_result) = (self.nodes.width, all(op.apply(stop, false)));
        for (at, (l, r)) in
            self.nodes.column(left.index()).iter().zip(self.nodes.column(right.index())).enumerate()
        {
            let above = self.sites[parent * width + at];
            // Flipping the left operand swaps the early result for the right operand's outcome, or back.
            let (differs, uncovers) = (r.value ^ early_result, above.reached & r.trap);
            self.sites[left.index() * width + at] = Observability {
                value: l.value,
                reached: above.reached,
                observable: above.observable & differs | uncovers,
                trapping: above.trapping & differs | uncovers,
            };
            let goes_on = l.goes_on(op);
            self.sites[right.index() * width + at] = Observability {
                value: r.value,
                reached: above.reached & goes_on,
                observable: above.observable & goes_on,
                trapping: above.trapping & goes_on,
            };
        }
    }
}
