//! Which assumptions bear on a decision: its cone of influence, which is those that share an input with it,
//! directly or through others. An index by input keeps the cost of a decision to that of its own cone.

use std::cell::Cell;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::Expansion;
use super::scope::Scope;
use crate::spec::ast::{Body, Symbol};
use crate::spec::error::{Result, Span};
use crate::spec::limits::Limit;

pub struct Assumed<'a> {
    pub body: &'a Body,
    pub line: usize,
    /// Whether it has been in the cone of some decision.
    pub used: Cell<bool>,
    size: usize,
    inputs: Vec<Symbol>,
}

impl<'a> Scope<'a> {
    pub(super) fn assume(&mut self, body: &'a Body, line: usize) -> Result<()> {
        let mut expansion = Expansion::new(true);
        expansion.add_assumption(body, self)?;
        let inputs: Vec<Symbol> = expansion.inputs.into_keys().collect();
        inputs.iter().for_each(|&input| self.assumed_of.entry(input).or_default().push(self.assumed.len()));
        self.assumed.push(Assumed {
            body,
            line,
            used: Cell::new(false),
            size: expansion.nodes.len(),
            inputs,
        });
        Ok(())
    }

    /// `first` and the assumptions that are tied to it or to the inputs of `expansion`, in the order of the
    /// text. If they are too many, the error is at `span`.
    pub fn cone(
        &'a self,
        first: Option<&'a Assumed>,
        expansion: &Expansion,
        span: Span,
    ) -> Result<Vec<&'a Assumed<'a>>> {
        let mut found = BTreeMap::from_iter(first.map(|first| (first.body.root(), first)));
        let of_first = first.into_iter().flat_map(|first| &first.inputs);
        let (mut pending, mut seen) =
            (Vec::from_iter(expansion.inputs.keys().chain(of_first)), FxHashSet::default());
        while let Some(input) = pending.pop() {
            let is_new = seen.insert(input);
            for scope in [Some(self), self.outer].into_iter().flatten().filter(|_| is_new) {
                let mentioning =
                    scope.assumed_of.get(input).into_iter().flatten().map(|&at| &scope.assumed[at]);
                pending.extend(
                    mentioning
                        .filter(|it| found.insert(it.body.root(), it).is_none())
                        .flat_map(|it| &it.inputs),
                );
            }
        }
        found.values().for_each(|assumed| assumed.used.set(true));
        let size = found.values().map(|assumed| assumed.size).sum();
        // A cone that is refused is never expanded, but finding it was work too.
        Limit::ASSUMPTIONS_SIZE.check(size, span).inspect_err(|_| _ = self.spend(found.len(), span))?;
        Ok(found.into_values().collect())
    }
}
