//! The emitted tests build with the real tools, pass against a right implementation and fail against mutants.

use super::{has_toolchain, run};
use crate::Folder;
use crate::harness::Ran;

/// Its name and its string would end a comment or a literal if they were not escaped.
const SPECIFICATION: &str = r#"
var mode: enum { OFF, CLIMB, CRUISE }
var speed: f32 with nan
var class: u64
var low: i64 in -9223372036854775808..=-9223372036854775807
`REQ */ "1" ??/`: armed && (speed > 2.5 || mode == CRUISE) && !(class >= 18446744073709551615)
    || unit == "é \"*/ \\" && low < -9223372036854775807
"#;

const CALL: &str = "decide(low, armed, speed, mode, class, unit)";

/// The decision in C and Rust, less the comparison of strings.
const RIGHT: &str =
    "armed && (speed > 2.5 || mode == 2) && !(big >= MOST) || named && low < -9223372036854775807";

/// Single faults, as a text and what replaces it.
const FAULTS: &[(&str, &str)] = &[
    ("armed &&", "armed ||"),
    ("armed && ", ""),
    ("armed", "named"),
    ("> 2.5", ">= 2.5"),
    ("2.5", "2.6"),
    ("(speed > 2.5 || mode == 2)", "speed > 2.5 || mode == 2"),
    ("== 2", "== 1"),
    ("!(big", "(big"),
    (">= MOST", "> MOST"),
    ("named &&", "named && armed &&"),
    ("low <", "low <="),
];

/// The right decision and then each mutant, put in place of `@` with its number in place of `#`.
fn variants(template: &str) -> String {
    let mutants = FAULTS.iter().map(|(text, fault)| RIGHT.replacen(text, fault, 1));
    let all = [RIGHT.to_owned()].into_iter().chain(mutants).enumerate();
    all.map(|(at, variant)| template.replace('#', &at.to_string()).replace('@', &variant)).collect()
}

fn emit(output: &str, more: &[&str]) -> Folder {
    let folder = Folder::new();
    folder.write("a.spec", SPECIFICATION);
    folder.run(&[&["generate", "a.spec", "--output", output], more].concat()).says(0, &[]);
    folder
}

/// Runs the tests against each variant, which the implementation picks by the file `variant`.
fn judge(folder: &Folder, line: &[&str], failure: &str) {
    for variant in 0..=FAULTS.len() {
        let Ran { status, stdout, stderr } = run(folder.write("variant", variant.to_string()), line);
        assert_eq!(
            (status != 0, stdout.contains(failure)),
            (variant > 0, variant > 0),
            "{variant}: {stdout}{stderr}"
        );
    }
}

#[test]
fn a_c_test_tells_the_decision_from_its_mutants() {
    if !has_toolchain(&["cc", "--version"]) {
        return;
    }
    let folder = emit("test.c", &["--function", CALL]);
    let implementation = r#"
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#define MOST UINT64_MAX
bool decide(int64_t low, bool armed, float speed, int mode, uint64_t big, const char *unit) {
    int variant = 0;
    FILE *file = fopen("variant", "r");
    fscanf(file, "%d", &variant);
    fclose(file);
    bool named = !strcmp(unit, "é \"*/ \\");
    switch (variant) { @ }
}"#;
    folder.write("decide.c", implementation.replace('@', &variants("case #: return @;\n")));
    run(&folder, &["cc", "-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-c", "test.c"])
        .says(0, &[]);
    run(&folder, &["cc", "-w", "test.o", "decide.c"]).says(0, &[]);
    judge(&folder, &["./a.out"], "FAILED REQ */ \"1\" ??/-");
}

#[test]
fn a_rust_test_tells_the_decision_from_its_mutants() {
    let folder = emit("tests.rs", &["--function", CALL, "--import", "super"]);
    let implementation = r#"
#[deny(warnings)]
mod tests;
const MOST: u64 = u64::MAX;
fn decide(low: i64, armed: bool, speed: f32, mode: u8, big: u64, unit: &str) -> bool {
    let named = unit == "é \"*/ \\";
    match std::fs::read_to_string("variant").unwrap().as_str() { @ _ => panic!() }
}"#;
    folder.write("lib.rs", implementation.replace('@', &variants("\"#\" => @,\n")));
    run(&folder, &["rustc", "--edition=2021", "--test", "lib.rs", "-o", "suite"]).says(0, &[]);
    judge(&folder, &["./suite"], "wrong result in [\"REQ");
}

#[test]
fn a_pytest_module_tells_the_decision_from_its_mutants() {
    if !has_toolchain(&["python3", "-m", "pytest", "--version"]) {
        return;
    }
    // One run of pytest takes in every variant, each as a module with a copy of the tests.
    let folder = emit("emitted.py", &["--function", &format!("variant.{CALL}")]);
    let variants = variants("@\n").replace("&&", "and").replace("||", "or").replace('!', "not ");
    for (at, variant) in variants.lines().enumerate() {
        let head = "MOST = 2**64 - 1\ndef decide(low, armed, speed, mode, big, unit):\n    named = unit == 'é \"*/ \\\\'";
        folder.write(&format!("variant{at}.py"), format!("{head}\n    return {variant}\n"));
        folder.write(
            &format!("test_{at}.py"),
            folder.read("emitted.py").replace("variant", &format!("variant{at}")),
        );
    }
    let ran = run(&folder, &["python3", "-m", "pytest", "-q", "--tb=no", "-rfp"]);
    ran.says(1, &["PASSED test_0.py"]);
    let failed: Vec<usize> =
        (0..=FAULTS.len()).filter(|at| ran.stdout.contains(&format!("FAILED test_{at}.py"))).collect();
    assert_eq!(failed, (1..=FAULTS.len()).collect::<Vec<_>>(), "{}", ran.stdout);
}

#[test]
fn tests_from_source_call_the_function_that_they_came_from() {
    let folder = Folder::new();
    let code = "#[derive(PartialEq)] enum Gear { Park, Drive }\n\
                fn creeps(gear: Gear, speed: usize) -> bool { speed < 5 && gear == Gear::Drive }\nmod tests;";
    folder.write("lib.rs", code);
    folder
        .run(&[
            "generate",
            "lib.rs",
            "-o",
            "tests.rs",
            "--function",
            "creeps(gear, speed)",
            "--import",
            "super",
        ])
        .says(0, &[]);
    assert!(folder.read("tests.rs").contains("they show that it has not changed, not that it is right"));
    for (code, status) in [(code.to_owned(), 0), (code.replace('<', "<="), 101)] {
        run(folder.write("lib.rs", code), &["rustc", "--test", "lib.rs", "-o", "suite"]).says(0, &[]);
        run(&folder, &["./suite"]).says(status, &[]);
    }
}

#[test]
fn a_c_test_with_a_header_takes_its_enums_and_its_functions_from_there() {
    if !has_toolchain(&["cc", "--version"]) {
        return;
    }
    let folder = Folder::new();
    folder.write("a.spec", "var mode: enum { OFF, ON }\nREQ-1: mode == ON\nREQ-2: a || b");
    let header = "enum mode { OFF = 4, ON = 9 };\nstatic int is_req_1(enum mode m) { return m == ON; }\n\
                  static int is_req_2(int a, int b) { return 256 * (a | b); }\n";
    folder
        .write("own.h", header)
        .run(&["generate", "a.spec", "-o", "t.c", "--function", "is_{name}", "--import", "own.h"])
        .says(0, &[]);
    run(&folder, &["cc", "-Wall", "-Werror", "t.c"]).says(0, &[]);
    run(&folder, &["./a.out"]).says(0, &["0 failed"]);
}

#[test]
fn a_function_that_does_not_fit_is_refused_and_nothing_is_written() {
    let folder = Folder::new();
    let emit = |more: &[&str]| folder.run(&[&["generate", "-e", "one: a && b", "-o", "t.c"], more].concat());
    emit(&["--function", "f(a)"]).says(2, &["must be the inputs of one, in any order: a, b"]);
    emit(&["--function", "f; g"]).says(2, &["is not a function's name in c"]);
    emit(&["--function", "f", "-e", "two: a"]).says(2, &["one function cannot stand for 2 decisions"]);
    emit(&["-e", "ONE: a"]).says(2, &["would both call `one`"]);
    assert!(!folder.path("t.c").exists());
}
