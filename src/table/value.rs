//! From a cell to a value of its input's type.

use faultcut_logic::{Type, Value};
use unicode_normalization::UnicodeNormalization;

use super::escape::{is_open, unquoted};
use super::number::{Marks, float, integer};
use super::title::folded;
use crate::show::listed;

/// With the words that Excel writes for truth values in German, French, Spanish, Italian and Dutch.
const TRUE: &[&str] =
    &["true", "t", "1", "yes", "y", "on", "1.0", "wahr", "vrai", "verdadero", "vero", "waar"];
const FALSE: &[&str] = &["false", "f", "0", "no", "n", "off", "0.0", "falsch", "faux", "falso", "onwaar"];

pub(super) const NOT_A_TRUTH_VALUE: &str =
    "is not a truth value; write T or F, true or false, 1 or 0, yes or no";

pub(super) fn is_one_of(cell: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

pub(super) fn truth(cell: &str) -> Option<bool> {
    let is_true = is_one_of(cell, TRUE);
    (is_true || is_one_of(cell, FALSE)).then_some(is_true)
}

/// The value of a trimmed cell, which may be outside its type's range, or none if the cell leaves it open.
/// The error ends a sentence that starts with the cell.
pub(super) fn read(cell: &str, ty: &Type, marks: Marks) -> Result<Option<Value>, String> {
    let text = unquoted(cell);
    Ok(Some(match ty {
        _ if is_open(cell) => return Ok(None),
        Type::Text(texts) => Value::Int(string(text, texts)? as i128),
        Type::Enum(names) if let Some(at) = member(text, names) => Value::Int(at),
        _ if is_open(text) => return Ok(None),
        Type::Enum(names) => return Err(format!("is none of {}", listed(names, names.len(), 12))),
        Type::Bool => Value::Bool(truth(text).ok_or(NOT_A_TRUTH_VALUE)?),
        Type::Int(_) => Value::Int(integer(text, marks)?),
        Type::Float(ty) => Value::Float(float(text, ty.format, marks)?),
    }))
}

/// By its name, in any letter case if that is clear, or by its number.
fn member(text: &str, names: &[String]) -> Option<i128> {
    let alike = || {
        let text = folded(text);
        let mut alike = (0..names.len()).filter(|&at| folded(&names[at]) == text);
        alike.next().filter(|_| alike.next().is_none())
    };
    let named = names.iter().position(|name| name == text).or_else(alike);
    named.map(|at| at as i128).or_else(|| integer(text, Marks::default()).ok())
}

/// Any string that the decision does not mention is the type's last.
fn string(text: &str, texts: &[String]) -> Result<usize, &'static str> {
    match texts
        .iter()
        .position(|known| known == text)
        .or_else(|| texts.iter().position(|known| known.nfc().eq(text.nfc())))
    {
        None if text.contains(char::REPLACEMENT_CHARACTER) => {
            Err("has bytes that are not UTF-8; save the file as UTF-8")
        }
        position => Ok(position.unwrap_or(texts.len() - 1)),
    }
}
