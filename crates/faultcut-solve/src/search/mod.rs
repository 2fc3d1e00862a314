//! The half of the engine for domains too large to list: a greedy suite, local search, and a bound.

mod cases;
mod construct;
mod coverage;
mod improve;
mod justify;

pub(crate) use justify::Justifier;

use crate::bits;
use crate::budget::Meter;
use crate::circuit::Lit;
use crate::engine::Cover;
use crate::objective::Objectives;
use crate::prover::Prover;
use crate::space::Point;
use improve::Improver;

/// A small suite for `objectives`; or nothing, if stopped before there is one.
pub(crate) fn cover(prover: &mut Prover, objectives: &Objectives) -> Option<Cover> {
    let budget = prover.budget.clone();
    let t = std::time::Instant::now();
    let points = construct::construct(prover, objectives)?;
    crate::trace!("construct {} {:?}", points.len(), t.elapsed());
    let mut improver = Improver::new(prover, objectives, points);
    let mut meter = Meter::new(&budget, crate::tune("WORK", 1000) as u64 * 1_000_000);
    improver.run(prover, 0, &mut meter, u64::MAX);
    crate::trace!("improve {} {:?} rows {} gates {}", improver.best.len(), t.elapsed(), improver.coverage.rows.len(), improver.coverage.program.size());
    let demands = improver.coverage.demands();
    let mut meter = Meter::new(&budget, crate::tune("BWORK", 1000) as u64 * 1_000_000);
    let lower_bound = crate::bound::lower_bound(prover, &demands, &improver.best, &mut meter);
    crate::trace!("bound {lower_bound} {:?}", t.elapsed());
    Some(Cover { lower_bound, points: improver.best, certificate: None })
}

/// The point in one lane of `values`, a word a gate.
pub(crate) fn point_in_lane(values: &[u64], signals: usize, lane: usize) -> Point {
    let mut point = Point::with_capacity(signals);
    (0..signals).for_each(|at| point.set(at, values[at + 1] >> lane & 1 == 1));
    point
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
