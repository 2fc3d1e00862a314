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
    /// The form of MC/DC in which no pair may be missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub required_mcdc: Option<&'static str>,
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
    /// Whether a clause lacks a pair that it could have, in the form of MC/DC that is required.
    pub fn lacks_pairs(&self) -> bool {
        self.suite.mcdc.iter().any(|mcdc| Some(mcdc.form.name()) == self.required_mcdc && mcdc.missing > 0)
    }

    /// Whether the score is good enough.
    pub fn is_enough(&self) -> bool {
        self.min_score.map_or(self.suite.mutants.survived == 0, |least| self.score >= least)
    }
}
