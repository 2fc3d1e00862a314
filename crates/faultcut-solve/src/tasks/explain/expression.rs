//! A condition in the circuit as a formula that people can read.
//!
//! The gates are read back as `&&`, `||` and `^` of any length, which keeps the shape of the decision. Then
//! each literal of a conjunction or disjunction is put into its siblings, which removes most of what repeats.

use rustc_hash::FxHashMap;

use crate::circuit::{Circuit, Gate, Lit};

/// An expression from more gates than this would be too long to read.
const MOST_GATES: usize = 2000;
/// Nor is it nested more deeply, which keeps the recursion within the stack.
const DEEPEST: usize = 100;
/// Simplifying stops when nothing changes. This caps the rounds, as each copies the whole expression.
const MOST_ROUNDS: usize = 8;

/// A formula over signals, with negation only on them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Expression {
    /// A signal, or one of the two constants.
    Signal(Lit),
    /// Any of the parts if true, else all of them: the flag is the value that settles the whole.
    Junction(bool, Vec<Expression>),
    /// An odd number of the parts; if true, an even number.
    Parity(bool, Vec<Expression>),
}

impl Expression {
    /// The expression of `lit`, unless it is too long to be of use. A gate that `is_atom` counts as a signal.
    pub fn of(circuit: &Circuit, lit: Lit, is_atom: impl Fn(Lit) -> bool) -> Option<Self> {
        let gate = |lit: Lit| if is_atom(lit) { Gate::Input } else { circuit.gates()[lit.gate()] };
        let mut expression = Self::read(&gate, lit, &mut { MOST_GATES }, 0)?;
        for _ in 0..MOST_ROUNDS {
            let simpler = expression.given(&mut FxHashMap::default());
            if std::mem::replace(&mut expression, simpler) == expression {
                break;
            }
        }
        Some(expression)
    }

    fn read(gate: &impl Fn(Lit) -> Gate, lit: Lit, gates: &mut usize, depth: usize) -> Option<Self> {
        let is_and = match gate(lit) {
            Gate::False | Gate::Input => return Some(Self::Signal(lit)),
            _ if depth == DEEPEST => return None,
            own => matches!(own, Gate::And(..)),
        };
        let is_or = is_and && lit.is_inverted();
        let (mut pending, mut parts) = (vec![Lit::of_gate(lit.gate())], Vec::new());
        while let Some(next) = pending.pop() {
            *gates = gates.checked_sub(1)?;
            match gate(next) {
                Gate::And(a, b) if is_and && !next.is_inverted() => pending.extend([a, b]),
                Gate::Xor(a, b) if !is_and => pending.extend([a, b]),
                _ => parts.push(Self::read(gate, next.inverted_if(is_or), gates, depth + 1)?),
            }
        }
        Some(if is_and { Self::junction(is_or, parts) } else { Self::parity(lit.is_inverted(), parts) })
    }

    /// The sum of `terms`, with the literals that most of them share taken outside.
    pub fn factored(terms: Vec<Vec<Lit>>) -> Self {
        let mut literals: Vec<Lit> = terms.iter().flatten().copied().collect();
        literals.sort_unstable();
        let Some(&[commonest, ..]) = literals.chunk_by(Lit::eq).rev().max_by_key(|same| same.len()) else {
            return Self::Signal(Lit::constant(!terms.is_empty()));
        };
        let (mut with, without): (Vec<_>, Vec<_>) =
            terms.into_iter().partition(|term| term.contains(&commonest));
        let shared: Vec<Lit> =
            with[0].iter().copied().filter(|lit| with.iter().all(|term| term.contains(lit))).collect();
        with.iter_mut().for_each(|term| term.retain(|lit| !shared.contains(lit)));
        let product = shared.into_iter().map(Self::Signal).chain([Self::factored(with)]).collect();
        Self::junction(true, vec![Self::junction(false, product), Self::factored(without)])
    }

    /// The expression where the signals in `known` have those values.
    fn given(&self, known: &mut FxHashMap<usize, bool>) -> Self {
        match self {
            &Self::Signal(lit) => Self::Signal(
                known.get(&lit.gate()).map_or(lit, |&value| Lit::constant(value != lit.is_inverted())),
            ),
            Self::Parity(even, parts) => {
                Self::parity(*even, parts.iter().map(|part| part.given(known)).collect())
            }
            Self::Junction(settles, parts) => {
                let (signals, others): (Vec<_>, Vec<_>) =
                    parts.iter().partition(|part| matches!(part, Self::Signal(_)));
                let (mut simpler, mut assumed) = (Vec::new(), Vec::new());
                for part in signals.into_iter().chain(others) {
                    let part = part.given(known);
                    if let Self::Signal(lit) = part
                        && lit.gate() != Lit::FALSE.gate()
                    {
                        // The other parts matter only where this one does not settle the whole.
                        known.insert(lit.gate(), *settles == lit.is_inverted());
                        assumed.push(lit.gate());
                    }
                    simpler.push(part);
                }
                assumed.iter().for_each(|gate| _ = known.remove(gate));
                Self::junction(*settles, simpler)
            }
        }
    }

    fn junction(settles: bool, parts: Vec<Self>) -> Self {
        let mut kept = Vec::new();
        for part in parts {
            match part {
                Self::Signal(lit) if lit == Lit::constant(settles) => return part,
                Self::Signal(lit) if lit == Lit::constant(!settles) => {}
                Self::Junction(inner, parts) if inner == settles => kept.extend(parts),
                _ => kept.push(part),
            }
        }
        Self::joined(kept, |parts| Self::Junction(settles, parts), Lit::constant(!settles), Vec::dedup)
    }

    fn parity(mut even: bool, parts: Vec<Self>) -> Self {
        let mut kept = Vec::new();
        for part in parts {
            match part {
                Self::Signal(lit) => {
                    even ^= lit.is_inverted();
                    kept.extend(
                        (lit.gate() != Lit::FALSE.gate()).then_some(Self::Signal(Lit::of_gate(lit.gate()))),
                    );
                }
                Self::Parity(inner, parts) => {
                    even ^= inner;
                    kept.extend(parts);
                }
                Self::Junction(..) => kept.push(part),
            }
        }
        let cancel = |parts: &mut Vec<Self>| {
            let odd = parts.chunk_by(Self::eq).filter(|same| same.len() % 2 == 1);
            *parts = odd.map(|same| same[0].clone()).collect();
        };
        let odd = Self::joined(kept, |parts| Self::Parity(false, parts), Lit::FALSE, cancel);
        if even { odd.negated() } else { odd }
    }

    /// `parts` in the order of the text and rid of repeats, joined if there are still several.
    fn joined(
        mut parts: Vec<Self>,
        join: impl FnOnce(Vec<Self>) -> Self,
        empty: Lit,
        tidy: impl FnOnce(&mut Vec<Self>),
    ) -> Self {
        parts.sort_by(|a, b| a.first().cmp(&b.first()).then_with(|| a.cmp(b)));
        tidy(&mut parts);
        if parts.len() > 1 { join(parts) } else { parts.pop().unwrap_or(Self::Signal(empty)) }
    }

    fn negated(self) -> Self {
        match self {
            Self::Signal(lit) => Self::Signal(!lit),
            Self::Junction(settles, parts) => {
                Self::Junction(!settles, parts.into_iter().map(Self::negated).collect())
            }
            Self::Parity(even, parts) => Self::Parity(!even, parts),
        }
    }

    fn first(&self) -> usize {
        match self {
            Self::Signal(lit) => lit.gate(),
            Self::Junction(_, parts) | Self::Parity(_, parts) => parts[0].first(),
        }
    }

    /// How many signals it mentions, with repeats.
    pub fn length(&self) -> usize {
        match self {
            Self::Signal(lit) => usize::from(lit.gate() != Lit::FALSE.gate()),
            Self::Junction(_, parts) | Self::Parity(_, parts) => parts.iter().map(Self::length).sum(),
        }
    }

    /// The text, if each signal has one. A signal beside `^` is asked for as an operand of it.
    pub fn text(&self, signal: &impl Fn(Lit, bool) -> Option<String>) -> Option<String> {
        let is_parity = matches!(self, Self::Parity(..));
        let operand = |part: &Self| match (self, part) {
            (_, &Self::Signal(lit)) => signal(lit, is_parity),
            (Self::Junction(true, _), Self::Junction(false, _)) => part.text(signal),
            _ => Some(format!("({})", part.text(signal)?)),
        };
        let operands = |parts: &[Self], between| {
            Some(parts.iter().map(operand).collect::<Option<Vec<_>>>()?.join(between))
        };
        match self {
            Self::Signal(lit) if lit.gate() == Lit::FALSE.gate() => Some((*lit == Lit::TRUE).to_string()),
            &Self::Signal(lit) => signal(lit, false),
            Self::Junction(settles, parts) => operands(parts, if *settles { " || " } else { " && " }),
            Self::Parity(false, parts) => operands(parts, " ^ "),
            Self::Parity(true, parts) => {
                Some(format!("{} <-> {}", operand(&parts[0])?, operands(&parts[1..], " ^ ")?))
            }
        }
    }
}
