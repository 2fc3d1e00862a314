//! The points of the domain that have been seen so far, ready to be simulated 64 at a time.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::bits;
use crate::circuit::{Circuit, Cone, Lit, Point, word, write_point};

#[derive(Default)]
pub struct Samples {
    pub points: IndexSet<Point, FxBuildHasher>,
    /// For each 64 points, a word for the constant and one for each signal.
    blocks: Vec<Vec<u64>>,
}

impl Samples {
    pub fn add(&mut self, point: &Point) {
        if let (at, true) = self.points.insert_full(point.clone()) {
            self.blocks.resize_with(at / 64 + 1, || vec![0; point.len() + 1]);
            write_point(&mut self.blocks[at / 64], point, at % 64);
        }
    }

    /// The points on which all of `lits` hold, oldest first.
    pub fn meeting<'s>(
        &'s self,
        circuit: &Circuit,
        lits: &'s [Lit],
    ) -> impl Iterator<Item = &'s Point> + use<'s> {
        let (cone, mut values) = (Cone::of(circuit, lits.iter().copied()), vec![0; circuit.gates().len()]);
        let words = self.blocks.iter().zip(bits::full(self.points.len())).map(move |(block, present)| {
            values[..block.len()].copy_from_slice(block);
            cone.simulate(&mut values);
            lits.iter().fold(present, |lanes, &lit| lanes & word(&values, lit))
        });
        bits::members_of(words).map(|at| &self.points[at])
    }
}
