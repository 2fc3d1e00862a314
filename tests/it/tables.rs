//! Tables of tests, as we write them and as people save them.

use serde_json::{Value, json};

use crate::{Folder, Ran};

const SPEC: &str =
    "var mode: enum { OFF, CLIMB }; var speed: f64; R1: armed && mode == CLIMB && (n > 1000 || speed < 2.5)";

fn score(spec: &str, table: impl AsRef<[u8]>) -> Ran {
    Folder::new().write("t.csv", table).run(&["score", "-e", spec, "--tests", "t.csv", "--format", "json"])
}

/// Each row's values and outcome, as they were read.
fn read(table: impl AsRef<[u8]>) -> Vec<Value> {
    let tests = score(SPEC, table).says(1, &[]).decision()["tests"].take();
    tests
        .as_array()
        .unwrap()
        .iter()
        .map(|test| json!([test["inputs"], test["expected"], test["open"], test["flaw"]]))
        .collect()
}

#[test]
fn every_format_that_we_write_scores_in_full() {
    let awkward = r#"
        var big: u64
        var x: f32 with nan
        var y: f64
        var e: enum { `-`, Q, q, `1` }
        `=one`: id && `expected` || decision && !ID
        `2`: big > 18446744073709551000 || x >= 1.125 || y == 0.1234567890123456789
        three: s == "" || s == "-" || s == " 1.0" || s == "1.0" || s == "=A1" || e == Q
        four: t && f || `a,b;"c`
    "#;
    let apart: String = (0..150).map(|at| format!("a{at} && b{at}\n")).collect();
    let folder = Folder::new();
    for spec in [awkward, &apart, SPEC, "v"] {
        for name in ["t.csv", "t.tsv", "t.xlsx", "t.json"] {
            folder.run(&["generate", "-e", spec, "--clauses", "-o", name]).says(0, &[]);
            let ran = folder.run(&["score", "-e", spec, "--tests", name, "--format", "json"]);
            for report in ran.says(0, &[]).json()["decisions"].as_array().unwrap() {
                assert_eq!(
                    (&report["score"], &report["needless"]),
                    (&json!(100.0), &json!([])),
                    "{name}: {report}"
                );
                assert!(
                    report["tests"]
                        .as_array()
                        .unwrap()
                        .iter()
                        .all(|test| test["flaw"].is_null() && test["open"].is_null())
                );
            }
            assert_eq!(ran.stderr, "");
        }
    }
}

#[test]
fn tables_as_people_save_them_read_like_the_clean_one() {
    let clean = read("armed,mode,n,speed,expected\ntrue,CLIMB,1200,3.5,true\nfalse,OFF,-16,0.25,false\n");
    assert_eq!(
        clean[0],
        json!([{"armed": true, "mode": "CLIMB", "n": 1200, "speed": 3.5}, true, null, null])
    );
    let saved = [
        "\u{feff}Expected Result;SPEED (km/h);N;Mode;Armed\r\nWAHR;3,5;0x4B0;climb;yes\r\n;;;;\r\nFALSCH;0,25;−16;0;no",
        "Tests for R1\n\nTest\tarmed\tmode\tn\tspeed\tnotes\tresult\n1\tT\tCLIMB\t1.2E+3\t3.5\t\"a\nb\"\tT\n\n2\tF\tOFF\t-16.0\t.25\t\tF\n",
        "sep=,\r armed , mode , n , speed , Decision\r1, CLIMB, 1_200, 3.5, 1\r0, OFF, -16, 2.5e-1, 0\r",
        "id,armed,mode,n,speed,expected\n,,,-,-,\na,T,CLIMB,1200,3.5,T\n# the other way\nb,F,OFF,-16,0.25,F\nTotal,,,1184,3.75,\n",
        "armed;mode;n;speed;expected\nT;CLIMB;1.200;3,5;T\nF;OFF;-16;0,25;F\n",
    ];
    for table in saved {
        assert_eq!(read(table), clean, "{table}");
    }
    assert_eq!(
        read(b"armed,mode,n,speed,expected,note\nT,CLIMB,1200,3.5,T,caf\xe9\nF,OFF,-16,0.25,F,\n"),
        clean
    );
}

#[test]
fn a_workbook_is_read_past_its_cover_sheet_and_through_merged_cells() {
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().write(0, 0, "Cover").unwrap();
    let sheet = book.add_worksheet();
    sheet.write_row(2, 1, ["Requirement", "a", "x"]).unwrap();
    sheet.merge_range(3, 1, 4, 1, "R2", &Default::default()).unwrap();
    sheet.write_column(3, 2, [true, false]).unwrap().write_column(3, 3, [7, 8]).unwrap();
    let ran = score("R1: a || x > 1\nR2: a && x > 1", book.save_to_buffer().unwrap());
    let json = ran.says(1, &[]).json();
    assert_eq!(json["decisions"][0]["tests"], json!([]));
    assert_eq!(json["decisions"][1]["tests"][1]["inputs"], json!({"a": false, "x": 8}));
    assert_eq!(json["decisions"][1]["tests"][1]["id"], "row 5 of sheet Sheet2");
}

#[test]
fn what_could_be_misread_is_refused_with_its_row() {
    let header = "armed;mode;n;speed\nT;OFF;1;2,5\n";
    let cases = [
        ("T;OFF;1,200;2,5", "thousands separator"),
        ("T;OFF;1;1.200", "thousands separator"),
        ("T;CRUISE;1;2", "is none of OFF, CLIMB"),
        ("maybe;OFF;1;2", "not a truth value"),
        ("T;OFF;1,5;2", "not a whole number"),
        ("T;OFF;1;#DIV/0!", "not a number"),
        ("T;OFF;1", "it has 3 cells, and the header has 4"),
        ("T;OFF;1;2;5", "it has 5 cells"),
        ("T;OFF;1;\"2\nT;OFF;1;2\n", "never closed"),
    ];
    for (row, message) in cases {
        score(SPEC, format!("{header}{row}")).says(2, &[message, "t.csv:3"]);
    }
}

#[test]
fn a_table_that_does_not_fit_the_decision_is_refused() {
    score("a && b", "").says(2, &["the table is empty"]);
    score("a && b", "p,q\nT,T\n").says(2, &["no row of the table names an input", "(a, b)"]);
    score("a && b", "a,expected\nT,T\n").says(2, &["no column for `b`"]);
    score("a && b", "a,b,a\nT,T,F\n").says(2, &["two columns for `a`"]);
    score("p: a && b\nq: a || b", "a,b,expected\nT,F,T\n").says(2, &["not for which of p, q"]);
    score("p: a && b\nq: a || b", "decision,a,b\nr,T,F\n").says(2, &["does not have: `r`"]);
    score("a && b", "{\"decisions\": 1}").says(2, &["not JSON as `generate` writes it"]);
    score("a && b", b"PK\x03\x04 and no more").says(2, &["cannot read the workbook"]);
}

#[test]
fn rows_that_name_no_decision_and_state_no_outcome_serve_all() {
    let json = score("p: a && b\nq: a || b\nr: a && c", "a,b\nF,F\nF,T\nT,F\nT,T\n").json();
    assert_eq!([0, 1, 2].map(|at| json["decisions"][at]["score"].as_f64().unwrap()), [100.0, 100.0, 0.0]);
}
