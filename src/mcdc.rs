//! MC/DC in reports: the pairs of a generated suite, and what the user's rows lack in each form.

use faultcut_logic::{Decision, Pairing, Pairs, Value};
use faultcut_solve::{Completion, complete_mcdc};
use rustc_hash::FxHashSet;

use crate::report::{McdcReport, MissingTest, SuiteReport};
use crate::trial::Tried;
use crate::{Options, Problem};

/// The positions of the rows that can be part of a pair. An open row is costly, so only its first copy is.
fn sound(rows: &[Tried]) -> Vec<usize> {
    let mut seen = FxHashSet::default();
    let is_sound =
        |&at: &usize| rows[at].earns() && (!rows[at].is_open() || seen.insert(Tried::key(&rows[at].given)));
    (0..rows.len()).filter(is_sound).collect()
}

/// The values of the rows that can be part of a pair.
pub(crate) fn sound_rows(rows: &[Tried]) -> Vec<&[Option<Value>]> {
    sound(rows).into_iter().map(|at| &rows[at].given.values[..]).collect()
}

/// Adds `pairs` to `report`, whose tests are all of `rows` and then the new ones.
pub(crate) fn add_pairs(report: &mut SuiteReport, decision: &Decision, rows: &[Tried], pairs: Option<Pairs>) {
    let Some(pairs) = pairs else { return };
    let mcdc = McdcReport::new(decision, among_all(pairs, rows), &report.tests, Vec::new());
    report.minimal &= mcdc.undecided == 0;
    report.mcdc.push(mcdc);
}

/// Adds to `report`, whose tests are `rows`, their coverage in each form.
pub(crate) fn add_coverage(
    report: &mut SuiteReport,
    decision: &Decision,
    rows: &[Tried],
    options: &Options,
) -> Result<(), Problem> {
    let completions = complete_mcdc(decision, &sound_rows(rows), &options.budget);
    for Completion { pairs, tests, .. } in completions.map_err(|error| Problem::of_solver(error, decision))? {
        let missing = tests.into_iter().zip(1..).map(|(test, number)| MissingTest {
            id: format!("{} {number}", pairs.form),
            inputs: report.head.point(test.values),
            expected: test.expected,
        });
        let missing = missing.collect();
        report.mcdc.push(McdcReport::new(decision, among_all(pairs, rows), &report.tests, missing));
    }
    Ok(())
}

/// `pairs`, which count only the sound ones of `rows` before the new tests, made to count them all.
fn among_all(mut pairs: Pairs, rows: &[Tried]) -> Pairs {
    let sound = sound(rows);
    for pairing in &mut pairs.clauses {
        if let Pairing::Pair(pair) = pairing {
            *pair = pair.map(|test| sound.get(test).copied().unwrap_or(test + rows.len() - sound.len()));
        }
    }
    pairs
}
