//! Patching a worksheet's XML. New cells go only where there are none, so no cell moves and no formula,
//! comment or link has to follow one.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::io;

use quick_xml::escape::escape;
use roxmltree::Node;

use super::Patch;
use super::area::{Area, Growth, cell_name, position};
use super::xml::Editor;
use crate::write::tabular::rows::Cell;
use crate::write::tabular::workbook::{MOST_COLUMNS, MOST_ROWS, exact_number, is_exact_date};

/// By their numbers from 1, the rows of a sheet or the cells of a row.
type Numbered<'a> = BTreeMap<usize, Node<'a, 'a>>;

struct Worksheet<'a, 'c> {
    rows: Numbered<'a>,
    merged: Vec<Area>,
    /// The last row with anything in it, new cells included.
    end: usize,
    /// By row and column, each new cell and its style.
    new: BTreeMap<usize, BTreeMap<usize, (Cell<'c>, Style<'a>)>>,
}

/// The style that a new cell takes over from one of the user's.
#[derive(Clone, Copy)]
struct Style<'a> {
    id: Option<&'a str>,
    /// Whether that cell holds no text. If it is in a column of dates, the style is then one that shows a date.
    is_numeric: bool,
}

impl<'a> Style<'a> {
    fn of(cell: Option<&Node<'a, 'a>>) -> Self {
        let id = cell.and_then(|cell| cell.attribute("s"));
        let is_numeric =
            cell.is_some_and(|it| is_taken(it) && matches!(it.attribute("t"), None | Some("n" | "d")));
        Self { id, is_numeric: is_numeric && id.is_some() }
    }
}

/// Applies the patches of one sheet, and tells how its blocks grew.
pub(super) fn patch<'c>(xml: &mut Editor, patches: &'c [Patch]) -> io::Result<Vec<Growth<'c>>> {
    let data = xml.all("sheetData").next().ok_or_else(|| io::Error::other("a sheet has no cells"))?;
    let rows = numbered(data, "row", |number| number.parse().ok());
    let merged: Vec<_> = xml.all("mergeCell").filter_map(|it| Area::parse(it.attribute("ref")?)).collect();
    let end = rows.iter().rfind(|(_, row)| cells(**row).values().any(is_taken)).map(|(&number, _)| number);
    let end = merged.iter().map(|area| area.bottom).chain(end).max().unwrap_or(0);
    let mut sheet = Worksheet { rows, merged, end, new: BTreeMap::new() };
    // The last block goes first, since rows that do not fit under an earlier one go after it.
    let (last, others): (Vec<_>, Vec<_>) = patches.iter().partition(|patch| is_last(patch));
    let growths = last.into_iter().chain(others).filter_map(|patch| sheet.place(patch).transpose());
    let growths = growths.collect::<io::Result<Vec<_>>>()?;
    sheet.write(xml, data);
    for (element, attribute, widens) in [
        ("autoFilter", "ref", true),
        ("conditionalFormatting", "sqref", false),
        ("dataValidation", "sqref", false),
    ] {
        for node in xml.all(element).filter(|node| node.has_attribute(attribute)) {
            let grown =
                |area: &str| growths.iter().find_map(|it| it.grown(area, widens)).unwrap_or(area.to_owned());
            let areas: Vec<_> = node.attribute(attribute).unwrap_or("").split(' ').map(grown).collect();
            xml.set(node, attribute, &escape(areas.join(" ")));
        }
    }
    Ok(growths)
}

/// Whether its block has the sheet's last value.
fn is_last(Patch { sheet, rows, .. }: &Patch) -> bool {
    let all = sheet.transposed.as_ref().unwrap_or(&sheet.rows);
    rows.last().zip(all.last()).is_some_and(|(ours, last)| ours.number == last.number)
}

impl<'a, 'c> Worksheet<'a, 'c> {
    /// Puts the new rows right under the last test if there is room, and otherwise at the end of the sheet,
    /// where they need their header again unless their block is the last.
    fn place(&mut self, patch: &'c Patch) -> io::Result<Option<Growth<'c>>> {
        let Some(header) = patch.rows.first() else {
            return self.put(self.end + 2, &patch.below, None).map(|()| None);
        };
        for (row, new) in patch.rows.iter().zip(&patch.right) {
            let style = Style::of(
                self.rows.get(&row.number).and_then(|&row| cells(row).remove(&patch.column)).as_ref(),
            );
            self.put_row(row.number, patch.column + 1, new, |_| style)?;
        }
        let (after, count, is_last) = (patch.after.number, patch.below.len(), is_last(patch));
        let model = (after > header.number).then_some(after);
        let used =
            patch.below.iter().filter_map(|cells| cells.iter().rposition(|it| !it.as_str().is_empty()));
        let right = used.map(|at| at + 1).chain([header.cells.len()]).max().unwrap_or(1);
        // Another block may stand beside these columns, and must not start above the new rows.
        let room = Area::new((after + 1, 1), (after + count, if is_last { right } else { MOST_COLUMNS }));
        let fits = count == 0 || self.is_free(room);
        if !fits && !is_last {
            let titles =
                (0..patch.column).map(|at| Cell::text(header.cell(at))).chain(patch.right[0].iter().cloned());
            self.put(self.end + 2, &[titles.collect()], Some(header.number))?;
        }
        self.put(if fits { after + 1 } else { self.end + 1 }, &patch.below, model)?;
        let block = Area::new((header.number, 1), (after, patch.column));
        Ok(Some(Growth { block, rows: if fits { count } else { 0 }, titles: &patch.right[0] }))
    }

    fn is_free(&self, area: Area) -> bool {
        let mut rows = self.rows.range(area.top..=area.bottom);
        !self.merged.iter().any(|merged| merged.meets(area))
            && !rows.any(|(_, &row)| cells(row).range(area.left..=area.right).any(|(_, it)| is_taken(it)))
    }

    /// Adds `rows` from row `top` down, in the styles of the row `model`.
    fn put(&mut self, top: usize, rows: &[Vec<Cell<'c>>], model: Option<usize>) -> io::Result<()> {
        let model =
            model.and_then(|number| self.rows.get(&number)).map(|&row| cells(row)).unwrap_or_default();
        let style = |column| Style::of(model.get(&column));
        rows.iter().zip(top..).try_for_each(|(cells, row)| self.put_row(row, 1, cells, style))
    }

    fn put_row(
        &mut self,
        row: usize,
        left: usize,
        new: &[Cell<'c>],
        style: impl Fn(usize) -> Style<'a>,
    ) -> io::Result<()> {
        let old = self.rows.get(&row).map(|&row| cells(row)).unwrap_or_default();
        for (cell, column) in new.iter().zip(left..) {
            let (place, is_blank) = (Area::new((row, column), (row, column)), cell.as_str().is_empty());
            if is_blank && (old.contains_key(&column) || style(column).id.is_none()) {
                continue;
            }
            if row > MOST_ROWS || column > MOST_COLUMNS {
                return Err(io::Error::other("the sheet is full"));
            }
            if !is_blank
                && (old.get(&column).is_some_and(is_taken) || self.merged.iter().any(|it| it.meets(place)))
            {
                let name = cell_name(row, column, "");
                return Err(io::Error::other(format!(
                    "cell {name} is needed for the new tests, and is taken"
                )));
            }
            let (own, style) = (Style::of(old.get(&column)), style(column));
            let style = if own.id.is_none() || style.is_numeric && is_exact_date(cell.as_str()) {
                style
            } else {
                own
            };
            self.new.entry(row).or_default().insert(column, (cell.clone(), style));
            self.end = self.end.max(row);
        }
        Ok(())
    }

    fn write(&self, xml: &mut Editor, data: Node) {
        let x = xml.prefix(data);
        for (&row, new) in &self.new {
            let spelt = new.iter().map(|(&column, (cell, style))| {
                (column, cell_xml(x, &cell_name(row, column, ""), cell, *style))
            });
            let Some(&node) = self.rows.get(&row) else {
                let cells: String = spelt.map(|(_, cell)| cell).collect();
                xml.insert(data, before(&self.rows, row), &format!("<{x}row r=\"{row}\">{cells}</{x}row>"));
                continue;
            };
            // This is only a hint at which columns the row has, and would now be wrong.
            node.attribute_node("spans")
                .into_iter()
                .for_each(|spans| xml.replace(spans.range(), String::new()));
            let old = cells(node);
            if old.is_empty() {
                xml.insert(node, None, &spelt.map(|(_, cell)| cell).collect::<String>());
                continue;
            }
            spelt.for_each(|(column, cell)| match old.get(&column) {
                Some(blank) => xml.replace(blank.range(), cell),
                None => xml.insert(node, before(&old, column), &cell),
            });
        }
        let right =
            self.new.values().filter_map(|cells| cells.keys().next_back().copied()).max().unwrap_or(1);
        for node in xml.all("dimension") {
            let Some(old) = node.attribute("ref").and_then(Area::parse) else { continue };
            let area = Area { bottom: old.bottom.max(self.end), right: old.right.max(right), ..old };
            xml.set(node, "ref", &area.name(""));
        }
    }
}

/// A row or cell that does not give its place follows the one before it.
fn numbered<'a>(parent: Node<'a, 'a>, name: &str, parse: impl Fn(&str) -> Option<usize>) -> Numbered<'a> {
    let children = parent.children().filter(|child| child.tag_name().name() == name);
    let numbered = children.scan(0usize, |number, child| {
        *number = child.attribute("r").and_then(&parse).unwrap_or(number.saturating_add(1));
        Some((*number, child))
    });
    numbered.collect()
}

fn cells<'a>(row: Node<'a, 'a>) -> Numbered<'a> {
    numbered(row, "c", |name| Some(position(name)?.1))
}

fn before<'a>(siblings: &Numbered<'a>, number: usize) -> Option<Node<'a, 'a>> {
    siblings.range(..number).next_back().map(|(_, &node)| node)
}

/// Whether a cell has more than a style. It may look empty and still hold a formula.
fn is_taken(cell: &Node) -> bool {
    cell.children().any(|child| child.is_element())
}

fn cell_xml(x: &str, name: &str, cell: &Cell, style: Style) -> String {
    let (text, is_typed) = (cell.as_str(), matches!(cell, Cell::Typed(_)));
    let (kind, value) = match text.parse::<bool>() {
        _ if text.is_empty() => ("n", String::new()),
        Ok(truth) if is_typed => ("b", format!("<{x}v>{}</{x}v>", u8::from(truth))),
        _ if is_typed && exact_number(text).is_some() => ("n", format!("<{x}v>{text}</{x}v>")),
        _ if is_typed && style.is_numeric && is_exact_date(text) => ("d", format!("<{x}v>{text}</{x}v>")),
        _ => ("inlineStr", format!("<{x}is><{x}t xml:space=\"preserve\">{}</{x}t></{x}is>", escaped(text))),
    };
    let style = style.id.map(|style| format!(" s=\"{}\"", escape(style))).unwrap_or_default();
    format!("<{x}c r=\"{name}\"{style} t=\"{kind}\">{value}</{x}c>")
}

/// Text as a workbook holds it, where `_x000D_` stands for a character that XML would lose or refuse.
pub(super) fn escaped(text: &str) -> String {
    let mut out = String::new();
    for (at, c) in text.char_indices() {
        let looks_escaped = text[at..].starts_with("_x") && text.as_bytes().get(at + 6) == Some(&b'_');
        match looks_escaped || c.is_ascii_control() && c != '\n' || matches!(c, '\u{fffe}' | '\u{ffff}') {
            true => _ = write!(out, "_x{:04X}_", u32::from(c)),
            false => out.push(c),
        }
    }
    escape(out).into_owned()
}
