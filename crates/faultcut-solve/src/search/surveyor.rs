//! The survey of a domain too large to list.
//!
//! Most objectives are shown possible by justifying them, 64 at a time. Only SAT ever shows one impossible:
//! one call asks for any of the objectives that a guard has left.

use super::{Justifier, point_in_lane};
use crate::bits;
use crate::circuit::Lit;
use crate::conditions::signal;
use crate::objective::{Objectives, signals};
use crate::program::{Program, word};
use crate::prover::{Found, Prover, holds};
use crate::space::Point;
use crate::survey::Survey;

struct Surveyor<'a, 'b> {
    prover: &'a mut Prover<'b>,
    justifier: Justifier,
    program: Program,
    values: Vec<u64>,
}

/// One guard's objectives, as far as they are settled.
struct Row {
    guard: Lit,
    /// The signals that are not known to go with it, or not to.
    open: Vec<Lit>,
    /// Points on which it holds, which between them show each signal that is known to go with it.
    witnesses: Vec<Point>,
    /// The codes of those signals, as far as the objectives reach.
    shown: Vec<u64>,
}

/// Adds what can be found out about `wanted` to `survey`, and keeps the witnesses in the prover.
pub(crate) fn survey(prover: &mut Prover, wanted: &Objectives, survey: &mut Survey) {
    let circuit = &prover.conditions.circuit;
    let program = Program::of(circuit, wanted.guards().chain([prover.conditions.domain()]));
    let mut surveyor = Surveyor {
        justifier: Justifier::new(prover),
        program,
        values: vec![0; circuit.gates().len()],
        prover,
    };
    for (guard, codes) in wanted.rows() {
        if surveyor.prover.budget.stop.is_due() {
            survey.unknown.extend_row(guard, signals(codes));
            continue;
        }
        let mut row = Row { guard, open: Vec::new(), witnesses: Vec::new(), shown: vec![0; codes.len()] };
        surveyor.prover.witnesses.remove(&guard).into_iter().flatten().for_each(|point| row.add(point));
        row.open = signals(codes).filter(|&signal| !row.shows(signal)).collect();
        surveyor.justify(&mut row, None);
        survey.unknown.extend_row(guard, surveyor.prove(&mut row));
        survey.possible.extend_row(guard, signals(codes).filter(|&signal| row.shows(signal)));
        surveyor.prover.witnesses.insert(guard, row.witnesses);
    }
}

impl Row {
    fn shows(&self, signal: Lit) -> bool {
        bits::has(&self.shown, signal.code())
    }

    fn add(&mut self, witness: Point) {
        bits::insert(&mut self.shown, Lit::TRUE.code());
        for at in 0..witness.len().min(self.shown.len() * 32 - 1) {
            bits::insert(&mut self.shown, signal(at).inverted_if(!witness[at]).code());
        }
        self.witnesses.push(witness);
    }
}

impl Surveyor<'_, '_> {
    /// Gives each open signal a lane of its own at least once, starting from `near` or else at random, and
    /// closes those that any lane meets.
    fn justify(&mut self, row: &mut Row, near: Option<&Point>) {
        let Self { prover, justifier, program, values } = self;
        let (circuit, count) = (&prover.conditions.circuit, prover.space.signal_count());
        let mut untried = row.open.clone();
        while !untried.is_empty() && !prover.budget.stop.is_due() {
            let batch = untried.split_off(untried.len().saturating_sub(64));
            let mut lanes = justifier.randomize(values);
            if let Some(point) = near.filter(|_| !justifier.is_partial()) {
                (0..count).for_each(|at| values[signal(at).gate()] = u64::from(point[at]).wrapping_neg());
                program.run(values);
            }
            lanes = justifier.hold_each(circuit, values, &batch, lanes);
            lanes = justifier.hold(circuit, values, &[row.guard], lanes);
            justifier.apply(values, lanes);
            if lanes == 0 && near.is_none() && row.witnesses.is_empty() {
                return;
            }
            let mut kept = 0;
            row.open.retain(|&signal| {
                let meeting = word(values, signal) & lanes;
                if meeting & kept == 0 {
                    kept |= meeting & meeting.wrapping_neg();
                }
                meeting == 0
            });
            untried.retain(|&signal| word(values, signal) & lanes == 0);
            bits::lanes(kept).for_each(|lane| row.add(point_in_lane(values, count, lane)));
        }
    }

    /// Settles the open signals by SAT, and gives those that it could not.
    fn prove(&mut self, row: &mut Row) -> Vec<Lit> {
        let mut unknown = Vec::new();
        let mut together = true;
        while !row.open.is_empty() {
            let start = if together { 0 } else { row.open.len() - 1 };
            match self.prover.find_any(&[row.guard], &row.open[start..]) {
                Found::Point(point) => {
                    row.open.retain(|&signal| !holds(&point, signal));
                    self.justify(row, Some(&point));
                    row.add(point);
                }
                Found::Nothing => row.open.truncate(start),
                Found::Unknown if self.prover.budget.stop.is_due() => unknown.append(&mut row.open),
                Found::Unknown if row.open.len() - start > 1 => together = false,
                Found::Unknown => unknown.extend(row.open.pop()),
            }
        }
        unknown.retain(|&signal| !row.shows(signal));
        unknown
    }
}
