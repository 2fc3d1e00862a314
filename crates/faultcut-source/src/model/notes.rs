//! Says in words what a model takes for granted.

use indexmap::IndexSet;

use super::lower::Lowering;
use super::place::{Place, Sort};
use super::render::type_text;
use crate::language::Family;

impl Lowering<'_, '_> {
    pub fn notes(&self) -> Vec<String> {
        let places: Vec<&Place> = self.inputs().iter().map(|id| &self.places.all[*id]).collect();
        let named = |wanted: &dyn Fn(&Place) -> bool| -> Vec<String> {
            places.iter().filter(|place| wanted(place)).map(|place| format!("`{}`", place.name)).collect()
        };
        let is_unbounded = |place: &Place| {
            self.family() == Family::Python
                && place.is_typed
                && matches!(place.number, Some(Sort::Int(kind)) if kind.bits == 64)
        };
        let lists = [
            ("types", places.iter().filter_map(|place| self.guessed_type(place)).collect()),
            ("values", self.granted.iter().cloned().collect::<IndexSet<_>>().into_iter().collect()),
            ("free to take any value", named(&|place| place.is_unmodelled)),
            ("the same at each read", named(&|place| place.trace.doubtful && place.reads > 1)),
            ("true when not null", named(&|place| place.is_pointer && place.number.is_none())),
            ("within 64 bits", named(&is_unbounded)),
        ];
        let lists = lists.into_iter().filter(|(_, items): &(_, Vec<String>)| !items.is_empty());
        lists.map(|(heading, items)| format!("{heading}: {}", items.join(", "))).collect()
    }

    fn guessed_type(&self, place: &Place) -> Option<String> {
        let ty = match &place.number {
            _ if place.is_typed => return None,
            Some(sort) => type_text(sort),
            None if place.as_text => "a string or a name".to_owned(),
            None if place.as_truth && self.family() != Family::Rust => "bool".to_owned(),
            None => return None,
        };
        Some(format!("`{}` is {ty}", place.name))
    }
}
