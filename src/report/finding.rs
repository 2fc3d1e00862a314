//! Needless logic, in plain words.

use faultcut_logic::{Decision, Finding, Node, NodeId};
use serde::Serialize;

use crate::analysis::Analysis;

/// What kind of logic is needless.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FindingKind {
    /// A clause can be replaced with a constant, and no input of the domain tells.
    RedundantClause,
    /// The decision has one result throughout its domain.
    ConstantDecision,
}

/// Something that was proven needless in a decision.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct FindingReport {
    /// Its kind.
    pub kind: FindingKind,
    /// A sentence that states it.
    pub message: String,
    /// For a redundant clause, its position among the decision's clauses, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clause: Option<usize>,
}

impl FindingReport {
    pub(crate) fn all(analysis: &Analysis) -> Vec<Self> {
        analysis.findings.iter().map(|&finding| Self::new(analysis.decision(), finding)).collect()
    }

    fn new(decision: &Decision, finding: Finding) -> Self {
        let inputs =
            if decision.assumptions.is_empty() { "input" } else { "input that meets the assumptions" };
        match finding {
            Finding::Constant { value: result, .. } => Self {
                kind: FindingKind::ConstantDecision,
                message: format!("The decision is constant: it is {result} for every {inputs}."),
                clause: None,
            },
            Finding::RedundantClause { clause, stuck_at } => {
                let constant = match stuck_at {
                    [true, true] => "`true` or `false`",
                    [true, false] => "`false`",
                    [false, _] => "`true`",
                };
                let text = decision.printer().clause(&decision.formula, clause);
                Self {
                    kind: FindingKind::RedundantClause,
                    message: format!(
                        "The clause {text} is redundant: {constant} in its place gives the same result for every {inputs}."
                    ),
                    clause: Some(position(decision, clause)),
                }
            }
        }
    }
}

fn position(decision: &Decision, clause: NodeId) -> usize {
    decision.formula.nodes()[..=clause.index()].iter().filter(|node| matches!(node, Node::Clause(_))).count()
}
