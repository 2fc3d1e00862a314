//! Numbers as they are written: decimal, hexadecimal, octal and binary integers, decimals, and dates.

use std::num::IntErrorKind;

use super::cursor::Cursor;
use super::lexer::{Token, is_blank};
use crate::spec::ast::{Constant, Exact};
use crate::spec::error::{Result, Span};
use crate::spec::limits::{self, Limit};
use crate::{Arithmetic, Unit};

/// The value and the place of the number or date whose first token is at `first`.
pub fn read(text: &str, first: Span) -> Result<(Constant, Span)> {
    let Some(whole) = date_at(text, first) else { return Ok((number(text, first)?, first)) };
    let days = Unit::Date.parse(whole.of(text)).ok_or_else(|| {
        whole.error(format!("`{}` looks like a date, but is none", whole.excerpt(text))).help(
            "write a day of the calendar as year, month and day, like `1949-04-08`; \
             if arithmetic is meant, write it with spaces and no leading zeros",
        )
    })?;
    Ok((Constant::Date(days), whole))
}

/// The number of decimal places that is written at `span`.
pub fn places(text: &str, span: Span) -> Result<u8> {
    span.of(text).parse().ok().filter(|&places| places <= limits::PLACES).ok_or_else(|| {
        span.error("expected a number of decimal places")
            .help(format!("write one from 0 to {}", limits::PLACES))
    })
}

fn number(text: &str, span: Span) -> Result<Constant> {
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
    let value = match i128::from_str_radix(body, radix) {
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => return integer(i128::MAX, span),
        parsed => parsed.map_err(|_| malformed())?,
    };
    if radix == 10 && body.starts_with('0') && value > 7 && !body.contains(['8', '9']) {
        return Err(span
            .error(format!("`{}` is octal in some languages and decimal in others", span.excerpt(text)))
            .help(format!("write `{value}` or `0o{value}`")));
    }
    integer(value, span)
}

/// `value`, if it is within the limit on integers.
pub fn integer(value: i128, span: Span) -> Result<Constant> {
    let bits = u128::BITS - value.unsigned_abs().leading_zeros();
    Limit::LITERAL_BITS.check(bits as usize, span).map(|()| Constant::Int(value))
}

fn decimal(digits: &str, span: Span) -> Option<Result<Constant>> {
    // Rounding the `f64` a second time could miss the nearest `f32`.
    let (double, single): (f64, f32) = (digits.parse().ok()?, digits.parse().ok()?);
    let is_zero = !digits.split(['e', 'E']).next()?.contains(|c| matches!(c, '1'..='9'));
    let size = if double == 0.0 { "small" } else { "large" };
    Some(match double.is_finite() && (double == 0.0) == is_zero {
        true => Ok(Constant::Fraction(double, single, exact(digits))),
        false => Err(span
            .error(format!("this number is too {size} for an `f64`"))
            .help("the least is about 5e-324, and the greatest about 1.797e308")),
    })
}

/// The value of `digits` with the places that are written, if it fits.
fn exact(digits: &str) -> Option<Exact> {
    let (mantissa, exponent) = digits.split_once(['e', 'E']).unwrap_or((digits, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let units: i64 = [whole, fraction].concat().parse().ok()?;
    let places = fraction.len() as i64 - i64::from(exponent.parse::<i32>().ok()?);
    let scale = 10_i64.checked_pow(places.min(0).unsigned_abs().try_into().ok()?)?;
    Some((units.checked_mul(scale)?, places.max(0).try_into().ok().filter(|&it| it <= limits::PLACES)?))
}

/// The text that starts with the number at `first`, if it is meant as a date and not as a difference or a quotient.
fn date_at(text: &str, first: Span) -> Option<Span> {
    let (mut fields, mut cursor) = (vec![first.of(text)], Cursor::new(text, first.end()));
    let (separator, mut whole) = (cursor.token, first);
    while fields.len() < 3
        && cursor.token == separator
        && matches!(separator, Token::Arithmetic(Arithmetic::Subtract | Arithmetic::Divide))
        && matches!(cursor.peek().token, Token::Number | Token::Word)
    {
        cursor.advance();
        whole = whole.to(cursor.span);
        fields.push(cursor.advance().of(text));
    }
    let is_padded = fields.iter().any(|field| matches!(field.as_bytes(), [b'0', b'0'..=b'9']));
    let is_meant = if whole.of(text).contains(is_blank) {
        is_padded && fields.len() == 3
    } else {
        is_padded || is_date(&fields)
    };
    (fields.len() > 1 && is_meant).then_some(whole)
}

/// Whether `fields` are a year, a month and perhaps a day, in one of the usual orders.
fn is_date(fields: &[&str]) -> bool {
    const MONTHS: &str =
        "january february march april may june july august september october november december";
    let within =
        |field: &str, low, high| field.parse().is_ok_and(|number: u32| (low..=high).contains(&number));
    let is_named = |field: &str| MONTHS.split(' ').any(|name| name.starts_with(&field.to_lowercase()));
    let month = |field: &str| within(field, 1, 12) || field.len() >= 3 && is_named(field);
    // Earlier years would take in sizes such as `1024/8/8`. Tables write "never" as the year 9999.
    let year = |field: &str| within(field, 1583, 2999) || field == "9999";
    let day_and_month = |one, other| within(one, 1, 31) && month(other) || month(one) && within(other, 1, 31);
    match *fields {
        [first, second] => year(first) && month(second) || month(first) && year(second),
        [first, second, third] if year(first) => {
            second.len() <= 2 && within(third, 0, 99) || day_and_month(second, third)
        }
        [first, second, third] => day_and_month(first, second) && (year(third) || within(third, 10, 99)),
        _ => false,
    }
}
