//! What a row says of its decision's outputs: the values that it expects, and what its test really gave.

use std::sync::Arc;

use faultcut_logic::{Decision, Output, Type, Value};

use super::escape::{is_open, unquoted};
use super::value::is_one_of;
use super::{Role, RowId, TestTable};
use crate::Problem;
use crate::point::Expected;
use crate::words::listed;

/// What the implementation did about one output on one test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Observed {
    /// It gave what was expected.
    Pass,
    /// It did not.
    Fail,
    /// It crashed, or raised an error.
    Trap,
    /// It gave this value.
    Value(Value),
}

/// What a word such as `pass` means, which is nothing if the test was not run.
fn verdict(cell: &str) -> Option<Option<Observed>> {
    let meanings: [(&[&str], _); 4] = [
        (&["pass", "passed", "ok"], Some(Observed::Pass)),
        (&["fail", "failed"], Some(Observed::Fail)),
        (&["trap", "crash", "panic", "exception"], Some(Observed::Trap)),
        (&["not run", "skipped", "n/a"], None),
    ];
    meanings.into_iter().find(|(words, _)| is_one_of(cell, words)).map(|(_, meaning)| meaning)
}

/// `the expected outcome`, or ``the actual `alarm` ``.
fn described(adjective: &str, output: &Output) -> String {
    output
        .name
        .as_ref()
        .map_or(format!("the {adjective} outcome"), |name| format!("the {adjective} `{name}`"))
}

impl TestTable {
    /// What a row expects, given which of `outputs` has which of `columns`.
    pub(super) fn expected(
        &self,
        id: RowId,
        decision: &Decision,
        outputs: &Arc<[Output]>,
        columns: &[(usize, usize)],
    ) -> Result<Expected, Problem> {
        if outputs.len() > 1 && !is_open(self.cell(id, Role::Expected)) {
            let names = listed(outputs.iter().filter_map(|it| it.name.as_ref()), outputs.len(), 8);
            let problem =
                self.problem(id, format!("it expects one outcome, but {} has several", decision.name));
            return Err(problem.help(format!("give each output a column with its name: {names}")));
        }
        let mut expected = Expected { outputs: outputs.clone(), values: vec![None; outputs.len()] };
        for &(at, column) in columns {
            let cell = self.row(id).cell(column);
            let Some(value) = self
                .output_value(id, decision, &expected.outputs[at].ty, cell)
                .map_err(|why| self.bad_cell(id, &described("expected", &outputs[at]), cell, &why))?
            else {
                continue;
            };
            // The row is wrong, and the report must be able to say what it expects.
            if matches!(outputs[at].ty, Type::Text(_))
                && !expected.outputs[at].ty.admits(value)
                && let Type::Text(texts) = &mut Arc::make_mut(&mut expected.outputs)[at].ty
            {
                texts.push(unquoted(cell).to_owned());
            }
            if let Some(other) = expected.values[at].replace(value).filter(|other| !other.is_same(value)) {
                let mut both = [other, value].map(|it| expected.outputs[at].ty.spell(it));
                both.sort_by(|a, b| b.cmp(a));
                let problem =
                    self.problem(id, format!("it expects both {} of {}", both.join(" and "), decision.name));
                return Err(
                    problem.help("if one of the two columns holds what the test gave, call it `actual`")
                );
            }
        }
        Ok(expected)
    }

    /// A string that `ty` lacks gets the position after its last, unless the row gives it to an input, whose own
    /// stand-in for it the output can be.
    fn output_value(
        &self,
        id: RowId,
        decision: &Decision,
        ty: &Type,
        cell: &str,
    ) -> Result<Option<Value>, String> {
        let value = self.read_cell(id, ty, cell)?;
        let (Type::Text(texts), Some(false)) = (ty, value.map(|it| ty.admits(it))) else { return Ok(value) };
        let stand_in = decision.inputs.iter().find_map(|input| {
            let (Type::Text(own), header) = (&input.ty, &self.blocks[id.block].header) else { return None };
            let is_given = unquoted(self.row(id).cell(*header.inputs.get(&input.name)?)) == unquoted(cell);
            texts.iter().position(|text| is_given && own.last() == Some(text))
        });
        Ok(stand_in.map(|at| Value::Int(at as i128)).or(value))
    }

    /// What a row says that its test gave, each with the position of the output. There is nothing if the test was not
    /// run. One word for the whole test speaks of the outputs that the row has `expected`, or else of all.
    pub(crate) fn observed(
        &self,
        id: RowId,
        decision: &Decision,
        expected: &Expected,
    ) -> Result<Vec<(usize, Observed)>, Problem> {
        let mut all = Vec::new();
        for (at, column) in self.blocks[id.block].header.outcome_columns(decision, Role::Actual) {
            all.extend(self.observation(id, decision, &decision.outputs[at], column)?.map(|it| (at, it)));
        }
        let cell = self.cell(id, Role::Actual);
        if decision.outputs.len() > 1 && !is_open(cell) {
            let why =
                "is none of pass, fail and trap; give each output's value a column such as `actual NAME`";
            let word = verdict(cell).ok_or_else(|| self.bad_cell(id, "the actual outcome", cell, why))?;
            let states_none = expected.values.iter().all(Option::is_none);
            let checked =
                (0..expected.values.len()).filter(|&at| states_none || expected.values[at].is_some());
            all.extend(checked.filter_map(|at| Some((at, word?))));
        }
        Ok(all)
    }

    /// A word that the output can be is its value, even if it is `FAIL`.
    fn observation(
        &self,
        id: RowId,
        decision: &Decision,
        output: &Output,
        column: usize,
    ) -> Result<Option<Observed>, Problem> {
        let cell = self.row(id).cell(column);
        let bad = |why: &str| self.bad_cell(id, &described("actual", output), cell, why);
        match (self.output_value(id, decision, &output.ty, cell), verdict(cell)) {
            (Ok(Some(value)), word) if word.is_none() || output.ty.admits(value) => {
                Ok(Some(Observed::Value(value)))
            }
            (Ok(_), word) | (_, word @ Some(_)) => Ok(word.flatten()),
            _ if output.ty == Type::Bool => Err(bad("is none of true, false, pass, fail and trap")),
            (Err(why), None) => Err(bad(&format!("is not pass, fail or trap, and {why}"))),
        }
    }

    /// Fails unless some header has a column of actual outcomes.
    pub fn check_has_outcomes(&self) -> Result<(), Problem> {
        if self
            .blocks
            .iter()
            .any(|it| it.header.column(Role::Actual).is_some() || !it.header.actuals.is_empty())
        {
            return Ok(());
        }
        let problem = Problem::new("the table has no actual outcomes").at(&self.file.name, None);
        Err(problem
            .help("add a column `actual` with what each test gave: its outcome, pass or fail, or trap"))
    }
}
