//! Keeps the signals of each factor at one of its known cases while justification changes them.

use crate::bits::{self, Matrix, below};
use crate::circuit::Lit;
use crate::conditions::signal;
use crate::space::{Factor, Space};

/// The most cases of one factor that are looked through at each change.
const MOST_CASES: usize = 2048;

/// A factor whose signals are not free.
struct Bound {
    signals: Vec<Lit>,
    /// For each signal, the cases in which it is false and then those in which it is true.
    cases: Matrix,
    /// The lanes to check, or to repair.
    pending: u64,
}

/// The factors that constrain their signals.
pub(super) struct Cases {
    factors: Vec<Bound>,
    /// By a signal's gate, its position in `factors`.
    factor_of: Vec<Option<usize>>,
    touched: Vec<usize>,
    candidates: Vec<u64>,
    partial: bool,
}

impl Cases {
    pub fn new(space: &Space) -> Self {
        let is_free =
            |factor: &Factor| factor.signals.len() < 32 && factor.cases.len() == 1 << factor.signals.len();
        let bound = || space.factors().iter().filter(|factor| !is_free(factor));
        let mut factor_of = vec![None; space.signal_count() + 1];
        for (at, factor) in bound().enumerate() {
            factor.signals.iter().for_each(|&index| factor_of[signal(index).gate()] = Some(at));
        }
        Self {
            factors: bound().map(Bound::new).collect(),
            factor_of,
            touched: Vec::new(),
            candidates: Vec::new(),
            partial: bound().any(|factor| !factor.complete || factor.cases.len() > MOST_CASES),
        }
    }

    pub fn is_partial(&self) -> bool {
        self.partial
    }

    /// Puts each factor at a random case in each lane, unless one has no case.
    pub fn randomize(&self, values: &mut [u64], rng: &mut fastrand::Rng) -> bool {
        let usable = self.factors.iter().all(|factor| factor.cases.columns() > 0);
        for factor in self.factors.iter().filter(|_| usable) {
            (0..64).for_each(|lane| factor.write(below(factor.cases.columns(), rng), values, lane));
        }
        usable
    }

    /// Notes that `lit` was changed or held in `lanes`.
    pub fn disturb(&mut self, lit: Lit, lanes: u64) {
        if let Some(&Some(at)) = self.factor_of.get(lit.gate())
            && lanes != 0
        {
            if self.factors[at].pending == 0 {
                self.touched.push(at);
            }
            self.factors[at].pending |= lanes;
        }
    }

    /// Those of `lanes` in which no known case agrees with what is held, now that `new` is.
    pub fn clashes(&mut self, new: &[(Lit, u64)], held: &[u64], lanes: u64, work: &mut usize) -> u64 {
        if self.factors.is_empty() {
            return 0;
        }
        new.iter().for_each(|&(lit, wanted)| self.disturb(lit, wanted & lanes));
        let mut clashing = 0;
        for at in self.touched.drain(..) {
            let factor = &mut self.factors[at];
            for lane in bits::lanes(std::mem::take(&mut factor.pending) & !clashing) {
                factor.agreeing(held, lane, &mut self.candidates, work);
                clashing |= u64::from(bits::is_empty(&self.candidates)) << lane;
            }
        }
        clashing
    }

    /// Moves each disturbed factor to a case that agrees with what is held and is near its present signals.
    pub fn repair(&mut self, values: &mut [u64], held: &[u64], rng: &mut fastrand::Rng, work: &mut usize) {
        for at in self.touched.drain(..) {
            let factor = &mut self.factors[at];
            for lane in bits::lanes(std::mem::take(&mut factor.pending)) {
                factor.agreeing(held, lane, &mut self.candidates, work);
                let turn = below(factor.signals.len(), rng);
                for position in (turn..factor.signals.len()).chain(0..turn) {
                    let value = values[factor.signals[position].gate()] >> lane & 1;
                    let same = factor.cases.row(2 * position + value as usize);
                    if bits::meet(&self.candidates, same) {
                        bits::keep(&mut self.candidates, same);
                    }
                }
                let case = bits::members(&self.candidates).next().expect("what is held has a case");
                factor.write(case, values, lane);
            }
        }
    }
}

impl Bound {
    fn new(factor: &Factor) -> Self {
        let sample = factor.cases.iter().step_by(factor.cases.len().div_ceil(MOST_CASES).max(1));
        let mut cases = Matrix::new(2 * factor.signals.len(), sample.len());
        for (at, case) in sample.enumerate() {
            for position in 0..factor.signals.len() {
                bits::insert(cases.row_mut(2 * position + usize::from(case.signals[position])), at);
            }
        }
        Self { signals: factor.signals.iter().map(|&index| signal(index)).collect(), cases, pending: 0 }
    }

    /// Sets `candidates` to the cases that agree with what is held in `lane`.
    fn agreeing(&self, held: &[u64], lane: usize, candidates: &mut Vec<u64>, work: &mut usize) {
        candidates.clear();
        candidates.extend(self.cases.row(0).iter().zip(self.cases.row(1)).map(|(no, yes)| no | yes));
        for (position, &lit) in self.signals.iter().enumerate() {
            for (value, lit) in [!lit, lit].into_iter().enumerate() {
                if held[lit.code()] >> lane & 1 == 1 {
                    bits::keep(candidates, self.cases.row(2 * position + value));
                }
            }
        }
        *work += self.signals.len() * (4 + candidates.len()) / 8;
    }

    fn write(&self, case: usize, values: &mut [u64], lane: usize) {
        for (position, lit) in self.signals.iter().enumerate() {
            let value = u64::from(bits::has(self.cases.row(2 * position + 1), case));
            values[lit.gate()] = values[lit.gate()] & !(1 << lane) | value << lane;
        }
    }
}
