//! A waiver with an empty justification for each survivor that has none, for the user to keep or delete.

use std::io::{self, Write};

use toml::Value;

use super::{Directory, Writer};
use crate::Problem;
use crate::report::ScoreReport;
use crate::show::{counted, spelt_out};
use crate::waiver::Fingerprints;

pub(super) struct Blanks<'a, W> {
    pub out: W,
    pub directory: Directory<'a>,
}

impl<W: Write> Writer<ScoreReport> for Blanks<'_, W> {
    fn write(&mut self, report: &ScoreReport) -> io::Result<()> {
        let head = &report.suite.head;
        let fingerprints = Fingerprints::new(self.directory.decision(head)?);
        let mut unlisted = report.unwaived();
        for fault in report.survivors.iter().flat_map(|group| &group.faults.listed) {
            writeln!(self.out, "[[waiver]]  # {}", spelt_out(&fault.change))?;
            writeln!(self.out, "decision = {}", Value::from(head.name.as_str()))?;
            writeln!(self.out, "fault = \"{}\"", fault.id)?;
            writeln!(self.out, "fingerprint = \"{}\"", fingerprints.of(fault))?;
            writeln!(self.out, "justification = \"\"\n")?;
            unlisted -= 1;
        }
        if unlisted > 0 {
            writeln!(self.out, "# {} has {}.\n", spelt_out(&head.name), counted(unlisted, "more survivor"))?;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, _: &[Problem]) -> io::Result<()> {
        self.out.flush()
    }
}
