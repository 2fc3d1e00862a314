//! Minimization where the domain is listed: a set cover whose rows are objectives and whose columns are
//! points. Dominance shrinks it and splits it into pieces, and each piece is closed in on from both sides.

mod branch_and_bound;
mod dominance;
mod local_search;
mod pairs;
mod piece;

use faultcut_logic::Certificate;

pub use pairs::PairConstraints;

use super::Cover;
use crate::bits::{self, Matrix};
use crate::budget::{Meter, Stop};
use crate::circuit::{Lit, TruthTable, lits_of};
use crate::detection::{Objective, Objectives, Prover};
use crate::error::SolveError;
use dominance::undominated_rows;
use piece::PieceSolver;

/// The work for one decision's hard pieces. Four times as much, or a quarter, moved 26 bounds by one in all.
pub const WORK: u64 = 400_000_000;

/// Some rows and columns of the whole problem.
pub struct SetCover {
    /// The positions that they have in the whole.
    rows: Vec<usize>,
    columns: Vec<usize>,
    by_row: Matrix,
    by_column: Matrix,
    pairs: PairConstraints,
}

impl SetCover {
    fn new(rows: Vec<usize>, columns: Vec<usize>, by_row: Matrix) -> Self {
        Self { rows, columns, by_column: by_row.transposed(), by_row, pairs: PairConstraints::default() }
    }
}

/// The kill matrix of a table: which points meet which objectives. Its rows are spelt out only on demand,
/// since most are dominated.
pub struct ObjectiveMatrix<'a> {
    table: &'a TruthTable,
    guards: Vec<Lit>,
    /// For each guard, the points on which it holds.
    guarded: Matrix,
    /// For each objective, the position of its guard, and its signal.
    rows: Vec<(usize, Lit)>,
}

impl<'a> ObjectiveMatrix<'a> {
    /// Some point of `table` must meet each of `objectives`.
    pub fn new(prover: &Prover, table: &'a TruthTable, objectives: &Objectives) -> Self {
        let rows_of = |(at, (_, codes))| lits_of(codes).map(move |signal| (at, signal));
        let rows = objectives.groups().enumerate().flat_map(rows_of).collect();
        let guarded = prover.evaluate(table, objectives.guards());
        Self { table, guards: objectives.guards().collect(), guarded, rows }
    }

    /// The rows that no other dominates, by position and spelt out.
    pub fn undominated(&self, stop: &Stop) -> Result<(Vec<usize>, Matrix), SolveError> {
        undominated_rows(self.rows.len(), self.table.size(), |row| self.words(row), stop)
    }

    fn words(&self, row: usize) -> impl Iterator<Item = u64> {
        self.table.narrow(self.guarded.row(self.rows[row].0), self.rows[row].1)
    }

    fn objective(&self, row: usize) -> Objective {
        Objective { guard: self.guards[self.rows[row].0], signal: self.rows[row].1 }
    }
}

/// A smallest suite for `objectives`, or the best that `work` finds, with a checked certificate.
pub fn explicit_cover(
    prover: &Prover,
    table: &TruthTable,
    objectives: &Objectives,
    work: u64,
) -> Result<Cover, SolveError> {
    let matrix = ObjectiveMatrix::new(prover, table, objectives);
    let (kept, by_row) = matrix.undominated(&prover.budget.stop)?;
    let pieces = SetCover::new(kept, (0..table.size()).collect(), by_row).reduce(&prover.budget.stop)?;
    let (mut columns, mut lower_bound, mut certificate) = (Vec::new(), 0, Certificate { pieces: Vec::new() });
    for (piece, solver) in pieces.iter().zip(solve(prover, &pieces, &matrix, work)) {
        columns.extend(solver.local.best.iter().map(|&at| piece.columns[at]));
        lower_bound += solver.bound;
        certificate.pieces.push(solver.certificate());
    }
    certificate
        .check(table.size(), |&row| bits::members_of(matrix.words(row)))
        .map_err(|flaw| SolveError::Internal(format!("the bound's certificate fails: {flaw}")))?;
    columns.sort_unstable();
    let points = columns.into_iter().map(|at| table.point(at)).collect();
    Ok(Cover { points, lower_bound, certificate: Some(certificate.map(|row| matrix.objective(row))) })
}

/// Gives the pieces that are not done a round each, in turn, until all are or the budget is spent.
fn solve<'a>(
    prover: &Prover,
    pieces: &'a [SetCover],
    matrix: &ObjectiveMatrix,
    work: u64,
) -> Vec<PieceSolver<'a>> {
    let mut meter = Meter::new(prover.budget, work);
    let mut solvers: Vec<PieceSolver> = pieces.iter().map(PieceSolver::new).collect();
    while !meter.is_spent() && !solvers.iter().all(PieceSolver::is_done) {
        let open: Vec<&mut PieceSolver> = solvers.iter_mut().filter(|solver| !solver.is_done()).collect();
        for (waiting, solver) in open.into_iter().enumerate().rev() {
            let share = meter.left().div_ceil(waiting as u64 + 1);
            meter.lend(share, |meter| solver.run_round(prover, matrix, meter));
        }
    }
    solvers
}
