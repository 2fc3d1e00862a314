//! How many mutants a decision has, apart from any tests.

use faultcut_logic::{Catalogue, Decision, FaultClass, FaultSet, MutantId, Run, Verdict};
use fixedbitset::FixedBitSet;
use serde::Serialize;

use super::{ClassTally, Tally, as_text};

/// Mutants are told apart only while their truth tables have at most this many bits between them.
const MOST_BITS: usize = 1 << 32;

/// Mutants by whether some input detects them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Detectability {
    /// The sum of the other three.
    pub total: usize,
    /// Those that some input detects.
    pub detectable: usize,
    /// Those that none does.
    pub equivalent: usize,
    /// Those that the solver could not settle.
    pub undecided: usize,
}

/// The mutants of one class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct ClassCounts {
    /// The class.
    #[serde(serialize_with = "as_text")]
    pub class: FaultClass,
    /// Its mutants.
    #[serde(flatten)]
    pub mutants: Detectability,
}

/// The mutants of one choice of faults.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct FaultCounts {
    /// The choice.
    #[serde(serialize_with = "as_text")]
    pub faults: FaultSet,
    /// All its mutants.
    pub mutants: Detectability,
    /// How many different functions the detectable ones are, if the domain is small enough to tell.
    pub distinct_functions: Option<usize>,
    /// Each class that has a mutant.
    pub classes: Vec<ClassCounts>,
}

impl From<Tally> for Detectability {
    fn from(Tally { total, detected, equivalent, survived, undecided }: Tally) -> Self {
        Self { total, detectable: detected + survived, equivalent, undecided }
    }
}

impl FaultCounts {
    pub(crate) fn new(catalogue: &Catalogue, verdicts: &[Verdict], functions: Option<&Functions>) -> Self {
        let classes = ClassTally::all(catalogue, verdicts);
        Self {
            faults: catalogue.faults,
            mutants: classes.iter().map(|class| class.mutants).sum::<Tally>().into(),
            distinct_functions: functions.map(|functions| functions.0.len()),
            classes: classes
                .iter()
                .map(|it| ClassCounts { class: it.class, mutants: it.mutants.into() })
                .collect(),
        }
    }
}

/// One detectable mutant for each function that any of them is.
pub(crate) struct Functions(Vec<MutantId>);

impl Functions {
    pub fn of(decision: &Decision, catalogue: &Catalogue) -> Option<Self> {
        let run = Run::whole_domain(decision, catalogue)?;
        (run.len() * catalogue.len() <= MOST_BITS).then(|| Self(run.distinct()))
    }

    /// How many of the functions the `detected` mutants are.
    pub fn count_among(&self, detected: &FixedBitSet) -> usize {
        self.0.iter().filter(|id| detected[id.index()]).count()
    }
}
