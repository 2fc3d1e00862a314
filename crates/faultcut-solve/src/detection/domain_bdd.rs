//! A decision's domain as a binary decision diagram over its signals, to count, list and cover its points.

use biodivine_lib_bdd::op_function::and;
use biodivine_lib_bdd::{Bdd, BddPartialValuation, BddVariable};
use faultcut_logic::Type;

use super::prover::Prover;
use crate::circuit::{BddManager, Circuit, IsopError, Lit, OutcomeLits, signal};
use crate::theory::{Case, Component};

/// The points of a domain, and diagrams of the conditions on them.
pub struct DomainBdd {
    pub bdds: BddManager,
    points: Bdd,
    /// Whether it is certain that some input gives each point. If not, they are the domain's and more.
    pub is_exact: bool,
}

impl DomainBdd {
    /// Each component's signals stand together in the order, which keeps the diagram of its cases small.
    pub fn new(prover: &mut Prover) -> Option<Self> {
        Self::with_aliases(prover, &[])
    }

    /// The same with more variables, which come last: inputs of the circuit, each equal to some literal.
    pub fn with_aliases(prover: &mut Prover, aliases: &[(Lit, Lit)]) -> Option<Self> {
        let (decision, _) = prover.abstraction.domain();
        let mut components: Vec<&Component> = prover.space.components().iter().collect();
        components.sort_by_key(|component| component.signals.first());
        let order = components.iter().flat_map(|component| &component.signals).map(|&at| signal(at));
        let mut bdds =
            BddManager::new(order.chain(aliases.iter().map(|alias| alias.0)).collect(), &prover.budget.stop)?;
        let (mut points, mut first) = (bdds.variables.mk_true(), 0);
        for component in &components {
            if component.complete && !component.is_free() {
                let variables = || (first..first + component.signals.len()).map(BddVariable::from_index);
                let term = |case: &Case| {
                    BddPartialValuation::from_values_iter(
                        variables().enumerate().map(|(at, it)| (it, case.signals[at])),
                    )
                };
                let cases = bdds.variables.mk_dnf(&component.cases.iter().map(term).collect::<Vec<_>>());
                points = bdds.apply(and, &points, &cases)?;
            }
            first += component.signals.len();
        }
        let is_boolean = |component: &Component| {
            component.signals.len() == component.inputs.len()
                && component.inputs.iter().all(|input| decision.inputs[input.index()].ty == Type::Bool)
        };
        let is_exact = components.iter().all(|component| component.complete || is_boolean(component));
        let unlisted = components.iter().any(|component| !component.complete);
        let mut rules = vec![prover.conditions.domain()];
        let assumptions = decision.assumptions.iter().filter(|_| unlisted);
        let (circuit, atom) = (&mut prover.conditions.circuit, |atom| prover.space.outcome(atom, signal));
        rules.extend(assumptions.map(|it| OutcomeLits::of_formula(circuit, &it.formula, atom).value));
        rules.extend(aliases.iter().map(|&(alias, lit)| !circuit.xor(alias, lit)));
        for rule in rules {
            let rule = bdds.of(prover.circuit(), rule)?;
            points = bdds.apply(and, &points, &rule)?;
        }
        Some(Self { bdds, points, is_exact })
    }

    /// The valuations of the signals that `keep` accepts with which a point of the domain meets `condition`.
    pub fn meeting(&mut self, circuit: &Circuit, condition: Lit, keep: impl Fn(Lit) -> bool) -> Option<Bdd> {
        let condition = self.bdds.of(circuit, condition)?;
        let points = self.bdds.apply(and, &self.points, &condition)?;
        self.bdds.project(&points, keep)
    }

    /// A prime and irredundant sum of products that equals `condition` in the domain, over the signals that
    /// `keep` accepts. These must include all that `condition` depends on.
    pub fn sum_of_products(
        &mut self,
        circuit: &Circuit,
        condition: Lit,
        keep: impl Fn(Lit) -> bool,
        most_terms: usize,
    ) -> Result<Vec<Vec<Lit>>, IsopError> {
        let sides = self.meeting(circuit, condition, &keep).zip(self.meeting(circuit, !condition, &keep));
        let (on, off) = sides.ok_or(IsopError::TooMuchWork)?;
        self.bdds.cover(&on, &off, most_terms)
    }
}
