//! A set of valuations as a decision diagram in the circuit. Equal gates are made once, so equal branches
//! are shared without a table of their own.

use fixedbitset::FixedBitSet;

use crate::circuit::{Circuit, Lit};

/// Whether `signals` have one of the `valuations`.
pub(super) fn one_of<'v>(
    circuit: &mut Circuit,
    signals: &[Lit],
    valuations: impl Iterator<Item = &'v FixedBitSet>,
) -> Lit {
    let mut rows: Vec<(&FixedBitSet, Lit)> = valuations.map(|row| (row, Lit::TRUE)).collect();
    rows.sort_by(|(a, _), (b, _)| {
        first_difference(a, b).map_or(std::cmp::Ordering::Equal, |at| a[at].cmp(&b[at]))
    });
    for (level, &signal) in signals.iter().enumerate().rev() {
        let branches = rows.chunk_by(|(a, _), (b, _)| first_difference(a, b).is_none_or(|at| at >= level));
        rows = branches
            .map(|branch| {
                let below = |value| {
                    branch.iter().find(|(row, _)| row[level] == value).map_or(Lit::FALSE, |row| row.1)
                };
                (branch[0].0, circuit.select(signal, below(true), below(false)))
            })
            .collect();
    }
    rows.first().map_or(Lit::FALSE, |row| row.1)
}

fn first_difference(a: &FixedBitSet, b: &FixedBitSet) -> Option<usize> {
    let mut differences = a.as_slice().iter().zip(b.as_slice()).map(|(a, b)| a ^ b).enumerate();
    let (block, bits) = differences.find(|&(_, bits)| bits != 0)?;
    Some(block * usize::BITS as usize + bits.trailing_zeros() as usize)
}
