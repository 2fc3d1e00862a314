//! Numbers as they are written: decimal, hexadecimal, octal and binary integers, and decimals.

use std::num::IntErrorKind;

use super::error::{Limit, Result, Span};
use super::limits;
use super::syntax::Constant;

/// The value of the number at `span`.
pub(super) fn read(text: &str, span: Span) -> Result<Constant> {
    let digits = span.of(text).replace('_', "");
    let (radix, body) = match digits.get(..2) {
        Some("0x" | "0X") => (16, &digits[2..]),
        Some("0o" | "0O") => (8, &digits[2..]),
        Some("0b" | "0B") => (2, &digits[2..]),
        _ => (10, &digits[..]),
    };
    let malformed = || {
        span.error(format!("`{}` is not a number", span.excerpt(text))).help(
            "write it like `42`, `0x2A`, `0b101`, `0.5` or `1e-3`, with no unit or suffix; \
             a name that starts with a digit needs backquotes",
        )
    };
    if radix == 10 && body.contains(['.', 'e', 'E']) {
        return decimal(body, span).ok_or_else(malformed)?;
    }
    let value = i128::from_str_radix(body, radix).map_err(|error| match error.kind() {
        IntErrorKind::PosOverflow => Limit::LiteralBits.passed(span),
        _ => malformed(),
    })?;
    if radix == 10 && body.starts_with('0') && value > 7 && !body.contains(['8', '9']) {
        return Err(span
            .error(format!("`{}` is octal in some languages and decimal in others", span.excerpt(text)))
            .help(format!("write `{value}` or `0o{value}`")));
    }
    integer(value, span)
}

/// `value`, if it is within the limit on integers.
pub(super) fn integer(value: i128, span: Span) -> Result<Constant> {
    match value.unsigned_abs() >> limits::LITERAL_BITS {
        0 => Ok(Constant::Int(value)),
        _ => Err(Limit::LiteralBits.passed(span)),
    }
}

fn decimal(digits: &str, span: Span) -> Option<Result<Constant>> {
    // Rounding the `f64` a second time could miss the nearest `f32`.
    let (double, single): (f64, f32) = (digits.parse().ok()?, digits.parse().ok()?);
    Some(match double.is_finite() {
        true => Ok(Constant::Decimal { double, single }),
        false => {
            Err(span.error("this number is too large for an `f64`").help("the greatest is about 1.797e308"))
        }
    })
}
