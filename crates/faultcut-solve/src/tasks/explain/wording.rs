//! The words for the parts of a condition: the user's own atoms where a gate is one, and else the plain atoms that
//! splitting made. Where neither would say the truth, there are none.

use faultcut_logic::{Arithmetic, AtomId, AtomKind, Atoms, Decision, Input, Literal, Number, Sort};
use faultcut_logic::{Term, TermId, Type, Unary, quote_name};
use rustc_hash::FxHashMap;

use crate::circuit::{Lit, OutcomeLits, signal};
use crate::detection::Prover;

/// A plain atom with more terms than this, written out, is no help to a reader.
const MOST_TERMS: usize = 40;

/// What a literal of the circuit says of an atom.
#[derive(Clone, Copy)]
struct Saying {
    atom: AtomId,
    /// Whether it is where the atom traps, and not where it holds.
    is_trap: bool,
    lit: Lit,
}

pub(super) struct Wording {
    /// By gate, those that are one of the catalogue's atoms.
    written: FxHashMap<usize, Saying>,
    /// By gate, the signals.
    signals: FxHashMap<usize, Saying>,
}

impl Wording {
    pub fn new(prover: &Prover) -> Self {
        let Prover { decision, catalogue, conditions, space, .. } = prover;
        // A name that a mutant has changed no longer means what the specification says.
        let mut is_changed: Vec<bool> = Vec::new();
        for (id, term, _) in catalogue.atoms.terms() {
            is_changed.push(match term {
                Term::Named { .. } => id.index() >= decision.atoms.terms().len(),
                _ => term.operands().any(|operand| is_changed[operand.index()]),
            });
        }
        let readable = catalogue.atoms.iter().filter(|(id, atom)| match atom.kind {
            AtomKind::Truth(_) => catalogue.references.binary_search(id).is_ok(),
            kind => !kind.sides().any(|side| is_changed[side.index()]),
        });
        let signals = prover.abstraction.domain().1.iter().map(|(id, _)| (id, space.outcome(id, signal)));
        let by_gate = |outcomes: Vec<(AtomId, OutcomeLits)>| {
            let sayings = [true, false].into_iter().flat_map(|is_trap| {
                let saying = move |&(atom, it): &(_, OutcomeLits)| Saying {
                    atom,
                    is_trap,
                    lit: if is_trap { it.trap } else { it.value },
                };
                outcomes.iter().rev().map(saying)
            });
            // The last to come stays: a value before a trap, and the first atom.
            sayings.map(|it| (it.lit.gate(), it)).filter(|&(gate, _)| gate != Lit::FALSE.gate()).collect()
        };
        let written = by_gate(readable.map(|(id, _)| (id, conditions.atoms[id.index()])).collect());
        Self { written, signals: by_gate(signals.collect()) }
    }

    /// Whether a gate is one of the user's atoms, and so need not be looked into.
    pub fn is_atom(&self, lit: Lit) -> bool {
        self.written.contains_key(&lit.gate())
    }

    /// The text of a signal or of an [atom](Self::is_atom). Beside `^`, a comparison gets parentheses.
    pub fn text(&self, prover: &Prover, lit: Lit, beside_xor: bool) -> Option<String> {
        if let Some(&saying) = self.written.get(&lit.gate()) {
            return Some(said(prover.decision, &prover.catalogue.atoms, saying, lit, beside_xor));
        }
        let saying = *self.signals.get(&lit.gate())?;
        let (atom, table) = prover.abstraction.source(saying.atom)?;
        let kind = table[atom].kind;
        if let Some(text) = names(&prover.decision.inputs, table, kind, lit != saying.lit) {
            return Some(if beside_xor { format!("({text})") } else { text });
        }
        let is_readable = kind.sides().all(|side| reads_true(table, side));
        is_readable.then(|| said(prover.decision, table, Saying { atom, ..saying }, lit, beside_xor))
    }
}

fn said(decision: &Decision, atoms: &Atoms, saying: Saying, lit: Lit, beside_xor: bool) -> String {
    let (printer, atom, negated) = (decision.printer().over(atoms), saying.atom, lit != saying.lit);
    if saying.is_trap {
        return format!("{}traps({})", if negated { "!" } else { "" }, printer.atom(atom));
    }
    let text = printer.literal(Literal { atom, negated });
    let is_bare_comparison =
        !negated && atoms[atom].requires.is_none() && matches!(atoms[atom].kind, AtomKind::Compare(..));
    if beside_xor && is_bare_comparison { format!("({text})") } else { text }
}

/// A comparison of an enum's position with a constant, as the names that it allows.
fn names(inputs: &[Input], table: &Atoms, kind: AtomKind, negated: bool) -> Option<String> {
    let AtomKind::Compare(relation, left, right) = kind else { return None };
    let (input, other, is_left) = match (&table[left], &table[right]) {
        (Term::Input(input), _) => (input, right, true),
        (_, Term::Input(input)) => (input, left, false),
        _ => return None,
    };
    let Input { name, ty: Type::Enum(names, _), .. } = &inputs[input.index()] else { return None };
    let other = table.constant(other)?;
    let is_allowed = |&(position, _): &(i128, _)| {
        let order = Number::Int(position).compare(&other);
        relation.holds(order.map(|order| if is_left { order } else { order.reverse() })) != negated
    };
    let allowed: Vec<_> = (0..).zip(names).filter(is_allowed).map(|(_, name)| quote_name(name)).collect();
    Some(match &allowed[..] {
        [] => "false".into(),
        [only] => format!("{} == {only}", quote_name(name)),
        _ => format!("{} in {{{}}}", quote_name(name), allowed.join(", ")),
    })
}

/// Whether a term is plain and short, and its text would be read as that term. An exact or float division of
/// what is written as two integers would not.
fn reads_true(table: &Atoms, root: TermId) -> bool {
    let mut seen: FxHashMap<TermId, (usize, bool)> = FxHashMap::default();
    table.subterms([root]).into_iter().all(|id| {
        let (term, sort) = (&table[id], table.sort(id));
        let size = 1 + term.operands().map(|operand| seen[&operand].0).sum::<usize>();
        let looks_whole = match term {
            Term::Input(_) => sort == Sort::Int,
            Term::Float { text, .. } | Term::Decimal { text, .. } => !text.contains('.'),
            Term::Unary(Unary::Scale(1..) | Unary::ToFloat { written: true, .. }, _) => false,
            _ => term.operands().all(|operand| seen[&operand].1),
        };
        seen.insert(id, (size, looks_whole));
        let is_misread =
            matches!(term, Term::Binary(Arithmetic::Divide, ..)) && sort != Sort::Int && looks_whole;
        size <= MOST_TERMS && !is_misread && !matches!(term, Term::If(..) | Term::Compare(..) | Term::Trap)
    })
}
