//! One factor's skeleton, with what is known of its leaves: the way between values and linear systems.

use faultcut_logic::{Arithmetic, AtomId, Atoms, Decision, Number, Sort, Term, TermId, Type, Unary, Value};

use super::plain::{plainest, roughness};
use super::system::{Row, Solution, Span, System};
use crate::blast::form::{Form, Leaf, Readings};
use crate::blast::layout::{Layout, finite_keys};
use crate::blast::part::Part;
use crate::blast::skeleton::{Axis, Skeleton};
use crate::blast::variable::ends;
use crate::blast::{Encoding, Guarded};
use crate::circuit::{Circuit, Lit};

/// Everything fixed about one factor. Its inputs go by their position in it.
pub(super) struct Chart<'a> {
    pub decision: &'a Decision,
    pub atoms: &'a Atoms,
    pub skeleton: Skeleton,
    /// The atoms that have a trap signal.
    pub trapping: Vec<AtomId>,
    /// The inputs inside terms that are not linear.
    pub tangled: Vec<usize>,
    /// The terms that are not linear and all that is inside them, in order.
    pub inner_terms: Vec<TermId>,
    /// Holds of the leaves on every input. If the factor is linear, nothing else does.
    pub system: System,
}

impl<'a> Chart<'a> {
    pub fn new(decision: &'a Decision, atoms: &'a Atoms, readings: &Readings, part: Part) -> Self {
        let trapping = part.atoms.iter().copied().filter(|&atom| readings.may_trap(atoms, atom)).collect();
        let skeleton = Skeleton::new(decision, atoms, readings, part);
        let (tangled, inner_terms) = (skeleton.tangled(atoms), atoms.subterms(skeleton.opaque_terms()));
        let mut chart =
            Self { decision, atoms, skeleton, trapping, tangled, inner_terms, system: System::default() };
        let span = |&leaf: &Leaf| match leaf {
            Leaf::Input(input) => ends(&decision.inputs[input.index()].ty).into(),
            Leaf::NanInput(_) | Leaf::NanTerm(_) => (0, 1).into(),
            Leaf::Term(_) => Span::ALL,
        };
        let mut spans: Vec<Span> = chart.skeleton.leaves.iter().map(span).collect();
        chart.narrow(&mut spans);
        chart.system.spans = spans;
        chart.system.rows =
            chart.skeleton.leaves.iter().filter_map(|&leaf| chart.offset_row(leaf, readings)).collect();
        chart
    }

    pub fn inputs(&self) -> usize {
        self.skeleton.part.inputs.len()
    }

    pub fn ty(&self, input: usize) -> &'a Type {
        &self.decision.inputs[self.skeleton.part.inputs[input].index()].ty
    }

    pub fn is_boolean(&self) -> bool {
        (0..self.inputs()).all(|input| *self.ty(input) == Type::Bool)
    }

    pub fn is_linear(&self) -> bool {
        self.inner_terms.is_empty()
    }

    /// The factor's signals, given each atom's outcome.
    pub fn signals(&self, outcome: impl Fn(AtomId) -> Guarded) -> Vec<Lit> {
        let values = self.skeleton.part.atoms.iter().map(|&atom| outcome(atom).value);
        values.chain(self.trapping.iter().map(|&atom| outcome(atom).trap)).collect()
    }

    pub fn encode(&self, circuit: &mut Circuit) -> Encoding {
        Encoding::of(circuit, self.decision, self.atoms, &self.skeleton)
    }

    pub fn roughness(&self, values: &[Value]) -> u32 {
        values.iter().enumerate().map(|(input, &value)| roughness(value, self.ty(input))).sum()
    }

    /// The layout of a leaf that is a float's key.
    pub fn layout(&self, leaf: usize) -> Option<Layout> {
        match self.skeleton.leaves[leaf] {
            Leaf::Input(_) if let Type::Float(ty) = self.ty(leaf) => Some(Layout(ty.format)),
            Leaf::Term(term) if let Sort::Float(format) = self.atoms.sort(term) => Some(Layout(format)),
            _ => None,
        }
    }

    /// The value of an input whose leaf is `number`.
    pub fn value(&self, input: usize, number: i128) -> Value {
        match self.ty(input) {
            Type::Bool => Value::Bool(number == 1),
            Type::Float(ty) => Value::Float(Layout(ty.format).at_key(number)),
            _ => Value::Int(number),
        }
    }

    /// An input's range, without the infinities.
    pub fn finite_span(&self, input: usize) -> Span {
        if let Type::Float(ty) = self.ty(input) {
            finite_keys(ty).into()
        } else {
            ends(self.ty(input)).into()
        }
    }

    /// The plainest value of each input, heeding only its type.
    pub fn plainest(&self) -> Vec<Value> {
        let plain = |input| self.value(input, plainest(self.finite_span(input), self.layout(input)));
        (0..self.inputs()).map(plain).collect()
    }

    pub fn solve(&self, system: &System) -> Solution {
        system.solve(|leaf, span| plainest(span, self.layout(leaf)))
    }

    /// The inputs' values in a solution. The tangled ones keep those that they were `pinned` to.
    pub fn values(&self, solution: &[i128], pinned: &[Value]) -> Vec<Value> {
        let mut values: Vec<Value> =
            (0..self.inputs()).map(|input| self.value(input, solution[input])).collect();
        for (&leaf, &number) in self.skeleton.leaves.iter().zip(solution).skip(self.inputs()) {
            if let (Leaf::NanInput(input), 1) = (leaf, number) {
                values[self.skeleton.part.input_position(input)] = Value::Float(f64::NAN);
            }
        }
        self.tangled.iter().for_each(|&input| values[input] = pinned[input]);
        values
    }

    /// Adding a constant never moves a float the other way, and an off-by-one always moves a finite one.
    fn offset_row(&self, leaf: Leaf, readings: &Readings) -> Option<Row> {
        let Leaf::Term(id) = leaf else { return None };
        let finite = |term: TermId| match readings[term].constant {
            Some(Number::Float(value)) if value.is_finite() => Some(value),
            _ => None,
        };
        let (operand, offset, always_moves) = match self.atoms[id] {
            Term::Unary(Unary::Step { bits }, operand) => (operand, f64::from_bits(bits), true),
            Term::Binary(Arithmetic::Add, left, right) if let Some(offset) = finite(left) => {
                (right, offset, false)
            }
            Term::Binary(Arithmetic::Add, left, right) => (left, finite(right)?, false),
            Term::Binary(Arithmetic::Subtract, left, right) => (left, -finite(right)?, false),
            _ => return None,
        };
        let (step, from) = (Form::leaf(leaf), &readings[operand].form);
        let rise = if offset > 0.0 { step.minus(from) } else { from.minus(&step) };
        let position = |leaf| self.skeleton.leaves.iter().position(|&other| other == leaf);
        let mut sum: Vec<_> =
            rise.sum.iter().map(|&(leaf, factor)| Some((position(leaf)?, factor))).collect::<Option<_>>()?;
        sum.sort_unstable();
        let origin = position(from.sum.first()?.0)?;
        let (span, infinity) = (self.system.spans[origin], self.layout(origin)?.key(f64::INFINITY));
        Some(Row { sum, least: i128::from(always_moves && -infinity < span.low && span.high < infinity) })
    }
}

impl Axis {
    /// The cuts part an axis into regions, counted from below.
    pub(super) fn region_of(&self, value: i128) -> usize {
        self.cuts.partition_point(|&(bound, _)| bound <= value)
    }

    pub(super) fn region(&self, region: usize) -> Span {
        Span {
            low: region.checked_sub(1).map_or(Span::ALL.low, |below| self.cuts[below].0),
            high: self.cuts.get(region).map_or(Span::ALL.high, |&(bound, _)| bound - 1),
        }
    }
}
