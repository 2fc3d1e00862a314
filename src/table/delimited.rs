//! CSV and TSV, with whichever separator the file uses.

use csv::{Reader, ReaderBuilder, StringRecord};

use super::escape::without_guard;
use super::sheet::Sheet;
use crate::Problem;

/// In rising order of preference: a file of semicolons may well have a comma on every line too.
const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];
const SAMPLE_ROWS: usize = 200;

/// The rows of `text`, and its separator.
pub(super) fn read(text: &str, file: &str) -> Result<(Sheet, u8), Problem> {
    let delimiter = DELIMITERS.into_iter().max_by_key(|&it| fitness(text, it)).unwrap_or(b',');
    let (mut reader, mut record) = (reader(text, delimiter), StringRecord::new());
    let mut lines = Lines { text: text.as_bytes(), at: 0, number: 1 };
    let mut sheet = Sheet::default();
    while reader.read_record(&mut record).map_err(|error| Problem::new(error.to_string()))? {
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let number = lines.number_at(start);
        if reader.position().byte() as usize == text.len() && runs_away(&record, text) {
            let problem = Problem::new("a quote that opens in this row is never closed");
            return Err(problem.help("close it, or remove it").at(file, Some(number)));
        }
        let has_guards = record.as_slice().contains('\'');
        sheet.push(
            number,
            if has_guards { record.iter().map(without_guard).collect() } else { compact(&record) },
        )?;
    }
    Ok((sheet, delimiter))
}

fn reader(text: &str, delimiter: u8) -> Reader<&[u8]> {
    ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

/// How many rows `delimiter` parts, and how many of those into as many cells as the next. A table of one
/// column has no separator to see, and is taken to have commas.
fn fitness(text: &str, delimiter: u8) -> (usize, usize, bool) {
    let rows = reader(text, delimiter).into_records().take(SAMPLE_ROWS).flatten();
    let widths: Vec<_> = rows.map(|record| record.len()).filter(|&width| width > 1).collect();
    let even = widths.windows(2).filter(|pair| pair[0] == pair[1]).count();
    (widths.len(), even, widths.is_empty() && delimiter == b',')
}

/// A copy without the spare room that the longest row so far has left in `record`.
fn compact(record: &StringRecord) -> StringRecord {
    let mut copy = StringRecord::with_capacity(record.as_slice().len(), record.len());
    copy.extend(record);
    copy
}

/// Whether the file's last record ends in a cell that has swallowed the rows after it.
fn runs_away(record: &StringRecord, text: &str) -> bool {
    record.iter().next_back().is_some_and(|cell| cell.contains(['\n', '\r']))
        && !text.trim_end().ends_with('"')
}

/// Counts lines of any kind of ending, which the reader does not.
struct Lines<'a> {
    text: &'a [u8],
    at: usize,
    number: usize,
}

impl Lines<'_> {
    /// The line of the first character at or after `start` that is no line ending.
    fn number_at(&mut self, start: usize) -> usize {
        while let Some(&byte) =
            self.text.get(self.at).filter(|byte| self.at < start || b"\r\n".contains(byte))
        {
            self.at += 1;
            self.number +=
                usize::from(byte == b'\n' || byte == b'\r' && self.text.get(self.at) != Some(&b'\n'));
        }
        self.number
    }
}
