//! Emitted tests of outputs of every type pass against a right implementation, and name what a faulty one gets wrong.

use super::{has_toolchain, run};
use crate::Folder;

/// The names of the last output and its strings would end a comment or a literal, or be taken for a format.
const SPECIFICATION: &str = r#"
var pay: decimal(2) in 0..=50
var born: date in 1969-12-01..=1970-02-01
var kind: enum { TA = 1, OTHER = 5 }
var x: f32 with nan
var big: u64
## Pay */ shall rise ??/ \
all {
    output run: on && kind == TA
    output due: if on then pay * 1.5 else 0.25
    output day: born + 2
    output next: if on then kind else OTHER
    output half: x * 0.5
    output most: big | 1
    output `%s {"}\`: if on then "é \"*/ %d" else "off"
}
word: if on then "yes" else "no"
rate: if on then pay else -0.05
level { output high: on || kind == OTHER }
"#;

/// What each faulty implementation gets wrong, by its number from 1, and a part of what is said of that.
const FAILURES: [&str; 10] = [
    ": run: expected",
    ": due: expected",
    ": day: expected",
    ": next: expected 5, got 1",
    ": half: expected",
    ": most: expected",
    ": %s {\"}\\: expected",
    ": result: expected",
    ": result: expected",
    ": high: expected",
];

fn emit(output: &str, more: &[&str]) -> Folder {
    let folder = Folder::new();
    folder.write("a.spec", SPECIFICATION);
    folder.run(&[&["generate", "a.spec", "--output", output], more].concat()).says(0, &[]);
    assert!(folder.read(output).contains("shall rise"));
    folder
}

/// Runs the tests against each implementation, which is picked by the file `fault`.
fn judge(folder: &Folder, line: &[&str], said: impl Fn(&str) -> String) {
    run(folder.write("fault", "0"), line).says(0, &[]);
    for (fault, failure) in (1..).zip(FAILURES) {
        let ran = run(folder.write("fault", format!("{fault}")), line);
        assert!(ran.status != 0 && ran.stdout.contains(&said(failure)), "{fault}: {ran:?}");
        // Two outputs have no name, so only a test's id tells which of them failed.
        assert_eq!(["word-", "rate-"].map(|id| ran.stdout.contains(id)), [fault == 8, fault == 9], "{ran:?}");
    }
}

#[test]
fn c_returns_one_output_and_writes_several_through_pointers() {
    if !has_toolchain(&["cc", "--version"]) || !has_toolchain(&["c++", "--version"]) {
        return;
    }
    let implementation = r#"
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
static bool is(int number) {
    int fault = 0;
    FILE *file = fopen("fault", "r");
    if (fscanf(file, "%d", &fault) != 1) fault = -1;
    fclose(file);
    return fault == number;
}
void all(bool on, int kind, int64_t pay, int32_t born, float x, uint64_t big,
         bool *run, int32_t *due, int32_t *day, int *next, float *half, uint64_t *most, const char **text) {
    if (!is(1) || on) *run = on && kind == 1;
    *due = on ? (int32_t)(pay * 15) : 250 + is(2);
    *day = born + 2 + is(3);
    *next = on ? kind : is(4) ? 1 : 5;
    *half = is(5) ? NAN : x * 0.5f;
    *most = is(6) ? big : big | 1;
    *text = on ? "é \"*/ %d" : is(7) ? NULL : "off";
}
const char *word(bool on) { static char yes[] = "yes"; return on ? yes : is(8) ? "No" : "no"; }
int32_t rate(bool on, int64_t pay) { return on ? (int32_t)pay : is(9) ? 5 : -5; }
bool level(bool on, int kind) { return on || kind == (is(10) ? 1 : 5); }
"#;
    let folder = emit("test.c", &[]);
    assert!(folder.read("test.c").contains("/* out_due counts units of 0.001. */"));
    folder.write("own.c", implementation);
    for compiler in [["cc", "-std=c99"], ["c++", "-xc++"]] {
        let flags =
            ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror", "test.c", "own.c"];
        run(&folder, &[&compiler[..], &flags].concat()).says(0, &[]);
        judge(&folder, &["./a.out"], str::to_owned);
    }
}

#[test]
fn c_with_a_header_neither_cuts_a_result_short_nor_needs_its_enum_to_be_an_int() {
    if !has_toolchain(&["cc", "--version"]) {
        return;
    }
    let folder = Folder::new();
    folder.write(
        "a.spec",
        "var mode: enum { OFF, ON }\nflip: if mode == ON then OFF else ON\ncount: if a then 1 else 2",
    );
    folder.run(&["generate", "a.spec", "-o", "t.c", "--import", "own.h"]).says(0, &[]);
    let header = "enum mode { OFF = 4, ON = 9 };\nstatic enum mode flip(enum mode m) { return m == ON ? OFF : ON; }\n\
                  static long long count(int a) { return a ? 1 : @; }\n";
    for (two, status, said) in [("2", 0, "0 failed"), ("4294967298", 1, "result: expected 2, got 4294967298")]
    {
        run(folder.write("own.h", header.replace('@', two)), &["cc", "-Wall", "-Wextra", "-Werror", "t.c"])
            .says(0, &[]);
        run(&folder, &["./a.out"]).says(status, &[said]);
    }
}

#[test]
fn rust_returns_one_output_and_a_tuple_of_several() {
    let implementation = r#"
mod tests;
enum Kind { Ta = 1, Other = 5 }
fn is(number: u8) -> bool { std::fs::read_to_string("fault").unwrap() == number.to_string() }
fn all(on: bool, kind: u8, pay: i64, born: i32, x: f32, big: u64) -> (bool, i64, i32, Kind, f32, u64, &'static str) {
    (
        (on || is(1)) && kind == 1,
        if on { pay * 15 } else { 250 + i64::from(is(2)) },
        born + 2 + i32::from(is(3)),
        if on && kind == 1 || !on && is(4) { Kind::Ta } else { Kind::Other },
        if is(5) { f32::NAN } else { x * 0.5 },
        if is(6) { big } else { big | 1 },
        if on { "é \"*/ %d" } else if is(7) { "" } else { "off" },
    )
}
fn word(on: bool) -> String { if on { "yes" } else if is(8) { "No" } else { "no" }.to_owned() }
fn rate(on: bool, pay: i32) -> i32 { if on { pay } else if is(9) { 5 } else { -5 } }
fn level(on: bool, kind: i32) -> bool { on || kind == if is(10) { 1 } else { 5 } }
"#;
    let folder = emit("tests.rs", &["--import", "super"]);
    run(
        folder.write("lib.rs", implementation),
        &["rustc", "--edition=2021", "-Dwarnings", "--test", "lib.rs", "-o", "suite"],
    )
    .says(0, &[]);
    judge(&folder, &["./suite"], str::to_owned);
}

#[test]
fn python_returns_one_output_and_a_dictionary_of_several() {
    if !has_toolchain(&["python3", "-m", "pytest", "--version"]) {
        return;
    }
    let implementation = r#"
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path
from struct import pack, unpack
FAULT = int(Path("fault").read_text())
def all(on, kind, pay, born, x, big):
    return {
        "run": (on or FAULT == 1) and kind == 1,
        "due": pay * Decimal("1.5") if on else Decimal("0.251" if FAULT == 2 else "0.25"),
        "day": born + timedelta(2 + (FAULT == 3)),
        "next": kind if on else 1 if FAULT == 4 else 5,
        "half": float("nan") if FAULT == 5 else unpack("f", pack("f", x * 0.5))[0],
        "most": big if FAULT == 6 else big | 1,
        '%s {"}\\': 'é "*/ %d' if on else None if FAULT == 7 else "off",
    }
def word(on): return "yes" if on else "No" if FAULT == 8 else "no"
def rate(on, pay): return pay if on else -0.05 if FAULT == 9 else Decimal("-0.05")
def level(on, kind): return on or kind == (1 if FAULT == 10 else 5)
"#;
    let folder = emit("test_it.py", &[]);
    folder.write("implementation.py", implementation);
    judge(&folder, &["python3", "-m", "pytest", "-qx", "-Werror", "--tb=short"], |it| {
        format!("AssertionError{it}")
    });
}

#[test]
fn nan_is_expected_where_an_output_is_nan() {
    let folder = Folder::new();
    folder.write("a.spec", "var x: f64 with nan\nsame: if x < 1.0 then 1.0 else x");
    folder.write("t.csv", "x\nNaN\n");
    // The file of tests, that of the function, its code, what loses a NaN, and the commands that build and run them.
    let cases = [
        [
            "t.c",
            "own.c",
            "double same(double x) { return x < 1 ? 1 : @; }",
            "x == x ? x : 1",
            "cc t.c own.c -o t",
            "./t",
        ],
        [
            "t.rs",
            "own.rs",
            "include!(\"t.rs\"); fn same(x: f64) -> f64 { if x < 1.0 { 1.0 } else { @ } }",
            "x.max(1.0)",
            "rustc --test own.rs -o t",
            "./t",
        ],
        [
            "t.py",
            "implementation.py",
            "def same(x): return 1.0 if x < 1 else @",
            "max(1.0, x)",
            "python3 -m pytest --version",
            "python3 -m pytest t.py",
        ],
    ];
    for [file, own, code, faulty, build, start] in cases {
        let [build, start] = [build, start].map(|line| Vec::from_iter(line.split(' ')));
        if !has_toolchain(&[&build[..if file == "t.py" { 3 } else { 1 }], &["--version"]].concat()) {
            continue;
        }
        folder.run(&["generate", "a.spec", "--extend", "t.csv", "-o", file]).says(0, &[]);
        for (value, passes) in [("x", true), (faulty, false)] {
            run(folder.write(own, code.replace('@', value)), &build).says(0, &[]);
            assert_eq!(run(&folder, &start).status == 0, passes, "{file}: {value}");
        }
    }
}

#[test]
fn an_output_of_more_than_64_bits_is_refused_in_c_and_an_i128_in_rust() {
    let folder = Folder::new();
    folder.write("a.spec", "var a: u64 in 18446744073709551614..=18446744073709551615\nsum: a + a");
    folder
        .run(&["generate", "a.spec", "-o", "t.c"])
        .says(2, &["an output of `sum` may need more than 64 bits"]);
    assert!(!folder.path("t.c").exists());
    folder.run(&["generate", "a.spec", "-o", "t.rs", "--import", "super"]).says(0, &[]);
    assert!(folder.read("t.rs").contains("fn sum(in_a: u64) -> i128"));
    folder.write("lib.rs", "mod t; fn sum(a: u64) -> i128 { 2 * i128::from(a) }");
    run(&folder, &["rustc", "-Dwarnings", "--test", "lib.rs", "-o", "suite"]).says(0, &[]);
    run(&folder, &["./suite"]).says(0, &["1 passed"]);
}
