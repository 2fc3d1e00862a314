use super::*;

#[test]
fn text_that_languages_read_differently_is_refused_with_both_readings() {
    let cases = [
        ("a ^ b && c", "(a ^ b) && c", "a ^ (b && c)"),
        ("a or b xor c", "(a or b) xor c", "a or (b xor c)"),
        ("flags & 4 != 0", "(flags & 4) != 0", "flags & (4 != 0)"),
        ("x < 1 | b", "(x < 1) | b", "x < (1 | b)"),
        ("!x < 5", "!(x < 5)", "(!x) < 5"),
        ("not x == 5", "not (x == 5)", "(not x) == 5"),
        ("var x: u8; !x == y", "!(x == y)", "(!x) == y"),
        ("~x != y", "~(x != y)", "(~x) != y"),
        ("p == q == r", "p == q && q == r", "(p == q) == r"),
        ("a < b > c", "a < b && b > c", "(a < b) > c"),
        ("p->ready", "p -> ready", "`p->ready`"),
        ("x in 1..5", "1..=5\n", "1..=5 - 1"),
        ("var x: int in 0..10; x > 1", "0..=10\n", "0..=10 - 1"),
        ("x == 010", "`10`", "`0o10`"),
        ("!x in {1, 2}", "!(x in …)", "(~x) in …"),
    ];
    for (text, one, other) in cases {
        let help = error(text).help.unwrap();
        assert!(help.contains(one) && help.contains(other), "{text}: {help}");
    }
}

#[test]
fn an_error_points_at_its_place_and_says_what_to_do() {
    let cases = [
        ("", "", "no decision"),
        ("# only a comment\nvar x: u8", "", "no decision"),
        ("a && (b || c", "(", "not closed"),
        ("a && b)", ")", "expected an operator"),
        ("a &&", "", "the line ends"),
        ("gear down", "down", "expected an operator"),
        ("a @ b", "@", "expected an operator"),
        ("x // 2 > 1", "//", "expected an operator"),
        ("x < 1,5", ",", "expected an operator"),
        ("t > 10ms", "10ms", "not a number"),
        ("x > 1e999", "1e999", "too large"),
        ("var x: f32; x > 1e39", "1e39", "too large"),
        ("s == \"on", "\"", "expected a name"),
        ("s == 'a\\q'", "'a\\q'", "unknown escape"),
        ("ready(x)", "ready", "not a function"),
        ("abs(x, y) > 1", "abs(x, y)", "number of arguments"),
        ("x in (1, 2)", ",", "expected an operator"),
        ("x in 5", "5", "a range or a set"),
        ("c ? a : b", "c ? a", "looks like an expression"),
        ("A: a\nA: b", "A", "two decisions"),
        ("let a = b && a\na", "a", "defined by itself"),
        ("const A = B; const B = A + 1; x > A", "A", "defined by itself"),
        ("var x: u8; let x = a; b", "x", "declared twice"),
        ("var x: float; x > 1", "float", "expected a type"),
        ("var x: u8 in 0..=256; x > 1", "256", "outside the type"),
        ("var x: int in 5..=1; x > 1", "5..=1", "empty"),
        ("var x: int in 0..=n; x > 1", "n", "not a constant"),
        ("var x: f64 step 0; x > 1", "0", "above zero"),
        ("const N = 1 / 0; x > N", "1 / 0", "no finite value"),
        ("var m: enum { A, A }; m == A", "A", "twice"),
        ("var m: enum { OFF, CRUISE }; m == CRUSE", "CRUSE", "not a name of the enum"),
        ("var m: enum { A }; var n: enum { B }; m == B", "B", "not a name of the enum"),
        ("var m: enum { A, B }; var n: enum { B }; x == B", "B", "several enums"),
        ("var n: u8; a && n", "n", "is a number, but a truth value"),
        ("a && a > 1", "a", "is a number, but a truth value"),
        ("a && (flags & 4)", "(flags & 4)", "is a number, but a truth value"),
        ("s < \"a\"", "\"a\"", "is a string"),
        ("s == t && s == \"a\"", "s == t", "strings are compared only"),
        ("var x: f64; x % 2 == 0", "x", "not an integer"),
        ("(a && b requires p)", "a && b", "one input or comparison"),
        ("A { a; b }", "b", "only one decision"),
        ("A { var a: bool }", "{", "no decision"),
        ("A {\n a", "{", "not closed"),
        ("a\n}", "}", "closes no block"),
        ("let low = x < N; const N = 1; A { const N = 2; low }", "N", "another meaning"),
    ];
    for (text, place, message) in cases {
        let error = error(text);
        assert!(error.message.contains(message) && error.help.is_some(), "{text}: {error:?}");
        assert_eq!(&text[error.span], place, "{text}");
    }
}

#[test]
fn one_bad_decision_does_not_stop_the_others() {
    let text = "A: (a &&\n b\nB: b\nC: c @\n || d\nD {\n var x: what\n x\n}\nE:\nF: f\nG {\n g\nH: h\nI: i";
    let specification = read(text);
    assert_eq!(names(&specification), ["B", "F", "H", "I"]);
    let errors: Vec<_> =
        specification.errors.iter().map(|one| (one.line, one.decision.as_deref().unwrap())).collect();
    assert_eq!(errors, [(1, "A"), (4, "C"), (7, "D"), (10, "E"), (12, "G")]);
}

#[test]
fn a_bad_declaration_stops_exactly_the_decisions_that_depend_on_it() {
    for bad in [
        "var x: u9",
        "var x: u8 in 3..=1",
        "var x: u8\nvar x: i8",
        "let x = (",
        "assume x >",
        "assume x > 'a",
        "let far = x > 9\nassume far &&& z",
        "assume x > y\nassume y >> ",
        "assume x > y\nvar y: what",
    ] {
        let specification = read(&format!("{bad}\nuses: x > 1\nfree: b"));
        assert_eq!(names(&specification), ["free"], "{bad}");
        assert!(specification.errors.iter().any(|error| error.decision.as_deref() == Some("uses")), "{bad}");
    }
}
