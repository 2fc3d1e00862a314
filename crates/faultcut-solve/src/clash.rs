//! Conditions that plainly exclude each other: one forces a signal that the other forces the opposite of.
//!
//! It spares SAT the bulk of the questions in a long chain, where every clause's guard excludes all the rest.

use crate::bits::{self, Matrix};
use crate::circuit::{Gate, Lit};
use crate::prover::Prover;

/// For each of `lits`, those that cannot hold with it by the structure of the circuit alone.
pub(crate) fn plain_clashes(prover: &Prover, lits: &[Lit]) -> Matrix {
    let gates = prover.conditions.circuit.gates();
    let mut forced = Matrix::new(lits.len(), 2 * (prover.space.signal_count() + 1));
    let mut seen_by = vec![usize::MAX; gates.len()];
    for (at, &lit) in lits.iter().enumerate() {
        let mut pending = vec![lit];
        while let Some(lit) = pending.pop() {
            match gates[lit.gate()] {
                Gate::Input => bits::insert(forced.row_mut(at), lit.code()),
                Gate::And(a, b)
                    if !lit.is_inverted() && std::mem::replace(&mut seen_by[lit.gate()], at) != at =>
                {
                    pending.extend([a, b])
                }
                _ => {}
            }
        }
    }
    let forcing = forced.transposed();
    let mut clashes = Matrix::new(lits.len(), lits.len());
    for (at, codes) in forced.iter().enumerate() {
        bits::members(codes).for_each(|code| bits::unite(clashes.row_mut(at), forcing.row(code ^ 1)));
    }
    clashes
}
