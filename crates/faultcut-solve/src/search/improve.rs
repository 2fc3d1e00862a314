//! Weighted local search for a smaller suite.
//!
//! Whenever the suite is complete, its least useful test is dropped. A step then picks an objective that is
//! missed, justifies it in all tests at once, and keeps the change in the one test where it loses least
//! weight. Objectives that stay missed grow heavier, which drives the search out of local minima.

use super::Justifier;
use super::coverage::{Coverage, Row};
use crate::bits::{self, Matrix, below};
use crate::budget::Meter;
use crate::circuit::Lit;
use crate::objective::{Objective, Objectives};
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
    /// For each test, the step before which it may not change again.
    rests_until: Vec<u64>,
    step: u64,
}

impl Improver {
    pub fn new(prover: &Prover, objectives: &Objectives, points: Vec<Point>) -> Self {
        let circuit = &prover.conditions.circuit;
        Self {
            coverage: Coverage::new(circuit, prover.conditions.domain(), objectives, &points),
            justifier: Justifier::new(prover),
            trial: vec![0; circuit.gates().len()],
            codes: Matrix::new(64, 2 * (prover.space.signal_count() + 1)),
            rests_until: vec![0; points.len()],
            step: 0,
            best: points,
        }
    }

    /// Searches until the best suite has `floor` tests, the meter is spent, or `patience` units of work
    /// have passed since it last shrank.
    pub fn run(&mut self, prover: &mut Prover, floor: usize, meter: &mut Meter, patience: u64) {
        let mut last_gain = meter.left();
        while self.best.len() > floor.max(1) && !meter.is_spent() && last_gain - meter.left() < patience {
            if !self.coverage.open_rows.is_empty() {
                self.take_step(prover);
            } else if !self.coverage.wake_missed(&prover.conditions.circuit) {
                if self.coverage.tests.len() < self.best.len() {
                    self.best = self.coverage.points();
                    last_gain = meter.left();
                }
                self.drop_least_useful();
            }
            meter.spend(std::mem::take(&mut self.coverage.work) + 8 * std::mem::take(&mut self.justifier.visits));
        }
    }

    fn drop_least_useful(&mut self) {
        let losses = self.coverage.losses();
        if let Some(test) = (0..losses.len()).min_by_key(|&test| losses[test]) {
            self.coverage.remove(test);
        }
    }

    fn take_step(&mut self, prover: &mut Prover) {
        self.step += 1;
        let objective = self.coverage.random_open(&mut self.justifier.rng);
        let mut best = None;
        for block in self.blocks_to_try(objective) {
            self.try_block(prover, objective, block, &mut best);
        }
        if best.is_none() && (self.justifier.is_partial() || self.justifier.rng.u8(..8) == 0) {
            best = self.move_by_sat(prover, objective);
        }
        if best.as_ref().is_none_or(|best| best.gain <= crate::tune("RAISE", 0)) {
            self.coverage.raise_open();
        }
        if let Some(Move { test, codes, .. }) = best {
            self.coverage.replace(test, &codes);
            let rest = crate::tune("TABU", 2) as u64 + self.justifier.rng.u64(..crate::tune("TABUR", 3) as u64);
            self.rests_until[test] = self.step + rest.min(self.coverage.tests.len() as u64 / 2);
        }
    }

    /// All blocks if they are few; else those in which the guard already holds, and others at random.
    fn blocks_to_try(&mut self, objective: Objective) -> Vec<usize> {
        let coverage = &self.coverage;
        let mut blocks: Vec<usize> = (0..coverage.blocks.len()).collect();
        if blocks.len() > MOST_BLOCKS {
            blocks.rotate_left(below(coverage.blocks.len(), &mut self.justifier.rng));
            blocks[1..].sort_by_key(|&at| word(&coverage.blocks[at], objective.guard) & coverage.lanes(at) == 0);
            blocks.truncate(MOST_BLOCKS);
        }
        blocks
    }

    fn try_block(&mut self, prover: &Prover, objective: Objective, block: usize, best: &mut Option<Move>) {
        let now = &self.coverage.blocks[block];
        let rested = |&lane: &usize| self.rests_until[block * 64 + lane] <= self.step;
        let lanes = bits::lanes(self.coverage.lanes(block)).filter(rested).fold(0, |all, lane| all | 1 << lane);
        let lanes = self.justifier.hold(&prover.conditions.circuit, now, &[objective.guard, objective.signal], lanes);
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
