//! The user's table as it was, with new tests after the rows of their decisions' blocks.
//!
//! Every row and column is kept, whoever it belongs to. A block gains a column only for what its new tests
//! could not otherwise say.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::rows::{Book, Cell};
use super::suites::{MOST_SHARED, TESTS_SHEET, value_cell, write_decision};
use super::{Format, Layout, Writer};
use crate::report::{Spelling, SuiteReport, TestReport};
use crate::table::{Block, Role, Row, Sheet, input_title};
use crate::{Dialect, Problem, TestTable};

/// The most empty rows in a run that are copied.
const LONGEST_GAP: usize = 100;

pub(super) struct Extended<'a, W: Write> {
    book: Book<W>,
    table: &'a TestTable,
    /// One for each of the table's blocks, then one for each block of our own.
    additions: Vec<Addition>,
    reports: Vec<SuiteReport>,
}

/// What one block gains.
#[derive(Default)]
struct Addition {
    /// How many columns the user's rows take.
    width: usize,
    titles: Vec<String>,
    inputs: FxHashMap<String, usize>,
    decision: Option<usize>,
    id: Option<usize>,
    expected: Option<usize>,
    /// Whether the block has no tests yet.
    is_vacant: bool,
    /// Positions of reports, each with what its rows have in the decision's column.
    reports: Vec<(usize, String)>,
}

impl<'a, W: Write> Extended<'a, W> {
    pub fn new(out: W, layout: &Layout, table: &'a TestTable) -> io::Result<Self> {
        let additions = table.blocks.iter().map(|block| Addition::new(block, &table.sheets[block.sheet]));
        Ok(Self {
            book: book(out, layout, table)?,
            table,
            additions: additions.collect(),
            reports: Vec::new(),
        })
    }

    /// The block for a decision that has no rows yet: the last, if that has room, or else a new one.
    fn home(&mut self, report: &SuiteReport) -> usize {
        let has_room = |last: &Addition| {
            let lacks =
                report.head.inputs.iter().filter(|input| !last.inputs.contains_key(&input.name)).count();
            (last.decision.is_some() || last.is_vacant)
                && (lacks == 0 || last.inputs.len() + lacks <= MOST_SHARED)
        };
        if !self.additions.last().is_some_and(has_room) {
            let titles = vec!["decision".to_owned(), "id".to_owned()];
            self.additions.push(Addition { titles, decision: Some(0), id: Some(1), ..Addition::default() });
        }
        self.additions.len() - 1
    }

    fn write_sheet(&mut self, at: usize) -> io::Result<()> {
        let (table, sheet) = (self.table, &self.table.sheets[at]);
        let blocks: Vec<_> =
            (0..table.blocks.len()).filter(|&block| table.blocks[block].sheet == at).collect();
        // In delimited text, the title rows of a later sheet would be read as tests.
        if self.book.has_sheets() || table.sheets.len() == 1 {
            let end = blocks.first().map_or(sheet.rows.len(), |&block| table.titles(block).row);
            self.copy_rows(sheet, &sheet.rows[..end], 0)?;
        }
        for block in blocks {
            self.write_header(sheet, block, table.row(table.titles(block)))?;
            self.copy_rows(
                sheet,
                &sheet.rows[table.blocks[block].rows.clone()],
                self.additions[block].full_width(),
            )?;
            self.write_new_tests(sheet, block)?;
        }
        Ok(())
    }

    fn write_gap(&mut self, sheet: &Sheet, row: &Row) -> io::Result<()> {
        (0..row.gap.min(LONGEST_GAP))
            .try_for_each(|_| self.book.row(name(sheet), &vec![Cell::EMPTY; row.cells.len()]))
    }

    fn copy_rows(&mut self, sheet: &Sheet, rows: &[Row], width: usize) -> io::Result<()> {
        rows.iter().try_for_each(|row| {
            self.write_gap(sheet, row)?;
            self.book.row(name(sheet), &copy(row, width))
        })
    }

    fn write_header(&mut self, sheet: &Sheet, block: usize, titles: &Row) -> io::Result<()> {
        self.write_gap(sheet, titles)?;
        let addition = &self.additions[block];
        let mut header = copy(titles, addition.width);
        header.extend(addition.titles.iter().map(Cell::text));
        self.book.header(name(sheet), &header)
    }

    fn write_new_tests(&mut self, sheet: &Sheet, block: usize) -> io::Result<()> {
        let (addition, has_commas) = (&self.additions[block], sheet.marks.comma && !self.book.has_sheets());
        for (report, decision) in &addition.reports {
            for test in self.reports[*report].tests.iter().filter(|test| test.given.is_none()) {
                self.book.row(name(sheet), &addition.row(decision, test, has_commas))?;
            }
        }
        Ok(())
    }
}

/// Delimited text keeps the table's own habits, and its separator too unless the format changes.
fn book<W: Write>(mut out: W, layout: &Layout, table: &TestTable) -> io::Result<Book<W>> {
    let (Format::Csv | Format::Tsv, Dialect::Delimited { delimiter, has_mark, has_returns }) =
        (layout.format, table.dialect())
    else {
        return Ok(Book::new(out, layout));
    };
    let is_csv = Format::of_path(table.file().as_ref()) == Some(Format::Csv);
    let delimiter = match (layout.format, delimiter) {
        (Format::Tsv, _) => b'\t',
        (_, b'\t') if !is_csv => b',',
        _ => delimiter,
    };
    out.write_all(if has_mark { "\u{feff}".as_bytes() } else { b"" })?;
    Ok(Book::delimited(out, delimiter, has_returns))
}

fn name(sheet: &Sheet) -> &str {
    sheet.name.as_deref().unwrap_or(TESTS_SHEET)
}

impl<W: Write> Writer<SuiteReport> for Extended<'_, W> {
    fn write(&mut self, report: &SuiteReport) -> io::Result<()> {
        let (name, at) = (&report.head.name, self.reports.len());
        self.reports.push(report.clone());
        if report.given == Some(report.tests.len()) {
            return Ok(());
        }
        let last = self.table.rows_of(name).last().copied();
        let block = last.map_or_else(|| self.home(report), |row| row.block);
        let addition = &mut self.additions[block];
        addition.is_vacant = false;
        addition.make_room(report, self.table.needs_names);
        let theirs = last.map(|row| self.table.cell(row, Role::Decision)).filter(|cell| !cell.is_empty());
        addition.reports.push((at, theirs.unwrap_or(name).to_owned()));
        Ok(())
    }

    fn finish(mut self: Box<Self>, _: &[Problem]) -> io::Result<()> {
        let table = self.table;
        (0..table.sheets.len()).try_for_each(|sheet| self.write_sheet(sheet))?;
        for block in table.blocks.len()..self.additions.len() {
            let last = &table.sheets[table.blocks.last().map_or(0, |block| block.sheet)];
            self.write_header(last, block, &Row::default())?;
            self.write_new_tests(last, block)?;
        }
        for (at, report) in self.reports.iter().enumerate() {
            write_decision(&mut self.book, report, at == 0)?;
        }
        self.book.finish()
    }
}

impl Addition {
    fn new(block: &Block, sheet: &Sheet) -> Self {
        let rows = &sheet.rows[block.rows.start - 1..block.rows.end];
        Self {
            width: rows.iter().map(|row| row.cells.len()).max().unwrap_or(0),
            inputs: block.header.inputs.clone(),
            decision: block.header.column(Role::Decision),
            id: block.header.column(Role::Id),
            expected: block.header.column(Role::Expected),
            is_vacant: block.is_vacant,
            ..Self::default()
        }
    }

    fn full_width(&self) -> usize {
        self.width + self.titles.len()
    }

    fn row<'a>(&self, decision: &'a str, test: &'a TestReport, has_commas: bool) -> Vec<Cell<'a>> {
        let inputs =
            test.inputs.iter().map(|(input, value)| (Some(self.inputs[input]), marked(value, has_commas)));
        let roles = [
            (self.decision, Cell::text(decision)),
            (self.id, Cell::text(&test.id)),
            (self.expected, Cell::truth(test.expected)),
        ];
        let mut cells = vec![Cell::EMPTY; self.full_width()];
        for (column, cell) in inputs.chain(roles) {
            if let Some(column) = column {
                cells[column] = cell;
            }
        }
        cells
    }

    fn make_room(&mut self, report: &SuiteReport, needs_name: bool) {
        if self.decision.is_none() && needs_name {
            self.decision = Some(self.add("decision"));
        }
        for input in report.head.inputs.iter() {
            if !self.inputs.contains_key(&input.name) {
                let column = self.add(&input_title(&input.name));
                self.inputs.insert(input.name.clone(), column);
            }
        }
        if self.expected.is_none() {
            self.expected = Some(self.add("expected"));
        }
    }

    fn add(&mut self, title: &str) -> usize {
        self.titles.push(title.to_owned());
        self.full_width() - 1
    }
}

/// The cells of `row`, at least `width` of them. A workbook stores as a number only what reads back the same.
fn copy(row: &Row, width: usize) -> Vec<Cell<'_>> {
    let is_typed = |text: &str| {
        text.parse::<bool>().is_ok() || text.parse::<f64>().is_ok_and(|number| number.to_string() == text)
    };
    let mut cells: Vec<_> = row
        .cells
        .iter()
        .map(|text| if is_typed(text) { Cell::Typed(text.into()) } else { Cell::text(text) })
        .collect();
    cells.resize(width.max(cells.len()), Cell::EMPTY);
    cells
}

/// A new value, with the decimal mark of the rows around it.
fn marked(value: Spelling<'_>, has_commas: bool) -> Cell<'_> {
    match value {
        Spelling::F32(_) | Spelling::F64(_) if has_commas => Cell::typed(value.to_string().replace('.', ",")),
        _ => value_cell(value),
    }
}
