//! A decision's rows, read by its inputs' types.

use std::collections::BTreeSet;

use faultcut_logic::{AtomKind, Decision, Input, Value};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::escape::is_open;
use super::title::OUR_REMARKS;
use super::value::{self, NOT_A_TRUTH_VALUE, is_one_of, truth};
use super::{Dialect, Role, RowId, TestTable};
use crate::Problem;
use crate::input::text::not_unicode;
use crate::words::{listed, shortened};

/// One test of the user's.
#[derive(Clone, Debug)]
pub(crate) struct Given {
    pub row: RowId,
    /// For each input, its value unless that is left open. It may be outside the domain.
    pub values: Vec<Option<Value>>,
    pub expected: Option<bool>,
}

/// What the implementation did on one test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Observed {
    /// It gave the expected outcome.
    Pass,
    /// It gave the other one.
    Fail,
    /// It crashed, or raised an error.
    Trap,
    /// It gave this outcome.
    Outcome(bool),
}

/// The positions of the inputs that the formula itself reads. Any other is open if it has no column.
pub(super) fn required_inputs(decision: &Decision) -> BTreeSet<usize> {
    let (mut inputs, mut terms) = (Vec::new(), Vec::new());
    for (_, literal) in decision.formula.clauses() {
        match decision.atoms[literal.atom].kind {
            AtomKind::Input(input) => inputs.push(input),
            kind => terms.extend(kind.sides()), // STOPGAP: the outputs' terms count too.
        }
    }
    inputs.extend(decision.atoms.inputs_of(terms));
    inputs.into_iter().map(|input| input.index()).collect()
}

impl TestTable {
    /// The tests of `decision`, in the table's order.
    pub(crate) fn given(&self, decision: &Decision) -> Result<Vec<Given>, Problem> {
        let mut given = Vec::new();
        for run in self.rows_of(&decision.name).chunk_by(|a, b| a.block == b.block) {
            let columns = self.columns(run[0].block, decision)?;
            for &id in run {
                let expected = self.expected(id, &decision.name)?;
                let values = decision.inputs.iter().zip(&columns).map(|(it, &at)| self.value(id, it, at));
                given.push(Given { row: id, values: values.collect::<Result<_, _>>()?, expected });
            }
        }
        Ok(given)
    }

    /// For each input, its column in `block`.
    fn columns(&self, block: usize, decision: &Decision) -> Result<Vec<Option<usize>>, Problem> {
        let header = &self.blocks[block].header;
        if let Some(input) = decision.inputs.iter().find(|input| header.doubled.contains(&input.name)) {
            let problem =
                self.problem(self.titles(block), format!("there are two columns for `{}`", input.name));
            return Err(problem.help("rename or remove one"));
        }
        let columns: Vec<_> =
            decision.inputs.iter().map(|input| header.inputs.get(&input.name).copied()).collect();
        let missing: Vec<_> =
            required_inputs(decision).into_iter().filter(|&at| columns[at].is_none()).collect();
        if !missing.is_empty() {
            let names =
                listed(missing.iter().map(|&at| format!("`{}`", decision.inputs[at].name)), missing.len(), 8);
            let problem = self.problem(self.titles(block), format!("the header has no column for {names}"));
            return Err(
                problem.help("every input needs a column; a cell with `-` or nothing leaves the value open")
            );
        }
        Ok(columns)
    }

    /// The value of `input` in a row, which is open if it has no column.
    fn value(&self, id: RowId, input: &Input, column: Option<usize>) -> Result<Option<Value>, Problem> {
        let cell = column.map_or("", |column| self.row(id).cell(column));
        value::read(cell, &input.ty, self.sheet(id.block).marks, self.file.dialect == Dialect::Markdown)
            .map_err(|why| self.bad_cell(id, &input.name, cell, &why))
    }

    /// The cells in which a row can state the outcome of `decision`: under its name, and under `expected`.
    fn outcome_cells(&self, id: RowId, decision: &str) -> [&str; 2] {
        let named = self.blocks[id.block].header.outcomes.get(decision);
        [named.map_or("", |&column| self.row(id).cell(column)), self.cell(id, Role::Expected)]
    }

    fn expected(&self, id: RowId, decision: &str) -> Result<Option<bool>, Problem> {
        let [named, expected] = self.outcome_cells(id, decision).map(|cell| {
            let bad = || self.bad_cell(id, "the expected outcome", cell, NOT_A_TRUTH_VALUE);
            (!is_open(cell)).then(|| truth(cell).ok_or_else(bad)).transpose()
        });
        match (named?, expected?) {
            (Some(named), Some(expected)) if named != expected => {
                let problem = self.problem(id, format!("it expects both true and false of {decision}"));
                Err(problem.help("if one of the two columns holds what the test gave, call it `actual`"))
            }
            (named, expected) => Ok(named.or(expected)),
        }
    }

    /// The columns beside the tests of `decision` that nothing reads. Only a diagnosis `reads_actual` outcomes.
    pub(crate) fn unread_columns(&self, decision: &str, reads_actual: bool) -> UnreadColumns {
        let (mut titles, mut has_outcome) = (IndexSet::<_, FxBuildHasher>::default(), reads_actual);
        for run in self.rows_of(decision).chunk_by(|a, b| a.block == b.block) {
            let (header, row) = (&self.blocks[run[0].block].header, self.row(self.titles(run[0].block)));
            let is_untitled = |at| row.cell(at).is_empty() && header.column(Role::Id) != Some(at);
            let filled = run.iter().flat_map(|&id| self.row(id).filled()).map(|(at, _)| at);
            let mut unread: BTreeSet<_> = filled.filter(|&at| is_untitled(at)).collect();
            // Markdown's line of dashes is a column too, once its table is transposed.
            let is_dashes = |at| row.cell(at) == "-" && run.iter().all(|&id| is_open(self.row(id).cell(at)));
            unread.extend(
                header.others.iter().filter(|&&at| !OUR_REMARKS.contains(&row.cell(at)) && !is_dashes(at)),
            );
            unread.extend(header.column(Role::Actual).filter(|_| !reads_actual));
            let title = |at| match row.cell(at) {
                "" => format!("column {}", at + 1),
                title => title.to_owned(),
            };
            titles.extend(unread.into_iter().map(title));
            has_outcome |= run.iter().any(|&id| !self.outcome_cells(id, decision).into_iter().all(is_open));
        }
        UnreadColumns { titles: titles.into_iter().collect(), has_outcome }
    }

    /// The actual outcome of a row, unless its test was not run.
    pub(crate) fn observed(&self, id: RowId) -> Result<Option<Observed>, Problem> {
        let cell = self.cell(id, Role::Actual);
        Ok(Some(match truth(cell) {
            Some(outcome) => Observed::Outcome(outcome),
            None if is_one_of(cell, &["pass", "passed", "ok"]) => Observed::Pass,
            None if is_one_of(cell, &["fail", "failed"]) => Observed::Fail,
            None if is_one_of(cell, &["trap", "crash", "panic", "exception"]) => Observed::Trap,
            None if is_open(cell) || is_one_of(cell, &["not run", "skipped", "n/a"]) => return Ok(None),
            None => {
                let why = "is none of true, false, pass, fail and trap";
                return Err(self.bad_cell(id, "the actual outcome", cell, why));
            }
        }))
    }

    /// Fails unless some header has a column of actual outcomes.
    pub fn check_has_outcomes(&self) -> Result<(), Problem> {
        if self.blocks.iter().any(|block| block.header.column(Role::Actual).is_some()) {
            return Ok(());
        }
        let problem = Problem::new("the table has no actual outcomes").at(&self.file.name, None);
        Err(problem
            .help("add a column `actual` with what each test gave: true or false, pass or fail, or trap"))
    }

    /// The row's own id, or else its place.
    pub(crate) fn id(&self, id: RowId) -> String {
        match self.cell(id, Role::Id) {
            "" => self.locate(id),
            cell => cell.to_owned(),
        }
    }

    /// The title and text of each cell that faultcut makes no use of.
    pub(crate) fn other_cells(&self, id: RowId) -> Vec<(String, String)> {
        let (titles, row) = (self.row(self.titles(id.block)), self.row(id));
        let filled =
            self.blocks[id.block].header.others.iter().filter(|&&column| !row.cell(column).is_empty());
        filled.map(|&column| (titles.cell(column).to_owned(), row.cell(column).to_owned())).collect()
    }

    /// The cell with `role`, which is empty if there is no such column.
    pub(crate) fn cell(&self, id: RowId, role: Role) -> &str {
        self.blocks[id.block].header.column(role).map_or("", |column| self.row(id).cell(column))
    }

    fn bad_cell(&self, id: RowId, what: &str, cell: &str, why: &str) -> Problem {
        if self.file.is_damaged(cell) && self.sheet(id.block).transposed.is_none() {
            return not_unicode(&self.file.name, self.row(id).number);
        }
        self.problem(id, format!("the value `{}` for {what} {why}", shortened(cell, 60)))
    }
}

/// The columns of the user's table that were not read.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct UnreadColumns {
    /// Their titles. One that has none is `column 4`.
    #[serde(rename = "unread_columns", skip_serializing_if = "Vec::is_empty")]
    pub titles: Vec<String>,
    /// Whether the outcomes were read. If not, they may well be in one of these columns.
    #[serde(skip)]
    pub has_outcome: bool,
}
