//! `faultcut diagnose`.

use std::path::PathBuf;

use faultcut::{Problem, Status, diagnose};

use crate::args::{FaultArgs, Shared};
use crate::output::protect;
use crate::session::Session;
use crate::user_tests;

/// Find the single faults that explain a failing run
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  faultcut diagnose brakes.spec --tests results.csv")]
pub struct Args {
    #[command(flatten)]
    shared: Shared,
    #[command(flatten)]
    faults: FaultArgs,
    /// The run: a table of tests with a column `actual` (the outcome, pass, fail or trap) or `actual NAME` for each output
    #[arg(short, long, value_name = "RESULTS")]
    tests: PathBuf,
}

pub fn run(args: &Args) -> Result<Status, Problem> {
    protect(&args.tests, args.shared.output.as_deref())?;
    let mut session = Session::open("diagnose", &args.shared, &args.faults)?;
    let tests = user_tests::load(&mut session, &args.tests)?;
    tests.check_has_outcomes()?;
    session.run(|layout, out, _| layout.writer(out), |subject, options| diagnose(subject, &tests, options))
}
