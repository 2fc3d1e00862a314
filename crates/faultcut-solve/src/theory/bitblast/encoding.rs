//! Atoms down to the bits of their inputs: their logic, with a comparator for each threshold.

use std::rc::Rc;

use faultcut_logic::{AtomId, Atoms, Decision, InputId, Value};

use super::input::InputBits;
use super::leaves::LeafWords;
use crate::circuit::{Circuit, Lit, OutcomeLits, SatSolver};
use crate::theory::analysis::TermAnalysis;
use crate::theory::linear::AtomLogic;
use crate::theory::scope::Scope;

/// The bits that a number may have in each restriction: two decimal digits, and then four.
const RESTRICTED_BITS: [usize; 2] = [5, 12];

/// A decision's atoms and domain as literals over the bits of its inputs. The literals are exact wherever
/// every input is in its [`range`](Self::range).
#[derive(Clone, Debug)]
pub struct Encoding {
    scope: Scope,
    variables: Vec<InputBits>,
    /// The inputs inside terms that are not linear, by position.
    nonlinear_inputs: Vec<usize>,
    atoms: Vec<OutcomeLits>,
    assumptions: Vec<Lit>,
    /// Always true: on each axis, a threshold implies the one below. A solver would have to work that out.
    ladders: Lit,
}

impl Encoding {
    /// Adds `atoms`, which are the decision's and then any others, to `circuit`.
    pub fn new(circuit: &mut Circuit, decision: &Decision, atoms: &Atoms) -> Self {
        let analysis = Rc::new(TermAnalysis::new(&decision.inputs, atoms));
        Self::of(circuit, decision, atoms, &analysis, Scope::whole(decision, atoms))
    }

    /// The encoding of one scope. Its assumptions go by their position in the scope.
    pub(crate) fn of(
        circuit: &mut Circuit,
        decision: &Decision,
        atoms: &Atoms,
        analysis: &Rc<TermAnalysis>,
        scope: Scope,
    ) -> Self {
        let mut words = LeafWords::new(&decision.inputs, atoms, analysis.clone());
        let variables = scope.inputs.iter().map(|&input| words.variable(circuit, input).clone()).collect();
        let mut logic = AtomLogic::new(atoms, analysis.clone(), words);
        let outcomes = scope.atoms.iter().map(|&atom| logic.atom(circuit, atom)).collect();
        let met = |&at: &usize| logic.formula(circuit, &decision.assumptions[at].formula);
        let assumptions = scope.assumptions.iter().map(met).collect();
        let rungs: Vec<Lit> = logic.rungs.iter().map(|&[below, above]| circuit.or(below, !above)).collect();
        let nonlinear = atoms.inputs_of(logic.comparator.terms.keys().copied());
        let nonlinear_inputs = nonlinear.into_iter().map(|input| scope.input_position(input)).collect();
        Self { scope, variables, nonlinear_inputs, atoms: outcomes, assumptions, ladders: circuit.all(rungs) }
    }

    /// An atom's outcome.
    pub fn atom(&self, atom: AtomId) -> OutcomeLits {
        self.atoms[self.scope.atom_position(atom)]
    }

    /// Where each assumption is true without trapping, in order.
    pub fn assumptions(&self) -> &[Lit] {
        &self.assumptions
    }

    /// Where an input's bits spell a value of its type and range.
    pub fn range(&self, input: InputId) -> Lit {
        self.variable(input).range
    }

    /// Literals that all hold exactly where every input is in range.
    pub fn ranges(&self) -> Vec<Lit> {
        let lits = self.variables.iter().map(|variable| variable.range).chain([self.ladders]);
        lits.filter(|&lit| lit != Lit::TRUE).collect()
    }

    /// Literals that all hold exactly where every input is in range and every assumption is met.
    pub fn domain(&self) -> Vec<Lit> {
        let assumptions = self.assumptions.iter().copied().filter(|&lit| lit != Lit::TRUE);
        self.ranges().into_iter().chain(assumptions).collect()
    }

    /// An input's bits, least significant first. In range, each value has one pattern; the two zeros of a
    /// float count as two values. They are inputs of the circuit, or constants if the type has one value.
    pub fn bits(&self, input: InputId) -> &[Lit] {
        self.variable(input).word.bits()
    }

    /// Literals that all hold exactly where `input` has `value`, which must be in its type and range.
    pub fn fix(&self, input: InputId, value: Value) -> Vec<Lit> {
        self.variable(input).fix(value)
    }

    /// Each input's value in the solver's model.
    pub fn decode(&self, sat: &SatSolver) -> Vec<Value> {
        self.variables.iter().map(|variable| variable.decode(|lit| sat.value(lit))).collect()
    }

    /// Sets of literals that keep the numbers in nonlinear terms short, strictest first. There are none if
    /// every term is linear.
    pub fn restrictions(&self, circuit: &mut Circuit) -> Vec<Vec<Lit>> {
        restrictions(circuit, self.nonlinear_inputs.iter().map(|&at| &self.variables[at]))
    }

    fn variable(&self, input: InputId) -> &InputBits {
        &self.variables[self.scope.input_position(input)]
    }
}

/// Sets of literals that keep `variables` short, strictest first.
pub(super) fn restrictions<'v>(
    circuit: &mut Circuit,
    variables: impl Iterator<Item = &'v InputBits> + Clone,
) -> Vec<Vec<Lit>> {
    let levels = RESTRICTED_BITS.map(|bits| {
        let short = variables.clone().map(|variable| variable.is_short(circuit, bits));
        short.filter(|&lit| lit != Lit::TRUE).collect::<Vec<_>>()
    });
    levels.into_iter().filter(|level| !level.is_empty()).collect()
}
