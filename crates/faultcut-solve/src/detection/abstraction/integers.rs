//! The table of atoms that the theory works on, in which decimals have become integers.
//!
//! A decimal is a fraction of integers. Its denominator is a constant unless there is a division, so sums and
//! comparisons of decimals stay linear.

use dashu_int::ops::Gcd;
use dashu_int::{IBig, UBig};
use faultcut_logic::Arithmetic::{self, Add, Divide, Multiply, Subtract};
use faultcut_logic::{Atom, AtomKind, Atoms, Input, Number, Relation, Sort, Term, TermId, Unary};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::theory::type_ends;

/// `numerator / (scale * divisor)`. The numerator traps exactly where the decimal does, and elsewhere the
/// denominator is positive. A term of any other sort is its own numerator.
#[derive(Clone)]
struct Fraction {
    numerator: TermId,
    scale: UBig,
    divisor: Option<TermId>,
}

struct Converter<'a> {
    inputs: &'a [Input],
    atoms: Atoms,
    fractions: FxHashMap<TermId, Fraction>,
    /// The new integer terms that are plainly never negative.
    natural: FxHashSet<TermId>,
}

/// A table with each of `atoms` at its position, and with no decimal and no [`AtomKind::Truth`]. Their terms
/// are those of `table`.
pub(super) fn without_decimals(inputs: &[Input], table: &Atoms, atoms: &[Atom]) -> Atoms {
    let (fractions, natural) = Default::default();
    let mut converter = Converter { inputs, atoms: Atoms::default(), fractions, natural };
    for id in table.subterms(atoms.iter().flat_map(|atom| atom.kind.sides())) {
        let fraction = converter.convert(&table[id], table.sort(id));
        converter.fractions.insert(id, fraction);
    }
    atoms.iter().for_each(|atom| converter.add_atom(atom));
    assert_eq!(converter.atoms.len(), atoms.len(), "each atom has its own position");
    converter.atoms
}

impl Converter<'_> {
    fn add_atom(&mut self, atom: &Atom) {
        let (relation, [mut left, right]) = match atom.kind {
            AtomKind::Input(_) => {
                self.atoms.add(atom.clone());
                return;
            }
            AtomKind::Compare(relation, left, right) => (relation, self.aligned(left, right).0),
            AtomKind::Truth(term) => (Relation::NotEqual, [self.fractions[&term].numerator, self.integer(0)]),
        };
        // Atoms that differed only in their spelling still need a signal each.
        let count = self.atoms.len();
        while self.atoms.add(Atom { kind: AtomKind::Compare(relation, left, right), ..atom.clone() }).index()
            < count
        {
            for _ in 0..2 {
                left = self.atoms.add_term(Term::Unary(Unary::Negate, left), self.atoms.sort(left));
            }
        }
    }

    fn convert(&mut self, term: &Term, sort: Sort) -> Fraction {
        let whole = |numerator| Fraction { numerator, scale: UBig::ONE, divisor: None };
        let power = |places: u8| UBig::from(10_u8).pow(places.into());
        let new = term.with_operands(|operand| self.fractions[&operand].numerator);
        match (term, sort) {
            (&Term::Compare(relation, left, right), _) => {
                let ([left, right], _) = self.aligned(left, right);
                whole(self.add(Term::Compare(relation, left, right)))
            }
            (_, Sort::Float(_) | Sort::Text) => whole(self.atoms.add_term(new, sort)),
            (_, Sort::Int) | (Term::Trap, _) => whole(self.add(new)),
            (&Term::Decimal { units, places, .. }, _) => {
                let common = power(places).gcd(UBig::from(units.unsigned_abs()));
                Fraction { scale: power(places) / &common, ..whole(self.integer(IBig::from(units) / common)) }
            }
            (&Term::Unary(Unary::Scale(places), count), _) => {
                Fraction { scale: power(places), ..self.fractions[&count] }
            }
            (&Term::Unary(Unary::Round(places), operand), _) => {
                Fraction { scale: power(places), ..whole(self.rounded(operand, &power(places))) }
            }
            (&Term::Unary(_, operand), _) => {
                Fraction { numerator: self.add(new), ..self.fractions[&operand].clone() }
            }
            (&Term::Binary(Multiply, left, right), _) => self.product(left, self.fractions[&right].clone()),
            (&Term::Binary(Divide, left, right), _) => {
                let inverse = self.inverse(right);
                let quotient = self.product(left, inverse);
                Fraction { numerator: self.trapping_on_zero(quotient.numerator, right), ..quotient }
            }
            (&Term::Binary(op, left, right), _) => {
                let ([left, right], common) = self.aligned(left, right);
                Fraction { numerator: self.binary(op, left, right), ..common }
            }
            (&Term::If(test, then, otherwise), _) => self.conditional(test, then, otherwise),
            _ => unreachable!("{term:?} is no decimal"),
        }
    }

    /// The numerators of two terms over a common denominator, and a fraction that has that one.
    fn aligned(&mut self, left: TermId, right: TermId) -> ([TermId; 2], Fraction) {
        let ([mut a, mut b], [left, right], scale) = self.scaled_alike(left, right);
        let mut divisor = left;
        if left != right {
            (a, b) = (self.times(a, right), self.times(b, left));
            divisor = left.map(|left| self.times(left, right)).or(right);
        }
        ([a, b], Fraction { numerator: a, scale, divisor })
    }

    /// The numerators and divisors of two terms at a common scale, and that scale.
    fn scaled_alike(&mut self, left: TermId, right: TermId) -> ([TermId; 2], [Option<TermId>; 2], UBig) {
        let [a, b] = [left, right].map(|term| self.fractions[&term].clone());
        let scale = &a.scale / (&a.scale).gcd(&b.scale) * &b.scale;
        ([&a, &b].map(|it| self.scaled(it.numerator, &scale / &it.scale)), [a.divisor, b.divisor], scale)
    }

    /// Each branch keeps its own divisor, which may trap where the other is taken.
    fn conditional(&mut self, test: TermId, then: TermId, otherwise: TermId) -> Fraction {
        let (test, one) = (self.fractions[&test].numerator, self.integer(1));
        let ([a, b], [left, right], scale) = self.scaled_alike(then, otherwise);
        let divisor = if left == right {
            left
        } else {
            Some(self.add(Term::If(test, left.unwrap_or(one), right.unwrap_or(one))))
        };
        Fraction { numerator: self.add(Term::If(test, a, b)), scale, divisor }
    }

    fn product(&mut self, left: TermId, right: Fraction) -> Fraction {
        let left = self.fractions[&left].clone();
        Fraction {
            numerator: self.binary(Multiply, left.numerator, right.numerator),
            scale: left.scale * right.scale,
            divisor: left.divisor.map(|divisor| self.times(divisor, right.divisor)).or(right.divisor),
        }
    }

    /// One over a term, where that is not zero.
    fn inverse(&mut self, term: TermId) -> Fraction {
        let Fraction { numerator, scale, divisor } = self.fractions[&term].clone();
        let scale = self.integer(scale);
        let turned = self.times(scale, divisor);
        if let Term::Int { value, .. } = self.atoms[numerator]
            && value != 0
        {
            let sign = self.integer(value.signum());
            let numerator = self.binary(Multiply, sign, turned);
            return Fraction { numerator, scale: value.unsigned_abs().into(), divisor: None };
        }
        let negated = self.add(Term::Unary(Unary::Negate, turned));
        let signed = self.by_sign(numerator, negated, turned);
        let is_natural = self.natural.contains(&numerator);
        let divisor = if is_natural { numerator } else { self.add(Term::Unary(Unary::Abs, numerator)) };
        Fraction { numerator: signed, scale: UBig::ONE, divisor: Some(divisor) }
    }

    /// `value + 0 * (0 / divisor)`, which is as linear as `value` and traps where dividing by `divisor` does.
    fn trapping_on_zero(&mut self, value: TermId, divisor: TermId) -> TermId {
        let (zero, divisor) = (self.integer(0), self.fractions[&divisor].numerator);
        let quotient = self.binary(Divide, zero, divisor);
        let nothing = self.binary(Multiply, zero, quotient);
        let sum = if nothing == zero { value } else { self.binary(Add, value, nothing) };
        self.natural.extend(self.natural.contains(&value).then_some(sum));
        sum
    }

    /// A term times `power`, to the nearest integer with ties away from zero.
    fn rounded(&mut self, term: TermId, power: &UBig) -> TermId {
        let Fraction { numerator, scale, divisor } = self.fractions[&term].clone();
        let common = power.gcd(&scale);
        let (numerator, scale) = (self.scaled(numerator, power / &common), scale / common);
        if scale.is_one() && divisor.is_none() {
            return numerator;
        }
        let scale = self.integer(scale);
        let denominator = self.times(scale, divisor);
        let [numerator_twice, denominator_twice] =
            [numerator, denominator].map(|it| self.scaled(it, 2_u8.into()));
        let [lowered, raised] = [Subtract, Add].map(|op| self.binary(op, numerator_twice, denominator));
        let moved = self.by_sign(numerator, lowered, raised);
        self.binary(Divide, moved, denominator_twice)
    }

    fn by_sign(&mut self, term: TermId, if_negative: TermId, otherwise: TermId) -> TermId {
        if self.natural.contains(&term) {
            return otherwise;
        }
        let zero = self.integer(0);
        let is_negative = self.add(Term::Compare(Relation::Less, term, zero));
        self.add(Term::If(is_negative, if_negative, otherwise))
    }

    fn scaled(&mut self, term: TermId, factor: UBig) -> TermId {
        let factor = (!factor.is_one()).then(|| self.integer(factor));
        self.times(term, factor)
    }

    fn times(&mut self, term: TermId, factor: Option<TermId>) -> TermId {
        factor.map_or(term, |factor| self.binary(Multiply, term, factor))
    }

    fn binary(&mut self, op: Arithmetic, left: TermId, right: TermId) -> TermId {
        self.add(Term::Binary(op, left, right))
    }

    /// A number that no literal holds is a sum of products of ones that do.
    fn integer(&mut self, value: impl Into<IBig>) -> TermId {
        const BASE: i128 = 1 << 126;
        let (mut value, mut digits) = (value.into(), Vec::new());
        while digits.is_empty() || !value.is_zero() {
            digits.push(&value % BASE);
            value /= BASE;
        }
        let first = self.add(literal(digits.pop().expect("a number has a digit")));
        digits.into_iter().rev().fold(first, |high, digit| {
            let [base, digit] = [BASE, digit].map(|value| self.add(literal(value)));
            let shifted = self.binary(Multiply, high, base);
            self.binary(Add, shifted, digit)
        })
    }

    /// Adds an integer term, with literals folded.
    fn add(&mut self, term: Term) -> TermId {
        let number = |id: TermId| match self.atoms[id] {
            Term::Int { value, .. } => Some(Number::Int(value)),
            _ => None,
        };
        let folded = match term {
            Term::Unary(op, operand) => number(operand).map(|it| Number::unary(op, &it, Sort::Int)),
            Term::Binary(op, a, b) => {
                number(a).zip(number(b)).map(|(a, b)| Number::binary(op, &a, &b, Sort::Int))
            }
            _ => None,
        };
        let term = match folded {
            Some(Number::Int(value)) => literal(value),
            _ => term,
        };
        let of = |id: TermId| self.natural.contains(&id);
        let is_natural = match term {
            Term::Input(input) => type_ends(&self.inputs[input.index()].ty).0 >= 0,
            Term::Int { value, .. } => value >= 0,
            Term::Unary(Unary::Abs, _) | Term::Compare(..) | Term::Trap => true,
            Term::Binary(Arithmetic::Max, a, b) => of(a) || of(b),
            Term::Binary(Add | Multiply | Divide | Arithmetic::Min, a, b) | Term::If(_, a, b) => {
                of(a) && of(b)
            }
            _ => false,
        };
        let id = self.atoms.add_term(term, Sort::Int);
        self.natural.extend(is_natural.then_some(id));
        id
    }
}

fn literal(value: i128) -> Term {
    Term::Int { value, text: value.to_string().into() }
}
