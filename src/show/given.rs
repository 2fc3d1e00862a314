//! What pages and warnings say about the user's own rows.

use super::head::show_rest;
use super::{Page, Tone};
use crate::report::{Flaw, FlawKind, SuiteReport, TestReport};

const MOST_FLAWS: usize = 20;

impl TestReport {
    /// What is wrong with it, if it is a row of the user's.
    pub fn flaw(&self) -> Option<&Flaw> {
        self.given.as_ref()?.flaw.as_ref()
    }

    /// Whether it expects an outcome that the decision does not always give.
    pub(super) fn is_wrong(&self) -> bool {
        let is_about_outcome =
            |flaw: &Flaw| matches!(flaw.kind, FlawKind::WrongExpected | FlawKind::OpenOutcome);
        self.expected.is_some() && self.flaw().is_some_and(is_about_outcome)
    }

    pub(super) fn complaint(&self) -> Option<String> {
        let (place, flaw) = (&self.given.as_ref()?.place, self.flaw()?);
        let name = if *place == self.id { place.clone() } else { format!("{} ({place})", self.id) };
        let cost = if flaw.kind == FlawKind::OpenOutcome { "" } else { ", so it earns nothing" };
        Some(format!("{name}: {}{cost}", flaw.message))
    }
}

impl SuiteReport {
    /// Whether a row of the user's expects an outcome that the decision does not always give.
    pub fn has_wrong_outcomes(&self) -> bool {
        self.tests.iter().any(TestReport::is_wrong)
    }

    /// The first complaints about the user's rows, those that decide the exit status first.
    pub(super) fn complaints(&self) -> impl Iterator<Item = (Tone, String)> {
        let those = |is_wrong, tone| {
            let tests = self.tests.iter().filter(move |test| test.is_wrong() == is_wrong);
            tests.filter_map(move |test| Some((tone, test.complaint()?)))
        };
        those(true, Tone::Bad).chain(those(false, Tone::Warning)).take(MOST_FLAWS)
    }

    pub(super) fn show_flaws(&self, page: &mut Page) {
        let count = self.tests.iter().filter_map(TestReport::flaw).count();
        if count > 0 {
            page.line(Tone::Warning, "Rows to look at:");
            self.complaints().for_each(|(tone, text)| page.item(tone, &text));
            show_rest(page, count.saturating_sub(MOST_FLAWS));
        }
    }
}
