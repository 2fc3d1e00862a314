//! The assumptions and ranges without which some equivalent mutants could be detected.

use faultcut_logic::{Catalogue, Decision, Verdict, quote_name};
use faultcut_solve::{Budget, Premise, reliances};
use serde::Serialize;

use super::Faults;

/// Mutants that are equivalent only because of some assumptions or ranges.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RelianceReport {
    /// One premise; or several, if the mutants were detected only once all of them were lifted.
    pub premises: Vec<PremiseReport>,
    /// The mutants.
    pub faults: Faults,
}

/// Something that the domain rests on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum PremiseReport {
    /// An assumption.
    Assumption {
        /// The condition as written.
        text: String,
        /// The line that it starts on.
        line: usize,
    },
    /// The values that an input's type allows.
    Range {
        /// The input's name.
        input: String,
        /// Its type, with its range.
        #[serde(rename = "type")]
        ty: String,
    },
}

impl RelianceReport {
    /// What the equivalent mutants among `verdicts` rely on.
    pub fn all(
        decision: &Decision,
        catalogue: &Catalogue,
        verdicts: &[Verdict],
        budget: &Budget,
    ) -> Vec<Self> {
        let reports = reliances(decision, catalogue, verdicts, budget).into_iter().map(|reliance| Self {
            premises: reliance
                .premises
                .iter()
                .map(|&premise| PremiseReport::new(decision, premise))
                .collect(),
            faults: Faults::new(decision, catalogue, &reliance.mutants, Faults::MOST),
        });
        reports.collect()
    }
}

impl PremiseReport {
    fn new(decision: &Decision, premise: Premise) -> Self {
        match premise {
            Premise::Assumption(at) => {
                let assumption = &decision.assumptions[at];
                Self::Assumption { text: assumption.text.clone(), line: assumption.line }
            }
            Premise::Range(input) => {
                let input = &decision.inputs[input.index()];
                Self::Range { input: input.name.clone(), ty: input.ty.to_string() }
            }
        }
    }

    /// The premise as a specification would state it.
    pub fn statement(&self) -> String {
        match self {
            Self::Assumption { text, .. } => format!("assume {text}"),
            Self::Range { input, ty } => format!("var {}: {ty}", quote_name(input)),
        }
    }
}
