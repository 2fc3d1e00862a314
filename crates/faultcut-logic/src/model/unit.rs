//! Decimals and dates, which tests hold as integers, to and from text.

use jiff::{SignedDuration, civil::Date};

use crate::Unit;

const EPOCH: Date = Date::constant(1970, 1, 1);

impl Unit {
    /// The days of 0001-01-01 and of 9999-12-31, between which every date lies.
    pub const DATES: (i128, i128) = (-719_162, 2_932_896);

    /// The text of so many of this unit: `12`, `12.50` or `1970-01-13`. Days that are no date stay a number.
    pub fn spell(self, count: i128) -> String {
        match self {
            Self::Decimal(places @ 1..) => {
                let digits = format!("{:0width$}", count.unsigned_abs(), width = usize::from(places) + 1);
                let (whole, fraction) = digits.split_at(digits.len() - usize::from(places));
                format!("{}{whole}.{fraction}", if count < 0 { "-" } else { "" })
            }
            Self::Date if let Some(date) = date(count) => date.to_string(),
            _ => count.to_string(),
        }
    }

    /// The days on which the year of `day` starts, and the next year, and then the same for its month.
    pub fn starts_around(day: i128) -> Option<[i128; 4]> {
        let date = date(day)?;
        let [year, month] = [date.first_of_year(), date.first_of_month()].map(days);
        Some([year, days(date.last_of_year()) + 1, month, days(date.last_of_month()) + 1])
    }

    /// How many of this unit `text` is, if that is exactly so. A number is plain digits with a sign and a point,
    /// and a date is written as `spell` writes it.
    pub fn parse(self, text: &str) -> Option<i128> {
        let places = match self {
            Self::One => 0,
            Self::Decimal(places) => places.into(),
            Self::Date => {
                return Some(days(text.parse().ok()?)).filter(|&days| self.spell(days) == text);
            }
        };
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let is_number =
            text.contains(|c: char| c.is_ascii_digit()) && fraction.bytes().all(|c| c.is_ascii_digit());
        let fraction = Some(fraction.trim_end_matches('0')).filter(|it| is_number && it.len() <= places)?;
        let padding = if whole.ends_with(|c: char| c.is_ascii_digit()) { "" } else { "0" };
        format!("{whole}{padding}{fraction:0<places$}").parse().ok()
    }
}

fn date(days: i128) -> Option<Date> {
    let is_date = (Unit::DATES.0..=Unit::DATES.1).contains(&days);
    is_date.then(|| EPOCH + SignedDuration::from_hours(24 * days as i64))
}

fn days(date: Date) -> i128 {
    (date.duration_since(EPOCH).as_hours() / 24).into()
}
