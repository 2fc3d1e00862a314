//! Logic that a decision does not need: a constant result, or a clause that could be a constant.

use faultcut_logic::{Catalogue, Decision, FaultSet, Finding, OutputValue, TreeKind};

use crate::budget::Budget;
use crate::circuit::Lit;
use crate::detection::{Abstraction, Prover};
use crate::error::SolveError;

/// Everything that is proven needless in `decision` within `budget`.
pub fn findings(decision: &Decision, budget: &Budget) -> Result<Vec<Finding>, SolveError> {
    let catalogue = Catalogue::new(decision, FaultSet::NONE, None);
    prove_findings(&mut Prover::new(&Abstraction::new(decision, &catalogue), budget)?)
}

/// The same, by a prover that the caller has already.
pub(crate) fn prove_findings(prover: &mut Prover) -> Result<Vec<Finding>, SolveError> {
    let (decision, conditions) = (prover.decision, &prover.conditions);
    let roots = decision.outputs.iter().filter_map(|output| match output.value {
        OutputValue::Condition(root) => Some((root, conditions.outcome(TreeKind::Written, root).value)),
        OutputValue::Term(_) => None,
    });
    let roots: Vec<_> = roots.map(|(root, value)| (root, [!value, value])).collect();
    let influence = |(clause, _)| (clause, conditions.influence(TreeKind::Written, clause).decides);
    let clauses: Vec<_> = decision.formula.clauses().map(influence).collect();
    let sides = clauses.iter().chain(&roots).flat_map(|&(_, sides)| sides);
    let anywhere = roots.is_empty().then_some(Lit::TRUE);
    let feasibility = prover.check_feasibility(&sides.chain(anywhere).collect());
    if anywhere.is_some_and(|it| feasibility.is_infeasible(it)) {
        return Err(SolveError::AlwaysTraps);
    }
    let mut findings = Vec::new();
    for (root, sides) in roots {
        match sides.map(|side| feasibility.is_infeasible(side)) {
            [true, true] => return Err(SolveError::AlwaysTraps),
            [false, false] => {}
            [never_false, _] => findings.push(Finding::Constant { root, value: never_false }),
        }
    }
    for (clause, [is_false, is_true]) in clauses {
        let stuck_at = [feasibility.is_infeasible(is_true), feasibility.is_infeasible(is_false)];
        findings.extend(stuck_at.contains(&true).then_some(Finding::RedundantClause { clause, stuck_at }));
    }
    Ok(findings)
}
