//! What makes a value plain: few significant digits, then a small size, then no minus sign.

use faultcut_logic::{FloatFormat, Type, Value};

use super::system::Span;
use crate::blast::layout::Layout;

/// The plainest integer of a span or, given a layout, the key of the plainest float.
pub(super) fn plainest(span: Span, layout: Option<Layout>) -> i128 {
    if span.contains(0) {
        0
    } else if span.low == span.high {
        span.low
    } else if span.high < 0 {
        -plainest(Span { low: span.high.saturating_neg(), high: span.low.saturating_neg() }, layout)
    } else {
        layout.map_or_else(|| roundest(span), |layout| shortest(span, layout))
    }
}

fn roundest(span: Span) -> i128 {
    let units = (0..=span.low.ilog10()).rev().map(|power| 10i128.pow(power));
    let mut multiples = units.filter_map(|unit| ((span.low - 1) / unit + 1).checked_mul(unit));
    multiples.find(|&multiple| multiple <= span.high).unwrap_or(span.low)
}

/// Cuts the least float's decimal digits ever later, and takes the first rounding up that is in the span.
fn shortest(span: Span, layout: Layout) -> i128 {
    if span.contains(layout.key(1.0)) {
        return layout.key(1.0);
    }
    let (digits, exponent) = decimal(layout.at_key(span.low), layout.0);
    let coarsest = if exponent >= 0 { exponent } else { decimal(layout.at_key(span.high), layout.0).1 };
    let finest = exponent + 1 - digits.ilog10() as i32 - 1;
    let infinity = layout.key(f64::INFINITY);
    let candidates = (finest + 1..=coarsest).rev().filter_map(|power| {
        let kept = 10u64.checked_pow((power - finest) as u32).map_or(0, |unit| digits / unit);
        layout.0.parse(&format!("{}e{power}", kept + 1))
    });
    candidates
        .map(|value| layout.key(value))
        .find(|&key| span.contains(key) && key != infinity)
        .unwrap_or(span.low)
}

/// The digits of a positive finite float's shortest decimal, and the power of ten of the first.
fn decimal(value: f64, format: FloatFormat) -> (u64, i32) {
    let text = match format {
        FloatFormat::F32 => format!("{:e}", value as f32),
        FloatFormat::F64 => format!("{value:e}"),
    };
    let (digits, exponent) = text.split_once('e').expect("a finite float is written with an exponent");
    (digits.replace('.', "").parse().expect("at most 17 digits"), exponent.parse().expect("an exponent"))
}

/// How far a value is from plain. Zero, false and an enum's first name are 0.
pub(super) fn roughness(value: Value, ty: &Type) -> u32 {
    const MINUS: u32 = 25;
    const FRACTION: u32 = 40;
    match (value, ty) {
        (Value::Bool(value), _) => value.into(),
        (Value::Int(0), _) => 0,
        (Value::Int(position), Type::Enum(_) | Type::Text(_)) => position.min(9) as u32,
        (Value::Int(number), _) => {
            let size = number.unsigned_abs();
            of_digits(size, size.ilog10()) + MINUS * u32::from(number < 0)
        }
        (Value::Float(number), _) if number.is_nan() => 30_000,
        (Value::Float(number), Type::Float(ty)) if number.is_finite() && number != 0.0 => {
            let (digits, exponent) = decimal(number.abs(), ty.format);
            let whole = of_digits(digits.into(), exponent.unsigned_abs());
            whole + FRACTION * u32::from(number.fract() != 0.0) + MINUS * u32::from(number < 0.0)
        }
        (Value::Float(number), _) => {
            20_000 * u32::from(number.is_infinite()) + MINUS * u32::from(number.is_sign_negative())
        }
    }
}

fn of_digits(mut digits: u128, power: u32) -> u32 {
    while digits.is_multiple_of(10) {
        digits /= 10;
    }
    let after_first = digits.ilog10();
    100 * after_first + 10 * power + (digits / 10u128.pow(after_first)) as u32
}
