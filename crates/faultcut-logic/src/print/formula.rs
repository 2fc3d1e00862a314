//! Formulas and whole mutants as text: the parentheses that were written, and those that precedence needs.

use super::{Layout, Printer};
use crate::{AtomKind, Connective, Formula, Insertion, Mutant, Node, NodeId, Replacement, Tree, Writing};

/// A formula, perhaps with one site replaced.
pub(super) struct View<'a> {
    formula: &'a Formula,
    parts: &'a [Node],
    /// The nodes that a family's member adds, whose ids go on from those of `parts`.
    added: Vec<Node>,
    /// The site and what stands there.
    swap: Option<(NodeId, NodeId)>,
}

impl<'a> View<'a> {
    pub(super) fn of(formula: &'a Formula) -> Self {
        Self { formula, parts: &[], added: Vec::new(), swap: None }
    }

    pub(super) fn mutated(tree: &'a Tree, mutant: &Mutant) -> Self {
        let next = tree.formula.nodes().len() + tree.parts.len();
        let joined =
            |op, literal| vec![Node::Clause(literal), Node::Binary(op, mutant.site, NodeId::new(next))];
        let added = match mutant.replacement {
            Replacement::Node(_) => Vec::new(),
            Replacement::Literal(Insertion::Instead, literal) => vec![Node::Clause(literal)],
            Replacement::Literal(Insertion::And, literal) => joined(Connective::And, literal),
            Replacement::Literal(Insertion::Or, literal) => joined(Connective::Or, literal),
        };
        let replacement = match mutant.replacement {
            Replacement::Node(node) => node,
            Replacement::Literal(..) => NodeId::new(next + added.len() - 1),
        };
        Self { formula: &tree.formula, parts: &tree.parts, added, swap: Some((mutant.site, replacement)) }
    }

    fn node(&self, id: NodeId) -> (Node, Writing) {
        let Some(at) = id.index().checked_sub(self.formula.nodes().len()) else {
            return (self.formula[id], self.formula.writing(id));
        };
        (*self.parts.get(at).unwrap_or_else(|| &self.added[at - self.parts.len()]), Writing::default())
    }
}

/// Where a node stands.
#[derive(Clone, Copy)]
enum Place {
    Root,
    Negated,
    /// Beside `==` or `!=` between truth values.
    Compared,
    Left(Connective),
    Right(Connective),
}

enum Piece {
    Text(&'static str),
    /// A node, and whether it is inside the replacement, where the site stands for itself.
    Node(NodeId, Place, bool),
    /// The end of a node that started at this byte.
    End(NodeId, usize),
}

impl Printer<'_> {
    /// Fills in as many spans as `layout` has room for.
    pub(super) fn write_view(&self, view: &View, root: NodeId, layout: &mut Layout) {
        let mut pending = vec![Piece::Node(root, Place::Root, false)];
        while let Some(piece) = pending.pop() {
            match piece {
                Piece::Text(text) => layout.text.push_str(text),
                Piece::End(id, start) => {
                    if let Some(span) = layout.spans.get_mut(id.index()) {
                        *span = start..layout.text.len();
                    }
                }
                Piece::Node(id, place, inside) => match view.swap {
                    Some((site, new)) if site == id && !inside => pending.push(Piece::Node(new, place, true)),
                    _ => {
                        let (node, writing) = view.node(id);
                        for _ in 0..self.parentheses(node, writing, place) {
                            layout.text.push('(');
                            pending.push(Piece::Text(")"));
                        }
                        pending.push(Piece::End(id, layout.text.len()));
                        self.open(node, writing, inside, &mut pending, &mut layout.text);
                    }
                },
            }
        }
    }

    fn open(&self, node: Node, writing: Writing, inside: bool, pending: &mut Vec<Piece>, out: &mut String) {
        match node {
            Node::Constant(value) => out.push_str(if value { "true" } else { "false" }),
            Node::Clause(literal) => self.write_literal(literal, out),
            Node::Not(operand) => {
                pending.extend([Piece::Node(operand, Place::Negated, inside), Piece::Text("!")])
            }
            Node::Binary(op, left, right) => {
                let (symbol, on_left, on_right) = match op {
                    Connective::Iff if writing.tight => ("==", Place::Compared, Place::Compared),
                    Connective::Xor if writing.tight => ("!=", Place::Compared, Place::Compared),
                    _ => (op.symbol(), Place::Left(op), Place::Right(op)),
                };
                pending.push(Piece::Node(right, on_right, inside));
                pending.extend([" ", symbol, " "].map(Piece::Text));
                pending.push(Piece::Node(left, on_left, inside));
            }
        }
    }

    fn parentheses(&self, node: Node, writing: Writing, place: Place) -> u8 {
        match (node, place) {
            (_, Place::Root) => 0,
            (Node::Binary(..), _) if writing.parentheses > 0 => writing.parentheses,
            (Node::Binary(op, ..), _) if !writing.tight => operation_needs_them(op, place).into(),
            (Node::Binary(..), _) => comparison_needs_them(place).into(),
            (Node::Clause(literal), _) if !literal.negated => {
                let atom = &self.atoms[literal.atom];
                let bare = matches!(atom.kind, AtomKind::Compare(..)) && atom.requires.is_none();
                (bare && comparison_needs_them(place)).into()
            }
            _ => 0,
        }
    }
}

fn comparison_needs_them(place: Place) -> bool {
    matches!(
        place,
        Place::Negated | Place::Compared | Place::Left(Connective::Xor) | Place::Right(Connective::Xor)
    )
}

/// A chain of one associative operator is printed flat, however its parts nest.
fn operation_needs_them(op: Connective, place: Place) -> bool {
    match place {
        Place::Left(Connective::Implies) if op == Connective::Implies => true,
        Place::Left(outer) | Place::Right(outer) => op.rank() < outer.rank() || op.clashes_with(outer),
        Place::Negated | Place::Compared => true,
        Place::Root => false,
    }
}
