//! The slowest, plainest answers: every input listed, every mutant evaluated whole, one test at a time.

use faultcut_logic::{Catalogue, Connective, Decision, Evaluator, Insertion, Literal, Mutant, Node, NodeId};
use faultcut_logic::{Outcome, Replacement, Tree, TreeKind, Type, Value};

/// Every input of the domain.
///
/// # Panics
///
/// If an input is a float or has more than 65,536 values.
pub fn domain(decision: &Decision) -> Vec<Vec<Value>> {
    let mut points = vec![Vec::new()];
    for input in &decision.inputs {
        let values: Vec<Value> = match &input.ty {
            Type::Bool => vec![Value::Bool(false), Value::Bool(true)],
            Type::Int(ty) if ty.high - ty.low < 1 << 16 => (ty.low..=ty.high).map(Value::Int).collect(),
            Type::Enum(names, _) | Type::Text(names) => (0..names.len() as i128).map(Value::Int).collect(),
            Type::Int(_) | Type::Float(_) => panic!("`{}` has too many values to list", input.name),
        };
        points =
            points.iter().flat_map(|start| values.iter().map(move |&v| [start, &[v][..]].concat())).collect();
    }
    let mut evaluator = Evaluator::new(&decision.atoms);
    points.retain(|point| decision.evaluate_with(&mut evaluator, point).is_ok());
    points
}

/// For each mutant and each of `tests`, which must be in the domain, whether the test detects the mutant. The
/// decision must be one formula that uses no `let` or constant twice.
pub fn detection_table(
    decision: &Decision,
    catalogue: &Catalogue,
    tests: &[impl AsRef<[Value]>],
) -> Vec<Vec<bool>> {
    let atoms: Vec<_> = tests.iter().map(|test| catalogue.atoms.evaluate(test.as_ref())).collect();
    let right: Vec<_> = atoms.iter().map(|atoms| decision.formula.evaluate(atoms)).collect();
    let row = |mutant: Mutant| {
        atoms
            .iter()
            .zip(&right)
            .map(|(atoms, &right)| mutant_outcome(catalogue, &mutant, atoms) != right)
            .collect()
    };
    catalogue.iter().map(|(_, mutant)| row(mutant)).collect()
}

/// The outcome of the tree that a mutant changes, given those of the catalogue's atoms. It recurses, so keep decisions small.
pub fn mutant_outcome(catalogue: &Catalogue, mutant: &Mutant, atoms: &[Outcome]) -> Outcome {
    let tree = catalogue.tree(mutant.tree);
    let walk = Walk { tree, mutant, atoms };
    walk.node(tree.roots[tree.tree_of(mutant.site)].node, true).map_or(Outcome::Trap, Outcome::from)
}

/// Evaluation as a program would do it; `None` is a trap.
struct Walk<'a> {
    tree: &'a Tree,
    mutant: &'a Mutant,
    atoms: &'a [Outcome],
}

impl Walk<'_> {
    fn node(&self, id: NodeId, mutated: bool) -> Option<bool> {
        if mutated && id == self.mutant.site {
            return Some(match self.mutant.replacement {
                Replacement::Node(new) => self.node(new, false)?,
                Replacement::Literal(Insertion::Instead, new) => self.literal(new)?,
                Replacement::Literal(Insertion::And, new) => self.node(id, false)? && self.literal(new)?,
                Replacement::Literal(Insertion::Or, new) => self.node(id, false)? || self.literal(new)?,
            });
        }
        evaluate(self.tree.node(id), |child| self.node(child, mutated), |literal| self.literal(literal))
    }

    fn literal(&self, literal: Literal) -> Option<bool> {
        let in_dnf = (self.mutant.tree == TreeKind::Dnf).then_some(false);
        Some(self.atoms[literal.atom.index()].value().or(in_dnf)? != literal.negated)
    }
}

/// The value of `node`, asking `of` for just the operands that a program would evaluate.
pub(crate) fn evaluate(
    node: Node,
    mut of: impl FnMut(NodeId) -> Option<bool>,
    clause: impl Fn(Literal) -> Option<bool>,
) -> Option<bool> {
    Some(match node {
        Node::Constant(value) => value,
        Node::Clause(literal) => clause(literal)?,
        Node::Not(operand) => !of(operand)?,
        Node::Binary(Connective::And, left, right) => of(left)? && of(right)?,
        Node::Binary(Connective::Or, left, right) => of(left)? || of(right)?,
        Node::Binary(Connective::Implies, left, right) => !of(left)? || of(right)?,
        Node::Binary(Connective::Xor, left, right) => of(left)? != of(right)?,
        Node::Binary(Connective::Iff, left, right) => of(left)? == of(right)?,
    })
}
