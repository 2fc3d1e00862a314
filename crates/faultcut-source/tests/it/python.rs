use faultcut_source::Options;

use crate::{check, file, model, texts, tree};

const FUNCTION: &str = "
from enum import Enum
LIMIT = 2 ** 4
TWICE = 1
TWICE = 2
class Mode(Enum):
    OFF = 0
    ON = 1
def f(x, s, items, n: int, k: int, r: float, m: Mode, moved: int):
    moved /= 2
    @
";

fn conditions(cases: &[(&str, &str)]) {
    check("a.py", &FUNCTION.replace('@', "if @: pass"), cases);
}

#[test]
fn comparisons_chain_and_lists_are_written_out() {
    conditions(&[
        ("s or 0 < x <= LIMIT", "x: i32; const LIMIT = 16; s || (0 < x && x <= LIMIT)"),
        ("0 < g() < 9", "`g()`: i32; 0 < `g()` && `g()` < 9"),
        ("not x == 1", "x: i32; x != 1"),
        ("x not in (1, 2)", "x: i32; !(x == 1 || x == 2)"),
        ("s in ['a', \"b\"] or not s", "s: string; (s == \"a\" || s == \"b\") || s == \"\""),
        ("x in items and items[x]", "`x in items` && (items[x] requires `x in items`)"),
    ]);
}

#[test]
fn arithmetic_is_that_of_python() {
    conditions(&[
        ("n | k & 6 ^ 1 == 0", "n: i64; k: i64; (n | ((k & 6) ^ 1)) == 0"),
        ("n % 3 == 2", "n: i64; (n % 3 + 3) % 3 == 2"),
        ("n * 2 > k", "n: i64; k: i64; n * 2 > k"),
        ("n // k > 1", "`n // k`: i64; `n // k` > 1"),
        ("r / n > 0.5", "r: f64 with nan; n: i64; (r / f64(n) > 0.5 requires f64(n) != 0)"),
    ]);
}

#[test]
fn none_has_no_attributes_and_is_false() {
    conditions(&[
        ("x is not None and x.on", "!`x is None` && (x.on requires !`x is None`)"),
        ("x is None or x > 5", "x: i32; `x is None` || (x > 5 requires !`x is None`)"),
        ("x is None or not x", "assume !`x is None` || !x; `x is None` || !x"),
    ]);
}

#[test]
fn what_is_bound_again_is_unknown() {
    conditions(&[
        ("x < TWICE", "x: i32; TWICE: i32; x < TWICE"),
        ("moved + 1 > 2", "`moved + 1`: i32; `moved + 1` > 2"),
        ("m is Mode.ON", "m: enum { Mode.OFF, Mode.ON }; m == Mode.ON"),
        ("x > 0 and g(x) and x < 9", "x: i32; x > 0 && `g(x)` && x < 9"),
        ("items and g() and items", "items && `g()` && `items (2)`"),
        ("(x := g()) and x > 1", "x: i32; x != 0 && x > 1"),
    ]);
}

#[test]
fn elif_assumes_that_the_branches_before_it_failed() {
    let branches = "if x == n: pass\n    elif s: pass\n    # why\n    elif x < n: pass";
    check("a.py", FUNCTION, &[(branches, "x: i64; n: i64; assume x != n; x < n")]);
}

#[test]
fn imports_are_followed_within_the_tree() {
    let files = [
        ("pkg/__init__.py", ""),
        ("pkg/limits.py", "TOP = 9\nclass Params:\n    LOW = 1.5"),
        (
            "pkg/a.py",
            "from pkg.limits import Params\nfrom . import limits\nok = n < limits.TOP and r > Params.LOW",
        ),
    ];
    let expected = "n: i32; r: f64 with nan; const limits.TOP = 9; const Params.LOW = 1.5; n < limits.TOP && r > Params.LOW";
    assert_eq!(model(&tree(&files, &Options::default()).decisions[0]), expected);
}

#[test]
fn picking_a_value_is_no_decision() {
    let found = file(
        "a.py",
        "
names = given or []
size = size or other
label = (a or b).strip()
on = a or b
ok = [x for x in xs if x > 1]
y = 1 if c and \\\n  d else 2
match y:
    case 1 if e: assert f or g  # why
",
    );
    assert_eq!(texts(&found), ["a or b", "x > 1", "c and d", "e", "f or g"]);
    assert_eq!(found.left_out.values, 3);
}
