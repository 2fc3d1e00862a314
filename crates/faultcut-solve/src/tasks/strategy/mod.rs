//! The strategies of the literature on testing a DNF. Each is a choice of objectives for the one engine,
//! which meets them with as few points as it can; `max-a` lists its points instead.

mod max_a;
mod mumcut;
mod point_sets;

use std::fmt;

use faultcut_logic::{Catalogue, Decision, KillMatrix, Suite};

pub use point_sets::{PointSet, PointSets};

use super::findings::prove_findings;
use super::generate::with_results;
use crate::budget::Budget;
use crate::circuit::{Lit, Point, signal};
use crate::detection::{Abstraction, MutantObjectives, Objective, Objectives, Prover};
use crate::error::SolveError;
use crate::minimize::minimize;
use point_sets::TermSets;

/// A way to pick tests from the unique true points and near false points of a DNF.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Strategy {
    /// Weyuker, Goradia and Singh's basic meaningful impact strategy: a point of each set.
    Bmis,
    /// Kobayashi, Tsuchiya and Kikuno's extension of it, which detects every fault of the preset `dnf`.
    Emis,
    /// Every value of the atoms outside the term in each set, and for each literal a pair that differs in it.
    Mumcut,
    /// Every point of every set.
    MaxA,
}

impl Strategy {
    /// All four, from the fewest tests to the most.
    pub const ALL: [Self; 4] = [Self::Bmis, Self::Emis, Self::Mumcut, Self::MaxA];

    /// The name in `--strategy`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Bmis => "bmis",
            Self::Emis => "emis",
            Self::Mumcut => "mumcut",
            Self::MaxA => "max-a",
        }
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The tests that a strategy picks.
#[derive(Clone, Debug)]
pub struct Picked {
    /// The tests, in the order of their sets, and what they detect. It has no bound.
    pub suite: Suite,
    /// For each test, the sets that it is in.
    pub sets: Vec<Vec<PointSet>>,
    /// How many of the strategy's demands the solver could neither meet nor rule out.
    pub unsettled: usize,
}

/// The tests of `strategy`, scored against `catalogue`, which must have the decision's DNF.
pub fn pick(
    decision: &Decision,
    catalogue: &Catalogue,
    strategy: Strategy,
    budget: &Budget,
) -> Result<Picked, SolveError> {
    let abstraction = Abstraction::new(decision, catalogue);
    let mut prover = Prover::new(&abstraction, budget)?;
    let findings = prove_findings(&mut prover)?;
    let sets = PointSets::new(&prover);
    let mut picker = Picker { prover: &mut prover, sets: &sets, unsettled: 0 };
    let points = match strategy {
        Strategy::Bmis => picker.cover(&sets.iter().map(|(_, condition)| condition).collect())?,
        Strategy::Emis => picker.emis()?,
        Strategy::Mumcut => picker.mumcut()?,
        Strategy::MaxA => picker.every_point()?,
    };
    let unsettled = picker.unsettled;
    let mut placed: Vec<_> = sets.containing(&prover, &points).into_iter().zip(points).collect();
    placed.sort_by_key(|(sets, _)| sets.first().copied());
    let tests =
        with_results(decision, placed.iter().map(|(_, point)| prover.space.realize(point)).collect())?;
    let detected = KillMatrix::detected_by(decision, catalogue, &tests);
    let mutants = MutantObjectives::new(&mut prover, Some(&detected)).detectability;
    let verdicts = mutants.iter().enumerate().map(|(id, mutant)| mutant.verdict(detected[id])).collect();
    let suite = Suite { tests, verdicts, findings, ..Suite::default() };
    Ok(Picked { suite, sets: placed.into_iter().map(|(sets, _)| sets).collect(), unsettled })
}

struct Picker<'p, 'a> {
    prover: &'p mut Prover<'a>,
    sets: &'p PointSets,
    unsettled: usize,
}

impl Picker<'_, '_> {
    /// A value that an atom never takes on a term's unique true points hides the fault that puts the opposite
    /// literal in the term. Only a near false point with that opposite value can show it.
    fn emis(&mut self) -> Result<Vec<Point>, SolveError> {
        let mut wanted = self.spread(|term| std::slice::from_ref(&term.unique_true));
        let feasibility = self.prover.check_feasibility(&wanted);
        for term in &self.sets.terms {
            let is_shown =
                |signal| feasibility.feasible.contains(Objective { guard: term.unique_true, signal });
            let opposites: Vec<Lit> =
                self.outside(term).filter(|&value| !is_shown(!value)).chain([Lit::TRUE]).collect();
            term.near_false.iter().for_each(|&guard| wanted.extend_group(guard, opposites.iter().copied()));
        }
        self.cover(&wanted)
    }

    /// A point of each of the `chosen` sets of each term, and one with each value of each atom outside the term.
    fn spread(&self, chosen: impl Fn(&TermSets) -> &[Lit]) -> Objectives {
        let mut objectives = Objectives::default();
        for term in &self.sets.terms {
            let values: Vec<Lit> = self.outside(term).chain([Lit::TRUE]).collect();
            chosen(term).iter().for_each(|&guard| objectives.extend_group(guard, values.iter().copied()));
        }
        objectives
    }

    /// Both values of each of the decision's atoms that `term` lacks.
    fn outside(&self, term: &TermSets) -> impl Iterator<Item = Lit> {
        let mut own: Vec<usize> = term.literals.iter().map(|lit| lit.gate()).collect();
        own.sort_unstable();
        let atoms = self.prover.catalogue.references.iter().map(|atom| signal(atom.index()));
        atoms.filter(move |atom| own.binary_search(&atom.gate()).is_err()).flat_map(|atom| [atom, !atom])
    }

    /// Few points that meet all of `wanted` that can be met.
    fn cover(&mut self, wanted: &Objectives) -> Result<Vec<Point>, SolveError> {
        let feasibility = self.prover.check_feasibility(wanted);
        self.unsettled += feasibility.unknown.iter().count();
        if self.unsettled > 0 && self.prover.budget.stop.is_due() {
            return Err(SolveError::Stopped);
        }
        Ok(minimize(self.prover, &feasibility.feasible)?.points)
    }
}
