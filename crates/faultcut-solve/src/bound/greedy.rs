//! The plainest bound: objectives no two of which one test can meet, picked greedily.

use crate::bits::{self, Matrix};
use crate::budget::Meter;
use crate::circuit::Lit;
use crate::objective::Objective;
use crate::prover::{Found, Prover};
use crate::demand::Demand;
use crate::space::Point;
use crate::table::Table;

/// How many of a guard's objectives are put to SAT in vain before the next guard has its turn.
const MOST_REFUSALS: usize = 2;

/// Objectives of `demands` that SAT has shown to share no test. Guards that `suite` seldom puts with others
/// go first, since they stand in the way of the fewest.
pub(super) fn apart(prover: &mut Prover, demands: &[Demand], suite: &[Point], meter: &mut Meter) -> Vec<Objective> {
    let table = Table::of_points(prover.space.signal_count(), suite);
    let guards: Vec<Lit> = demands.iter().map(|demand| demand.guard).collect();
    let tests_of = table.evaluate(&prover.conditions.circuit, Lit::TRUE, &guards);
    let (mut apart, mut any) = (Vec::new(), Lit::FALSE);
    let mut taken = vec![0; bits::words_for(suite.len())];
    for at in loneliest_first(&tests_of) {
        let Demand { guard, codes, .. } = &demands[at];
        let tests = |signal| table.narrow(tests_of.row(at), signal);
        let mut signals: Vec<Lit> = crate::objective::signals(codes).collect();
        signals.sort_by_key(|&signal| tests(signal).map(u64::count_ones).sum::<u32>());
        let mut refusals = 0;
        for signal in signals {
            if refusals < MOST_REFUSALS && !meter.is_spent() && tests(signal).zip(&taken).all(|(own, taken)| own & taken == 0) {
                meter.spend(prover.question_work());
                if prover.ask(&[*guard, signal, any]) == Found::Nothing {
                    taken.iter_mut().zip(tests(signal)).for_each(|(taken, own)| *taken |= own);
                    let both = prover.circuit().and(*guard, signal);
                    any = prover.circuit().or(any, both);
                    apart.push(Objective { guard: *guard, signal });
                } else {
                    refusals += 1;
                }
            }
        }
    }
    apart
}

/// The guards, by how many others share a test with each.
fn loneliest_first(tests_of: &Matrix) -> Vec<usize> {
    let guards_of = tests_of.transposed();
    let mut order: Vec<usize> = (0..tests_of.rows()).collect();
    order.sort_by_cached_key(|&guard| {
        let mut mates = vec![0; bits::words_for(tests_of.rows())];
        bits::members(tests_of.row(guard)).for_each(|test| bits::unite(&mut mates, guards_of.row(test)));
        bits::count(&mates)
    });
    order
}
