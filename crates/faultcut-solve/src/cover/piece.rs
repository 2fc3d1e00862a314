//! Closes in on one piece's minimum from both sides, with the cheapest means first.

use faultcut_logic::{Piece, Proof};
use fixedbitset::FixedBitSet;

use super::Problem;
use super::branch::{DEEPEST, Ending, Node};
use super::local::LocalSearch;
use crate::bits;
use crate::budget::Meter;

/// The work of the first round of local search and of branching. Each later round has four times as much.
const FIRST_ROUND: u64 = 200_000;

/// The best cover of a piece so far, and the best bound. Rows and columns go by position in the piece.
#[derive(Clone)]
pub(super) struct Solution {
    pub columns: Vec<usize>,
    pub bound: Piece<usize>,
}

/// Works on one piece, a round at a time, so that the hard pieces of a problem can share a budget.
pub(super) struct Solver<'a> {
    problem: &'a Problem,
    local: LocalSearch,
    root: Option<Node<'a>>,
    bound: Piece<usize>,
    round: u64,
}

impl<'a> Solver<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        Self { problem, local: LocalSearch::new(problem), root: None, bound: disjoint_rows(problem), round: FIRST_ROUND }
    }

    pub fn is_done(&self) -> bool {
        self.local.best.len() == self.bound.tests
    }

    pub fn solution(self) -> Solution {
        Solution { columns: self.local.best, bound: self.bound }
    }

    pub fn run_round(&mut self, meter: &mut Meter) {
        if self.root.is_none() {
            self.relax(meter);
        }
        meter.lend(self.round, |meter| self.local.run(self.bound.tests, meter));
        meter.lend(self.round, |meter| self.branch(meter));
        self.round = self.round.saturating_mul(4);
    }

    fn relax(&mut self, meter: &mut Meter) {
        let root = self.root.insert(Node::root(self.problem));
        let weighing = meter.lend(meter.left() / 3, |meter| root.relax(self.local.best.len() - 1, meter));
        if weighing.bound() > self.bound.tests {
            let (objectives, weights) = weighing.weights.iter().map(|&(row, weight)| (row as usize, weight)).unzip();
            self.bound = Piece { objectives, tests: weighing.bound(), proof: Proof::Weights(weights) };
        }
    }

    fn branch(&mut self, meter: &mut Meter) {
        while let Some(root) = self.root.as_ref().filter(|_| !self.is_done() && self.bound.tests < DEEPEST) {
            match root.clone().search(self.bound.tests, meter) {
                Ending::Refuted(root) => {
                    let kind = |rows| bits::members(rows).collect::<FixedBitSet>();
                    self.bound = Piece {
                        objectives: (0..self.problem.rows.len()).collect(),
                        tests: self.bound.tests + 1,
                        proof: Proof::Branching { kinds: self.problem.by_column.iter().map(kind).collect(), root },
                    };
                }
                Ending::Cover(columns) => self.local.best = columns,
                Ending::Unfinished => return,
            }
        }
    }
}

/// Rows that share no column each need their own.
fn disjoint_rows(problem: &Problem) -> Piece<usize> {
    let mut used = vec![0; bits::words_for(problem.columns.len())];
    let mut objectives = Vec::new();
    for (at, row) in problem.by_row.iter().enumerate() {
        if !bits::meet(row, &used) {
            bits::unite(&mut used, row);
            objectives.push(at);
        }
    }
    Piece { tests: objectives.len(), proof: Proof::Weights(vec![1; objectives.len()]), objectives }
}
