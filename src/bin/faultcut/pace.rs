//! Shares a time limit among decisions, so that the first few do not use it all up.
//!
//! Each gets a part of the time that is left, by its size. One that has no suite by then starts over at the
//! least effort, with half of what is left.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use faultcut::{Effort, Options, Problem, Status, Subject};

use crate::session::{Session, weight};

/// The largest part of the time left that a decision gets while others have not started.
const MOST_WHILE_OTHERS_WAIT: f64 = 0.6;

pub struct Pace {
    jobs: usize,
    /// The weight of the decisions that have not started.
    waiting: AtomicUsize,
}

impl Pace {
    pub fn new(session: &Session) -> Self {
        Self { jobs: session.jobs(), waiting: session.subjects.iter().map(weight).sum::<usize>().into() }
    }

    /// Runs `work` on `subject` with `options` cut down to its share of the time.
    pub fn run<R>(
        &self,
        subject: &Subject,
        options: &Options,
        work: impl Fn(&Options) -> Result<R, Problem>,
    ) -> Result<R, Problem> {
        let Some(deadline) = options.budget.stop.deadline else { return work(options) };
        let waiting = self.waiting.fetch_sub(weight(subject), Ordering::Relaxed);
        let most = if waiting > weight(subject) { MOST_WHILE_OTHERS_WAIT } else { 1.0 };
        let share = (self.jobs as f64 * weight(subject) as f64 / waiting as f64).min(most);
        let within = |share: f64, effort| {
            let (now, mut options) = (Instant::now(), options.clone());
            options.budget.effort = effort;
            options.budget.stop.deadline = Some(now + deadline.saturating_duration_since(now).mul_f64(share));
            work(&options)
        };
        match within(share, options.budget.effort) {
            Err(problem) if problem.status == Status::Incomplete && !options.budget.stop.is_due() => {
                within(share.max(0.5), Effort::Quick)
            }
            first => first,
        }
    }
}
