//! The values of an Excel workbook, read a cell at a time so that a stray far-off cell costs nothing.

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{DataRef, Dimensions, Reader, SheetType, Xlsx, XlsxError};
use csv::StringRecord;

use super::sheet::Sheet;
use super::{ABOUT_SHEET, DECISIONS_SHEET};
use crate::Problem;

/// A workbook is compressed, so its size does not bound what it holds. Each cell counts its text and
/// [`CELL_BYTES`].
const MOST_BYTES: usize = 1 << 29;
const CELL_BYTES: usize = 8;

type Book<'a> = Xlsx<Cursor<&'a [u8]>>;

/// Every worksheet, but for those in which our own workbooks make their claims.
pub(super) fn read(bytes: &[u8]) -> Result<Vec<Sheet>, Problem> {
    let mut book = Book::new(Cursor::new(bytes)).map_err(unreadable)?;
    let worksheets = book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<String> = worksheets.map(|sheet| sheet.name.clone()).collect();
    let mut room = MOST_BYTES;
    let theirs = names.into_iter().filter(|name| name != ABOUT_SHEET && name != DECISIONS_SHEET);
    theirs.map(|name| read_sheet(&mut book, name, &mut room)).collect()
}

fn read_sheet(book: &mut Book, name: String, room: &mut usize) -> Result<Sheet, Problem> {
    let mut merges = Merges::new(book.merge_cells_by_sheet_name(&name).map_err(unreadable)?);
    let mut cells = book.worksheet_cells_reader(&name).map_err(unreadable)?;
    let mut sheet = Sheet { name: Some(name), ..Sheet::default() };
    let (mut current, mut texts) = (0, BTreeMap::new());
    loop {
        let cell = cells.next_cell_with_formula().map_err(unreadable)?;
        if !texts.is_empty() && cell.as_ref().is_none_or(|cell| cell.pos.0 != current) {
            merges.apply(current, &mut texts);
            sheet.push(current as usize + 1, record(&std::mem::take(&mut texts), room)?)?;
        }
        let Some(cell) = cell else { return Ok(sheet) };
        current = cell.pos.0;
        if let Some(text) = text(cell.value, cell.formula) {
            texts.insert(cell.pos.1, text);
        }
    }
}

fn record(texts: &BTreeMap<u32, String>, room: &mut usize) -> Result<StringRecord, Problem> {
    let width = texts.last_key_value().map_or(0, |(&column, _)| column as usize + 1);
    let size = width * CELL_BYTES + texts.values().map(String::len).sum::<usize>();
    *room = room.checked_sub(size).ok_or_else(|| {
        Problem::new(format!("the workbook unpacks to more than the limit of {} MiB", MOST_BYTES >> 20))
            .help("split it")
    })?;
    Ok((0..width as u32).map(|column| texts.get(&column).map_or("", String::as_str)).collect())
}

/// A formula that was never calculated shows as itself, so that it is not taken for an empty cell.
fn text(value: DataRef, formula: Option<String>) -> Option<String> {
    Some(match value {
        DataRef::Empty => format!("={}", formula?),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) if number.fract() == 0.0 && number.abs() < super::number::EXACT => {
            number.to_string()
        }
        DataRef::Float(number) if number.abs() >= super::number::EXACT => format!("{number:e}"),
        DataRef::Float(number) => format!("{number:?}"),
        DataRef::SharedString(text) => text.to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text,
        DataRef::Error(error) => error.to_string(),
        DataRef::DateTime(moment) => {
            let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
            let time = format!(" {hour:02}:{minute:02}:{second:02}");
            format!("{year}-{month:02}-{day:02}{}", if moment.as_f64().fract() == 0.0 { "" } else { &time })
        }
    })
}

/// Cells merged down a column: each row that one spans has its value.
struct Merges {
    /// The last row of each, by its first cell.
    ends: BTreeMap<(u32, u32), u32>,
    /// By column, the value and the last row of the one in force.
    open: BTreeMap<u32, (String, u32)>,
}

impl Merges {
    fn new(regions: Vec<Dimensions>) -> Self {
        Self { ends: regions.into_iter().map(|it| (it.start, it.end.0)).collect(), open: BTreeMap::new() }
    }

    fn apply(&mut self, row: u32, texts: &mut BTreeMap<u32, String>) {
        self.open.retain(|_, (_, end)| row <= *end);
        for (&(_, column), &end) in self.ends.range((row, 0)..=(row, u32::MAX)) {
            self.open.extend(texts.get(&column).map(|text| (column, (text.clone(), end))));
        }
        texts.extend(self.open.iter().map(|(&column, (text, _))| (column, text.clone())));
    }
}

fn unreadable(error: XlsxError) -> Problem {
    Problem::new(format!("cannot read the workbook: {error}"))
        .help("save it as .xlsx with no password, or as CSV")
}
