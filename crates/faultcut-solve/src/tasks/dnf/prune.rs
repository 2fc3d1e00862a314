//! Dropping the literals and terms that a sum of products does not need in the domain.
//!
//! What is needed while everything else is there stays needed as other things go. So one feasibility check
//! clears nearly all of it, and only the suspects are tried one after another.

use crate::circuit::{Answer, Circuit, Lit};
use crate::detection::Prover;

/// `terms`, whose sum is the prover's decision, made prime and irredundant.
pub(super) fn prune(prover: &mut Prover, mut terms: Vec<Vec<Lit>>) -> Vec<Vec<Lit>> {
    make_prime(prover, &mut terms);
    drop_covered(prover, terms)
}

/// For each of `lits`, that all the others hold.
pub fn without_each(circuit: &mut Circuit, lits: &[Lit]) -> Vec<Lit> {
    let (afters, mut before) = (afters(circuit, lits), Lit::TRUE);
    let others = |(&lit, after)| {
        let others = circuit.and(before, after);
        before = circuit.and(before, lit);
        others
    };
    lits.iter().zip(afters).map(others).collect()
}

/// For each of `lits`, that all the later ones hold.
fn afters(circuit: &mut Circuit, lits: &[Lit]) -> Vec<Lit> {
    let mut afters = vec![Lit::TRUE; lits.len()];
    for at in (1..lits.len()).rev() {
        afters[at - 1] = circuit.and(lits[at], afters[at]);
    }
    afters
}

/// A literal is needed if the rest of its term can hold where the decision is false.
fn make_prime(prover: &mut Prover, terms: &mut [Vec<Lit>]) {
    let is_false = !prover.conditions.outputs[0].value;
    let circuit = prover.circuit();
    let needs = |term: &Vec<Lit>| {
        without_each(circuit, term).into_iter().map(|rest| circuit.and(rest, is_false)).collect::<Vec<_>>()
    };
    let needs: Vec<_> = terms.iter().map(needs).collect();
    let feasibility = prover.check_feasibility(&needs.iter().flatten().copied().collect());
    for (term, needs) in terms.iter_mut().zip(needs) {
        for at in (0..needs.len()).rev().filter(|&at| feasibility.is_infeasible(needs[at])) {
            let lit = std::mem::replace(&mut term[at], is_false);
            if prover.find(term) == Answer::Unsat {
                term.remove(at);
            } else {
                term[at] = lit;
            }
        }
    }
}

/// A term is needed if it can be the only one that holds. Of terms that cover each other, the first stays.
fn drop_covered(prover: &mut Prover, mut terms: Vec<Vec<Lit>>) -> Vec<Vec<Lit>> {
    terms.reverse();
    let circuit = prover.circuit();
    let fails: Vec<Lit> = terms.iter().map(|term| !circuit.all(term.iter().copied())).collect();
    let others_fail = without_each(circuit, &fails);
    let alone: Vec<Lit> =
        fails.iter().zip(others_fail).map(|(&fails, others)| circuit.and(!fails, others)).collect();
    let later_fail = afters(circuit, &fails);
    let feasibility = prover.check_feasibility(&alone.iter().copied().collect());
    let (mut kept, mut kept_fail) = (Vec::new(), Lit::TRUE);
    for (at, term) in terms.into_iter().enumerate() {
        if !feasibility.is_infeasible(alone[at])
            || prover.find(&[!fails[at], kept_fail, later_fail[at]]) != Answer::Unsat
        {
            kept_fail = prover.circuit().and(kept_fail, fails[at]);
            kept.push(term);
        }
    }
    kept.reverse();
    kept
}
