//! Which objectives can be met at all. The mutants behind the others are equivalent.
//!
//! Without a table, most objectives are shown possible by justifying them, 64 at a time. Only SAT ever shows
//! one impossible: one call asks for any of the objectives that a guard has left.

use crate::bits;
use crate::circuit::Lit;
use crate::objective::{Objective, Objectives, signals};
use crate::program::word;
use crate::prover::{Found, Prover, holds};
use crate::search::{Justifier, point_in_lane};
use crate::space::Point;
use crate::table::Table;

/// What is known of some objectives. Those in neither set are proven impossible.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    /// Those that some point of the domain meets.
    pub possible: Objectives,
    /// Those on which the budget ran out.
    pub unknown: Objectives,
}

impl Survey {
    /// Whether `objective`, which must have been surveyed, is proven impossible.
    pub fn rules_out(&self, objective: impl Into<Objective>) -> bool {
        let objective = objective.into();
        !self.possible.contains(objective) && !self.unknown.contains(objective)
    }
}

impl Prover<'_> {
    /// Finds out which of `wanted` can be met, and adds that to `survey`.
    pub fn survey(&mut self, wanted: &Objectives, survey: &mut Survey) {
        match &self.table {
            Some(table) => self.survey_table(table, wanted, survey),
            None => self.survey_search(wanted, survey),
        }
    }

    /// For each guard of `objectives`, the points of `table` in the domain on which it holds.
    pub(crate) fn guarded(&self, table: &Table, objectives: &Objectives) -> bits::Matrix {
        let guards: Vec<Lit> = objectives.guards().collect();
        table.evaluate(&self.conditions.circuit, self.conditions.domain(), &guards)
    }

    fn survey_table(&self, table: &Table, wanted: &Objectives, survey: &mut Survey) {
        let points = self.guarded(table, wanted);
        for ((guard, codes), points) in wanted.rows().zip(points.iter()) {
            let is_met = |&signal: &Lit| table.narrow(points, signal).any(|word| word != 0);
            survey.possible.extend_row(guard, signals(codes).filter(is_met));
        }
    }

    fn survey_search(&mut self, wanted: &Objectives, survey: &mut Survey) {
        let mut justifier = Justifier::new(self);
        let mut values = vec![0; self.conditions.circuit.gates().len()];
        for (guard, codes) in wanted.rows() {
            let mut open: Vec<Lit> = signals(codes).collect();
            let mut witnesses = self.witnesses.remove(&guard).unwrap_or_default();
            open.retain(|&signal| !witnesses.iter().any(|point| holds(point, signal)));
            if !self.budget.stop.is_due() {
                self.justify_row(&mut justifier, &mut values, guard, &mut open, &mut witnesses);
            }
            survey.unknown.extend_row(guard, self.prove_row(guard, open, &mut witnesses));
            let is_met = |&signal: &Lit| witnesses.iter().any(|point| holds(point, signal));
            survey.possible.extend_row(guard, signals(codes).filter(is_met));
            self.witnesses.insert(guard, witnesses);
        }
    }

    /// Gives each open signal a lane of its own at least once, and closes those that any lane meets.
    fn justify_row(
        &self,
        justifier: &mut Justifier,
        values: &mut [u64],
        guard: Lit,
        open: &mut Vec<Lit>,
        witnesses: &mut Vec<Point>,
    ) {
        let circuit = &self.conditions.circuit;
        let mut untried = open.clone();
        while !untried.is_empty() {
            let batch = untried.split_off(untried.len().saturating_sub(64));
            let mut lanes = justifier.randomize(values);
            for (lane, &signal) in (0..64).zip(batch.iter().cycle()) {
                lanes &= !(1 << lane) | justifier.hold(circuit, values, &[signal], lanes & 1 << lane);
            }
            lanes = justifier.hold(circuit, values, &[guard], lanes);
            justifier.apply(values, lanes);
            let mut kept = 0;
            open.retain(|&signal| {
                let meeting = word(values, signal) & lanes;
                if meeting & kept == 0 {
                    kept |= meeting & meeting.wrapping_neg();
                }
                meeting == 0
            });
            untried.retain(|&signal| word(values, signal) & lanes == 0);
            witnesses.extend(bits::lanes(kept).map(|lane| point_in_lane(values, self.space.signal_count(), lane)));
        }
    }

    /// Settles the open signals by SAT, and gives those that it could not.
    fn prove_row(&mut self, guard: Lit, mut open: Vec<Lit>, witnesses: &mut Vec<Point>) -> Vec<Lit> {
        let mut unknown = Vec::new();
        let mut together = true;
        while !open.is_empty() {
            let start = if together { 0 } else { open.len() - 1 };
            match self.find_any(&[guard], &open[start..]) {
                Found::Point(point) => {
                    open.retain(|&signal| !holds(&point, signal));
                    unknown.retain(|&signal| !holds(&point, signal));
                    witnesses.push(point);
                }
                Found::Nothing => open.truncate(start),
                Found::Unknown if open.len() - start > 1 => together = false,
                Found::Unknown => unknown.extend(open.pop()),
            }
        }
        unknown
    }
}
