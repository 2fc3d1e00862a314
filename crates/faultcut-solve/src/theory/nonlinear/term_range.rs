//! How far each nonlinear term can reach, given ranges for the inputs: interval arithmetic, from the inputs up.
//!
//! Rounding is monotone, so a float operation too has its extremes at the ends of its operands. NaN is left
//! out of account, since the ordinal of a NaN decides nothing.

use dashu_int::IBig;
use faultcut_logic::{Arithmetic, Number, Sort, Term, TermId, Unary};

use super::interval::Interval;
use crate::theory::component::Theory;
use crate::theory::linear::{GREATEST, IntRange, Leaf};

const ANY_FLOAT: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

#[derive(Clone)]
enum TermRange {
    Int(Interval),
    Float([f64; 2]),
}

impl Theory<'_> {
    /// Narrows the nonlinear terms' ranges to what the inputs' ranges allow. Gives false if that empties one.
    pub fn narrow(&self, ranges: &mut [IntRange]) -> bool {
        let mut terms: Vec<TermRange> = Vec::with_capacity(self.nonlinear_terms.len());
        for &id in &self.nonlinear_terms {
            terms.push(self.term_range(id, ranges, &terms));
        }
        for (at, (&leaf, range)) in self.skeleton.leaves.iter().zip(ranges.iter_mut()).enumerate() {
            let Leaf::Term(term) = leaf else { continue };
            let modest =
                |end: &IBig| i128::try_from(end).ok().filter(|end| (-GREATEST..=GREATEST).contains(end));
            let [low, high] = match &terms[self.term_position(term)] {
                TermRange::Int(interval) => [modest(&interval.low), modest(&interval.high)],
                TermRange::Float(ends) => ends.map(|end| self.layout(at).map(|layout| layout.ordinal(end))),
            };
            *range = range.within(IntRange {
                low: low.unwrap_or(IntRange::ALL.low),
                high: high.unwrap_or(IntRange::ALL.high),
            });
        }
        ranges.iter().all(|range| range.low <= range.high)
    }

    fn term_position(&self, term: TermId) -> usize {
        self.nonlinear_terms.binary_search(&term).expect("the inner terms include their operands")
    }

    fn term_range(&self, id: TermId, ranges: &[IntRange], earlier: &[TermRange]) -> TermRange {
        let of = |term| &earlier[self.term_position(term)];
        let sort = self.atoms.sort(id);
        match self.atoms[id] {
            Term::Input(input) => {
                let input = self.skeleton.scope.input_position(input);
                let IntRange { low, high } = ranges[input];
                let float = self
                    .layout(input)
                    .map(|layout| TermRange::Float([layout.at_ordinal(low), layout.at_ordinal(high)]));
                float.unwrap_or_else(|| TermRange::Int(Interval::new(low, high)))
            }
            Term::Int { value, .. } => TermRange::Int(Interval::point(value)),
            Term::Float { bits, .. } => TermRange::Float([f64::from_bits(bits); 2]),
            Term::Unary(operation, operand) => of(operand).unary(operation, sort),
            Term::Binary(Arithmetic::Multiply, left, right) if left == right => {
                let size = of(left).unary(Unary::Abs, sort);
                size.binary(Arithmetic::Multiply, &size, sort)
            }
            Term::Binary(operation, left, right) => of(left).binary(operation, of(right), sort),
            _ => unreachable!("STOPGAP"),
        }
    }
}

impl TermRange {
    fn unary(&self, operation: Unary, sort: Sort) -> Self {
        let ends = match self {
            Self::Int(interval) if sort == Sort::Int => return Self::Int(interval.unary(operation)),
            Self::Int(interval) => [&interval.low, &interval.high].map(|end| Number::from(end.clone())),
            &Self::Float([low, high]) if operation == Unary::Abs => {
                [0.0_f64.clamp(low, high), high.max(-low)].map(Number::Float)
            }
            Self::Float(ends) => ends.map(Number::Float),
        };
        Self::around(ends.iter().map(|end| Number::unary(operation, end, sort)))
    }

    fn binary(&self, operation: Arithmetic, other: &Self, sort: Sort) -> Self {
        match (self, other, operation) {
            (Self::Int(left), Self::Int(right), _) => Self::Int(left.binary(operation, right)),
            // Either operand may be the result, as the other may be NaN.
            (&Self::Float(left), &Self::Float(right), Arithmetic::Min | Arithmetic::Max) => {
                Self::around(left.into_iter().chain(right).map(Number::Float))
            }
            (_, &Self::Float([low, high]), Arithmetic::Divide) if low <= 0.0 && high >= 0.0 => {
                Self::Float(ANY_FLOAT)
            }
            (&Self::Float(left), &Self::Float(right), _) => {
                let corners = left.into_iter().flat_map(|a| right.map(|b| [a, b].map(Number::Float)));
                Self::around(corners.map(|[a, b]| Number::binary(operation, &a, &b, sort)))
            }
            _ => unreachable!("the operands of a term have one sort"),
        }
    }

    fn around(mut floats: impl Iterator<Item = Number>) -> Self {
        let widen = |[low, high]: [f64; 2], number| match number {
            Number::Float(value) if !value.is_nan() => Some([low.min(value), high.max(value)]),
            _ => None,
        };
        Self::Float(floats.try_fold([f64::INFINITY, f64::NEG_INFINITY], widen).unwrap_or(ANY_FLOAT))
    }
}
