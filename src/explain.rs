//! The conditions under which a decision's faults are detected.

use faultcut_logic::{
    Catalogue, Decision, FaultClass, MutantId, MutantLabel, Run, TreeKind, Verdict, replay,
};
use faultcut_solve::explain::{Detection, Explainer};

use crate::generate::catalogue;
use crate::report::{
    ClauseCondition, DetectingTest, Explanation, Fault, FaultCounts, FaultExplanation, FindingReport,
};
use crate::report::{Functions, Head, ListedMutant, PointSets, RankingReport, RelianceReport};
use crate::show::grouped;
use crate::strategy::catalogue_and_dnf;
use crate::{Options, Problem, Subject, source};

/// The most mutants that are listed one by one.
const MOST_LISTED: usize = 1_000_000;
/// The most points of one set that are listed.
const MOST_POINTS: usize = 256;

/// What to explain, beyond each clause's propagation condition and the count of faults by class. A mutant of
/// the user's own is always explained in full.
#[derive(Clone, Debug, Default)]
pub struct Questions {
    /// Faults to explain in full. Their classes need not be among those chosen.
    pub faults: Vec<MutantLabel>,
    /// Whether to list every mutant with its verdict.
    pub mutants: bool,
    /// Whether to give the DNF, with its unique true points and near false points.
    pub points: bool,
    /// Whether to work out which classes' tests detect which.
    pub hierarchy: bool,
}

/// Answers `questions` about a decision.
///
/// ```
/// use faultcut::{Options, Questions, Subject, explain};
///
/// let subject = Subject::parse("(x <-> y) && w || !(v && z && w)")?;
/// let report = explain(&subject, &Questions::default(), &Options::default())?;
/// let z = report.clauses.iter().find(|it| it.clause == "z").unwrap();
/// assert_eq!(z.propagation.as_deref(), Some("(x ^ y) && w && v"));
/// # Ok::<(), faultcut::Problem>(())
/// ```
pub fn explain(subject: &Subject, questions: &Questions, options: &Options) -> Result<Explanation, Problem> {
    let decision = &subject.decision;
    let solver = |error| Problem::of_solver(error, decision);
    let catalogue = catalogue_for(decision, questions, options)?;
    let head = Head::of_catalogue(subject, &catalogue);
    let asked = asked_about(decision, &catalogue, &questions.faults)?;
    let mut explainer = Explainer::new(decision, &catalogue, &options.budget).map_err(solver)?;
    let suite = explainer.suite().clone();
    replay(decision, &catalogue, &suite)?;
    let mut explained = Vec::new();
    for id in asked {
        let detection = explainer.detection(id).map_err(solver)?;
        let case = Case { decision, catalogue: &catalogue, id, verdict: suite.verdicts[id.index()] };
        explained.push(case.explanation(detection, &head, options)?);
    }
    let points =
        questions.points.then(|| PointSets::new(decision, &catalogue, explainer.point_sets(MOST_POINTS)));
    let hierarchy = questions.hierarchy.then(|| explainer.hierarchy()).transpose().map_err(solver)?;
    let findings = source::confirmed(subject, suite.findings).into_iter();
    Ok(Explanation {
        head,
        clauses: clause_conditions(decision, &mut explainer),
        counts: FaultCounts::new(&catalogue, &suite.verdicts, Functions::of(decision, &catalogue).as_ref()),
        explained,
        listing: questions.mutants.then(|| ListedMutant::all(decision, &catalogue, &suite.verdicts)),
        points,
        hierarchy: hierarchy
            .map(|all| all.iter().map(|it| RankingReport::new(decision, &catalogue, it)).collect()),
        findings: findings.map(|finding| FindingReport::new(decision, finding)).collect(),
    })
}

fn catalogue_for(
    decision: &Decision,
    questions: &Questions,
    options: &Options,
) -> Result<Catalogue, Problem> {
    let faults = questions.faults.iter().fold(options.faults, |faults, label| faults | label.class.into());
    let catalogue = if questions.points {
        catalogue_and_dnf(decision, faults, &options.budget)?
    } else {
        catalogue(decision, &Options { faults, ..options.clone() })?
    };
    if questions.mutants && catalogue.len() > MOST_LISTED {
        let (count, most) = (grouped(catalogue.len()), grouped(MOST_LISTED));
        return Err(Problem::new(format!("there are {count} mutants, and the limit for a list is {most}"))
            .help("choose fewer classes with --faults"));
    }
    Ok(catalogue)
}

/// The mutants that `labels` name, then the user's own.
fn asked_about(
    decision: &Decision,
    catalogue: &Catalogue,
    labels: &[MutantLabel],
) -> Result<Vec<MutantId>, Problem> {
    let find = |label: &MutantLabel| {
        catalogue.find(label).ok_or_else(|| {
            Problem::new(format!("`{}` has no mutant {label}", decision.name))
                .help("--mutants lists the ids; --decision picks one decision")
        })
    };
    let mut ids = labels.iter().map(find).collect::<Result<Vec<_>, _>>()?;
    let own = catalogue.singles.iter().enumerate().filter(|(_, single)| single.class == FaultClass::Custom);
    let own: Vec<_> = own.map(|(at, _)| MutantId::new(at)).filter(|id| !ids.contains(id)).collect();
    ids.extend(own);
    Ok(ids)
}

fn clause_conditions(decision: &Decision, explainer: &mut Explainer) -> Vec<ClauseCondition> {
    let printer = decision.printer();
    let condition = |(node, literal)| ClauseCondition {
        clause: printer.literal(literal),
        propagation: explainer.propagation(TreeKind::Written, node),
    };
    decision.formula.clauses().map(condition).collect()
}

/// One mutant that was asked about.
struct Case<'a> {
    decision: &'a Decision,
    catalogue: &'a Catalogue,
    id: MutantId,
    verdict: Verdict,
}

impl Case<'_> {
    /// The solver's test is run on the mutant before it is shown, as a suite would be.
    fn explanation(
        &self,
        detection: Detection,
        head: &Head,
        options: &Options,
    ) -> Result<FaultExplanation, Problem> {
        let Self { decision, catalogue, id, verdict } = *self;
        let run = Run::new(decision, catalogue, detection.test.as_slice());
        let is_detected = run.first_detecting(id).is_some();
        if detection.test.is_some() && (!is_detected || verdict == Verdict::Equivalent) {
            return Err(Problem::internal(format_args!(
                "the test for {} failed its replay",
                catalogue.label(id)
            )));
        }
        let mut verdicts = vec![Verdict::Survived; catalogue.len()];
        verdicts[id.index()] = verdict;
        let reliances = RelianceReport::all(decision, catalogue, &verdicts, &options.budget);
        Ok(FaultExplanation {
            fault: Fault::new(decision, catalogue, id),
            expression: catalogue.mutant_text(decision, id),
            verdict: if is_detected { Verdict::Survived } else { verdict }.into(),
            origination: detection.origination,
            propagation: detection.propagation,
            trap: Some(detection.trap).filter(|trap| trap.as_deref() != Some("false")),
            detection: detection.detection,
            semantic_size: detection.size.map(Into::into),
            test: detection.test.map(|test| DetectingTest {
                inputs: head.point(test.values),
                expected: test.expected,
                by_trap: run.only_by_trap(id),
            }),
            reason: detection.obstacle.map(Into::into),
            because_of: reliances.into_iter().flat_map(|reliance| reliance.premises).collect(),
        })
    }
}
