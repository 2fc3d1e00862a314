//! `faultcut score`.

use std::path::PathBuf;
use std::sync::Arc;

use faultcut::write::Format;
use faultcut::{FaultSet, McdcForm, Problem, Status, Waivers, display_name, read_file, score};

use crate::args::{FaultArgs, Shared, mcdc_form};
use crate::output::{destination, protect};
use crate::session::Session;
use crate::user_tests;

/// Score your own tests, and show what they miss
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  faultcut score brakes.spec --tests tests.xlsx
  faultcut score -e 'a && b' --tests tests.csv --min-score 90
  faultcut score brakes.spec --tests tests.csv --waivers waivers.toml --output report.html")]
pub struct Args {
    #[command(flatten)]
    shared: Shared,
    #[command(flatten)]
    faults: FaultArgs,
    /// Your tests: CSV, TSV, a workbook, Markdown, Gherkin or faultcut's JSON, with a column for each input and output
    #[arg(short, long, value_name = "TESTS")]
    tests: PathBuf,
    /// Succeed if every decision scores at least this (with no faults, in MC/DC); without it, no fault may survive
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    min_score: Option<f64>,
    /// Also fail if a clause lacks a pair that it could have in this form of MC/DC
    #[arg(long, value_name = "FORM", value_parser = mcdc_form())]
    mcdc: Option<McdcForm>,
    /// Excuse the survivors that this file justifies; --format waivers writes entries to fill in
    #[arg(long, value_name = "FILE")]
    waivers: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<Status, Problem> {
    protect(&args.tests, args.shared.output.as_deref())?;
    let has_no_faults = args.faults.faults == Some(FaultSet::NONE) && args.faults.mutant.is_empty();
    if has_no_faults && args.min_score.is_some() && args.mcdc.is_none() {
        return Err(Problem::new("with no faults there is no score to hold against --min-score")
            .help("choose some --faults, or add --mcdc FORM to hold the share of clauses with a pair"));
    }
    let mut session = Session::open("score", &args.shared, &args.faults)?;
    (session.options.min_score, session.options.mcdc) = (args.min_score, args.mcdc);
    let tests = user_tests::load(&mut session, &args.tests)?;
    let output = destination(args.shared.output.as_deref());
    if let Some(path) = output.filter(|path| session.layout.format == Format::Waivers && path.is_file()) {
        // A file that is not one of waivers is backed up like any other.
        let earlier =
            Waivers::read(&read_file(path)?, &display_name(path)).ok().filter(Waivers::can_be_extended);
        earlier.iter().for_each(|_| session.repeat(path));
        session.layout.earlier_waivers = earlier;
    }
    if let Some(path) = &args.waivers {
        protect(path, output.filter(|_| session.layout.earlier_waivers.is_none()))?;
        session.options.waivers =
            Arc::new(session.batch.read_waivers(&read_file(path)?, &display_name(path))?);
    }
    session.run(
        |layout, out, session| layout.score_writer(out, &session.batch.subjects),
        |subject, options| score(subject, &tests, options),
    )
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
