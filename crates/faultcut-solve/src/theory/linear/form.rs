//! Each term read as a linear form: a constant plus multiples of *leaves*, the integers that sums cannot see
//! into. A float stands for its ordinal among the floats, so it is a constant, a leaf or a leaf negated.

use std::ops::Index;

use faultcut_logic::{Arithmetic, AtomId, Atoms, Input, InputId, Number, Sort, Term, TermId, Type, Unary};

use crate::theory::float_layout::FloatLayout;
use crate::theory::nonlinear::MAX_SHIFT;

/// No number in a form is larger, so a few of them can be added without overflow.
pub const GREATEST: i128 = 1 << 100;
/// A longer sum becomes a leaf, so that a chain of additions takes linear space.
const MOST_LEAVES: usize = 64;

/// An integer that linear reasoning takes as given. Truth values are 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Leaf {
    Input(InputId),
    /// Whether a float input is NaN.
    NanInput(InputId),
    /// A term that is not linear.
    Term(TermId),
    /// Whether a float term is NaN.
    NanTerm(TermId),
}

/// `constant` plus each leaf times its coefficient.
#[derive(Clone, Debug, Default)]
pub struct LinearForm {
    /// In order of leaf. No coefficient is zero.
    pub sum: Vec<(Leaf, i128)>,
    pub constant: i128,
}

impl LinearForm {
    pub fn leaf(leaf: Leaf) -> Self {
        Self { sum: vec![(leaf, 1)], constant: 0 }
    }

    fn constant(constant: i128) -> Self {
        Self { sum: Vec::new(), constant }
    }

    /// The difference of two terms' forms.
    pub fn minus(&self, other: &Self) -> Self {
        self.plus(-1, other).expect("the numbers in a term's form are far from overflow")
    }

    /// `self + coeff * other`, unless that overflows.
    fn plus(&self, coeff: i128, other: &Self) -> Option<Self> {
        let sum = combine(1, &self.sum, coeff, &other.sum)?;
        Some(Self { sum, constant: self.constant.checked_add(coeff.checked_mul(other.constant)?)? })
    }

    fn times(&self, coeff: i128) -> Option<Self> {
        Self::default().plus(coeff, self)
    }

    fn is_modest(&self) -> bool {
        let mut numbers = self.sum.iter().map(|&(_, coeff)| coeff).chain([self.constant]);
        self.sum.len() <= MOST_LEAVES && numbers.all(|number| (-GREATEST..=GREATEST).contains(&number))
    }
}

/// `a * left + b * right` for sums in order of variable, unless a coefficient overflows.
pub fn combine<V: Copy + Ord>(
    a: i128,
    left: &[(V, i128)],
    b: i128,
    right: &[(V, i128)],
) -> Option<Vec<(V, i128)>> {
    let mut sum = Vec::with_capacity(left.len() + right.len());
    let (mut left, mut right) = (left.iter().peekable(), right.iter().peekable());
    while let Some(variable) = [left.peek(), right.peek()].into_iter().flatten().map(|term| term.0).min() {
        let [x, y] = [&mut left, &mut right]
            .map(|side| side.next_if(|term| term.0 == variable).map_or(0, |term| term.1));
        let coeff = a.checked_mul(x)?.checked_add(b.checked_mul(y)?).filter(|&coeff| coeff != i128::MIN)?;
        sum.extend((coeff != 0).then_some((variable, coeff)));
    }
    Some(sum)
}

/// Divides the coefficients by their greatest common divisor, and gives it.
pub fn reduce<V>(sum: &mut [(V, i128)]) -> i128 {
    let mut divisor = 0;
    for &(_, coeff) in sum.iter() {
        let mut other = coeff.abs();
        if other == 1 {
            return 1;
        }
        while other != 0 {
            (divisor, other) = (other, divisor % other);
        }
    }
    sum.iter_mut().for_each(|(_, coeff)| *coeff /= divisor);
    divisor.max(1)
}

/// The least integer that is at least `number / divisor`, for a positive `divisor`.
pub fn divide_up(number: i128, divisor: i128) -> i128 {
    if divisor == 1 {
        number
    } else {
        number.div_euclid(divisor) + i128::from(number.rem_euclid(divisor) != 0)
    }
}

/// What is known of one term.
#[derive(Clone, Debug, Default)]
pub struct TermFacts {
    pub form: LinearForm,
    /// The term's value, if it has no input.
    pub constant: Option<Number>,
    /// 1 where the term is NaN, else 0.
    pub nan: LinearForm,
    pub may_be_infinite: bool,
    /// Whether it or a term inside it may trap.
    pub may_trap: bool,
}

impl TermFacts {
    fn is_finite(&self) -> bool {
        !self.may_be_infinite && self.is_number()
    }

    fn is_number(&self) -> bool {
        self.nan.sum.is_empty() && self.nan.constant == 0
    }

    pub fn integer(&self) -> Option<i128> {
        if let Some(Number::Int(value)) = self.constant { Some(value) } else { None }
    }
}

/// The facts about every term of a decision.
#[derive(Debug)]
pub struct TermAnalysis(Vec<TermFacts>);

impl TermAnalysis {
    pub fn new(inputs: &[Input], atoms: &Atoms) -> Self {
        let mut analysis = Self(Vec::with_capacity(atoms.terms().len()));
        for (id, term, sort) in atoms.terms() {
            let constant = analysis.fold(term, sort);
            let mut facts = match (sort, &constant) {
                (Sort::Float(format), &Some(Number::Float(value))) => {
                    float_constant(FloatLayout(format), value)
                }
                (Sort::Float(_), _) => analysis.float(inputs, id, term),
                (_, &Some(Number::Int(value))) => integer(id, Some(LinearForm::constant(value))),
                _ => integer(id, analysis.linear(term)),
            };
            facts.may_trap =
                analysis.has_hazard(term, sort) || term.operands().any(|id| analysis[id].may_trap);
            analysis.0.push(TermFacts { constant, ..facts });
        }
        analysis
    }

    /// Whether an atom may trap, as far as its text shows.
    pub fn may_trap(&self, atoms: &Atoms, atom: AtomId) -> bool {
        atoms[atom].requires.is_some() || atoms[atom].kind.sides().any(|side| self[side].may_trap)
    }

    /// Whether the term's own operation may trap.
    pub fn has_hazard(&self, term: &Term, sort: Sort) -> bool {
        let &Term::Binary(operation, _, right) = term else { return false };
        match operation {
            Arithmetic::Divide | Arithmetic::Remainder => {
                sort == Sort::Int && self[right].integer().is_none_or(|n| n == 0)
            }
            Arithmetic::ShiftLeft | Arithmetic::ShiftRight => self.count(right).is_none(),
            _ => false,
        }
    }

    fn count(&self, term: TermId) -> Option<i128> {
        self[term].integer().filter(|count| (0..=MAX_SHIFT as i128).contains(count))
    }

    fn fold(&self, term: &Term, sort: Sort) -> Option<Number> {
        let constant = |id: TermId| self[id].constant.as_ref();
        Some(match *term {
            Term::Input(_) => return None,
            Term::Decimal { .. } | Term::Compare(..) | Term::If(..) | Term::Trap | Term::Named { .. } => {
                unreachable!("STOPGAP")
            }
            Term::Int { value, .. } => Number::Int(value),
            Term::Float { bits, .. } => Number::Float(f64::from_bits(bits)),
            Term::Unary(operation, operand) => Number::unary(operation, constant(operand)?, sort),
            Term::Binary(operation, left, right) => {
                Number::binary(operation, constant(left)?, constant(right)?, sort)
            }
        })
    }

    fn linear(&self, term: &Term) -> Option<LinearForm> {
        let form = |id: TermId| &self[id].form;
        match *term {
            Term::Input(input) => Some(LinearForm::leaf(Leaf::Input(input))),
            Term::Unary(Unary::Negate, operand) => form(operand).times(-1),
            Term::Unary(Unary::Complement, operand) => LinearForm::constant(-1).plus(-1, form(operand)),
            Term::Binary(Arithmetic::Add, left, right) => form(left).plus(1, form(right)),
            Term::Binary(Arithmetic::Subtract, left, right) => form(left).plus(-1, form(right)),
            Term::Binary(Arithmetic::Multiply, left, right) => match self[left].integer() {
                Some(coeff) => form(right).times(coeff),
                None => form(left).times(self[right].integer()?),
            },
            Term::Binary(Arithmetic::ShiftLeft, left, right) => form(left).times(1 << self.count(right)?),
            _ => None,
        }
    }

    fn float(&self, inputs: &[Input], id: TermId, term: &Term) -> TermFacts {
        let opaque = |nan, may_be_infinite| TermFacts {
            form: LinearForm::leaf(Leaf::Term(id)),
            nan,
            may_be_infinite,
            ..TermFacts::default()
        };
        match *term {
            Term::Input(input) => {
                let special = matches!(inputs[input.index()].ty, Type::Float(ty) if ty.nan);
                let nan =
                    if special { LinearForm::leaf(Leaf::NanInput(input)) } else { LinearForm::default() };
                TermFacts { form: LinearForm::leaf(Leaf::Input(input)), ..opaque(nan, special) }
            }
            Term::Unary(Unary::Negate, operand) => {
                TermFacts { form: LinearForm::default().minus(&self[operand].form), ..self[operand].clone() }
            }
            Term::Unary(Unary::Abs, operand) => {
                opaque(self[operand].nan.clone(), self[operand].may_be_infinite)
            }
            Term::Unary(_, operand) => opaque(self[operand].nan.clone(), true),
            Term::Binary(operation, left, right) => {
                let (left, right) = (&self[left], &self[right]);
                let nonzero = |side: &TermFacts| {
                    side.is_finite() && side.form.sum.is_empty() && side.form.constant != 0
                };
                let defined = match operation {
                    Arithmetic::Add | Arithmetic::Subtract => left.is_finite() || right.is_finite(),
                    Arithmetic::Multiply => {
                        left.is_finite() && right.is_finite() || nonzero(left) || nonzero(right)
                    }
                    Arithmetic::Divide => nonzero(left) || nonzero(right),
                    _ => true,
                };
                let number = defined && left.is_number() && right.is_number();
                opaque(if number { LinearForm::default() } else { LinearForm::leaf(Leaf::NanTerm(id)) }, true)
            }
            Term::Int { .. } | Term::Float { .. } => unreachable!("a literal is a constant"),
            _ => unreachable!("STOPGAP"),
        }
    }
}

fn integer(id: TermId, form: Option<LinearForm>) -> TermFacts {
    TermFacts {
        form: form.filter(LinearForm::is_modest).unwrap_or_else(|| LinearForm::leaf(Leaf::Term(id))),
        ..TermFacts::default()
    }
}

fn float_constant(layout: FloatLayout, value: f64) -> TermFacts {
    TermFacts {
        form: LinearForm::constant(layout.ordinal(value)),
        nan: LinearForm::constant(value.is_nan().into()),
        may_be_infinite: value.is_infinite(),
        ..TermFacts::default()
    }
}

impl Index<TermId> for TermAnalysis {
    type Output = TermFacts;

    fn index(&self, id: TermId) -> &TermFacts {
        &self.0[id.index()]
    }
}
