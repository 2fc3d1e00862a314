//! Logic that a decision does not need: a constant result, or a clause that could be a constant.

use faultcut_logic::{Catalogue, Decision, FaultSet, Finding, TreeKind};

use crate::budget::Budget;
use crate::detection::Prover;
use crate::error::SolveError;

/// Everything that is proven needless in `decision` within `budget`.
pub fn findings(decision: &Decision, budget: &Budget) -> Result<Vec<Finding>, SolveError> {
    let catalogue = Catalogue::new(decision, FaultSet::NONE, None);
    prove_findings(&mut Prover::new(decision, &catalogue, budget)?)
}

/// The same, by a prover that the caller has already.
pub(crate) fn prove_findings(prover: &mut Prover) -> Result<Vec<Finding>, SolveError> {
    let result = prover.conditions.decision().value;
    let influence = |(clause, _)| (clause, prover.conditions.influence(TreeKind::Written, clause).decides);
    let clauses: Vec<_> = prover.decision.formula.clauses().map(influence).collect();
    let sides = clauses.iter().flat_map(|&(_, decides)| decides).chain([!result, result]);
    let feasibility = prover.check_feasibility(&sides.collect());
    let mut findings = match [!result, result].map(|side| feasibility.is_infeasible(side)) {
        [true, true] => return Err(SolveError::AlwaysTraps),
        [false, false] => Vec::new(),
        [never_false, _] => {
            vec![Finding::Constant { root: prover.decision.formula.root(), value: never_false }]
        }
    };
    for (clause, [is_false, is_true]) in clauses {
        let stuck_at = [feasibility.is_infeasible(is_true), feasibility.is_infeasible(is_false)];
        findings.extend(stuck_at.contains(&true).then_some(Finding::RedundantClause { clause, stuck_at }));
    }
    Ok(findings)
}
