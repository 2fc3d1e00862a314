//! Numbers as tables spell them. Where a spelling has two readings, it gets neither.

use faultcut_logic::FloatFormat;

use super::sheet::{Dialect, Row};

/// Up to here a float holds every integer; beyond it, an exponent may hide lost digits.
pub(super) const EXACT: f64 = (1u64 << 53) as f64;

/// Which marks are surely decimal ones in a sheet, even in `1.234` and `1,234`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Marks {
    pub point: bool,
    pub comma: bool,
}

impl Marks {
    /// Goes by the sheet's other numbers, and failing those by its separator.
    pub(super) fn of(rows: &[Row], dialect: Dialect) -> Self {
        let has = |mark, counts: fn(&str) -> bool| {
            let rows = rows.iter().filter(|row| row.cells.as_slice().contains(mark));
            rows.flat_map(Row::filled).any(|(_, cell)| halves(cell, mark).is_some() && counts(cell))
        };
        let has_commas = has(',', |cell| !may_be_thousands(cell));
        let has_semicolons = matches!(dialect, Dialect::Delimited { delimiter: b';', .. });
        Self {
            point: !has_commas || !matches!(dialect, Dialect::Delimited { .. }),
            comma: has_commas || has_semicolons && !has('.', |_| true),
        }
    }
}

/// The digits on each side of `mark`, if that is all there is but for a sign.
fn halves(text: &str, mark: char) -> Option<(&str, &str)> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let halves = text.trim_start_matches(['-', '+', '−']).split_once(mark);
    halves.filter(|(whole, fraction)| is_digits(whole) && is_digits(fraction))
}

fn may_be_thousands(text: &str) -> bool {
    let halves = halves(text, '.').or_else(|| halves(text, ','));
    halves.is_some_and(|(whole, fraction)| whole.len() <= 3 && !whole.starts_with('0') && fraction.len() == 3)
}

/// As Rust reads numbers: with a point, an ASCII minus, and nothing between the digits.
fn plain(text: &str) -> String {
    text.chars()
        .filter(|&c| c != '_')
        .map(|c| match c {
            ',' => '.',
            '−' => '-',
            other => other,
        })
        .collect()
}

pub(super) fn integer(text: &str) -> Result<i128, &'static str> {
    if let Ok(number) = text.parse() {
        return Ok(number);
    }
    if may_be_thousands(text) {
        return Err("could have a decimal mark or a thousands separator; write only its digits");
    }
    let text = plain(text);
    whole(&text).or_else(|| decimal(&text)).ok_or_else(|| match text.parse::<f64>() {
        Ok(number) if number.is_finite() && number.abs() >= EXACT => {
            "may have been rounded by a spreadsheet; write all its digits in a cell formatted as text"
        }
        _ => "is not a whole number",
    })
}

/// Decimal, `0x`, `0o` or `0b`, with a sign.
fn whole(text: &str) -> Option<i128> {
    let (sign, unsigned) =
        text.strip_prefix('-').map_or((1, text.strip_prefix('+').unwrap_or(text)), |rest| (-1, rest));
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0o" | "0O", digits)) => (8, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ => (10, unsigned),
    };
    i128::from_str_radix(digits, radix)
        .ok()
        .filter(|_| !digits.starts_with(['-', '+']))
        .map(|number| sign * number)
}

/// `12.0` or `1.2E+3`, worked out on the digits so that no fraction is rounded away.
fn decimal(text: &str) -> Option<i128> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    let digits: i128 = format!("{whole}{fraction}").parse().ok().filter(|_| text.parse::<f64>().is_ok())?;
    let shift = exponent.parse::<i32>().ok()?.checked_sub(i32::try_from(fraction.len()).ok()?)?;
    let scale = 10i128.checked_pow(shift.unsigned_abs())?;
    let number = if shift >= 0 {
        digits.checked_mul(scale)?
    } else {
        (digits % scale == 0).then(|| digits / scale)?
    };
    (mantissa == text || (number.unsigned_abs() as f64) < EXACT).then_some(number)
}

pub(super) fn float(text: &str, format: FloatFormat, marks: Marks) -> Result<f64, &'static str> {
    if may_be_thousands(text) && !if text.contains(',') { marks.comma } else { marks.point } {
        return Err(
            "could have a decimal mark or a thousands separator; leave a separator out, or add a 0 to a fraction",
        );
    }
    let text = plain(text).replace('∞', "inf");
    let decimal = whole(&text).filter(|&number| number != 0).map_or(text, |number| number.to_string());
    match format.parse(&decimal) {
        Some(number) if number.is_infinite() && decimal.contains(|c: char| c.is_ascii_digit()) => {
            Err("is too large for its type")
        }
        // NaN has one spelling, whatever its sign.
        Some(number) if number.is_nan() => Ok(f64::NAN),
        number => number.ok_or("is not a number"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_are_read_exactly_in_every_spelling() {
        let spellings =
            ["1200", "+1200", "0x4B0", "0b10010110000", "1_200", "1200.0", "1200,00", "1.2E+3", "12000e-1"];
        assert_eq!(spellings.map(integer), [Ok(1200); 9]);
        assert_eq!(["−16", "-0x10"].map(integer), [Ok(-16); 2]);
        assert_eq!(integer("18446744073709551615.0"), Ok(u64::MAX.into()));
    }

    #[test]
    fn an_integer_with_two_readings_or_lost_digits_is_refused() {
        for text in [
            "12.000",
            "12,000",
            "1.5",
            "1.0000000000000000001",
            "1.84467E+19",
            "0x-5",
            "--5",
            "5-",
            "(5)",
            "",
            "1e999",
        ] {
            assert!(integer(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_mark_before_three_digits_is_decimal_only_where_the_sheet_says_so() {
        let read = |text, point, comma| float(text, FloatFormat::F64, Marks { point, comma }).ok();
        assert_eq!(
            [read("1.125", true, false), read("1,125", false, true), read("1,5", true, false)],
            [Some(1.125), Some(1.125), Some(1.5)]
        );
        assert_eq!(
            [read("1.125", false, true), read("1,125", true, false), read("1.260,25", false, true)],
            [None; 3]
        );
    }
}
