//! Linear inequalities over integers, by Fourier–Motzkin elimination.
//!
//! Each derived inequality is divided through and rounded, which is sound for integers, so a contradiction is
//! a proof. Without one, values are chosen backwards through the eliminations and checked. The method is not
//! complete for integers: where it finds neither, it says so.

use std::cell::Cell;

use super::form::{combine, divide_up, reduce};
use super::logic::Sum;
use crate::circuit::Answer;

/// Elimination can square the rows at each step. Past this many the rest are dropped, which weakens the
/// result and never falsifies it.
const MOST_ROWS: usize = 256;
/// The values tried for one variable. Elimination can leave gaps between integers, which a few steps cross.
const TRIES_EACH: i128 = 12;
/// The steps back for all variables together, which would otherwise be exponential. SAT takes over after them.
const TRIES_IN_ALL: usize = 400;

/// The integers from `low` to `high`. The ends of `i128` stand for no bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntRange {
    pub low: i128,
    pub high: i128,
}

impl IntRange {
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

    /// Narrows the range to where `coeff * value >= least`.
    fn narrow(&mut self, coeff: i128, least: i128) {
        let bound = divide_up(least, coeff.abs());
        if coeff > 0 {
            self.low = self.low.max(bound);
        } else {
            self.high = self.high.min(bound.saturating_neg());
        }
    }

    /// The end at which `coeff * value` is least, if there is one.
    fn least_end(self, coeff: i128) -> Option<i128> {
        Some(if coeff > 0 { self.low } else { self.high }).filter(|&end| end != i128::MIN && end != i128::MAX)
    }
}

impl From<(i128, i128)> for IntRange {
    fn from((low, high): (i128, i128)) -> Self {
        Self { low, high }
    }
}

/// `sum >= least`.
#[derive(Clone, Debug)]
pub struct Inequality {
    pub sum: Sum,
    pub least: i128,
}

impl Inequality {
    fn coeff(&self, variable: usize) -> i128 {
        self.sum.iter().find(|term| term.0 == variable).map_or(0, |term| term.1)
    }

    /// What follows from this row and `other`, in which `variable` has the opposite sign, without it.
    fn resolve(&self, other: &Self, variable: usize) -> Option<Self> {
        let (a, b) = (other.coeff(variable).abs(), self.coeff(variable).abs());
        let least = a.checked_mul(self.least)?.checked_add(b.checked_mul(other.least)?)?;
        Some(Self { sum: combine(a, &self.sum, b, &other.sum)?, least })
    }
}

/// The value of a sum, unless it overflows.
pub fn total<'s>(sum: impl IntoIterator<Item = &'s (usize, i128)>, values: &[i128]) -> Option<i128> {
    sum.into_iter()
        .try_fold(0i128, |total, &(variable, coeff)| total.checked_add(coeff.checked_mul(values[variable])?))
}

/// A range for each variable, none of them empty, and rows over several.
#[derive(Clone, Debug, Default)]
pub struct LinearSystem {
    pub ranges: Vec<IntRange>,
    pub rows: Vec<Inequality>,
    /// The work done on it, in rough nanoseconds, for its owner to collect.
    pub work: Cell<usize>,
}

impl LinearSystem {
    /// What the ranges alone say of a sum.
    pub fn range_of(&self, sum: &[(usize, i128)]) -> IntRange {
        let least = |sign: i128| {
            sum.iter().try_fold(0i128, |total, &(variable, coeff)| {
                total.checked_add(coeff.checked_mul(self.ranges[variable].least_end(sign * coeff)?)?)
            })
        };
        IntRange { low: least(1).unwrap_or(i128::MIN), high: least(-1).unwrap_or(i128::MAX) }
    }

    /// Keeps `sum` within `range`, which overlaps [its own](Self::range_of).
    pub fn restrict(&mut self, sum: &Sum, range: IntRange) {
        if let [(variable, 1)] = sum[..] {
            self.ranges[variable] = self.ranges[variable].within(range);
            return;
        }
        for sign in [1, -1] {
            let row = |end: i128| Inequality {
                sum: sum.iter().map(|&(at, coeff)| (at, sign * coeff)).collect(),
                least: sign * end,
            };
            self.rows.extend(range.least_end(sign).map(row));
        }
    }

    /// Whether it is proven that there is no solution.
    pub fn is_refuted(&self) -> bool {
        !self.rows.is_empty() && self.eliminate(self.ranges.clone()).is_none()
    }

    /// Solves with the values that `prefer` picks for a variable from a range, and with none negative if that
    /// can be.
    pub fn solve(&self, prefer: impl Fn(usize, IntRange) -> i128) -> Answer<Vec<i128>> {
        if self.rows.is_empty() {
            return Answer::Sat(self.preferred(&prefer));
        }
        let Some(elimination) = self.eliminate(self.ranges.clone()) else {
            return Answer::Unsat;
        };
        let found = self.choose(&elimination, &prefer);
        let needless = |values: &Vec<i128>| {
            values.iter().zip(&self.ranges).any(|(&value, range)| value < 0 && range.high >= 0)
        };
        let upright = || {
            let raise =
                |&IntRange { low, high }| IntRange { low: if high >= 0 { low.max(0) } else { low }, high };
            self.choose(&self.eliminate(self.ranges.iter().map(raise).collect())?, &prefer)
        };
        let better = if found.as_ref().is_none_or(needless) { upright() } else { None };
        better.or(found).map_or(Answer::Unknown, Answer::Sat)
    }

    /// The value that `prefer` picks for each variable, heeding only its range.
    fn preferred(&self, prefer: &impl Fn(usize, IntRange) -> i128) -> Vec<i128> {
        self.ranges.iter().enumerate().map(|(at, &range)| prefer(at, range)).collect()
    }

    pub fn spend(&self, work: usize) {
        self.work.set(self.work.get() + work);
    }

    /// `None` on a contradiction.
    fn eliminate(&self, ranges: Vec<IntRange>) -> Option<Elimination> {
        let mut state = Elimination { rest: Self { ranges, ..Self::default() }, stages: Vec::new() };
        self.rows.iter().try_for_each(|row| state.add(row.clone()))?;
        while let Some(variable) = state.cheapest() {
            self.spend(100 + 2 * self.ranges.len() + 15 * state.rest.rows.len());
            let mut rows: Vec<Inequality> =
                state.rest.rows.extract_if(.., |row| row.coeff(variable) != 0).collect();
            let own = rows.len();
            let range = state.rest.ranges[variable];
            // The ends of the variable's range are inequalities too, where a row opposes them.
            for sign in [1, -1] {
                let is_opposed = rows[..own].iter().any(|row| row.coeff(variable).signum() == -sign);
                let end = range.least_end(sign).filter(|_| is_opposed);
                rows.extend(end.map(|end| Inequality { sum: vec![(variable, sign)], least: sign * end }));
            }
            for (at, row) in rows[..own].iter().enumerate() {
                let sign = row.coeff(variable).signum();
                for other in rows[at + 1..].iter().filter(|other| other.coeff(variable).signum() == -sign) {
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
    fn choose(
        &self,
        elimination: &Elimination,
        prefer: &impl Fn(usize, IntRange) -> i128,
    ) -> Option<Vec<i128>> {
        let Elimination { rest, stages } = elimination;
        let mut values = rest.preferred(prefer);
        let mut tries = vec![0; stages.len()];
        let mut left = stages.len();
        for _ in 0..stages.len() + TRIES_IN_ALL {
            let Some(stage) = left.checked_sub(1) else { break };
            let (variable, rows) = &stages[stage];
            self.spend(50 + 20 * rows.len());
            let range = room(*variable, rest.ranges[*variable], rows, &values)?;
            let near = |step: i128| {
                prefer(*variable, range).checked_add(if step % 2 == 1 { step / 2 + 1 } else { -step / 2 })
            };
            let mut steps = (tries[stage]..TRIES_EACH).take_while(|_| range.low <= range.high);
            match steps.find_map(|step| Some((step, near(step).filter(|&value| range.contains(value))?))) {
                Some((step, value)) => (values[*variable], tries[stage], left) = (value, step + 1, stage),
                None if left == stages.len() => return None,
                None => (tries[stage], left) = (0, left + 1),
            }
        }
        let holds = |row: &Inequality| total(&row.sum, &values).is_some_and(|total| total >= row.least);
        self.rows.iter().all(holds).then_some(values)
    }
}

/// The values that `rows` leave to `variable` once the others have theirs.
fn room(variable: usize, mut range: IntRange, rows: &[Inequality], values: &[i128]) -> Option<IntRange> {
    for row in rows {
        let others = total(row.sum.iter().filter(|term| term.0 != variable), values)?;
        range.narrow(row.coeff(variable), row.least.checked_sub(others)?);
    }
    Some(range)
}

struct Elimination {
    /// The rows over the variables that are left, and every range as narrowed so far.
    rest: LinearSystem,
    /// Each eliminated variable, with the rows that it was in at the time.
    stages: Vec<(usize, Vec<Inequality>)>,
}

impl Elimination {
    /// `None` on a contradiction.
    fn add(&mut self, mut row: Inequality) -> Option<()> {
        let LinearSystem { ranges, .. } = &self.rest;
        row.sum.retain(|&(variable, coeff)| {
            let fixed = ranges[variable].least_end(1).filter(|&low| low == ranges[variable].high);
            let least = fixed.and_then(|value| row.least.checked_sub(coeff.checked_mul(value)?));
            least.inspect(|&least| row.least = least).is_none()
        });
        row.least = divide_up(row.least, reduce(&mut row.sum));
        let extent = self.rest.range_of(&row.sum);
        if extent.high < row.least {
            return None;
        }
        if extent.low >= row.least {
            return Some(());
        }
        let rows = &mut self.rest.rows;
        if let [(variable, coeff)] = row.sum[..] {
            self.rest.ranges[variable].narrow(coeff, row.least);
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
        let mut uses = vec![[0u32; 2]; if self.rest.rows.is_empty() { 0 } else { self.rest.ranges.len() }];
        for &(variable, coeff) in self.rest.rows.iter().flat_map(|row| &row.sum) {
            uses[variable][usize::from(coeff > 0)] += 1;
        }
        let used = (0..uses.len()).rev().filter(|&variable| uses[variable] != [0, 0]);
        used.min_by_key(|&variable| uses[variable][0] * uses[variable][1])
    }
}
