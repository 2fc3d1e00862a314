//! The ends of the inputs' written ranges, as values that some test must have.
//!
//! Each becomes one more atom, `input == end`, and one more objective. So the search fits the ends into tests
//! that it needs anyway where it can, and the lower bound counts them.

use std::borrow::Cow;

use faultcut_logic::{
    Atom, AtomId, AtomKind, Catalogue, Decision, InputId, Relation, Sort, Term, Type, Value,
};

/// A value for one input, which some test should have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RangeEnd {
    /// A number.
    pub input: InputId,
    /// A value of its type.
    pub value: Value,
}

impl RangeEnd {
    /// The ends of each range that was written, in order of input.
    pub fn all(decision: &Decision) -> Vec<Self> {
        let ends = decision.inputs.iter().enumerate().filter_map(|(at, input)| {
            let values = match input.ty {
                Type::Int(ty) if ty.ranged => [ty.low, ty.high].map(Value::Int),
                Type::Float(ty) => <[f64; 2]>::from(ty.range?).map(Value::Float),
                _ => return None,
            };
            Some(values.map(|value| Self { input: InputId::new(at), value }))
        });
        let mut ends: Vec<Self> = ends.flatten().collect();
        ends.dedup();
        ends
    }

    /// Whether a test has this value.
    pub fn is_in(self, test: &[Value]) -> bool {
        test[self.input.index()] == self.value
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
