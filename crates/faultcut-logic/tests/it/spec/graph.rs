//! What faults are placed by: the text, the owner and the sharing of each operation.

use faultcut_logic::{Catalogue, FaultSet, KillMatrix, Operation, Operator};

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

#[test]
fn a_rule_belongs_to_a_let_only_if_nothing_else_shares_it() {
    let lets = "let p, q = rules first { when a then 1, 2; otherwise 3, 4 }\n";
    let leaves = |rest| written(&format!("{lets}{rest}"), |it| it.operands.is_empty()).join(" ");
    assert_eq!(leaves("q + q"), "a@q 2@q 4@q");
    assert_eq!(leaves("p + q"), "a 1@p 3@p 2@q 4@q");
    assert!(leaves("p + p; assume q > 0").starts_with("a@p 1@p 3@p 2@q"));
}

#[test]
fn the_edit_of_a_fault_in_any_condition_has_that_fault() {
    for text in [
        "let v = if a || x > 0 then 1 else 2\nD: v + v > 2 && b",
        "D: b && if a then c && x = 1 else x < 1 || c",
        "D: x > 0 && !a ? b ^ c : !(a && c)",
        "D: (a ? b : c) || x > (b && c ? 0 : 1) + 1",
        "D: x > 1 -> a || x < if b then 1 else 2",
        "D { output p: a && b; output q: p || c ? x : 2 }",
        "let v = a && b ? 1 : 2; assume v == 2 || c; D: v > x",
        "D { output p, q: rules any {\n when a && x = 1 then 1, b && x = 2\n when c or\n b then x, a\n else 0, c } }",
    ] {
        let text = format!("var a, b, c: bool; var x: int in 0..=2\n{text}");
        let original = decision(&text);
        let (catalogue, points) =
            (Catalogue::new(&original, FaultSet::GENERAL, None), faultcut_testkit::domain(&original));
        let matrix = KillMatrix::new(&original, &catalogue, &points);
        let edits = catalogue
            .iter()
            .filter_map(|(id, _)| Some((id, catalogue.specification_edit(&original, id, &text)?)));
        let checked = edits.inspect(|(id, edit)| {
            let edited = [&text[..edit.start], &edit.text, &text[edit.end..]].concat();
            let mutant = decision(&edited);
            for (at, point) in points.iter().enumerate() {
                let pairs = original
                    .inputs
                    .iter()
                    .zip(point)
                    .map(|(it, &value)| format!("{}={}", it.name, it.ty.spell(value)));
                let inputs = Vec::from_iter(pairs).join(" ");
                let differs = results_of(&mutant, &inputs) != results_of(&original, &inputs);
                assert_eq!(matrix.detects(*id, at), differs, "{edited} on {inputs}");
            }
        });
        assert!(checked.count() > 5, "{text}");
    }
}
