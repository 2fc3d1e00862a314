//! Which objectives can share a test. Justification shows most pairs that can; SAT proves the rest cannot.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::bits::{self, Matrix};
use crate::budget::Meter;
use crate::circuit::Lit;
use crate::objective::Objective;
use crate::program::{Program, word};
use crate::prover::{Found, Prover};
use crate::search::{Justifier, write_point};

/// What is settled about pairs of objectives.
#[derive(Default)]
pub(super) struct Pairs {
    seen: IndexSet<Objective, FxBuildHasher>,
    /// Positions in `seen`, the lower first.
    settled: FxHashMap<(u32, u32), bool>,
}

impl Pairs {
    /// For each of `objectives`, whose conditions are `lits`, the others not proven to clash with it.
    pub fn compatible(&mut self, prover: &mut Prover, objectives: &[Objective], lits: &[Lit], meter: &mut Meter) -> Matrix {
        let names: Vec<u32> = objectives.iter().map(|&objective| self.seen.insert_full(objective).0 as u32).collect();
        let key = |a: usize, b: usize| (names[a].min(names[b]), names[a].max(names[b]));
        let mut justifier = Justifier::new(prover);
        let program = Program::of(&prover.conditions.circuit, lits.iter().copied());
        let mut values = vec![0; prover.conditions.circuit.gates().len()];
        let mut compatible = Matrix::new(lits.len(), lits.len());
        for at in 0..lits.len() {
            let unsettled: Vec<usize> = (0..at).filter(|&other| !self.settled.contains_key(&key(at, other))).collect();
            let mut open = unsettled.clone();
            for batch in unsettled.chunks(64) {
                let circuit = &prover.conditions.circuit;
                let mut lanes = justifier.randomize(&mut values);
                for (lane, &other) in batch.iter().enumerate() {
                    lanes &= !(1 << lane) | justifier.hold(circuit, &values, &[lits[at], lits[other]], lanes & 1 << lane);
                }
                justifier.apply(&mut values, lanes);
                program.run(&mut values);
                open.retain(|&other| word(&values, lits[other]) & word(&values, lits[at]) & lanes == 0);
                meter.spend(program.size() + 8 * std::mem::take(&mut justifier.visits));
            }
            while !open.is_empty() {
                let choices: Vec<Lit> = open.iter().map(|&other| lits[other]).collect();
                meter.spend(prover.question_work() + 2000 * choices.len());
                match if meter.is_spent() { Found::Unknown } else { prover.find_any(&[lits[at]], &choices) } {
                    Found::Point(point) => {
                        write_point(&mut values, &point, 0);
                        program.run(&mut values);
                        open.retain(|&other| word(&values, lits[other]) & 1 == 0);
                    }
                    Found::Nothing => break,
                    Found::Unknown => open.clear(),
                }
            }
            self.settled.extend(unsettled.iter().map(|&other| (key(at, other), true)));
            self.settled.extend(open.iter().map(|&other| (key(at, other), false)));
            for other in (0..at).filter(|&other| self.settled[&key(at, other)]) {
                bits::insert(compatible.row_mut(at), other);
                bits::insert(compatible.row_mut(other), at);
            }
            meter.spend(40 * at);
        }
        compatible
    }
}
