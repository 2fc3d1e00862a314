//! Local search on the values of a test, for one on which some conditions hold.
//!
//! A step traces a condition that fails back to a signal that would have to change, and moves one input along
//! its line to just where that signal's comparison turns. So a walk lands on boundaries, which random values
//! would miss. It only ever evaluates: what it finds is certain, and failure proves nothing.

mod line;
mod simplify;

use std::cmp::Ordering;

use fastrand::Rng;
use faultcut_logic::{AtomKind, Evaluator, InputId, Number, Outcome, Relation, Term, TermId, Type, Value};
use fixedbitset::FixedBitSet;

use super::space::Space;
use super::step::Step;
use crate::bits::below;
use crate::budget::Meter;
use crate::circuit::{Circuit, Cone, Gate, Lit, signal, word};
use line::{Line, Probe};

/// About the work of evaluating one term.
const TERM_WORK: usize = 20;

/// The search for tests of the domain on which some literals hold.
pub struct Walk<'s> {
    space: &'s Space<'s>,
    /// A copy of as much of the caller's circuit as the literals need.
    circuit: Circuit,
    cone: Cone,
    /// A word a gate, for the last test that was evaluated.
    words: Vec<u64>,
    signals: Vec<usize>,
    /// Where the assumptions are met.
    assumed: Lit,
    lits: Vec<Lit>,
    evaluator: Evaluator<'s>,
    /// Whether a float may leave its declared step.
    may_leave_step: bool,
    /// An input that keeps its value.
    held: Option<InputId>,
    /// The work that no meter has been charged yet.
    work: usize,
    pub rng: Rng,
}

impl<'s> Walk<'s> {
    /// A walk toward `lits`, which are conditions of `source` on the signals of `space`.
    pub fn new(space: &'s Space<'s>, source: &Circuit, lits: &[Lit]) -> Self {
        let count = space.signal_count();
        let mut circuit = Circuit::with_inputs(count);
        let mut copies: Vec<Lit> = (0..source.gates().len()).map(Lit::of_gate).collect();
        Cone::of(source, lits.iter().copied()).copy(&mut circuit, &mut copies);
        let lits: Vec<Lit> = lits.iter().map(|lit| lit.copied(&copies)).collect();
        let assumed = space.assumed(&mut circuit);
        let cone = Cone::of(&circuit, lits.iter().copied().chain([assumed]));
        let signals: Vec<usize> = cone.signals(count).collect();
        let evaluator = Evaluator::for_atoms(space.atoms, signals.iter().map(|&at| space.atom_of(at).0));
        let work =
            2 * copies.len() + 4 * space.atoms.terms().len() + 60 * cone.size() + 100 * evaluator.size();
        let (words, rng) = (vec![0; circuit.gates().len()], Rng::with_seed(0));
        let (may_leave_step, held) = (false, None);
        Self {
            space,
            circuit,
            cone,
            words,
            signals,
            assumed,
            lits,
            evaluator,
            may_leave_step,
            held,
            work,
            rng,
        }
    }

    /// Changes `test` up to `steps` times, and tells whether the assumptions and `goal` then hold.
    fn reach(&mut self, goal: &[Lit], test: &mut [Value], steps: usize, meter: &mut Meter) -> bool {
        for left in (0..=steps).rev() {
            self.evaluate(test);
            meter.spend(std::mem::take(&mut self.work) + goal.len());
            let failing: Vec<Lit> =
                goal.iter().chain([&self.assumed]).copied().filter(|&lit| !self.holds(lit)).collect();
            if failing.is_empty() || left == 0 || meter.is_spent() {
                return failing.is_empty();
            }
            let chosen = failing[below(failing.len(), &mut self.rng)];
            let Some(signal) = self.trace(chosen) else { break };
            self.flip(signal, test);
        }
        false
    }

    fn evaluate(&mut self, test: &[Value]) {
        self.work += 200 + TERM_WORK * self.evaluator.size() + 2 * self.cone.size();
        let outcomes = self.evaluator.run(test);
        for &at in &self.signals {
            let (atom, traps) = self.space.atom_of(at);
            let holds = outcomes[atom.index()] == if traps { Outcome::Trap } else { Outcome::True };
            self.words[signal(at).gate()] = u64::from(holds).wrapping_neg();
        }
        self.cone.simulate(&mut self.words);
    }

    fn holds(&self, lit: Lit) -> bool {
        word(&self.words, lit) != 0
    }

    /// A signal whose change would help to change `lit`, chosen at random.
    fn trace(&mut self, mut lit: Lit) -> Option<usize> {
        loop {
            lit = match self.circuit.gates()[lit.gate()] {
                Gate::False => return None,
                Gate::Input => return Some(lit.gate() - 1),
                Gate::And(a, b) if self.holds(a) != self.holds(b) => [a, b][usize::from(self.holds(a))],
                Gate::And(a, b) | Gate::Xor(a, b) => [a, b][usize::from(self.rng.bool())],
            };
        }
    }

    /// Tries to turn a signal's comparison or, now and then, one inside it, which makes it take another branch.
    fn flip(&mut self, signal: usize, test: &mut [Value]) {
        let (atoms, (atom, traps)) = (self.space.atoms, self.space.atom_of(signal));
        let kind = match atoms[atom].requires.as_ref().filter(|_| traps && self.rng.bool()) {
            Some(required) => {
                self.pick(required.clauses()).map_or(atoms[atom].kind, |it| atoms[it.1.atom].kind)
            }
            None => atoms[atom].kind,
        };
        let mut terms = atoms.subterms(kind.sides());
        self.work += 100 * terms.len();
        let mut comparison = match kind {
            AtomKind::Input(input) => {
                return test[input.index()] = Value::Bool(test[input.index()] == Value::Bool(false));
            }
            AtomKind::Compare(relation, left, right) => Some((relation, [left, right])),
            AtomKind::Truth(_) => None,
        };
        let inner = terms.iter().filter_map(|&term| match atoms[term] {
            Term::Compare(relation, left, right) => Some((relation, [left, right])),
            _ => None,
        });
        if (traps || self.rng.u8(..4) == 0)
            && let Some(inner) = self.pick(inner)
        {
            (comparison, terms) = (Some(inner), atoms.subterms(inner.1));
        }
        let Some(input) = self.pick_input(&terms) else { return };
        let turned = comparison.and_then(|comparison| self.turn(comparison, &terms, input, test));
        test[input.index()] = turned.unwrap_or_else(|| self.random(input));
    }

    fn pick<T>(&mut self, choices: impl Iterator<Item = T>) -> Option<T> {
        let mut choices = Vec::from_iter(choices);
        (!choices.is_empty()).then(|| choices.swap_remove(below(choices.len(), &mut self.rng)))
    }

    /// An input among `terms`. The last are favoured, since the fewest other values depend on them.
    fn pick_input(&mut self, terms: &[TermId]) -> Option<InputId> {
        let (atoms, held) = (self.space.atoms, self.held);
        let inputs = terms.iter().rev().filter_map(|&term| match atoms[term] {
            Term::Input(input) => Some(input).filter(|&input| held != Some(input)),
            _ => None,
        });
        let most = if self.rng.bool() { 3 } else { usize::MAX };
        self.pick(inputs.take(most))
    }

    /// A value of `input` with which a comparison, made of `terms`, has just turned. It leaves any in `test`.
    fn turn(
        &mut self,
        (relation, sides): (Relation, [TermId; 2]),
        terms: &[TermId],
        input: InputId,
        test: &mut [Value],
    ) -> Option<Value> {
        let may_be_exact = self.rng.u8(..3) == 0;
        let (line, moving) = (self.line(input, may_be_exact), self.depending(terms, input));
        let Self { evaluator, work, rng, .. } = self;
        let before = order(evaluator, sides).0;
        let position = line.turn(line.position(test[input.index()]), rng, |position| {
            test[input.index()] = line.value(position);
            evaluator.update(&moving, test);
            *work += 40 + TERM_WORK * moving.len();
            let (now, gap) = order(evaluator, sides);
            // An equality that is jumped over is as near as this input can bring it.
            let is_beyond = now.is_some_and(|now| now.is_ne() && before == Some(now.reverse()));
            Probe { position, has_turned: is_beyond || relation.holds(now) != relation.holds(before), gap }
        });
        position.map(|position| line.value(position))
    }

    /// Those of `terms` that depend on `input`.
    fn depending(&self, terms: &[TermId], input: InputId) -> Vec<TermId> {
        let mut moving = FixedBitSet::with_capacity(self.space.atoms.terms().len());
        let depends = |id: &TermId| {
            let term = &self.space.atoms[*id];
            let depends =
                *term == Term::Input(input) || term.operands().any(|operand| moving[operand.index()]);
            moving.set(id.index(), depends);
            depends
        };
        terms.iter().copied().filter(depends).collect()
    }

    /// The line of `input`. A float that declares no step moves by a few decimal places, unless it is `exact`.
    fn line(&mut self, input: InputId, exact: bool) -> Line<'s> {
        let ty = &self.space.decision.inputs[input.index()].ty;
        let step = match (ty, Step::of(ty)) {
            (_, Some(step)) => (!exact || !self.may_leave_step).then_some(step),
            (Type::Float(ty), None) if !exact => Some(Step::new(1, -self.rng.i32(0..4), ty.format)),
            _ => None,
        };
        Line::new(ty, step)
    }

    fn random(&mut self, input: InputId) -> Value {
        self.line(input, false).random(&mut self.rng)
    }
}

/// How two terms stand to each other, and about how far the first is above the second.
fn order(evaluator: &Evaluator, sides: [TermId; 2]) -> (Option<Ordering>, f64) {
    let [left, right] = sides.map(|side| evaluator.term(side));
    let gap = match (left, right) {
        (Number::Int(left), Number::Int(right)) => left.saturating_sub(*right) as f64,
        (Number::Float(left), Number::Float(right)) => left - right,
        _ => f64::NAN,
    };
    (left.compare(right), gap)
}
