//! Justification: changing a few signals so that a condition holds, in 64 tests at once, a lane each.
//!
//! It traces back from the condition to the signals, as test generation for hardware (ATPG) does, and
//! *requires* every literal that it relies on, so that success is certain where it is reported. Where there
//! is a choice it prefers what a test already has. It does not backtrack far, so failure proves nothing.

use rustc_hash::FxHashMap;

use super::case_repair::CaseRepair;
use super::prover::Prover;
use crate::bits::below;
use crate::circuit::{Circuit, Gate, Lit, word};

/// Choices inside choices, beyond which it gives up and so keeps within the stack.
const DEEPEST: usize = 1200;
/// A call may visit each literal once for each lane, which keeps backtracking from going exponential. Not critical.
const VISITS_EACH: usize = 64;
/// However many calls have used theirs up, an easy one must still succeed.
const LEAST_VISITS: usize = 4096;

/// Literals required to be true in some lanes, until [`Justifier::apply`] writes them into the signals.
pub struct Justifier {
    pub rng: fastrand::Rng,
    /// The literals visited so far: a measure of work.
    visits: usize,
    domain: Lit,
    signals: usize,
    cases: CaseRepair,
    /// By a literal's code, the lanes in which it is required.
    required: Vec<u64>,
    trail: Vec<(Lit, u64)>,
    forced: Vec<(Lit, u64)>,
    choices: Vec<(Lit, u64)>,
    /// For an AND gate, where in `operands` its operands are once nested ANDs are flattened.
    flattened: FxHashMap<usize, (usize, usize)>,
    operands: Vec<Lit>,
    last_visit: usize,
    /// The visits that a call may make. One that uses them up halves them, as the next would fare no better.
    most_visits: usize,
}

/// What one backtrace reads: the circuit, and each gate's values before any change.
#[derive(Clone, Copy)]
struct Backtrace<'a> {
    circuit: &'a Circuit,
    hints: &'a [u64],
    depth: usize,
}

impl Justifier {
    pub fn new(prover: &Prover) -> Self {
        let mut required = vec![0; 2 * prover.conditions.circuit.gates().len()];
        required[Lit::TRUE.code()] = u64::MAX;
        Self {
            most_visits: VISITS_EACH * required.len(),
            rng: fastrand::Rng::with_seed(0),
            visits: 0,
            domain: prover.conditions.domain(),
            signals: prover.space.signal_count(),
            cases: CaseRepair::new(&prover.space),
            required,
            trail: Vec::new(),
            forced: Vec::new(),
            choices: Vec::new(),
            flattened: FxHashMap::default(),
            operands: Vec::new(),
            last_visit: 0,
        }
    }

    /// The work done since this was last asked.
    pub fn take_work(&mut self) -> usize {
        8 * std::mem::take(&mut self.visits)
    }

    /// Whether there are points of the domain that it cannot reach, for want of their cases.
    pub fn is_partial(&self) -> bool {
        self.cases.is_partial()
    }

    /// Gives every lane's signals random values that types and assumptions allow, and returns the lanes:
    /// all, or none if no such values are known.
    pub fn randomize(&mut self, values: &mut [u64]) -> u64 {
        values[1..=self.signals].fill_with(|| self.rng.u64(..));
        if self.cases.randomize(values, &mut self.rng) { u64::MAX } else { 0 }
    }

    /// The lanes in which `lit` is required.
    #[inline]
    pub fn required(&self, lit: Lit) -> u64 {
        self.required[lit.code()]
    }

    /// Justifies all of `lits`, and the domain, in as many of `lanes` as it can and returns those. The other
    /// lanes stay as they were.
    pub fn justify(&mut self, circuit: &Circuit, hints: &[u64], lits: &[Lit], lanes: u64) -> u64 {
        let mark = self.trail.len();
        self.last_visit = self.visits + self.most_visits;
        self.forced.extend(lits.iter().chain([&self.domain]).map(|&lit| (lit, lanes)));
        let mut good = self.imply(Backtrace { circuit, hints, depth: 0 }, lanes);
        if self.visits >= self.last_visit {
            self.most_visits = (self.most_visits / 2).max(LEAST_VISITS);
        }
        good &= !self.cases.conflicts(&self.trail[mark..], &self.required, good, &mut self.visits);
        self.release(mark, lanes & !good);
        good
    }

    /// Justifies one of `lits` in each of `lanes`, taking them in turn, and returns the lanes in which it
    /// could.
    pub fn justify_each(&mut self, circuit: &Circuit, hints: &[u64], lits: &[Lit], lanes: u64) -> u64 {
        let turn = |at: usize| (at..64).step_by(lits.len()).fold(0, |own, lane| own | 1 << lane);
        lits.iter()
            .enumerate()
            .fold(0, |good, (at, &lit)| good | self.justify(circuit, hints, &[lit], lanes & turn(at)))
    }

    /// Changes the signals in `lanes` so that all that is required there is true, and releases everything.
    pub fn apply(&mut self, values: &mut [u64], lanes: u64) {
        for &(lit, _) in self.trail.iter().filter(|(lit, _)| lit.gate() <= self.signals) {
            let wrong = self.required[lit.code()] & lanes & !word(values, lit);
            values[lit.gate()] ^= wrong;
            self.cases.disturb(lit, wrong);
        }
        self.cases.repair(values, &self.required, &mut self.rng, &mut self.visits);
        self.trail.drain(..).for_each(|(lit, _)| self.required[lit.code()] = 0);
    }

    fn justify_one(&mut self, backtrace: Backtrace, lit: Lit, lanes: u64) -> u64 {
        let lanes = lanes & !self.required(!lit);
        if lanes & !self.required(lit) == 0 {
            return lanes;
        }
        self.forced.push((lit, lanes));
        self.imply(Backtrace { depth: backtrace.depth + 1, ..backtrace }, lanes)
    }

    /// Requires what is in `forced` and all that it implies, and only then makes the choices that are left.
    fn imply(&mut self, backtrace: Backtrace, lanes: u64) -> u64 {
        let (mark, first_choice) = (self.trail.len(), self.choices.len());
        let mut good = if backtrace.depth < DEEPEST && self.visits < self.last_visit { lanes } else { 0 };
        while let Some((lit, wanted)) = self.forced.pop() {
            self.visits += 1;
            good &= !(wanted & self.required(!lit));
            let new = wanted & good & !self.required(lit);
            if new != 0 {
                self.required[lit.code()] |= new;
                self.trail.push((lit, new));
                match backtrace.circuit.gates()[lit.gate()] {
                    Gate::False | Gate::Input => {}
                    Gate::And(a, b) if !lit.is_inverted() => {
                        good &= !(new & (self.required(!a) | self.required(!b)));
                        self.forced.extend([(a, new), (b, new)]);
                    }
                    Gate::And(..) | Gate::Xor(..) => self.choices.push((lit, new)),
                }
            }
        }
        for at in first_choice..self.choices.len() {
            let (lit, wanted) = self.choices[at];
            if wanted & good != 0 {
                good &= !wanted | self.choose(backtrace, lit, wanted & good);
            }
        }
        self.choices.truncate(first_choice);
        self.release(mark, lanes & !good);
        good
    }

    fn choose(&mut self, backtrace: Backtrace, lit: Lit, lanes: u64) -> u64 {
        match backtrace.circuit.gates()[lit.gate()] {
            Gate::Xor(a, b) => self.make_differ(backtrace, a, b.inverted_if(lit.is_inverted()), lanes),
            _ => self.falsify_one(backtrace, lit.gate(), lanes),
        }
    }

    /// Makes one operand of an AND false: one that is required to be so, else one that is so, else any.
    fn falsify_one(&mut self, backtrace: Backtrace, gate: usize, lanes: u64) -> u64 {
        let (start, end) = self.operands_of(backtrace.circuit, gate);
        let mut open = self.operands[start..end].iter().fold(lanes, |open, &lit| open & !self.required(!lit));
        let turn = start + below(end - start, &mut self.rng);
        self.visits += (end - start) / 2;
        for already_false in [true, false] {
            for at in (turn..end).chain(start..turn) {
                if open == 0 {
                    return lanes;
                }
                let operand = self.operands[at];
                let tried = open & word(backtrace.hints, operand.inverted_if(already_false));
                open &= !self.justify_one(backtrace, !operand, tried);
            }
        }
        lanes & !open
    }

    /// Makes `a` and `b` differ, first by keeping both or changing one, then the other way round.
    fn make_differ(&mut self, backtrace: Backtrace, a: Lit, b: Lit, lanes: u64) -> u64 {
        let (a_now, b_now) = (word(backtrace.hints, a), word(backtrace.hints, b));
        let a_first = a_now ^ (!(a_now ^ b_now) & self.rng.u64(..));
        let mut open = lanes;
        for a_true in [a_first, !a_first] {
            for (yes, no, tried) in [(a, b, open & a_true), (b, a, open & !a_true)] {
                let tried = tried & !self.required(!yes) & !self.required(no);
                if tried != 0 {
                    self.forced.extend([(yes, tried), (!no, tried)]);
                    open &= !self.imply(Backtrace { depth: backtrace.depth + 1, ..backtrace }, tried);
                }
            }
        }
        lanes & !open
    }

    fn operands_of(&mut self, circuit: &Circuit, gate: usize) -> (usize, usize) {
        *self.flattened.entry(gate).or_insert_with(|| {
            let start = self.operands.len();
            let mut seen = rustc_hash::FxHashSet::default();
            let mut pending = vec![Lit::of_gate(gate)];
            while let Some(lit) = pending.pop() {
                match circuit.gates()[lit.gate()] {
                    _ if !seen.insert(lit) => {}
                    Gate::And(a, b) if !lit.is_inverted() => pending.extend([a, b]),
                    _ => self.operands.push(lit),
                }
            }
            (start, self.operands.len())
        })
    }

    /// Releases, in `lanes`, what was required since `mark`.
    fn release(&mut self, mark: usize, lanes: u64) {
        if lanes != 0 {
            let mut kept = mark;
            for at in mark..self.trail.len() {
                let (lit, wanted) = self.trail[at];
                self.required[lit.code()] &= !(wanted & lanes);
                self.trail[kept] = (lit, wanted & !lanes);
                kept += usize::from(wanted & !lanes != 0);
            }
            self.trail.truncate(kept);
        }
    }
}
