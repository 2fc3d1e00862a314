//! The ends of the inputs' written ranges and the names of enums, as values that some test must have.
//!
//! Each becomes one more atom, `input == end`, and one more objective. So the search fits the ends into tests
//! that it needs anyway where it can, and the lower bound counts them. A name must stand where a clause on its
//! input decides an output, if it can.

use std::borrow::Cow;

use faultcut_logic::{
    Atom, AtomId, AtomKind, Catalogue, Decision, InputId, NodeId, Relation, Sort, Term, TreeKind, Type, Value,
};
use rustc_hash::FxHashMap;

use super::objective::Objectives;
use super::prover::Prover;
use crate::circuit::Lit;

/// A value for one input, which some test should have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RangeEnd {
    /// A number or an enum.
    pub input: InputId,
    /// A value of its type.
    pub value: Value,
    /// Whether the caller has a test with the value, so that one is wanted only if the value decides there.
    pub is_given: bool,
}

impl RangeEnd {
    /// The ends of each range that was written and the names of each enum, in order of input.
    pub fn all(decision: &Decision) -> Vec<Self> {
        let ends = decision.inputs.iter().enumerate().filter_map(|(at, input)| {
            let values = match input.ty {
                Type::Int(ty) if ty.ranged => [ty.low, ty.high].map(Value::Int).to_vec(),
                Type::Float(ty) => <[f64; 2]>::from(ty.range?).map(Value::Float).to_vec(),
                Type::Enum(ref names, _) => (0..names.len() as i128).map(Value::Int).collect(),
                _ => return None,
            };
            Some(values.into_iter().map(move |value| Self {
                input: InputId::new(at),
                value,
                is_given: false,
            }))
        });
        let mut ends: Vec<Self> = ends.flatten().collect();
        ends.dedup();
        ends
    }

    /// Whether a test has this value.
    pub fn is_in(self, test: &[Value]) -> bool {
        test[self.input.index()] == self.value
    }

    /// If it is an enum's name, the clauses one of which should decide an output.
    pub(crate) fn clauses(self, decision: &Decision) -> Option<Vec<NodeId>> {
        let Type::Enum(..) = decision.inputs[self.input.index()].ty else { return None };
        let mut has_input: Vec<bool> = Vec::new();
        for (_, term, _) in decision.atoms.terms() {
            has_input
                .push(*term == Term::Input(self.input) || term.operands().any(|it| has_input[it.index()]));
        }
        let on_input =
            decision.formula.clauses().filter(|(_, literal)| match decision.atoms[literal.atom].kind {
                AtomKind::Compare(_, left, right) => has_input[left.index()] || has_input[right.index()],
                AtomKind::Input(_) | AtomKind::Truth(_) => false,
            });
        Some(on_input.map(|(clause, _)| clause).collect())
    }
}

/// `catalogue` with an atom for each of `ends`, which holds where a test has it.
pub fn with_ends<'c>(
    decision: &Decision,
    catalogue: &'c Catalogue,
    ends: &[RangeEnd],
) -> (Cow<'c, Catalogue>, Vec<AtomId>) {
    let mut catalogue = Cow::Borrowed(catalogue);
    let atoms = ends.iter().map(|end| {
        let atoms = &mut catalogue.to_mut().atoms;
        let (constant, sort) = match (end.value, &decision.inputs[end.input.index()].ty) {
            (Value::Float(value), Type::Float(ty)) => (
                Term::Float { bits: value.to_bits(), text: ty.format.shortest(value).into() },
                Sort::Float(ty.format),
            ),
            (Value::Int(value), _) => (Term::Int { value, text: value.to_string().into() }, Sort::Int),
            _ => panic!("an end is a number of its input's type"),
        };
        let [input, constant] = [Term::Input(end.input), constant].map(|term| atoms.add_term(term, sort));
        atoms.add(Atom { kind: AtomKind::Compare(Relation::Equal, input, constant), requires: None })
    });
    let atoms = atoms.collect();
    (catalogue, atoms)
}

/// The feasible objectives of `ends`, whose `atoms` are those that [`with_ends`] gave.
pub fn end_objectives(prover: &mut Prover, ends: &[RangeEnd], atoms: &[AtomId]) -> Objectives {
    let (conditions, mut deciding) = (&mut prover.conditions, FxHashMap::default());
    let choices = ends.iter().zip(atoms).map(|(end, atom)| {
        let decides = *deciding.entry(end.input).or_insert_with(|| {
            let Some(clauses) = end.clauses(prover.decision) else { return Lit::TRUE };
            let each: Vec<_> =
                clauses.iter().map(|&it| conditions.influence(TreeKind::Written, it).propagation).collect();
            conditions.circuit.any(each)
        });
        let has_value = conditions.atoms[atom.index()].value;
        [Some(conditions.circuit.and(has_value, decides)), (!end.is_given).then_some(has_value)]
    });
    let choices: Vec<_> = choices.collect();
    let feasible = prover.check_feasibility(&choices.iter().flatten().flatten().copied().collect()).feasible;
    choices
        .into_iter()
        .filter_map(|choice| choice.into_iter().flatten().find(|&it| feasible.contains(it)))
        .collect()
}
