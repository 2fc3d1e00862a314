//! Lower bounds on a domain too large to list, by generating the relaxation's rows and columns.

mod climb;
mod clique;
mod master;
mod pairs;
mod pieces;

use crate::bits;
use crate::budget::Meter;
use crate::circuit::Lit;
use crate::objective::Objective;
use crate::prover::{Found, Prover};
use crate::simplex::UNIT;
use crate::space::Point;
use climb::Climber;
use master::{Column, Master};
use pairs::Pairs;

/// The objectives of one guard, all possible.
#[derive(Clone)]
pub(crate) struct Demand {
    pub guard: Lit,
    /// The codes of their signals.
    pub codes: Vec<u64>,
    /// By code, how hard local search found each to meet: 1 or more.
    pub hardness: Vec<u32>,
}

/// No fewer tests meet `demands`. `suite` meets them all.
pub(crate) fn lower_bound(prover: &mut Prover, demands: &[Demand], suite: &[Point], meter: &mut Meter) -> usize {
    let guards: Vec<Lit> = demands.iter().map(|demand| demand.guard).collect();
    let mut pieces = pieces::split(prover, &guards, suite, meter);
    pieces.sort_by_key(Vec::len);
    let mut bound = 0;
    let mut rest = demands.len() as u64;
    for piece in pieces {
        let demands: Vec<Demand> = piece.iter().map(|&at| demands[at].clone()).collect();
        let share = meter.left() / rest * (piece.len() as u64);
        rest -= piece.len() as u64;
        bound += meter.lend(share.max(meter.left() / 20), |meter| bound_piece(prover, &demands, suite, meter));
    }
    bound
}

fn bound_piece(prover: &mut Prover, demands: &[Demand], suite: &[Point], meter: &mut Meter) -> usize {
    let t = std::time::Instant::now();
    let mut climber = Climber::new(prover, demands);
    let suite: Vec<Column> = suite.iter().map(|point| climber.column_of(point)).filter(|column| !bits::is_empty(&column.guards)).collect();
    let size = suite.len();
    if size == 1 { return 1; }
    let mut master = Master::new(demands, suite);
    let mut pairs = Pairs::default();
    let mut bound = 1;
    let start = meter.left();
    let mut rounds = 0;
    let mut candidates: Vec<(usize, Vec<(Objective, u64)>)> = Vec::new();
    loop {
        let more = master.add_objectives(crate::tune("ROWS", 30) as usize, &mut climber.justifier.rng, meter);
        let mut weights;
        let mut heaviest;
        loop {
            rounds += 1;
            weights = master.weights();
            if weights.is_empty() || meter.is_spent() { heaviest = u64::MAX; break; }
            let steps = (weights.len() * crate::tune("STEPS", 50) as usize / 100).max(10);
            let ends = climber.climb(&prover.conditions.circuit, &master.basis(), &weights, steps, meter);
            heaviest = ends[0].0;
            let limit = u64::from(UNIT) + u64::from(UNIT) / 1000;
            if heaviest <= limit { break; }
            let columns = ends.iter().filter(|end| end.0 > limit).take(crate::tune("COLS", 30) as usize).map(|end| climber.column(end.1)).collect();
            master.add_tests(columns, meter);
        }
        let total: u64 = weights.iter().map(|w| w.1).sum();
        let hope = total.div_ceil(heaviest + heaviest / 2000) as usize;
        if size > 8 { crate::trace!("  lp {:.2} hope {hope} support {} items {} rounds {rounds} {:?} used {}", master.total(), weights.len(), master.len(), t.elapsed(), (start - meter.left()) / 1_000_000); }
        if hope > candidates.last().map_or(1, |c| c.0) { candidates.push((hope, weights)); }
        if hope >= size || !more || meter.left() < start * 4 / 10 { break; }
    }
    while let Some((hope, mut weights)) = candidates.pop() {
        if hope <= bound { break; }
        weights.sort_by_key(|w| w.1);
        let total: u64 = weights.iter().map(|w| w.1).sum();
        let objectives: Vec<Objective> = weights.iter().map(|w| w.0).collect();
        let ws: Vec<u64> = weights.iter().map(|w| w.1).collect();
        let lits: Vec<Lit> = objectives.iter().map(|o| prover.circuit().and(o.guard, o.signal)).collect();
        let mut big = Meter::new(&crate::budget::FREE, 2_000_000_000);
        let compatible = pairs.compatible(prover, &objectives, &lits, &mut big);
        let t1 = t.elapsed();
        let found = clique::find_heavy(prover, &lits, &ws, &compatible, total.div_ceil(hope as u64 - 1), &mut Meter::new(&crate::budget::FREE, 300_000_000));
        if size > 8 { crate::trace!("  check {hope} support {} pairs {t1:?} {:?} {}", lits.len(), t.elapsed(), match found { Found::Nothing => "ok", Found::Unknown => "unknown", _ => "heavy" }); }
        if found == Found::Nothing { bound = hope; }
    }
    if size > 8 || bound < size { crate::trace!("piece guards {} size {size} bound {bound}", demands.len()); }
    bound
}
