//! The values of one input as a row of positions, and the search along it for the place where a comparison turns.

use fastrand::Rng;
use faultcut_logic::{Type, Value};

use crate::theory::linear::IntRange;
use crate::theory::simple_values::{finite_range, number_of, simplest, value_of};
use crate::theory::step::Step;

/// What a stride is multiplied by where there is no slope to follow.
const GALLOP: i128 = 8;
/// The tries at interpolation, which is exact on a straight stretch, before plain bisection.
const INTERPOLATIONS: usize = 4;
/// A longer line has no written range to speak of, so a random value keeps near its simple end.
const WIDEST: i128 = 1 << 30;

/// An input's finite values in order or, for a float with a step, those on the step.
pub struct Line<'t> {
    ty: &'t Type,
    step: Option<Step>,
    range: IntRange,
}

/// What a comparison comes to at one position.
#[derive(Clone, Copy)]
pub struct Probe {
    pub position: i128,
    /// Whether it has turned.
    pub has_turned: bool,
    /// About how far its left side is above its right, or NaN.
    pub gap: f64,
}

impl<'t> Line<'t> {
    /// A step that has no multiple in the type's range is ignored.
    pub fn new(ty: &'t Type, step: Option<Step>) -> Self {
        let counts = match (ty, step) {
            (Type::Float(ty), Some(step)) => Some(step.counts(ty.finite_ends().0, ty.finite_ends().1)),
            _ => None,
        };
        match counts.filter(|counts| counts.low <= counts.high) {
            Some(range) => Self { ty, step, range },
            None => Self { ty, step: None, range: finite_range(ty) },
        }
    }

    pub fn value(&self, position: i128) -> Value {
        self.step.map_or_else(|| value_of(self.ty, position), |step| Value::Float(step.times(position)))
    }

    /// The position nearest to `value`.
    pub fn position(&self, value: Value) -> i128 {
        match (self.step, value) {
            (Some(step), Value::Float(value)) => self.clamp(step.count(value)),
            _ => number_of(self.ty, value),
        }
    }

    /// An end, a value from anywhere, or one of any size near the simplest.
    pub fn random(&self, rng: &mut Rng) -> Value {
        let IntRange { low, high } = self.range;
        let size = 1 << rng.u32(..=(high - low).clamp(1, 1 << 20).ilog2());
        let position = match rng.u8(..16) {
            0 if high - low < WIDEST => [low, high][usize::from(rng.bool())],
            1..8 if high - low < WIDEST => rng.i128(low..=high),
            8 => simplest(self.range, None),
            _ if self.clamp(0) == high || low < 0 && rng.u8(..3) == 0 => self.clamp(0) - rng.i128(0..=size),
            _ => self.clamp(0) + rng.i128(0..=size),
        };
        self.value(self.clamp(position))
    }

    /// A position at which the comparison has turned, next to one at which it has not, or `from` if it has there.
    pub fn turn(&self, from: i128, rng: &mut Rng, mut probe: impl FnMut(i128) -> Probe) -> Option<i128> {
        let (start, side) = (probe(from), if rng.bool() { 1 } else { -1 });
        if start.has_turned {
            return Some(from);
        }
        let next = probe(self.clamp(from + side));
        let side = if next.gap.abs() > start.gap.abs() && !next.has_turned { -side } else { side };
        let [mut near, mut far] =
            [side, -side].into_iter().find_map(|side| self.bracket(start, side, &mut probe))?;
        for round in 0.. {
            let (low, high) = (near.position.min(far.position), near.position.max(far.position));
            if high - low == 1 {
                break;
            }
            let guess = zero(near, far).filter(|_| round < INTERPOLATIONS).unwrap_or(low.midpoint(high));
            let found = probe(guess.clamp(low + 1, high - 1));
            *if found.has_turned { &mut far } else { &mut near } = found;
        }
        Some(far.position)
    }

    /// Goes to one side in growing strides, and gives the last probe before the turn and the first after it.
    fn bracket(
        &self,
        mut near: Probe,
        side: i128,
        probe: &mut impl FnMut(i128) -> Probe,
    ) -> Option<[Probe; 2]> {
        let mut stride = 1;
        loop {
            let position =
                Some(self.clamp(near.position + side * stride)).filter(|&it| it != near.position)?;
            let far = probe(position);
            if far.has_turned {
                return Some([near, far]);
            }
            let ahead = zero(near, far).map(|zero| side * (zero - position) + 1).filter(|&ahead| ahead > 0);
            (near, stride) = (far, ahead.map_or(GALLOP * stride, |ahead| ahead.max(2 * stride)));
        }
    }

    fn clamp(&self, position: i128) -> i128 {
        position.clamp(self.range.low, self.range.high)
    }
}

/// Where the straight line through two probes has no gap.
fn zero(first: Probe, second: Probe) -> Option<i128> {
    let distance = (second.position - first.position) as f64 * first.gap / (first.gap - second.gap);
    (distance.abs() < 1e21).then(|| first.position + distance.round() as i128)
}
