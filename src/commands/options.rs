//! What is asked of a decision's suite, and of the report on it.

use std::sync::Arc;

use faultcut_logic::{FaultSet, McdcForm};
use faultcut_solve::{Budget, Strategy};

use crate::input::Waivers;
use crate::report::Detail;

/// The choices that the commands share. The default is the command line's.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The fault classes.
    pub faults: FaultSet,
    /// A strategy of the literature, whose tests are then only scored against `faults`; the command line makes
    /// those `dnf` by default. Without one, the suite is the smallest that is complete.
    pub strategy: Option<Strategy>,
    /// The form of MC/DC in which each clause must have its pair too, if it can.
    pub mcdc: Option<McdcForm>,
    /// How hard to search, and what may end the search early.
    pub budget: Budget,
    /// Whether the suite must also try the two ends of each written range, and each value of an enum where it decides.
    pub boundaries: bool,
    /// Whether to report, for each test, the faults that only it detects.
    pub reasons: bool,
    /// How many of those may be listed for one decision. Each test lists its first three in any case.
    pub room_for_reasons: usize,
    /// Whether to report each clause's truth value on each test.
    pub clause_values: bool,
    /// The percentage that is a good enough score. Without it, no mutant may survive.
    pub min_score: Option<f64>,
    /// The survivors that a score excuses.
    pub waivers: Arc<Waivers>,
}

impl Options {
    pub(super) fn detail(&self) -> Detail {
        Detail { reasons: self.reasons.then_some(self.room_for_reasons), clause_values: self.clause_values }
    }
}
