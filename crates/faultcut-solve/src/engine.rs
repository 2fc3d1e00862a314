//! The one engine: objectives in, a small set of points that meets them all out.

use faultcut_logic::Certificate;

use crate::objective::{Objective, Objectives};
use crate::prover::Prover;
use crate::space::Point;
use crate::{SolveError, cover, search};

/// Points that together meet some objectives.
#[derive(Clone, Debug, Default)]
pub struct Cover {
    /// The points.
    pub points: Vec<Point>,
    /// No fewer points of the domain meet them.
    pub lower_bound: usize,
    /// The proof of the bound, where the domain is listed.
    pub certificate: Option<Certificate<Objective>>,
}

impl Prover<'_> {
    /// As few points as the budget finds that meet all of `objectives`, each of which a
    /// [survey](Self::survey) by this prover must have found possible.
    pub fn cover(&mut self, objectives: &Objectives) -> Result<Cover, SolveError> {
        match &self.table {
            Some(table) => cover::cover(self, table, objectives),
            None => search::cover(self, objectives).ok_or(SolveError::Stopped),
        }
    }
}
