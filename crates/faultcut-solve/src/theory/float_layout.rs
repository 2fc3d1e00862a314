//! How a float lies in its bits, and its place among the floats of its format.

use faultcut_logic::{FloatFormat, FloatType, Type};

/// The bit layout of a format. Floats are passed widened to `f64`.
#[derive(Clone, Copy, Debug)]
pub struct FloatLayout(pub FloatFormat);

impl FloatLayout {
    pub fn width(self) -> usize {
        match self.0 {
            FloatFormat::F32 => 32,
            FloatFormat::F64 => 64,
        }
    }

    /// The bits of a significand, the hidden one included.
    pub fn precision(self) -> usize {
        match self.0 {
            FloatFormat::F32 => f32::MANTISSA_DIGITS as usize,
            FloatFormat::F64 => f64::MANTISSA_DIGITS as usize,
        }
    }

    /// The power of two that is the least positive float.
    pub fn least_exponent(self) -> i32 {
        match self.0 {
            FloatFormat::F32 => -149,
            FloatFormat::F64 => -1074,
        }
    }

    /// The bits of the nearest float. Every NaN gets the same ones, whichever the hardware prefers.
    pub fn bits(self, value: f64) -> u64 {
        if value.is_nan() {
            return self.bits(f64::INFINITY) | 1 << (self.precision() - 2);
        }
        match self.0 {
            FloatFormat::F32 => (value as f32).to_bits().into(),
            FloatFormat::F64 => value.to_bits(),
        }
    }

    pub fn value(self, bits: u64) -> f64 {
        match self.0 {
            FloatFormat::F32 => f32::from_bits(bits as u32).into(),
            FloatFormat::F64 => f64::from_bits(bits),
        }
    }

    /// How many floats lie from zero to `value`, negative below zero. Floats other than NaN compare as
    /// their ordinals do, so that what is known of integers serves for them too.
    pub fn ordinal(self, value: f64) -> i128 {
        let steps = i128::from(self.bits(value.abs()));
        if value < 0.0 { -steps } else { steps }
    }

    /// The float with the given ordinal.
    pub fn at_ordinal(self, ordinal: i128) -> f64 {
        let magnitude = self.value(ordinal.unsigned_abs() as u64);
        if ordinal < 0 { -magnitude } else { magnitude }
    }
}

/// The ordinals of the least and greatest finite values of a type.
pub fn finite_ordinals(ty: &FloatType) -> (i128, i128) {
    let (low, high) = ty.finite_ends();
    (FloatLayout(ty.format).ordinal(low), FloatLayout(ty.format).ordinal(high))
}

/// The least and greatest value of a type, as integers: 0 and 1 for truth values, and ordinals for floats.
pub fn type_ends(ty: &Type) -> (i128, i128) {
    match ty {
        Type::Bool => (0, 1),
        Type::Int(ty) => (ty.low, ty.high),
        Type::Enum(names, _) | Type::Text(names) => (0, names.len() as i128 - 1),
        Type::Float(ty) if ty.nan => {
            (FloatLayout(ty.format).ordinal(f64::NEG_INFINITY), FloatLayout(ty.format).ordinal(f64::INFINITY))
        }
        Type::Float(ty) => finite_ordinals(ty),
    }
}
