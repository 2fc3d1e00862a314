//! `generate`: sizes, findings, values and the JSON contract.

use serde_json::{Value, json};

use crate::{Folder, faultcut};

fn suite(text: &str) -> Value {
    faultcut(&["generate", "-e", text, "--format", "json"]).says(0, &[]).decision()
}

fn kinds(suite: &Value) -> Vec<&str> {
    suite["findings"].as_array().unwrap().iter().map(|finding| finding["kind"].as_str().unwrap()).collect()
}

fn column(suite: &Value, input: &str) -> Vec<Value> {
    suite["tests"].as_array().unwrap().iter().map(|test| test["inputs"][input].clone()).collect()
}

#[test]
fn small_decisions_get_their_known_minimum() {
    let chain = (0..200).map(|at| format!("v{at}")).collect::<Vec<_>>().join(" || ");
    let cases = [
        ("v", 2),
        ("a && b", 4),
        ("a && b && c", 6),
        ("!(a && b) && c", 7),
        ("var p, q: bool; (p != q) && r", 7),
        (&chain, 400),
    ];
    for (text, size) in cases {
        let suite = suite(text);
        assert_eq!(suite["tests"].as_array().unwrap().len(), size, "{text}");
        assert_eq!((&suite["lower_bound"], &suite["minimal"]), (&json!(size), &json!(true)), "{text}");
    }
}

#[test]
fn the_table_shows_the_tests_and_then_the_claim() {
    let expected = "\
D1: a && b
  a, b: bool (inferred)

  #  a  b  expected
  1  F  F  false
  2  F  T  false
  3  T  F  false
  4  T  T  true

4 tests, proven minimal: all 21 faults detected, 4 equivalent (faults: standard)
";
    assert_eq!(faultcut(&["generate", "-e", "a && b"]).stdout, expected);
}

#[test]
fn a_constant_decision_is_said_to_be() {
    assert!(kinds(&suite("a || !a")).contains(&"constant-decision"));
    faultcut(&["generate", "-e", "a || !a"]).says(0, &["constant: it is true for every input"]);
}

#[test]
fn both_redundant_clauses_are_named() {
    assert_eq!(kinds(&suite("a && b || a && !b")), ["redundant-clause"; 2]);
    faultcut(&["generate", "-e", "a && b || a && !b"]).says(0, &["`b` is redundant", "`!b` is redundant"]);
}

#[test]
fn findings_go_to_standard_error_when_the_format_has_no_room() {
    let ran = faultcut(&["generate", "-e", "x > 10 && x > 5", "--format", "csv"]);
    assert!(ran.stderr.contains("`x > 5` is redundant") && !ran.stdout.contains("redundant"));
}

#[test]
fn json_names_its_version_options_and_input() {
    let json = faultcut(&["generate", "-e", "abc", "--faults", "stuck-at", "--format", "json"]).json();
    assert_eq!(json["format_version"], 1);
    assert_eq!(json["generator"]["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(json["generator"]["options"]["faults"], "stuck-at");
    assert_eq!(
        json["generator"]["input_sha256"],
        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    );
    let mutants = json!({"total": 2, "detected": 2, "equivalent": 0, "survived": 0, "undecided": 0});
    assert_eq!(json["decisions"][0]["mutants"], mutants);
    assert_eq!(json["decisions"][0]["tests"][0]["id"], "D1-1");
}

#[test]
fn json_keeps_64_bit_ends_special_floats_and_enum_names() {
    assert!(column(&suite("var n: u64; n == 18446744073709551615"), "n").contains(&json!(u64::MAX)));
    assert!(column(&suite("var n: i64; n == -9223372036854775808"), "n").contains(&json!(i64::MIN)));
    assert!(column(&suite("var x: f64 with nan; x < 1.0 || x >= 1.0"), "x").contains(&json!("NaN")));
    assert!(column(&suite("var x: f32; x > 0.1"), "x").contains(&json!(0.1)));
    assert!(column(&suite("var m: enum { OFF, ON }; m == ON"), "m").contains(&json!("OFF")));
}

#[test]
fn types_are_stated_and_inferred_ones_marked() {
    faultcut(&["generate", "-e", "var n: u8; n > 3 && x < 2"])
        .says(0, &["n: u8 in 0..=255\n", "x: int in -2147483648..=2147483647 (inferred)"]);
}

#[test]
fn every_test_of_a_minimal_suite_has_a_reason() {
    for test in suite("a && b || c").get("tests").unwrap().as_array().unwrap() {
        assert!(test["only_detects"]["count"].as_u64() > Some(0));
        assert!((1..=3).contains(&test["only_detects"]["listed"].as_array().unwrap().len()));
    }
    faultcut(&["generate", "-e", "a && b", "--reasons"])
        .says(0, &["only this test detects", "`a && b` → `a <-> b`"]);
}

#[test]
fn clause_values_follow_the_inputs() {
    let suite =
        faultcut(&["generate", "-e", "y != 0 && !(9 / y > 2)", "--clauses", "--format", "json"]).decision();
    for test in suite["tests"].as_array().unwrap() {
        let y = test["inputs"]["y"].as_i64().unwrap();
        assert_eq!(test["clauses"], json!([y != 0, 9i64.checked_div(y).map(|it| it <= 2)]));
    }
}

#[test]
fn a_test_that_reaches_a_trap_is_marked() {
    let suite = suite("y != 0 && x / y > 2");
    let marked = suite["tests"].as_array().unwrap().iter().filter(|test| test["by_trap"] == true);
    assert!(marked.clone().count() > 0 && marked.clone().all(|test| test["inputs"]["y"] == 0));
    assert!(suite["by_trap"]["count"].as_u64() > Some(0));
}

#[test]
fn a_mutant_of_the_users_own_gets_its_test() {
    let suite = faultcut(&[
        "generate",
        "-e",
        "x > 4",
        "--faults",
        "none",
        "--mutant",
        "x > 4 && x != 77",
        "--format",
        "json",
    ])
    .decision();
    assert_eq!(column(&suite, "x"), [77]);
}

#[test]
fn the_papers_notation_gives_the_papers_minimum() {
    faultcut(&["generate", "--notation", "algebra", "-e", "ab'd + c'd + e"])
        .says(0, &["13 tests, proven minimal"]);
}

#[test]
fn many_truth_values_are_packed_under_a_key() {
    let chain = (1..=45).map(|at| format!("v{at}")).collect::<Vec<_>>().join(" && ");
    faultcut(&["generate", "-e", &chain, "--faults", "stuck-at"])
        .says(0, &["41-45   v41, v42, v43, v44, v45", "TTTTTTTTTT  TTTTT  true"]);
}

#[test]
fn the_output_is_the_same_for_any_number_of_jobs() {
    let folder = Folder::new();
    let line = |at: usize| {
        (0..=at % 11)
            .map(|it| format!("v{}", (at + it * it) % 9))
            .collect::<Vec<_>>()
            .join([" && ", " || "][at % 2])
    };
    folder.write("many.spec", (0..120).map(line).collect::<Vec<_>>().join("\n"));
    for format in ["table", "json", "xlsx"] {
        let [one, many] = ["1", "5"].map(|jobs| {
            folder
                .run(&["generate", "many.spec", "--format", format, "--jobs", jobs, "-o", jobs])
                .says(0, &[]);
            std::fs::read(folder.path(jobs)).unwrap()
        });
        assert!(one == many, "{format}");
    }
}

#[test]
fn shards_and_globs_choose_decisions() {
    let names = |args: &[&str]| {
        let all = [&["generate", "--format", "json", "-e", "A1: a\nA2: b\nB1: c\nbad: a &&"], args].concat();
        let ran = faultcut(&all);
        (
            ran.status,
            ran.json()["decisions"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| it["name"].as_str().unwrap())
                .collect::<String>(),
        )
    };
    assert_eq!(names(&["--decision", "A*"]), (0, "A1A2".into()));
    assert_eq!(names(&["--decision", "?1", "--shard", "1/2"]), (0, "B1".into()));
    assert_eq!(names(&["--shard", "0/2"]), (2, "A1B1".into()));
    faultcut(&["generate", "-e", "A1: a", "--decision", "C*"]).says(2, &["no decision matches `C*`", "A1"]);
    faultcut(&["generate", "-e", "a", "--shard", "2/2"]).says(2, &["from 0 to N-1"]);
}

#[test]
fn with_no_time_at_all_it_says_that_there_is_no_suite_yet() {
    let ring = (0..40).map(|at| format!("v{at} && v{}", (at + 1) % 40)).collect::<Vec<_>>().join(" || ");
    faultcut(&["generate", "-e", &ring, "--time-limit", "0"]).says(3, &["stopped before there was a result"]);
}

#[test]
fn every_example_gets_complete_suites() {
    for name in ["cruise", "door", "queue"] {
        faultcut(&["generate", &format!("examples/{name}.spec")]).says(0, &["every suite proven minimal"]);
    }
}
