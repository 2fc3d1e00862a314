//! Moves each test's numbers to the simplest values with which the suite still meets its objectives.
//!
//! A test's *essential* objectives are those that no other test meets. One component at a time, the test
//! takes the simplest case that keeps them, so a number stays on a boundary only if some fault shows nowhere
//! else. Where the cases are not all known, or a value is still off its step, a walk looks for simpler values.

use faultcut_logic::Value;

use crate::bits::{self, Matrix};
use crate::budget::Meter;
use crate::circuit::{Lit, Point, TruthTable, holds, lits_of};
use crate::detection::{Objectives, Prover};
use crate::theory::{Case, Component, Goal, Walk};

/// The work for a suite, about a second. It is a cap for huge suites, whose later tests keep their first values.
const WORK: u64 = 1_000_000_000;
/// How many of a component's simplest cases a test tries, as each is simulated. Not critical.
const MOST_CASES: usize = 512;

/// Simple values for `points`, which together meet `objectives`; so do the tests that this gives.
pub fn simple_values(prover: &Prover, objectives: &Objectives, mut points: Vec<Point>) -> Vec<Vec<Value>> {
    let mut tests: Vec<Vec<Value>> = points.iter().map(|point| prover.space.realize(point)).collect();
    let components: Vec<_> = prover.space.numeric_components().collect();
    let (mut meter, mut suite) = (Meter::new(prover.budget, WORK), None);
    for (at, values) in tests.iter_mut().enumerate() {
        if components.is_empty() || meter.is_spent() {
            break;
        }
        let evaluated = suite.get_or_insert_with(|| evaluate(prover, &points, objectives, &mut meter));
        let essential = essential(objectives, evaluated, at, &mut meter);
        let mut test = TestSimplifier { prover, essential, point: points[at].clone(), values };
        components.iter().for_each(|component| test.try_cases(component, &mut meter));
        meter.lend(meter.left() / (points.len() - at) as u64, |meter| test.walk(&components, meter));
        if test.point != points[at] {
            (points[at], suite) = (test.point, None);
        }
    }
    tests
}

/// Some points as a table, and those on which each guard holds.
type Evaluated = (TruthTable, Matrix);

fn evaluate(prover: &Prover, points: &[Point], objectives: &Objectives, meter: &mut Meter) -> Evaluated {
    let (gates, signals) = (prover.conditions.circuit.gates().len(), prover.space.signal_count());
    meter.spend(points.len() * signals + gates * (10 + 2 * bits::words_for(points.len())));
    let table = prover.table_of(points);
    let holding = prover.evaluate(&table, objectives.guards());
    (table, holding)
}

/// The objectives that the test at `at` alone meets. It must stay in the domain even if there are none.
fn essential(
    objectives: &Objectives,
    (table, guards): &Evaluated,
    at: usize,
    meter: &mut Meter,
) -> Objectives {
    let (mut essential, point) = (Objectives::from_iter([Lit::TRUE]), table.point(at));
    for ((guard, codes), tests) in objectives.groups().zip(guards.iter()).filter(|it| bits::has(it.1, at)) {
        meter.spend(bits::count(codes) * (2 + tests.len()));
        let is_alone = |&lit: &Lit| holds(&point, lit) && table.count(tests, lit) == 1;
        essential.extend_group(guard, lits_of(codes).filter(is_alone));
    }
    essential
}

/// One test on the move.
struct TestSimplifier<'a> {
    prover: &'a Prover<'a>,
    essential: Objectives,
    point: Point,
    values: &'a mut [Value],
}

impl TestSimplifier<'_> {
    fn try_cases(&mut self, component: &Component, meter: &mut Meter) {
        let simpler =
            component.cases.iter().take(MOST_CASES).take_while(|it| !component.is_in(it, &self.point));
        self.take_first(component, &component.cases[..simpler.count()], meter);
    }

    fn walk(&mut self, components: &[&Component], meter: &mut Meter) {
        let Prover { space, conditions, .. } = self.prover;
        let is_rough = |it: &&&Component| !it.complete || space.is_off_step(&it.inputs, self.values);
        let inputs: Vec<_> = components.iter().filter(is_rough).flat_map(|it| it.inputs.clone()).collect();
        if !inputs.is_empty() && !meter.is_spent() {
            let mut lits: Vec<Lit> = self.essential.iter().flat_map(|it| [it.guard, it.signal]).collect();
            lits.push(conditions.domain());
            lits.dedup();
            space.solve_again(self.values);
            meter.spend(10 * space.evaluation_work());
            Walk::new(space, Goal::new(space, &conditions.circuit, &lits)).simplify(
                &inputs,
                self.values,
                meter,
            );
            self.point = space.point_of(self.values);
        }
    }

    /// Takes the first of `cases` that keeps the essential objectives, if any does.
    fn take_first(&mut self, component: &Component, cases: &[Case], meter: &mut Meter) {
        if cases.is_empty() || meter.is_spent() {
            return;
        }
        let mut points = vec![self.point.clone(); cases.len()];
        for (point, case) in points.iter_mut().zip(cases) {
            component.signals.iter().enumerate().for_each(|(at, &index)| point.set(index, case.signals[at]));
        }
        let (table, holding) = evaluate(self.prover, &points, &self.essential, meter);
        let mut fit = bits::full(points.len());
        for ((_, codes), holding) in self.essential.groups().zip(holding.iter()) {
            for signal in lits_of(codes) {
                fit.iter_mut().zip(table.narrow(holding, signal)).for_each(|(fit, word)| *fit &= word);
            }
        }
        if let Some(first) = bits::members(&fit).next() {
            self.point = points.swap_remove(first);
            component.assign(&cases[first], self.values);
        }
    }
}
