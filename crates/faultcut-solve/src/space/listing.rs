//! Finds a factor's cases, and whether they are all there.
//!
//! A walk over the axes *outlines* the valuations that linear reasoning cannot rule out. In a linear factor it
//! also finds their values. Otherwise the tangled inputs are pinned to one sample after another, which leaves a
//! linear factor each time. Whatever is outlined and not found goes to SAT. The list is complete once nothing
//! outlined is left, or once the samples have stood for every value.

use fastrand::Rng;
use faultcut_logic::Value;
use fixedbitset::FixedBitSet;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::Case;
use super::chart::Chart;
use super::judge::{Judge, Ruling};
use super::plain::plainest;
use super::pool::stretches;
use super::probe::Probe;
use super::samples::{MOST_SAMPLES, Samples};
use super::system::{Solution, Span, System};
use super::walk::Walk;
use crate::blast::form::Readings;
use crate::budget::Budget;
use crate::circuit::Lit;

const MOST_CASES: usize = 1 << 16;
/// The cases that stand in for those of a factor with too many.
const MOST_SCATTERED: usize = 1 << 9;
/// Work, in rough nanoseconds.
const OUTLINE_WORK: usize = 100_000_000;
const SCATTER_WORK: usize = 50_000_000;
const SAMPLE_WORK: usize = 400_000_000;
/// These samples cost less than starting a SAT solver.
const QUICK_SAMPLES: usize = 300;
/// Bisection follows this many lines through known cases, and finds this many stretches on each side of zero.
const MOST_LINES: usize = 32;
const MOST_STRETCHES: usize = 12;

/// What is known of a factor's valuations.
pub(super) struct Listing {
    /// Plainest first.
    pub cases: Vec<Case>,
    /// The valuations that may be possible besides, if they are few enough to name.
    pub open: Option<Vec<FixedBitSet>>,
}

pub(super) fn list(chart: &Chart, readings: &Readings, budget: &Budget) -> Listing {
    let mut search =
        Search { chart, budget, walk: Walk::new(chart), found: Found::default(), rng: Rng::with_seed(1) };
    if chart.is_linear() {
        search.linear()
    } else {
        search.nonlinear(readings)
    }
    if search.found.cases.is_empty() && !search.found.is_complete() {
        search.find_any();
    }
    let Found { mut cases, open } = search.found;
    cases.sort_by(|_, (a, _), _, (b, _)| a.cmp(b));
    Listing {
        cases: cases.into_iter().map(|(signals, (_, values))| Case { signals, values }).collect(),
        open: open.map(Vec::from_iter),
    }
}

#[derive(Default)]
struct Found {
    /// For each valuation, the plainest values so far with their roughness.
    cases: IndexMap<FixedBitSet, (u32, Vec<Value>), FxBuildHasher>,
    open: Option<IndexSet<FixedBitSet, FxBuildHasher>>,
}

impl Found {
    fn is_complete(&self) -> bool {
        self.open.as_ref().is_some_and(IndexSet::is_empty)
    }

    fn add(&mut self, chart: &Chart, signals: &FixedBitSet, values: Vec<Value>) {
        let roughness = chart.roughness(&values);
        if self.cases.get(signals).is_none_or(|known| roughness < known.0) {
            self.cases.insert(signals.clone(), (roughness, values));
        }
        self.open.iter_mut().for_each(|open| _ = open.swap_remove(signals));
    }

    /// Adds the solution of a system that is exact. Gives false if it is not known whether there is one.
    fn solve(&mut self, chart: &Chart, signals: &FixedBitSet, system: &System, pinned: &[Value]) -> bool {
        system.work.set(system.work.get() + 200 + 30 * chart.inputs());
        match chart.solve(system) {
            Solution::Values(solution) => self.add(chart, signals, chart.values(&solution, pinned)),
            Solution::Impossible => {}
            Solution::Unknown => return false,
        }
        true
    }
}

struct Search<'c> {
    chart: &'c Chart<'c>,
    budget: &'c Budget,
    walk: Walk<'c>,
    found: Found,
    rng: Rng,
}

impl Search<'_> {
    /// A quarter of the normal work is granted at any effort, since a complete list spares the search more.
    fn allowance(&self, normal: usize) -> usize {
        if self.budget.stop.is_due() {
            0
        } else {
            (self.budget.effort.scale(normal as u64) as usize).max(normal / 4)
        }
    }

    fn linear(&mut self) {
        self.outline();
        if self.found.open.is_none() {
            self.found.cases.truncate(MOST_SCATTERED / 16);
            self.walk.work = self.allowance(SCATTER_WORK);
            for _ in 0..MOST_SCATTERED {
                self.descend(self.chart.system.clone(), &[]);
            }
        } else if !self.found.is_complete() {
            self.settle(Judge::new(self.chart, self.budget));
        }
    }

    fn nonlinear(&mut self, readings: &Readings) {
        let mut probe = Probe::new(self.chart);
        let samples = Samples::new(self.chart, readings, &mut probe);
        let count = samples.exact_count();
        let mut sampler = Sampler {
            probe,
            samples,
            values: self.chart.plainest(),
            is_exact: count.is_some(),
            work: self.allowance(SAMPLE_WORK),
        };
        if let Some(count) = count.filter(|&count| count as f64 <= self.branches().max(32.0)) {
            self.sample(&mut sampler, count);
        }
        if !self.found.is_complete() {
            self.outline();
            self.sample(&mut sampler, QUICK_SAMPLES);
            self.bisect(&mut sampler);
        }
        if self.found.open.is_some() && !self.found.is_complete() {
            let judge = Judge::new(self.chart, self.budget);
            // The larger the circuit, the more samples are cheaper than asking about it.
            self.sample(&mut sampler, judge.gates().min(MOST_SAMPLES));
            self.settle(judge);
        }
        self.sample(&mut sampler, MOST_SAMPLES);
    }

    /// A rough count of the walk's branches: that of as many axes as could be independent.
    fn branches(&self) -> f64 {
        let skeleton = &self.chart.skeleton;
        let regions = skeleton.axes.iter().take(skeleton.leaves.len()).map(|axis| {
            let reach = self.chart.system.reach(&axis.sum);
            (axis.region_of(reach.high) - axis.region_of(reach.low) + 1) as f64
        });
        regions.product()
    }

    fn outline(&mut self) {
        let chart = self.chart;
        let (is_linear, mut open) = (chart.is_linear(), IndexSet::<FixedBitSet, FxBuildHasher>::default());
        if chart.skeleton.allowed == Lit::TRUE && self.branches() > 4.0 * MOST_CASES as f64 {
            return;
        }
        // One input that is compared with a thousand constants has few cases, but each takes long to work out.
        let sweep = chart.skeleton.axes.iter().map(|axis| axis.cuts.len()).max().unwrap_or(0)
            * self.walk.branch_work();
        self.walk.work = self.allowance(OUTLINE_WORK + 4 * sweep);
        let found = &mut self.found;
        let ended = self.walk.run(chart.system.clone(), None, |signals, system| {
            let is_settled =
                if is_linear { found.solve(chart, signals, system, &[]) } else { is_refuted(chart, system) };
            if !is_settled {
                open.insert(signals.clone());
            }
            found.cases.len() + open.len() <= MOST_CASES
        });
        open.retain(|signals| !found.cases.contains_key(signals));
        found.open = ended.then_some(open);
    }

    /// Adds the case at the end of one random branch.
    fn descend(&mut self, system: System, pinned: &[Value]) {
        let Self { chart, walk, found, rng, .. } = self;
        walk.run(system, Some(rng), |signals, system| match chart.solve(system) {
            Solution::Values(solution) => {
                found.add(chart, signals, chart.values(&solution, pinned));
                false
            }
            Solution::Impossible | Solution::Unknown => true,
        });
    }

    fn sample(&mut self, sampler: &mut Sampler, count: usize) {
        for _ in 0..count {
            let is_scattering = self.found.open.is_none() && !sampler.is_exact;
            let is_enough = if is_scattering {
                self.found.cases.len() >= MOST_SCATTERED * 8
            } else {
                sampler.samples.is_spent()
            };
            let is_all_pinned = self.chart.tangled.len() == self.chart.inputs();
            if is_enough
                || self.found.is_complete()
                || sampler.work == 0
                || is_all_pinned && sampler.samples.is_spent()
            {
                return;
            }
            sampler.samples.draw(&mut sampler.values);
            sampler.is_exact &= self.try_values(sampler, count <= QUICK_SAMPLES);
            if sampler.is_exact && sampler.samples.is_spent() {
                self.found.open = Some(IndexSet::default());
            }
        }
    }

    /// Adds the cases in which the tangled inputs have the sampler's values, and tells whether that was all of
    /// them. With `improve`, known cases may get plainer values.
    fn try_values(&mut self, sampler: &mut Sampler, improve: bool) -> bool {
        sampler.work = sampler.work.saturating_sub(200 + 20 * self.chart.skeleton.part.atoms.len());
        let Some(system) = sampler.probe.pin(&sampler.values) else { return false };
        self.walk.work = sampler.work;
        let mut is_exact = self.found.open.is_some() || sampler.is_exact;
        if is_exact {
            let Self { chart, walk, found, .. } = self;
            let ended = walk.run(system, None, |signals, system| {
                if improve || !found.cases.contains_key(signals) {
                    is_exact &= found.solve(chart, signals, system, &sampler.values);
                }
                found.cases.len() <= MOST_CASES
            });
            is_exact &= ended;
        } else {
            self.descend(system, &sampler.values);
        }
        sampler.work = self.walk.work;
        is_exact
    }

    /// Moves one tangled input at a time in search of the places where an axis changes its region.
    fn bisect(&mut self, sampler: &mut Sampler) {
        let chart = self.chart;
        let plain = chart.plainest();
        let mut lines: Vec<(Vec<Value>, usize)> = Vec::new();
        for (_, values) in self.found.cases.values().take(QUICK_SAMPLES) {
            for &input in &chart.tangled {
                let mut line = (values.clone(), input);
                line.0[input] = plain[input];
                lines.extend((lines.len() < MOST_LINES && !lines.contains(&line)).then_some(line));
            }
        }
        for (start, input) in lines {
            let Span { low, high } = chart.finite_span(input);
            for side in [Span { low: low.max(0), high }, Span { low, high: high.min(-1) }] {
                if self.found.open.as_ref().is_none_or(IndexSet::is_empty) || sampler.work == 0 {
                    return;
                }
                sampler.values.clone_from(&start);
                let found = stretches(side, MOST_STRETCHES, |number| {
                    sampler.work = sampler.work.saturating_sub(200 + 20 * chart.skeleton.part.atoms.len());
                    sampler.values[input] = chart.value(input, number);
                    Some(sampler.probe.regions(&sampler.values))
                });
                for span in found.into_iter().flatten() {
                    sampler.values[input] = chart.value(input, plainest(span, chart.layout(input)));
                    self.try_values(sampler, true);
                }
            }
        }
    }

    /// Asks SAT about each open valuation.
    fn settle(&mut self, mut judge: Judge) {
        let mut probe = Probe::new(self.chart);
        let Some(mut open) = self.found.open.take() else { return };
        let mut undecided = IndexSet::default();
        while let Some(signals) = open.pop() {
            match judge.rule(Some(&signals)) {
                Ruling::Possible(_, values) => self.found.add(self.chart, &signals, probe.polish(values)),
                Ruling::Impossible(blamed) => {
                    let differs = |other: &FixedBitSet| blamed.iter().any(|&at| other[at] != signals[at]);
                    open.retain(differs);
                    undecided.retain(differs);
                }
                Ruling::Unknown => _ = undecided.insert(signals),
            }
        }
        self.found.open = Some(undecided);
    }

    /// Asks SAT for any case, to learn whether the assumptions can be met at all.
    fn find_any(&mut self) {
        match Judge::new(self.chart, self.budget).rule(None) {
            Ruling::Possible(signals, values) => {
                self.found.add(self.chart, &signals, Probe::new(self.chart).polish(values))
            }
            Ruling::Impossible(_) => self.found.open = Some(IndexSet::default()),
            Ruling::Unknown => {}
        }
    }
}

/// Whether a system has no solution once the nonlinear terms are held to what their inputs allow.
fn is_refuted(chart: &Chart, system: &System) -> bool {
    let mut narrowed = system.clone();
    let is_refuted = !chart.narrow(&mut narrowed.spans) || narrowed.is_refuted();
    system.work.set(narrowed.work.get() + 200 + 150 * chart.inner_terms.len());
    is_refuted
}

/// The state of sampling, which pauses for cheaper methods and goes on.
struct Sampler<'c> {
    probe: Probe<'c>,
    samples: Samples<'c>,
    values: Vec<Value>,
    /// Whether the samples stand for every value, and each so far gave all of its cases.
    is_exact: bool,
    work: usize,
}
