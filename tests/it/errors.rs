//! Bad input gets a clear error with its place, and the right status.

use crate::{Folder, Ran, faultcut};

fn generate(spec: impl AsRef<[u8]>) -> Ran {
    Folder::new().write("a.spec", spec).run(&["generate", "a.spec"])
}

#[test]
fn each_kind_of_bad_specification_is_an_error() {
    generate("").says(2, &["no decision"]);
    generate("d: (a && b\n").says(2, &["a.spec:1:4", "d: (a && b", "^"]);
    generate("d: a\nd: b\n").says(2, &["a.spec:2:1"]);
    generate("let p = p && a\nd: p\n").says(2, &["a.spec:1", "itself"]);
    generate("assume a\nassume !a\nd: a || b\n").says(2, &["contradict", "`a` (line 1)", "`!a` (line 2)"]);
    generate("assume x > 5\nassume x < 2\nd: a\n").says(2, &["contradict", "`x > 5` (line 1)"]);
}

#[test]
fn an_enormous_line_is_cut_to_what_is_near_the_error() {
    let ran = generate(format!("{}a{}", "(".repeat(100_000), ")".repeat(100_000)));
    ran.says(2, &["256", "a.spec:1:257", "...(((", "^"]);
    assert!(ran.stderr.len() < 1000 && !ran.stderr.contains(":::"), "{}", ran.stderr);
}

#[test]
fn one_bad_decision_does_not_stop_the_others() {
    let ran = faultcut(&["generate", "-e", "bad: a && && b\ngood: a", "--format", "json"]);
    let json = ran.says(2, &[]).json();
    assert_eq!(json["decisions"][0]["name"], "good");
    assert_eq!((&json["errors"][0]["decision"], &json["errors"][0]["line"]), (&"bad".into(), &1.into()));
}

#[test]
fn a_bad_mutant_is_shown_in_its_own_text() {
    faultcut(&["generate", "-e", "a && b", "--mutant", "a || || b"]).says(2, &["--mutant:1:6", "a || || b"]);
}

#[test]
fn an_expression_given_as_a_path_gets_a_hint() {
    faultcut(&["generate", "a && b"]).says(2, &["cannot read", "-e 'a && b'"]);
}

#[test]
fn other_encodings_pass_only_in_comments() {
    generate(b"d: a # caf\xe9\n").says(0, &[]);
    generate(b"d: a\ne: `caf\xe9` && `caf\xe8`\n").says(2, &["not UTF-8", "a.spec:2"]);
    let utf16: Vec<u8> = "\u{feff}d: größe > 1\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    generate(utf16).says(0, &["größe"]);
}

#[test]
fn two_files_may_not_share_a_name() {
    let folder = Folder::new();
    folder.write("a.spec", "d: a").write("b.spec", "d: b");
    folder
        .run(&["generate", "a.spec", "b.spec"])
        .says(2, &["a.spec has a decision of this name too", "b.spec:1"]);
}

#[test]
fn every_command_has_an_example_in_its_help() {
    for command in ["generate", "score", "diagnose"] {
        faultcut(&[command, "--help"]).says(0, &[&format!("\n  faultcut {command} ")]);
    }
}
