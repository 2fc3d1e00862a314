//! MC/DC on a page: each clause's pairs, then for each form what is missing and what cannot be had.

use super::{Align, Grid, Page, Tone, first, shortened};
use crate::report::{ClauseCoverage, Coverage, McdcReport, SuiteReport};

const MOST_CLAUSES: usize = 100;
const MOST_REASONS: usize = 20;
const MOST_TESTS: usize = 30;

impl SuiteReport {
    /// Writes the MC/DC of the tests, in each form that the report has.
    pub(super) fn show_mcdc(&self, page: &mut Page) {
        if self.mcdc.first().is_none_or(|form| form.clauses.is_empty()) {
            return;
        }
        self.show_pairs(page);
        for form in &self.mcdc {
            let is_complete = form.missing + form.undecided == 0;
            page.line(if is_complete { Tone::Good } else { Tone::Warning }, &form.claim());
            form.complaints().take(MOST_REASONS).for_each(|complaint| page.item(Tone::Plain, &complaint));
            page.rest(form.impossible + form.undecided, MOST_REASONS);
            self.show_missing(form, page);
        }
    }

    fn show_pairs(&self, page: &mut Page) {
        let clauses = &self.mcdc[0].clauses;
        let shown = Vec::from_iter(0..clauses.len().min(MOST_CLAUSES));
        let mut grid = Grid::new(&shown);
        grid.conditions(|&at| clauses[at].condition.as_deref());
        grid.words("clause", |&at| shortened(&clauses[at].clause, 60));
        let cell =
            |it: &ClauseCoverage| (Tone::Warning.when(it.status != Coverage::Covered), self.pair_cell(it));
        for form in &self.mcdc {
            grid.column(format_args!("{} pair", form.form), Align::Left, |&at| cell(&form.clauses[at]));
        }
        page.grid(&grid);
        page.rest(clauses.len(), MOST_CLAUSES);
    }

    /// The user's tests go by their ids, generated ones by their numbers.
    fn pair_cell(&self, clause: &ClauseCoverage) -> String {
        let name = |at: usize| match self.tests.get(at) {
            Some(test) if self.given.is_some() => shortened(&test.id, 30),
            Some(_) => (at + 1).to_string(),
            None => format!("+{}", at + 1 - self.tests.len()),
        };
        match (clause.status, clause.positions.map(|pair| pair.map(name))) {
            (Coverage::Missing, Some([low, high])) => format!("missing: {low}, {high}"),
            (_, Some([low, high])) => format!("{low}, {high}"),
            (Coverage::Impossible, None) => "impossible".into(),
            (_, None) => "undecided".into(),
        }
    }

    fn show_missing(&self, form: &McdcReport, page: &mut Page) {
        if form.missing_tests.is_empty() {
            return;
        }
        let mut grid = Grid::numbered("add", "+", first(&form.missing_tests, MOST_TESTS));
        grid.inputs(page, &self.head.inputs, |test, at| Some(test.inputs.at(at)));
        grid.expected(page, &self.head, |test| &test.expected);
        page.grid(&grid);
        page.rest(form.missing_tests.len(), MOST_TESTS);
    }
}
