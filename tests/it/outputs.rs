//! Decisions with outputs of every type, in reports and in tables.

use calamine::{Data, Reader, Xlsx};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use serde_json::{Value, json};

use crate::tables::score_file;
use crate::{Folder, Ran, faultcut};

const PUMP: &str = "\
var level: int in 0..=100
## The pump shall stop on any fault.
pump {
    output run: level < 20 && !fault
    output Flow_Rate: if fault then 0 else 100 - level
    output lamp: if fault then \"RED\" else \"OFF\"
}
";

const PAY: &str = "\
var pay: decimal(2) in -5000..=5000
var born: date
due: if born < 1960-04-13 then pay else pay + 0.25
";

/// Names that are also titles, values or each other's, and every type both as an input and as an output.
pub const EVERY_TYPE: &str = r#"
var pay: decimal(2) in -5000..=5000
var fine: decimal(3) in 0..=9
var born: date
var kind: enum { TA = 1, OTHER = 2, TOTAL = 7 }
var x: f32 in 0.0..=9.0
var y: f64 in 0.0..=9.0
var n: int in 0..=3
const LIMITS = [400, 500, 640, 740]
## A requirement, with | and *marks*.
all {
    output run: a && n > 1
    output amount: if a then pay * 1.25 else fine
    output day: if a then born else 1899-12-31
    output same: if a then kind else OTHER
    output third: y / 3.0
    output half: x + 0.1
    output word: if n == 0 then "-" else if n == 1 then "=A1" else if a then " pass" else "a|b"
}
titles {
    output id: n + 1
    output expected: a || run
    output decision: if a then "all" else "titles"
    output result: !a
    output from: n * 2
    output `#`: n * 5
    output A: n * 7
}
narrow {
    output up: a
    output down: !a
}
alone { output limit: LIMITS[n] }
run: if kind == TOTAL then "sum" else "total"
plain: a && amount > 3
"#;

fn run(command: &str, spec: &str, table: &str) -> Ran {
    Folder::new().write("t.csv", table).run(&[command, "-e", spec, "--tests", "t.csv"])
}

fn field(ran: &Ran, name: &str) -> Vec<Value> {
    ran.decision()["tests"].as_array().unwrap().iter().map(|test| test[name].clone()).collect()
}

#[track_caller]
fn assert_complete(folder: &Folder, spec: &str, name: &str) {
    let ran = folder.run(&["score", "-e", spec, "--tests", name, "--format", "json"]);
    for report in ran.says(0, &[]).json()["decisions"].as_array().unwrap() {
        assert_eq!((&report["score"], &report["notes"]), (&json!(100.0), &Value::Null), "{name}: {report}");
        let tests = report["tests"].as_array().unwrap();
        assert!(
            tests.iter().all(|test| test["flaw"].is_null() && test["open"].is_null()),
            "{name}: {report}"
        );
    }
    assert_eq!(ran.stderr, "", "{name}");
}

#[test]
fn outputs_of_every_type_read_back_from_every_format() {
    let folder = Folder::new();
    let apart: String =
        (0..140).map(|at| format!("b{at} {{ output p{at}: a; output q{at}: !a }}\n")).collect();
    let every_format = ["t.csv", "t.tsv", "t.xlsx", "t.json", "t.md"];
    for (spec, names) in [(EVERY_TYPE, &every_format[..]), (&apart, &every_format[..1])] {
        for name in names {
            folder.run(&["generate", "-e", spec, "--mcdc", "masking", "-o", name]).says(0, &[]);
            assert_complete(&folder, spec, name);
        }
    }
}

#[test]
fn each_output_is_checked_in_every_format() {
    let changes = [
        ("a && n > 1", "a && n > 2", "`run` to be true"),
        ("1899-12-31", "1899-12-30", "`day` to be 1899-12-31, but the decision gives 1899-12-30"),
        ("else OTHER", "else TA", "`same` to be OTHER"),
        ("\"=A1\"", "\"=A2\"", "`word` to be \"=A1\", but the decision gives \"=A2\""),
        ("n + 1", "n + 2", "`id` to be"),
        ("a || run", "a ^ !run", "`expected` to be"),
        ("else \"titles\"", "else \"x\"", "`decision` to be"),
        ("result: !a", "result: a", "`result` to be"),
        ("n * 2", "n * 3", "`from` to be"),
        ("n * 5", "n * 6", "`#` to be"),
        ("n * 7", "n * 8", "`A` to be"),
        ("down: !a", "down: a", "`down` to be"),
        ("740", "741", "it expects 740, but the decision gives 741"),
    ];
    let changed = changes.iter().fold(EVERY_TYPE.to_owned(), |spec, (old, new, _)| spec.replace(old, new));
    let folder = Folder::new();
    for name in ["t.csv", "t.xlsx", "t.json", "t.md"] {
        folder.run(&["generate", "-e", EVERY_TYPE, "-o", name]).says(0, &[]);
        let ran = folder.run(&["score", "-e", &changed, "--tests", name, "--faults", "none"]);
        ran.says(1, &changes.map(|(.., complaint)| complaint));
    }
}

#[test]
fn json_has_exact_decimals_iso_dates_and_an_object_for_several_outputs() {
    let table = "pay,born\n4999.9,1960-04-13\n";
    let row = r#""inputs": {"born": "1960-04-13", "pay": 4999.90}, "expected": 5000.15,"#;
    score_file(PAY, "t.csv", table).says(1, &[row]);
    let report = score_file(PUMP, "t.csv", "level,fault\n5,F\n-,T\n-,F\n");
    assert_eq!(report.decision()["requirement"], "The pump shall stop on any fault.");
    assert_eq!(
        report.decision()["outputs"][0],
        json!({"name": "run", "type": "bool", "expression": "level < 20 && !fault"})
    );
    assert_eq!(
        field(&report, "expected"),
        [
            json!({"run": true, "Flow_Rate": 95, "lamp": "OFF"}),
            json!({"run": false, "Flow_Rate": 0, "lamp": "RED"}),
            json!({"run": null, "Flow_Rate": null, "lamp": "OFF"}),
        ]
    );
}

#[test]
fn the_requirement_is_in_every_report_that_has_room() {
    let (folder, words) = (Folder::new(), "The pump shall stop on any fault.");
    folder.write("t.csv", "level,fault\n5,F\n");
    for format in ["table", "markdown", "json", "junit", "sarif"] {
        folder.run(&["score", "-e", PUMP, "--tests", "t.csv", "--format", format]).says(1, &[words]);
    }
    folder.run(&["generate", "-e", PUMP, "-o", "t.xlsx"]).says(0, &[]);
    let mut book: Xlsx<_> = calamine::open_workbook(folder.path("t.xlsx")).unwrap();
    assert!(book.worksheet_range("Claims by decision").unwrap().cells().any(|(.., cell)| *cell == words));
}

#[test]
fn an_output_is_found_under_its_name_as_people_type_it() {
    for title in [
        "flow rate",
        "FLOW_RATE (l/min)",
        "Expected flow rate [l/min]",
        "expected_flow_rate",
        "Flow rate (expected)",
        "Expected: Flow_Rate",
        "Expected (flow rate)",
    ] {
        let ran = run("score", PUMP, &format!("level,fault,actual flow rate,{title}\n5,F,95,94\n"));
        ran.says(
            1,
            &["it expects `Flow_Rate` to be 94, but the decision gives 95", "not read: `actual flow rate`."],
        );
    }
    for title in ["expected", "Due", "Expected (EUR)", "result", "expected due"] {
        run("score", PAY, &format!("pay,born,{title}\n1,1950-01-01,1.25\n"))
            .says(1, &["it expects 1.25, but the decision gives 1.00"]);
    }
    run("score", PAY, "requirement,pay,born\n12,1,1950-01-01\n").says(1, &["no row names the decision"]);
    let across = "Rule,one,two\nlevel,5,50\nfault,F,T\nlamp,OFF,GREEN\n";
    run("score", PUMP, across).says(1, &["two (column 3): it expects `lamp` to be \"GREEN\""]);
}

#[test]
fn a_string_that_an_output_passes_on_is_expected_as_the_row_gives_it() {
    let spec = r#"echo: if s == "x" then "y" else s"#;
    run("score", spec, "s,echo\nx,y\nabc,abc\n").says(0, &["Score 100% with 2 tests"]);
    run("score", spec, "s,echo\nabc,abd\n").says(1, &[r#"it expects "abd""#]);
}

#[test]
fn an_outcome_that_could_be_any_outputs_is_refused() {
    run("score", PUMP, "level,fault,expected\n5,F,T\n")
        .says(2, &["pump has several", "run, Flow_Rate, lamp"]);
    let two = "p { output u: a; output v: !a }\nq { output u: !a; output w: a }";
    run("score", two, "a,u\nT,T\n").says(2, &["not for which of p, q"]);
    run("score", two, "a,v,w\nT,F,T\nF,T,F\n").says(0, &["score 100%"]);
}

#[test]
fn a_row_need_settle_only_the_outputs_that_it_states() {
    let ran = run("score", PUMP, "level,fault,run,lamp\n-,F,,OFF\n-,F,T,OFF\n");
    ran.says(
        1,
        &["row 3: `run` depends on how", "The expected value of `run`, `Flow_Rate` is missing in 2 rows."],
    );
    assert!(!ran.stdout.contains("row 2:"));
}

#[test]
fn decimals_and_dates_are_read_as_people_write_them() {
    let read = |table: &str| field(score_file(PAY, "t.csv", table).says(1, &[]), "inputs");
    let clean = read("pay,born\n1200,1960-04-03\n-0.5,1959-12-25\n");
    assert_eq!(clean[1], json!({"pay": -0.5, "born": "1959-12-25"}));
    for table in [
        "pay;born\n1.200;03.04.1960\n-0,50;25.12.1959\n",
        "pay,born\n\"$1,200.00\",4/3/1960\n-$0.50,12/25/1959\n",
        "pay,born\n\"1,200\",03/04/1960\n-.5,25/12/1959\n",
        "pay\tborn\n1.2E+3\t3 Apr 1960\n-0.5000 €\t1959-12-25 00:00:00\n",
    ] {
        assert_eq!(read(table), clean, "{table}");
    }
}

#[test]
fn a_decimal_or_a_date_is_never_rounded_or_guessed() {
    for (table, message) in [
        ("pay,born\n1.125,1960-04-03", "has more than 2 decimal places"),
        ("pay,born,due\n1,1960-04-03,1.001", "for the expected outcome has more than 2 decimal places"),
        ("pay;born\n1.200;1960-04-03", "thousands separator"),
        ("pay,born\n1,03/04/1960", "is ambiguous"),
        ("pay,born\n1,03/04/1960\n1,13/04/1960\n1,04/13/1960", "is ambiguous"),
    ] {
        run("score", PAY, table).says(2, &[message, "t.csv:2"]);
    }
    run("score", "var d: decimal(3); d > 1", "d,rules\n1.125,\"1,2\"\n").says(2, &["thousands separator"]);
}

#[test]
fn an_enum_with_values_is_read_by_those_and_never_by_position() {
    let spec = "var kind: enum { TA = 1, OTHER = 2 }; kind == TA";
    assert_eq!(
        field(&score_file(spec, "t.csv", "kind\n1\n2\n"), "inputs"),
        [json!({"kind": "TA"}), json!({"kind": "OTHER"})]
    );
    run("score", spec, "kind\n0\n").says(2, &["is none of TA, OTHER"]);
}

#[test]
fn a_float_is_right_if_the_result_rounds_to_it_in_enough_digits() {
    let spec = "var x: f64 in 0.0..=9.0; third: x / 3.0 + 0.2";
    let flaws = |rows: &str| field(&score_file(spec, "t.csv", format!("x,third\n{rows}")), "flaw");
    assert!(flaws("1,0.533333333\n1,0.533333333333333\n0.3,0.3\n").iter().all(Value::is_null));
    assert!(flaws("1,0.533\n1,0.533333334\n1,0.533333333334\n6,2\n").iter().all(Value::is_object));
    run("score", spec, "x,third\n1,0.533333333\n").says(0, &["right only when rounded in 1 row"]);
}

#[test]
fn a_workbook_keeps_real_dates_and_numbers_when_it_is_extended() {
    let (folder, mut book) = (Folder::new(), Workbook::new());
    let (sheet, day) = (book.add_worksheet(), ExcelDateTime::from_ymd(1970, 4, 3).unwrap());
    sheet.write_row(0, 0, ["pay", "born", "due"]).unwrap().write_row(1, 0, [0.1 + 0.2, 0.0, 0.55]).unwrap();
    sheet.write_with_format(1, 1, &day, &Format::new().set_num_format("dd/mm/yy")).unwrap();
    folder.write("t.xlsx", book.save_to_buffer().unwrap());
    let spec = PAY.replace("date", "date in 1950-01-01..=1980-01-01");
    folder.run(&["generate", "-e", &spec, "--extend", "t.xlsx", "-o", "t.xlsx"]).says(0, &[]);
    folder.run(&["generate", "-e", &spec, "-o", "new.xlsx"]).says(0, &[]);
    for (name, born, pay) in [("t.xlsx", 1, 0), ("new.xlsx", 2, 3)] {
        assert_complete(&folder, &spec, name);
        let mut book: Xlsx<_> = calamine::open_workbook(folder.path(name)).unwrap();
        for row in book.worksheet_range_at(0).unwrap().unwrap().rows().skip(1) {
            assert!(
                matches!((&row[born], &row[pay]), (Data::DateTime(_) | Data::DateTimeIso(_), Data::Float(_))),
                "{row:?}"
            );
        }
    }
}

#[test]
fn extending_fills_the_columns_of_outputs_and_adds_those_that_are_missing() {
    let folder = Folder::new();
    let gherkin = "Scenario Outline: pump\n Examples:\n  | level | fault | Lamp |\n  | 5 | F | OFF |\n";
    let markdown = "| level | fault | Lamp |\n|-|-|-|\n| 5 | F | OFF |\n";
    for (name, table) in
        [("t.csv", "level;fault;Lamp\n5;F;OFF\n"), ("t.feature", gherkin), ("t.md", markdown)]
    {
        folder.write(name, table).run(&["generate", "-e", PUMP, "--extend", name, "-o", name]).says(0, &[]);
        folder.run(&["score", "-e", PUMP, "--tests", name]).says(0, &["Score 100%", "is missing in 1 row."]);
    }
    assert!(
        folder.read("t.csv").starts_with("level;fault;Lamp;expected run;expected Flow_Rate\n5;F;OFF;;\n")
    );
    folder.write("t.csv", "pay;born;due\n1,5;1950-01-01;1,5\n");
    folder.run(&["generate", "-e", PAY, "--extend", "t.csv", "-o", "t.csv"]).says(0, &[]);
    assert!(!folder.read("t.csv").contains('.'));
    assert_complete(&folder, PAY, "t.csv");
}

#[test]
fn a_diagnosis_takes_actual_outputs_and_claims_only_which_tests_fail() {
    let table = "level,fault,actual run,actual flow rate,lamp (actual)\n\
        19,F,T,81,OFF\n20,F,T,,\n21,F,F,79,OFF\n5,T,F,0,RED\n6,T,F,,\n";
    let ran = run("diagnose", PUMP, table);
    ran.says(
        1,
        &["1 of 4 tests failed: row 3", "would fail just these tests", "`level < 20` → `level <= 20`"],
    );
    ran.says(1, &["Left out row 6: it does not show whether `Flow_Rate` was right."]);
    assert!(!ran.stdout.contains("not read") && !ran.stdout.contains("No test can tell"));
    run("diagnose", PUMP, "level,fault,actual\n20,F,fail\n19,F,pass\n").says(1, &["1 of 2 tests failed"]);
    run("diagnose", PUMP, "level,fault,run,actual\n19,F,T,pass\n").says(0, &["does not show whether"]);
    run("diagnose", PUMP, "level,fault,actual\n19,F,T\n").says(2, &["`actual NAME`"]);
    let grade = "grade: if a then \"FAIL\" else \"GOOD\"";
    run("diagnose", grade, "a,actual\nT,FAIL\nF,pass\nF,BAD\n").says(1, &["1 of 3 tests failed: row 4"]);
}

#[test]
fn clauses_and_findings_name_their_conditions() {
    let spec = "b { output never: a && !a; output same: c || c && d; output n: if e && f then 1 else 2 }";
    let ran = faultcut(&["generate", "-e", spec, "--mcdc", "masking"]);
    ran.says(0, &["The output `never` is constant: it is false", "The clause `d` in `same` is redundant"]);
    assert!(!ran.stdout.contains("in `never` is redundant"));
    let clauses = faultcut(&["explain", "-e", spec, "--format", "json"]).decision()["clauses"].take();
    assert_eq!([0, 2, 6].map(|at| &clauses[at]["condition"]), ["never", "same", "n: e && f"]);
}

#[test]
fn the_strategies_of_the_papers_are_left_out_only_where_they_do_not_apply() {
    let spec = "n: if a then 1 else 2\np: a && b";
    let ran = faultcut(&["compare", "-e", spec]);
    ran.says(
        0,
        &["Left out:", "The figures of bmis leave out 1 decision.", "the column dnf leave out 1 decision."],
    );
    faultcut(&["compare", "-e", spec, "--faults", "dnf"]).says(2, &["error: n:", "bmis"]);
    faultcut(&["generate", "-e", spec, "--strategy", "emis"]).says(2, &["error: n:", "tests by emis"]);
}

#[test]
fn a_waiver_goes_stale_with_whatever_its_decision_rests_on_but_not_with_layout() {
    let spec = "var n: int in 0..=1\nconst K = 3\nconst T = [4, 5]\nlet m = if a then K else T[n]\n\
        b {\n output p: m > 3 && c\n output q: if c then \"x y\" else \"z\"\n}";
    let folder = Folder::new();
    let score = |spec: &str, more: &[&str]| {
        folder.run(&[&["score", "-e", spec, "--tests", "t.csv", "--faults", "stuck-at"], more].concat())
    };
    folder.write("t.csv", "a,n,c\nT,0,F\n");
    folder.write("w.toml", score(spec, &["--format", "waivers"]).stdout.replace("= \"\"", "= \"why\""));
    for (old, new) in [
        ("m > 3 && c", "m>3  &&\n c  # a remark"),
        ("const K = 3\nconst T = [4, 5]", "const T = [ 4,5 ]\nother: n > 0\n\nconst K=3"),
        ("b {", "## Some words.\nb {"),
    ] {
        score(&spec.replace(old, new), &["--waivers", "w.toml", "-d", "b"]).says(0, &["Waived:"]);
    }
    for (old, new) in [
        ("K = 3", "K = 2"),
        ("4, 5", "4, 6"),
        ("if a", "if !a"),
        ("x y", "xy"),
        ("\"z\"", "\"w\""),
        ("0..=1", "0..=2"),
    ] {
        score(&spec.replace(old, new), &["--waivers", "w.toml"])
            .says(2, &["is stale: the decision has changed"]);
    }
}
