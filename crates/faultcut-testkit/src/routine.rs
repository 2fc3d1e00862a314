//! Random specifications with conditionals, `let`s, constants, a table and several outputs, over a small domain.

use std::fmt::{self, Display};

use fastrand::Rng;
use faultcut_logic::{Connective, Decision, Relation};

/// The names of the enum input `m`.
pub(crate) const NAMES: [&str; 3] = ["LOW", "MID", "HIGH"];

/// The type of an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ty {
    Truth,
    Number,
    Name,
    Text,
}

/// An expression as it is written.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Expr {
    pub head: Head,
    pub operands: Vec<Expr>,
    pub ty: Ty,
    /// Whether it is printed with no parentheses around it.
    pub is_bare: bool,
}

/// The top of an expression.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Head {
    Input(&'static str),
    Literal(String),
    /// The statement at this position. A table has its index as an operand.
    Use(usize),
    Not,
    Logical(Connective),
    Compare(Relation),
    Infix(&'static str),
    /// A function, or `-`.
    Call(&'static str),
    If,
    Table,
}

/// One named thing: `let`, `const` or `output`, and what it is.
#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub keyword: &'static str,
    pub body: Expr,
}

/// A specification with one decision. Its domain has at most 128 points, and may have none.
#[derive(Clone, Debug)]
pub struct Routine {
    pub(crate) declarations: String,
    pub(crate) assumption: Option<String>,
    pub(crate) statements: Vec<Statement>,
}

impl Expr {
    pub fn new(head: Head, ty: Ty, operands: impl Into<Vec<Self>>) -> Self {
        Self { head, operands: operands.into(), ty, is_bare: false }
    }

    pub fn literal(text: impl ToString, ty: Ty) -> Self {
        Self::new(Head::Literal(text.to_string()), ty, [])
    }

    /// Itself and all inside it.
    pub fn parts(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.operands.iter().flat_map(Self::parts)).collect()
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let of: Vec<String> = self.operands.iter().map(Self::to_string).collect();
        let text = match &self.head {
            Head::Input(name) => return f.write_str(name),
            Head::Literal(text) if !text.starts_with('-') => return f.write_str(text),
            Head::Use(at) => {
                return write!(f, "n{at}{}", of.first().map_or(String::new(), |it| format!("[{it}]")));
            }
            Head::Not => return write!(f, "!{}", of[0]),
            Head::Call(name) if *name != "-" => return write!(f, "{name}({})", of.join(", ")),
            Head::Table => return write!(f, "[{}]", of.join(", ")),
            Head::Literal(text) => text.clone(),
            Head::Call(_) => format!("-({})", of[0]),
            Head::Logical(op) => format!("{} {} {}", of[0], op.symbol(), of[1]),
            Head::Compare(op) => format!("{} {} {}", of[0], op.symbol(), of[1]),
            Head::Infix(op) => format!("{} {op} {}", of[0], of[1]),
            Head::If => format!("if {} then {} else {}", of[0], of[1], of[2]),
        };
        if self.is_bare { f.write_str(&text) } else { write!(f, "({text})") }
    }
}

impl Display for Routine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "routine {{\n{}", self.declarations)?;
        self.assumption.iter().try_for_each(|assumption| writeln!(f, "assume {assumption}"))?;
        for (at, Statement { keyword, body }) in self.statements.iter().enumerate() {
            let sign = if *keyword == "output" { ":" } else { " =" };
            writeln!(f, "{keyword} n{at}{sign} {}", Expr { is_bare: true, ..body.clone() })?;
        }
        f.write_str("}")
    }
}

impl Routine {
    /// The routine for a seed. With `traps` it may divide, shift, and read past its table.
    pub fn random(seed: u64, traps: bool) -> Self {
        let mut maker = Maker { rng: Rng::with_seed(seed), statements: Vec::new(), traps };
        let rng = &mut maker.rng;
        let (low, valued) =
            (rng.i32(-1..=0), ["LOW, MID, HIGH", "LOW = 2, MID = 3, HIGH = 7"][rng.usize(..2)]);
        let declarations = format!(
            "var a, b: bool\nvar x: int in 0..=2\nvar y: int in {low}..={}\nvar m: enum {{ {valued} }}",
            low + 2
        );
        let assumption =
            (rng.u8(..4) == 0).then(|| ["a -> x < 2", "x != y", "a || b"][rng.usize(..3)].into());
        maker.add_constants();
        for _ in 0..maker.rng.usize(..=3) {
            maker.add("let", &[Ty::Truth, Ty::Truth, Ty::Number, Ty::Number, Ty::Name]);
        }
        for _ in 0..maker.rng.usize(1..=2) {
            maker.add("output", &[Ty::Truth, Ty::Truth, Ty::Number, Ty::Name, Ty::Text]);
        }
        Self { declarations, assumption, statements: maker.statements }
    }

    /// The first `count` routines whose domains are not empty, each with its decision, which is named with its text.
    pub fn decisions(count: usize, traps: bool) -> impl Iterator<Item = (Self, Decision)> {
        let parsed = (0..).map(move |seed| {
            let routine = Self::random(seed, traps);
            let text = routine.to_string();
            let decision = Decision::parse(&text).unwrap_or_else(|error| panic!("{error} in:\n{text}"));
            (routine, Decision { name: text, ..decision })
        });
        parsed.filter(|(_, decision)| !crate::domain(decision).is_empty()).take(count)
    }
}

struct Maker {
    rng: Rng,
    statements: Vec<Statement>,
    traps: bool,
}

impl Maker {
    fn add_constants(&mut self) {
        let entries = [(); 3].map(|()| self.number());
        let (first, step) = (self.number(), self.number());
        let second = Expr::new(Head::Infix("+"), Ty::Number, [Expr::new(Head::Use(1), Ty::Number, []), step]);
        let bodies = [Expr::new(Head::Table, Ty::Number, entries), first, second];
        self.statements.extend(bodies.map(|body| Statement { keyword: "const", body }));
    }

    fn add(&mut self, keyword: &'static str, types: &[Ty]) {
        let (ty, depth) = (types[self.rng.usize(..types.len())], self.rng.usize(1..=2));
        let body = self.compound(ty, depth);
        self.statements.push(Statement { keyword, body });
    }

    fn number(&mut self) -> Expr {
        Expr::literal(self.rng.i32(-1..=3), Ty::Number)
    }

    fn expression(&mut self, ty: Ty, depth: usize) -> Expr {
        if depth == 0 || self.rng.u8(..4) == 0 { self.leaf(ty) } else { self.compound(ty, depth) }
    }

    fn compound(&mut self, ty: Ty, depth: usize) -> Expr {
        let is_choice = matches!(ty, Ty::Name | Ty::Text) || self.rng.u8(..3) == 0;
        let (head, types) = match ty {
            _ if is_choice => (Head::If, vec![Ty::Truth, ty, ty]),
            Ty::Truth if self.rng.u8(..6) == 0 => (Head::Not, vec![ty]),
            Ty::Truth => {
                (Head::Logical(Connective::ALL[[0, 0, 1, 1, 2, 3, 4][self.rng.usize(..7)]]), vec![ty; 2])
            }
            _ => match self.rng.usize(..if self.traps { 11 } else { 8 }) {
                at @ ..2 => (Head::Call(["-", "abs"][at]), vec![ty]),
                2 => (Head::Call(["min", "max"][self.rng.usize(..2)]), vec![ty; 2]),
                at => (Head::Infix(["+", "-", "+", "*", "&", "/", "%", "<<"][at - 3]), vec![ty; 2]),
            },
        };
        let operands: Vec<_> = types.into_iter().map(|ty| self.expression(ty, depth - 1)).collect();
        let is_shift = head == Head::Infix("<<");
        // A short count keeps the result within the limits on an output.
        let operands =
            if is_shift { vec![operands[0].clone(), Expr::new(Head::Input("y"), ty, [])] } else { operands };
        Expr::new(head, ty, operands)
    }

    fn leaf(&mut self, ty: Ty) -> Expr {
        let fits = |&at: &usize| self.statements[at].body.ty == ty && self.statements[at].keyword == "let";
        let lets: Vec<usize> = (0..self.statements.len()).filter(fits).collect();
        if !lets.is_empty() && self.rng.bool() {
            return Expr::new(Head::Use(lets[self.rng.usize(..lets.len())]), ty, []);
        }
        let input = |name, ty| Expr::new(Head::Input(name), ty, []);
        match (ty, self.rng.usize(..8)) {
            (Ty::Truth, at @ ..4) => input(["a", "b"][at % 2], ty),
            (Ty::Truth, 4) => {
                let name = Expr::literal(NAMES[self.rng.usize(..3)], Ty::Name);
                let left = Some(self.leaf(Ty::Name)).filter(|it| !matches!(it.head, Head::Literal(_)));
                Expr::new(Head::Compare(Relation::Equal), ty, [left.unwrap_or(input("m", Ty::Name)), name])
            }
            (Ty::Truth, _) => {
                let depth = self.rng.usize(..3) / 2;
                let sides = [self.expression(Ty::Number, depth), self.leaf(Ty::Number)];
                Expr::new(Head::Compare(Relation::ALL[self.rng.usize(..6)]), ty, sides)
            }
            (Ty::Number, at @ ..4) => input(["x", "y"][at % 2], ty),
            (Ty::Number, 4) => Expr::new(Head::Use(self.rng.usize(1..=2)), ty, []),
            (Ty::Number, 5) => {
                let index = if self.traps && self.rng.bool() { "y" } else { "x" };
                Expr::new(Head::Use(0), ty, [input(index, ty)])
            }
            (Ty::Number, _) => self.number(),
            (Ty::Name, 0) => input("m", ty),
            (Ty::Name, at) => Expr::literal(NAMES[at % 3], ty),
            (Ty::Text, at) => Expr::literal(format!("\"s{}\"", at % 3), ty),
        }
    }
}
