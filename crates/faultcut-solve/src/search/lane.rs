//! Moves single points into and out of the words that hold 64 of them.

use crate::bits;
use crate::circuit::Lit;
use crate::space::Point;

/// The point in one lane of `values`, a word a gate.
pub(crate) fn point_in_lane(values: &[u64], signals: usize, lane: usize) -> Point {
    let block =
        |words: &[u64]| words.iter().rev().fold(0, |block, word| block << 1 | (word >> lane & 1) as usize);
    Point::with_capacity_and_blocks(signals, values[1..=signals].chunks(usize::BITS as usize).map(block))
}

/// The codes of the signals' literals that hold in one lane, [`Lit::TRUE`] among them.
pub(crate) fn codes_in_lane(values: &[u64], signals: usize, lane: usize) -> Vec<u64> {
    let mut codes = vec![0; bits::words_for(2 * (signals + 1))];
    for (gate, word) in values[..=signals].iter().enumerate() {
        bits::insert(&mut codes, Lit::of_gate(gate).inverted_if(word >> lane & 1 == 0).code());
    }
    codes
}

/// Puts a point into one lane of `values`.
pub(crate) fn write_point(values: &mut [u64], point: &Point, lane: usize) {
    for (at, word) in values[1..=point.len()].iter_mut().enumerate() {
        *word = *word & !(1 << lane) | u64::from(point[at]) << lane;
    }
}
