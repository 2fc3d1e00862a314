//! The [`Analysis`]: all that is known of one decision's tests once the solver has done.
//!
//! The commands make one and the reports are read from one, so nothing here or after it can ask the solver. Its
//! constructors replay the suite, and there is no other way to a report on a suite.

mod premise;
mod row;
mod unevaluated;

use std::cell::OnceCell;

use faultcut_logic::{
    Catalogue, Decision, Finding, KillMatrix, MutantId, Pairs, Suite, Test, Verdict, replay,
};
use fixedbitset::FixedBitSet;
pub use premise::Premise;
pub(crate) use premise::Reliance;
pub(crate) use row::{Agreement, JudgedRow, RowKey};
pub use row::{Flaw, FlawKind};
pub(crate) use unevaluated::unevaluated;

use crate::input::{Subject, TestTable};
use crate::problem::Problem;

/// A decision, its mutants, a suite that has passed its replay, and what else was proven of them.
pub(crate) struct Analysis<'a> {
    pub subject: &'a Subject,
    pub catalogue: &'a Catalogue,
    /// The user's sound rows and then the new tests, with the verdicts, the bound and its certificate.
    suite: Suite,
    kill_matrix: OnceCell<KillMatrix<'a>>,
    /// The user's table and each row that it has for the decision, if the suite starts from one.
    pub given: Option<(&'a TestTable, &'a [JudgedRow])>,
    /// For each form of MC/DC the pairs, and the tests that they need beyond the suite. A pair's positions count
    /// all the user's rows, the suite's new tests and then those.
    pub mcdc: Vec<(Pairs, Vec<Test>)>,
    /// Those of the suite's findings that may be reported.
    pub findings: Vec<Finding>,
    /// The equivalent mutants that only an assumption or a range makes so.
    pub reliances: Vec<Reliance>,
    /// The strategy of the literature that picked the tests, and for each test the sets that it is a point of.
    pub strategy: Option<(&'static str, Vec<Vec<String>>)>,
    /// What else a reader must know to rely on it.
    pub notes: Vec<String>,
}

impl<'a> Analysis<'a> {
    /// Fails unless `suite` passes its replay.
    pub fn new(subject: &'a Subject, catalogue: &'a Catalogue, suite: Suite) -> Result<Self, Problem> {
        replay(&subject.decision, catalogue, &suite)?;
        let (kill_matrix, given, mcdc, findings, reliances, strategy, notes) = Default::default();
        Ok(Self { subject, catalogue, suite, kill_matrix, given, mcdc, findings, reliances, strategy, notes })
    }

    /// The analysis of the sound ones of `rows` followed by `suite`, which was made to complete them.
    pub fn extending(
        subject: &'a Subject,
        catalogue: &'a Catalogue,
        (table, rows): (&'a TestTable, &'a [JudgedRow]),
        mut suite: Suite,
    ) -> Result<Self, Problem> {
        let sound = rows.iter().filter(|row| row.is_sound()).map(|row| row.test(&subject.decision));
        suite.tests.splice(0..0, sound.collect::<Result<Vec<_>, _>>()?);
        // Replay sees our fill of an open row, which may detect an undecided mutant that the row itself does not earn.
        let mut lucky = with_verdict(&suite, Verdict::Undecided);
        if !lucky.is_empty() {
            let detected = KillMatrix::detected_by(&subject.decision, catalogue, &suite.tests);
            lucky.retain(|id| detected[id.index()]);
        }
        lucky.iter().for_each(|id| suite.verdicts[id.index()] = Verdict::Detected);
        let mut analysis = Self { given: Some((table, rows)), ..Self::new(subject, catalogue, suite)? };
        lucky.iter().for_each(|id| analysis.suite.verdicts[id.index()] = Verdict::Undecided);
        analysis.suite.lower_bound = analysis.suite.lower_bound.map(|new| rows.len() + new);
        Ok(analysis)
    }

    /// Takes the new tests away and returns them. A mutant that the user's rows have not `earned` then survives.
    pub fn take_new_tests(&mut self, earned: &FixedBitSet) -> Vec<Test> {
        let Suite { tests, verdicts, lower_bound, certificate, .. } = &mut self.suite;
        for at in earned.zeroes() {
            if verdicts[at] == Verdict::Detected {
                verdicts[at] = Verdict::Survived;
            }
        }
        (*lower_bound, *certificate, self.kill_matrix) = Default::default();
        tests.split_off(self.given.iter().flat_map(|(_, rows)| *rows).filter(|row| row.is_sound()).count())
    }

    pub fn decision(&self) -> &'a Decision {
        &self.subject.decision
    }

    pub fn suite(&self) -> &Suite {
        &self.suite
    }

    pub fn into_tests(self) -> Vec<Test> {
        self.suite.tests
    }

    /// Which of the suite's tests detect which mutants.
    pub fn kill_matrix(&self) -> &KillMatrix<'a> {
        self.kill_matrix.get_or_init(|| KillMatrix::new(self.decision(), self.catalogue, &self.suite.tests))
    }

    pub fn mutants_with(&self, verdict: Verdict) -> Vec<MutantId> {
        with_verdict(&self.suite, verdict)
    }

    /// The verdicts that some other `tests` would earn.
    pub fn verdicts_of(&self, tests: &[Test]) -> Result<Vec<Verdict>, Problem> {
        let detected = KillMatrix::detected_by(self.decision(), self.catalogue, tests);
        let verdict = |(at, &known): (usize, &Verdict)| match (known, detected[at]) {
            (Verdict::Equivalent, true) => {
                Err(Problem::internal("a test detects a mutant that is called equivalent"))
            }
            (_, true) => Ok(Verdict::Detected),
            (Verdict::Detected, false) => Ok(Verdict::Survived),
            (known, false) => Ok(known),
        };
        self.suite.verdicts.iter().enumerate().map(verdict).collect()
    }
}

fn with_verdict(suite: &Suite, wanted: Verdict) -> Vec<MutantId> {
    (0..suite.verdicts.len()).filter(|&at| suite.verdicts[at] == wanted).map(MutantId::new).collect()
}
