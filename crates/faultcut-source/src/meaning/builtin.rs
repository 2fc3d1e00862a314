//! The types and constants that a language or its standard library provides.

use faultcut_logic::{FloatFormat, IntKind};

use super::{DataModel, Ty};
use crate::language::Family;

pub fn ty(family: Family, name: &str, model: DataModel) -> Option<Ty> {
    match (family, name) {
        (_, "bool") | (Family::C, "_Bool") => Some(Ty::Bool),
        (Family::C, "float") | (Family::Rust, "f32") => Some(Ty::Float(FloatFormat::F32)),
        (Family::C, "double") | (Family::Rust, "f64") | (Family::Python, "float") => {
            Some(Ty::Float(FloatFormat::F64))
        }
        (Family::C, _) => c_integer(name.trim_start_matches("std::"), model),
        (Family::Rust, "char") => Some(Ty::Char),
        (Family::Rust, "usize") => Some(Ty::unsigned(model.pointer())),
        (Family::Rust, "isize") => Some(Ty::signed(model.pointer())),
        (Family::Rust | Family::Python, "str") => Some(Ty::Text),
        (Family::Rust, _) => sized(name, "i", "u"),
        (Family::Python, _) => (name == "int").then_some(Ty::I64),
    }
}

/// The integer type that a name like `int16` or `uint16` says, given the two prefixes.
fn sized(name: &str, signed: &str, unsigned: &str) -> Option<Ty> {
    let (digits, signed) = match name.strip_prefix(unsigned) {
        Some(digits) => (digits, false),
        None => (name.strip_prefix(signed)?, true),
    };
    let bits = digits.parse().ok().filter(|bits| matches!(bits, 8 | 16 | 32 | 64))?;
    Some(Ty::Int(IntKind { signed, bits }))
}

fn c_integer(name: &str, model: DataModel) -> Option<Ty> {
    match name {
        "size_t" | "uintptr_t" => return Some(Ty::unsigned(model.pointer())),
        "ssize_t" | "ptrdiff_t" | "intptr_t" => return Some(Ty::signed(model.pointer())),
        "char" => return Some(Ty::Int(IntKind { signed: !model.unsigned_char, bits: 8 })),
        _ if name.ends_with("_t") => return sized(name.trim_end_matches("_t"), "int", "uint"),
        _ => {}
    }
    let mut kind = IntKind { signed: true, bits: model.int() };
    for word in name.split(' ') {
        match word {
            "signed" | "int" => {}
            "unsigned" => kind.signed = false,
            "char" => kind.bits = 8,
            "short" => kind.bits = 16,
            "long" => kind.bits = if name.matches("long").count() > 1 { 64 } else { model.long() },
            _ => return None,
        }
    }
    Some(Ty::Int(kind))
}

/// What a C type that is declared outside the tree is likely to be, from a name like `uint16` or `U16`.
pub fn likely_type(name: &str) -> Option<Ty> {
    let name = name.to_ascii_lowercase();
    let name = name.trim_end_matches("_t");
    sized(name, "int", "uint").or_else(|| sized(name, "sint", "uint")).or_else(|| sized(name, "s", "u"))
}

/// A constant of `limits.h` or `stdint.h`: its type before promotion, and its value.
pub fn c_limit(name: &str, model: DataModel) -> Option<(Ty, i128)> {
    let (stem, end) = name.rsplit_once('_').filter(|(_, end)| matches!(*end, "MIN" | "MAX"))?;
    let spelled = match stem {
        "CHAR" => "char",
        "SCHAR" => "signed char",
        "UCHAR" => "unsigned char",
        "SHRT" => "short",
        "USHRT" => "unsigned short",
        "INT" => "int",
        "UINT" => "unsigned",
        "LONG" => "long",
        "ULONG" => "unsigned long",
        "LLONG" => "long long",
        "ULLONG" => "unsigned long long",
        _ => &format!("{}_t", stem.to_ascii_lowercase()),
    };
    let ty = c_integer(spelled, model)?;
    limit(&ty, end).map(|value| (ty, value))
}

/// The `MIN` or `MAX` of an integer type.
pub fn limit(ty: &Ty, end: &str) -> Option<i128> {
    match (ty, end) {
        (Ty::Int(kind), "MIN") => Some(kind.min()),
        (Ty::Int(kind), "MAX") => Some(kind.max()),
        _ => None,
    }
}

/// The type of what a pure function or an observer of the standard library returns.
pub fn result(family: Family, function: &str, model: DataModel) -> Ty {
    match (family, function) {
        (Family::Python, "len") => Ty::unsigned(63),
        (Family::Python, "abs" | "type") | (Family::C, "abs" | "labs" | "llabs" | "fabs" | "fabsf") => {
            Ty::Unknown
        }
        (Family::Python, _) => ty(family, function, model).unwrap_or(Ty::Bool),
        (_, "len" | "size" | "length" | "strlen") => Ty::unsigned(model.pointer()),
        (Family::Rust, _) | (_, "empty" | "has_value") => Ty::Bool,
        (Family::C, _) => Ty::signed(model.int()),
    }
}
