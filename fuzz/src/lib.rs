//! What must hold of the parser on any text.

use faultcut_logic::{Catalogue, Decision, FaultSet, Notation, ParseOptions, Specification, Type, Value};

/// Reads `text`, where whatever follows a NUL is a mutant, and checks what comes of it.
pub fn check(text: &str, notation: Notation) {
    let mut parts = text.split('\0');
    let text = parts.next().unwrap_or_default();
    let options = ParseOptions { notation, mutants: parts.map(String::from).collect() };
    let specification = Specification::parse(text, &options);
    assert!(!specification.decisions.is_empty() || !specification.errors.is_empty());
    for error in &specification.errors {
        let source = error.mutant.map_or(text, |at| &options.mutants[at]);
        assert!(source.get(error.span.clone()).is_some() && error.help.is_some(), "{error:?}");
    }
    for located in specification.decisions.iter().chain(&specification.unused_assumptions) {
        check_decision(&located.decision);
    }
    specification.decisions.iter().take(1).for_each(|located| check_edits(&located.decision, text));
}

/// An edit replaces whole characters of the text. Only some are made, to keep each run short.
fn check_edits(decision: &Decision, text: &str) {
    let catalogue = Catalogue::new(decision, FaultSet::STANDARD, None);
    for (id, _) in catalogue.iter().step_by(catalogue.len() / 20 + 1) {
        assert!(!catalogue.change(decision, id).is_empty());
        let edit = catalogue.specification_edit(decision, id, text);
        assert!(edit.is_none_or(|edit| text.get(edit.start..edit.end).is_some_and(|old| !old.is_empty())));
    }
}

/// Evaluation panics on a decision whose sorts do not fit together, and so does printing.
fn check_decision(decision: &Decision) {
    for is_high in [false, true] {
        let values = decision.inputs.iter().map(|input| match input.ty {
            Type::Bool => Value::Bool(is_high),
            Type::Int(int) => Value::Int(if is_high { int.high } else { int.low }),
            Type::Float(float) => {
                Value::Float(if is_high { float.finite_ends().1 } else { float.finite_ends().0 })
            }
            Type::Enum(..) | Type::Text(_) => Value::Int(0),
        });
        let results = decision.evaluate(&values.collect::<Vec<_>>()).unwrap_or_default();
        assert!(decision.outputs.iter().zip(results).all(|(output, value)| output.ty.admits(value)));
    }
    assert!(decision.conditions.is_empty() || !decision.printer().formula(&decision.formula).is_empty());
    assert!(!decision.text.contains(['\n', '\r']));
}
