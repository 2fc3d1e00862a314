//! Adds tests until every clause has its pair or is known to have none.
//!
//! One test is enough where a test that is there already can be the other half, so those come first. When
//! each input occurs once, a balanced first test leads to all the pairs that way, in `n + 1` tests.

use faultcut_logic::{McdcForm, Pairing};
use rustc_hash::FxHashMap;

use super::miter::Miter;
use super::pair_index::PairIndex;
use super::trace::{Half, TracedTest, Tracer};
use crate::circuit::{Answer, Cone, Lit, Point, signal};
use crate::detection::Prover;

/// How many of a clause's halves are tried for a partner before it gets two new tests. More gave no fewer tests.
const MOST_TRIES: usize = 8;
/// The work for keeping tests balanced. It is a cap for huge decisions, where that costs many questions a test.
const BALANCE_WORK: u64 = 2_000_000_000;

#[derive(Clone)]
enum ClauseStatus {
    Unasked,
    /// With the fixed tests, these give it a pair.
    Paired(Vec<TracedTest>),
    Impossible,
    Undecided,
}

pub(super) struct PairBuilder {
    pub tracer: Tracer,
    /// It is made when it is first needed, and serves every form.
    pub miter: Option<Miter>,
    statuses: Vec<ClauseStatus>,
    balance_work: u64,
}

impl PairBuilder {
    pub fn new(prover: &mut Prover, form: McdcForm, miter: Option<Miter>) -> Self {
        let (tracer, mut uses) = (Tracer::new(prover, form), FxHashMap::<_, usize>::default());
        let clauses = prover.decision.formula.clauses().zip(&tracer.homes);
        let atoms: Vec<_> = clauses.map(|((_, literal), home)| (home.condition, literal.atom)).collect();
        atoms.iter().for_each(|&atom| *uses.entry(atom).or_default() += 1);
        // A clause cannot change while another occurrence of its atom in its condition stays the same.
        let statuses = atoms.iter().map(|atom| match (form, uses[atom]) {
            (McdcForm::UniqueCause, 2..) => ClauseStatus::Impossible,
            _ => ClauseStatus::Unasked,
        });
        let balance_work = prover.budget.effort.scale(BALANCE_WORK);
        Self { statuses: statuses.collect(), tracer, miter, balance_work }
    }

    /// Adds to `index` what it lacks.
    pub fn grow(&mut self, prover: &mut Prover, index: &mut PairIndex) {
        let mut tried = vec![0; self.statuses.len()];
        loop {
            let is_open = |&clause: &usize| {
                index.pairs[clause].is_none()
                    && matches!(self.statuses[clause], ClauseStatus::Unasked | ClauseStatus::Paired(_))
            };
            let open = (0..tried.len()).filter(is_open);
            let has_untried = |&clause: &usize| tried[clause] < index.offers[clause].len().min(MOST_TRIES);
            if let Some(clause) = open.clone().find(has_untried) {
                let (test, half) = index.offers[clause][tried[clause]];
                tried[clause] += 1;
                let partner = self.partner(prover, &index.tests[test], half);
                partner.into_iter().for_each(|traced| index.add_new(traced));
            } else if let Some(clause) = open.clone().next() {
                self.fresh_pair(prover, clause).into_iter().for_each(|traced| index.add_new(traced));
                if index.pairs[clause].is_none() && !matches!(self.statuses[clause], ClauseStatus::Impossible)
                {
                    self.statuses[clause] = ClauseStatus::Undecided;
                }
            } else {
                return self.remember(index);
            }
        }
    }

    fn remember(&mut self, index: &PairIndex) {
        for (status, pair) in self.statuses.iter_mut().zip(&index.pairs) {
            if let (ClauseStatus::Unasked, Some(pair)) = (&status, pair) {
                let new = pair.iter().filter(|&&test| test >= index.fixed);
                *status = ClauseStatus::Paired(new.map(|&test| index.tests[test].clone()).collect());
            }
        }
    }

    fn partner(&mut self, prover: &mut Prover, traced: &TracedTest, half: Half) -> Option<TracedTest> {
        let conditions = self.tracer.conditions(traced, half, !half.side);
        self.find(prover, &conditions, self.tracer.form == McdcForm::ShortCircuit)
    }

    /// A partner for `half`: if it can be had, the one in which only the clause's own atom changes.
    pub fn nearest_partner(&mut self, prover: &mut Prover, traced: &TracedTest, half: Half) -> Option<Point> {
        let (_, literal) = prover.decision.formula.clauses().nth(half.clause)?;
        let own = Cone::of(&prover.conditions.circuit, [prover.conditions.atoms[literal.atom.index()].value]);
        let others = (0..traced.point.len()).filter(|&at| !own.has(signal(at)));
        let mut conditions = self.tracer.conditions(traced, half, !half.side);
        conditions.extend(others.map(|at| signal(at).inverted_if(!traced.point[at])));
        prover.find(&conditions).model().or_else(|| Some(self.partner(prover, traced, half)?.point))
    }

    /// Tests that give `clause` a pair whatever other new ones there are, or none.
    fn fresh_pair(&mut self, prover: &mut Prover, clause: usize) -> Vec<TracedTest> {
        if let ClauseStatus::Paired(tests) = &self.statuses[clause] {
            return tests.clone();
        }
        if let Some(first) = self.find(prover, &[self.tracer.literals.sides[clause][1]], true)
            && let Some(second) = first.half(clause).and_then(|half| self.partner(prover, &first, half))
        {
            return vec![first, second];
        }
        let form = self.tracer.form;
        match self.miter(prover).search(prover, form, clause) {
            Answer::Sat(points) => return self.tracer.trace(prover, points.into()),
            Answer::Unsat => self.statuses[clause] = ClauseStatus::Impossible,
            Answer::Unknown => {}
        }
        Vec::new()
    }

    fn find(&mut self, prover: &mut Prover, lits: &[Lit], balanced: bool) -> Option<TracedTest> {
        let point: Point = if balanced && self.balance_work > 0 && !prover.budget.stop.is_due() {
            let (point, work) = prover.find_preferring(lits, &self.tracer.literals.balanced);
            self.balance_work = self.balance_work.saturating_sub(work as u64);
            point?
        } else {
            prover.find(lits).model()?
        };
        self.tracer.trace(prover, vec![point]).pop()
    }

    fn miter(&mut self, prover: &Prover) -> &mut Miter {
        self.miter.get_or_insert_with(|| Miter::new(prover))
    }

    /// What to say of `clause` if the final tests give it no pair.
    pub fn unpaired(&mut self, prover: &mut Prover, clause: usize) -> Pairing {
        let form = self.tracer.form;
        if !matches!(self.statuses[clause], ClauseStatus::Impossible) {
            return Pairing::Undecided;
        }
        let obstacle = self.miter(prover).obstacle(&prover.decision.formula, form, clause);
        // A unique-cause pair is a pair in the other forms too, so it cannot be the way out.
        let mut other_forms = vec![McdcForm::Masking, McdcForm::ShortCircuit];
        let miter = self.miter(prover);
        other_forms.retain(|&it| it != form && miter.search(prover, it, clause).model().is_some());
        Pairing::Impossible { obstacle, other_forms }
    }
}
