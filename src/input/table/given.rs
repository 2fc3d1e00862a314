//! A decision's rows, read by its types.

use std::collections::BTreeSet;
use std::sync::Arc;

use faultcut_logic::{AtomKind, Decision, Input, OutputValue, TermId, Type, Value};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::escape::is_open;
use super::title::OUR_REMARKS;
use super::{Role, RowId, TestTable, value};
use crate::Problem;
use crate::input::text::not_unicode;
use crate::point::Expected;
use crate::words::{listed, shortened};

/// One test of the user's.
#[derive(Clone, Debug)]
pub(crate) struct Given {
    pub row: RowId,
    /// For each input, its value unless that is left open. It may be outside the domain.
    pub values: Vec<Option<Value>>,
    pub expected: Expected,
}

/// The terms of the outputs that are not in the formula.
pub(crate) fn output_terms(decision: &Decision) -> impl Iterator<Item = TermId> {
    decision
        .outputs
        .iter()
        .filter_map(|it| if let OutputValue::Term(term) = it.value { Some(term) } else { None })
}

/// The positions of the inputs that the outputs themselves read. Any other is open if it has no column.
pub(super) fn required_inputs(decision: &Decision) -> BTreeSet<usize> {
    let (mut inputs, mut terms) = (Vec::new(), Vec::from_iter(output_terms(decision)));
    for (_, literal) in decision.formula.clauses() {
        match decision.atoms[literal.atom].kind {
            AtomKind::Input(input) => inputs.push(input),
            kind => terms.extend(kind.sides()),
        }
    }
    inputs.extend(decision.atoms.inputs_of(terms));
    inputs.into_iter().map(|input| input.index()).collect()
}

impl TestTable {
    /// The tests of `decision`, in the table's order.
    pub(crate) fn given(&self, decision: &Decision) -> Result<Vec<Given>, Problem> {
        let (mut given, outputs) = (Vec::new(), Arc::from(decision.outputs.as_slice()));
        for run in self.rows_of(&decision.name).chunk_by(|a, b| a.block == b.block) {
            let columns = self.columns(run[0].block, decision)?;
            let outcomes = self.blocks[run[0].block].header.outcome_columns(decision, Role::Expected);
            for &id in run {
                let expected = self.expected(id, decision, &outputs, &outcomes)?;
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
        let value =
            self.read_cell(id, &input.ty, cell).map_err(|why| self.bad_cell(id, &input.name, cell, &why))?;
        Ok(value.map(|value| match &input.ty {
            // Any string that the decision does not mention is the type's last.
            Type::Text(texts) if !input.ty.admits(value) => Value::Int(texts.len() as i128 - 1),
            _ => value,
        }))
    }

    pub(super) fn read_cell(&self, id: RowId, ty: &Type, cell: &str) -> Result<Option<Value>, String> {
        value::read(cell, ty, self.sheet(id.block).marks, self.file.dialect)
    }

    /// The columns beside the tests of `decision` that nothing reads. Only a diagnosis `reads_actual` outcomes.
    pub(crate) fn unread_columns(&self, decision: &Decision, reads_actual: bool) -> UnreadColumns {
        let (mut titles, mut has_outcome) = (IndexSet::<_, FxBuildHasher>::default(), reads_actual);
        for run in self.rows_of(&decision.name).chunk_by(|a, b| a.block == b.block) {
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
            header.actuals.values().filter(|_| reads_actual).for_each(|at| _ = unread.remove(at));
            let title = |at| match row.cell(at) {
                "" => format!("column {}", at + 1),
                title => title.to_owned(),
            };
            titles.extend(unread.into_iter().map(title));
            let outcomes = header.outcome_columns(decision, Role::Expected);
            has_outcome |=
                run.iter().any(|&id| outcomes.iter().any(|&(_, at)| !is_open(self.row(id).cell(at))));
        }
        UnreadColumns { titles: titles.into_iter().collect(), has_outcome }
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

    pub(super) fn bad_cell(&self, id: RowId, what: &str, cell: &str, why: &str) -> Problem {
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
