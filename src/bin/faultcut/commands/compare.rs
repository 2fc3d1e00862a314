//! `faultcut compare`.

use faultcut::{Problem, Status, compare};

use crate::args::{FaultArgs, Shared};
use crate::session::Session;

/// Show every strategy side by side: size, score and survivors
#[derive(clap::Args)]
#[command(after_help = "\
Each strategy is scored against general and dnf, and also against any other --faults than the default.
The strategies of the papers take only a decision that is one true/false formula.

Examples:
  faultcut compare -e 'a && !b && d || !c && d || e'
  faultcut compare brakes.spec --output strategies.html")]
pub struct Args {
    #[command(flatten)]
    faults: FaultArgs,
    #[command(flatten)]
    shared: Shared,
}

pub fn run(args: &Args) -> Result<Status, Problem> {
    let mut session = Session::open("compare", &args.shared, &args.faults)?;
    session.options.reasons = false;
    session.run(|layout, out, session| layout.comparison_writer(out, &session.batch.subjects), compare)
}
