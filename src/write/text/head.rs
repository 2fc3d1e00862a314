//! The top of every page: the decision and its domain. Also the lists of faults that pages share.

use faultcut_logic::{Input, Output, Type, quote_name};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Page, Tone, listed, shortened};
use crate::point::is_true_or_false;
use crate::report::{Faults, Head};

/// A page is for reading; the JSON has everything in full.
const LONGEST_FORMULA: usize = 1000;
const MOST_NAMES: usize = 12;
const MOST_ASSUMPTIONS: usize = 12;

impl Head {
    /// Writes the decision, its requirement, its inputs' types, its outputs, its assumptions and its notes.
    pub(super) fn show(&self, page: &mut Page) {
        page.heading(&self.name, &shortened(&self.expression, LONGEST_FORMULA));
        self.requirement.iter().for_each(|text| page.item(Tone::Plain, &shortened(text, LONGEST_FORMULA)));
        if let (Some(source), Some(file), Some(line)) = (&self.source, &self.file, self.line) {
            page.item(Tone::Plain, &format!("{file}:{line}: `{}`", shortened(source, LONGEST_FORMULA)));
        }
        if let Some(dnf) = self.dnf.as_ref().filter(|&dnf| *dnf != self.expression) {
            page.item(Tone::Plain, &format!("as an irredundant DNF: `{}`", shortened(dnf, LONGEST_FORMULA)));
        }
        for (ty, names) in self.types() {
            let names = listed(names.iter().map(|name| quote_name(name)), names.len(), MOST_NAMES);
            page.item(Tone::Faint, &format!("{names}: {ty}"));
        }
        for Output { name, ty, .. } in self.outputs.iter().filter(|_| !is_true_or_false(&self.outputs)) {
            let name = name.as_ref().map(|name| format!(" {}", quote_name(name))).unwrap_or_default();
            page.item(Tone::Faint, &format!("output{name}: {ty}"));
        }
        for assumption in self.assumptions.iter().take(MOST_ASSUMPTIONS) {
            page.item(Tone::Faint, &format!("assume {}", shortened(assumption, LONGEST_FORMULA)));
        }
        page.rest(self.assumptions.len(), MOST_ASSUMPTIONS);
        self.notes.iter().for_each(|note| page.item(Tone::Warning, note));
    }

    /// Each type in words, with the inputs that have it.
    pub(crate) fn types(&self) -> IndexMap<String, Vec<&str>, FxBuildHasher> {
        let mut by_type: IndexMap<_, Vec<&str>, _> = IndexMap::default();
        for input in self.inputs.iter() {
            by_type.entry(type_of(input)).or_default().push(&input.name);
        }
        by_type
    }
}

/// A number's range is spelt out even where the type implies it, since verdicts rest on it.
fn type_of(input: &Input) -> String {
    let range = match &input.ty {
        Type::Int(ty) if !ty.ranged => format!(" in {}..={}", ty.unit.spell(ty.low), ty.unit.spell(ty.high)),
        Type::Float(ty) if ty.range.is_none() && !ty.nan => ", any finite value".to_owned(),
        _ => String::new(),
    };
    format!("{}{range}{}", input.ty, if input.inferred { " (inferred)" } else { "" })
}

impl Faults {
    /// Lists up to `most`, and counts the rest.
    pub(super) fn show(&self, page: &mut Page, most: usize) {
        self.listed.iter().take(most).for_each(|fault| page.item(Tone::Plain, &fault.summary()));
        page.rest(self.count, self.listed.len().min(most));
    }
}
