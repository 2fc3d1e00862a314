//! What faults are placed by: the text, the owner and the sharing of each operation.

use faultcut_logic::{Operation, Operator};

use super::*;

/// The text of each written operation that is `wanted`, with the name of its owner after an `@`.
fn written(text: &str, wanted: impl Fn(&Operation) -> bool) -> Vec<String> {
    let graph = decision(text).graph;
    let describe = |it: &Operation| {
        let owner = it.owner.map_or(String::new(), |at| format!("@{}", graph.definitions[at].name));
        format!("{}{owner}", it.span.of(text))
    };
    graph.operations.iter().filter(|it| it.is_written && wanted(it)).map(describe).collect()
}

#[test]
fn a_let_is_copied_for_each_use_unless_it_has_a_conditional() {
    assert_eq!(
        written("let s = (x + 1); s * (s)", |_| true).join(" "),
        "x@s 1@s x + 1@s s x@s 1@s x + 1@s s s * (s)"
    );
    let text = "let k = 2\n\nlet s = a ? k : 0\ns * s";
    assert_eq!(written(text, |_| true).join(" "), "a@s 2@k k@s 0@s a ? k : 0@s s s s * s");
    let definitions = decision(text).graph.definitions.clone();
    let summary = Vec::from_iter(definitions.iter().map(|it| (&*it.name, &*it.text, it.line, it.is_shared)));
    assert_eq!(summary, [("k", "2", 1, false), ("s", "a ? k : 0", 3, true)]);
}

#[test]
fn a_constant_has_its_text_as_its_operand() {
    let text = "const A = 1; const B = A + 2; blk { const A = 5; var x: f32; x * B > A }";
    assert_eq!(written(text, |_| true).join(" "), "x 1@A A@B 2@B A + 2@B B x * B 5@A A x * B > A");
    assert_eq!(written("const T = [4, 5]; T[i + 1]", |_| true).join(" "), "i 1 i + 1 4@T 5@T T[i + 1]");
}

#[test]
fn an_output_that_another_uses_is_a_let_with_one_more_use() {
    let text = "B { output p: a && b; output q: !p }";
    assert_eq!(written(text, |it| it.used().is_some()), ["p", "p"]);
    assert_eq!(written(text, |it| matches!(it.operator, Operator::Logical(_))), ["a && b@p"; 2]);
}

#[test]
fn the_outputs_of_rules_share_each_rule_and_their_conditionals_are_not_written() {
    let text = "B { output p, q: rules any { R1: when a then 1, 2; when b then 3, 4; otherwise 5, 6 } }";
    let all = "a|b|1|3|5|R1: when a then 1, 2|when b then 3, 4|2|4|6";
    assert_eq!(written(text, |_| true).join("|"), all);
    let graph = decision(text).graph;
    let ids = graph
        .operations
        .iter()
        .filter_map(|it| if let Operator::Rule(id) = &it.operator { Some(&**id) } else { None });
    assert_eq!(Vec::from_iter(ids), ["R1", "2"]);
}

#[test]
fn each_condition_has_its_place_in_the_text() {
    let text = "let v = if a || b then 1 else 2\nB { output p: v > 1 && (c ? !d : x < 2)\n\
                output q: rules first { when (e -> f) then 1; otherwise 2 } }";
    let decision = decision(text);
    let place =
        |it: &faultcut_logic::Condition| decision.spans.nodes[it.root.index()].whole.unwrap().inner.of(text);
    assert_eq!(
        Vec::from_iter(decision.conditions.iter().map(place)),
        ["a || b", "v > 1 && (c ? !d : x < 2)", "c", "!d", "x < 2", "e -> f"]
    );
}
