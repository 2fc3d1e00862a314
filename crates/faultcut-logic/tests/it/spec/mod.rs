//! The specification language, through its public face.

mod errors;
mod expressions;
mod limits;
mod numbers;
mod random;
mod statements;

use faultcut_logic::{Decision, Formula, Node, Notation, ParseOptions, SpecError, Specification};

fn decision(text: &str) -> Decision {
    Decision::parse(text).unwrap_or_else(|error| panic!("{text:?}: {error:?}"))
}

fn error(text: &str) -> SpecError {
    Decision::parse(text).map(|decision| shape_of(&decision, &decision.formula)).expect_err(text)
}

fn read(text: &str) -> Specification {
    Specification::parse(text, &ParseOptions::default())
}

fn read_algebra(text: &str) -> Specification {
    Specification::parse(text, &ParseOptions { notation: Notation::Algebra, ..ParseOptions::default() })
}

fn names(specification: &Specification) -> Vec<&str> {
    specification.decisions.iter().map(|located| located.decision.name.as_str()).collect()
}

fn input_names(decision: &Decision) -> Vec<&str> {
    decision.inputs.iter().map(|input| input.name.as_str()).collect()
}

/// The tree of the one decision in `text`, with each compound node in square brackets.
fn shape(text: &str) -> String {
    let decision = decision(text);
    shape_of(&decision, &decision.formula)
}

fn shape_of(decision: &Decision, formula: &Formula) -> String {
    let mut shapes: Vec<String> = Vec::new();
    for node in formula.nodes() {
        shapes.push(match *node {
            Node::Constant(value) => value.to_string(),
            Node::Clause(literal) => decision.printer().literal(literal),
            Node::Not(operand) => format!("[not {}]", shapes[operand.index()]),
            Node::Binary(connective, left, right) => {
                format!("[{} {} {}]", shapes[left.index()], connective.symbol(), shapes[right.index()])
            }
        });
    }
    shapes.pop().unwrap()
}

#[track_caller]
fn assert_shapes(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(shape(text), *expected, "{text}");
    }
}
