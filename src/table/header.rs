//! Finding the rows that name the columns, and what each column holds.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Cast;
use super::sheet::Row;
use super::title::{Role, folded, is_ours, role, without_unit};
use super::value::{is_one_of, truth};

/// How far down a sheet its first header is sought.
const MOST_TITLE_ROWS: usize = 100;

/// The names of every input and decision that a table may speak of.
pub(super) struct Names<'a> {
    inputs: FxHashSet<&'a str>,
    /// By folded name, the input, unless several fold alike.
    folded: FxHashMap<String, Option<&'a str>>,
    pub decisions: FxHashSet<&'a str>,
}

/// What the columns under one header hold.
#[derive(Debug, Default)]
pub(crate) struct Header {
    /// By an input's name, its column.
    pub inputs: FxHashMap<String, usize>,
    /// The inputs that have two columns with an equal claim.
    pub doubled: Vec<String>,
    /// The columns that are neither an input's nor a role's.
    pub others: Vec<usize>,
    roles: [Option<usize>; 5],
}

/// How well a title names an input.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Quoted,
    Exact,
    Alike,
    WithUnit,
}

impl<'a> Names<'a> {
    pub fn new(cast: &Cast<'a>) -> Self {
        let subjects = || cast.chosen.iter().copied().chain(cast.others);
        let all = subjects().flat_map(|subject| &subject.decision.inputs);
        let inputs: FxHashSet<&str> = all.map(|input| input.name.as_str()).collect();
        let mut by_fold = FxHashMap::default();
        for &name in &inputs {
            by_fold.entry(folded(name)).and_modify(|only| *only = None).or_insert(Some(name));
        }
        Self {
            inputs,
            folded: by_fold,
            decisions: subjects()
                .map(|it| it.decision.name.as_str())
                .chain(cast.failed.iter().copied())
                .collect(),
        }
    }

    fn input(&self, title: &str) -> Option<(Fit, &'a str)> {
        let exact = |title| self.inputs.get(title).copied();
        let alike = |title| *self.folded.get(&folded(title))?;
        let quoted = title.strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
        let fit = |fit, name: Option<&'a str>| Some((fit, name?));
        fit(Fit::Quoted, quoted.and_then(exact))
            .or_else(|| fit(Fit::Exact, exact(title)))
            .or_else(|| fit(Fit::Alike, alike(title)))
            .or_else(|| {
                fit(Fit::WithUnit, without_unit(title).and_then(|bare| exact(bare).or_else(|| alike(bare))))
            })
    }

    fn count_inputs(&self, row: &Row) -> usize {
        row.filled()
            .filter_map(|(_, title)| self.input(title))
            .map(|(_, name)| name)
            .collect::<FxHashSet<_>>()
            .len()
    }

    /// Whether `row` cannot be a test: it has a title for the expected outcome, another title, and no value.
    fn is_sure_header(&self, row: &Row) -> bool {
        let is_expected =
            |cell: &str| cell.get(..8).is_some_and(|start| start.eq_ignore_ascii_case("expected"));
        let is_title = |cell| self.input(cell).is_some() || cell.eq_ignore_ascii_case("decision");
        let is_value = |cell: &str| {
            is_one_of(cell, &["true", "false"]) || cell.starts_with(|c: char| c.is_ascii_digit())
        };
        row.filled().any(|(_, cell)| is_expected(cell) && role(cell).is_some())
            && row.filled().any(|(_, cell)| is_title(cell))
            && !row.filled().any(|(_, cell)| is_value(cell) && self.input(cell).is_none())
    }

    /// The positions of the headers in `rows`. One that names a single input counts only if `is_lenient`.
    pub fn headers(&self, rows: &[Row], is_lenient: bool) -> Vec<usize> {
        let least = if is_lenient { 1 } else { 2 };
        let is_first = |row| self.count_inputs(row) >= least || self.is_sure_header(row);
        let Some(first) = rows.iter().take(MOST_TITLE_ROWS).position(is_first) else { return Vec::new() };
        // A row of inputs called `t` and `f` may look just like their header.
        let can_repeat = rows[first].filled().any(|(_, title)| truth(title).is_none());
        let is_later = |row: &Row| self.is_sure_header(row) || can_repeat && row.cells == rows[first].cells;
        [first].into_iter().chain((first + 1..rows.len()).filter(|&at| is_later(&rows[at]))).collect()
    }
}

impl Header {
    /// The meaning of `titles`, which stand above `rows`.
    pub(super) fn new(titles: &Row, rows: &[Row], names: &Names) -> Self {
        let mut header = Self::default();
        let is_our_own = titles.cell(0) == "decision" && titles.cell(1) == "id";
        let fits = titles.filled().filter(|(_, title)| !(is_our_own && is_ours(title)));
        let mut fits: Vec<_> =
            fits.filter_map(|(column, title)| Some((names.input(title)?, column))).collect();
        fits.sort_unstable();
        let mut best = FxHashMap::default();
        for ((fit, name), column) in fits {
            if !best.contains_key(name) {
                best.insert(name, fit);
                header.inputs.insert(name.to_owned(), column);
            } else if best[name] == fit {
                header.doubled.push(name.to_owned());
            }
        }
        header.assign_roles(titles);
        header.settle_outcomes(rows, names);
        header
    }

    fn assign_roles(&mut self, titles: &Row) {
        let taken: FxHashSet<usize> = self.inputs.values().copied().collect();
        let free = || titles.filled().filter(|(column, _)| !taken.contains(column));
        let mut claims: Vec<_> = free().filter_map(|(column, title)| Some((role(title)?, column))).collect();
        claims.sort_by_key(|&((_, rank), _)| rank);
        for ((role, _), column) in claims {
            self.roles[role as usize].get_or_insert(column);
        }
        self.others =
            free().map(|(column, _)| column).filter(|&column| !self.roles.contains(&Some(column))).collect();
    }

    /// Truth tables often put the outcome under "result", or under "decision".
    fn settle_outcomes(&mut self, rows: &[Row], names: &Names) {
        let first_cell = |column| rows.iter().map(|row| row.cell(column)).find(|cell| !cell.is_empty());
        let is_truth = |column| {
            first_cell(column).is_some_and(|it| truth(it).is_some() && !names.decisions.contains(it))
        };
        let [decision, _, expected, actual, result] = &mut self.roles;
        if expected.is_none() {
            *expected = result
                .take_if(|column| is_truth(*column))
                .or_else(|| decision.take_if(|column| is_truth(*column)));
        }
        *actual = actual.or_else(|| result.take());
        self.others.extend(result.take());
    }

    /// The column with `role`.
    pub fn column(&self, role: Role) -> Option<usize> {
        self.roles[role as usize]
    }
}
