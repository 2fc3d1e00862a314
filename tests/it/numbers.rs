//! Comparisons over real types: their values, findings, ends and premises.

use serde_json::{Value, json};

use crate::harness::{Folder, faultcut};

fn generate(text: &str, flags: &[&str]) -> Value {
    faultcut(&[&["generate", "-e", text, "--format", "json"], flags].concat()).says(0, &[]).decision()
}

fn column(decision: &Value, input: &str) -> Vec<Value> {
    decision["tests"].as_array().unwrap().iter().map(|test| test["inputs"][input].clone()).collect()
}

fn integers(decision: &Value, input: &str) -> Vec<i64> {
    let mut values: Vec<i64> = column(decision, input).iter().map(|value| value.as_i64().unwrap()).collect();
    values.sort_unstable();
    values.dedup();
    values
}

fn has_finding(decision: &Value, kind: &str) -> bool {
    decision["findings"].as_array().unwrap().iter().any(|finding| finding["kind"] == kind)
}

#[test]
fn a_number_is_on_a_boundary_where_that_matters_and_round_elsewhere() {
    assert_eq!(integers(&generate("x > 4", &[]), "x"), [0, 4, 5]);
    assert_eq!(integers(&generate("x < 2500", &[]), "x"), [2499, 2500, 3000]);
    assert_eq!(integers(&generate("x > 2500", &["--faults", "stuck-at"]), "x"), [0, 3000]);
}

#[test]
fn inputs_that_are_compared_with_each_other_stay_small() {
    let chain: Vec<String> = (0..10).map(|at| format!("v{at} < v{}", at + 1)).collect();
    let decision = generate(&chain.join(" && "), &["--effort", "quick"]);
    let values = (0..=10).flat_map(|at| integers(&decision, &format!("v{at}")));
    assert!(values.map(i64::abs).max() <= Some(100), "{}", decision["tests"]);
}

#[test]
fn floats_are_short_decimals_and_enums_are_names() {
    let decision = generate("var v: f32 step 0.1; var mode: enum { OFF, ON }; mode == ON && v >= 260", &[]);
    assert!(column(&decision, "v").contains(&json!(259.9)), "{}", decision["tests"]);
    assert!(column(&decision, "mode").contains(&json!("OFF")));
}

#[test]
fn a_clause_that_another_implies_is_redundant() {
    let findings = &generate("x > 10 && x > 5", &[])["findings"];
    assert_eq!(
        (&findings[0]["kind"], &findings[0]["clause"], &findings[1]),
        (&json!("redundant-clause"), &json!(2), &json!(null))
    );
}

#[test]
fn whether_a_decision_is_constant_depends_on_its_types() {
    for (text, is_constant) in [
        ("x < 2 && x > 8", true),
        ("var n: u8; n >= 0", true),
        ("var n: i8; n >= 0", false),
        ("x > 4 && x < 5", true),
        ("var x: f64; x > 4 && x < 5", false),
        ("var x: f64; x < 1.0 || x >= 1.0", true),
        ("var x: f64 with nan; x < 1.0 || x >= 1.0", false),
    ] {
        assert_eq!(has_finding(&generate(text, &[]), "constant-decision"), is_constant, "{text}");
    }
}

#[test]
fn the_ends_of_64_bit_types_come_out_exactly() {
    let decision =
        generate("var a: i64; var b: u64; a > -9223372036854775808 && b < 18446744073709551615", &[]);
    assert!(column(&decision, "a").contains(&json!(i64::MIN)));
    assert!(column(&decision, "b").contains(&json!(u64::MAX)));
}

#[test]
fn a_guard_against_division_by_zero_is_tested_and_not_redundant() {
    let decision = generate("y != 0 && x / y > 2", &[]);
    assert!(integers(&decision, "y").contains(&0));
    assert!(!has_finding(&decision, "redundant-clause"));
}

#[test]
fn arithmetic_that_defeats_the_solver_leaves_mutants_undecided() {
    let text = "a*a*a + b*b*b == c*c*c && a > 0 && b > 0";
    let ran = faultcut(&["generate", "-e", text, "--faults", "stuck-at", "--effort", "quick"]);
    ran.says(3, &["Undecided", "`a > 0` → `false`"]);
    assert!(!ran.stdout.contains("constant"), "{}", ran.stdout);
}

#[test]
fn boundaries_put_the_ends_of_written_ranges_into_a_minimal_suite() {
    let decision = generate("var x: int in -7..=93; var n: u8; x > 4 && n > 0", &["--boundaries"]);
    assert!([-7, 93].iter().all(|end| integers(&decision, "x").contains(end)));
    assert!(!integers(&decision, "n").contains(&255));
    assert_eq!(decision["minimal"], true);
    let decision = generate("var t: f32 in -40.0..=85.1; t < 30.5", &["--boundaries"]);
    assert!([-40.0, 85.1].iter().all(|end| column(&decision, "t").contains(&json!(end))));
}

#[test]
fn no_value_moves_into_the_gap_between_a_range_and_the_infinities() {
    let text = "var x, y: f32 in 0.5..=9.0 with nan; y >= x || x > (x * 1)";
    let decision = generate(text, &["--boundaries", "--effort", "quick"]);
    assert!(column(&decision, "y").iter().filter_map(Value::as_f64).all(|y| (0.5..=9.0).contains(&y)));
}

#[test]
fn an_end_that_an_assumption_rules_out_gets_a_note() {
    let ran = faultcut(&["generate", "--boundaries", "-e", "var x: int in 0..=9; assume x != 9; x > 4"]);
    ran.says(0, &["No test has `x` = 9"]);
}

#[test]
fn an_end_that_the_users_tests_have_needs_no_new_test() {
    let folder = Folder::new();
    folder.write("tests.csv", "x\n0\n4\n5\n");
    let text = "var x: int in 0..=9; x > 4";
    let ran =
        folder.run(&["generate", "-e", text, "--boundaries", "--extend", "tests.csv", "--format", "json"]);
    assert_eq!(column(&ran.says(0, &[]).decision(), "x"), [0, 4, 5, 9].map(Value::from));
}

/// For each premise or set of them, how it is stated and the changes that rely on it.
fn reliances(text: &str) -> Vec<(Value, Vec<String>)> {
    let decision = generate(text, &[]);
    let groups = decision["equivalent_because"].as_array().cloned().unwrap_or_default();
    let changes = |group: &Value| {
        let listed = group["faults"]["listed"].as_array().unwrap();
        listed.iter().map(|fault| fault["change"].as_str().unwrap().to_owned()).collect()
    };
    groups.iter().map(|group| (group["premises"].clone(), changes(group))).collect()
}

#[test]
fn only_the_range_that_makes_a_mutant_equivalent_is_named() {
    let found = reliances("var n: int in 0..=9; var m: int in -9..=9; n != 0 && m > 2");
    let premises = json!([{"kind": "range", "input": "n", "type": "int in 0..=9"}]);
    assert_eq!(found, [(premises, vec!["`n != 0` → `n > 0`".to_owned()])]);
}

#[test]
fn only_the_assumption_that_makes_a_mutant_equivalent_is_named() {
    let found = reliances("assume a -> b\nassume c || d\na && b && c");
    assert_eq!(found.len(), 1);
    assert_eq!(found[0].0, json!([{"kind": "assumption", "text": "a -> b", "line": 1}]));
    assert!(found[0].1.contains(&"`b` → `true`".to_owned()), "{found:?}");
}

#[test]
fn premises_that_back_each_other_up_are_named_together() {
    let found = reliances("var n: u8; assume n >= 0; assume n != 77; n != 0");
    assert_eq!(found.len(), 1);
    assert_eq!(
        found[0].0,
        json!([{"kind": "assumption", "text": "n >= 0", "line": 1}, {"kind": "range", "input": "n", "type": "u8"}])
    );
}

#[test]
fn a_mutant_that_is_equivalent_anyway_has_no_premise() {
    assert_eq!(reliances("var x: int in -50..=50; x > 10 && x > 5"), []);
}
