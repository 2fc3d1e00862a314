//! The way from a decision to a report: catalogue, suite, replay.

use faultcut_logic::{Catalogue, Decision, Pairs, Suite, replay};
use faultcut_solve::{End, Request, generate_mcdc};
use fixedbitset::FixedBitSet;

use crate::mcdc::{add_pairs, sound_rows};
use crate::report::SuiteReport;
use crate::trial::Tried;
use crate::{Options, Problem, Subject, strategy};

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
    if let Some(chosen) = options.strategy {
        return strategy::generate(subject, chosen, options);
    }
    let decision = &subject.decision;
    let catalogue = catalogue(decision, options)?;
    let (suite, pairs) = solve(decision, &catalogue, options, None)?;
    replay(decision, &catalogue, &suite)?;
    let mut report = SuiteReport::new(subject, &catalogue, suite, options);
    add_pairs(&mut report, decision, &[], pairs);
    Ok(report)
}

/// The mutants that `options` asks for.
pub(crate) fn catalogue(decision: &Decision, options: &Options) -> Result<Catalogue, Problem> {
    faultcut_solve::catalogue(decision, options.faults, &options.budget)
        .map_err(|error| Problem::of_solver(error, decision))
}

/// Tests for what the `given` rows, with the mutants that they detect, leave to do, and any MC/DC
/// pairs that `options` asks for. The caller replays the tests.
pub(crate) fn solve(
    decision: &Decision,
    catalogue: &Catalogue,
    options: &Options,
    given: Option<(&[Tried], &FixedBitSet)>,
) -> Result<(Suite, Option<Pairs>), Problem> {
    if let Some(chosen) = options.strategy {
        return Err(strategy::takes_no_more(chosen));
    }
    let (rows, detected) = given.unzip();
    let mut ends = if options.boundaries { End::all(decision) } else { Vec::new() };
    for row in rows.into_iter().flatten().filter(|row| row.earns()) {
        ends.retain(|end| row.given.values[end.input.index()] != Some(end.value));
    }
    let request = Request { budget: options.budget.clone(), detected, ends: &ends };
    let solved = match options.mcdc {
        Some(form) => {
            generate_mcdc(decision, catalogue, &request, form, &sound_rows(rows.unwrap_or_default()))
                .map(|(suite, pairs)| (suite, Some(pairs)))
        }
        None => faultcut_solve::generate(decision, catalogue, &request).map(|suite| (suite, None)),
    };
    solved.map_err(|error| Problem::of_solver(error, decision))
}
