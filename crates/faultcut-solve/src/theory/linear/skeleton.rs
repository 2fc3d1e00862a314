//! The Boolean skeleton of some atoms: a small circuit whose inputs are their thresholds.

use std::rc::Rc;

use faultcut_logic::{Atoms, Decision, FloatType, InputId, TermId, Type};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::form::{Leaf, LinearForm};
use super::logic::{AtomLogic, Comparator, Made, Need, Sum};
use crate::circuit::{Circuit, Lit, OutcomeLits};
use crate::theory::analysis::TermAnalysis;
use crate::theory::float_layout::{FloatLayout, finite_ordinals};
use crate::theory::scope::Scope;

/// A sum whose coefficients have no common divisor, and the values that it is compared with.
#[derive(Clone, Debug)]
pub struct Axis {
    /// By position in [`Skeleton::leaves`]. The first coefficient is positive.
    pub sum: Sum,
    /// Rising bounds, each with the skeleton's input that says that the sum is at least that.
    pub thresholds: Vec<(i128, Lit)>,
}

/// The atoms and assumptions of one scope, over thresholds.
#[derive(Debug)]
pub struct Skeleton {
    pub scope: Scope,
    pub circuit: Circuit,
    /// The scope's inputs in order, then the other leaves.
    pub leaves: IndexSet<Leaf, FxBuildHasher>,
    /// Shortest first.
    pub axes: Vec<Axis>,
    /// By position in the scope.
    pub atoms: Vec<OutcomeLits>,
    /// Where all assumptions are met, and no float lies in the gap between its range and an infinity.
    pub allowed: Lit,
}

/// Makes each threshold an input of the circuit.
struct FreeThresholds;

impl Comparator for FreeThresholds {
    fn at_least(&mut self, circuit: &mut Circuit, _: Vec<(Leaf, i128)>, _: i128) -> Result<Lit, Need> {
        Ok(circuit.input())
    }

    fn make_leaf(&mut self, _: &mut Circuit, _: TermId, _: &Made) -> Result<(), Need> {
        Ok(())
    }
}

impl Skeleton {
    pub fn new(decision: &Decision, atoms: &Atoms, analysis: &Rc<TermAnalysis>, scope: Scope) -> Self {
        let (mut circuit, mut logic) =
            (Circuit::default(), AtomLogic::new(atoms, analysis.clone(), FreeThresholds));
        logic.leaves.extend(scope.inputs.iter().copied().map(Leaf::Input));
        let atoms = scope.atoms.iter().map(|&atom| logic.atom(&mut circuit, atom)).collect();
        let mut rules = Vec::new();
        for &input in &scope.inputs {
            rules.extend(admitted(&mut logic, &mut circuit, input, &decision.inputs[input.index()].ty));
        }
        rules.extend(
            scope
                .assumptions
                .iter()
                .map(|&at| logic.formula(&mut circuit, &decision.assumptions[at].formula)),
        );
        let mut axes: Vec<Axis> =
            logic.axes.into_iter().map(|(sum, thresholds)| Axis { sum, thresholds }).collect();
        axes.sort_by_key(|axis| axis.sum.len());
        Self { allowed: circuit.all(rules), leaves: logic.leaves, scope, circuit, axes, atoms }
    }

    /// The terms behind the leaves that are not inputs.
    pub fn opaque_terms(&self) -> impl Iterator<Item = TermId> {
        self.leaves.iter().filter_map(|&leaf| match leaf {
            Leaf::Term(id) | Leaf::NanTerm(id) => Some(id),
            Leaf::Input(_) | Leaf::NanInput(_) => None,
        })
    }

    /// The positions of the inputs inside those terms. Once they have values, all that is left is linear.
    pub fn nonlinear_inputs(&self, atoms: &Atoms) -> Vec<usize> {
        let inputs = atoms.inputs_of(self.opaque_terms());
        inputs.into_iter().map(|input| self.scope.input_position(input)).collect()
    }
}

/// Every type is one stretch of integers or ordinals, but for a range of floats that admits the infinities.
fn admitted(
    logic: &mut AtomLogic<FreeThresholds>,
    circuit: &mut Circuit,
    input: InputId,
    ty: &Type,
) -> Option<Lit> {
    let Type::Float(ty @ FloatType { nan: true, range: Some(_), .. }) = ty else { return None };
    let infinity = FloatLayout(ty.format).ordinal(f64::INFINITY);
    let [in_range, finite] = [finite_ordinals(ty).into(), [1 - infinity, infinity - 1]].map(|ends| {
        logic.between(circuit, &LinearForm::leaf(Leaf::Input(input)), ends).expect("an input needs nothing")
    });
    Some(circuit.or(in_range, !finite))
}
