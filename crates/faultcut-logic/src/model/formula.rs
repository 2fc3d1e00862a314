//! Formulas: binary trees over atoms, held children first so that one loop evaluates them.

use std::collections::BTreeSet;
use std::ops::{Index, Range};

use crate::{AtomId, Literal, NodeId};

/// A binary logical operator. `And`, `Or` and `Implies` run left to right and stop early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Connective {
    /// `&&`.
    And,
    /// `||`.
    Or,
    /// `^`.
    Xor,
    /// `->`.
    Implies,
    /// `<->`.
    Iff,
}

impl Connective {
    /// All five.
    pub const ALL: [Self; 5] = [Self::And, Self::Or, Self::Xor, Self::Implies, Self::Iff];
}

/// One node of a formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// `true` or `false`.
    Constant(bool),
    /// One occurrence of an atom, with the one `!` written directly on it, if any.
    Clause(Literal),
    /// Any other `!`.
    Not(NodeId),
    /// An operator with its left and right operands.
    Binary(Connective, NodeId, NodeId),
}

/// How a node was written, as far as that decides which typing mistakes are possible.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Writing {
    /// The pairs of parentheses directly around it, those implied by a `let`, `in` or chained comparison
    /// included.
    pub parentheses: u8,
    /// Whether an `Iff` or `Xor` was written `==` or `!=`, and so binds like a comparison.
    pub as_equation: bool,
}

/// Trees, one after the other; most formulas have just one. Nodes are in post-order, so a tree's clauses come in
/// the order of the text and a node's subtree is the run of nodes that ends with it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Formula {
    nodes: Vec<Node>,
    writing: Vec<Writing>,
}

impl Formula {
    /// Adds a node over earlier ones, and makes it the root.
    pub fn push(&mut self, node: Node, writing: Writing) -> NodeId {
        self.nodes.push(node);
        self.writing.push(writing);
        self.root()
    }

    /// The root of the last tree. There must be one.
    pub fn root(&self) -> NodeId {
        NodeId::new(self.nodes.len() - 1)
    }

    /// Every node, children first.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// How a node was written.
    pub fn writing(&self, id: NodeId) -> Writing {
        self.writing[id.index()]
    }

    /// Every clause, in the order of the text.
    pub fn clauses(&self) -> impl Iterator<Item = (NodeId, Literal)> + '_ {
        self.clauses_among(0..self.nodes.len())
    }

    /// The clauses of the subtree at `root`, in the order of the text.
    pub fn clauses_under(&self, root: NodeId) -> impl Iterator<Item = (NodeId, Literal)> + '_ {
        self.clauses_among(self.first(root).index()..root.index() + 1)
    }

    fn clauses_among(&self, nodes: Range<usize>) -> impl Iterator<Item = (NodeId, Literal)> + '_ {
        nodes.map(NodeId::new).filter_map(|id| match self[id] {
            Node::Clause(literal) => Some((id, literal)),
            _ => None,
        })
    }

    /// The distinct atoms of the clauses, in order of id.
    pub fn atoms(&self) -> Vec<AtomId> {
        BTreeSet::from_iter(self.clauses().map(|(_, literal)| literal.atom)).into_iter().collect()
    }

    /// The first node of the subtree at `root`: its leftmost leaf.
    pub fn first(&self, mut root: NodeId) -> NodeId {
        while let Node::Not(left) | Node::Binary(_, left, _) = self[root] {
            root = left;
        }
        root
    }

    /// Each node's parent.
    pub fn parents(&self) -> Vec<Option<NodeId>> {
        let mut parents = vec![None; self.nodes.len()];
        for (at, node) in self.nodes.iter().enumerate() {
            if let Node::Not(child) | Node::Binary(_, child, _) = node {
                parents[child.index()] = Some(NodeId::new(at));
            }
            if let Node::Binary(_, _, child) = node {
                parents[child.index()] = Some(NodeId::new(at));
            }
        }
        parents
    }
}

impl Index<NodeId> for Formula {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}
