//! A table as rows of text, before any meaning is given to them.

use csv::StringRecord;

use super::number::Marks;
use crate::Problem;
use crate::show::grouped;

/// The most tests in a table.
pub const MOST_TESTS: usize = 1_000_000;
/// Reading stops here, which leaves room for headers and titles beside the most tests.
const MOST_ROWS: usize = 2 * MOST_TESTS;

/// What kind of file a table came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// CSV or TSV.
    Delimited {
        /// What parts the cells.
        delimiter: u8,
        /// Whether it starts with a byte-order mark, by which Excel knows Unicode.
        has_mark: bool,
        /// Whether its lines end as on Windows.
        has_returns: bool,
    },
    /// An Excel workbook.
    Workbook,
    /// faultcut's own JSON.
    Json,
}

#[derive(Debug, Default)]
pub(crate) struct Sheet {
    /// Only a workbook's sheets have names.
    pub name: Option<String>,
    /// Those that are not empty.
    pub rows: Vec<Row>,
    pub marks: Marks,
}

#[derive(Debug, Default)]
pub(crate) struct Row {
    /// Counted from 1: the line of delimited text, the row of a worksheet, or the test in JSON.
    pub number: usize,
    pub cells: StringRecord,
    /// How many empty rows stand before it.
    pub gap: usize,
}

impl Sheet {
    pub fn push(&mut self, number: usize, cells: StringRecord) -> Result<(), Problem> {
        if self.rows.len() >= MOST_ROWS {
            return Err(too_many_tests());
        }
        if !cells.as_slice().trim().is_empty() {
            let is_text = self.name.is_none();
            let breaks = |row: &Row| if is_text { row.cells.as_slice().matches('\n').count() } else { 0 };
            let next = self.rows.last().map_or(1, |last| last.number + 1 + breaks(last));
            self.rows.push(Row { number, cells, gap: number.saturating_sub(next) });
        }
        Ok(())
    }
}

impl Row {
    /// The cell in `column`, without the space around it.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or("").trim()
    }

    /// The cells that are not empty, with their columns.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells.iter().map(str::trim).enumerate().filter(|(_, cell)| !cell.is_empty())
    }
}

pub(super) fn too_many_tests() -> Problem {
    Problem::new(format!("the table is past the limit of {} tests", grouped(MOST_TESTS))).help("split it")
}
