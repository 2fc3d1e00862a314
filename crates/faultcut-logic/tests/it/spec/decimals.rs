use super::*;

const PAY: &str = "var pay: decimal(2) in -10..=5000.5; var n: u8";

fn types(text: &str) -> String {
    Vec::from_iter(decision(text).inputs.iter().map(|input| input.ty.to_string())).join(", ")
}

#[test]
fn arithmetic_on_decimals_is_exact() {
    for (text, inputs, expected) in [
        ("pay + 0.2 == 0.3", "pay=0.1", "true"),
        ("pay * 1.25", "pay=0.01", "0.0125"),
        ("pay * n - 1", "pay=0.5 n=3", "0.50"),
        ("pay + n * 0.1", "pay=0 n=3", "0.30"),
        ("pay / 3 * 3 == pay", "pay=1", "true"),
        ("pay / n > 1", "pay=1 n=0", "none"),
        ("round(pay / 8, 2)", "pay=1", "0.13"),
        ("round(pay / 8, 2)", "pay=-1", "-0.13"),
        ("round(pay)", "pay=2.5", "3"),
        ("round(n / 3.0, 3)", "n=2", "0.667"),
        ("if n > 0 then pay else 1e-3", "pay=1 n=0", "0.001"),
        ("max(abs(pay), 2)", "pay=-1", "2.00"),
        ("const RATE = 17.5 / 100; pay * RATE", "pay=2", "0.35000"),
        ("const T = [0.1, 2]; pay * T[n]", "pay=3 n=0", "0.300"),
        (
            "let rate = n > 0 ? 0.1 : 0.2; B { output r: rate; output tax: pay * rate }",
            "pay=3 n=1",
            "0.1 0.300",
        ),
        ("var x: f64; let k = n > 0 ? 1 : 2; k * pay > 1 && k * x > 0.5", "pay=3 n=1 x=1", "true"),
        ("pay > 0.1 && 0.1 + 0.2 != 0.3", "pay=1", "true"),
    ] {
        assert_results(&[(&format!("{PAY}; {text}"), inputs, expected)]);
    }
}

#[test]
fn a_shared_let_of_literals_suits_each_float_that_it_meets() {
    let text = "var s: f32; var d: f64; let k = a ? 0.1 : 0.2; s == k && d == k";
    assert_results(&[
        (text, "a=true s=0.1 d=0.1", "true"),
        (&text.replace("&& d == k", ""), "a=true s=0.1", "true"),
    ]);
}

#[test]
fn a_let_that_only_names_another_has_the_format_that_it_meets() {
    let names = Vec::from_iter((0..300).map(|at| format!("let k{} = k{at}", at + 1))).join("\n");
    let text = format!("var s: f32; var d: f64; let k0 = 0.1\n{names}\ns == k300 && d == k0");
    assert_eq!(results(&text, "s=0.1 d=0.1"), "true");
}

#[test]
fn an_undeclared_input_is_a_decimal_beside_one_unless_it_is_a_factor() {
    assert_eq!(types("var pay: decimal(2); pay - tax > limit"), "decimal(2), decimal(2), decimal(2)");
    assert_eq!(types("var pay: decimal(2); pay * count / parts > 0 && m > 1"), "decimal(2), int, int, int");
    assert_eq!(types("var pay: decimal(2); pay * rate > 1 && rate < 0.125"), "decimal(2), decimal(3)");
    assert_eq!(types("var pay: decimal(1) in 0..=1; pay > m && m % 2 == 0"), "decimal(1) in 0.0..=1.0, int");
}

#[test]
fn dates_count_days() {
    for (text, inputs, expected) in [
        ("born >= 1949-04-08", "born=1949-04-07", "false"),
        ("2024-03-01 - born", "born=2024-02-28", "2"),
        ("born + 366", "born=2024-01-01", "2025-01-01"),
        ("1 + born - 2", "born=1970-01-01", "1969-12-31"),
        ("born + 1", "born=9999-12-31", "none"),
        ("born - 1", "born=0001-01-01", "none"),
        ("born in 2000-01-01..=2000-12-31", "born=2000-12-31", "true"),
        ("max(born, 2000-01-01)", "born=1999-01-01", "2000-01-01"),
        (
            "const END = 2000-01-01 + 31; const DAYS = END - 2000-01-01; born + DAYS == END",
            "born=2000-01-01",
            "true",
        ),
        ("const T = [2000-01-01, 2001-01-01]; a ? T[1] : born", "born=1999-01-01 a=true", "2001-01-01"),
        ("(born - 2000-01-01) / 2.0", "born=2000-01-02", "0.5"),
        (
            "A: rules first { when a then born; otherwise unspecified }",
            "born=2000-01-02 a=true",
            "2000-01-02",
        ),
    ] {
        assert_results(&[(&format!("var born: date; {text}"), inputs, expected)]);
    }
    assert_eq!(types("due < 2000-01-01 && paid <= due + grace && paid - due < m"), "date, date, int, int");
    assert_eq!(
        types("var d: date in 1999-12-31..=2000-01-31; d > 2000-01-01"),
        "date in 1999-12-31..=2000-01-31"
    );
}

#[test]
fn what_decimals_and_dates_cannot_do_is_refused() {
    assert_errors(&[
        ("var p: decimal(2); p / 3 + 1", "p / 3 + 1", "no fixed number of decimal places"),
        ("var p: decimal(2); var x: f64; p > x", "p > x", "mixes"),
        ("var p: decimal(2); f64(p) > 1", "p", "cannot become a float"),
        ("var p: decimal(2); p % 2 == 0", "p", "not an integer"),
        ("var p: decimal(2); p > 9/5", "9/5", "two ways"),
        ("var p: decimal(2); const K = 1.0 / 3; p > K", "K", "no exact number"),
        ("var p: decimal(2) in 0..=0.125; p > 0", "0.125", "can hold"),
        ("var p: decimal; p > 0", ";", "expected `(`"),
        ("var p: decimal(19); p > 0", "19", "decimal places"),
        ("var p: decimal(15); p > 0", "15", "needs a range"),
        ("var p: decimal(2); round(p, n)", "n", "decimal places"),
        ("var x: f64; round(x, 2)", "x", "is a float"),
        ("round(n / 12, 2)", "n / 12", "is an integer"),
        ("var d: date; d * 2 > d", "d * 2", "no such arithmetic"),
        ("var d: date; d + d > d", "d + d", "no such arithmetic"),
        ("var d: date; 5 - d > 0", "5 - d", "no such arithmetic"),
        ("var d: date; -d < d", "-d", "no such arithmetic"),
        ("var d: date; d + 0.5 > d", "0.5", "not an integer"),
        ("var d: date; d > 2000", "2000", "not a date"),
        ("var d: date; d - born", "born", "a date or a number of days"),
        ("var d: date in 0..=9; d > d", "0", "not a date"),
        ("const D = 9999-12-31 + 1; a", "9999-12-31 + 1", "no date"),
    ]);
}
