//! Tables of the user's own tests: CSV, TSV, Excel workbooks and faultcut's JSON.
//!
//! A file becomes sheets of text. The rows that name inputs are its headers, and each starts a block.
//! The rows of a block are then dealt to the decisions that they belong to, and read by those decisions' types.

mod deal;
mod delimited;
mod escape;
mod given;
mod header;
mod json;
mod number;
mod sheet;
mod title;
mod value;
mod workbook;

use std::ops::Range;

pub(crate) use escape::{is_formula, text_cell};
pub(crate) use given::Given;
pub(crate) use given::Observed;
pub(crate) use header::Header;
use header::Names;
use number::Marks;
use rustc_hash::FxHashMap;
pub use sheet::{Dialect, MOST_TESTS};
pub(crate) use sheet::{Row, Sheet};
pub(crate) use title::{Role, input_title};

use crate::show::listed;
use crate::text::{decode, not_unicode};
use crate::{Problem, Subject};

/// The sheets of our own workbooks that hold no tests.
pub(crate) const ABOUT_SHEET: &str = "About this workbook";
pub(crate) const DECISIONS_SHEET: &str = "Claims by decision";

const ZIP: &[u8] = b"PK\x03\x04";
/// Old workbooks, and new ones that have a password.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

/// The user's tests for any number of decisions.
#[derive(Debug)]
pub struct TestTable {
    file: String,
    dialect: Dialect,
    pub(crate) sheets: Vec<Sheet>,
    pub(crate) blocks: Vec<Block>,
    /// By a decision's name, its rows in order.
    dealt: FxHashMap<String, Vec<RowId>>,
    /// Whether a new row must say which decision it is for.
    pub(crate) needs_names: bool,
    warnings: Vec<String>,
    /// The first line with bytes that are no text.
    damaged: Option<usize>,
}

/// The decisions that a table may speak of.
#[derive(Debug, Default)]
pub struct Cast<'a> {
    /// Those to work on.
    pub chosen: Vec<&'a Subject>,
    /// Those that were left out.
    pub others: &'a [Subject],
    /// The names of those that could not be read.
    pub failed: Vec<&'a str>,
}

/// A header and the rows under it.
#[derive(Debug)]
pub(crate) struct Block {
    pub sheet: usize,
    /// Positions in the sheet. The header is the row before the first.
    pub rows: Range<usize>,
    pub header: Header,
    /// Whether it has no test for any decision.
    pub is_vacant: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RowId {
    pub block: usize,
    pub row: usize,
}

impl TestTable {
    /// Reads a table of tests for `subjects`. The bytes tell its format, and `file` is its name in messages.
    ///
    /// ```
    /// use faultcut::{Options, Subject, TestTable, score};
    ///
    /// let subject = Subject::parse("a && b")?;
    /// let table = TestTable::read(b"A;B;Expected\nF;F;F\nT;F;F\nT;T;T\n", "tests.csv", [&subject])?;
    /// let report = score(&subject, &table, &Options::default())?;
    /// assert!(report.suite.mutants.survived > 0);
    /// # Ok::<(), faultcut::Problem>(())
    /// ```
    pub fn read<'a>(
        bytes: &[u8],
        file: &str,
        subjects: impl IntoIterator<Item = &'a Subject>,
    ) -> Result<Self, Problem> {
        Self::read_among(bytes, file, &Cast { chosen: subjects.into_iter().collect(), ..Cast::default() })
    }

    /// Reads a table that may also have rows for decisions that are not being worked on.
    pub fn read_among(bytes: &[u8], file: &str, cast: &Cast) -> Result<Self, Problem> {
        let placed =
            |problem: Problem| if problem.place.is_some() { problem } else { problem.at(file, None) };
        let mut table = Self::of_bytes(bytes, file).map_err(placed)?;
        let names = Names::new(cast);
        table.needs_names = names.decisions.len() > 1;
        table.find_blocks(&names);
        if table.blocks.is_empty() && table.dialect != Dialect::Json && !cast.chosen.is_empty() {
            return Err(placed(table.no_header(&cast.chosen)));
        }
        deal::deal(&mut table, &cast.chosen, &names).map_err(placed)?;
        Ok(table)
    }

    /// The name that it was read under.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// What kind of file it came from.
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// What was passed over in reading it.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Fails if writing the table out again would lose characters.
    pub fn check_copyable(&self) -> Result<(), Problem> {
        self.damaged.map_or(Ok(()), |line| Err(not_unicode(&self.file, line)))
    }

    fn of_bytes(bytes: &[u8], file: &str) -> Result<Self, Problem> {
        let mut damaged = None;
        let (mut sheets, dialect) = if bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE) {
            (workbook::read(bytes)?, Dialect::Workbook)
        } else {
            let (text, is_damaged) = decode(bytes);
            if is_damaged {
                damaged =
                    text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER)).map(|at| at + 1);
            }
            if text.trim_start().starts_with('{') || file.to_lowercase().ends_with(".json") {
                (vec![json::read(&text, file)?], Dialect::Json)
            } else {
                let (sheet, delimiter) = delimited::read(&text, file)?;
                let has_returns = text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r'));
                let has_mark = encoding_rs::Encoding::for_bom(bytes).is_some();
                (vec![sheet], Dialect::Delimited { delimiter, has_mark, has_returns })
            }
        };
        sheets.iter_mut().for_each(|sheet| sheet.marks = Marks::of(&sheet.rows, dialect));
        let (blocks, dealt, warnings) = Default::default();
        Ok(Self {
            file: file.to_owned(),
            dialect,
            sheets,
            blocks,
            dealt,
            needs_names: false,
            warnings,
            damaged,
        })
    }

    fn find_blocks(&mut self, names: &Names) {
        let find = |is_lenient| {
            self.sheets.iter().map(|sheet| names.headers(&sheet.rows, is_lenient)).collect::<Vec<_>>()
        };
        let strict = Some(find(false)).filter(|found| found.iter().any(|headers| !headers.is_empty()));
        for (at, headers) in strict.unwrap_or_else(|| find(true)).into_iter().enumerate() {
            let rows = &self.sheets[at].rows;
            for (&start, &end) in headers.iter().zip(headers.iter().skip(1).chain([&rows.len()])) {
                let header = Header::new(&rows[start], &rows[start + 1..end], names);
                self.blocks.push(Block { sheet: at, rows: start + 1..end, header, is_vacant: true });
            }
        }
    }

    fn no_header(&self, subjects: &[&Subject]) -> Problem {
        let inputs = subjects.first().map_or(&[][..], |subject| &subject.decision.inputs);
        let inputs = listed(inputs.iter().map(|input| &input.name), inputs.len(), 8);
        let is_empty = self.sheets.iter().all(|sheet| sheet.rows.is_empty());
        let problem =
            Problem::new(if is_empty { "the table is empty" } else { "no row of the table names an input" });
        let help = format!(
            "it needs a header row with a column for each input ({inputs}), then a row for each test"
        );
        self.check_copyable().err().unwrap_or(problem.help(help))
    }

    /// The rows that belong to the decision `name`.
    pub(crate) fn rows_of(&self, name: &str) -> &[RowId] {
        self.dealt.get(name).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn row(&self, id: RowId) -> &Row {
        &self.sheets[self.blocks[id.block].sheet].rows[id.row]
    }

    /// The header of a block, as a row.
    pub(crate) fn titles(&self, block: usize) -> RowId {
        RowId { block, row: self.blocks[block].rows.start - 1 }
    }

    /// A row as the user would look for it.
    pub(crate) fn locate(&self, id: RowId) -> String {
        let number = self.row(id).number;
        match &self.sheets[self.blocks[id.block].sheet].name {
            Some(name) if self.sheets.len() > 1 => format!("row {number} of sheet {name}"),
            _ if self.dialect == Dialect::Json => format!("test {number}"),
            _ => format!("row {number}"),
        }
    }

    /// A problem in one row.
    fn problem(&self, id: RowId, message: impl std::fmt::Display) -> Problem {
        let line = matches!(self.dialect, Dialect::Delimited { .. }).then(|| self.row(id).number);
        Problem::new(format!("{}: {message}", self.locate(id))).at(&self.file, line)
    }
}
