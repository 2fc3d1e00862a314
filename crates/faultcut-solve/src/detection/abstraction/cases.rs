//! A term as a list of cases: plain terms, each with the guard under which it is the value.

use std::collections::BTreeMap;
use std::rc::Rc;

use faultcut_logic::{Sort, Term, TermId};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::splitter::Splitter;
use crate::circuit::{Gate, Lit};

/// The most cases of a term that are not constants. More are seldom listed, and they hide from the theory what a
/// mutant shares with the original: with 32, a chain of clamps left a fifth of its mutants undecided.
const MOST_VARIABLE_CASES: usize = 4;
/// The most pairs of cases in one operation, unless an operand has just one. Each costs a term and two gates.
const MOST_COMBINED: usize = 256;
/// How many gates of a guard are looked into to see that it excludes another. Not critical.
const MOST_CONJUNCTS: usize = 24;

/// Wherever the term has a value, exactly one guard holds.
pub(super) type Cases = Rc<[(Lit, TermId)]>;

impl Splitter<'_> {
    /// The cases of an evaluated term, unless they are too many.
    pub fn cases(&mut self, root: TermId) -> Option<Cases> {
        let mut pending = vec![(root, false)];
        while let Some((term, is_ready)) = pending.pop() {
            if self.cases.contains_key(&term) {
                continue;
            }
            if is_ready {
                let cases = self.listed(term).and_then(|cases| self.merged(cases));
                self.cases.insert(term, cases);
            } else {
                pending.push((term, true));
                pending.extend(self.parts(term).into_iter().map(|(_, part)| (part, false)));
            }
        }
        self.cases[&root].clone()
    }

    /// The terms whose cases make up those of `term`, each with where it counts, latest first. A nest of
    /// conditionals is taken apart at once, so that a long chain needs no list for each of its links.
    fn parts(&mut self, term: TermId) -> Vec<(Lit, TermId)> {
        if self[term].is_plain || self.truth(term).is_some() {
            return Vec::new();
        }
        if self.branches(term).is_none() {
            return self.table[term].operands().map(|operand| (Lit::TRUE, operand)).collect();
        }
        let (mut guards, mut parts) = (BTreeMap::from([(term, Lit::TRUE)]), Vec::new());
        while let Some((part, guard)) = guards.pop_last() {
            let Some((test, then, otherwise)) =
                self.branches(part).filter(|_| !self.cases.contains_key(&part))
            else {
                parts.push((guard, part));
                continue;
            };
            for (branch, taken) in
                [(then, test), (otherwise, !test)].into_iter().filter(|it| it.1 != Lit::FALSE)
            {
                let (way, known) =
                    (self.circuit.and(guard, taken), guards.entry(branch).or_insert(Lit::FALSE));
                *known = self.circuit.or(*known, way);
            }
        }
        parts
    }

    /// The cases of a term, with repeats, once its parts have theirs.
    fn listed(&mut self, term: TermId) -> Option<Vec<(Lit, TermId)>> {
        let (sort, mut cases) = (self.table.sort(term), Vec::new());
        match self.table[term] {
            _ if self.trap(term) == Lit::TRUE => {}
            _ if self[term].is_plain => cases.push((Lit::TRUE, term)),
            _ if let Some(holds) = self.truth(term) => {
                let [no, yes] = [0, 1].map(|value| self.integer(value, Sort::Int));
                cases.extend([(!holds, no), (holds, yes)]);
            }
            Term::Unary(op, operand) => {
                for &(guard, value) in self.cases[&operand].clone()?.iter() {
                    cases.push((guard, self.add(Term::Unary(op, value), sort)));
                }
            }
            Term::Binary(op, left, right) => {
                let (lefts, rights) = (self.cases[&left].clone()?, self.cases[&right].clone()?);
                if lefts.len() * rights.len() > MOST_COMBINED.max(lefts.len()).max(rights.len()) {
                    return None;
                }
                for (&(guard, a), &(other, b)) in
                    lefts.iter().flat_map(|a| rights.iter().map(move |b| (a, b)))
                {
                    if (left != right || a == b) && !self.excludes(guard, other) {
                        cases.push((self.circuit.and(guard, other), self.add(Term::Binary(op, a, b), sort)));
                    }
                }
            }
            _ => {
                for (outer, part) in self.parts(term) {
                    for &(guard, value) in self.cases[&part].clone()?.iter() {
                        if !self.excludes(outer, guard) {
                            cases.push((self.circuit.and(outer, guard), value));
                        }
                    }
                }
            }
        }
        Some(cases)
    }

    fn merged(&mut self, cases: Vec<(Lit, TermId)>) -> Option<Cases> {
        let mut merged: IndexMap<TermId, (Lit, TermId), FxBuildHasher> = IndexMap::default();
        for (guard, value) in cases {
            if guard != Lit::FALSE && self.trap(value) != Lit::TRUE {
                let (known, _) = merged.entry(self[value].same).or_insert((Lit::FALSE, value));
                *known = self.circuit.or(*known, guard);
            }
        }
        let variable = merged.keys().filter(|&&value| self[value].constant.is_none()).count();
        (variable <= MOST_VARIABLE_CASES).then(|| merged.into_values().collect())
    }

    /// Whether two guards plainly never hold together: each is a conjunction, and they have opposite members.
    pub fn excludes(&self, guard: Lit, other: Lit) -> bool {
        let [ones, others] = [guard, other].map(|guard| {
            let (mut members, mut next) = (vec![guard], 0);
            while let Some(&lit) = members.get(next).filter(|_| next < MOST_CONJUNCTS) {
                if let (Gate::And(a, b), false) = (self.circuit.gates()[lit.gate()], lit.is_inverted()) {
                    members.extend([a, b]);
                }
                next += 1;
            }
            members
        });
        ones.iter().any(|&lit| others.contains(&!lit))
    }
}
