//! A first complete suite, built greedily with dynamic compaction: each test takes on as many open objectives
//! as fit.

use std::cmp::Reverse;

use crate::bits;
use crate::budget::Meter;
use crate::circuit::{Cone, Lit, Point, codes_in_lane, lits_of, point_in_lane, word, write_point};
use crate::detection::{Justifier, Objective, Objectives, Prover};

/// The one lane that is used.
const LANE: u64 = 1;
/// The most open guards that SAT is asked to add to one test, as each may cost a question. Not critical.
const MOST_PREFERRED: usize = 24;
/// In 64ths of a group's size. Without it, equal groups would come in one order and make the tests alike.
const ORDER_NOISE: usize = 16;

/// A guard, and the codes of the signals that no test has shown with it yet.
struct UnmetGroup {
    guard: Lit,
    codes: Vec<u64>,
    count: usize,
}

struct GreedyBuilder<'a, 'b> {
    prover: &'a mut Prover<'b>,
    justifier: Justifier,
    cone: Cone,
    values: Vec<u64>,
    open: Vec<UnmetGroup>,
}

/// Points that meet all of `objectives`, which are feasible; or nothing, if stopped first. The meter limits
/// only the help that it takes from SAT.
pub(super) fn greedy_suite(
    prover: &mut Prover,
    objectives: &Objectives,
    meter: &mut Meter,
) -> Option<Vec<Point>> {
    let unmet =
        |(guard, codes): (_, &[u64])| UnmetGroup { guard, codes: codes.to_vec(), count: bits::count(codes) };
    let ((cone, values), open) =
        (prover.simulation(objectives.guards()), objectives.groups().map(unmet).collect());
    let mut builder = GreedyBuilder { justifier: Justifier::new(prover), cone, values, open, prover };
    let mut points = Vec::new();
    while !builder.open.is_empty() {
        if builder.prover.budget.stop.is_due() {
            return None;
        }
        points.push(builder.next_test(meter));
    }
    Some(points)
}

impl GreedyBuilder<'_, '_> {
    fn next_test(&mut self, meter: &mut Meter) -> Point {
        self.open.sort_by_cached_key(|group| {
            Reverse(group.count * (64 + bits::below(ORDER_NOISE, &mut self.justifier.rng)))
        });
        let first = &self.open[0];
        let code = bits::random_member(&first.codes, &mut self.justifier.rng);
        let first = Objective { guard: first.guard, signal: Lit::from_code(code) };
        write_point(&mut self.values, self.prover.witness(first), 0);
        self.cone.simulate(&mut self.values);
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

    /// Justifies `first` and an objective of every other guard that still fits, then sets the signals that
    /// are left to what most of those guards want. Gives the literals justified, or none if `first` failed.
    fn pack(&mut self, first: Objective) -> Vec<Lit> {
        let Self { prover, justifier, values, open, .. } = self;
        let circuit = &prover.conditions.circuit;
        let mut taken = vec![first.guard, first.signal];
        if justifier.justify(circuit, values, &taken, LANE) == 0 {
            return Vec::new();
        }
        let mut votes = vec![0_u32; 2 * (prover.space.signal_count() + 1)];
        for group in open.iter() {
            if justifier.required(!group.guard) == 0
                && let Some(signal) = lits_of(&group.codes).find(|&signal| justifier.required(!signal) == 0)
                && justifier.justify(circuit, values, &[group.guard, signal], LANE) != 0
            {
                taken.extend([group.guard, signal]);
                bits::members(&group.codes).for_each(|code| votes[code] += 1);
            }
        }
        for plain in (1..=prover.space.signal_count()).map(Lit::of_gate) {
            let (yes, no) = (votes[plain.code()], votes[(!plain).code()]);
            if yes + no > 0 {
                let invert = if yes == no { justifier.rng.bool() } else { no > yes };
                justifier.justify(circuit, values, &[plain.inverted_if(invert)], LANE);
            }
        }
        justifier.apply(values, LANE);
        self.cone.simulate(values);
        taken
    }

    /// Asks SAT for a point that keeps `taken` and meets more, since it can reach cases not known yet. Gives
    /// the work.
    fn pack_by_sat(&mut self, taken: &[Lit]) -> usize {
        let met = |lit: Lit| word(&self.values, lit) & LANE != 0;
        let (own, others): (Vec<&UnmetGroup>, Vec<&UnmetGroup>) =
            self.open.iter().partition(|group| met(group.guard));
        let mut preferred: Vec<Lit> = others.iter().take(MOST_PREFERRED).map(|group| group.guard).collect();
        let mut wanted: Vec<Lit> = own.iter().flat_map(|group| lits_of(&group.codes)).collect();
        wanted.sort_unstable();
        wanted.dedup();
        preferred.extend(wanted.iter().filter(|&&lit| wanted.binary_search(&!lit).is_err()));
        let start = point_in_lane(&self.values, self.prover.space.signal_count(), 0);
        let (point, work) = self.prover.move_toward(&start, taken, &preferred);
        if let Some(point) = point {
            write_point(&mut self.values, &point, 0);
            self.cone.simulate(&mut self.values);
        }
        work
    }

    /// Takes what the test meets off the list.
    fn close(&mut self) {
        let shown = codes_in_lane(&self.values, self.prover.space.signal_count(), 0);
        for group in self.open.iter_mut().filter(|group| word(&self.values, group.guard) & LANE != 0) {
            bits::subtract(&mut group.codes, &shown);
            group.count = bits::count(&group.codes);
        }
        self.open.retain(|group| group.count > 0);
    }
}
