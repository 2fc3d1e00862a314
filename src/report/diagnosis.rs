//! The report on a failing run.

use faultcut_logic::FaultSet;
use serde::Serialize;

use super::{Expected, Fault, Head, Point, as_text};

/// Which single faults explain a run.
#[derive(Clone, Debug, Serialize)]
pub struct Diagnosis {
    /// The decision.
    #[serde(flatten)]
    pub head: Head,
    /// The fault classes that were considered.
    #[serde(serialize_with = "as_text")]
    pub faults: FaultSet,
    /// How many tests' outcomes were used.
    pub tests: usize,
    /// The ids of those that failed.
    pub failed: Vec<String>,
    /// The tests that were run but could not be used.
    pub unused: Vec<Unused>,
    /// How many faults give every outcome. None is sought if no test failed.
    pub explanations: usize,
    /// Those faults, or the first few thousand, grouped by the inputs on which they fail.
    pub suspects: Vec<Suspect>,
    /// The test that best narrows the suspects down, if there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_test: Option<NextTest>,
}

/// A row that was left out.
#[derive(Clone, Debug, Serialize)]
pub struct Unused {
    /// Its id.
    pub id: String,
    /// Why.
    pub reason: String,
    /// Whether it expects an outcome that the decision does not give.
    #[serde(skip)]
    pub is_wrong: bool,
}

/// Faults that fail on exactly the same inputs, so that no test's passing or failing tells them apart.
#[derive(Clone, Debug, Serialize)]
pub struct Suspect {
    /// The decision with the first of them in it.
    pub expression: String,
    /// The faults.
    pub faults: Vec<Fault>,
}

/// A test that fails under some suspects and passes under the others.
#[derive(Clone, Debug, Serialize)]
pub struct NextTest {
    /// The values to give.
    pub inputs: Point,
    /// The right outcome.
    pub expected: Expected,
    /// The suspects under which it fails, counted from 1.
    pub fails_under: Vec<usize>,
}

impl Diagnosis {
    /// The diagnosis of a run with no tests.
    pub(crate) fn new(head: Head, faults: FaultSet) -> Self {
        let (failed, unused, suspects) = Default::default();
        Self { head, faults, tests: 0, failed, unused, explanations: 0, suspects, next_test: None }
    }
}
