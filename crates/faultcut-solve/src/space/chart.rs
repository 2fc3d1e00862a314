//! One factor's skeleton, with what is known of its leaves: the way between values and linear systems.

use dashu_int::IBig;
use faultcut_logic::{AtomId, Atoms, Decision, Evaluator, Number, Sort, Term, TermId, Type, Unary, Value};
use rustc_hash::FxHashMap;

use super::plain::{plainest, roughness};
use super::system::{Row, Solution, Span, System, total};
use crate::blast::form::{Form, GREATEST, Leaf, Readings};
use crate::blast::interval::Interval;
use crate::blast::layout::{Layout, finite_keys};
use crate::blast::part::Part;
use crate::blast::skeleton::{Axis, Skeleton};
use crate::blast::variable::ends;
use crate::blast::{Encoding, Guarded};
use crate::circuit::{Circuit, Lit};

/// Everything fixed about one factor. Its inputs go by their position in it.
pub(super) struct Chart<'a> {
    pub decision: &'a Decision,
    pub atoms: &'a Atoms,
    pub skeleton: Skeleton,
    /// The atoms that have a trap signal.
    pub trapping: Vec<AtomId>,
    /// The inputs inside terms that are not linear.
    pub tangled: Vec<usize>,
    /// Holds of the leaves on every input. If the factor is linear, nothing else does.
    pub system: System,
}

impl<'a> Chart<'a> {
    pub fn new(decision: &'a Decision, atoms: &'a Atoms, readings: &Readings, part: Part) -> Self {
        let trapping = part.atoms.iter().copied().filter(|&atom| readings.may_trap(atoms, atom)).collect();
        let skeleton = Skeleton::new(decision, atoms, readings, part);
        let mut chart = Self {
            decision,
            atoms,
            tangled: skeleton.tangled(atoms),
            skeleton,
            trapping,
            system: System::default(),
        };
        let intervals = chart.intervals();
        chart.system.spans =
            chart.skeleton.leaves.iter().map(|&leaf| chart.span(leaf, readings, &intervals)).collect();
        chart.system.rows =
            chart.skeleton.leaves.iter().filter_map(|&leaf| chart.step_row(leaf, readings)).collect();
        chart
    }

    pub fn inputs(&self) -> usize {
        self.skeleton.part.inputs.len()
    }

    pub fn ty(&self, input: usize) -> &'a Type {
        &self.decision.inputs[self.skeleton.part.inputs[input].index()].ty
    }

    pub fn is_linear(&self) -> bool {
        self.skeleton.opaque_terms().next().is_none()
    }

    /// The factor's signals, given each atom's outcome.
    pub fn signals(&self, outcome: impl Fn(AtomId) -> Guarded) -> Vec<Lit> {
        let values = self.skeleton.part.atoms.iter().map(|&atom| outcome(atom).value);
        values.chain(self.trapping.iter().map(|&atom| outcome(atom).trap)).collect()
    }

    pub fn encode(&self, circuit: &mut Circuit) -> Encoding {
        Encoding::of(circuit, self.decision, self.atoms, &self.skeleton)
    }

    pub fn roughness(&self, values: &[Value]) -> u32 {
        values.iter().enumerate().map(|(input, &value)| roughness(value, self.ty(input))).sum()
    }

    /// The layout of a leaf that is a float's key.
    pub fn layout(&self, leaf: usize) -> Option<Layout> {
        match self.skeleton.leaves[leaf] {
            Leaf::Input(_) if let Type::Float(ty) = self.ty(leaf) => Some(Layout(ty.format)),
            Leaf::Term(term) if let Sort::Float(format) = self.atoms.sort(term) => Some(Layout(format)),
            _ => None,
        }
    }

    /// The value of an input whose leaf is `number`.
    pub fn value(&self, input: usize, number: i128) -> Value {
        match self.ty(input) {
            Type::Bool => Value::Bool(number == 1),
            Type::Float(ty) => Value::Float(Layout(ty.format).at_key(number)),
            _ => Value::Int(number),
        }
    }

    /// An input's range, without the infinities.
    pub fn finite_span(&self, input: usize) -> Span {
        let (low, high) =
            if let Type::Float(ty) = self.ty(input) { finite_keys(ty) } else { ends(self.ty(input)) };
        Span { low, high }
    }

    /// The plainest value of each input, heeding only its type.
    pub fn plainest(&self) -> Vec<Value> {
        let plain = |input| self.value(input, plainest(self.finite_span(input), self.layout(input)));
        (0..self.inputs()).map(plain).collect()
    }

    pub fn solve(&self, system: &System) -> Solution {
        system.solve(|leaf, span| plainest(span, self.layout(leaf)))
    }

    /// The inputs' values in a solution. The tangled ones keep those that they were `pinned` to.
    pub fn values(&self, solution: &[i128], pinned: &[Value]) -> Vec<Value> {
        let mut values: Vec<Value> =
            (0..self.inputs()).map(|input| self.value(input, solution[input])).collect();
        for (&leaf, &number) in self.skeleton.leaves.iter().zip(solution).skip(self.inputs()) {
            if let (Leaf::NanInput(input), 1) = (leaf, number) {
                values[self.skeleton.part.input_position(input)] = Value::Float(f64::NAN);
            }
        }
        self.tangled.iter().for_each(|&input| values[input] = pinned[input]);
        values
    }

    /// The interval of each integer term that is a leaf or inside one.
    fn intervals(&self) -> FxHashMap<TermId, Interval> {
        let mut intervals: FxHashMap<TermId, Interval> = FxHashMap::default();
        for id in self.atoms.subterms(self.skeleton.opaque_terms()) {
            let interval = match self.atoms[id] {
                _ if matches!(self.atoms.sort(id), Sort::Float(_)) => continue,
                Term::Input(input) => {
                    let (low, high) = ends(&self.decision.inputs[input.index()].ty);
                    Interval::new(low, high)
                }
                Term::Int { value, .. } => Interval::point(value),
                Term::Float { .. } => continue,
                Term::Unary(operation, operand) => intervals[&operand].unary(operation),
                Term::Binary(operation, left, right) => {
                    intervals[&left].binary(operation, &intervals[&right])
                }
            };
            intervals.insert(id, interval);
        }
        intervals
    }

    fn span(&self, leaf: Leaf, readings: &Readings, intervals: &FxHashMap<TermId, Interval>) -> Span {
        let (low, high) = match leaf {
            Leaf::Input(input) => ends(&self.decision.inputs[input.index()].ty),
            Leaf::NanInput(_) | Leaf::NanTerm(_) => (0, 1),
            Leaf::Term(id) if let Sort::Float(format) = self.atoms.sort(id) => {
                let high = Layout(format).key(f64::INFINITY) - i128::from(!readings[id].may_be_infinite);
                (if matches!(self.atoms[id], Term::Unary(Unary::Abs, _)) { 0 } else { -high }, high)
            }
            Leaf::Term(id) => {
                let modest =
                    |end: &IBig| i128::try_from(end).ok().filter(|end| (-GREATEST..=GREATEST).contains(end));
                (
                    modest(&intervals[&id].low).unwrap_or(i128::MIN),
                    modest(&intervals[&id].high).unwrap_or(i128::MAX),
                )
            }
        };
        Span { low, high }
    }

    /// A float's off-by-one lies on its own side of the float, strictly unless that is infinite.
    fn step_row(&self, leaf: Leaf, readings: &Readings) -> Option<Row> {
        let Leaf::Term(id) = leaf else { return None };
        let Term::Unary(Unary::Step { bits }, operand) = self.atoms[id] else { return None };
        let (step, from) = (Form::leaf(leaf), &readings[operand]);
        let rise = if f64::from_bits(bits) > 0.0 { step.minus(&from.form) } else { from.form.minus(&step) };
        let position =
            |&(leaf, factor)| Some((self.skeleton.leaves.iter().position(|&other| other == leaf)?, factor));
        let mut sum: Vec<_> = rise.sum.iter().map(position).collect::<Option<_>>()?;
        sum.sort_unstable();
        Some(Row { sum, least: i128::from(!from.may_be_infinite) - rise.constant })
    }
}

impl Axis {
    /// The cuts part an axis into regions, counted from below.
    pub(super) fn region_of(&self, value: i128) -> usize {
        self.cuts.partition_point(|&(bound, _)| bound <= value)
    }

    pub(super) fn region(&self, region: usize) -> Span {
        Span {
            low: region.checked_sub(1).map_or(Span::ALL.low, |below| self.cuts[below].0),
            high: self.cuts.get(region).map_or(Span::ALL.high, |&(bound, _)| bound - 1),
        }
    }
}

/// Works out a factor's leaves from values for its inputs.
pub(super) struct Probe<'c> {
    chart: &'c Chart<'c>,
    evaluator: Evaluator<'c>,
    /// A whole test, of which only the factor's inputs are read.
    test: Vec<Value>,
    leaves: Vec<i128>,
}

impl<'c> Probe<'c> {
    pub fn new(chart: &'c Chart) -> Self {
        let evaluator = Evaluator::for_atoms(chart.atoms, chart.skeleton.part.atoms.iter().copied());
        Self {
            chart,
            evaluator,
            test: vec![Value::Bool(false); chart.decision.inputs.len()],
            leaves: Vec::new(),
        }
    }

    /// The region of each axis, unless a number is too large.
    pub fn regions(&mut self, values: &[Value]) -> Option<Vec<usize>> {
        self.run(values)?;
        self.chart
            .skeleton
            .axes
            .iter()
            .map(|axis| Some(axis.region_of(total(&axis.sum, &self.leaves)?)))
            .collect()
    }

    /// The system in which the tangled inputs have these values. Its solutions are exactly the inputs that do.
    pub fn pin(&mut self, values: &[Value]) -> Option<System> {
        self.run(values)?;
        let Chart { skeleton, tangled, system, .. } = self.chart;
        let is_pinned = |leaf: Leaf| match leaf {
            Leaf::Input(input) | Leaf::NanInput(input) => {
                tangled.binary_search(&skeleton.part.input_position(input)).is_ok()
            }
            Leaf::Term(_) | Leaf::NanTerm(_) => true,
        };
        let span =
            |(at, &leaf)| if is_pinned(leaf) { Span::point(self.leaves[at]) } else { system.spans[at] };
        Some(System { spans: skeleton.leaves.iter().enumerate().map(span).collect(), ..System::default() })
    }

    /// Values with the same signals, as plain as moving the inputs that are not tangled can make them.
    pub fn polish(&mut self, values: Vec<Value>) -> Vec<Value> {
        let polished = self.regions(&values).zip(self.pin(&values)).and_then(|(regions, mut system)| {
            let axes = self.chart.skeleton.axes.iter().zip(regions);
            axes.for_each(|(axis, region)| system.restrict(&axis.sum, axis.region(region)));
            let Solution::Values(solution) = self.chart.solve(&system) else { return None };
            Some(self.chart.values(&solution, &values))
        });
        polished
            .filter(|polished| self.chart.roughness(polished) < self.chart.roughness(&values))
            .unwrap_or(values)
    }

    fn run(&mut self, values: &[Value]) -> Option<()> {
        let skeleton = &self.chart.skeleton;
        skeleton.part.inputs.iter().zip(values).for_each(|(input, &value)| self.test[input.index()] = value);
        self.evaluator.run(&self.test);
        self.leaves.clear();
        for (at, &leaf) in skeleton.leaves.iter().enumerate() {
            let number = match leaf {
                Leaf::Input(input) | Leaf::NanInput(input) => &match self.test[input.index()] {
                    Value::Bool(value) => Number::Int(value.into()),
                    Value::Int(value) => Number::Int(value),
                    Value::Float(value) => Number::Float(value),
                },
                Leaf::Term(term) | Leaf::NanTerm(term) => self.evaluator.term(term),
            };
            // No signal depends on the key of a NaN or on a term that traps. An infinity's key is one that
            // every type with NaN admits.
            self.leaves.push(match (number, self.chart.layout(at)) {
                (&Number::Int(value), _) if value.unsigned_abs() < i128::MAX as u128 => value,
                (Number::Int(_) | Number::Big(_), _) => return None,
                (&Number::Float(value), Some(layout)) => {
                    layout.key(if value.is_nan() { f64::INFINITY } else { value })
                }
                (Number::Float(value), None) => value.is_nan().into(),
                (Number::Trap, _) => 0,
            });
        }
        Some(())
    }
}
