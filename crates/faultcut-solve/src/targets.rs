//! From a catalogue's mutants to objectives, and from a survey of those back to verdicts.
//!
//! A family's members need no gates. `c && d` is detected where `c` decides and is true and `d` is false;
//! `c || d` where `c` decides and is false and `d` is true; and `d` alone in either place (Okun's Theorem 3).

use faultcut_logic::{Catalogue, Certificate, Family, Insertion, Literal, MutantId, Verdict};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::circuit::Lit;
use crate::conditions::{Showing, literal};
use crate::objective::{Objective, Objectives};
use crate::prover::Prover;
use crate::survey::Survey;

/// What it takes to detect a catalogue's mutants.
pub struct Targets {
    /// For each mutant: `Survived` if some input detects it, else `Equivalent` or `Undecided`.
    pub verdicts: Vec<Verdict>,
    /// Possible objectives. A suite meets them all exactly when it detects every mutant that `Survived`
    /// here and was not detected before.
    pub objectives: Objectives,
    /// The mutants that have a condition of their own.
    explicit: Vec<(MutantId, Lit)>,
    survey: Survey,
    showing: Showing,
}

/// The two ways in which a family's member can show, either of which may be absent.
fn ways(
    prover: &Prover,
    showing: Showing,
    family: &Family,
) -> impl Fn(Literal) -> Option<[Option<Objective>; 2]> {
    let [is_false, is_true] = prover.conditions.influence_shown(showing, family.tree, family.site).decides;
    move |other| {
        let raised = Objective { guard: is_false, signal: literal(other) };
        let lowered = Objective { guard: is_true, signal: !literal(other) };
        let ways = [
            (family.insertion != Insertion::And).then_some(raised),
            (family.insertion != Insertion::Or).then_some(lowered),
        ];
        (prover.conditions.trap(family.tree, other.atom) == Lit::FALSE).then_some(ways)
    }
}

impl Targets {
    /// Settles every mutant of `catalogue`, the prover's. Those in `detected` get no objective.
    pub fn new(prover: &mut Prover, catalogue: &Catalogue, detected: Option<&FixedBitSet>) -> Self {
        Self::shown(Showing::Anyhow, prover, catalogue, detected)
    }

    /// Objectives that ask more than [`Self::objectives`], if they differ: a mutant that can give the other
    /// result must, since a trap such as an overflow may pass unseen in the real program.
    pub(crate) fn preferring_results(
        &self,
        prover: &mut Prover,
        catalogue: &Catalogue,
        detected: Option<&FixedBitSet>,
    ) -> Option<Objectives> {
        if !prover.conditions.has_traps() {
            return None;
        }
        let Self { verdicts, mut objectives, .. } =
            Self::shown(Showing::InResult, prover, catalogue, detected);
        let mut done = detected.cloned().unwrap_or_else(|| FixedBitSet::with_capacity(verdicts.len()));
        done.extend((0..verdicts.len()).filter(|&id| verdicts[id] == Verdict::Survived));
        Self::new(prover, catalogue, Some(&done))
            .objectives
            .iter()
            .for_each(|by_trap| objectives.insert(by_trap));
        (objectives != self.objectives).then_some(objectives)
    }

    fn shown(
        showing: Showing,
        prover: &mut Prover,
        catalogue: &Catalogue,
        detected: Option<&FixedBitSet>,
    ) -> Self {
        let mut targets = Self {
            showing,
            verdicts: vec![Verdict::Equivalent; catalogue.len()],
            objectives: Objectives::default(),
            explicit: Vec::new(),
            survey: Survey::default(),
        };
        let is_wanted = |id: MutantId| detected.is_none_or(|detected| !detected[id.index()]);
        let mut explicit: Vec<MutantId> = (0..catalogue.singles.len()).map(MutantId::new).collect();
        prover.survey(&family_objectives(prover, showing, catalogue), &mut targets.survey);
        // `Instead` goes last, to find what the other two have already asked for.
        for instead in [false, true] {
            for family in
                catalogue.families.iter().filter(|family| (family.insertion == Insertion::Instead) == instead)
            {
                targets.add_family(prover, catalogue, family, is_wanted, &mut explicit);
            }
        }
        targets.add_explicit(prover, catalogue, &explicit, is_wanted);
        targets
    }

    fn add_family(
        &mut self,
        prover: &Prover,
        catalogue: &Catalogue,
        family: &Family,
        is_wanted: impl Fn(MutantId) -> bool,
        explicit: &mut Vec<MutantId>,
    ) {
        let ways = ways(prover, self.showing, family);
        for (id, other) in catalogue.members(family) {
            let Some(ways) = ways(other) else {
                explicit.push(id);
                continue;
            };
            let mut open = ways.into_iter().flatten().filter(|&way| !self.survey.rules_out(way));
            match (open.next(), open.next()) {
                (None, _) => {}
                (Some(way), None) => self.settle(id, way, is_wanted(id)),
                (Some(one), Some(other))
                    if self.objectives.contains(one) || self.objectives.contains(other) =>
                {
                    self.verdicts[id.index()] = Verdict::Survived;
                }
                (Some(_), Some(_)) => explicit.push(id),
            }
        }
    }

    fn add_explicit(
        &mut self,
        prover: &mut Prover,
        catalogue: &Catalogue,
        ids: &[MutantId],
        is_wanted: impl Fn(MutantId) -> bool,
    ) {
        let explicit: Vec<_> = ids
            .iter()
            .map(|&id| (id, prover.conditions.detection_shown(self.showing, &catalogue.get(id))))
            .collect();
        prover.survey(
            &explicit.iter().map(|&(_, lit)| lit).filter(|&lit| lit != Lit::FALSE).collect(),
            &mut self.survey,
        );
        explicit.iter().for_each(|&(id, lit)| self.settle(id, lit.into(), is_wanted(id)));
        self.explicit = explicit;
    }

    /// The certificate with each objective named by a mutant that is detected exactly where it is met.
    pub fn name(
        &self,
        prover: &Prover,
        catalogue: &Catalogue,
        certificate: Certificate<Objective>,
    ) -> Certificate<MutantId> {
        let objectives = certificate.pieces.iter().flat_map(|piece| &piece.objectives);
        let mut names: FxHashMap<Objective, Option<MutantId>> =
            objectives.map(|&objective| (objective, None)).collect();
        let mut offer =
            |id, objective| _ = names.entry(objective).and_modify(|name| _ = name.get_or_insert(id));
        self.explicit.iter().for_each(|&(id, lit)| offer(id, lit.into()));
        for family in &catalogue.families {
            let ways = ways(prover, self.showing, family);
            for (id, other) in catalogue.members(family) {
                let mut open =
                    ways(other).into_iter().flatten().flatten().filter(|&way| !self.survey.rules_out(way));
                if let (Some(way), None) = (open.next(), open.next()) {
                    offer(id, way);
                }
            }
        }
        certificate.map(|objective| names[&objective].expect("every objective came from a mutant"))
    }

    /// Records a mutant that is detected exactly where `objective` is met.
    fn settle(&mut self, id: MutantId, objective: Objective, is_wanted: bool) {
        if self.survey.possible.contains(objective) {
            self.verdicts[id.index()] = Verdict::Survived;
            if is_wanted {
                self.objectives.insert(objective);
            }
        } else if self.survey.unknown.contains(objective) {
            self.verdicts[id.index()] = Verdict::Undecided;
        }
    }
}

fn family_objectives(prover: &Prover, showing: Showing, catalogue: &Catalogue) -> Objectives {
    let mut objectives = Objectives::default();
    for family in &catalogue.families {
        let ways = ways(prover, showing, family);
        for side in 0..2 {
            let mut ways = catalogue.members(family).filter_map(|(_, other)| ways(other)?[side]).peekable();
            if let Some(&Objective { guard, .. }) = ways.peek() {
                objectives.extend_row(guard, ways.map(|way| way.signal));
            }
        }
    }
    objectives
}
