//! A condition as a sum of products over the decision's own atoms, where some of those are split.
//!
//! Such an atom is a gate and not a signal, so it gets a variable of its own in the diagram of the domain.

use std::collections::BTreeSet;

use biodivine_lib_bdd::op_function::and;
use faultcut_logic::{AtomId, AtomKind};
use rustc_hash::FxHashMap;

use crate::circuit::{Circuit, Gate, Lit};
use crate::detection::{DomainBdd, Prover};

pub(super) struct OwnAtoms {
    domain: DomainBdd,
    /// By the gate of each variable that is one of the atoms, the literal that it stands for.
    meanings: FxHashMap<usize, Lit>,
}

impl OwnAtoms {
    /// There is none if no atom is split, or if the diagram is too large.
    pub fn new(prover: &mut Prover) -> Option<Self> {
        let conditions = &mut prover.conditions;
        // A condition in terms of a `let` could name the very one that its clause is in.
        let is_basic = |atom: &&AtomId| !matches!(prover.decision.atoms[**atom].kind, AtomKind::Truth(_));
        let gates = prover
            .catalogue
            .references
            .iter()
            .filter(is_basic)
            .map(|atom| conditions.atoms[atom.index()].value.gate());
        let (mut meanings, mut aliases) = (FxHashMap::default(), Vec::new());
        for lit in BTreeSet::from_iter(gates).into_iter().map(Lit::of_gate) {
            let mut variable = lit;
            if matches!(conditions.circuit.gates()[lit.gate()], Gate::And(..) | Gate::Xor(..)) {
                variable = conditions.circuit.input();
                aliases.push((variable, lit));
            }
            meanings.insert(variable.gate(), lit);
        }
        let domain = (!aliases.is_empty()).then(|| DomainBdd::with_aliases(prover, &aliases))??;
        Some(Self { domain, meanings })
    }

    /// Terms whose sum is `condition` in the domain, if these atoms settle it and the terms are few.
    pub fn terms(&mut self, circuit: &Circuit, condition: Lit, most: usize) -> Option<Vec<Vec<Lit>>> {
        let (domain, is_own) = (&mut self.domain, |lit: Lit| self.meanings.contains_key(&lit.gate()));
        let (on, off) =
            (domain.meeting(circuit, condition, is_own)?, domain.meeting(circuit, !condition, is_own)?);
        let terms = domain
            .bdds
            .apply(and, &on, &off)?
            .is_false()
            .then(|| domain.bdds.cover(&on, &off, most))?
            .ok()?;
        let meaning = |lit: Lit| self.meanings[&lit.gate()].inverted_if(lit.is_inverted());
        Some(terms.into_iter().map(|term| term.into_iter().map(meaning).collect()).collect())
    }
}
