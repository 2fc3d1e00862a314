//! A fault's semantic size: the share of the domain's inputs that detect it.
//!
//! The condition is carried over to the bits of the inputs and counted on a decision diagram. Where that is too
//! large, as with products of wide integers, random inputs give an estimate.

use std::cmp::Reverse;

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use faultcut_logic::InputId;

use crate::budget::Stop;
use crate::circuit::{BddManager, Circuit, Cone, Lit, signal, word};
use crate::detection::Prover;
use crate::theory::Encoding;

/// The gates that sampling may simulate, which keeps it to a fraction of a second.
const SAMPLING_WORK: usize = 1 << 26;
/// The most words of inputs drawn: a million samples give a share to about three places.
const MOST_WORDS: usize = 1 << 14;
/// With fewer samples in the domain, an estimate would not be good to one place.
const FEWEST_SAMPLES: u64 = 100;

/// How many inputs detect a fault. Floats count by bit pattern, not by length on the number line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SemanticSize {
    /// The inputs that detect it.
    pub detecting: UBig,
    /// The inputs that were considered.
    pub inputs: UBig,
    /// Whether those are the whole domain, and not a random sample of it.
    pub exact: bool,
}

impl SemanticSize {
    /// The share, from 0 to 1.
    pub fn share(&self) -> f64 {
        let excess = self.inputs.bit_len().saturating_sub(1000);
        (&self.detecting >> excess).to_f64().value() / (&self.inputs >> excess).to_f64().value()
    }
}

/// The size of `condition`, a literal of the prover's circuit.
pub(super) fn semantic_size(prover: &Prover, condition: Lit) -> Option<SemanticSize> {
    let (decision, atoms) = prover.abstraction.domain();
    let mut circuit = Circuit::default();
    let encoding = Encoding::new(&mut circuit, decision, atoms);
    let mut copies = vec![Lit::FALSE; prover.conditions.circuit.gates().len()];
    for (atom, _) in atoms.iter() {
        copies[signal(atom.index()).gate()] = encoding.atom(atom).value;
        if let Some(trap) = prover.space.trap_signal(atom) {
            copies[signal(trap).gate()] = encoding.atom(atom).trap;
        }
    }
    let wanted = [prover.conditions.domain(), condition];
    Cone::of(&prover.conditions.circuit, wanted).copy(&mut circuit, &mut copies);
    let [no_trap, condition] = wanted.map(|lit| lit.copied(&copies));
    let rules = (0..decision.inputs.len()).map(|at| encoding.range(InputId::new(at)));
    let domain = circuit.all(rules.chain(encoding.assumptions().iter().copied()).chain([no_trap]));
    let sets = [circuit.and(domain, condition), domain];
    let bits = ordered_bits(prover, &encoding);
    count(&circuit, bits.clone(), sets, &prover.budget.stop).or_else(|| sample(&circuit, &bits, sets))
}

/// Inputs that depend on each other take turns, bit by bit, which keeps their sums and comparisons small.
fn ordered_bits(prover: &Prover, encoding: &Encoding) -> Vec<Lit> {
    let mut bits = Vec::new();
    for component in prover.space.components() {
        for &input in &component.inputs {
            let places = encoding.bits(input).iter().enumerate().filter(|(_, bit)| bit.gate() != 0);
            bits.extend(places.map(|(at, bit)| (component.inputs[0], Reverse(at), Lit::of_gate(bit.gate()))));
        }
    }
    bits.sort_unstable();
    bits.into_iter().map(|(_, _, bit)| bit).collect()
}

fn count(circuit: &Circuit, bits: Vec<Lit>, sets: [Lit; 2], stop: &Stop) -> Option<SemanticSize> {
    let mut bdds = BddManager::new(bits, stop)?;
    let [detecting, inputs] = sets.map(|set| bdds.of(circuit, set).map(|set| bdds.count(&set, |_| true)));
    Some(SemanticSize { detecting: detecting?, inputs: inputs?, exact: true })
}

fn sample(circuit: &Circuit, bits: &[Lit], sets: [Lit; 2]) -> Option<SemanticSize> {
    let (cone, mut rng) = (Cone::of(circuit, sets), fastrand::Rng::with_seed(0));
    let (mut values, mut counts) = (vec![0; circuit.gates().len()], [0_u64; 2]);
    for _ in 0..MOST_WORDS.min(SAMPLING_WORK / (cone.size() + bits.len() + 1)) {
        bits.iter().for_each(|bit| values[bit.gate()] = rng.u64(..));
        cone.simulate(&mut values);
        (0..2).for_each(|at| counts[at] += u64::from(word(&values, sets[at]).count_ones()));
    }
    let [detecting, inputs] = counts.map(UBig::from);
    (counts[1] >= FEWEST_SAMPLES).then_some(SemanticSize { detecting, inputs, exact: false })
}
