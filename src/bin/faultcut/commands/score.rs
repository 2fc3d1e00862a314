//! `faultcut score`.

use std::path::PathBuf;

use faultcut::{McdcForm, Options, Problem, Status, score};

use crate::args::{FaultArgs, MCDC_FORMS, Named, Shared, one_of};
use crate::session::{Session, protect};
use crate::user_tests::Tests;

/// Score your own tests, and show what they miss
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  faultcut score brakes.spec --tests tests.xlsx
  faultcut score -e 'a && b' --tests tests.csv --min-score 90")]
pub struct Args {
    #[command(flatten)]
    shared: Shared,
    #[command(flatten)]
    faults: FaultArgs,
    /// Your tests: CSV, TSV, an Excel workbook or faultcut's JSON, with a column for each input
    #[arg(short, long, value_name = "TESTS")]
    tests: PathBuf,
    /// Succeed if every decision scores at least this; without it, no fault may survive
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    min_score: Option<f64>,
    /// Also fail if a clause lacks a pair that it could have in this form of MC/DC
    #[arg(long, value_name = "FORM", value_parser = one_of(MCDC_FORMS))]
    mcdc: Option<Named<McdcForm>>,
}

pub fn run(args: &Args) -> Result<Status, Problem> {
    protect(&args.shared, &args.tests)?;
    let mut session = Session::open("score", &args.shared, &args.faults.mutant)?;
    session.record("mcdc", args.mcdc.map_or("", |(name, _)| name));
    let options = Options { min_score: args.min_score, mcdc: args.mcdc.map(|(_, form)| form), ..session.options(&args.faults) };
    args.min_score.into_iter().for_each(|least| session.record("min-score", least));
    let tests = Tests::load(&mut session, &args.tests)?;
    session.report(|subject| score(subject, &tests.table, &options))
}

/// A gate of `0.9` that was meant as 90% would let anything through, so it needs its sign.
fn percentage(text: &str) -> Result<f64, &'static str> {
    match text.trim_end_matches('%').parse() {
        Ok(number) if 0.0 < number && number < 1.0 && !text.ends_with('%') => {
            Err("this is a percentage: write 90 for nine in ten, or add % if you mean less than 1%")
        }
        Ok(number) if (0.0..=100.0).contains(&number) => Ok(number),
        _ => Err("give a percentage from 0 to 100"),
    }
}
