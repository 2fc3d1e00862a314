//! A parametrized pytest function for each decision.

use super::{Case, Harness, Syntax, is_path};
use crate::report::{Spelling, TestReport};

/// Where the function is taken to be if nothing says.
const DEFAULT_MODULE: &str = "implementation";

pub(super) struct Pytest;

impl Syntax for Pytest {
    fn comment(&self, text: &str) -> String {
        format!("# {text}")
    }

    fn prelude(&self, harness: &Harness) -> String {
        let path =
            harness.function.as_deref().and_then(|function| function.split('(').next()?.rsplit_once('.'));
        let own = match path {
            _ if !harness.imports.is_empty() => {
                harness.imports.iter().map(|it| format!("from {it} import *\n")).collect()
            }
            Some((module, _)) => format!("import {}\n", module.trim()),
            None => format!("from {DEFAULT_MODULE} import *\n"),
        };
        format!("\nimport pytest\n\n{own}\n")
    }

    fn test(&self, case: &Case) -> String {
        let Case { report, call, name, variables, .. } = case;
        let row = |test: &TestReport| {
            let cells = case.arguments(test, literal).into_iter().chain([truth(test.expected == Some(true))]);
            format!(
                "        pytest.param({}, id={}),\n",
                cells.collect::<Vec<_>>().join(", "),
                string(&test.id)
            )
        };
        let rows: String = report.tests.iter().map(row).collect();
        let parameters: String = variables.iter().map(|variable| format!("{variable}, ")).collect();
        let (function, arguments) = (&call.function, variables.join(", "));
        format!(
            "@pytest.mark.parametrize(
    \"{parameters}expected\",
    [
{rows}    ],
)
def {name}({parameters}expected):
    assert bool({function}({arguments})) == expected

"
        )
    }
}

fn truth(value: bool) -> String {
    if value { "True" } else { "False" }.to_owned()
}

fn literal(position: Option<i128>, value: Spelling) -> String {
    match value {
        Spelling::Bool(value) => truth(value),
        // Python has only doubles, so an `f32` needs all the digits of its exact value.
        Spelling::F32(number) => literal(None, Spelling::F64(number.into())),
        Spelling::F64(number) if !number.is_finite() => format!("float(\"{number}\")"),
        Spelling::Name(name) if name.contains('.') && is_path(name, ".") => name.to_owned(),
        Spelling::Name(_) => position.unwrap_or(0).to_string(),
        Spelling::Text(text) => string(text),
        _ => value.to_string(),
    }
}

/// A JSON string is also one in Python.
fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
