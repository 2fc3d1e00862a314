//! The worked examples of the two papers and the published TCAS II decisions, through the binary.

use serde_json::{Value, json};

use crate::{Folder, faultcut};

const S1: &str = "a && !b && d || !c && d || e";
const F: &str = "(x <-> y) && w || !(v && z && w)";

fn report(command: &str, decision: &str, more: &[&str]) -> Value {
    faultcut(&[&[command, "-e", decision, "--format", "json"], more].concat()).says(0, &[]).decision()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[test]
fn the_twenty_tcas_decisions_get_681_tests_and_every_suite_is_proven_minimal() {
    let report = faultcut(&["generate", "examples/tcas.spec", "--format", "json"]).says(0, &[]).json();
    let sizes = list(&report["decisions"]).iter().map(|suite| {
        let size = list(&suite["tests"]).len();
        assert!(suite["minimal"] == true && suite["lower_bound"] == size, "{}", suite["name"]);
        size
    });
    assert_eq!((sizes.len(), sizes.sum()), (20, 681));
}

#[test]
fn the_advisory_example_is_decided_and_within_two_tests_of_its_bound() {
    let report = faultcut(&["generate", "examples/advisory.spec", "--format", "json"]).says(0, &[]).json();
    let suite = &report["decisions"][0];
    assert_eq!((list(&suite["inputs"]).len(), &suite["mutants"]["undecided"]), (12, &0.into()));
    assert!(list(&suite["tests"]).len() as u64 <= suite["lower_bound"].as_u64().unwrap() + 2);
}

#[test]
fn s1_has_the_papers_sets() {
    let points = report("explain", S1, &["--points"])["points"].take();
    let number = |point: &Value| u8::from_str_radix(point.as_str().unwrap(), 2).unwrap();
    let sets = list(&points["sets"])
        .iter()
        .map(|it| json!([it["set"], Vec::from_iter(list(&it["points"]).iter().map(number))]));
    let right = json!([
        ["UTP(1)", [22]],
        ["UTP(2)", [2, 10, 26]],
        ["UTP(3)", [1, 5, 7, 9, 13, 15, 17, 21, 25, 29, 31]],
        ["NFP(1,1)", [6]],
        ["NFP(1,2)", [30]],
        ["NFP(1,3)", [16, 20]],
        ["NFP(2,1)", [6, 14, 30]],
        ["NFP(2,2)", [0, 8, 16, 24]],
        ["NFP(3,1)", [0, 4, 6, 8, 12, 14, 16, 20, 24, 28, 30]],
    ]);
    assert_eq!(Value::from_iter(sets), right);
    faultcut(&["explain", "-e", S1, "--points"]).says(0, &["{2, 10, 26}", "`a`, `b`, `c`, `d`, `e`"]);
}

#[test]
fn s1_has_72_mutants_of_which_69_are_detectable_and_51_distinct() {
    let line = "dnf: 72 mutants, 69 detectable (51 distinct functions), 3 equivalent";
    faultcut(&["explain", "-e", S1, "--faults", "dnf"]).says(0, &[line]);
    faultcut(&["compare", "-e", S1]).says(0, &[line]);
}

#[test]
fn each_strategy_on_s1_is_no_larger_than_in_the_paper() {
    let run = |more: &[&str]| {
        let suite = report("generate", S1, more);
        (list(&suite["tests"]).len(), suite["mutants"]["survived"] == 0, suite["minimal"] == true)
    };
    assert_eq!(run(&[]), (13, true, true));
    assert_eq!(run(&["--faults", "dnf"]), (9, true, true));
    assert_eq!(run(&["--strategy", "max-a"]), (26, true, false));
    assert!(matches!(run(&["--strategy", "emis"]), (..=11, true, false)));
    assert!(matches!(run(&["--strategy", "bmis"]), (..=9, false, false)));
}

#[test]
fn the_papers_own_emis_table_detects_every_dnf_fault() {
    let row = |point: u8| format!("{point:05b}").chars().map(String::from).collect::<Vec<_>>().join(",");
    let rows = [22, 2, 26, 1, 31, 6, 30, 20, 14, 24, 8].map(row).join("\n");
    let folder = Folder::new();
    folder.write("emis.csv", format!("a,b,c,d,e\n{rows}\n"));
    let ran = folder.run(&["score", "-e", S1, "--faults", "dnf", "--tests", "emis.csv", "--format", "json"]);
    assert_eq!(ran.says(0, &[]).decision()["mutants"]["detected"], 69);
}

#[test]
fn f_has_the_papers_conditions() {
    let mutant = "(x <-> y) && w || !(v && x && w)";
    let told = report("explain", F, &["--mutant", mutant]);
    assert_eq!(told["clauses"][4], json!({"clause": "z", "propagation": "(x ^ y) && w && v"}));
    let fault = &told["explained"][0];
    assert_eq!([&fault["origination"], &fault["detection"]], ["x ^ z", "(x ^ y) && (x ^ z) && w && v"]);
    assert_eq!(
        fault["semantic_size"],
        json!({"share": 0.0625, "detecting": "2", "inputs": "32", "exact": true})
    );
    let folder = Folder::new();
    folder.write("one.csv", "x,y,z,v,w\n1,0,0,1,1\n");
    folder
        .run(&["score", "-e", F, "--faults", "none", "--mutant", mutant, "--tests", "one.csv"])
        .says(0, &["100%"]);
}

#[test]
fn a_strategy_names_its_sets_has_no_bound_and_is_scored_against_dnf_unless_told() {
    let suite = report("generate", S1, &["--strategy", "emis"]);
    assert_eq!(
        [&suite["strategy"], &suite["faults"], &suite["lower_bound"]],
        [&json!("emis"), &json!("dnf"), &Value::Null]
    );
    assert_eq!(suite["tests"][0]["sets"], json!(["UTP(1)"]));
    assert_eq!(report("generate", S1, &["--strategy", "emis", "--faults", "general"])["faults"], "general");
    faultcut(&["generate", "-e", S1, "--strategy", "emis"]).says(0, &["NFP(1,3)", "tests by emis"]);
}

#[test]
fn the_table_of_a_strategy_reads_back() {
    let folder = Folder::new();
    folder.run(&["generate", "-e", S1, "--strategy", "mumcut", "-o", "tests.csv"]).says(0, &[]);
    assert!(folder.read("tests.csv").contains("UTP(1)"));
    folder.run(&["score", "-e", S1, "--faults", "dnf", "--tests", "tests.csv"]).says(0, &["100%"]);
}

#[test]
fn a_strategy_takes_no_other_tests() {
    let folder = Folder::new();
    folder.write("tests.csv", "a,b\nT,T\n");
    for more in [&["--extend", "tests.csv"][..], &["--boundaries"], &["--mcdc", "masking"]] {
        folder
            .run(&[&["generate", "-e", "a && b", "--strategy", "emis"], more].concat())
            .says(2, &["`minimal`"]);
    }
}

#[test]
fn a_converted_dnf_is_shown() {
    faultcut(&["generate", "-e", "(a || b) && c", "--faults", "dnf"]).says(0, &["DNF: `a && c || b && c`"]);
    assert!(!faultcut(&["generate", "-e", S1, "--faults", "dnf"]).stdout.contains("DNF"));
}

#[test]
fn a_parity_of_thirty_is_refused_with_the_limit() {
    let parity = (0..30).map(|at| format!("v{at}")).collect::<Vec<_>>().join(" ^ ");
    for command in [
        &["generate", "--faults", "dnf"][..],
        &["generate", "--strategy", "emis"],
        &["compare"],
        &["explain", "--points"],
    ] {
        faultcut(&[command, &["-e", &parity]].concat()).says(2, &["10,000 terms", "DNF"]);
    }
}

#[test]
fn compare_scores_every_strategy_against_both_presets() {
    let told = report("compare", S1, &[]);
    let names: Vec<_> = list(&told["strategies"]).iter().map(|it| it["strategy"].as_str().unwrap()).collect();
    assert_eq!(names, ["minimal", "minimal", "bmis", "emis", "mumcut", "max-a"]);
    for strategy in list(&told["strategies"]) {
        for (score, faults) in list(&strategy["scores"]).iter().zip(["general", "dnf"]) {
            let made_for = strategy["target"].as_str().unwrap_or(faults);
            let alone = report(
                "generate",
                S1,
                &["--strategy", strategy["strategy"].as_str().unwrap(), "--faults", made_for],
            );
            assert_eq!(strategy["tests"], list(&alone["tests"]).len());
            let survivors: u64 =
                list(&score["survivors"]).iter().map(|it| it["count"].as_u64().unwrap()).sum();
            assert_eq!(score["mutants"]["survived"], survivors);
            assert_eq!(score["score"] == 100.0, survivors == 0);
        }
    }
    assert_eq!(told["strategies"][3]["scores"][1]["distinct_functions"], 51);
}

#[test]
fn compare_goes_on_without_a_max_a_that_is_too_large() {
    let pairs = (0..13).map(|at| format!("a{at} && b{at}")).collect::<Vec<_>>().join(" || ");
    faultcut(&["compare", "-e", &pairs, "--effort", "quick"])
        .says(0, &["mumcut", "Left out: `max-a` has more than 1,000,000"]);
}

#[test]
fn every_listed_id_can_be_explained_whichever_faults_are_chosen() {
    let decision = "x > 10 && (x > 5 || a)";
    let listing = report("explain", decision, &["--mutants", "--faults", "general,dnf"])["listing"].take();
    let ids = list(&listing).iter().flat_map(|it| ["--fault", it["id"].as_str().unwrap()]);
    let told = report("explain", decision, &ids.chain(["--faults", "none"]).collect::<Vec<_>>());
    for (listed, explained) in list(&listing).iter().zip(list(&told["explained"])) {
        assert_eq!([&listed["change"], &listed["verdict"]], [&explained["change"], &explained["verdict"]]);
        assert_eq!(explained["test"].is_object(), explained["reason"].is_null());
    }
    assert_eq!(list(&listing).len(), list(&told["explained"]).len());
}

#[test]
fn explain_says_why_nothing_detects_a_fault_and_when_only_a_trap_does() {
    faultcut(&["explain", "-e", "assume a -> b; a && b", "--fault", "w1.stuck-at.2"])
        .says(0, &["equivalent: no input meets both", "because of `assume a -> b`"]);
    faultcut(&["explain", "-e", "var x, y: u8; y != 0 && x / y > 2", "--fault", "w0.stuck-at.2"])
        .says(0, &["y = 0", "the mutant traps", "256 of 65,536"]);
}

#[test]
fn an_unknown_id_is_an_error() {
    faultcut(&["explain", "-e", "a", "--fault", "w9.stuck-at.1"])
        .says(2, &["no mutant w9.stuck-at.1", "--mutants"]);
    faultcut(&["explain", "-e", "a", "--fault", "7"]).says(2, &["looks like"]);
}

#[test]
fn the_hierarchy_names_what_an_equivalent_harder_fault_leaves_uncovered() {
    faultcut(&["explain", "-e", S1, "--faults", "dnf", "--hierarchy"])
        .says(0, &["Tests for literal-insertion promise nothing", "`a` → `c`  (d0.literal-reference.1)"]);
}
