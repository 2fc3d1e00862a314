//! Evenly spaced floats: those nearest to the multiples of a decimal, such as an input's declared step.

use faultcut_logic::{FloatFormat, FloatType, Type};

use super::float_layout::FloatLayout;
use super::linear::{IntRange, divide_up, reduce};

/// Beyond so many steps from zero, they are finer than any float.
const MOST_STEPS: i128 = 1 << 53;
/// The powers of ten up to this one are exact in both formats.
const EXACT_POWER: i32 = 10;

/// The decimal `digits * 10^exponent`.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    digits: i128,
    exponent: i32,
    format: FloatFormat,
    size: f64,
}

impl Step {
    pub fn new(digits: u64, exponent: i32, format: FloatFormat) -> Self {
        let size = format!("{digits}e{exponent}").parse().expect("it is a numeral");
        Self { digits: digits.into(), exponent, format, size }
    }

    /// The step that a type declares.
    pub fn of(ty: &Type) -> Option<Self> {
        let &Type::Float(FloatType { step: Some(step), format, .. }) = ty else { return None };
        let (digits, first) = decimal(step, format);
        (digits > 0).then(|| Self::new(digits, first - digits.ilog10() as i32, format))
    }

    /// The float nearest to `count` steps.
    pub fn times(self, count: i128) -> f64 {
        let digits = count * self.digits;
        // One division of exact numbers is rounded once, as parsing is, and is much quicker.
        if digits.abs() < 1 << FloatLayout(self.format).precision()
            && (-EXACT_POWER..=0).contains(&self.exponent)
        {
            return self.format.nearest(digits as f64 / 10_u64.pow(self.exponent.unsigned_abs()) as f64);
        }
        self.format.parse(&format!("{digits}e{}", self.exponent)).expect("it is a numeral")
    }

    /// The count of steps that is nearest to `value`.
    pub fn count(self, value: f64) -> i128 {
        ((value / self.size).round() as i128).clamp(-MOST_STEPS, MOST_STEPS)
    }

    /// Whether a finite float is the one nearest to a multiple.
    pub fn has(self, value: f64) -> bool {
        let count = self.count(value);
        count.abs() == MOST_STEPS || self.times(count) == value
    }

    /// The counts whose floats are from `low` to `high`. There may be none.
    pub fn counts(self, low: f64, high: f64) -> IntRange {
        let (first, last) = (self.count(low), self.count(high));
        IntRange {
            low: first + i128::from(self.times(first) < low),
            high: last - i128::from(self.times(last) > high),
        }
    }

    /// Of some positive `counts`, the least of those whose multiple ends in the most zeros.
    pub fn roundest(self, counts: IntRange) -> i128 {
        let first = |power: u32| {
            let unit = 10_i128.pow(power);
            let every = unit / reduce(&mut [((), unit), ((), self.digits)]);
            divide_up(counts.low, every) * every
        };
        let powers = (0..=(counts.high * self.digits).ilog10()).rev();
        powers.map(first).find(|&count| count <= counts.high).unwrap_or(counts.low)
    }
}

/// The digits of a positive finite float's shortest decimal, and the power of ten of the first.
pub fn decimal(value: f64, format: FloatFormat) -> (u64, i32) {
    let text = match format {
        FloatFormat::F32 => format!("{:e}", value as f32),
        FloatFormat::F64 => format!("{value:e}"),
    };
    let (digits, exponent) = text.split_once('e').expect("a finite float is written with an exponent");
    (digits.replace('.', "").parse().expect("at most 17 digits"), exponent.parse().expect("an exponent"))
}
