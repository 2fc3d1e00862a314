//! A first complete suite, built greedily: each test takes on as many open objectives as it can hold.

use std::cmp::Reverse;

use super::{Justifier, point_in_lane, write_point};
use crate::bits;
use crate::budget::Meter;
use crate::circuit::Lit;
use crate::objective::{Objective, Objectives, signals};
use crate::program::{Program, word};
use crate::prover::Prover;
use crate::space::Point;

/// The one lane that is used.
const LANE: u64 = 1;
/// The most open objectives that SAT is asked to add to one test.
const MOST_WISHES: usize = 24;

/// A guard, and the codes of the signals that no test has shown with it yet.
struct Open {
    guard: Lit,
    codes: Vec<u64>,
    count: usize,
}

struct Builder<'a, 'b> {
    prover: &'a mut Prover<'b>,
    justifier: Justifier,
    program: Program,
    values: Vec<u64>,
    open: Vec<Open>,
}

/// Points that meet all of `objectives`, which a survey found possible; or nothing, if stopped first. The
/// meter limits only the help that it takes from SAT.
pub(super) fn construct(
    prover: &mut Prover,
    objectives: &Objectives,
    meter: &mut Meter,
) -> Option<Vec<Point>> {
    let circuit = &prover.conditions.circuit;
    let open = objectives.rows().map(|(guard, codes)| Open {
        guard,
        codes: codes.to_vec(),
        count: bits::count(codes),
    });
    let mut builder = Builder {
        justifier: Justifier::new(prover),
        program: Program::of(circuit, objectives.guards().chain([prover.conditions.domain()])),
        values: vec![0; circuit.gates().len()],
        open: open.collect(),
        prover,
    };
    let mut points = Vec::new();
    while !builder.open.is_empty() {
        if builder.prover.budget.stop.is_due() {
            return None;
        }
        points.push(builder.next_test(meter));
    }
    Some(points)
}

impl Builder<'_, '_> {
    fn next_test(&mut self, meter: &mut Meter) -> Point {
        // Without the noise, equal rows would come in one order every time and make the tests alike.
        self.open
            .sort_by_cached_key(|row| Reverse(row.count * (64 + bits::below(16, &mut self.justifier.rng))));
        let first = &self.open[0];
        let code = bits::random_member(&first.codes, &mut self.justifier.rng);
        let first = Objective { guard: first.guard, signal: Lit::from_code(code) };
        write_point(&mut self.values, self.prover.witness(first), 0);
        self.program.run(&mut self.values);
        let mut taken = self.pack(first);
        if self.justifier.is_partial() && !meter.is_spent() {
            if taken.is_empty() {
                taken = vec![first.guard, first.signal];
            }
            meter.spend(self.pack_by_sat(&taken));
        }
        self.close();
        point_in_lane(&self.values, self.prover.space.signal_count(), 0)
    }

    /// Holds `first` and an objective of every other guard that still fits, then sets the signals that are
    /// left to what most of those guards want. Gives the literals held, or none if `first` failed.
    fn pack(&mut self, first: Objective) -> Vec<Lit> {
        let Self { prover, justifier, values, open, .. } = self;
        let circuit = &prover.conditions.circuit;
        let mut taken = vec![first.guard, first.signal];
        if justifier.hold(circuit, values, &taken, LANE) == 0 {
            return Vec::new();
        }
        let mut votes = vec![0_u32; 2 * (prover.space.signal_count() + 1)];
        for row in open.iter() {
            if justifier.held(!row.guard) == 0
                && let Some(signal) = signals(&row.codes).find(|&signal| justifier.held(!signal) == 0)
                && justifier.hold(circuit, values, &[row.guard, signal], LANE) != 0
            {
                taken.extend([row.guard, signal]);
                bits::members(&row.codes).for_each(|code| votes[code] += 1);
            }
        }
        for plain in (1..=prover.space.signal_count()).map(Lit::of_gate) {
            let (yes, no) = (votes[plain.code()], votes[(!plain).code()]);
            if yes + no > 0 {
                let invert = if yes == no { justifier.rng.bool() } else { no > yes };
                justifier.hold(circuit, values, &[plain.inverted_if(invert)], LANE);
            }
        }
        justifier.apply(values, LANE);
        self.program.run(values);
        taken
    }

    /// Asks SAT for a point that keeps `taken` and meets more, since it can reach cases not known yet. Gives
    /// the work.
    fn pack_by_sat(&mut self, taken: &[Lit]) -> usize {
        let met = |lit: Lit| word(&self.values, lit) & LANE != 0;
        let (own, others): (Vec<&Open>, Vec<&Open>) = self.open.iter().partition(|row| met(row.guard));
        let mut wishes: Vec<Lit> = others.iter().take(MOST_WISHES).map(|row| row.guard).collect();
        let mut wanted: Vec<Lit> = own.iter().flat_map(|row| signals(&row.codes)).collect();
        wanted.sort_unstable();
        wanted.dedup();
        wishes.extend(wanted.iter().filter(|&&lit| wanted.binary_search(&!lit).is_err()));
        let (point, work) = self.prover.find_wishing(taken, &wishes);
        if let Some(point) = point {
            write_point(&mut self.values, &point, 0);
            self.program.run(&mut self.values);
        }
        work
    }

    /// Takes what the test meets off the list.
    fn close(&mut self) {
        let shown = super::codes_in_lane(&self.values, self.prover.space.signal_count(), 0);
        for row in self.open.iter_mut().filter(|row| word(&self.values, row.guard) & LANE != 0) {
            bits::subtract(&mut row.codes, &shown);
            row.count = bits::count(&row.codes);
        }
        self.open.retain(|row| row.count > 0);
    }
}
