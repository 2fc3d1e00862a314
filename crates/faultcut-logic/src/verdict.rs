//! What is known of a mutant once a suite has been run against it.

/// What is known of a mutant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// On some test of the suite it gives the other result, or traps.
    Detected,
    /// Some input in the domain detects it, but no test of the suite does.
    Survived,
    /// No input in the domain detects it.
    Equivalent,
    /// No test detects it, and the solver's budget ran out before it showed whether any input does.
    Undecided,
}
