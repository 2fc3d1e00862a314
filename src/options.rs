//! What is asked of a decision's suite, and of the report on it.

use faultcut_logic::FaultSet;
use faultcut_solve::Budget;

/// The choices that the commands share. The default is the command line's.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The fault classes.
    pub faults: FaultSet,
    /// How hard to search, and what may end the search early.
    pub budget: Budget,
    /// Whether the suite must also hold the two ends of each written range.
    pub boundaries: bool,
    /// Whether to report, for each test, the faults that only it detects.
    pub reasons: bool,
    /// Whether to report each clause's truth value on each test.
    pub clause_values: bool,
}
