//! Values for all of a component's nonlinear inputs together, drawn from their pools.
//!
//! The tuples come in shells: first all that use only the first `k` places of each pool, then those that
//! need place `k + 1`. So the simple ones come first, and every tuple comes in the end.

use fastrand::Rng;
use faultcut_logic::Value;

use super::value_pool::ValuePool;
use crate::bits::below;
use crate::theory::evaluate::ComponentEvaluator;

/// The most tuples that are ever tried: every choice of three small integers, and then some.
pub const MOST_SAMPLES: usize = 300_000;
/// With more inputs the shells stay shallow, so every other tuple is random.
const MOST_IN_SHELLS: usize = 3;

pub struct Tuples<'c> {
    inputs: &'c [usize],
    pools: Vec<ValuePool>,
    /// The next tuple of the shells, as a place in each pool.
    places: Option<Vec<usize>>,
    shell: usize,
    /// The first input whose place is `shell`.
    lead: usize,
    drawn: usize,
    rng: Rng,
}

impl<'c> Tuples<'c> {
    pub fn new(evaluator: &mut ComponentEvaluator<'c>) -> Self {
        let inputs = &evaluator.theory.nonlinear_inputs;
        let pools = inputs.iter().map(|&input| ValuePool::new(evaluator, input)).collect();
        let places = Some(vec![0; inputs.len()]);
        Self { inputs, pools, places, shell: 0, lead: 0, drawn: 0, rng: Rng::with_seed(1) }
    }

    /// How many tuples there are, if they stand for every value of the inputs and are few enough to try.
    pub fn exact_count(&self) -> Option<usize> {
        let times = |count: usize, pool: &ValuePool| count.checked_mul(pool.len()).filter(|_| pool.exact);
        self.pools.iter().try_fold(1, times).filter(|&count| count <= MOST_SAMPLES)
    }

    /// Whether the shells have given every tuple.
    pub fn is_spent(&self) -> bool {
        self.places.is_none()
    }

    /// Puts the next tuple in `values`, or a random one if there is no next.
    pub fn draw(&mut self, values: &mut [Value]) {
        self.drawn += 1;
        let is_random =
            self.pools.len() > MOST_IN_SHELLS && self.drawn.is_multiple_of(2) && self.exact_count().is_none();
        while !is_random && let Some(places) = self.places.take() {
            let mut tuple = self.inputs.iter().zip(&self.pools).zip(&places);
            let is_new = tuple
                .all(|((&input, pool), &place)| pool.get(place).map(|value| values[input] = value).is_some());
            self.places = self.after(places);
            if is_new {
                return;
            }
        }
        for (&input, pool) in self.inputs.iter().zip(&self.pools) {
            let depth = 1 + below(pool.len(), &mut self.rng);
            values[input] = pool.get(below(depth, &mut self.rng)).unwrap_or(values[input]);
        }
    }

    fn after(&mut self, mut places: Vec<usize>) -> Option<Vec<usize>> {
        for at in (0..places.len()).filter(|&at| at != self.lead) {
            places[at] += 1;
            if places[at] < self.pools[at].len().min(self.shell + usize::from(at > self.lead)) {
                return Some(places);
            }
            places[at] = 0;
        }
        let reaches =
            |shell: usize, from: usize| (from..self.pools.len()).find(|&at| self.pools[at].len() > shell);
        let same =
            reaches(self.shell, self.lead + 1).filter(|_| self.shell > 0).map(|lead| (self.shell, lead));
        (self.shell, self.lead) = same.or_else(|| Some((self.shell + 1, reaches(self.shell + 1, 0)?)))?;
        places.fill(0);
        places[self.lead] = self.shell;
        Some(places)
    }
}
