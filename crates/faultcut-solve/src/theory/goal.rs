//! Some conditions on the signals together with the assumptions, apart from the circuit that they come from.

use super::space::Space;
use crate::circuit::{Circuit, Cone, Lit, OutcomeLits, signal};

/// What a search for values must make hold.
pub struct Goal {
    pub(super) circuit: Circuit,
    pub(super) lits: Vec<Lit>,
    /// Where every assumption is met.
    pub(super) assumed: Lit,
    /// The gates and the signals that those depend on.
    pub(super) cone: Cone,
    pub(super) signals: Vec<usize>,
}

impl Goal {
    /// That of `lits`, which are conditions of `source` on the signals of `space`.
    pub fn new(space: &Space, source: &Circuit, lits: &[Lit]) -> Self {
        let mut circuit = Circuit::with_inputs(space.signal_count());
        let mut copies: Vec<Lit> = (0..source.gates().len()).map(Lit::of_gate).collect();
        Cone::of(source, lits.iter().copied()).copy(&mut circuit, &mut copies);
        let lits: Vec<Lit> = lits.iter().map(|lit| lit.copied(&copies)).collect();
        let assumed = space.decision.assumptions.iter().fold(Lit::TRUE, |all, assumption| {
            let met = OutcomeLits::of_formula(&mut circuit, &assumption.formula, |atom| {
                space.outcome(atom, signal)
            });
            circuit.and(all, met.value)
        });
        let cone = Cone::of(&circuit, lits.iter().copied().chain([assumed]));
        Self { signals: cone.signals(space.signal_count()).collect(), circuit, lits, assumed, cone }
    }

    /// About the work that it took to make.
    pub fn work(&self) -> usize {
        10 * self.circuit.gates().len() + 100 * self.cone.size()
    }
}
