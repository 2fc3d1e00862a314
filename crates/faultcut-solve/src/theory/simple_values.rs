//! What makes a value simple to read: few significant digits, then a small size, then no minus sign.

use faultcut_logic::{FloatFormat, Type, Value};

use super::float_layout::FloatLayout;
use super::linear::IntRange;

/// The simplest integer of a range or, given a layout, the ordinal of the simplest float.
pub fn simplest(range: IntRange, layout: Option<FloatLayout>) -> i128 {
    if range.contains(0) {
        0
    } else if range.low == range.high {
        range.low
    } else if range.high < 0 {
        -simplest(IntRange { low: range.high.saturating_neg(), high: range.low.saturating_neg() }, layout)
    } else {
        layout.map_or_else(|| roundest(range), |layout| shortest(range, layout))
    }
}

fn roundest(range: IntRange) -> i128 {
    let units = (0..=range.low.ilog10()).rev().map(|power| 10i128.pow(power));
    let mut multiples = units.filter_map(|unit| ((range.low - 1) / unit + 1).checked_mul(unit));
    multiples.find(|&multiple| multiple <= range.high).unwrap_or(range.low)
}

/// Cuts the least float's decimal digits ever later, and takes the first rounding up that is in the range.
fn shortest(range: IntRange, layout: FloatLayout) -> i128 {
    if range.contains(layout.ordinal(1.0)) {
        return layout.ordinal(1.0);
    }
    let (digits, exponent) = decimal(layout.at_ordinal(range.low), layout.0);
    let coarsest = if exponent >= 0 { exponent } else { decimal(layout.at_ordinal(range.high), layout.0).1 };
    let finest = exponent + 1 - digits.ilog10() as i32 - 1;
    let infinity = layout.ordinal(f64::INFINITY);
    let candidates = (finest + 1..=coarsest).rev().filter_map(|power| {
        let kept = 10u64.checked_pow((power - finest) as u32).map_or(0, |unit| digits / unit);
        layout.0.parse(&format!("{}e{power}", kept + 1))
    });
    let mut ordinals = candidates.map(|value| layout.ordinal(value));
    ordinals.find(|&ordinal| range.contains(ordinal) && ordinal != infinity).unwrap_or(range.low)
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

/// How far a value is from simple. Zero, false and an enum's first name are 0.
pub fn complexity(value: Value, ty: &Type) -> u32 {
    /// A minus sign counts for less than a second significant digit, which is 100.
    const MINUS: u32 = 25;
    /// So does a fraction, though for more than a sign.
    const FRACTION: u32 = 40;
    match (value, ty) {
        (Value::Bool(value), _) => value.into(),
        (Value::Int(0), _) => 0,
        (Value::Int(position), Type::Enum(..) | Type::Text(_)) => position.min(9) as u32,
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
