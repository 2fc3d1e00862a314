//! The three forms of MC/DC, read straight from their definitions and sharing nothing with the product's.

use faultcut_logic::{Condition, Connective, Decision, Formula, McdcForm, Node, NodeId, Outcome, Value};

/// Whether `tests`, which are in the domain, are a pair in `form` for the clause at position `clause`. The
/// clause must be false in the first. It recurses, so keep decisions small.
pub fn is_pair(decision: &Decision, form: McdcForm, clause: usize, tests: [&[Value]; 2]) -> bool {
    let formula = &decision.formula;
    let (clause, _) = formula.clauses().nth(clause).expect("the decision has this clause");
    let &Condition { root, reached, .. } = decision.condition_of(clause);
    let runs = tests.map(|test| Execution { formula, root, atoms: decision.atoms.evaluate(test) });
    let values = |node| runs.each_ref().map(|run| run.value(node, &mut Vec::new()));
    let is_equal = |node| values(node)[0] == values(node)[1];
    let is_skipped = |node| runs.iter().any(|run| !run.evaluated().contains(&node));
    let mut others = formula.clauses_under(root).map(|(node, _)| node).filter(|&other| other != clause);
    runs.iter().all(|run| reached.is_none_or(|atom| run.atoms[atom.index()] == Outcome::True))
        && values(clause) == [Some(false), Some(true)]
        && !is_equal(root)
        && match form {
            McdcForm::UniqueCause => others.all(is_equal),
            McdcForm::ShortCircuit => others.all(|other| is_equal(other) || is_skipped(other)),
            McdcForm::Masking => formula.nodes().iter().all(|&node| {
                let Node::Binary(connective, left, right) = node else { return true };
                let holds = |operand| formula.clauses_under(operand).any(|(node, _)| node == clause);
                let (other, masking_value) = match (holds(left), holds(right)) {
                    (true, _) => (right, connective != Connective::And),
                    (_, true) => (left, connective == Connective::Or),
                    _ => return true,
                };
                match connective {
                    Connective::Xor | Connective::Iff => is_equal(other),
                    _ => !is_skipped(clause) && !values(other).contains(&Some(masking_value)),
                }
            }),
        }
}

/// One condition on one test.
struct Execution<'a> {
    formula: &'a Formula,
    root: NodeId,
    atoms: Vec<Outcome>,
}

impl Execution<'_> {
    fn evaluated(&self) -> Vec<NodeId> {
        let mut visited = Vec::new();
        self.value(self.root, &mut visited);
        visited
    }

    /// Evaluation as a program would do it; `None` is a trap.
    fn value(&self, id: NodeId, visited: &mut Vec<NodeId>) -> Option<bool> {
        visited.push(id);
        crate::brute::evaluate(
            self.formula[id],
            |child| self.value(child, visited),
            |literal| Some(self.atoms[literal.atom.index()].value()? != literal.negated),
        )
    }
}
