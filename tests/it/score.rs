//! `score`, against brute force and through the binary.

use std::collections::BTreeSet;

use faultcut::logic::{Catalogue, Decision, MutantId, Value};
use faultcut::report::{FlawKind, ScoreReport, Spelling};
use faultcut::{FaultSet, Options, Subject, TestTable, score};
use faultcut_testkit::{Shape, detection_table, domain};
use serde_json::json;

use crate::{Folder, Ran};

type Row = Vec<Option<Value>>;

fn run(spec: &str, table: &str, args: &[&str]) -> Ran {
    Folder::new().write("t.csv", table).run(&[&["score", "-e", spec, "--tests", "t.csv"], args].concat())
}

/// `rows` as CSV, each with its position as its id, and `last` as one more column.
pub fn csv(decision: &Decision, rows: &[Row], last: impl Fn(usize) -> String) -> String {
    let names: Vec<_> = decision.inputs.iter().map(|input| input.name.as_str()).collect();
    let line = |(at, row): (usize, &Row)| {
        let cells = row
            .iter()
            .zip(&decision.inputs)
            .map(|(value, input)| value.map_or("-".into(), |it| Spelling::new(&input.ty, it).to_string()));
        format!("{at},{},{}\n", cells.collect::<Vec<_>>().join(","), last(at))
    };
    format!("id,{},actual\n{}", names.join(","), rows.iter().enumerate().map(line).collect::<String>())
}

fn scored(subject: &Subject, rows: &[Row]) -> ScoreReport {
    // The last column keeps a row that is wholly open from being taken for an empty one.
    let table =
        TestTable::read(csv(&subject.decision, rows, |_| "pass".into()).as_bytes(), "t.csv", [subject])
            .unwrap();
    score(subject, &table, &Options::default()).unwrap()
}

fn check_against_brute_force(decision: Decision, random: &mut fastrand::Rng) {
    let (points, catalogue) = (domain(&decision), Catalogue::new(&decision, FaultSet::STANDARD, None));
    let detects = detection_table(&decision, &catalogue, &points);
    let openness = random.f32() * 0.7;
    let mut row = || {
        (0..decision.inputs.len())
            .map(|at| (random.f32() > openness).then(|| points[random.usize(..points.len())][at]))
            .collect()
    };
    let rows: Vec<Row> = (0..7).map(|_| row()).collect();
    let fills = |row: &Row| {
        (0..points.len())
            .filter(|&at| {
                row.iter().zip(&points[at]).all(|(given, value)| given.is_none_or(|it| it == *value))
            })
            .collect::<Vec<_>>()
    };
    let fills: Vec<_> = rows.iter().map(fills).collect();
    let earned = |without: &[usize]| {
        let earns = |id: usize, row: usize| {
            !without.contains(&row) && !fills[row].is_empty() && fills[row].iter().all(|&at| detects[id][at])
        };
        (0..catalogue.len()).filter(|&id| (0..rows.len()).any(|row| earns(id, row))).collect::<BTreeSet<_>>()
    };
    let subject = Subject::from(decision.clone());
    let (report, detected) = (scored(&subject, &rows), earned(&[]));
    let survivors = (0..catalogue.len()).filter(|id| !detected.contains(id) && detects[*id].contains(&true));
    let mut listed = BTreeSet::new();
    for group in &report.survivors {
        let ids = group.faults.listed.iter().map(|fault| catalogue.find(&fault.id).unwrap());
        let point = [group.inputs.values.clone()];
        let by_point = detection_table(&decision, &catalogue, &point);
        listed.extend(ids.map(MutantId::index).inspect(|&id| assert!(by_point[id][0])));
    }
    assert_eq!(listed, survivors.collect(), "{} {rows:?}", decision.text);
    assert_eq!(report.suite.mutants.detected, detected.len());
    for (test, fills) in report.suite.tests.iter().zip(&fills) {
        let outcomes: BTreeSet<_> =
            fills.iter().map(|&at| format!("{:?}", decision.evaluate(&points[at]).unwrap())).collect();
        assert_eq!(
            test.flaw().map(|flaw| flaw.kind),
            [Some(FlawKind::OutsideDomain), None, Some(FlawKind::OpenOutcome)][outcomes.len()]
        );
    }
    let needless: Vec<usize> = report.needless.iter().map(|id| id.parse().unwrap()).collect();
    assert_eq!(earned(&needless), detected);
    for kept in (0..rows.len()).filter(|row| !needless.contains(row) && !fills[*row].is_empty()) {
        assert_ne!(earned(&[&needless[..], &[kept]].concat()), detected);
    }
}

#[test]
fn open_rows_earn_exactly_what_every_fill_detects() {
    let mut random = fastrand::Rng::with_seed(5);
    // The last has too many fills to try, and so goes to the solver.
    let shapes = [
        Shape::default(),
        Shape::numeric(),
        Shape::trapping(),
        Shape { variables: 10, clauses: 12..=14, ..Shape::default() },
    ];
    for decision in shapes.iter().flat_map(|shape| shape.decisions(25)).filter(|it| !it.inputs.is_empty()) {
        check_against_brute_force(decision, &mut random);
    }
}

#[test]
fn an_open_number_is_settled_over_its_whole_range() {
    let spec = "assume y != 7; a && x + y > 2000000000";
    let tests =
        run(spec, "a,x,y\nT,-2000000000,-\nT,5,-\nF,-,7\n", &["--format", "json"]).decision()["tests"].take();
    assert_eq!(
        (&tests[0]["expected"], &tests[0]["open"], &tests[0]["flaw"]),
        (&json!(false), &json!(["y"]), &json!(null))
    );
    assert_eq!(tests[1]["flaw"]["kind"], "open-outcome");
    assert!(
        tests[2]["flaw"]["message"].as_str().unwrap().ends_with("breaks the assumption `y != 7` (line 1)")
    );
}

#[test]
fn the_solver_stays_right_over_many_open_rows() {
    let table: String = (0..1000).map(|x| format!("{x},-\n")).collect();
    let ran = run("var y: int in 300..=699; y < x", &format!("x,y\n{table}"), &["--format", "json"]);
    for (x, test) in ran.decision()["tests"].as_array().unwrap().iter().enumerate() {
        assert_eq!(test["expected"].as_bool(), (!(301..=699).contains(&x)).then_some(x > 699));
    }
}

#[test]
fn full_coverage_still_misses_a_dropped_clause() {
    run("a && b", "a,b\nF,F\nT,F\nT,T\n", &[])
        .says(1, &["17 of 21 faults detected", "`a && b` → `b`", "F  T  false"]);
}

#[test]
fn a_threshold_replaces_the_demand_for_no_survivors() {
    let table = "a,b\nF,F\nT,F\nT,T\n";
    run("a && b", table, &["--min-score", "80"]).says(0, &["meeting the 80%"]);
    run("a && b", table, &["--min-score", "81%"]).says(1, &["below the 81%"]);
    run("a && b", table, &["--min-score", "0.8"]).says(2, &["percentage"]);
}

#[test]
fn a_row_outside_the_domain_is_named_and_earns_nothing() {
    let spec = "var x: int in 0..=9; assume a || x > 0; a && 9 / x > 2";
    let ran = run(spec, "id,a,x\nt1,T,10\nt2,F,0\nt3,T,0\n", &[]);
    ran.says(
        1,
        &[
            "t1 (row 2)",
            "`x` is 10, which is not in `int in 0..=9`",
            "assumption `a || x > 0`",
            "`9 / x > 2` traps",
            "Score 0.0%",
        ],
    );
}

#[test]
fn a_wrong_expected_outcome_fails_even_a_complete_suite() {
    run("a", "a,expected\nT,T\nF,F\nF,T\n", &[])
        .says(1, &["Score 100%", "row 4: it expects true, but the decision gives false"]);
}

#[test]
fn tests_that_add_nothing_are_named() {
    run("x > 4", "id,x\nfar,90\na,5\nb,4\nc,3\nagain,4\n", &[])
        .says(0, &["same without 2 tests: far, again"]);
}

#[test]
fn the_score_by_class_is_a_table_too() {
    run("a", "a\nT\n", &["--format", "csv"])
        .says(1, &["D1,stuck-at,2,1,1,0,0,50.0", "D1,all,3,2,1,0,0,66.6"]);
}

#[test]
fn with_no_faults_there_is_no_score_and_the_threshold_holds_the_pairs() {
    let folder = Folder::new();
    folder.write("t.csv", "a,b,c\nT,T,T\nF,T,T\n");
    let score = |more: &[&str]| {
        folder.run(&[&["score", "-e", "a && b && c", "--tests", "t.csv", "--faults", "none"], more].concat())
    };
    let met = score(&["--mcdc", "masking", "--min-score", "30"]);
    assert!(!met.says(0, &["Coverage 33.3%, meeting the 30%"]).stdout.contains("100%"));
    score(&["--mcdc", "masking", "--min-score", "34"]).says(1, &["below the 34%"]);
    score(&["--min-score", "30"]).says(2, &["no score"]);
    let report = score(&["--mcdc", "masking", "--format", "json"]).says(1, &[]).decision();
    assert!(report["score"].is_null() && report["needless"].as_array().unwrap().is_empty());
}

#[test]
fn a_row_that_a_required_pair_needs_is_not_needless() {
    let folder = Folder::new();
    folder.write("t.csv", "a,b\nT,T\nF,T\nT,F\nF,F\n");
    let args = ["score", "-e", "a && b", "--tests", "t.csv", "--faults", "ENF", "--format", "json"];
    let needless = |more: &[&str]| folder.run(&[&args, more].concat()).decision()["needless"].clone();
    assert_eq!(needless(&[]).as_array().unwrap().len(), 3);
    assert_eq!(needless(&["--mcdc", "unique-cause"]), serde_json::json!(["row 5"]));
}
