//! Reports: plain data that holds everything a command has to say about one decision.

mod fault;
mod finding;
mod point;
mod reliance;
mod suite;
mod tally;
mod test;

pub use fault::{Fault, Faults};
pub use finding::{FindingKind, FindingReport};
pub use point::{Point, Spelling};
pub use reliance::{PremiseReport, RelianceReport};
use serde::{Serialize, Serializer};
pub use suite::{Head, SuiteReport};
pub use tally::{ClassTally, Tally};
pub use test::TestReport;

use crate::Status;
use crate::show::Page;
use crate::write::Cell;

/// What a command says about one decision. Its JSON is its serialisation.
pub trait Report: Serialize + Sized + 'static {
    /// What is said after the last of several reports.
    type Summary: Summary<Self>;

    /// The columns of [`Report::records`]. A report with none has no CSV, TSV or workbook form.
    const COLUMNS: &[&str] = &[];

    /// Writes the report for people.
    fn show(&self, page: &mut Page);

    /// The exit status that it leads to.
    fn status(&self) -> Status;

    /// The report as rows under [`Report::COLUMNS`].
    fn records(&self) -> Vec<Vec<Cell<'_>>> {
        Vec::new()
    }
}

/// Totals over a run of reports. `()` is the summary that says nothing.
pub trait Summary<R>: Default {
    /// Counts one more report.
    fn add(&mut self, report: &R);

    /// Writes the totals for people.
    fn show(&self, page: &mut Page);
}

impl<R> Summary<R> for () {
    fn add(&mut self, _: &R) {}

    fn show(&self, _: &mut Page) {}
}

/// For `#[serde(serialize_with)]`: a value as the text that it displays as.
pub(crate) fn as_text<S: Serializer>(
    value: &impl std::fmt::Display,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}
