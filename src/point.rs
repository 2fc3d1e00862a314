//! Input values as they are written out: integers exact, floats as their shortest decimal, enums by name.

use std::fmt;
use std::sync::Arc;

use faultcut_logic::{FloatFormat, Input, Type, Value};
use serde::{Serialize, Serializer};

/// A value for each input of a decision. In JSON it is an object with the inputs' names as keys.
#[derive(Clone, Debug, PartialEq)]
pub struct Point {
    /// The inputs, shared by all the points of a report.
    pub inputs: Arc<[Input]>,
    /// Their values, in the same order.
    pub values: Vec<Value>,
}

/// One value, in the form that its type gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spelling<'a> {
    /// A truth value.
    Bool(bool),
    /// An integer.
    Int(i128),
    /// A single-precision float.
    F32(f32),
    /// A double-precision float.
    F64(f64),
    /// One of an enum's names.
    Name(&'a str),
    /// A string.
    Text(&'a str),
}

impl Point {
    /// The value of the input at `position`.
    pub fn at(&self, position: usize) -> Spelling<'_> {
        Spelling::new(&self.inputs[position].ty, self.values[position])
    }

    /// The value of the input called `name`.
    pub fn get(&self, name: &str) -> Option<Spelling<'_>> {
        self.inputs.iter().position(|input| input.name == name).map(|position| self.at(position))
    }

    /// Each input's name and value.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, Spelling<'_>)> {
        self.inputs.iter().enumerate().map(|(position, input)| (input.name.as_str(), self.at(position)))
    }
}

impl<'a> Spelling<'a> {
    /// `value` as a value of `ty`.
    pub fn new(ty: &'a Type, value: Value) -> Self {
        let named = |names: &'a [String], position| names.get(usize::try_from(position).ok()?);
        match (ty, value) {
            (_, Value::Bool(truth)) => Self::Bool(truth),
            (Type::Enum(names, _), Value::Int(at)) if let Some(name) = named(names, at) => Self::Name(name),
            (Type::Text(texts), Value::Int(at)) if let Some(text) = named(texts, at) => Self::Text(text),
            (_, Value::Int(number)) => Self::Int(number),
            (Type::Float(ty), Value::Float(number)) if ty.format == FloatFormat::F32 => {
                Self::F32(number as f32)
            }
            (_, Value::Float(number)) => Self::F64(number),
        }
    }
}

/// Floats keep a point or an exponent, and the special ones are `NaN`, `inf` and `-inf`.
impl fmt::Display for Spelling<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(truth) => truth.fmt(f),
            Self::Int(number) => number.fmt(f),
            Self::F32(number) => write!(f, "{number:?}"),
            Self::F64(number) => write!(f, "{number:?}"),
            Self::Name(text) | Self::Text(text) => text.fmt(f),
        }
    }
}

impl Serialize for Spelling<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Bool(truth) => serializer.serialize_bool(truth),
            Self::Int(number) => serializer.serialize_i128(number),
            Self::F32(number) if number.is_finite() => serializer.serialize_f32(number),
            Self::F64(number) if number.is_finite() => serializer.serialize_f64(number),
            _ => serializer.collect_str(self),
        }
    }
}

impl Serialize for Point {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}
