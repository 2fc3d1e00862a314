//! Puts each decision together from its formula, the user's mutants and the assumptions that bear on them.

use super::ast::{Ast, Body, WrittenDecision};
use super::error::{Failure, Result};
use super::parse::{File, cursor::one_line};
use super::resolve::{Expansion, assumptions::Assumed, scope::Scope};
use super::{Located, Notation, Specification, lower::lower};
use crate::{Assumption, Decision};

pub(super) struct Assembler<'a> {
    pub text: &'a str,
    pub mutants: &'a [Body],
    /// The formula `true`.
    pub truth: &'a Body,
    pub notation: Notation,
    pub found: Specification,
}

impl Assembler<'_> {
    /// The decisions of `file`, and its errors with no line numbers yet.
    pub fn assemble(mut self, ast: &Ast, file: File) -> Specification {
        let (scope, mut errors) = (Scope::new(ast, None, &file.declarations), file.errors);
        errors.extend(scope.errors.iter().cloned());
        for written in &file.decisions {
            errors.extend(self.add(written, &scope).into_iter().map(|error| error.within(&written.name)));
        }
        errors.extend(self.add_unused(&scope));
        Specification { errors: errors.into_iter().map(|error| *error).collect(), ..self.found }
    }

    /// Adds a decision, or gives its errors.
    fn add(&mut self, written: &WrittenDecision, file: &Scope) -> Vec<Failure> {
        let scope = Scope::new(file.ast, Some(file), &written.declarations);
        if !scope.errors.is_empty() {
            return scope.errors;
        }
        let decision = match self.decision(&written.body, self.mutants, None, &scope) {
            Ok(decision) => Decision { name: written.name.clone(), ..decision },
            Err(error) => return vec![error],
        };
        let errors = self.add_unused(&scope);
        self.found.decisions.extend(errors.is_empty().then_some(Located { decision, line: written.line }));
        errors
    }

    /// Adds each group of the assumptions of `scope` that no decision has taken, and gives the errors in
    /// them.
    fn add_unused(&mut self, scope: &Scope) -> Vec<Failure> {
        let unused = scope.assumed.iter().filter(|assumed| !assumed.used.get());
        let added = unused.map(|first @ &Assumed { line, .. }| {
            let (name, text) = (format!("assumptions from line {line}"), "true".into());
            let decision = Decision { name, text, ..self.decision(self.truth, &[], Some(first), scope)? };
            self.found.unused_assumptions.push(Located { decision, line });
            Ok(())
        });
        added.filter_map(Result::err).collect()
    }

    /// A decision with no name yet, under the assumptions that bear on it or on `first`.
    fn decision(
        &self,
        body: &Body,
        mutants: &[Body],
        first: Option<&Assumed>,
        scope: &Scope,
    ) -> Result<Decision> {
        let mut expansion = Expansion::default();
        [body].into_iter().chain(mutants).try_for_each(|body| expansion.add(body, scope))?;
        let cone = scope.cone(first, &expansion, first.map_or(body, |first| first.body).span)?;
        cone.iter().try_for_each(|assumed| expansion.add(assumed.body, scope))?;
        let (mut decision, formulas) = lower(expansion, mutants.len(), scope.ast, self.text)?;
        let assumptions = formulas.into_iter().zip(cone).map(|(formula, assumed)| Assumption {
            text: one_line(self.text, assumed.body.span),
            line: assumed.line,
            formula,
        });
        let text = one_line(self.text, body.span);
        decision.outputs[0].text.clone_from(&text);
        Ok(Decision { text, notation: self.notation, assumptions: assumptions.collect(), ..decision })
    }
}
