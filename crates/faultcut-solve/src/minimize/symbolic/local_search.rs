//! Weighted local search for a smaller suite.
//!
//! Whenever the suite is complete, its least useful test is dropped. A step then picks an objective that is
//! missed, justifies it in all tests at once, and keeps the change in the one test where it loses least
//! weight. An objective that costs more than it gains grows heavier, which drives the search out of local minima.

use super::state::{CoverState, GroupState};
use crate::bits::{self, Matrix, below};
use crate::budget::Meter;
use crate::circuit::{Lit, Point, codes_in_lane, lits_of, point_in_lane, word, write_point};
use crate::detection::{Justifier, Objective, Prover};

/// The most blocks of 64 tests that one step tries, so that its cost does not grow with the suite.
const MOST_BLOCKS: usize = 3;
/// One in so many failed justifications goes to SAT, which is sure but slow. Not critical.
const SAT_MOVE_ODDS: u8 = 8;

/// A way to meet an objective: a test, its new signals, and the weight that this would gain.
struct Move {
    test: usize,
    codes: Vec<u64>,
    gain: i64,
}

/// The search, which can be run on and on.
pub(super) struct SuiteSearch {
    /// The smallest complete suite so far.
    pub best: Vec<Point>,
    pub state: CoverState,
    justifier: Justifier,
    /// The gates' words once the objective is justified in a block.
    trial: Vec<u64>,
    /// For each lane of the trial, the codes of the signals that hold.
    codes: Matrix,
    /// The test that the last step changed. It is tabu for the next one, so that a step is not simply undone.
    tabu: Option<usize>,
}

impl SuiteSearch {
    pub fn new(prover: &Prover, state: CoverState, best: Vec<Point>, seed: u64) -> Self {
        let mut justifier = Justifier::new(prover);
        justifier.rng.seed(seed);
        let trial = vec![0; prover.conditions.circuit.gates().len()];
        let codes = Matrix::new(64, 2 * (prover.space.signal_count() + 1));
        Self { best, state, justifier, trial, codes, tabu: None }
    }

    /// Searches until the best suite has `floor` tests or the meter is spent.
    pub fn run(&mut self, prover: &mut Prover, floor: usize, meter: &mut Meter) {
        while self.best.len() > floor && !meter.is_spent() {
            if !self.state.open_groups.is_empty() {
                if self.state.tests.is_empty() {
                    return;
                }
                self.take_step(prover);
            } else if !self.state.activate_missed(&prover.conditions.circuit) {
                if self.state.tests.len() < self.best.len() {
                    self.best = self.state.points();
                }
                self.drop_least_useful();
            }
            meter.spend(std::mem::take(&mut self.state.work) + self.justifier.take_work());
        }
    }

    fn drop_least_useful(&mut self) {
        let losses = self.state.losses();
        if let Some(test) = (0..losses.len()).min_by_key(|&test| losses[test]) {
            self.state.remove(test);
        }
    }

    fn take_step(&mut self, prover: &mut Prover) {
        let (group, objective) = self.state.pick_open(&mut self.justifier.rng);
        let mut best = None;
        for block in self.blocks_to_try(objective) {
            self.try_block(prover, objective, block, &mut best);
        }
        if best.is_none() && (self.justifier.is_partial() || self.justifier.rng.u8(..SAT_MOVE_ODDS) == 0) {
            best = self.move_by_sat(prover, objective);
        }
        if best.as_ref().is_none_or(|best| best.gain <= 0) {
            self.state.groups[group].raise(objective.signal.code());
        }
        self.tabu = best.as_ref().map(|best| best.test);
        if let Some(Move { test, codes, .. }) = best {
            self.state.replace(test, &codes);
            self.polish(prover, test);
        }
    }

    /// Lets a test meet open objectives of its guards, where that costs nothing that it alone meets.
    fn polish(&mut self, prover: &Prover, test: usize) {
        let Self { state, justifier, trial, .. } = self;
        let own = &state.tests[test];
        let (mut pinned, mut wanted) = (vec![0; own.codes.len()], vec![0; own.codes.len()]);
        let groups = || own.groups.iter().map(|&at| &state.groups[at]);
        for group in groups() {
            bits::unite(&mut pinned, &group.sole);
            bits::unite(&mut wanted, &group.open);
        }
        bits::keep(&mut pinned, &own.codes);
        let free: Vec<Lit> =
            lits_of(&wanted).filter(|signal| !bits::has(&pinned, (!*signal).code())).collect();
        state.work += 100 + 4 * own.groups.len() * own.codes.len();
        if free.is_empty() {
            return;
        }
        let (circuit, now, lane) = (&prover.conditions.circuit, &state.blocks[test / 64], 1 << (test % 64));
        let is_needed =
            |group: &&GroupState| bits::meet(&group.sole, &own.codes) || !bits::is_empty(&group.open);
        let kept: Vec<Lit> =
            groups().filter(is_needed).map(|group| group.guard).chain(lits_of(&pinned)).collect();
        let lane = justifier.justify(circuit, now, &kept, lane);
        let gained =
            free.iter().filter(|&&signal| justifier.justify(circuit, now, &[signal], lane) != 0).count();
        let inputs = 1..=prover.space.signal_count();
        trial[inputs.clone()].copy_from_slice(&now[inputs]);
        justifier.apply(trial, lane);
        if gained > 0 {
            state.replace(test, &codes_in_lane(trial, prover.space.signal_count(), test % 64));
        }
    }

    /// All blocks if they are few; else those in which the guard already holds, and others at random.
    fn blocks_to_try(&mut self, objective: Objective) -> Vec<usize> {
        let state = &self.state;
        let mut blocks: Vec<usize> = (0..state.blocks.len()).collect();
        if blocks.len() > MOST_BLOCKS {
            blocks.rotate_left(below(state.blocks.len(), &mut self.justifier.rng));
            blocks[1..].sort_by_key(|&at| word(&state.blocks[at], objective.guard) & state.lanes(at) == 0);
            blocks.truncate(MOST_BLOCKS);
        }
        blocks
    }

    fn try_block(&mut self, prover: &Prover, objective: Objective, block: usize, best: &mut Option<Move>) {
        let now = &self.state.blocks[block];
        let tabu = self.tabu.filter(|test| test / 64 == block && self.state.tests.len() > 2);
        let lanes = self.state.lanes(block) & !tabu.map_or(0, |test| 1 << (test % 64));
        let lits = [objective.guard, objective.signal];
        let lanes = self.justifier.justify(&prover.conditions.circuit, now, &lits, lanes);
        let inputs = 1..=prover.space.signal_count();
        self.trial[inputs.clone()].copy_from_slice(&now[inputs.clone()]);
        self.justifier.apply(&mut self.trial, lanes);
        self.state.cone.simulate(&mut self.trial);
        for lane in bits::lanes(lanes) {
            self.codes.row_mut(lane).copy_from_slice(&self.state.tests[block * 64 + lane].codes);
        }
        for gate in inputs {
            for lane in bits::lanes(self.trial[gate] ^ now[gate]) {
                self.codes.row_mut(lane)[gate / 32] ^= 0b11 << (gate % 32 * 2);
            }
        }
        self.state.work += 2 * self.state.cone.size() + 4 * self.state.groups.len() + 500;
        self.pick_lane(block, lanes, best);
    }

    /// Scores the trial's lanes: first by the groups gained and lost whole, which is cheap, and then, only
    /// where that could beat `best`, by what the changed signals cost the groups that stay.
    fn pick_lane(&mut self, block: usize, lanes: u64, best: &mut Option<Move>) {
        let (state, trial) = (&self.state, &self.trial);
        let mut gains = [0_i64; 64];
        let mut work = 0;
        for group in state.open_groups.iter().map(|&at| &state.groups[at]) {
            for lane in bits::lanes(word(trial, group.guard) & lanes) {
                gains[lane] += group.weigh(bits::both(&group.open, self.codes.row(lane))) as i64;
                work += 10 + 2 * group.open.len();
            }
        }
        for group in &state.groups {
            let lost = word(&state.blocks[block], group.guard) & !word(trial, group.guard);
            if lost != 0 {
                for &(test, weight) in &group.owners {
                    let is_lost = test / 64 == block && lost >> (test % 64) & 1 == 1;
                    gains[test % 64] -= weight as i64 * i64::from(is_lost);
                }
            }
        }
        let turn = self.justifier.rng.u32(..64);
        for lane in bits::lanes(lanes.rotate_right(turn)).map(|lane| (lane + turn as usize) % 64) {
            let (test, new) = (block * 64 + lane, self.codes.row(lane));
            let (own, mut gain) = (&state.tests[test], gains[lane]);
            let to_beat = best.as_ref().map_or(i64::MIN, |best| best.gain);
            for group in own.groups.iter().map(|&at| &state.groups[at]) {
                if gain <= to_beat {
                    break;
                } else if word(trial, group.guard) >> lane & 1 == 1 {
                    gain -= given_up(group, &own.codes, new) as i64;
                    work += 5 + 2 * group.sole.len();
                }
            }
            if gain > to_beat {
                *best = Some(Move { test, codes: new.to_vec(), gain });
            }
        }
        self.state.work += work;
    }

    /// Where justification fails, has SAT change a random test and keep the heaviest of what it alone meets.
    fn move_by_sat(&mut self, prover: &mut Prover, objective: Objective) -> Option<Move> {
        let state = &mut self.state;
        let test = below(state.tests.len(), &mut self.justifier.rng);
        let own = &state.tests[test];
        let mut essential: Vec<(u64, &GroupState)> = (own.groups.iter().map(|&at| &state.groups[at]))
            .map(|group| (group.weigh(bits::both(&group.sole, &own.codes)), group))
            .filter(|&(weight, _)| weight > 0)
            .collect();
        essential.sort_by_key(|&(weight, _)| std::cmp::Reverse(weight));
        let mut sole = vec![0; own.codes.len()];
        essential.iter().for_each(|(_, group)| bits::unite(&mut sole, &group.sole));
        let signals = bits::members_of(bits::both(&sole, &own.codes)).map(Lit::from_code);
        let preferred: Vec<Lit> = essential.iter().map(|(_, group)| group.guard).chain(signals).collect();
        let start = point_in_lane(&state.blocks[test / 64], prover.space.signal_count(), test % 64);
        let (point, work) = prover.move_toward(&start, &[objective.guard, objective.signal], &preferred);
        state.work += work;
        let point = point?;
        write_point(&mut self.trial, &point, 0);
        Some(Move { test, codes: codes_in_lane(&self.trial, point.len(), 0), gain: 0 })
    }
}

/// The weight of the group's objectives that only a test with the signals `old` meets, and `new` would not.
#[inline]
fn given_up(group: &GroupState, old: &[u64], new: &[u64]) -> u64 {
    group.weigh(bits::both(&group.sole, old).zip(new).map(|(sole, new)| sole & !new))
}
