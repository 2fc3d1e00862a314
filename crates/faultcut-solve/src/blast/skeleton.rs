//! The logic of some atoms, with their arithmetic set apart.
//!
//! Every comparison, and every way to trap, comes down to questions of the kind "is this sum of leaves at least
//! k?". The sum is an *axis* and k a *cut* on it. `x < y`, `y >= x + 10` and all their mutants are cuts on the
//! one axis `x - y`, so how they bear on each other is plain without any arithmetic. The skeleton is a small
//! circuit whose inputs are the cuts.

use faultcut_logic::{Arithmetic, AtomId, AtomKind, Atoms, Decision, InputId, Relation, Term, TermId, Type};
use rustc_hash::FxHashMap;

use super::form::{Form, Leaf, Readings, divide_up, reduce};
use super::guarded::Guarded;
use super::interval::MAX_SHIFT;
use super::layout::{Layout, finite_keys};
use super::part::Part;
use crate::circuit::{Circuit, Lit};

/// Multiples of leaves, by position in [`Skeleton::leaves`], in order.
pub(crate) type Sum = Vec<(usize, i128)>;

/// A sum whose factors have no common divisor, and the places where it is cut.
#[derive(Clone, Debug)]
pub(crate) struct Axis {
    /// The first factor is positive.
    pub sum: Sum,
    /// Rising bounds, each with the skeleton's input that says that the sum is at least that.
    pub cuts: Vec<(i128, Lit)>,
}

/// The atoms and assumptions of one part, over cuts.
#[derive(Debug)]
pub(crate) struct Skeleton {
    pub part: Part,
    pub circuit: Circuit,
    /// The part's inputs in order, then the other leaves.
    pub leaves: Vec<Leaf>,
    /// Shortest first.
    pub axes: Vec<Axis>,
    /// By position in the part.
    pub atoms: Vec<Guarded>,
    /// Where each of the part's assumptions is met.
    pub assumptions: Vec<Lit>,
    /// Where all assumptions are met, and no float lies in the gap between its range and an infinity.
    pub allowed: Lit,
}

impl Skeleton {
    pub fn new(decision: &Decision, atoms: &Atoms, readings: &Readings, part: Part) -> Self {
        let skeleton = Self {
            circuit: Circuit::default(),
            leaves: part.inputs.iter().copied().map(Leaf::Input).collect(),
            axes: Vec::new(),
            atoms: Vec::with_capacity(part.atoms.len()),
            assumptions: Vec::new(),
            allowed: Lit::TRUE,
            part,
        };
        Builder { atoms, readings, skeleton, leaves: FxHashMap::default(), axes: FxHashMap::default() }
            .build(decision)
    }

    /// The terms behind the leaves that are not inputs.
    pub fn opaque_terms(&self) -> impl Iterator<Item = TermId> {
        self.leaves.iter().filter_map(|&leaf| match leaf {
            Leaf::Term(id) | Leaf::NanTerm(id) => Some(id),
            Leaf::Input(_) | Leaf::NanInput(_) => None,
        })
    }

    /// The positions of the inputs inside those terms. Once they have values, all that is left is linear.
    pub fn tangled(&self, atoms: &Atoms) -> Vec<usize> {
        atoms
            .inputs_of(self.opaque_terms())
            .into_iter()
            .map(|input| self.part.input_position(input))
            .collect()
    }
}

struct Builder<'a> {
    atoms: &'a Atoms,
    readings: &'a Readings,
    skeleton: Skeleton,
    /// The positions of the leaves that are not inputs.
    leaves: FxHashMap<Leaf, usize>,
    axes: FxHashMap<Sum, usize>,
}

impl Builder<'_> {
    fn build(mut self, decision: &Decision) -> Skeleton {
        for at in 0..self.skeleton.part.atoms.len() {
            let atom = self.atom(self.skeleton.part.atoms[at]);
            self.skeleton.atoms.push(atom);
        }
        for at in 0..self.skeleton.part.inputs.len() {
            let input = self.skeleton.part.inputs[at];
            let admitted = self.admitted(input, &decision.inputs[input.index()].ty);
            self.skeleton.allowed = self.skeleton.circuit.and(self.skeleton.allowed, admitted);
        }
        let Skeleton { part, circuit, atoms, assumptions, allowed, axes, .. } = &mut self.skeleton;
        for &at in &part.assumptions {
            let met = Guarded::of_formula(circuit, &decision.assumptions[at].formula, |id| {
                atoms[part.atom_position(id)]
            });
            assumptions.push(met.value);
            *allowed = circuit.and(*allowed, met.value);
        }
        axes.sort_by_key(|axis| axis.sum.len());
        self.skeleton
    }

    fn atom(&mut self, id: AtomId) -> Guarded {
        let atom = &self.atoms[id];
        let (value, hazard) = match atom.kind {
            AtomKind::Input(input) => (self.holds(&Form::leaf(Leaf::Input(input))), Lit::FALSE),
            AtomKind::Compare(relation, left, right) => {
                (self.compare(relation, left, right), self.hazards([left, right]))
            }
        };
        let Skeleton { part, circuit, atoms, .. } = &mut self.skeleton;
        let met = atom.requires.as_ref().map_or(Lit::TRUE, |condition| {
            Guarded::of_formula(circuit, condition, |id| atoms[part.atom_position(id)]).value
        });
        let trap = circuit.or(hazard, !met);
        Guarded::new(circuit, value, trap)
    }

    fn compare(&mut self, relation: Relation, left: TermId, right: TermId) -> Lit {
        let (left, right) = (&self.readings[left], &self.readings[right]);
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
        for id in self.atoms.subterms(sides.into_iter().filter(|&side| self.readings[side].may_trap)) {
            if let Term::Binary(operation, _, right) = self.atoms[id]
                && self.readings.has_hazard(&self.atoms[id], self.atoms.sort(id))
            {
                let right = &self.readings[right].form;
                let hazard = match operation {
                    Arithmetic::Divide | Arithmetic::Remainder => self.between(right, 0, 0),
                    _ => !self.between(right, 0, MAX_SHIFT as i128),
                };
                trap = self.skeleton.circuit.or(trap, hazard);
            }
        }
        trap
    }

    /// Every type is one stretch of integers or keys, but for a range of floats that admits the infinities.
    fn admitted(&mut self, input: InputId, ty: &Type) -> Lit {
        match ty {
            Type::Float(ty) if ty.nan && ty.range.is_some() => {
                let key = Form::leaf(Leaf::Input(input));
                let ((low, high), infinity) = (finite_keys(ty), Layout(ty.format).key(f64::INFINITY));
                let ways = [self.between(&key, low, high), !self.between(&key, 1 - infinity, infinity - 1)];
                self.skeleton.circuit.any(ways)
            }
            _ => Lit::TRUE,
        }
    }

    fn holds(&mut self, truth: &Form) -> Lit {
        self.at_least(truth, 1)
    }

    fn between(&mut self, form: &Form, low: i128, high: i128) -> Lit {
        let (reaches, exceeds) = (self.at_least(form, low), self.at_least(form, high + 1));
        self.skeleton.circuit.and(reaches, !exceeds)
    }

    fn at_least(&mut self, form: &Form, bound: i128) -> Lit {
        let bound = bound - form.constant;
        if form.sum.is_empty() {
            return Lit::constant(bound <= 0);
        }
        let mut sum: Sum = form.sum.iter().map(|&(leaf, factor)| (self.position(leaf), factor)).collect();
        sum.sort_unstable();
        let bound = divide_up(bound, reduce(&mut sum));
        if sum[0].1 > 0 {
            return self.cut(sum, bound);
        }
        sum.iter_mut().for_each(|(_, factor)| *factor = -*factor);
        !self.cut(sum, 1 - bound)
    }

    fn position(&mut self, leaf: Leaf) -> usize {
        if let Leaf::Input(input) = leaf {
            return self.skeleton.part.input_position(input);
        }
        *self.leaves.entry(leaf).or_insert_with(|| {
            self.skeleton.leaves.push(leaf);
            self.skeleton.leaves.len() - 1
        })
    }

    fn cut(&mut self, sum: Sum, bound: i128) -> Lit {
        let Skeleton { axes, circuit, .. } = &mut self.skeleton;
        let axis = *self.axes.entry(sum).or_insert_with_key(|sum| {
            axes.push(Axis { sum: sum.clone(), cuts: Vec::new() });
            axes.len() - 1
        });
        let cuts = &mut axes[axis].cuts;
        let at = cuts.partition_point(|&(other, _)| other < bound);
        if cuts.get(at).is_none_or(|&(other, _)| other != bound) {
            cuts.insert(at, (bound, circuit.input()));
        }
        cuts[at].1
    }
}
