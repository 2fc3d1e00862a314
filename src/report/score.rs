//! The report on the user's own tests.

use serde::Serialize;

use super::{Faults, Point, SuiteReport};

/// How good the user's tests are.
#[derive(Clone, Debug, Serialize)]
pub struct ScoreReport {
    /// The user's rows, and the verdicts that they earn.
    #[serde(flatten)]
    pub suite: SuiteReport,
    /// The percentage detected of the mutants that are not known to be equivalent.
    pub score: f64,
    /// The score that is good enough. Without one, no mutant may survive.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_score: Option<f64>,
    /// The mutants that survive, each under one test that would detect it.
    pub survivors: Vec<Survivors>,
    /// The ids of tests that can all be dropped together with no loss of score.
    pub needless: Vec<String>,
}

/// A test that is missing, and survivors that it would detect.
#[derive(Clone, Debug, Serialize)]
pub struct Survivors {
    /// The values to give.
    pub inputs: Point,
    /// The outcome to expect.
    pub expected: bool,
    /// The survivors.
    #[serde(flatten)]
    pub faults: Faults,
}

impl ScoreReport {
    /// Whether the score is good enough.
    pub fn is_enough(&self) -> bool {
        self.min_score.map_or(self.suite.mutants.survived == 0, |least| self.score >= least)
    }
}
