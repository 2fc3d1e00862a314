//! The user's own tests, some of whose values may be left open.
//!
//! An open row stands for all its fills within the domain, and offers only what they all do. A few fills
//! are enough to show that: one, and then for each literal of a form that is not the same on all, one on
//! which it differs.

use faultcut_logic::{Decision, Evaluator, McdcForm, Value};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::form::FormLits;
use super::pair_index::PairIndex;
use super::trace::Tracer;
use crate::circuit::{Lit, Point};
use crate::detection::{Conditions, Prover};
use crate::error::SolveError;
use crate::tasks::dont_care::DontCareFiller;

/// A row with fills that stand for all of its own.
pub(super) struct GivenTest {
    position: usize,
    fill: Vec<Value>,
    /// Positions in [`GivenTests::points`].
    points: Vec<usize>,
}

/// The rows that differ in what they do to the decision's atoms.
pub(super) struct GivenTests {
    pub distinct: Vec<GivenTest>,
    /// How many rows the user gave.
    pub count: usize,
    points: Vec<Point>,
}

impl GivenTests {
    /// The values of `given` must be within their types.
    pub fn new(prover: &Prover, given: &[&[Option<Value>]]) -> Result<Self, SolveError> {
        let (decision, mut evaluator) = (prover.decision, Evaluator::new(&prover.decision.atoms));
        let mut filler = DontCareFiller::new(decision, prover.catalogue, prover.budget);
        let mut points: IndexSet<Point, FxBuildHasher> = IndexSet::default();
        let (mut rows, mut seen) = (Vec::new(), FxHashSet::default());
        for (position, row) in given.iter().enumerate() {
            let mut fills = filler.fills_that_show(row, |conditions| watched(conditions, decision))?;
            fills.retain(|fill| decision.evaluate_with(&mut evaluator, fill).is_ok());
            let own: Vec<usize> =
                fills.iter().map(|fill| points.insert_full(prover.space.point_of(fill)).0).collect();
            if !own.is_empty() && seen.insert(own.clone()) {
                rows.push(GivenTest { position, fill: fills.swap_remove(0), points: own });
            }
        }
        Ok(Self { distinct: rows, count: given.len(), points: points.into_iter().collect() })
    }

    /// The rows that matter in one form, and for each its position among the user's rows and one of its fills.
    pub fn fixed(&self, prover: &Prover, tracer: &Tracer) -> (PairIndex, Vec<(usize, &[Value])>) {
        let traces = tracer.traces(prover, &prover.table_of(&self.points));
        let (mut index, mut origins) = (PairIndex::new(tracer.literals.sides.len()), Vec::new());
        for GivenTest { position, fill, points } in &self.distinct {
            let own: Vec<_> = points.iter().map(|&point| traces.row(point)).collect();
            if index.add_fixed(tracer.trace_open(&self.points[points[0]], &own)) {
                origins.push((*position, fill.as_slice()));
            }
        }
        (index, origins)
    }
}

/// The literals of all forms, over the inputs' bits.
fn watched(conditions: &mut Conditions, decision: &Decision) -> Vec<Lit> {
    let Conditions { circuit, atoms, .. } = conditions;
    let forms = McdcForm::ALL.map(|form| FormLits::new(circuit, decision, form, atoms));
    let mut lits: Vec<Lit> = forms.iter().flat_map(FormLits::lits).filter(|lit| lit.gate() != 0).collect();
    lits.sort_unstable();
    lits.dedup();
    lits
}
