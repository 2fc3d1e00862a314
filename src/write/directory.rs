//! The way back from a report to its decision, for the formats that show more of it than its text.

use std::io;

use faultcut_logic::Decision;
use rustc_hash::FxHashMap;

use crate::Subject;
use crate::report::Head;

/// Decisions by name.
pub(super) struct Directory<'a>(FxHashMap<&'a str, &'a Decision>);

impl<'a> Directory<'a> {
    pub fn new(subjects: &'a [Subject]) -> Self {
        Self(subjects.iter().map(|subject| (subject.decision.name.as_str(), &subject.decision)).collect())
    }

    pub fn decision(&self, head: &Head) -> io::Result<&'a Decision> {
        let found = self.0.get(head.name.as_str()).filter(|decision| decision.text == head.expression);
        found.copied().ok_or_else(|| {
            io::Error::other(format!(
                "`{}` must be the name of exactly one of the writer's subjects",
                head.name
            ))
        })
    }
}
