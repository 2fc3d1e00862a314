//! Walks from a test to simpler ones on which the same conditions hold.

use faultcut_logic::{Input, InputId, Value};

use super::Walk;
use crate::budget::Meter;
use crate::theory::simple_values::{complexity, roundings};

/// The steps in which other inputs may make up for one that is rounded.
const STEPS: usize = 3;
/// The random starts in search of values that are on their steps.
const RESTARTS: usize = 400;

impl Walk<'_> {
    /// Makes every input simpler in `test`.
    pub fn simplify_all(&mut self, test: &mut [Value], meter: &mut Meter) {
        self.simplify(&Vec::from_iter((0..test.len()).map(InputId::new)), test, meter);
    }

    /// Makes `inputs` simpler in `test`, on which the walk's literals hold. They still do afterwards.
    pub fn simplify(&mut self, inputs: &[InputId], test: &mut [Value], meter: &mut Meter) {
        self.may_leave_step = false;
        meter.lend(meter.left() / 2, |meter| self.round(inputs, test, meter));
        let mut has_moved = false;
        for restart in 0..RESTARTS {
            if meter.is_spent() || !self.space.is_off_step(inputs, test) {
                break;
            }
            let mut trial = test.to_vec();
            for &input in inputs {
                // The first starts stay near the test, and the later ones ever less so.
                if self.rng.u32(..RESTARTS as u32) <= restart as u32 + 32 {
                    trial[input.index()] = self.random(input);
                } else if self.space.is_off_step(&[input], test) {
                    let line = self.line(input, false);
                    trial[input.index()] = line.value(line.position(test[input.index()]));
                }
            }
            has_moved |= self.improve(test, trial, 2 * STEPS, meter);
        }
        if has_moved {
            self.round(inputs, test, meter);
        }
    }

    /// Rounds one input at a time, for as long as that gains anything.
    fn round(&mut self, inputs: &[InputId], test: &mut [Value], meter: &mut Meter) {
        // Most inputs can be rounded by themselves, which is much cheaper to find out.
        for steps in [0, STEPS] {
            while inputs.iter().filter(|&&input| self.round_one(input, test, steps, meter)).count() > 0 {}
        }
        self.held = None;
    }

    fn round_one(&mut self, input: InputId, test: &mut [Value], steps: usize, meter: &mut Meter) -> bool {
        let (ty, own) = (&self.space.decision.inputs[input.index()].ty, test[input.index()]);
        let before = complexity(own, ty);
        let candidates = if before == 0 || meter.is_spent() { Vec::new() } else { roundings(own, ty) };
        meter.spend(1000 * candidates.len());
        self.held = Some(input);
        candidates.into_iter().filter(|&value| complexity(value, ty) < before).any(|value| {
            let mut trial = test.to_vec();
            trial[input.index()] = value;
            !meter.is_spent() && self.improve(test, trial, steps, meter)
        })
    }

    /// Walks from `trial`, and takes the end in place of `test` if it serves and is simpler.
    fn improve(
        &mut self,
        test: &mut [Value],
        mut trial: Vec<Value>,
        steps: usize,
        meter: &mut Meter,
    ) -> bool {
        let gain = |((old, new), input): ((&Value, &Value), &Input)| match old == new {
            true => 0,
            false => i64::from(complexity(*old, &input.ty)) - i64::from(complexity(*new, &input.ty)),
        };
        let is_better = self.reach(&self.goal.lits.clone(), &mut trial, steps, meter)
            && test.iter().zip(&trial).zip(&self.space.decision.inputs).map(gain).sum::<i64>() > 0;
        if is_better {
            test.copy_from_slice(&trial);
        }
        is_better
    }
}
