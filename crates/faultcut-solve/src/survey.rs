//! Which objectives can be met at all. The mutants behind the others are equivalent.

use crate::circuit::Lit;
use crate::objective::{Objective, Objectives, signals};
use crate::prover::Prover;
use crate::table::Table;
use crate::{bits, search};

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
            None => search::survey(self, wanted, survey),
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
            let is_met = |&signal: &Lit| table.meets(points, signal);
            survey.possible.extend_row(guard, signals(codes).filter(is_met));
        }
    }
}
