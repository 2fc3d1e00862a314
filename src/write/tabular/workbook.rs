//! Excel workbooks, written a row at a time in constant memory.

use faultcut_logic::Unit;
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Worksheet, XlsxError};
use rustc_hash::FxHashMap;

use super::rows::Cell;
use crate::Provenance;
use crate::input::table::ABOUT_SHEET;
use crate::words::shortened;

/// Excel's limits on a sheet's rows and columns, a cell's characters and a number's significant digits.
pub(super) const MOST_ROWS: usize = 1_048_576;
pub(super) const MOST_COLUMNS: usize = 16_384;
const MOST_CHARACTERS: usize = 32_767;
const MOST_DIGITS: usize = 15;

#[derive(Default)]
pub(crate) struct Workbook {
    book: rust_xlsxwriter::Workbook,
    sheets: FxHashMap<String, Sheet>,
}

/// A run of rows, which goes on in another worksheet when one is full.
#[derive(Default)]
struct Sheet {
    worksheet: usize,
    /// How many it has, in all its worksheets.
    rows: usize,
    titles: Vec<Cell<'static>>,
}

impl Workbook {
    /// Adds a row to the sheet called `name`, which is added if it is new.
    pub fn add(&mut self, name: &str, cells: &[Cell], is_header: bool) -> Result<(), XlsxError> {
        let sheet = self.sheets.entry(name.to_owned()).or_default();
        let (full, row) = (sheet.rows / MOST_ROWS, (sheet.rows % MOST_ROWS) as u32);
        if row == 0 {
            sheet.worksheet = self.book.worksheets().len();
            let name = if full == 0 { name.to_owned() } else { format!("{name} {}", full + 1) };
            self.book.add_worksheet_with_constant_memory()?.set_name(name)?;
        }
        let worksheet = self.book.worksheet_from_index(sheet.worksheet)?;
        sheet.rows += 1;
        if is_header {
            sheet.titles = cells.iter().map(|title| Cell::text(title.as_str().to_owned())).collect();
            put_header(worksheet, row, &sheet.titles)
        } else if row == 0 && full > 0 {
            sheet.rows += 1;
            put_header(worksheet, 0, &sheet.titles)?;
            put(worksheet, 1, cells, None)
        } else {
            put(worksheet, row, cells, None)
        }
    }

    /// The file, with one more sheet that says how it was made.
    pub fn finish(mut self, provenance: &Provenance) -> Result<Vec<u8>, XlsxError> {
        self.add(ABOUT_SHEET, &[provenance.name, provenance.version].map(Cell::text), true)?;
        self.book.worksheet_from_name(ABOUT_SHEET)?.set_column_width(0, 16)?.set_column_width(1, 70)?;
        let mut add = |key: &str, value: &str| self.add(ABOUT_SHEET, &[key, value].map(Cell::text), false);
        add("command", &provenance.command)?;
        provenance.options.iter().try_for_each(|(option, value)| add(option, value))?;
        add("input SHA-256", &provenance.input_sha256)?;
        // A fixed date keeps the bytes the same from run to run.
        let date = ExcelDateTime::from_ymd(2000, 1, 1)?;
        self.book.set_properties(&DocProperties::new().set_creation_datetime(&date));
        self.book.save_to_buffer()
    }
}

/// A header at the top of a worksheet stays in view, and sets the widths of the columns.
fn put_header(sheet: &mut Worksheet, row: u32, titles: &[Cell]) -> Result<(), XlsxError> {
    if row == 0 {
        for (column, title) in (0..).zip(titles) {
            sheet.set_column_width(column, (title.as_str().chars().count() + 3).clamp(12, 40) as f64)?;
        }
        sheet.set_freeze_panes(1, 0)?;
    }
    put(sheet, row, titles, Some(&Format::new().set_bold()))
}

fn put(sheet: &mut Worksheet, row: u32, cells: &[Cell], format: Option<&Format>) -> Result<(), XlsxError> {
    for (column, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.as_str().is_empty()) {
        let column = u16::try_from(column).unwrap_or(u16::MAX);
        let text = || shortened(cell.as_str(), MOST_CHARACTERS);
        match (cell, format) {
            (_, Some(format)) => sheet.write_string_with_format(row, column, text(), format),
            (Cell::Typed(it), _) if let Ok(truth) = it.parse() => sheet.write_boolean(row, column, truth),
            (Cell::Typed(it), _) if let Some(it) = exact_number(it) => sheet.write_number(row, column, it),
            (Cell::Typed(it), _) if is_exact_date(it) => {
                let format = Format::new().set_num_format("yyyy-mm-dd");
                sheet.write_date_with_format(row, column, ExcelDateTime::parse_from_str(it)?, &format)
            }
            _ => sheet.write_string(row, column, text()),
        }?;
    }
    Ok(())
}

/// The number that `text` spells, if a spreadsheet would keep it exactly: it has no NaN, infinity, negative
/// zero or subnormal, and rounds to 15 digits.
pub(super) fn exact_number(text: &str) -> Option<f64> {
    let number: f64 = text.parse().ok()?;
    let mantissa = text.split('e').next()?.trim_start_matches(['-', '0', '.']);
    let digits = mantissa.bytes().filter(u8::is_ascii_digit).count();
    (digits <= MOST_DIGITS && (number.is_normal() || number.to_bits() == 0)).then_some(number)
}

/// Whether `text` spells a date that spreadsheets agree on. Excel has none before 1900, and takes that for a leap
/// year.
pub(super) fn is_exact_date(text: &str) -> bool {
    Unit::Date.parse(text).is_some() && text >= "1900-03-01"
}
