//! faultcut's own JSON, as the rows that its CSV would have.

use std::borrow::Cow;

use csv::StringRecord;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::Problem;
use crate::input::table::FORMAT_VERSION;
use crate::input::table::escape::text_cell;
use crate::input::table::sheet::{Row, Sheet};
use crate::input::table::title::input_title;

#[derive(Deserialize)]
struct Document<'a> {
    format_version: Option<u32>,
    #[serde(borrow)]
    decisions: Vec<Suite<'a>>,
}

#[derive(Deserialize)]
struct Suite<'a> {
    #[serde(default)]
    name: String,
    #[serde(borrow)]
    tests: Vec<Test<'a>>,
}

/// Values stay as they were spelt, so that no integer passes through a float.
#[derive(Deserialize)]
struct Test<'a> {
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    #[serde(borrow)]
    inputs: IndexMap<String, &'a RawValue, FxBuildHasher>,
    #[serde(default)]
    open: Vec<String>,
    #[serde(borrow)]
    expected: Option<&'a RawValue>,
    #[serde(borrow)]
    actual: Option<&'a RawValue>,
    #[serde(default)]
    other: IndexMap<String, String, FxBuildHasher>,
}

pub(super) fn read(text: &str, file: &str) -> Result<Sheet, Problem> {
    let document: Document = serde_json::from_str(text).map_err(|error| {
        let problem = Problem::new(format!("this is not JSON as `generate` writes it: {error}"));
        problem.at(file, Some(error.line()))
    })?;
    if let Some(version) = document.format_version.filter(|&version| version != FORMAT_VERSION) {
        return Err(Problem::new(format!(
            "the JSON has format_version {version}, and faultcut reads {FORMAT_VERSION}"
        )));
    }
    let (mut sheet, mut header) = (Sheet::default(), StringRecord::new());
    let tests =
        document.decisions.iter().flat_map(|suite| suite.tests.iter().map(move |test| (&suite.name, test)));
    for (number, (decision, test)) in (1..).zip(tests) {
        let (titles, cells) = test.columns(decision).unzip::<_, _, Vec<_>, Vec<_>>();
        if header != titles {
            header = titles.into();
            sheet.push(Row::new(number, header.clone()))?;
        }
        sheet.push(Row::new(number, cells.into()))?;
    }
    Ok(sheet)
}

impl Test<'_> {
    /// Each column's title and cell.
    fn columns<'a>(&'a self, decision: &'a str) -> impl Iterator<Item = (String, String)> {
        let inputs = self.inputs.iter().map(|(name, value)| {
            let cell = if self.open.contains(name) { "-".to_owned() } else { value_cell(Some(value)) };
            (input_title(name).into_owned(), cell)
        });
        let column = |title: &str, cell: &str| (title.to_owned(), cell.to_owned());
        [column("decision", decision), column("id", &cell(self.id))]
            .into_iter()
            .chain(inputs)
            .chain(
                by_output("expected", self.expected)
                    .unwrap_or_else(|| vec![column("expected", &value_cell(self.expected))]),
            )
            .chain(by_output("actual", self.actual).into_iter().flatten())
            .chain(
                self.actual
                    .filter(|it| !it.get().starts_with('{'))
                    .map(|it| column("actual", &cell(Some(it)))),
            )
            .chain(self.other.iter().map(move |(title, text)| column(title, text)))
    }
}

/// A column for each output, if `outcome` is an object. Their titles start with `role`.
fn by_output(role: &str, outcome: Option<&RawValue>) -> Option<Vec<(String, String)>> {
    let object = outcome?.get();
    let outputs: IndexMap<String, &RawValue, FxBuildHasher> =
        object.starts_with('{').then(|| serde_json::from_str(object).ok())??;
    Some(
        outputs
            .into_iter()
            .map(|(name, value)| (format!("{role} {name}"), value_cell(Some(value))))
            .collect(),
    )
}

/// The cell from which a value reads back, whatever string it is.
fn value_cell(value: Option<&RawValue>) -> String {
    match cell(value) {
        text if value.is_some_and(|it| it.get().starts_with('"')) => text_cell(&text).into_owned(),
        other => other.into_owned(),
    }
}

/// `null` is an empty cell.
fn cell(value: Option<&RawValue>) -> Cow<'_, str> {
    match value.map_or("", RawValue::get) {
        "null" => "".into(),
        text if text.starts_with('"') => serde_json::from_str(text).map_or(text.into(), Cow::Owned),
        text => text.into(),
    }
}
