//! The Boolean skeleton of some atoms: their logic, with their arithmetic set apart.
//!
//! Every comparison, and every way to trap, comes down to questions of the kind "is this sum of leaves at
//! least k?". The sum is an *axis* and k a *threshold* on it. `x < y`, `y >= x + 10` and all their mutants
//! are thresholds on the one axis `x - y`, so how they bear on each other is plain. The skeleton is a small
//! circuit whose inputs are the thresholds.

use faultcut_logic::{Arithmetic, AtomId, AtomKind, Atoms, Decision, InputId, Relation, Term, TermId, Type};
use rustc_hash::FxHashMap;

use super::form::{Leaf, LinearForm, TermAnalysis, divide_up, reduce};
use crate::circuit::{Circuit, Lit, OutcomeLits};
use crate::theory::float_layout::{FloatLayout, finite_ordinals};
use crate::theory::nonlinear::MAX_SHIFT;
use crate::theory::scope::Scope;

/// Multiples of leaves, by position in [`Skeleton::leaves`], in order.
pub type Sum = Vec<(usize, i128)>;

/// A sum whose coefficients have no common divisor, and the values that it is compared with.
#[derive(Clone, Debug)]
pub struct Axis {
    /// The first coefficient is positive.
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
    pub leaves: Vec<Leaf>,
    /// Shortest first.
    pub axes: Vec<Axis>,
    /// By position in the scope.
    pub atoms: Vec<OutcomeLits>,
    /// Where each of the scope's assumptions is met.
    pub assumptions: Vec<Lit>,
    /// Where all assumptions are met, and no float lies in the gap between its range and an infinity.
    pub allowed: Lit,
}

impl Skeleton {
    pub fn new(decision: &Decision, atoms: &Atoms, analysis: &TermAnalysis, scope: Scope) -> Self {
        let skeleton = Self {
            circuit: Circuit::default(),
            leaves: scope.inputs.iter().copied().map(Leaf::Input).collect(),
            axes: Vec::new(),
            atoms: Vec::with_capacity(scope.atoms.len()),
            assumptions: Vec::new(),
            allowed: Lit::TRUE,
            scope,
        };
        let (leaves, axes) = Default::default();
        SkeletonBuilder { atoms, analysis, skeleton, leaves, axes }.build(decision)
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

struct SkeletonBuilder<'a> {
    atoms: &'a Atoms,
    analysis: &'a TermAnalysis,
    skeleton: Skeleton,
    /// The positions of the leaves that are not inputs.
    leaves: FxHashMap<Leaf, usize>,
    axes: FxHashMap<Sum, usize>,
}

impl SkeletonBuilder<'_> {
    fn build(mut self, decision: &Decision) -> Skeleton {
        for at in 0..self.skeleton.scope.atoms.len() {
            let atom = self.atom(self.skeleton.scope.atoms[at]);
            self.skeleton.atoms.push(atom);
        }
        for at in 0..self.skeleton.scope.inputs.len() {
            let input = self.skeleton.scope.inputs[at];
            let admitted = self.admitted(input, &decision.inputs[input.index()].ty);
            self.skeleton.allowed = self.skeleton.circuit.and(self.skeleton.allowed, admitted);
        }
        let Skeleton { scope, circuit, atoms, assumptions, allowed, axes, .. } = &mut self.skeleton;
        for &at in &scope.assumptions {
            let met = OutcomeLits::of_formula(circuit, &decision.assumptions[at].formula, |id| {
                atoms[scope.atom_position(id)]
            });
            assumptions.push(met.value);
            *allowed = circuit.and(*allowed, met.value);
        }
        axes.sort_by_key(|axis| axis.sum.len());
        self.skeleton
    }

    fn atom(&mut self, id: AtomId) -> OutcomeLits {
        let atom = &self.atoms[id];
        let (value, hazard) = match atom.kind {
            AtomKind::Input(input) => (self.holds(&LinearForm::leaf(Leaf::Input(input))), Lit::FALSE),
            AtomKind::Truth(_) => unreachable!("STOPGAP"),
            AtomKind::Compare(relation, left, right) => {
                (self.compare(relation, left, right), self.hazards([left, right]))
            }
        };
        let Skeleton { scope, circuit, atoms, .. } = &mut self.skeleton;
        let met = atom.requires.as_ref().map_or(Lit::TRUE, |condition| {
            OutcomeLits::of_formula(circuit, condition, |id| atoms[scope.atom_position(id)]).value
        });
        let trap = circuit.or(hazard, !met);
        OutcomeLits::new(circuit, value, trap)
    }

    fn compare(&mut self, relation: Relation, left: TermId, right: TermId) -> Lit {
        let (left, right) = (&self.analysis[left], &self.analysis[right]);
        let difference = left.form.minus(&right.form);
        let ordered = match relation {
            Relation::Less => !self.at_least(&difference, 0),
            Relation::LessOrEqual => !self.at_least(&difference, 1),
            Relation::Equal | Relation::NotEqual => self.between(&difference, 0, 0),
            Relation::Greater => self.at_least(&difference, 1),
            Relation::GreaterOrEqual => self.at_least(&difference, 0),
        };
        let needs = [ordered, !self.holds(&left.nan), !self.holds(&right.nan)];
        self.skeleton.circuit.all(needs).inverted_if(relation == Relation::NotEqual)
    }

    /// Where an operation inside `sides` traps.
    fn hazards(&mut self, sides: [TermId; 2]) -> Lit {
        let mut trap = Lit::FALSE;
        for id in self.atoms.subterms(sides.into_iter().filter(|&side| self.analysis[side].may_trap)) {
            if let Term::Binary(operation, _, right) = self.atoms[id]
                && self.analysis.has_hazard(&self.atoms[id], self.atoms.sort(id))
            {
                let right = &self.analysis[right].form;
                let hazard = match operation {
                    Arithmetic::Divide | Arithmetic::Remainder => self.between(right, 0, 0),
                    _ => !self.between(right, 0, MAX_SHIFT as i128),
                };
                trap = self.skeleton.circuit.or(trap, hazard);
            }
        }
        trap
    }

    /// Every type is one stretch of integers or ordinals, but for a range of floats that admits the infinities.
    fn admitted(&mut self, input: InputId, ty: &Type) -> Lit {
        match ty {
            Type::Float(ty) if ty.nan && ty.range.is_some() => {
                let ordinal = LinearForm::leaf(Leaf::Input(input));
                let ((low, high), infinity) =
                    (finite_ordinals(ty), FloatLayout(ty.format).ordinal(f64::INFINITY));
                let ways =
                    [self.between(&ordinal, low, high), !self.between(&ordinal, 1 - infinity, infinity - 1)];
                self.skeleton.circuit.any(ways)
            }
            _ => Lit::TRUE,
        }
    }

    fn holds(&mut self, truth: &LinearForm) -> Lit {
        self.at_least(truth, 1)
    }

    fn between(&mut self, form: &LinearForm, low: i128, high: i128) -> Lit {
        let (reaches, exceeds) = (self.at_least(form, low), self.at_least(form, high + 1));
        self.skeleton.circuit.and(reaches, !exceeds)
    }

    fn at_least(&mut self, form: &LinearForm, bound: i128) -> Lit {
        let bound = bound - form.constant;
        if form.sum.is_empty() {
            return Lit::constant(bound <= 0);
        }
        let mut sum: Sum = form.sum.iter().map(|&(leaf, coeff)| (self.position(leaf), coeff)).collect();
        sum.sort_unstable();
        let bound = divide_up(bound, reduce(&mut sum));
        if sum[0].1 > 0 {
            return self.threshold(sum, bound);
        }
        sum.iter_mut().for_each(|(_, coeff)| *coeff = -*coeff);
        !self.threshold(sum, 1 - bound)
    }

    fn position(&mut self, leaf: Leaf) -> usize {
        if let Leaf::Input(input) = leaf {
            return self.skeleton.scope.input_position(input);
        }
        *self.leaves.entry(leaf).or_insert_with(|| {
            self.skeleton.leaves.push(leaf);
            self.skeleton.leaves.len() - 1
        })
    }

    fn threshold(&mut self, sum: Sum, bound: i128) -> Lit {
        let Skeleton { axes, circuit, .. } = &mut self.skeleton;
        let axis = *self.axes.entry(sum).or_insert_with_key(|sum| {
            axes.push(Axis { sum: sum.clone(), thresholds: Vec::new() });
            axes.len() - 1
        });
        let thresholds = &mut axes[axis].thresholds;
        let at = thresholds.partition_point(|&(other, _)| other < bound);
        if thresholds.get(at).is_none_or(|&(other, _)| other != bound) {
            thresholds.insert(at, (bound, circuit.input()));
        }
        thresholds[at].1
    }
}
