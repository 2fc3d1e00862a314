//! Waivers: the user's justifications for survivors that no test will detect.
//!
//! A fault's id is a position in its decision, so after an edit it may name another fault. Each waiver therefore
//! carries a fingerprint of the fault and of all that gives the decision its meaning, and counts only while it fits.

use std::collections::BTreeMap;

use faultcut_logic::{Catalogue, Decision, Lines, MutantId, MutantLabel, Verdict};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::Deserialize;
use toml::Spanned;

use crate::Problem;
use crate::input::Fingerprints;
use crate::input::text::specification_text;

/// The waivers of one file. The default has none.
#[derive(Clone, Debug, Default)]
pub struct Waivers {
    file: String,
    /// The file as it stands, with its comments.
    pub(crate) text: String,
    /// Each decision's waivers, with their lines.
    by_decision: IndexMap<String, Vec<(Waiver, usize)>, FxBuildHasher>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    waiver: Vec<Spanned<Waiver>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Waiver {
    decision: String,
    fault: String,
    fingerprint: Option<String>,
    #[serde(default)]
    justification: String,
}

/// What came of one decision's waivers.
#[derive(Default)]
pub(crate) struct CheckedWaivers {
    /// The justification of each survivor that is excused.
    pub waived: BTreeMap<MutantId, String>,
    pub refused: Vec<Problem>,
}

impl Waivers {
    /// Reads the TOML in `bytes`, which came from `file`.
    pub fn read(bytes: &[u8], file: &str) -> Result<Self, Problem> {
        let text = specification_text(bytes, file)?;
        let lines = Lines::new(&text);
        let File { waiver } = toml::from_str(&text).map_err(|error: toml::de::Error| {
            Problem::new(format!("this is not a file of waivers: {}", error.message()))
                .help("`faultcut score --format waivers` writes one to fill in")
                .at(file, error.span().map(|span| lines.at(span.start)))
        })?;
        let mut waivers = Self { file: file.to_owned(), text: text.to_string(), ..Self::default() };
        for entry in waiver {
            let (line, waiver) = (lines.at(entry.span().start), entry.into_inner());
            waivers.by_decision.entry(waiver.decision.clone()).or_default().push((waiver, line));
        }
        Ok(waivers)
    }

    /// Whether entries can be added after the file's text, with nothing lost.
    pub fn can_be_extended(&self) -> bool {
        let extended = format!("{}\n[[waiver]]", self.text);
        !self.text.contains(char::REPLACEMENT_CHARACTER) && extended.parse::<toml::Table>().is_ok()
    }

    /// Whether there is an entry, justified or not, for the fault of `decision` that has this fingerprint.
    pub(crate) fn has(&self, decision: &str, fingerprint: &str) -> bool {
        let mut prints =
            self.by_decision.get(decision).into_iter().flatten().flat_map(|(it, _)| &it.fingerprint);
        prints.any(|its| its.eq_ignore_ascii_case(fingerprint))
    }

    /// An error for each waiver whose decision does not exist.
    pub(crate) fn strays(&self, exists: impl Fn(&str) -> bool) -> Vec<Problem> {
        let strays = self.by_decision.iter().filter(|(name, _)| !exists(name)).flat_map(|(_, all)| all);
        let problem = |(waiver, line): &(Waiver, usize)| {
            Problem::new(format!("this waiver is for `{}`, but there is no such decision", waiver.decision))
                .help("correct the name, or delete the waiver")
                .at(&self.file, Some(*line))
        };
        strays.map(problem).collect()
    }

    /// Holds the waivers of `decision` against the `verdicts` that the user's tests earn.
    pub(crate) fn check(
        &self,
        decision: &Decision,
        catalogue: &Catalogue,
        verdicts: &[Verdict],
    ) -> CheckedWaivers {
        let mut checked = CheckedWaivers::default();
        let Some(waivers) = self.by_decision.get(&decision.name) else { return checked };
        let fingerprints = Fingerprints::new(decision);
        for (waiver, line) in waivers {
            let outcome = waiver.find(catalogue).and_then(|id| {
                let change = catalogue.change(decision, id).to_string();
                let fingerprint = fingerprints.of(&catalogue.label(id), &change);
                waiver.check(&change, &fingerprint, verdicts[id.index()])?;
                if checked.waived.contains_key(&id) {
                    return Err(waiver.refusal("repeats an earlier one").help("delete one of them"));
                }
                checked.waived.insert(id, waiver.justification.trim().into());
                Ok(())
            });
            let placed = |problem: Problem| Problem {
                decision: Some(decision.name.clone()),
                ..problem.at(&self.file, Some(*line))
            };
            checked.refused.extend(outcome.err().map(placed));
        }
        checked
    }
}

impl Waiver {
    fn refusal(&self, reason: &str) -> Problem {
        Problem::new(format!("the waiver for {} {reason}", self.fault))
    }

    fn find(&self, catalogue: &Catalogue) -> Result<MutantId, Problem> {
        let label = self.fault.parse::<MutantLabel>().map_err(|error| Problem::new(error.to_string()))?;
        catalogue.find(&label).ok_or_else(|| {
            self.refusal("matches no fault").help("delete it, or check that --faults has its class")
        })
    }

    fn check(&self, change: &str, fingerprint: &str, verdict: Verdict) -> Result<(), Problem> {
        let is_outdated = self.fingerprint.as_ref().is_some_and(|its| !its.eq_ignore_ascii_case(fingerprint));
        let renewal = format!(
            "the id stands for {change}; if the justification holds for that, write fingerprint = \"{fingerprint}\""
        );
        let (reason, help) = match verdict {
            Verdict::Survived if is_outdated => ("is stale: the decision has changed", renewal.as_str()),
            _ if is_outdated => {
                ("is stale: the decision has changed, and no survivor has that id", "delete it")
            }
            Verdict::Detected => ("is stale: a test detects the fault", "delete it"),
            Verdict::Equivalent => ("is stale: the fault is equivalent", "delete it"),
            Verdict::Undecided => ("is for an undecided fault", "only a survivor can be waived"),
            Verdict::Survived if self.fingerprint.is_none() => ("has no fingerprint", renewal.as_str()),
            Verdict::Survived if self.justification.trim().is_empty() => {
                ("has no justification", "say why the fault needs no test, or delete the waiver")
            }
            Verdict::Survived => return Ok(()),
        };
        Err(self.refusal(reason).help(help))
    }
}
