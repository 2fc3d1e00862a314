//! Every strategy on one decision, each scored against both presets.

use faultcut_logic::{Catalogue, Decision, FaultSet, Run, Suite, Test, Verdict, replay};
use faultcut_solve::{Limit, SolveError, Strategy, catalogue_with, pick};

use crate::generate::solve;
use crate::report::{ClassTally, Comparison, Contender, FaultCounts, Functions, Head, Score};
use crate::strategy::{catalogue_and_dnf, unsettled_note};
use crate::{Options, Problem, Subject};

/// The size and the scores of the smallest suite for each preset, and of each strategy of the literature. If
/// `options` chooses other faults than a preset, those are a third target.
///
/// ```
/// use faultcut::{Options, Subject, compare};
///
/// let report = compare(&Subject::parse("a && !b && d || !c && d || e")?, &Options::default())?;
/// let sizes: Vec<_> = report.strategies.iter().map(|it| (it.strategy, it.tests)).collect();
/// assert_eq!(sizes[..2], [("minimal", Some(13)), ("minimal", Some(9))]);
/// assert_eq!(sizes[5], ("max-a", Some(26)));
/// # Ok::<(), faultcut::Problem>(())
/// ```
pub fn compare(subject: &Subject, options: &Options) -> Result<Comparison, Problem> {
    let decision = &subject.decision;
    let bare = catalogue_and_dnf(decision, FaultSet::NONE, &options.budget)?;
    let mut head = Head::of_catalogue(subject, &bare);
    let mut choices = vec![FaultSet::GENERAL, FaultSet::DNF];
    choices.extend(
        Some(options.faults).filter(|it| ![FaultSet::GENERAL, FaultSet::DNF, FaultSet::NONE].contains(it)),
    );
    let targets = choices.into_iter().map(|faults| Target::new(decision, &bare, faults, options));
    let targets = targets.collect::<Result<Vec<_>, _>>()?;
    let scored = |strategy, tests: &[Test]| -> Result<Contender, Problem> {
        let scores = targets.iter().map(|target| target.score(decision, tests)).collect::<Result<_, _>>()?;
        Ok(Contender { tests: Some(tests.len()), scores, ..Contender::new(strategy) })
    };
    let mut strategies = Vec::new();
    for Target { catalogue, minimal, .. } in &targets {
        let contender = scored("minimal", &minimal.tests)?;
        let target = Some(catalogue.faults.to_string());
        strategies.push(Contender { target, lower_bound: minimal.lower_bound, ..contender });
    }
    for strategy in Strategy::ALL {
        strategies.push(match pick(decision, &bare, strategy, &options.budget) {
            Ok(picked) => {
                replay(decision, &bare, &picked.suite)?;
                head.notes.extend(unsettled_note(strategy, picked.unsettled));
                scored(strategy.name(), &picked.suite.tests)?
            }
            Err(SolveError::Limit(limit @ (Limit::Points | Limit::Uncountable))) => {
                Contender { refused: Some(limit.to_string()), ..Contender::new(strategy.name()) }
            }
            Err(error) => return Err(Problem::of_solver(error, decision)),
        });
    }
    Ok(Comparison { head, faults: targets.iter().map(Target::counts).collect(), strategies })
}

/// One choice of faults. Its smallest suite settles which of them are detectable.
struct Target {
    catalogue: Catalogue,
    minimal: Suite,
    functions: Option<Functions>,
}

impl Target {
    fn new(
        decision: &Decision,
        bare: &Catalogue,
        faults: FaultSet,
        options: &Options,
    ) -> Result<Self, Problem> {
        let terms = bare.dnf().filter(|_| faults.needs_dnf());
        let catalogue = catalogue_with(decision, faults, terms.as_deref());
        let catalogue = catalogue.map_err(|error| Problem::of_solver(error, decision))?;
        let (minimal, _) = solve(decision, &catalogue, options, None)?;
        replay(decision, &catalogue, &minimal)?;
        Ok(Self { functions: Functions::of(decision, &catalogue), catalogue, minimal })
    }

    fn counts(&self) -> FaultCounts {
        FaultCounts::new(&self.catalogue, &self.minimal.verdicts, self.functions.as_ref())
    }

    fn score(&self, decision: &Decision, tests: &[Test]) -> Result<Score, Problem> {
        let detected = Run::detected_by(decision, &self.catalogue, tests);
        let verdict = |(at, &known): (usize, &Verdict)| match (known, detected[at]) {
            (Verdict::Equivalent, true) => {
                Err(Problem::internal("a test detects a mutant that is called equivalent"))
            }
            (_, true) => Ok(Verdict::Detected),
            (Verdict::Detected, false) => Ok(Verdict::Survived),
            (known, false) => Ok(known),
        };
        let verdicts =
            self.minimal.verdicts.iter().enumerate().map(verdict).collect::<Result<Vec<_>, _>>()?;
        let distinct = self.functions.as_ref().map(|functions| functions.count_among(&detected));
        Ok(Score::new(self.catalogue.faults, &ClassTally::all(&self.catalogue, &verdicts), distinct))
    }
}
