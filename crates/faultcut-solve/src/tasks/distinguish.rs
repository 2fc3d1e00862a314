//! Diagnosis by partition refinement: which mutants fail on exactly the same inputs, and inputs that
//! distinguish the others.
//!
//! Each member of a group is compared with its first. An input on which the two differ splits the whole
//! group.

use faultcut_logic::{Catalogue, Decision, KillMatrix, MutantId, Value};

use crate::budget::Budget;
use crate::circuit::Answer;
use crate::detection::{Abstraction, Prover};
use crate::error::SolveError;

/// Some mutants, sorted by how they behave.
#[derive(Clone, Debug, Default)]
pub struct Partition {
    /// The members of each are proven to be detected by the same inputs. All are in order of id.
    pub groups: Vec<Vec<MutantId>>,
    /// Inputs of the domain, each of which detects some groups and not others.
    pub inputs: Vec<Vec<Value>>,
}

/// Sorts `mutants`, which are in order of id. One that the solver cannot compare gets a group of its own.
pub fn distinguish(
    decision: &Decision,
    catalogue: &Catalogue,
    mutants: &[MutantId],
    budget: &Budget,
) -> Result<Partition, SolveError> {
    let abstraction = Abstraction::new(decision, catalogue);
    let mut prover = Prover::new(&abstraction, budget)?;
    let mut partition = Partition::default();
    let mut pending = vec![mutants.iter().rev().copied().collect::<Vec<_>>()];
    while let Some(mut rest) = pending.pop() {
        let Some(first) = rest.pop() else { continue };
        let mut group = vec![first];
        while let Some(other) = rest.pop() {
            let [one, two] = [first, other].map(|id| prover.conditions.detection(&catalogue.get(id)));
            let differ = prover.circuit().xor(one, two);
            match prover.find(&[differ]) {
                Answer::Unsat => group.push(other),
                Answer::Unknown => partition.groups.push(vec![other]),
                Answer::Sat(point) => {
                    let input = prover.space.realize(&point);
                    let run = KillMatrix::new(decision, catalogue, &[&input]);
                    let leaving = rest.extract_if(.., |&mut id| run.detects(id, 0) != run.detects(first, 0));
                    pending.push(leaving.chain([other]).collect());
                    partition.inputs.push(input);
                }
            }
        }
        partition.groups.push(group);
    }
    partition.groups.sort_unstable();
    Ok(partition)
}
