//! Linear inequalities over integers, by Fourier–Motzkin elimination.
//!
//! Each derived inequality is divided through and rounded, which is sound for integers, so a contradiction is
//! a proof. Without one, values are chosen backwards through the eliminations and checked. The method is not
//! complete for integers: where it finds neither, it says so.

use std::cell::Cell;

use crate::blast::form::{combine, divide_up, reduce};
use crate::blast::skeleton::Sum;

/// Elimination can square the rows at each step. Past this many the rest are dropped, which weakens the
/// result and never falsifies it.
const MOST_ROWS: usize = 256;
/// How many values to try for one variable, and for all together, before giving up.
const TRIES_EACH: i128 = 12;
const TRIES_IN_ALL: usize = 400;

/// The integers from `low` to `high`. The ends of `i128` stand for no bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Span {
    pub low: i128,
    pub high: i128,
}

impl Span {
    pub const ALL: Self = Self { low: i128::MIN, high: i128::MAX };

    pub fn point(value: i128) -> Self {
        Self { low: value, high: value }
    }

    /// The part in both, which is empty if its `low` is above its `high`.
    pub fn within(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    pub fn contains(self, value: i128) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// Narrows the span to where `factor * value >= least`.
    fn narrow(&mut self, factor: i128, least: i128) {
        let bound = divide_up(least, factor.abs());
        if factor > 0 {
            self.low = self.low.max(bound);
        } else {
            self.high = self.high.min(bound.saturating_neg());
        }
    }

    /// The end at which `factor * value` is least, if there is one.
    fn least_end(self, factor: i128) -> Option<i128> {
        Some(if factor > 0 { self.low } else { self.high })
            .filter(|&end| end != i128::MIN && end != i128::MAX)
    }
}

impl From<(i128, i128)> for Span {
    fn from((low, high): (i128, i128)) -> Self {
        Self { low, high }
    }
}

/// `sum >= least`.
#[derive(Clone, Debug)]
pub(super) struct Row {
    pub sum: Sum,
    pub least: i128,
}

impl Row {
    fn factor(&self, variable: usize) -> i128 {
        self.sum.iter().find(|term| term.0 == variable).map_or(0, |term| term.1)
    }

    /// What follows from this row and `other`, in which `variable` has the opposite sign, without it.
    fn resolve(&self, other: &Self, variable: usize) -> Option<Self> {
        let (a, b) = (other.factor(variable).abs(), self.factor(variable).abs());
        let least = a.checked_mul(self.least)?.checked_add(b.checked_mul(other.least)?)?;
        Some(Self { sum: combine(a, &self.sum, b, &other.sum)?, least })
    }
}

/// The value of a sum, unless it overflows.
pub(super) fn total<'s>(sum: impl IntoIterator<Item = &'s (usize, i128)>, values: &[i128]) -> Option<i128> {
    sum.into_iter().try_fold(0i128, |total, &(variable, factor)| {
        total.checked_add(factor.checked_mul(values[variable])?)
    })
}

/// What solving comes to.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Solution {
    Values(Vec<i128>),
    Impossible,
    Unknown,
}

/// A span for each variable, none of them empty, and rows over several.
#[derive(Clone, Debug, Default)]
pub(super) struct System {
    pub spans: Vec<Span>,
    pub rows: Vec<Row>,
    /// The work done on it, in rough nanoseconds, for its owner to collect.
    pub work: Cell<usize>,
}

impl System {
    /// What the spans alone say of a sum.
    pub fn reach(&self, sum: &[(usize, i128)]) -> Span {
        let least = |sign: i128| {
            sum.iter().try_fold(0i128, |total, &(variable, factor)| {
                total.checked_add(factor.checked_mul(self.spans[variable].least_end(sign * factor)?)?)
            })
        };
        Span { low: least(1).unwrap_or(i128::MIN), high: least(-1).unwrap_or(i128::MAX) }
    }

    /// Keeps `sum` within `span`, which overlaps its [`reach`](Self::reach).
    pub fn restrict(&mut self, sum: &Sum, span: Span) {
        if let [(variable, 1)] = sum[..] {
            self.spans[variable] = self.spans[variable].within(span);
            return;
        }
        for sign in [1, -1] {
            let row = |end: i128| Row {
                sum: sum.iter().map(|&(at, factor)| (at, sign * factor)).collect(),
                least: sign * end,
            };
            self.rows.extend(span.least_end(sign).map(row));
        }
    }

    /// Whether it is proven that there is no solution.
    pub fn is_refuted(&self) -> bool {
        !self.rows.is_empty() && self.eliminate(self.spans.clone()).is_none()
    }

    /// Solves with the values that `prefer` picks for a variable from a span, and with none negative if that
    /// can be.
    pub fn solve(&self, prefer: impl Fn(usize, Span) -> i128) -> Solution {
        if self.rows.is_empty() {
            return Solution::Values(
                self.spans.iter().enumerate().map(|(at, &span)| prefer(at, span)).collect(),
            );
        }
        let Some(elimination) = self.eliminate(self.spans.clone()) else {
            return Solution::Impossible;
        };
        let found = self.choose(&elimination, &prefer);
        let needless = |values: &Vec<i128>| {
            values.iter().zip(&self.spans).any(|(&value, span)| value < 0 && span.high >= 0)
        };
        let upright = || {
            let raise =
                |span: &Span| Span { low: if span.high >= 0 { span.low.max(0) } else { span.low }, ..*span };
            self.choose(&self.eliminate(self.spans.iter().map(raise).collect())?, &prefer)
        };
        let better = if found.as_ref().is_none_or(needless) { upright() } else { None };
        better.or(found).map_or(Solution::Unknown, Solution::Values)
    }

    fn spend(&self, work: usize) {
        self.work.set(self.work.get() + work);
    }

    /// `None` on a contradiction.
    fn eliminate(&self, spans: Vec<Span>) -> Option<Elimination> {
        let mut state = Elimination { rest: Self { spans, ..Self::default() }, stages: Vec::new() };
        self.rows.iter().try_for_each(|row| state.add(row.clone()))?;
        while let Some(variable) = state.cheapest() {
            self.spend(100 + 2 * self.spans.len() + 15 * state.rest.rows.len());
            let mut rows: Vec<Row> =
                state.rest.rows.extract_if(.., |row| row.factor(variable) != 0).collect();
            let own = rows.len();
            let span = state.rest.spans[variable];
            rows.extend(
                [1, -1]
                    .into_iter()
                    .filter_map(|sign| {
                        let opposed = rows.iter().any(|row| row.factor(variable).signum() == -sign);
                        Some(Row {
                            sum: vec![(variable, sign)],
                            least: sign * span.least_end(sign).filter(|_| opposed)?,
                        })
                    })
                    .collect::<Vec<_>>(),
            );
            for (at, row) in rows[..own].iter().enumerate() {
                let sign = row.factor(variable).signum();
                for other in rows[at + 1..].iter().filter(|other| other.factor(variable).signum() == -sign) {
                    self.spend(100 + 3 * state.rest.rows.len());
                    row.resolve(other, variable).map_or(Some(()), |row| state.add(row))?;
                }
            }
            rows.truncate(own);
            state.stages.push((variable, rows));
        }
        Some(state)
    }

    /// Gives the variables values in the reverse of the order of their elimination, and backs up on a gap.
    fn choose(&self, elimination: &Elimination, prefer: &impl Fn(usize, Span) -> i128) -> Option<Vec<i128>> {
        let Elimination { rest, stages } = elimination;
        let mut values: Vec<i128> =
            rest.spans.iter().enumerate().map(|(at, &span)| prefer(at, span)).collect();
        let mut tries = vec![0; stages.len()];
        let mut left = stages.len();
        for _ in 0..stages.len() + TRIES_IN_ALL {
            let Some(stage) = left.checked_sub(1) else { break };
            let (variable, rows) = &stages[stage];
            self.spend(50 + 20 * rows.len());
            let span = room(*variable, rest.spans[*variable], rows, &values)?;
            let near = |step: i128| {
                prefer(*variable, span).checked_add(if step % 2 == 1 { step / 2 + 1 } else { -step / 2 })
            };
            let mut steps = (tries[stage]..TRIES_EACH).take_while(|_| span.low <= span.high);
            match steps.find_map(|step| Some((step, near(step).filter(|&value| span.contains(value))?))) {
                Some((step, value)) => (values[*variable], tries[stage], left) = (value, step + 1, stage),
                None if left == stages.len() => return None,
                None => (tries[stage], left) = (0, left + 1),
            }
        }
        let holds = |row: &Row| total(&row.sum, &values).is_some_and(|total| total >= row.least);
        self.rows.iter().all(holds).then_some(values)
    }
}

/// The values that `rows` leave to `variable` once the others have theirs.
fn room(variable: usize, mut span: Span, rows: &[Row], values: &[i128]) -> Option<Span> {
    for row in rows {
        let others = total(row.sum.iter().filter(|term| term.0 != variable), values)?;
        span.narrow(row.factor(variable), row.least.checked_sub(others)?);
    }
    Some(span)
}

struct Elimination {
    /// The rows over the variables that are left, and every span as narrowed so far.
    rest: System,
    /// Each eliminated variable, with the rows that it was in at the time.
    stages: Vec<(usize, Vec<Row>)>,
}

impl Elimination {
    /// `None` on a contradiction.
    fn add(&mut self, mut row: Row) -> Option<()> {
        let System { spans, .. } = &self.rest;
        row.sum.retain(|&(variable, factor)| {
            let fixed = spans[variable].least_end(1).filter(|&low| low == spans[variable].high);
            let least = fixed.and_then(|value| row.least.checked_sub(factor.checked_mul(value)?));
            least.inspect(|&least| row.least = least).is_none()
        });
        row.least = divide_up(row.least, reduce(&mut row.sum));
        let reach = self.rest.reach(&row.sum);
        if reach.high < row.least {
            return None;
        }
        if reach.low >= row.least {
            return Some(());
        }
        let rows = &mut self.rest.rows;
        if let [(variable, factor)] = row.sum[..] {
            self.rest.spans[variable].narrow(factor, row.least);
        } else if let Some(same) = rows.iter_mut().find(|other| other.sum == row.sum) {
            same.least = same.least.max(row.least);
        } else if rows.len() < MOST_ROWS {
            rows.push(row);
        }
        Some(())
    }

    /// The variable whose elimination makes the fewest rows. Of equals it is the last, so that the first
    /// input is the first to get a value.
    fn cheapest(&self) -> Option<usize> {
        let mut uses = vec![[0u32; 2]; if self.rest.rows.is_empty() { 0 } else { self.rest.spans.len() }];
        for &(variable, factor) in self.rest.rows.iter().flat_map(|row| &row.sum) {
            uses[variable][usize::from(factor > 0)] += 1;
        }
        let used = (0..uses.len()).rev().filter(|&variable| uses[variable] != [0, 0]);
        used.min_by_key(|&variable| uses[variable][0] * uses[variable][1])
    }
}
