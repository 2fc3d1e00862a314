//! The limits on what is made from a decision. The parser has those on the decision itself.

/// A limit that a request would pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Limit {
    /// [`MOST_TERMS`](crate::MOST_TERMS).
    #[error("the disjunctive normal form has more than 10,000 terms, which is the limit for a DNF")]
    DnfTerms,
    /// [`MOST_DNF_MUTANTS`](crate::MOST_DNF_MUTANTS).
    #[error("the disjunctive normal form has more than 30,000,000 mutants, which is the limit for a DNF")]
    DnfMutants,
    /// [`MOST_OPERAND_TERMS`](crate::MOST_OPERAND_TERMS).
    #[error("`operand-reference` would add more than 1,000,000 terms, which is the limit")]
    OperandTerms,
    /// [`MOST_POINTS`](crate::MOST_POINTS).
    #[error("`max-a` has more than 1,000,000 tests, which is the limit")]
    Points,
    /// The points of `max-a` have too large a decision diagram.
    #[error("`max-a` has too many tests to count; the limit is 1,000,000")]
    Uncountable,
    /// [`MOST_RANKED`](crate::explain::MOST_RANKED).
    #[error("there are more than 100,000 mutants, which is the limit for the hierarchy")]
    Hierarchy,
}

impl Limit {
    /// What to do instead.
    pub fn help(self) -> &'static str {
        match self {
            Self::DnfTerms | Self::DnfMutants => {
                "the default faults and strategy work on the decision as written, and need no DNF"
            }
            Self::OperandTerms => "leave that class out, or split the decision",
            Self::Points | Self::Uncountable => "`emis` detects the same `dnf` faults with far fewer",
            Self::Hierarchy => "choose fewer classes with --faults",
        }
    }
}
