//! Moves each test's numbers to the plainest values with which the suite still meets its objectives.
//!
//! A test's *job* is the objectives that no other test meets. One factor at a time, the test takes the plainest
//! case that keeps its job, so a number stays on a boundary only if some fault shows nowhere else.

use faultcut_logic::Value;

use crate::bits::{self, Matrix};
use crate::budget::Meter;
use crate::circuit::Lit;
use crate::objective::{Objectives, signals};
use crate::prover::{Prover, holds};
use crate::space::{Case, Factor, Point};
use crate::table::Table;

const WORK: u64 = 1_000_000_000;
/// How many of a factor's plainest cases a test tries.
const MOST_CASES: usize = 512;

impl Prover<'_> {
    /// Plain values for `points`, which together meet `objectives`; so do the tests that this gives.
    pub fn plain_values(&self, objectives: &Objectives, mut points: Vec<Point>) -> Vec<Vec<Value>> {
        let mut tests: Vec<Vec<Value>> = points.iter().map(|point| self.space.realize(point)).collect();
        let mut factors: Vec<_> = self.space.numeric_factors().collect();
        if factors.is_empty() {
            return tests;
        }
        let mut meter = Meter::new(&self.budget, WORK);
        let (guards, mut suite): (Vec<Lit>, _) = (objectives.guards().collect(), None);
        for (at, values) in tests.iter_mut().enumerate() {
            if meter.is_spent() {
                break;
            }
            let (table, holding) = suite.get_or_insert_with(|| self.evaluate(&points, &guards, &mut meter));
            let job = job(objectives, table, holding, at, &points[at], &mut meter);
            let mut test = Mover { prover: self, job, point: points[at].clone(), values, meter: &mut meter };
            for (factor, probe) in &mut factors {
                let plainer = factor
                    .cases
                    .iter()
                    .take(MOST_CASES)
                    .take_while(|case| !factor.is_in(case, &test.point))
                    .count();
                test.take_first(factor, &factor.cases[..plainer]);
                let Some(probe) = probe else { continue };
                for direction in 0..probe.directions() {
                    test.meter.spend(1000 * factor.signals.len());
                    let own: Vec<Value> =
                        factor.inputs.iter().map(|input| test.values[input.index()]).collect();
                    if !test.meter.is_spent() {
                        test.take_first(factor, &probe.moves(&own, direction));
                    }
                }
            }
            if test.point != points[at] {
                (points[at], suite) = (test.point, None);
            }
        }
        tests
    }

    /// The points as a table, and those on which each guard holds.
    fn evaluate(&self, points: &[Point], guards: &[Lit], meter: &mut Meter) -> (Table, Matrix) {
        let (circuit, signals) = (&self.conditions.circuit, self.space.signal_count());
        meter
            .spend(points.len() * signals + circuit.gates().len() * (10 + 2 * bits::words_for(points.len())));
        let table = Table::of_points(signals, points);
        let holding = table.evaluate(circuit, self.conditions.domain(), guards);
        (table, holding)
    }
}

/// The objectives that the test at `at` alone meets. It must stay in the domain even if there are none.
fn job(
    objectives: &Objectives,
    table: &Table,
    guards: &Matrix,
    at: usize,
    point: &Point,
    meter: &mut Meter,
) -> Objectives {
    let mut job = Objectives::from_iter([Lit::TRUE]);
    for ((guard, codes), tests) in
        objectives.rows().zip(guards.iter()).filter(|(_, tests)| bits::has(tests, at))
    {
        meter.spend(bits::count(codes) * (2 + tests.len()));
        let is_alone = |&signal: &Lit| table.narrow(tests, signal).map(u64::count_ones).sum::<u32>() == 1;
        job.extend_row(guard, signals(codes).filter(|&signal| holds(point, signal)).filter(is_alone));
    }
    job
}

/// One test on the move.
struct Mover<'m, 'b> {
    prover: &'m Prover<'m>,
    job: Objectives,
    point: Point,
    values: &'m mut [Value],
    meter: &'m mut Meter<'b>,
}

impl Mover<'_, '_> {
    /// Takes the first of `cases` that keeps the job, if any does.
    fn take_first(&mut self, factor: &Factor, cases: &[Case]) {
        if cases.is_empty() || self.meter.is_spent() {
            return;
        }
        let with = |case: &Case| {
            let mut point = self.point.clone();
            factor.signals.iter().enumerate().for_each(|(at, &signal)| point.set(signal, case.signals[at]));
            point
        };
        let mut points: Vec<Point> = cases.iter().map(with).collect();
        let guards: Vec<Lit> = self.job.guards().collect();
        let (table, holding) = self.prover.evaluate(&points, &guards, self.meter);
        let mut fit = bits::full(points.len());
        for ((_, codes), holding) in self.job.rows().zip(holding.iter()) {
            for signal in signals(codes) {
                fit.iter_mut().zip(table.narrow(holding, signal)).for_each(|(fit, word)| *fit &= word);
            }
        }
        if let Some(first) = bits::members(&fit).next() {
            self.point = points.swap_remove(first);
            factor.assign(&cases[first], self.values);
        }
    }
}
