//! A row of the user's own, held against its decision.

use std::fmt::Display;

use faultcut_logic::{Decision, Test, Value};
use serde::Serialize;

use crate::input::table::Given;
use crate::problem::Problem;

/// One row, judged.
pub(crate) struct JudgedRow {
    pub given: Given,
    /// The row with its open values filled: within the domain, if that can be done.
    pub values: Vec<Value>,
    /// The decision's result, if the row is in the domain and the fill makes no difference.
    pub result: Option<bool>,
    pub flaw: Option<Flaw>,
}

/// The open and given values of a row, in a form that hashes.
pub(crate) type RowKey = Vec<Option<i128>>;

impl JudgedRow {
    pub fn is_open(&self) -> bool {
        self.given.values.contains(&None)
    }

    /// Whether the mutants that it detects count. Such a row is called sound.
    pub fn is_sound(&self) -> bool {
        self.flaw.as_ref().is_none_or(|flaw| flaw.kind == FlawKind::OpenOutcome)
    }

    /// The row, which earns, as a test.
    pub fn test(&self, decision: &Decision) -> Result<Test, Problem> {
        let expected =
            self.result.map_or_else(|| decision.evaluate(&self.values), |it| Ok(vec![Value::Bool(it)])); // STOPGAP
        Ok(Test { values: self.values.clone(), expected: expected.map_err(Problem::internal)? })
    }

    pub fn key(given: &Given) -> RowKey {
        let bits = |value| match value {
            Value::Bool(truth) => i128::from(truth),
            Value::Int(number) => number,
            Value::Float(number) => number.to_bits().into(),
        };
        given.values.iter().map(|value| value.map(bits)).collect()
    }
}

/// What is wrong with a row.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Flaw {
    /// Its kind.
    pub kind: FlawKind,
    /// The same in words.
    pub message: String,
}

/// The ways in which a row can be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FlawKind {
    /// It breaks a range or an assumption, or the decision traps on it. It earns nothing.
    OutsideDomain,
    /// The decision does not give the outcome that it expects. It earns nothing.
    WrongExpected,
    /// The outcome depends on how its open values are filled. It earns what every fill detects.
    OpenOutcome,
    /// The solver could not tell which of these holds. It earns nothing.
    Undecided,
}

impl Flaw {
    pub(crate) fn new(kind: FlawKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub(crate) fn outside(rule: impl Display) -> Self {
        Self::new(FlawKind::OutsideDomain, format!("it is outside the domain: {rule}"))
    }

    /// The flaw of a row in the domain, given the decision's `result` if every fill has the same.
    pub(crate) fn of_outcome(expected: Option<bool>, result: Option<bool>) -> Option<Self> {
        match (expected, result) {
            (_, None) => Some(Self::new(
                FlawKind::OpenOutcome,
                "its outcome depends on how its open values are filled",
            )),
            (Some(expected), Some(result)) if expected != result => Some(Self::new(
                FlawKind::WrongExpected,
                format!("it expects {expected}, but the decision gives {result}"),
            )),
            _ => None,
        }
    }
}
