//! Suites from the strategies of the literature, which pick points from the sets of the decision's DNF.

use faultcut_logic::{Catalogue, Decision, FaultSet, replay};
use faultcut_solve::{Budget, Picked, Strategy, catalogue_with, dnf, pick};

use crate::report::SuiteReport;
use crate::show::counted;
use crate::{Options, Problem, Subject};

/// The tests of `strategy`, scored against the chosen faults.
pub(crate) fn generate(
    subject: &Subject,
    strategy: Strategy,
    options: &Options,
) -> Result<SuiteReport, Problem> {
    if options.boundaries || options.mcdc.is_some() {
        return Err(takes_no_more(strategy));
    }
    let decision = &subject.decision;
    let catalogue = catalogue_and_dnf(decision, options.faults, &options.budget)?;
    let picked = pick(decision, &catalogue, strategy, &options.budget);
    let Picked { suite, sets, unsettled } = picked.map_err(|error| Problem::of_solver(error, decision))?;
    replay(decision, &catalogue, &suite)?;
    // No test of `max-a` is there for a fault of its own, and there may be a million.
    let options = Options { reasons: options.reasons && strategy != Strategy::MaxA, ..options.clone() };
    let mut report = SuiteReport::new(subject, &catalogue, suite, &options);
    report.strategy = Some(strategy.name());
    for (test, sets) in report.tests.iter_mut().zip(sets) {
        test.sets = sets.iter().map(ToString::to_string).collect();
    }
    report.head.notes.extend(unsettled_note(strategy, unsettled));
    Ok(report)
}

/// The mutants of `faults`, with the DNF whether or not they need it.
pub(crate) fn catalogue_and_dnf(
    decision: &Decision,
    faults: FaultSet,
    budget: &Budget,
) -> Result<Catalogue, Problem> {
    let catalogue = dnf(decision, budget).and_then(|terms| catalogue_with(decision, faults, Some(&terms)));
    catalogue.map_err(|error| Problem::of_solver(error, decision))
}

pub(crate) fn unsettled_note(strategy: Strategy, unsettled: usize) -> Option<String> {
    let demands = counted(unsettled, "demand");
    (unsettled > 0).then(|| format!("The solver could neither meet nor rule out {demands} of `{strategy}`."))
}

/// The error for asking a strategy for more than its own tests.
pub(crate) fn takes_no_more(strategy: Strategy) -> Problem {
    Problem::new(format!("the strategy `{strategy}` has its own tests, and takes no others"))
        .help("--extend, --mcdc and --boundaries go with the default strategy, `minimal`")
}
