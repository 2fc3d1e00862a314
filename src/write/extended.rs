//! The user's table as it was, with new tests after the rows of their decisions' blocks.
//!
//! Every row and column is kept, whoever it belongs to. A block gains a column only for what its new tests
//! could not otherwise say.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::rows::{Book, Cell};
use super::suites::{MOST_SHARED, TESTS_SHEET, value_cell, write_decision};
use super::{Format, Layout, Writer};
use crate::report::{Spelling, SuiteReport};
use crate::table::{Role, Row, input_title};
use crate::{Dialect, Problem, TestTable};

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
    pub fn new(mut out: W, layout: &Layout, table: &'a TestTable) -> io::Result<Self> {
        let book = match (layout.format, table.dialect()) {
            (Format::Xlsx, _) | (_, Dialect::Workbook | Dialect::Json) => Book::new(out, layout),
            (format, Dialect::Delimited { delimiter, has_mark }) => {
                out.write_all(if has_mark { "\u{feff}".as_bytes() } else { b"" })?;
                if format == Format::Csv && delimiter == b';' {
                    Book::delimited(out, delimiter)
                } else {
                    Book::new(out, layout)
                }
            }
        };
        let additions = table.blocks.iter().map(|block| Addition {
            width: table.sheets[block.sheet].rows[block.rows.start - 1..block.rows.end]
                .iter()
                .map(|row| row.cells.len())
                .max()
                .unwrap_or(0),
            inputs: block.header.inputs.clone(),
            decision: block.header.column(Role::Decision),
            id: block.header.column(Role::Id),
            expected: block.header.column(Role::Expected),
            is_vacant: block.is_vacant,
            ..Addition::default()
        });
        Ok(Self { book, table, additions: additions.collect(), reports: Vec::new() })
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
        let name = sheet.name.as_deref().unwrap_or(TESTS_SHEET);
        let blocks: Vec<_> =
            (0..table.blocks.len()).filter(|&block| table.blocks[block].sheet == at).collect();
        // In delimited text, the title rows of a later sheet would be read as tests.
        if self.book.has_sheets() || table.sheets.len() == 1 {
            let end = blocks.first().map_or(sheet.rows.len(), |&block| table.titles(block).row);
            sheet.rows[..end].iter().try_for_each(|row| self.book.row(name, &copy(row, 0)))?;
        }
        for block in blocks {
            self.write_block(
                name,
                block,
                table.row(table.titles(block)),
                &sheet.rows[table.blocks[block].rows.clone()],
                sheet.marks.comma,
            )?;
        }
        Ok(())
    }

    fn write_block(
        &mut self,
        sheet: &str,
        block: usize,
        titles: &Row,
        rows: &[Row],
        has_commas: bool,
    ) -> io::Result<()> {
        let addition = &self.additions[block];
        let width = addition.width + addition.titles.len();
        let mut header = copy(titles, addition.width);
        header.extend(addition.titles.iter().map(Cell::text));
        self.book.header(sheet, &header)?;
        rows.iter().try_for_each(|row| self.book.row(sheet, &copy(row, width)))?;
        let has_commas = has_commas && !self.book.has_sheets();
        for (report, name) in &addition.reports {
            for test in self.reports[*report].tests.iter().filter(|test| test.given.is_none()) {
                let mut cells = vec![Cell::EMPTY; width];
                test.inputs
                    .iter()
                    .for_each(|(input, value)| cells[addition.inputs[input]] = marked(value, has_commas));
                let roles = [
                    (addition.decision, Cell::text(name)),
                    (addition.id, Cell::text(&test.id)),
                    (addition.expected, Cell::truth(test.expected)),
                ];
                roles.into_iter().for_each(|(column, cell)| {
                    column.into_iter().for_each(|column| cells[column] = cell.clone())
                });
                self.book.row(sheet, &cells)?;
            }
        }
        Ok(())
    }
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
        let last = table.blocks.last().map(|block| &table.sheets[block.sheet]);
        let (sheet, has_commas) = last
            .map_or((TESTS_SHEET, false), |it| (it.name.as_deref().unwrap_or(TESTS_SHEET), it.marks.comma));
        for block in table.blocks.len()..self.additions.len() {
            self.write_block(sheet, block, &Row::default(), &[], has_commas)?;
        }
        for (at, report) in self.reports.iter().enumerate() {
            write_decision(&mut self.book, report, at == 0)?;
        }
        self.book.finish()
    }
}

impl Addition {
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
        self.width + self.titles.len() - 1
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
