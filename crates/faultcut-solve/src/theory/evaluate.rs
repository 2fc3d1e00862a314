//! Evaluates a component on values for its inputs, and from there finds simpler values nearby.

use faultcut_logic::{Evaluator, Number, Outcome, Value};
use fixedbitset::FixedBitSet;

use super::component::Theory;
use super::linear::{IntRange, Leaf, LinearSystem, total};
use super::simple_values::roundings;
use super::space::signals_of;
use crate::circuit::Answer;

/// Evaluates one component on values for its inputs.
pub struct ComponentEvaluator<'c> {
    pub theory: &'c Theory<'c>,
    evaluator: Evaluator<'c>,
    /// A whole test, of which only the component's inputs are read.
    test: Vec<Value>,
    leaves: Vec<i128>,
}

impl<'c> ComponentEvaluator<'c> {
    pub fn new(theory: &'c Theory) -> Self {
        let evaluator = Evaluator::for_atoms(theory.atoms, theory.skeleton.scope.atoms.iter().copied());
        let test = vec![Value::Bool(false); theory.decision.inputs.len()];
        Self { theory, evaluator, test, leaves: Vec::new() }
    }

    pub fn signals(&mut self, values: &[Value]) -> FixedBitSet {
        let Theory { skeleton, trapping, .. } = self.theory;
        signals_of(self.evaluate(values), skeleton.scope.atoms.iter().copied(), trapping)
    }

    /// The region of each axis, unless a number is too large.
    pub fn regions(&mut self, values: &[Value]) -> Option<Vec<usize>> {
        self.find_leaves(values)?;
        let axes = self.theory.skeleton.axes.iter();
        axes.map(|axis| Some(axis.region_of(total(&axis.sum, &self.leaves)?))).collect()
    }

    /// The system in which the nonlinear inputs have these values. Its solutions are exactly the inputs that do.
    pub fn pin(&mut self, values: &[Value]) -> Option<LinearSystem> {
        self.find_leaves(values)?;
        let Theory { skeleton, nonlinear_inputs, system, .. } = self.theory;
        let is_pinned = |leaf: Leaf| match leaf {
            Leaf::Input(input) | Leaf::NanInput(input) => {
                nonlinear_inputs.binary_search(&skeleton.scope.input_position(input)).is_ok()
            }
            Leaf::Term(_) | Leaf::NanTerm(_) => true,
        };
        let range =
            |(at, &leaf)| if is_pinned(leaf) { IntRange::point(self.leaves[at]) } else { system.ranges[at] };
        Some(LinearSystem {
            ranges: skeleton.leaves.iter().enumerate().map(range).collect(),
            ..LinearSystem::default()
        })
    }

    /// Values with the same signals, as simple as can be found.
    pub fn simplify(&mut self, mut values: Vec<Value>) -> Vec<Value> {
        let theory = self.theory;
        let Some(regions) = self.regions(&values) else { return values };
        let is_simpler = |new: &Vec<Value>, old: &[Value]| theory.complexity(new) < theory.complexity(old);
        values = self.solve_in(&regions, &values).filter(|new| is_simpler(new, &values)).unwrap_or(values);
        for &input in &theory.nonlinear_inputs {
            let mut trial = values.clone();
            let mut solved = roundings(values[input], theory.ty(input)).into_iter().filter_map(|rounded| {
                trial[input] = rounded;
                self.solve_in(&regions, &trial)
            });
            values = solved.find(|new| is_simpler(new, &values)).unwrap_or(values);
        }
        values
    }

    /// The simplest values that put each axis in the given region, with the nonlinear inputs as in `values`.
    fn solve_in(&mut self, regions: &[usize], values: &[Value]) -> Option<Vec<Value>> {
        let mut system = self.pin(values)?;
        for (axis, &region) in self.theory.skeleton.axes.iter().zip(regions) {
            let IntRange { low, high } = system.range_of(&axis.sum).within(axis.region(region));
            (low <= high).then(|| system.restrict(&axis.sum, axis.region(region)))?;
        }
        let Answer::Sat(solution) = self.theory.solve(&system) else { return None };
        Some(self.theory.values(&solution, values))
    }

    fn evaluate(&mut self, values: &[Value]) -> &[Outcome] {
        let inputs = self.theory.skeleton.scope.inputs.iter();
        inputs.zip(values).for_each(|(input, &value)| self.test[input.index()] = value);
        self.evaluator.run(&self.test)
    }

    fn find_leaves(&mut self, values: &[Value]) -> Option<()> {
        self.evaluate(values);
        self.leaves.clear();
        for (at, &leaf) in self.theory.skeleton.leaves.iter().enumerate() {
            let number = match leaf {
                Leaf::Input(input) | Leaf::NanInput(input) => &Number::from(self.test[input.index()]),
                Leaf::Term(term) | Leaf::NanTerm(term) => self.evaluator.term(term),
            };
            // No signal depends on the ordinal of a NaN or on a term that traps. An infinity's ordinal is one
            // that every type with NaN admits.
            self.leaves.push(match (number, self.theory.layout(at)) {
                (&Number::Int(value), _) if value.unsigned_abs() < i128::MAX as u128 => value,
                (Number::Int(_) | Number::Big(_) | Number::Ratio(_), _) => return None,
                (&Number::Float(value), Some(layout)) => {
                    layout.ordinal(if value.is_nan() { f64::INFINITY } else { value })
                }
                (Number::Float(value), None) => value.is_nan().into(),
                (Number::Trap, _) => 0,
            });
        }
        Some(())
    }
}
