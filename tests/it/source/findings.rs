//! Dead logic is found, and nothing is called dead that some program with this text needs.

use crate::Folder;

/// Whether each condition gets a finding, when put in place of `@` in a function of its own.
fn judged(file: &str, prelude: &str, function: &str, conditions: &[&str]) -> Vec<bool> {
    let body =
        |(at, condition): (usize, &&str)| function.replace('#', &at.to_string()).replace('@', condition);
    let functions: Vec<String> = conditions.iter().enumerate().map(body).collect();
    let folder = Folder::new();
    folder.write(file, format!("{prelude}\n{}\n", functions.join("\n")));
    let json = folder.run(&["generate", file, "--format", "json"]).says(0, &[]).json();
    let decisions = json["decisions"].as_array().unwrap();
    let has_finding = |at| {
        let own: Vec<_> = decisions
            .iter()
            .filter(|it| it["name"].as_str().unwrap().contains(&format!("/f{at}.")))
            .collect();
        assert!(!own.is_empty(), "{} is no decision", conditions[at]);
        own.iter().any(|decision| !decision["findings"].as_array().unwrap().is_empty())
    };
    (0..conditions.len()).map(has_finding).collect()
}

fn check(file: &str, prelude: &str, function: &str, dead: &[&str], alive: &[&str]) {
    let all = [dead, alive].concat();
    let verdicts = all.iter().zip(judged(file, prelude, function, &all)).enumerate();
    let wrong: Vec<_> =
        verdicts.filter(|(at, (_, found))| *found != (*at < dead.len())).map(|(_, it)| it).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

const C_PRELUDE: &str = "
#define LIMIT 10
#ifdef BIG
#define SIZE 4
#endif
enum mode { OFF, ON };
struct unit { int level; volatile int ready; };
int g, send(void), peek(int);";

const C_FUNCTION: &str = "void f#(int a, int b, unsigned u, unsigned char n, char c, long w, double d, bool ok, \
                          enum mode m, struct unit *p, const char *s, other_t x, other_t y, other_t z, other_t *q) { if (@) {} }";

const C_DEAD: &[&str] = &[
    "a > LIMIT && a > 5",
    "a < 2 && a > 8",
    "ok && b || ok && !b",
    "u >= 0 && ok",
    "n > 255 || ok",
    "p && p->level > 0 && p != NULL",
    "p->level > 5 && p->level > 10",
    "m == ON && m != OFF",
    "(u & 4) == 1 || ok",
    "a > 10 && peek(b) && a > 5",
    "x > 10 && x > 5",
    "x < y && x <= y",
    "a < b) {} else if (a >= b && ok",
];

const C_ALIVE: &[&str] = &[
    "send() < 0 && send() < 0",
    "*s++ && *s++",
    "p->ready && p->ready",
    "g > 10 && send() && g > 5",
    "a > 10 && a-- && a > 10",
    "d < 1.0 || d >= 1.0",
    "x > 4 && x < 5",
    "x < 5 || x >= 5",
    "x > -1 && x > 5",
    "x > 5U && x > 3",
    "x < y && y < z && x < z",
    "q->flag && q->flag",
    "REGISTER && REGISTER",
    "a > SIZE && a > 2",
    "m == OFF || m == ON",
    "m < 0 || ok",
    "c > 127 || ok",
    "(long)u < 0 || ok",
    "a + 1 > a",
    "b != 0 && a / b > 2",
    "p && p->level > 0 || !p",
    "b > 0 && peek(b) || b <= 0",
    "g == 1) {} else if (send()) {} else if (g == 1",
];

#[test]
fn in_c() {
    check("a.c", C_PRELUDE, C_FUNCTION, C_DEAD, C_ALIVE);
}

#[test]
fn in_cpp() {
    let function = C_FUNCTION.replace("other_t *q", "other_t *q, int &r, std::istream &in");
    let alive = [C_ALIVE, &["r > 10 && send() && r > 5", "in >> a && in >> a", "x && x != 0"]].concat();
    check("a.cc", C_PRELUDE, &function, &[C_DEAD, &["a < b || b > (a)"]].concat(), &alive);
}

#[test]
fn in_rust() {
    let prelude =
        "const LIMIT: i32 = 10;\n#[derive(PartialEq)] enum Gear { Park, Drive }\nstruct Unit { level: u8 }";
    let function = "fn f#(a: i32, b: i32, n: u8, s: usize, d: f64, ok: bool, m: Gear, p: &Unit, r: &mut Unit, \
                    v: &[u8], x: Other) { if @ {} }";
    let dead = [
        "a > LIMIT && a > 5",
        "a < 2 && a > 8",
        "ok && a > b || ok && a <= b",
        "n >= 0 && ok",
        "n & 4 == 1 || ok",
        "m == Gear::Park || m == Gear::Drive",
        "p.level > 10 && p.check() && p.level > 5",
        "v.len() > 2 && v.len() != 0",
        "x.count > 10 && x.count > 5",
        "s != 0 && n as usize + 1 < s",
        "a < b {} else if a >= b && ok",
    ];
    let alive = [
        "next() < 0 && next() < 0",
        "r.level > 10 && r.bump() && r.level > 5",
        "d < 1.0 || d >= 1.0",
        "x < 5 || x >= 5",
        "x.len() > 10 && x.len() > 5",
        "n + 1 > n",
        "s as u64 > 4294967295 || ok",
        "s < v.len() && v[s] > 0 || s >= v.len()",
        "n > 3 && let Some(n) = x && n > 3",
    ];
    check("a.rs", prelude, function, &dead, &alive);
}

#[test]
fn in_python() {
    let prelude = "LIMIT = 10\nclass Mode(Enum):\n  OFF = 0\n  ON = 1\n  @property\n  def tick(self): return next(clock)";
    let function = "def f#(a, b, x, n: int, r: float, m: Mode):\n  if @: pass";
    let dead = [
        "x > LIMIT and x > 5",
        "x < 2 and x > 8",
        "a and b or a and not b",
        "a or not a",
        "4 < n < 5 or a",
        "x is None and x is not None",
        "x is not None and x.level > 10 and x.level > 5",
        "x == 'on' and x != 'off'",
        "x == Mode.ON and x == Mode.OFF",
        "x in (1, 2) and x < 3",
        "x is not None and x > 5 and x > 10",
        "len(x) > 2 and len(x) >= 0",
        "x > 10 and g(x) and x > 5",
        "n < 0: pass\n  elif n >= 0 and a",
    ];
    let alive = [
        "g() and g()",
        "4 < x < 5",
        "x < 5 or x >= 5",
        "r < 5 or r >= 5",
        "a < b or a >= b",
        "x != 0 and x or b",
        "x and x.pop() and x",
        "a in x and a in x",
        "x.tick > 10 and x.tick > 5",
        "m == Mode.OFF or m == Mode.ON",
        "x == Mode.ON and x == 'on'",
        "x == True and x",
        "isinstance(x, int) and x > 0 or not isinstance(x, int)",
        "n > 2 ** 70",
        "x is not None and x.level > 0 or x is None",
    ];
    check("a.py", prelude, function, &dead, &alive);
}
