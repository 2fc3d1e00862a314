//! The gates of an abstraction, and its table of atoms, against the plain evaluation of random terms.

use fastrand::Rng;
use faultcut_logic::Arithmetic::{Add, Divide, Max, Min, Multiply, Remainder, ShiftLeft, Subtract};
use faultcut_logic::{
    Atom, AtomId, AtomKind, Atoms, Catalogue, Decision, FaultSet, FloatFormat, InputId, Outcome,
};
use faultcut_logic::{Relation, Sort, Term, TermId, Unary, Value};
use faultcut_solve::Abstraction;
use faultcut_solve::internals::{Circuit, Lit, OutcomeLits};

const FLOAT: Sort = Sort::Float(FloatFormat::F64);
const SORTS: [Sort; 3] = [Sort::Int, Sort::Decimal, FLOAT];

/// Random terms, each beside a copy that differs where a fault has been put in.
struct Terms<'a> {
    rng: Rng,
    atoms: &'a mut Atoms,
    /// By sort, and last the truth values.
    made: [Vec<[TermId; 2]>; 4],
}

impl Terms<'_> {
    fn pick(&mut self, kind: usize) -> [TermId; 2] {
        let made = &self.made[kind];
        made[self.rng.usize(..made.len()).max(self.rng.usize(..made.len()))]
    }

    fn push(&mut self, kind: usize, term: impl Fn(usize) -> Term) -> [TermId; 2] {
        let pair = [0, 1].map(|copy| self.atoms.add_term(term(copy), *SORTS.get(kind).unwrap_or(&Sort::Int)));
        self.made[kind].push(pair);
        pair
    }

    fn start(&mut self) {
        for (input, kind) in [3, 3, 0, 0, 2].into_iter().enumerate() {
            let [term, _] = self.push(kind, |_| Term::Input(InputId::new(input)));
            (kind == 0).then(|| self.push(1, |_| Term::Unary(Unary::Scale(input as u8 - 2), term)));
        }
        for _ in 0..3 {
            let (value, places) = (self.rng.i128(-3..6), self.rng.u8(..3));
            self.push(0, |_| Term::Int { value, text: "n".into() });
            self.push(1, |_| Term::Decimal { units: 5 * value, places, text: "d".into() });
            self.push(2, |_| Term::Float { bits: (value as f64).to_bits(), text: "f".into() });
        }
    }

    fn grow(&mut self) {
        let kind = [0, 0, 0, 1, 1, 2][self.rng.usize(..6)];
        let (test, relation) = (self.pick(3), Relation::ALL[self.rng.usize(..6)]);
        let ([a, b], [p, q]) = ([kind; 2].map(|it| self.pick(it)), [3; 2].map(|it| self.pick(it)));
        let operators = [Add, Add, Subtract, Subtract, Multiply, Divide, Min, Max, Remainder, ShiftLeft];
        let op = operators[self.rng.usize(..if kind == 0 { 10 } else { 8 })];
        let unary =
            [Unary::Negate, Unary::Abs, Unary::Round(self.rng.u8(..2))][self.rng.usize(..2 + kind % 2)];
        match self.rng.u8(..20) {
            0..5 => self.push(kind, |at| Term::Binary(op, a[at], b[at])),
            5..10 => self.push(kind, |at| Term::If(test[at], a[at], b[at])),
            10..13 => self.push(3, |at| Term::Compare(relation, a[at], b[at])),
            13 => self.push(3, |at| Term::If(test[at], p[at], q[at])),
            14 => self.push(kind, |at| Term::Unary(unary, a[at])),
            15 => self.push(kind, |at| Term::Named { name: "name".into(), index: None, value: a[at] }),
            16 => self.push(kind, |at| Term::Binary([op, Subtract][at], a[at], b[at])),
            17 => self.push(kind, |at| Term::If([test, p][at][at], a[at], b[at])),
            18 => {
                let [whole, _] = self.push(kind, |at| Term::If(test[at], a[at], b[at]));
                self.made[kind].push([whole, a[1]]);
                a
            }
            _ => {
                let trap = self.atoms.add_term(Term::Trap, SORTS[kind]);
                self.push(kind, |at| Term::If(test[at], a[at], trap))
            }
        };
    }

    /// An atom for each truth value, and a miter for each pair of copies.
    fn add_atoms(&mut self) {
        let truths = self.made[3].iter().flatten().map(|&term| AtomKind::Truth(term));
        let miters = self
            .made
            .iter()
            .flatten()
            .map(|&[a, b]| AtomKind::Compare(Relation::ALL[self.rng.usize(..6)], a, b));
        truths.chain(miters).for_each(|kind| _ = self.atoms.add(Atom { kind, requires: None }));
    }
}

fn constants(outcome: Outcome) -> OutcomeLits {
    OutcomeLits {
        value: Lit::constant(outcome == Outcome::True),
        trap: Lit::constant(outcome == Outcome::Trap),
    }
}

#[test]
fn every_atom_has_the_outcome_that_evaluation_gives_it() {
    let decision = Decision::parse(
        "var x: int in -3..=4\nvar y: int in 0..=25\nvar f: f64 with nan\na && b && x > y && f > 1.0",
    )
    .unwrap();
    let (mut rng, mut opaque) = (Rng::with_seed(1), 0);
    for seed in 0..300 {
        let mut catalogue = Catalogue::new(&decision, FaultSet::NONE, None);
        let mut terms = Terms { rng: rng.fork(), atoms: &mut catalogue.atoms, made: Default::default() };
        terms.start();
        (0..10 + seed % 120).for_each(|_| terms.grow());
        terms.add_atoms();
        let abstraction = Abstraction::new(&decision, &catalogue);
        let (_, table) = abstraction.domain();
        assert!(
            table.terms().all(|(_, term, sort)| sort != Sort::Decimal && !matches!(term, Term::Named { .. }))
        );
        assert!(table.iter().all(|(_, atom)| !matches!(atom.kind, AtomKind::Truth(_))));
        opaque +=
            usize::from(table.terms().any(|(_, term, sort)| matches!(term, Term::If(..)) && sort == FLOAT));
        for _ in 0..25 {
            let float = [0.0, -0.0, 1.5, -2.0, f64::NAN, f64::INFINITY][rng.usize(..6)];
            let numbers = [Value::Int(rng.i128(-3..=4)), Value::Int(rng.i128(0..=25)), Value::Float(float)];
            let test = [&[Value::Bool(rng.bool()), Value::Bool(rng.bool())], &numbers[..]].concat();
            let signals = table.evaluate(&test);
            let signal = |atom: AtomId| constants(signals[atom.index()]);
            let outcomes = abstraction.outcomes(&mut Circuit::default(), catalogue.atoms.len(), signal);
            let right: Vec<_> = catalogue.atoms.evaluate(&test).into_iter().map(constants).collect();
            assert_eq!(outcomes.atoms, right, "seed {seed}, {test:?}");
        }
    }
    assert!(opaque > 0);
}

/// The atoms that get signals under the default faults, and how many gates are built over them.
fn signals(text: &str) -> (Vec<String>, usize) {
    let decision = Decision::parse(text).unwrap();
    let catalogue = Catalogue::new(&decision, FaultSet::STANDARD, None);
    let (abstraction, mut circuit) = (Abstraction::new(&decision, &catalogue), Circuit::default());
    let (_, table) = abstraction.domain();
    let inputs: Vec<_> =
        table.iter().map(|_| OutcomeLits { value: circuit.input(), trap: Lit::FALSE }).collect();
    abstraction.outcomes(&mut circuit, catalogue.atoms.len(), |atom| inputs[atom.index()]);
    let printer = decision.printer().over(table);
    let is_opaque =
        |atom: &Atom| table.subterms(atom.kind.sides()).iter().any(|&it| matches!(table[it], Term::If(..)));
    let text = |(id, atom)| if is_opaque(atom) { "opaque".into() } else { printer.atom(id) };
    (table.iter().map(text).collect(), circuit.gates().len())
}

#[test]
fn a_conditional_and_a_table_leave_only_plain_atoms() {
    let (atoms, _) = signals("var i: int in 0..=1\nconst T = [400, 500]\n(if c then u + 100 else u) > T[i]");
    assert!(
        ["c", "i < 1", "u + 100 > 400", "u > 500"].iter().all(|it| atoms.contains(&it.to_string())),
        "{atoms:?}"
    );
    assert!(!atoms.contains(&"opaque".into()));
}

#[test]
fn what_the_two_sides_of_a_miter_share_makes_no_atom() {
    let sum = (0..12).map(|at| format!("(if c{at} then x{at} else 0)")).collect::<Vec<_>>().join(" + ");
    let (atoms, _) = signals(&sum);
    assert!(atoms.iter().filter(|it| *it != "opaque").all(|it| it.matches('x').count() <= 6), "{atoms:?}");
    // Only a fault that drops all the summands before one leaves a long sum to compare.
    assert!(atoms.iter().filter(|it| *it == "opaque").count() < 12, "{atoms:?}");
}

#[test]
fn the_circuit_of_a_chain_of_rules_grows_in_step_with_it() {
    let [short, long] = [40, 160].map(|count| {
        signals(&(String::from_iter((0..count).map(|at| format!("if x < {at} && a then {at} else "))) + "0"))
            .1
    });
    assert!(long < 5 * short, "{short} and {long} gates");
}
