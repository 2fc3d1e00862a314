//! Which rows are tests, and which decisions each belongs to.
//!
//! A row belongs to the decision that it or its heading names. One that names none belongs to every decision whose inputs
//! have columns, as long as it states no outcome that could be any one's.

use std::cell::LazyCell;

use faultcut_logic::Decision;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::escape::is_open;
use super::given::required_inputs;
use super::names::{Names, all_outcome_names};
use super::sheet::{MOST_TESTS, too_many_tests};
use super::value::is_one_of;
use super::{Block, Header, Role, Row, RowId, TestTable};
use crate::words::{counted, listed, shortened};
use crate::{Problem, Subject};

const TOTALS: &[&str] = &["total", "totals", "total:", "sum", "grand total", "subtotal"];

/// By name, how many rows are for each decision that the input does not have.
type Unknown = IndexMap<String, usize, FxBuildHasher>;

pub(super) fn assign(table: &mut TestTable, subjects: &[&Subject], names: &Names) -> Result<(), Problem> {
    let tests = find_tests(table, names)?;
    tests.iter().for_each(|id| table.blocks[id.block].last_test = Some(id.row));
    let unknown = distribute(table, &tests, subjects, names)?;
    if unknown.keys().any(|name| table.file.is_damaged(name)) && !names.are_ascii() {
        table.file.check_encoding()?;
    }
    if !unknown.is_empty() {
        let known = listed(unknown.keys().map(|name| format!("`{}`", shortened(name, 60))), unknown.len(), 5);
        let message = format!(
            "{} for decisions that the input does not have: {known}",
            counted(unknown.values().sum(), "row")
        );
        if unknown.values().sum::<usize>() == tests.len() && !subjects.is_empty() {
            return Err(
                Problem::new(format!("the table has only {message}")).help("use the decisions' own names")
            );
        }
        table.file.warnings.push(format!("passed over {message}"));
    }
    Ok(())
}

/// Gives each test to its decisions.
fn distribute(
    table: &mut TestTable,
    tests: &[RowId],
    subjects: &[&Subject],
    names: &Names,
) -> Result<Unknown, Problem> {
    let chosen = || subjects.iter().map(|subject| subject.decision.name.as_str()).zip(0..);
    // By a decision's name in lower case, and then as it is, its position.
    let lower = chosen().map(|(name, at)| (name.to_lowercase(), at));
    let positions: FxHashMap<_, usize> = lower.chain(chosen().map(|(name, at)| (name.into(), at))).collect();
    let position = |name: &str| positions.get(name).or_else(|| positions.get(&name.to_lowercase())).copied();
    // A lone decision that no row names takes them all: the column holds something else, or an old name.
    let ignores_names = subjects.len() == 1
        && names.decisions.len() == 1
        && tests.iter().all(|&id| position(decision_name(table, id)).is_none());
    let fits = |block: &Block| has_columns(&block.header, &subjects[0].decision);
    let none_fits = ignores_names && !table.blocks.iter().any(fits);
    let (mut rows, mut unknown) = (vec![Vec::new(); subjects.len()], Unknown::default());
    for run in tests.chunk_by(|a, b| a.block == b.block) {
        let block = &table.blocks[run[0].block];
        // A block that lacks some of its columns is for the decision that it names.
        let takes_all = ignores_names && (none_fits || fits(block));
        let owners = LazyCell::new(|| owners(&block.header, subjects));
        let contested = LazyCell::new(|| contested_columns(&block.header, &owners, subjects));
        for &id in run {
            let name = decision_name(table, id);
            let is_known = names.decisions.contains(name);
            match position(name).filter(|&at| subjects[at].decision.name == name || !is_known) {
                _ if takes_all => rows[0].push(id),
                _ if name.is_empty() => {
                    check_shared(table, id, &contested, &owners, subjects)?;
                    owners.iter().for_each(|&at| rows[at].push(id));
                }
                Some(at) => rows[at].push(id),
                None if is_known => {}
                None => *unknown.entry(name.to_owned()).or_default() += 1,
            }
        }
    }
    if ignores_names && tests.iter().any(|&id| !table.cell(id, Role::Decision).is_empty()) {
        table.file.warnings.push(format!(
            "no row names the decision {}, so all that have its columns are taken as its tests",
            subjects[0].decision.name
        ));
    }
    table.assigned = subjects.iter().map(|subject| subject.decision.name.clone()).zip(rows).collect();
    Ok(unknown)
}

/// The decision that a row or its heading names, or else nothing.
fn decision_name(table: &TestTable, id: RowId) -> &str {
    match table.cell(id, Role::Decision) {
        "" => table.blocks[id.block].decision.as_deref().unwrap_or(""),
        name => name,
    }
}

/// Leaves out comments, rows of totals, and rows that give neither a value nor an outcome.
fn find_tests(table: &mut TestTable, names: &Names) -> Result<Vec<RowId>, Problem> {
    let mut tests = Vec::new();
    for (at, block) in table.blocks.iter().enumerate() {
        let Header { inputs, outcomes, actuals, .. } = &block.header;
        let mut columns: Vec<_> =
            [inputs, outcomes, actuals].into_iter().flat_map(|it| it.values().copied()).collect();
        columns
            .extend([Role::Expected, Role::Actual].into_iter().filter_map(|role| block.header.column(role)));
        for id in block.rows.clone().map(|row| RowId { block: at, row }) {
            let row = table.row(id);
            if is_comment(row) || columns.iter().all(|&column| is_open(row.cell(column))) {
                continue;
            }
            if is_total(row, &block.header, names) {
                table.file.warnings.push(format!("passed over {}, which holds totals", table.locate(id)));
                continue;
            }
            check_width(table, id)?;
            tests.push(id);
        }
    }
    if tests.len() > MOST_TESTS { Err(too_many_tests()) } else { Ok(tests) }
}

fn is_comment(row: &Row) -> bool {
    let first = row.cell(0);
    first.starts_with("```") || first.starts_with("# ") && row.filled().count() == 1
}

/// `TOTAL` may also be the name of a decision, or an input's value.
fn is_total(row: &Row, header: &Header, names: &Names) -> bool {
    let is_label = |(column, first): (usize, &str)| {
        let is_value = |(input, &at): (&String, _)| at == column && names.can_be(input, first);
        is_one_of(first, TOTALS) && !names.decisions.contains(first) && !header.inputs.iter().any(is_value)
    };
    row.filled().next().is_some_and(is_label)
        && header.column(Role::Expected).is_none_or(|column| super::value::truth(row.cell(column)).is_none())
}

/// In a line of text, a cell too many or too few shifts the others into the wrong columns.
fn check_width(table: &TestTable, id: RowId) -> Result<(), Problem> {
    let (row, titles) = (table.row(id), table.row(table.titles(id.block)));
    let (has, wants) = (row.cells.len(), titles.cells.len());
    let mut inputs = table.blocks[id.block].header.inputs.values().copied();
    let message = match &table.sheet(id.block).transposed {
        _ if table.file.dialect.delimiter().is_none() => None,
        Some(lines) => {
            let short = inputs.filter(|&at| lines[at].cells.len() < row.number).min();
            short.map(|at| format!("line {} has no cell in it", lines[at].number))
        }
        None => (has != wants && (inputs.any(|at| at >= has) || row.filled().any(|(at, _)| at >= wants)))
            .then(|| format!("it has {}, and the header has {wants}", counted(has, "cell"))),
    };
    let help = match table.file.dialect.delimiter() {
        Some(b'|') => "give every column a cell, and write a `|` inside a cell as `\\|`",
        _ => "give every column a cell, and put quotes around a cell that holds the separator",
    };
    message.map_or(Ok(()), |message| Err(table.problem(id, message).help(help)))
}

/// The columns with an outcome that could be that of more than one of `owners`.
fn contested_columns(header: &Header, owners: &[usize], subjects: &[&Subject]) -> Vec<usize> {
    let (names, mut seen) =
        (owners.iter().flat_map(|&at| all_outcome_names(&subjects[at].decision)), FxHashSet::default());
    let shared = FxHashSet::from_iter(names.filter(|&name| !seen.insert(name)));
    let named = shared.into_iter().flat_map(|name| [header.outcomes.get(name), header.actuals.get(name)]);
    let unnamed = [Role::Expected, Role::Actual].map(|role| header.column(role).filter(|_| owners.len() > 1));
    named.flatten().copied().chain(unnamed.into_iter().flatten()).collect()
}

/// A row that several decisions take may state nothing in the `contested` columns.
fn check_shared(
    table: &TestTable,
    id: RowId,
    contested: &[usize],
    owners: &[usize],
    subjects: &[&Subject],
) -> Result<(), Problem> {
    if contested.iter().all(|&column| is_open(table.row(id).cell(column))) {
        return Ok(());
    }
    let names = listed(owners.iter().map(|&at| &subjects[at].decision.name), owners.len(), 5);
    let help =
        "name the decision in a column `decision` or in the outcome's title, or choose one with --decision";
    Err(table.problem(id, format!("it states an outcome, but not for which of {names}")).help(help))
}

/// The decisions that have all their columns; failing those, the ones that have some, to be told what they lack.
fn owners(header: &Header, subjects: &[&Subject]) -> Vec<usize> {
    let those = |fits: &dyn Fn(&Decision) -> bool| {
        (0..subjects.len()).filter(|&at| fits(&subjects[at].decision)).collect()
    };
    let whole: Vec<usize> = those(&|decision| has_columns(header, decision));
    if whole.is_empty() {
        those(&|decision| decision.inputs.iter().any(|input| header.inputs.contains_key(&input.name)))
    } else {
        whole
    }
}

fn has_columns(header: &Header, decision: &Decision) -> bool {
    required_inputs(decision).into_iter().all(|at| header.inputs.contains_key(&decision.inputs[at].name))
}
