//! The way from a decision to a report: catalogue, suite, replay.

use faultcut_logic::{Catalogue, Decision, Suite, replay};
use faultcut_solve::{End, Request};
use fixedbitset::FixedBitSet;

use crate::report::SuiteReport;
use crate::{Options, Problem, Subject};

/// The fewest tests that detect every detectable fault of the chosen classes. The suite has been replayed
/// by code that shares nothing with the search.
///
/// ```
/// use faultcut::{Options, Subject, generate};
///
/// let report = generate(&Subject::parse("a && b")?, &Options::default())?;
/// assert_eq!((report.tests.len(), report.minimal), (4, true));
/// assert_eq!(report.mutants.survived, 0);
/// # Ok::<(), faultcut::Problem>(())
/// ```
pub fn generate(subject: &Subject, options: &Options) -> Result<SuiteReport, Problem> {
    let decision = &subject.decision;
    let catalogue = catalogue(decision, options)?;
    let suite = solve(decision, &catalogue, options, None)?;
    replay(decision, &catalogue, &suite)?;
    Ok(SuiteReport::new(subject, &catalogue, suite, options))
}

/// The mutants that `options` asks for.
pub(crate) fn catalogue(decision: &Decision, options: &Options) -> Result<Catalogue, Problem> {
    Ok(Catalogue::new(decision, options.faults, None))
}

/// Tests for the mutants that are not `detected` already. The caller replays them.
pub(crate) fn solve(
    decision: &Decision,
    catalogue: &Catalogue,
    options: &Options,
    detected: Option<&FixedBitSet>,
) -> Result<Suite, Problem> {
    let ends = if options.boundaries { End::all(decision) } else { Vec::new() };
    let request = Request { budget: options.budget.clone(), detected, ends: &ends };
    faultcut_solve::generate(decision, catalogue, &request)
        .map_err(|error| Problem::of_solver(error, decision))
}
