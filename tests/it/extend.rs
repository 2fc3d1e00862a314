//! `generate --extend`.

use serde_json::json;

use crate::Folder;

fn extend_in_place(folder: &Folder, spec: &str, name: &str, args: &[&str]) -> crate::Ran {
    folder.run(&[&["generate", "-e", spec, "--extend", name, "-o", name], args].concat())
}

#[test]
fn the_users_rows_come_first_and_count_toward_the_bound() {
    let folder = Folder::new();
    folder.write("t.csv", "id,a,b,owner\nmine,T,T,Kim\nagain,T,T,\nloose,F,-,\n");
    let suite = folder
        .run(&["generate", "-e", "a && b", "--extend", "t.csv", "--format", "json"])
        .says(0, &[])
        .decision();
    let ids: Vec<_> =
        suite["tests"].as_array().unwrap().iter().map(|test| test["id"].as_str().unwrap()).collect();
    assert_eq!(ids, ["mine", "again", "loose", "D1-4", "D1-5", "D1-6"]);
    assert_eq!(
        (&suite["lower_bound"], &suite["minimal"], &suite["given"]),
        (&json!(6), &json!(true), &json!(3))
    );
    assert_eq!(
        (&suite["tests"][0]["other"], &suite["tests"][2]["open"]),
        (&json!({"owner": "Kim"}), &json!(["b"]))
    );
}

#[test]
fn a_table_keeps_its_own_shape_and_a_second_run_adds_nothing() {
    let folder = Folder::new();
    folder.write("t.csv", "\u{feff}Speeds;\nNote;X\n=A1;0,25\nslow;-\n");
    extend_in_place(&folder, "x > 2.5", "t.csv", &[]).says(0, &[]);
    let after = folder.read("t.csv");
    assert!(after.starts_with("\u{feff}Speeds;\nNote;X;expected\n'=A1;0,25;\nslow;-;\n"), "{after}");
    assert!(after.contains("\n;2,5;false\n") && after.contains("\n;2,6;true\n"), "{after}");
    extend_in_place(&folder, "x > 2.5", "t.csv", &[]).says(0, &[]);
    assert_eq!(folder.read("t.csv"), after);
}

#[test]
fn line_endings_tabs_and_empty_rows_are_kept() {
    let (folder, before) = (Folder::new(), "Title\t\r\n\t\r\na\texpected\r\n\t\r\nT\tT\r\n");
    extend_in_place(folder.write("t.csv", before), "a", "t.csv", &[]).says(0, &[]);
    assert_eq!(folder.read("t.csv"), format!("{before}false\tfalse\r\n"));
}

#[test]
fn rows_of_other_decisions_are_kept() {
    let folder = Folder::new();
    let before = "decision,id,a,b,expected\nq,q-1,T,,T\ngone,g-1,F,F,F\nbad,b-1,T,T,T\np,p-7,T,T,T\n";
    folder.write("t.csv", before);
    extend_in_place(&folder, "p: a && b\nq: a\nbad: a &&", "t.csv", &["--decision", "p"])
        .says(0, &["`gone`"]);
    assert_eq!(
        folder.read("t.csv"),
        format!("{before}p,p-8,false,false,false\np,p-9,false,true,false\np,p-10,true,false,false\n")
    );
}

#[test]
fn whatever_is_extended_scores_in_full_in_every_format() {
    let spec = "assume a -> k\np: a && b\nq: a || b\nr: c && x < 1.125";
    let folder = Folder::new();
    for start in ["a,b\nT,T\n", "decision;a;b;expected\np;T;-;\nq;F;F;F\n", "a,b\n"] {
        for name in ["e.csv", "e.tsv", "e.xlsx", "e.json"] {
            folder
                .write("t.csv", start)
                .run(&["generate", "-e", spec, "--extend", "t.csv", "-o", name])
                .says(0, &[]);
            folder.run(&["score", "-e", spec, "--tests", name]).says(0, &["3 decisions, score 100%"]);
            folder.run(&["generate", "-e", spec, "--extend", name, "-o", "again.csv"]).says(0, &[]);
            folder.run(&["score", "-e", spec, "--tests", "again.csv"]).says(0, &["3 decisions, score 100%"]);
        }
    }
}

#[test]
fn a_workbook_that_is_replaced_leaves_a_copy() {
    let folder = Folder::new();
    folder.run(&["generate", "-e", "a && b", "--faults", "stuck-at", "-o", "t.xlsx"]).says(0, &[]);
    let before = std::fs::read(folder.path("t.xlsx")).unwrap();
    extend_in_place(&folder, "a && b", "t.xlsx", &[]).says(0, &["t.xlsx.1.bak"]);
    assert!(std::fs::read(folder.path("t.xlsx.1.bak")).unwrap() == before);
    folder.run(&["score", "-e", "a && b", "--tests", "t.xlsx"]).says(0, &["Score 100% with 4 tests"]);
}

#[test]
fn a_table_that_would_be_damaged_is_left_alone() {
    let folder = Folder::new();
    let cases: [(&[u8], &[&str], &str); 3] = [
        (b"a,b\nT,T\n", &["--format", "markdown"], "would destroy your tests"),
        (b"a,b,note\nT,T,caf\xe9\n", &[], "not UTF-8"),
        (b"a,b\nT,maybe\n", &[], "not a truth value"),
    ];
    for (table, args, message) in cases {
        extend_in_place(folder.write("t.csv", table), "a && b", "t.csv", args).says(2, &[message]);
        assert_eq!(std::fs::read(folder.path("t.csv")).unwrap(), table);
    }
}

#[test]
fn a_wrong_row_is_kept_reported_and_not_relied_on() {
    let folder = Folder::new();
    extend_in_place(folder.write("t.csv", "a,expected\nT,F\n"), "a", "t.csv", &[])
        .says(1, &["row 2: it expects false"]);
    assert_eq!(folder.read("t.csv"), "a,expected\nT,F\nfalse,false\ntrue,true\n");
}
