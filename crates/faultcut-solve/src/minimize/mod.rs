//! Suite minimization: objectives in, a small set of points that meets them all out, with a lower bound. It
//! is a set cover, `explicit` where the domain can be listed and `symbolic` where it cannot. Both use
//! `bound`.

mod bound;
mod explicit;
mod group;
mod simplify;
mod symbolic;

use faultcut_logic::Certificate;

pub use explicit::{ObjectiveMatrix, PairConstraints, SetCover};
pub use simplify::simple_values;

use crate::circuit::Point;
use crate::detection::{Objective, Objectives, Prover};
use crate::error::SolveError;
use explicit::explicit_cover;
use symbolic::symbolic_cover;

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

/// As few points as the budget finds that meet all of `objectives`, each of which `prover` must have
/// [found feasible](Prover::check_feasibility).
pub fn minimize(prover: &mut Prover, objectives: &Objectives) -> Result<Cover, SolveError> {
    match &prover.table {
        Some(table) => explicit_cover(prover, table, objectives, explicit::WORK),
        None => symbolic_cover(prover, objectives).ok_or(SolveError::Stopped),
    }
}
