//! A suite under change, with which objectives it misses and which rest on one test alone.
//!
//! Most objectives are met by any suite that meets the rest. So one that has no signal sleeps, and costs
//! nothing, until a suite that meets all the waking ones is seen to miss it.

use super::{codes_in_lane, point_in_lane, write_point};
use crate::bits::{self, below};
use crate::circuit::{Circuit, Lit};
use crate::demand::Demand;
use crate::objective::Objective;
use crate::program::{Program, word};
use crate::space::Point;

/// The most sleeping objectives that wake at a time: the others may be met along with them.
const MOST_WOKEN: usize = 4;
/// How many open objectives are drawn to pick one.
const DRAWS: usize = 3;

/// The waking objectives of one guard. Its sets hold codes of signals.
pub(super) struct Row {
    pub guard: Lit,
    need: Vec<u64>,
    /// Those that no test meets.
    pub open: Vec<u64>,
    /// Those that exactly one test meets.
    pub sole: Vec<u64>,
    /// Those whose weight is more than 1.
    raised: Vec<u64>,
    /// By code, the weight less 1. Empty until one is raised.
    extra: Vec<u32>,
    /// Each test that alone meets some of them, and their weight.
    pub owners: Vec<(usize, u64)>,
}

impl Row {
    fn new(demand: &Demand) -> Self {
        let (open, sole) = (vec![0; demand.codes.len()], vec![0; demand.codes.len()]);
        let mut raised = open.clone();
        demand
            .misses
            .iter()
            .enumerate()
            .filter(|&(_, &misses)| misses > 0)
            .for_each(|(code, _)| bits::insert(&mut raised, code));
        let (need, extra) = (demand.codes.clone(), demand.misses.clone());
        Self { guard: demand.guard, need, open, sole, raised, extra, owners: Vec::new() }
    }

    /// Adds 1 to the weight of an open objective.
    pub fn raise(&mut self, code: usize) {
        self.extra.resize(self.need.len() * 64, 0);
        self.extra[code] += 1;
        bits::insert(&mut self.raised, code);
    }

    /// The weight of the objectives in the set that `words` spell out.
    #[inline]
    pub fn weigh(&self, words: impl Iterator<Item = u64>) -> u64 {
        let mut sum = 0;
        for (at, (word, raised)) in words.zip(&self.raised).enumerate().filter(|(_, (word, _))| *word != 0) {
            sum += u64::from(word.count_ones());
            sum += bits::lanes(word & raised).map(|lane| u64::from(self.extra[at * 64 + lane])).sum::<u64>();
        }
        sum
    }
}

/// One test.
pub(super) struct Slot {
    /// The codes of the signals that hold.
    pub codes: Vec<u64>,
    /// The rows whose guards hold.
    pub rows: Vec<usize>,
}

pub(super) struct Coverage {
    pub rows: Vec<Row>,
    /// The rows that have open objectives.
    pub open_rows: Vec<usize>,
    pub tests: Vec<Slot>,
    /// For each 64 tests, a word a gate.
    pub blocks: Vec<Vec<u64>>,
    /// Computes the waking guards and the domain.
    pub program: Program,
    /// The work done so far.
    pub work: usize,
    signals: usize,
    sleeping: Vec<Lit>,
    whole: Program,
    members: Vec<usize>,
}

impl Coverage {
    pub fn new(
        circuit: &Circuit,
        domain: Lit,
        demands: &[Demand],
        sleeping: Vec<Lit>,
        points: &[Point],
    ) -> Self {
        let rows: Vec<Row> = demands.iter().map(Row::new).collect();
        let mut coverage = Self {
            program: Program::of(circuit, rows.iter().map(|row| row.guard).chain([domain])),
            whole: Program::of(circuit, sleeping.iter().copied()),
            sleeping,
            blocks: vec![vec![0; circuit.gates().len()]; bits::words_for(points.len())],
            signals: points.first().map_or(0, Point::len),
            rows,
            open_rows: Vec::new(),
            tests: Vec::new(),
            work: 0,
            members: Vec::new(),
        };
        for (test, point) in points.iter().enumerate() {
            let values = &mut coverage.blocks[test / 64];
            write_point(values, point, test % 64);
            coverage
                .tests
                .push(Slot { codes: codes_in_lane(values, point.len(), test % 64), rows: Vec::new() });
        }
        coverage.enter_rows(0);
        coverage
    }

    /// The lanes of a block that hold tests.
    #[inline]
    pub fn lanes(&self, block: usize) -> u64 {
        u64::MAX >> (64 - (self.tests.len() - block * 64).min(64))
    }

    pub fn point(&self, test: usize) -> Point {
        point_in_lane(&self.blocks[test / 64], self.signals, test % 64)
    }

    pub fn points(&self) -> Vec<Point> {
        (0..self.tests.len()).map(|test| self.point(test)).collect()
    }

    /// The waking objectives, with their weights.
    pub fn demands(&self) -> Vec<Demand> {
        let demand =
            |row: &Row| Demand { guard: row.guard, codes: row.need.clone(), misses: row.extra.clone() };
        self.rows.iter().map(demand).collect()
    }

    /// An open objective, with its row: the heaviest of a few random ones.
    pub fn pick_open(&self, rng: &mut fastrand::Rng) -> (usize, Objective) {
        let draw = |_| {
            let at = self.open_rows[below(self.open_rows.len(), rng)];
            (at, bits::random_member(&self.rows[at].open, rng))
        };
        let drawn =
            (0..DRAWS).map(draw).max_by_key(|&(at, code)| self.rows[at].extra.get(code).unwrap_or(&0));
        let (at, code) = drawn.expect("there was a draw");
        (at, Objective { guard: self.rows[at].guard, signal: Lit::from_code(code) })
    }

    /// For each test, the weight of what it alone meets.
    pub fn losses(&self) -> Vec<u64> {
        let mut losses = vec![0; self.tests.len()];
        self.rows.iter().flat_map(|row| &row.owners).for_each(|&(test, weight)| losses[test] += weight);
        losses
    }

    /// Wakes a few sleeping objectives that the suite misses, and says whether there were any.
    pub fn wake_missed(&mut self, circuit: &Circuit) -> bool {
        self.blocks.iter_mut().for_each(|values| self.whole.run(values));
        self.work += self.blocks.len() * (self.whole.size() + self.sleeping.len());
        let first = self.rows.len();
        for guard in std::mem::take(&mut self.sleeping) {
            let is_met = (0..self.blocks.len()).any(|at| word(&self.blocks[at], guard) & self.lanes(at) != 0);
            if is_met || self.rows.len() == first + MOST_WOKEN {
                self.sleeping.push(guard);
            } else {
                self.rows.push(Row::new(&Demand::of_guard(guard)));
            }
        }
        if first < self.rows.len() {
            self.program.include(circuit, self.rows[first..].iter().map(|row| row.guard));
            self.enter_rows(first);
        }
        first < self.rows.len()
    }

    /// Gives a test the signals whose codes are `codes`.
    pub fn replace(&mut self, test: usize, codes: &[u64]) {
        let (values, lane) = (&mut self.blocks[test / 64], test % 64);
        let slot = &mut self.tests[test];
        for code in bits::members_of(codes.iter().zip(&slot.codes).map(|(new, old)| new & !old)) {
            values[Lit::from_code(code).gate()] ^= 1 << lane;
        }
        slot.codes.copy_from_slice(codes);
        self.program.run(values);
        let holds = |row: &Row| word(values, row.guard) >> lane & 1 == 1;
        let mut stale = std::mem::take(&mut slot.rows);
        stale.retain(|&at| !holds(&self.rows[at]));
        slot.rows.extend((0..self.rows.len()).filter(|&at| holds(&self.rows[at])));
        stale.extend(&slot.rows);
        self.work += self.program.size() + self.rows.len();
        stale.into_iter().for_each(|at| self.refresh(at));
    }

    /// Drops a test. The last one takes its place.
    pub fn remove(&mut self, test: usize) {
        let last = self.tests.pop().expect("there is a test to remove");
        self.blocks.truncate(bits::words_for(self.tests.len()));
        if test < self.tests.len() {
            self.replace(test, &last.codes);
        }
        last.rows.into_iter().for_each(|at| self.refresh(at));
    }

    /// Works out the rows from `first` on.
    fn enter_rows(&mut self, first: usize) {
        self.blocks.iter_mut().for_each(|values| self.program.run(values));
        for at in first..self.rows.len() {
            self.refresh(at);
            self.members.iter().for_each(|&test| self.tests[test].rows.push(at));
        }
    }

    /// Works a row out afresh, and leaves the tests in which its guard holds in `members`.
    fn refresh(&mut self, at: usize) {
        let mut members = std::mem::take(&mut self.members);
        members.clear();
        let words = (0..self.blocks.len())
            .map(|block| word(&self.blocks[block], self.rows[at].guard) & self.lanes(block));
        members.extend(bits::members_of(words));
        let row = &mut self.rows[at];
        let was_open = !bits::is_empty(&row.open);
        row.open.copy_from_slice(&row.need);
        row.sole.fill(0);
        for &test in &members {
            for ((open, sole), shown) in row.open.iter_mut().zip(&mut row.sole).zip(&self.tests[test].codes) {
                *sole = *sole & !shown | *open & shown;
                *open &= !shown;
            }
        }
        row.owners.clear();
        if !bits::is_empty(&row.sole) {
            for &test in &members {
                let weight = row.weigh(bits::both(&row.sole, &self.tests[test].codes));
                row.owners.extend((weight > 0).then_some((test, weight)));
            }
        }
        match (was_open, !bits::is_empty(&row.open)) {
            (false, true) => self.open_rows.push(at),
            (true, false) => self.open_rows.retain(|&other| other != at),
            _ => {}
        }
        self.work += 20 + 4 * members.len() * row.need.len() + bits::count(&row.sole);
        self.members = members;
    }
}
