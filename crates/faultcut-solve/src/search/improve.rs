//! Weighted local search for a smaller suite.
//!
//! Whenever the suite is complete, its least useful test is dropped. A step then picks an objective that is
//! missed, justifies it in all tests at once, and keeps the change in the one test where it loses least
//! weight. An objective that costs more than it gains grows heavier, which drives the search out of local minima.

use super::Justifier;
use super::coverage::{Coverage, Row};
use crate::bits::{self, Matrix, below};
use crate::budget::Meter;
use crate::circuit::Lit;
use crate::demand::Demand;
use crate::objective::{Objective, signals};
use crate::program::word;
use crate::prover::Prover;
use crate::space::Point;

/// The most blocks of 64 tests that one step tries.
const MOST_BLOCKS: usize = 3;

/// A way to meet an objective: a test, its new signals, and the weight that this would gain.
struct Move {
    test: usize,
    codes: Vec<u64>,
    gain: i64,
}

/// The search, which can be run on and on.
pub(super) struct Improver {
    /// The smallest complete suite so far.
    pub best: Vec<Point>,
    pub coverage: Coverage,
    justifier: Justifier,
    /// The gates' words once the objective is justified in a block.
    trial: Vec<u64>,
    /// For each lane of the trial, the codes of the signals that hold.
    codes: Matrix,
    /// The test that the last step changed. It sits the next one out, so that a step is not simply undone.
    resting: Option<usize>,
}

impl Improver {
    pub fn new(
        prover: &Prover,
        demands: &[Demand],
        sleeping: Vec<Lit>,
        start: &[Point],
        best: Vec<Point>,
        seed: u64,
    ) -> Self {
        let circuit = &prover.conditions.circuit;
        Self {
            coverage: Coverage::new(circuit, prover.conditions.domain(), demands, sleeping, start),
            justifier: Justifier::new(prover).seeded(seed),
            trial: vec![0; circuit.gates().len()],
            codes: Matrix::new(64, 2 * (prover.space.signal_count() + 1)),
            resting: None,
            best,
        }
    }

    /// Searches until the best suite has `floor` tests or the meter is spent.
    pub fn run(&mut self, prover: &mut Prover, floor: usize, meter: &mut Meter) {
        while self.best.len() > floor && !meter.is_spent() {
            if !self.coverage.open_rows.is_empty() {
                if self.coverage.tests.is_empty() {
                    return;
                }
                self.take_step(prover);
            } else if !self.coverage.wake_missed(&prover.conditions.circuit) {
                if self.coverage.tests.len() < self.best.len() {
                    self.best = self.coverage.points();
                }
                self.drop_least_useful();
            }
            meter.spend(
                std::mem::take(&mut self.coverage.work) + 8 * std::mem::take(&mut self.justifier.visits),
            );
        }
    }

    fn drop_least_useful(&mut self) {
        let losses = self.coverage.losses();
        if let Some(test) = (0..losses.len()).min_by_key(|&test| losses[test]) {
            self.coverage.remove(test);
        }
    }

    fn take_step(&mut self, prover: &mut Prover) {
        let (row, objective) = self.coverage.pick_open(&mut self.justifier.rng);
        let mut best = None;
        for block in self.blocks_to_try(objective) {
            self.try_block(prover, objective, block, &mut best);
        }
        if best.is_none() && (self.justifier.is_partial() || self.justifier.rng.u8(..8) == 0) {
            best = self.move_by_sat(prover, objective);
        }
        if best.as_ref().is_none_or(|best| best.gain <= 0) {
            self.coverage.rows[row].raise(objective.signal.code());
        }
        self.resting = best.as_ref().map(|best| best.test);
        if let Some(Move { test, codes, .. }) = best {
            self.coverage.replace(test, &codes);
            self.polish(prover, test);
        }
    }

    /// Lets a test meet open objectives of its guards, where that costs nothing that it alone meets.
    fn polish(&mut self, prover: &Prover, test: usize) {
        let Self { coverage, justifier, trial, .. } = self;
        let slot = &coverage.tests[test];
        let (mut pinned, mut wanted) = (vec![0; slot.codes.len()], vec![0; slot.codes.len()]);
        let rows = || slot.rows.iter().map(|&at| &coverage.rows[at]);
        for row in rows() {
            bits::unite(&mut pinned, &row.sole);
            bits::unite(&mut wanted, &row.open);
        }
        bits::keep(&mut pinned, &slot.codes);
        let free: Vec<Lit> =
            signals(&wanted).filter(|signal| !bits::has(&pinned, (!*signal).code())).collect();
        coverage.work += 100 + 4 * slot.rows.len() * slot.codes.len();
        if free.is_empty() {
            return;
        }
        let (circuit, now, lane) =
            (&prover.conditions.circuit, &coverage.blocks[test / 64], 1 << (test % 64));
        let is_needed = |row: &&Row| bits::meet(&row.sole, &slot.codes) || !bits::is_empty(&row.open);
        let kept: Vec<Lit> = rows().filter(is_needed).map(|row| row.guard).chain(signals(&pinned)).collect();
        let lane = justifier.hold(circuit, now, &kept, lane);
        let gained =
            free.iter().filter(|&&signal| justifier.hold(circuit, now, &[signal], lane) != 0).count();
        let inputs = 1..=prover.space.signal_count();
        trial[inputs.clone()].copy_from_slice(&now[inputs]);
        justifier.apply(trial, lane);
        if gained > 0 {
            coverage.replace(test, &super::codes_in_lane(trial, prover.space.signal_count(), test % 64));
        }
    }

    /// All blocks if they are few; else those in which the guard already holds, and others at random.
    fn blocks_to_try(&mut self, objective: Objective) -> Vec<usize> {
        let coverage = &self.coverage;
        let mut blocks: Vec<usize> = (0..coverage.blocks.len()).collect();
        if blocks.len() > MOST_BLOCKS {
            blocks.rotate_left(below(coverage.blocks.len(), &mut self.justifier.rng));
            blocks[1..]
                .sort_by_key(|&at| word(&coverage.blocks[at], objective.guard) & coverage.lanes(at) == 0);
            blocks.truncate(MOST_BLOCKS);
        }
        blocks
    }

    fn try_block(&mut self, prover: &Prover, objective: Objective, block: usize, best: &mut Option<Move>) {
        let now = &self.coverage.blocks[block];
        let resting = self.resting.filter(|test| test / 64 == block && self.coverage.tests.len() > 2);
        let lanes = self.coverage.lanes(block) & !resting.map_or(0, |test| 1 << (test % 64));
        let lanes =
            self.justifier.hold(&prover.conditions.circuit, now, &[objective.guard, objective.signal], lanes);
        let inputs = 1..=prover.space.signal_count();
        self.trial[inputs.clone()].copy_from_slice(&now[inputs.clone()]);
        self.justifier.apply(&mut self.trial, lanes);
        self.coverage.program.run(&mut self.trial);
        for lane in bits::lanes(lanes) {
            self.codes.row_mut(lane).copy_from_slice(&self.coverage.tests[block * 64 + lane].codes);
        }
        for gate in inputs {
            for lane in bits::lanes(self.trial[gate] ^ now[gate]) {
                self.codes.row_mut(lane)[gate / 32] ^= 0b11 << (gate % 32 * 2);
            }
        }
        self.coverage.work += 2 * self.coverage.program.size() + 4 * self.coverage.rows.len() + 500;
        self.pick_lane(block, lanes, best);
    }

    /// Scores the trial's lanes: first by the rows gained and lost whole, which is cheap, and then, only
    /// where that could beat `best`, by what the changed signals cost the rows that stay.
    fn pick_lane(&mut self, block: usize, lanes: u64, best: &mut Option<Move>) {
        let (coverage, trial) = (&self.coverage, &self.trial);
        let mut gains = [0_i64; 64];
        let mut work = 0;
        for row in coverage.open_rows.iter().map(|&at| &coverage.rows[at]) {
            for lane in bits::lanes(word(trial, row.guard) & lanes) {
                gains[lane] += row.weigh(bits::both(&row.open, self.codes.row(lane))) as i64;
                work += 10 + 2 * row.open.len();
            }
        }
        for row in &coverage.rows {
            let lost = word(&coverage.blocks[block], row.guard) & !word(trial, row.guard);
            if lost != 0 {
                for &(test, weight) in &row.owners {
                    let is_lost = test / 64 == block && lost >> (test % 64) & 1 == 1;
                    gains[test % 64] -= weight as i64 * i64::from(is_lost);
                }
            }
        }
        let turn = self.justifier.rng.u32(..64);
        for lane in bits::lanes(lanes.rotate_right(turn)).map(|lane| (lane + turn as usize) % 64) {
            let (test, new) = (block * 64 + lane, self.codes.row(lane));
            let (slot, mut gain) = (&coverage.tests[test], gains[lane]);
            let to_beat = best.as_ref().map_or(i64::MIN, |best| best.gain);
            for row in slot.rows.iter().map(|&at| &coverage.rows[at]) {
                if gain <= to_beat {
                    break;
                } else if word(trial, row.guard) >> lane & 1 == 1 {
                    gain -= given_up(row, &slot.codes, new) as i64;
                    work += 5 + 2 * row.sole.len();
                }
            }
            if gain > to_beat {
                *best = Some(Move { test, codes: new.to_vec(), gain });
            }
        }
        self.coverage.work += work;
    }

    /// Where justification fails, has SAT change a random test and keep the weightiest of its jobs.
    fn move_by_sat(&mut self, prover: &mut Prover, objective: Objective) -> Option<Move> {
        let coverage = &mut self.coverage;
        let test = below(coverage.tests.len(), &mut self.justifier.rng);
        let slot = &coverage.tests[test];
        let mut jobs: Vec<(u64, &Row)> = (slot.rows.iter().map(|&at| &coverage.rows[at]))
            .map(|row| (row.weigh(bits::both(&row.sole, &slot.codes)), row))
            .filter(|&(weight, _)| weight > 0)
            .collect();
        jobs.sort_by_key(|&(weight, _)| std::cmp::Reverse(weight));
        let mut sole = vec![0; slot.codes.len()];
        jobs.iter().for_each(|(_, row)| bits::unite(&mut sole, &row.sole));
        let signals = bits::members_of(bits::both(&sole, &slot.codes)).map(Lit::from_code);
        let wishes: Vec<Lit> = jobs.iter().map(|(_, row)| row.guard).chain(signals).collect();
        let (point, work) = prover.find_wishing(&[objective.guard, objective.signal], &wishes);
        coverage.work += work;
        let point = point?;
        super::write_point(&mut self.trial, &point, 0);
        Some(Move { test, codes: super::codes_in_lane(&self.trial, point.len(), 0), gain: 0 })
    }
}

/// The weight of the row's objectives that only a test with the signals `old` meets, and `new` would not.
#[inline]
fn given_up(row: &Row, old: &[u64], new: &[u64]) -> u64 {
    row.weigh(bits::both(&row.sole, old).zip(new).map(|(sole, new)| sole & !new))
}
