//! Terms of the specification language, each with the range of its values.

use std::fmt::Display;

use faultcut_logic::{Arithmetic, IntKind};

use super::step::{Interval, Step};

/// The greatest `char`.
pub const LAST_CHAR: i128 = 0x10FFFF;

/// How tightly a term's outermost operator binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    /// Bit operations and shifts, which are always put in parentheses.
    Bits,
    Sum,
    Product,
    Sign,
    Word,
}

#[derive(Clone)]
pub struct Term {
    pub text: String,
    pub precedence: Precedence,
    /// No value of an integer term is outside these.
    pub low: i128,
    pub high: i128,
    /// Its outermost operation.
    pub step: Step,
}

impl Term {
    pub fn word(text: String, low: i128, high: i128) -> Self {
        let precedence = if text.starts_with('-') { Precedence::Sign } else { Precedence::Word };
        Self { text, precedence, low, high, step: Step::over([]) }
    }

    pub fn call(function: impl Display, operand: &Self, low: i128, high: i128) -> Self {
        Self { step: Step::over([operand]), ..Self::word(format!("{function}({})", operand.text), low, high) }
    }

    /// The same, where the code has the term's value only while that is in a range.
    pub fn within(mut self, low: i128, high: i128) -> Self {
        self.step.room = (self.step.room.0.max(low), self.step.room.1.min(high));
        self
    }

    fn at_least(&self, precedence: Precedence) -> String {
        if self.precedence >= precedence { self.text.clone() } else { format!("({})", self.text) }
    }

    pub fn beside_comparison(&self) -> String {
        self.at_least(Precedence::Sum)
    }

    pub fn wrapped(self, kind: IntKind) -> Self {
        let fits = kind.min() <= self.low && self.high <= kind.max();
        if fits {
            self.within(kind.min(), kind.max())
        } else {
            Self::call(kind, &self, kind.min(), kind.max())
        }
    }

    pub fn signed(sign: char, operand: &Self, low: i128, high: i128) -> Self {
        let precedence = if sign == '~' { Precedence::Bits } else { Precedence::Sign };
        let text = format!("{sign}{}", operand.at_least(Precedence::Word));
        Self { text, precedence, low, high, step: Step::over([operand]) }
    }

    pub fn binary(left: &Self, operation: Arithmetic, right: &Self) -> Self {
        let precedence = match operation {
            Arithmetic::Add | Arithmetic::Subtract => Precedence::Sum,
            Arithmetic::Multiply | Arithmetic::Divide | Arithmetic::Remainder => Precedence::Product,
            _ => Precedence::Bits,
        };
        let on_left = if precedence == Precedence::Bits { Precedence::Sign } else { precedence };
        let on_right = if precedence == Precedence::Sum { Precedence::Product } else { Precedence::Sign };
        let (low, high) = range((left.low, left.high), operation, (right.low, right.high));
        let text = format!("{} {} {}", left.at_least(on_left), operation.symbol(), right.at_least(on_right));
        Self { text, precedence, low, high, step: Step::over([left, right]) }
    }
}

/// The least and greatest results of an operation on integers, or numbers beyond them.
pub fn range(left: Interval, operation: Arithmetic, right: Interval) -> Interval {
    let size = |term: Interval| term.0.saturating_abs().max(term.1.saturating_abs());
    let corners = |low: i128, high: i128, apply: fn(i128, i128) -> i128| {
        let results = [apply(left.0, low), apply(left.0, high), apply(left.1, low), apply(left.1, high)];
        results.into_iter().fold((i128::MAX, i128::MIN), |(low, high), it| (low.min(it), high.max(it)))
    };
    let counts = (right.0.clamp(0, 63), right.1.clamp(0, 63));
    match operation {
        Arithmetic::Add => corners(right.0, right.1, i128::saturating_add),
        Arithmetic::Subtract => corners(right.0, right.1, i128::saturating_sub),
        Arithmetic::Multiply => corners(right.0, right.1, i128::saturating_mul),
        Arithmetic::Divide if right.0 >= 0 => corners(right.0.max(1), right.1.max(1), |a, b| a / b),
        Arithmetic::Divide => (-size(left), size(left)),
        Arithmetic::Remainder => {
            (left.0.clamp(1 - size(right).max(1), 0), left.1.clamp(0, size(right).max(1) - 1))
        }
        Arithmetic::ShiftLeft => corners(1 << counts.0, 1 << counts.1, i128::saturating_mul),
        Arithmetic::ShiftRight => corners(counts.0, counts.1, |a, b| a >> b),
        Arithmetic::BitAnd if left.0 >= 0 && right.0 >= 0 => (0, left.1.min(right.1)),
        Arithmetic::BitAnd if left.0 >= 0 => (0, left.1),
        Arithmetic::BitAnd if right.0 >= 0 => (0, right.1),
        _ => {
            let widest = [left.1, right.1, !left.0, !right.0].into_iter().fold(0, i128::max);
            let ones = i128::MAX.checked_shr(widest.leading_zeros() - 1).unwrap_or(0);
            (if left.0 < 0 || right.0 < 0 { !ones } else { 0 }, ones)
        }
    }
}
