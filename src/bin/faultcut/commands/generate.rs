//! `faultcut generate`.

use faultcut::write::{Format, Harness};
use faultcut::{Options, Problem, Status, generate};

use crate::args::{FaultArgs, Shared};
use crate::session::Session;

/// Generate the fewest tests that detect every fault
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  faultcut generate -e 'armed && (speed > 250 || manual)'
  faultcut generate brakes.spec --output tests.xlsx
  faultcut generate src/ --min-clauses 2
  faultcut generate brakes.spec --decision 'REQ-12*' --reasons")]
pub struct Args {
    /// Also put the two ends of each declared range into the suite
    #[arg(long)]
    boundaries: bool,
    /// Show, for each test, a fault that only it detects (JSON and workbooks always do)
    #[arg(long)]
    reasons: bool,
    /// Show each clause's truth value beside the inputs
    #[arg(long)]
    clauses: bool,
    /// For a folder, show every decision's tests and not the summary
    #[arg(long, help_heading = "Source code")]
    tables: bool,
    /// The function that c, rust and pytest tests call: f, f_{name} or f(b, a) [default: the decision's name]
    #[arg(long, value_name = "NAME", help_heading = "Output")]
    function: Option<String>,
    /// A header or module that declares the function (repeatable)
    #[arg(long, value_name = "MODULE", help_heading = "Output")]
    import: Vec<String>,
    #[command(flatten)]
    faults: FaultArgs,
    #[command(flatten)]
    shared: Shared,
}

pub fn run(args: &Args) -> Result<Status, Problem> {
    let mut session = Session::open("generate", &args.shared, &args.faults.mutant)?;
    let options = Options {
        reasons: args.reasons || matches!(session.layout.format, Format::Json | Format::Xlsx),
        clause_values: args.clauses,
        boundaries: args.boundaries,
        ..session.options(&args.faults)
    };
    session.layout.harness = Harness { function: args.function.clone(), imports: args.import.clone() };
    session.layout.overview.take_if(|_| args.tables);
    session.catch_interrupt();
    session.run(
        |layout, out, subjects| layout.suite_writer(out, subjects),
        |subject| generate(subject, &options),
    )
}
