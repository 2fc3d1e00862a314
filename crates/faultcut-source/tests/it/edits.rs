use faultcut_logic::{Catalogue, Decision, FaultClass, FaultClass::*, FaultSet};
use faultcut_source::{Extracted, Options, SourceEdit, extract};

use crate::file;

pub fn of(extracted: &Extracted, faults: impl Into<FaultSet>) -> Vec<Option<SourceEdit>> {
    let mut decision = Decision::parse(&extracted.model.block("d", &[])).unwrap();
    extracted.mark(&mut decision);
    let catalogue = Catalogue::new(&decision, faults.into(), None);
    catalogue.iter().map(|(id, _)| extracted.edit(&decision, &catalogue, id)).collect()
}

/// Puts each case's code in place of `@`, and compares what each mutant of a class makes of it. `-` is no edit.
fn check(name: &str, template: &str, cases: &[(&str, FaultClass, &str)]) {
    let (before, after) = template.split_once('@').unwrap();
    let wrong = cases.iter().filter_map(|(code, class, expected)| {
        let text = [before, code, after].concat();
        let applied = |it: Option<SourceEdit>| {
            it.map_or("-".to_owned(), |SourceEdit { edit, .. }| {
                [&text[before.len()..edit.start], &edit.text, &text[edit.end..text.len() - after.len()]]
                    .concat()
            })
        };
        let found = file(name, &text);
        let actual = of(&found.decisions[0], *class).into_iter().map(applied).collect::<Vec<_>>().join("; ");
        (actual != *expected).then(|| format!("\n{code}\n  expected {expected}\n  actual   {actual}"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn c_keeps_truth_values_apart_from_numbers_and_never_wraps() {
    let function = "#define LOOSE 1 | 2\nint g;\nint f(int a, unsigned u, size_t z, char *p, _Bool ok, float r) { return @; }";
    let cases = [
        ("p && a", MissingClause, "!!a; !!p"),
        ("p && a", LogicalOperator, "p || a; !p != !a; !p || a; !p == !a"),
        ("(a < 1) == ok", StuckAt, "!0 == !ok; !1 == !ok; !(a < 1) == !0; !(a < 1) == !1"),
        ("a < 1", OffByOne, "a < 1 + 1; a < 1 - 1"),
        ("u == 0u", OffByOne, "u == 0u + 1; u == 0u - 1LL"),
        ("a == INT_MAX", OffByOne, "a == INT_MAX + 1LL; a == INT_MAX - 1"),
        ("u == -1", OffByOne, "-; -"),
        ("other == ~0UL", OffByOne, "-; other == ~0UL - 1"),
        ("1 < z", OffByOne, "1 <= z; -"),
        ("r > 0.5f", OffByOne, "r > 0.5f + 0.1f; r > 0.5f - 0.1f"),
        ("!(a == 1)", OffByOne, "!(a == 1 + 1); !(a == 1 - 1)"),
        ("g && next()", LogicalOperator, "g || next(); -; !g || next(); -"),
        ("ok && next()", ClauseReference, "-; -; ok && ok; ok && !ok"),
        ("(a = next()) > 0 && a < 9", MissingClause, "-; (a = next()) > 0"),
        ("!(next() && ok)", AssociativeShift, "(!next() && ok)"),
        ("(a & 1) != 0", StuckAt, "0; 1"),
        ("ok && a == LOOSE", MissingClause, "-; -"),
    ];
    check("a.c", function, &cases);
    check("a.cc", "void f() { if (@) {} }", &[("auto *p = find()", ClauseNegation, "-")]);
}

#[test]
fn rust_keeps_its_patterns_and_its_types() {
    let function = "fn f(n: u8, m: u8, o: Option<u8>, ok: bool, t: Instant) { if @ {} }";
    let cases = [
        ("n == m", OffByOne, "n as i128 == m as i128 + 1; n as i128 == m as i128 - 1"),
        ("n < m", OffByOne, "n <= m; (n as i128) < m as i128 - 1"),
        (
            "n as u16 >= 5",
            RelationalOperator,
            "(n as u16) < 5; n as u16 <= 5; n as u16 == 5; n as u16 != 5; n as u16 > 5",
        ),
        ("t == now()", RelationalOperator, "-; -; t != now(); -; -"),
        ("t < now()", OffByOne, "-; -"),
        (
            "ok && matches!(o, Some(1))",
            ClauseNegation,
            "!ok && matches!(o, Some(1)); ok && !(matches!(o, Some(1)))",
        ),
        ("let Some(k) = o", StuckAt, "-; -"),
        ("let Some(k) = o && k > 1", ClauseNegation, "-; let Some(k) = o && !(k > 1)"),
        ("let Some(k) = o && ok", LogicalOperator, "-; -; -; -"),
        ("let Some(k) = o && ok", MissingClause, "-; let Some(k) = o"),
        ("ok || (return)", StuckAt, "-; -"),
    ];
    check("a.rs", function, &cases);
}

#[test]
fn python_writes_out_chains_and_lists_where_it_must() {
    let cases = [
        ("a and b", LogicalOperator, "a or b; (not a) != (not b); not a or b; (not a) == (not b)"),
        ("not a or x < 1", ClauseNegation, "a or x < 1; not a or not x < 1"),
        ("0 < x < 9", ClauseNegation, "not 0 < x and x < 9; 0 < x and not x < 9"),
        ("0 < g() < 9", ClauseNegation, "-; -"),
        (
            "0 < x < 9",
            OffByOne,
            "0 < x + 1 and x < 9; 0 < x - 1 and x < 9; 0 < x and x < 9 + 1; 0 < x and x < 9 - 1",
        ),
        ("x not in (1, 2)", MissingClause, "not x == 2; not x == 1"),
        ("x in (1, 5)", OffByOne, "x in (1 + 1, 5); x in (1 - 1, 5); x in (1, 5 + 1); x in (1, 5 - 1)"),
        ("'on' == x", RelationalOperator, "x != 'on'"),
        ("x is None", ClauseNegation, "not x is None"),
        ("(a or  # why\n b)", ClauseNegation, "(not a or  # why\n b); (a or  # why\n not b)"),
    ];
    check("a.py", "def f(a, b, x):\n    if @: pass", &cases);
}

#[test]
fn c_keeps_the_types_of_values_and_widens_what_could_overflow() {
    let function = "#define K 4\n#define LOW (-2)\nenum { RED, GREEN };\n\
                    int f(int a, int b, unsigned u, size_t z, uint8_t c, float r) { if (@) return 1; }";
    let cases = [
        ("a + b > 0", ArithmeticOperator, "(long long)a - b > 0"),
        ("c * 2 > a", ArithmeticOperator, "c / 2 > a"),
        ("z - 1 > u", ArithmeticOperator, "z + 1 > u"),
        ("a && u & 4", ArithmeticOperator, "a && (u | 4)"),
        ("(u & K) != 0", MissingOperand, "u != 0; K != 0"),
        ("a + u > 5", MissingOperand, "-; u > 5"),
        ("abs(a - b) > c", MissingOperand, "a - b > c; -; -"),
        ("u < 0x10u", WrongConstant, "u < 0x11u; u < 0xFu"),
        ("u == 0u", WrongConstant, "u == 1u; u == -1LL"),
        ("z == 0", WrongConstant, "z == 1; -"),
        ("c == GREEN", WrongConstant, "c == GREEN + 1; c == GREEN - 1"),
        ("a > LOW", MissingOperand, "a > -LOW"),
        ("r * 2 > 0.5f", WrongConstant, "r * 3 > 0.5f; r * 1 > 0.5f; r * 2 > 0.6f; r * 2 > 0.4f"),
        ("a && !u", WrongConstant, ""),
        ("u & 4", WrongConstant, "u & 5; u & 3"),
        (
            "c > K && a < K",
            WrongConstant,
            "c > K + 1 && a < K + 1; c > K - 1 && a < K - 1; c > K + 1 && a < K; c > K - 1 && a < K; \
             c > K && a < K + 1; c > K && a < K - 1",
        ),
    ];
    check("a.c", function, &cases);
}

#[test]
fn rust_widens_every_operand_of_what_could_overflow() {
    let cases = [
        ("n + 1 > m", ArithmeticOperator, "(n as i128) - 1 > (m as i128)"),
        ("n & 3 == m", ArithmeticOperator, "n | 3 == m"),
        ("n == 0", WrongConstant, "n == 1; (n as i128) == -1"),
        ("n > 7u8", WrongConstant, "n > 8u8; n > 6u8"),
        ("n as u64 + 1 < w", MissingOperand, "(n as u64) < w; 1 < w"),
        ("w >> z > 0", MissingOperand, "w > 0; (z as i128) > 0"),
        ("(n + 1).wrapping_sub(m) > 0", MissingOperand, "n.wrapping_sub(m) > 0; -; n + 1 > 0; m > 0"),
        ("unknown == 0", WrongConstant, "unknown == 1; -"),
        ("c == 'a'", WrongConstant, "-; -"),
    ];
    check("a.rs", "fn f(n: u8, m: u8, w: u64, z: usize, c: char) { if @ {} }", &cases);
}

#[test]
fn python_has_no_faults_in_the_steps_of_a_division_or_in_one_copy_of_an_operand() {
    let cases = [
        ("a % 3", WrongConstant, "a % 4; a % 2"),
        ("a % 3 > b", ArithmeticOperator, ""),
        ("(a + b) // 2 > 0", ArithmeticOperator, "(a - b) // 2 > 0"),
        ("len(s) % 3 > b", ArithmeticOperator, "len(s) // 3 > b"),
        ("a * 3 > b", ArithmeticOperator, "-"),
        ("r * 2 > r * a", ArithmeticOperator, "r / 2 > r * a; -"),
        ("r / (a + 1) > 2.5", MissingOperand, "r > 2.5; a + 1 > 2.5; -; r / 1 > 2.5"),
        ("0 < a + b < 9", MissingOperand, "0 < a < 9; 0 < b < 9"),
        ("s < (a + b) < 9", MissingOperand, "s < a < 9; s < b < 9"),
        ("a - b in (1, 5)", ArithmeticOperator, "a + b in (1, 5)"),
    ];
    check("a.py", "def f(a: int, b: int, r: float, s):\n    if @: pass", &cases);
}

#[test]
fn offsets_are_those_of_the_file_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let text = "/* é */\n#define BOTH(a, b) \\\n  /* é */ (a) /* é */ && \\\n  (b)\n";
    let crlf = text.replace('\n', "\r\n");
    let latin = |text: &str| text.chars().map(|c| c as u8).collect::<Vec<u8>>();
    let first = |bytes: &[u8], class| {
        std::fs::write(folder.path().join("a.c"), bytes).unwrap();
        of(&extract(&[folder.path().to_owned()], &Options::default()).decisions[0], class).remove(0)
    };
    for bytes in [text.into(), format!("\u{feff}{crlf}").into_bytes(), latin(text), latin(&crlf)] {
        let SourceEdit { edit, old, line, column } = first(&bytes, LogicalOperator).unwrap();
        assert!(bytes[edit.start..].starts_with(b"(a)") && bytes[..edit.end].ends_with(b"(b)"));
        assert_eq!((edit.text, line, column), (old.replace("&&", "||"), 3, 11));
        let SourceEdit { edit, .. } = first(&bytes, ExpressionNegation).unwrap();
        assert!(bytes[edit.start..].starts_with(b"(a)") && bytes[..edit.end].ends_with(b"(b)"));
        assert_eq!(edit.text.contains("\\\r\n"), bytes.contains(&b'\r'));
    }
    let wide: Vec<u8> = [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    assert_eq!(first(&wide, LogicalOperator), None);
}

#[test]
fn an_edit_of_a_short_expression_is_all_of_it() {
    let found = file("a.c", "void f(char *p, size_t n, size_t z) { if (p && n < z) {} }");
    let first = |class| {
        let found = of(&found.decisions[0], class).remove(0).unwrap();
        format!("{} → {}", found.old, found.edit.text)
    };
    assert_eq!(first(MissingClause), "p && n < z → n < z");
    assert_eq!(first(RelationalOperator), "n < z → n <= z");
    assert_eq!(first(OffByOne), "n < z → n <= z");
}
