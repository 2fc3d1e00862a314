//! Bit-parallel simulation. Each gate has one word, whose 64 bits, or *lanes*, are its values on 64 points.

use super::gates::{Circuit, Gate, Lit};
use super::signal::{Point, signal};
use crate::bits;

#[derive(Clone, Copy)]
struct ConeGate {
    gate: u32,
    is_xor: bool,
    operands: [Lit; 2],
}

/// The cone of influence of some literals: the gates that they depend on, ready to simulate on one word a
/// gate.
#[derive(Clone, Default)]
pub struct Cone {
    steps: Vec<ConeGate>,
    included: Vec<bool>,
}

/// The 64 values of `lit`, from one word a gate.
#[inline]
pub fn word(values: &[u64], lit: Lit) -> u64 {
    values[lit.gate()] ^ lit.mask()
}

impl Cone {
    /// The cone of `lits`.
    pub fn of(circuit: &Circuit, lits: impl IntoIterator<Item = Lit>) -> Self {
        let mut cone = Self::default();
        cone.include(circuit, lits);
        cone
    }

    /// Makes the cone compute `lits` too.
    pub fn include(&mut self, circuit: &Circuit, lits: impl IntoIterator<Item = Lit>) {
        self.included.resize(circuit.gates().len(), false);
        let start = self.steps.len();
        let mut pending: Vec<Lit> = lits.into_iter().collect();
        while let Some(lit) = pending.pop() {
            let gate = circuit.gates()[lit.gate()];
            if !std::mem::replace(&mut self.included[lit.gate()], true)
                && let Gate::And(a, b) | Gate::Xor(a, b) = gate
            {
                let is_xor = matches!(gate, Gate::Xor(..));
                self.steps.push(ConeGate { gate: lit.gate() as u32, is_xor, operands: [a, b] });
                pending.extend([a, b]);
            }
        }
        self.steps[start..].sort_unstable_by_key(|step| step.gate);
    }

    /// Whether its literals depend on `input`.
    pub fn has(&self, input: Lit) -> bool {
        self.included[input.gate()]
    }

    /// Which of the first `count` signals its literals depend on.
    pub fn signals(&self, count: usize) -> impl Iterator<Item = usize> {
        (0..count).filter(|&at| self.has(signal(at)))
    }

    /// How many gates it evaluates.
    pub fn size(&self) -> usize {
        self.steps.len()
    }

    /// Adds to `implied`, which has a word for each literal's code, what follows at each AND gate in one pass
    /// toward the inputs and one back.
    pub fn propagate(&self, implied: &mut [u64]) {
        let ands = || self.steps.iter().filter(|step| !step.is_xor);
        for step in ands().rev().chain(ands()) {
            let [out, a, b] =
                [Lit::of_gate(step.gate as usize), step.operands[0], step.operands[1]].map(Lit::code);
            implied[a] |= implied[out];
            implied[b] |= implied[out];
            implied[out] |= implied[a] & implied[b];
            implied[out ^ 1] |= implied[a ^ 1] | implied[b ^ 1];
        }
    }

    /// Builds the gates again in `circuit`. `copies` has a literal a gate: those of the inputs are read, and
    /// the others written.
    pub fn copy(&self, circuit: &mut Circuit, copies: &mut [Lit]) {
        self.copy_from(0, circuit, copies);
    }

    /// The same, for the gates that it has taken in since it had the [size](Self::size) `first`.
    pub fn copy_from(&self, first: usize, circuit: &mut Circuit, copies: &mut [Lit]) {
        for step in &self.steps[first..] {
            let [a, b] = step.operands.map(|lit| lit.copied(copies));
            copies[step.gate as usize] = if step.is_xor { circuit.xor(a, b) } else { circuit.and(a, b) };
        }
    }

    /// Computes the gates' words from those of the inputs.
    pub fn simulate(&self, values: &mut [u64]) {
        for step in &self.steps {
            let (a, b) = (word(values, step.operands[0]), word(values, step.operands[1]));
            values[step.gate as usize] = if step.is_xor { a ^ b } else { a & b };
        }
    }
}

/// The point in one lane of `values`, a word a gate.
pub fn point_in_lane(values: &[u64], signals: usize, lane: usize) -> Point {
    let block =
        |words: &[u64]| words.iter().rev().fold(0, |block, word| block << 1 | (word >> lane & 1) as usize);
    Point::with_capacity_and_blocks(signals, values[1..=signals].chunks(usize::BITS as usize).map(block))
}

/// The codes of the signals' literals that hold in one lane, [`Lit::TRUE`] among them.
pub fn codes_in_lane(values: &[u64], signals: usize, lane: usize) -> Vec<u64> {
    let mut codes = vec![0; bits::words_for(2 * (signals + 1))];
    for (gate, word) in values[..=signals].iter().enumerate() {
        bits::insert(&mut codes, Lit::of_gate(gate).inverted_if(word >> lane & 1 == 0).code());
    }
    codes
}

/// Puts a point into one lane of `values`.
pub fn write_point(values: &mut [u64], point: &Point, lane: usize) {
    for (at, word) in values[1..=point.len()].iter_mut().enumerate() {
        *word = *word & !(1 << lane) | u64::from(point[at]) << lane;
    }
}
