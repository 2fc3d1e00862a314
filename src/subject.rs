//! A decision under test, with where it came from.

use std::sync::Arc;

use faultcut_logic::{Decision, FaultSet, ParseOptions, Specification};

use crate::source::Extracted;
use crate::{Options, Problem};

/// A decision and what is known of its origin.
#[derive(Clone, Debug)]
pub struct Subject {
    /// The decision.
    pub decision: Decision,
    /// The file that it stands in.
    pub file: Option<String>,
    /// The line that it starts on, counted from 1.
    pub line: Option<usize>,
    /// Sentences that every report on it must carry, such as what was assumed in reading it.
    pub notes: Vec<String>,
    /// How it was read, if it comes from source code.
    pub source: Option<Arc<Extracted>>,
}

/// What an input holds. One bad decision does not stop the others.
#[derive(Debug, Default)]
pub struct Reading {
    /// The good decisions, in order.
    pub subjects: Vec<Subject>,
    /// What is wrong with the rest.
    pub problems: Vec<Problem>,
}

/// What stands for the file's name in errors about a text that came from none.
const NO_FILE: &str = "<input>";

impl Subject {
    /// Reads a specification that has exactly one decision.
    ///
    /// ```
    /// let subject = faultcut::Subject::parse("var n: u8; ready && n > 3")?;
    /// assert_eq!(subject.decision.inputs.len(), 2);
    /// # Ok::<(), faultcut::Problem>(())
    /// ```
    pub fn parse(text: &str) -> Result<Self, Problem> {
        Decision::parse(text).map(Self::from).map_err(|error| Problem::of_specification(error, NO_FILE, text))
    }

    /// `problem`, marked as this decision's and placed at it unless it has a place of its own.
    pub fn blame(&self, mut problem: Problem) -> Problem {
        problem.decision = Some(self.decision.name.clone());
        match &self.file {
            Some(file) if problem.place.is_none() => problem.at(file, self.line),
            _ => problem,
        }
    }
}

impl From<Decision> for Subject {
    fn from(decision: Decision) -> Self {
        Self { decision, file: None, line: None, notes: Vec::new(), source: None }
    }
}

impl Reading {
    /// Reads a specification, which came from `file` if from any.
    ///
    /// ```
    /// let reading = faultcut::Reading::of_specification("good: a || b\nbad: a ||", None, &Default::default());
    /// assert_eq!(reading.subjects[0].decision.name, "good");
    /// assert_eq!(reading.problems[0].decision.as_deref(), Some("bad"));
    /// ```
    pub fn of_specification(text: &str, file: Option<&str>, options: &ParseOptions) -> Self {
        let Specification { decisions, untied, errors } = Specification::parse(text, options);
        let name = file.unwrap_or(NO_FILE);
        let errors = errors.into_iter().map(|error| match error.mutant {
            Some(at) => Problem::of_specification(error, "--mutant", &options.mutants[at]),
            None => Problem::of_specification(error, name, text),
        });
        let contradictions =
            untied.iter().filter_map(|it| Some(contradiction(&it.decision)?.at(name, Some(it.line))));
        let subjects = decisions.into_iter().map(|it| Subject {
            file: file.map(str::to_owned),
            line: file.and(Some(it.line)),
            ..it.decision.into()
        });
        Self { subjects: subjects.collect(), problems: errors.chain(contradictions).collect() }
    }
}

/// Assumptions that no decision uses must still be able to hold.
pub(crate) fn contradiction(assumptions: &Decision) -> Option<Problem> {
    let options = Options { faults: FaultSet::NONE, ..Options::default() };
    let catalogue = crate::generate::catalogue(assumptions, &options).ok()?;
    crate::generate::solve(assumptions, &catalogue, &options, None).err()
}
