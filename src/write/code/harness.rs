//! The function that an emitted test calls, and the order of its arguments.

use faultcut_logic::Input;

use super::{identifier, is_path};
use crate::Subject;
use crate::show::listed;
use crate::write::Format;

/// What stands in a function's name for the decision's.
const PLACEHOLDER: &str = "{name}";

/// How emitted tests reach the code under test.
#[derive(Clone, Debug, Default)]
pub struct Harness {
    /// The function, as in `check`, `check_{name}` or `check(speed, mode)`. By default it has the decision's
    /// name, and takes the inputs in the order of the suite.
    pub function: Option<String>,
    /// The headers to include, or the modules to import everything from.
    pub imports: Vec<String>,
}

pub(super) struct Call {
    pub function: String,
    /// The position of each argument among the decision's inputs.
    pub arguments: Vec<usize>,
}

impl Harness {
    pub(super) fn check(&self, format: Format, subjects: &[Subject]) -> Result<(), String> {
        let separator = if format == Format::Pytest { "." } else { "::" };
        let is_import = |it: &&String| {
            if format == Format::C {
                !it.contains(['"', '\n'])
            } else {
                is_path(it.trim_start_matches('.'), separator)
            }
        };
        if let Some(import) = self.imports.iter().find(|it| !is_import(it)) {
            return Err(format!("`{import}` cannot be imported in {format}"));
        }
        if subjects.len() > 1 && self.function.as_ref().is_some_and(|it| !it.contains(PLACEHOLDER)) {
            let count = subjects.len();
            return Err(format!(
                "one function cannot stand for {count} decisions; pick one with --decision, or put {PLACEHOLDER} in the function's name"
            ));
        }
        let mut functions = rustc_hash::FxHashMap::default();
        for Subject { decision, .. } in subjects {
            let Call { function, .. } = self.call(&decision.name, &decision.inputs)?;
            if !is_path(&function, separator)
                || format == Format::C && function.contains(separator) && self.imports.is_empty()
            {
                return Err(format!("`{function}` is not a function's name in {format}"));
            }
            if let Some(other) = functions.insert(function.clone(), &decision.name) {
                return Err(format!(
                    "{other} and {} would both call `{function}`; rename one",
                    decision.name
                ));
            }
        }
        Ok(())
    }

    pub(super) fn call(&self, decision: &str, inputs: &[Input]) -> Result<Call, String> {
        let pattern = self.function.as_deref().unwrap_or(PLACEHOLDER);
        let (function, list) = match pattern.trim().strip_suffix(')').and_then(|it| it.split_once('(')) {
            Some((function, list)) => (function, Some(list)),
            None => (pattern, None),
        };
        let arguments =
            list.map_or_else(|| Ok((0..inputs.len()).collect()), |list| arguments(list, decision, inputs))?;
        Ok(Call { function: function.trim().replace(PLACEHOLDER, &identifier(decision)), arguments })
    }
}

fn arguments(list: &str, decision: &str, inputs: &[Input]) -> Result<Vec<usize>, String> {
    let position = |name: &str| inputs.iter().position(|input| input.name == name.trim().trim_matches('`'));
    let arguments: Option<Vec<usize>> = list.split(',').map(position).collect();
    arguments.filter(|arguments| (0..inputs.len()).all(|at| arguments.contains(&at))).ok_or_else(|| {
        let names = listed(inputs.iter().map(|input| &input.name), inputs.len(), 20);
        format!("the function's arguments must be the inputs of {decision}, in any order: {names}")
    })
}
