//! Telling mutants apart: which of them fail on exactly the same inputs, and inputs that part the others.
//!
//! Each member of a group is compared with its first. An input on which the two differ splits the whole group.

use faultcut_logic::{Catalogue, Decision, MutantId, Run, Value};

use crate::{Budget, Found, Prover, SolveError};

/// Some mutants, sorted by how they behave.
#[derive(Clone, Debug, Default)]
pub struct Parting {
    /// The members of each are proven to be detected by the same inputs. All are in order of id.
    pub groups: Vec<Vec<MutantId>>,
    /// Inputs of the domain, each of which detects some groups and not others.
    pub inputs: Vec<Vec<Value>>,
}

/// Sorts `mutants`, which are in order of id. One that the solver cannot compare gets a group of its own.
pub fn tell_apart(
    decision: &Decision,
    catalogue: &Catalogue,
    mutants: &[MutantId],
    budget: &Budget,
) -> Result<Parting, SolveError> {
    let mut prover = Prover::new(decision, catalogue, budget.clone())?;
    let mut parting = Parting::default();
    let mut pending = vec![mutants.iter().rev().copied().collect::<Vec<_>>()];
    while let Some(mut rest) = pending.pop() {
        let Some(first) = rest.pop() else { continue };
        let mut group = vec![first];
        while let Some(other) = rest.pop() {
            let [one, two] = [first, other].map(|id| prover.conditions.detection(&catalogue.get(id)));
            let differ = prover.circuit().xor(one, two);
            match prover.find(&[differ]) {
                Found::Nothing => group.push(other),
                Found::Unknown => parting.groups.push(vec![other]),
                Found::Point(point) => {
                    let input = prover.space.realize(&point);
                    let run = Run::new(decision, catalogue, &[&input]);
                    let leaving = rest.extract_if(.., |&mut id| run.detects(id, 0) != run.detects(first, 0));
                    pending.push(leaving.chain([other]).collect());
                    parting.inputs.push(input);
                }
            }
        }
        parting.groups.push(group);
    }
    parting.groups.sort_unstable();
    Ok(parting)
}
