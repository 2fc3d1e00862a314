//! Every exit status of the command.

/// How a run ended. Where several apply the greatest wins, so statuses combine with [`Ord::max`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Everything asked for was done. Findings, and a suite that is not proven minimal, leave it so.
    #[default]
    Done,
    /// The user's tests fall short: a survivor, a wrong outcome or a threshold missed.
    FallsShort,
    /// A mutant is undecided, or a decision got no result in time or could not be read from source.
    Incomplete,
    /// Bad usage, or an error or a limit in a specification or table.
    Error,
}

impl Status {
    /// The number that the process exits with.
    pub fn code(self) -> u8 {
        match self {
            Self::Done => 0,
            Self::FallsShort => 1,
            Self::Error => 2,
            Self::Incomplete => 3,
        }
    }

    /// This status if `applies`, and otherwise [`Status::Done`].
    pub fn when(self, applies: bool) -> Self {
        if applies { self } else { Self::Done }
    }
}
