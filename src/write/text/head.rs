//! The top of every page: the decision and its domain. Also the lists of faults that pages share.

use faultcut_logic::{Definition, Input, Output, Type, quote_name};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Page, Tone, first, listed, shortened};
use crate::report::{Faults, Head};

/// A page is for reading; the JSON has everything in full.
const LONGEST_FORMULA: usize = 1000;
const MOST_NAMES: usize = 12;
const MOST_DEFINITIONS: usize = 20;
const MOST_ASSUMPTIONS: usize = 12;

impl Head {
    /// Writes the decision, its requirement, its inputs' types, its outputs, its assumptions and its notes.
    pub(super) fn show(&self, page: &mut Page) {
        let has_several = self.outputs.len() > 1;
        page.heading(
            &self.name,
            &shortened(if has_several { "" } else { &self.expression }, LONGEST_FORMULA),
        );
        self.requirement.iter().for_each(|text| page.item(Tone::Plain, &shortened(text, LONGEST_FORMULA)));
        if !self.decision.is_formula() {
            self.show_values(page);
        }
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
        for Output { name, ty, .. } in self.outputs.iter().filter(|output| output.ty != Type::Bool) {
            // The type of a float that is worked out allows every value, which says nothing.
            let ty = if let Type::Float(ty) = ty { ty.format.to_string() } else { ty.to_string() };
            page.item(
                Tone::Faint,
                &format!("{}: {ty} (output)", quote_name(name.as_deref().unwrap_or("expected"))),
            );
        }
        for assumption in self.assumptions.iter().take(MOST_ASSUMPTIONS) {
            page.item(Tone::Faint, &format!("assume {}", shortened(assumption, LONGEST_FORMULA)));
        }
        page.rest(self.assumptions.len(), MOST_ASSUMPTIONS);
        self.notes.iter().for_each(|note| page.item(Tone::Warning, note));
    }

    /// Writes several outputs, of which those of one set of rules share their text, and the names that they use.
    fn show_values(&self, page: &mut Page) {
        for run in self.outputs.chunk_by(|a, b| a.text == b.text).filter(|_| self.outputs.len() > 1) {
            let names =
                listed(run.iter().flat_map(|it| &it.name).map(|it| quote_name(it)), run.len(), MOST_NAMES);
            page.item(
                Tone::Plain,
                &format!("output {names}: `{}`", shortened(&run[0].text, LONGEST_FORMULA)),
            );
        }
        let mut definitions = Vec::from_iter(&self.decision.graph.definitions);
        definitions.sort_by_key(|definition| definition.line);
        for Definition { name, text, .. } in first(&definitions, MOST_DEFINITIONS) {
            page.item(Tone::Plain, &format!("{} = `{}`", quote_name(name), shortened(text, LONGEST_FORMULA)));
        }
        page.rest(definitions.len(), MOST_DEFINITIONS);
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
