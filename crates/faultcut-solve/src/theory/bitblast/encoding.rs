//! Atoms down to the bits of their inputs: the skeleton, with a comparator in place of each threshold.

use faultcut_logic::{Arithmetic, AtomId, Atoms, Decision, InputId, Sort, Term, TermId, Unary, Value};
use rustc_hash::FxHashMap;

use super::float::Float;
use super::input::InputBits;
use super::word::Word;
use crate::circuit::{Circuit, Cone, Lit, OutcomeLits, SatSolver};
use crate::theory::linear::{Leaf, Skeleton, TermAnalysis};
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
        let analysis = TermAnalysis::new(&decision.inputs, atoms);
        let skeleton = Skeleton::new(decision, atoms, &analysis, Scope::whole(decision, atoms));
        Self::of(circuit, decision, atoms, &skeleton)
    }

    /// The encoding of one scope. Its assumptions go by their position in the scope.
    pub fn of(circuit: &mut Circuit, decision: &Decision, atoms: &Atoms, skeleton: &Skeleton) -> Self {
        let scope = &skeleton.scope;
        let variables: Vec<_> =
            scope.inputs.iter().map(|id| InputBits::new(circuit, &decision.inputs[id.index()].ty)).collect();
        let leaves = leaf_words(circuit, atoms, skeleton, &variables);
        let mut copies = vec![Lit::FALSE; skeleton.circuit.gates().len()];
        let mut ladders = Lit::TRUE;
        for axis in &skeleton.axes {
            let word = sum_word(circuit, &axis.sum, &leaves);
            let mut below = Lit::TRUE;
            for &(bound, threshold) in &axis.thresholds {
                copies[threshold.gate()] = word.at_least(circuit, bound);
                let skips = circuit.and(copies[threshold.gate()], !below);
                (ladders, below) = (circuit.and(ladders, !skips), copies[threshold.gate()]);
            }
        }
        Cone::of(&skeleton.circuit, (0..copies.len()).map(Lit::of_gate)).copy(circuit, &mut copies);
        let copy = |atom: &OutcomeLits| OutcomeLits {
            value: atom.value.copied(&copies),
            trap: atom.trap.copied(&copies),
        };
        Self {
            scope: scope.clone(),
            variables,
            nonlinear_inputs: skeleton.nonlinear_inputs(atoms),
            atoms: skeleton.atoms.iter().map(copy).collect(),
            assumptions: skeleton.assumptions.iter().map(|met| met.copied(&copies)).collect(),
            ladders,
        }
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
        let levels = RESTRICTED_BITS.map(|bits| {
            let short = self.nonlinear_inputs.iter().map(|&at| self.variables[at].is_short(circuit, bits));
            short.filter(|&lit| lit != Lit::TRUE).collect::<Vec<_>>()
        });
        levels.into_iter().filter(|level| !level.is_empty()).collect()
    }

    fn variable(&self, input: InputId) -> &InputBits {
        &self.variables[self.scope.input_position(input)]
    }
}

/// A term in the circuit.
pub(super) enum BlastedTerm {
    Int(Word),
    Float(Float),
}

impl BlastedTerm {
    fn unary(&self, circuit: &mut Circuit, operation: Unary) -> Self {
        Self::Float(match (self, operation) {
            (Self::Int(word), Unary::ToFloat { format, .. }) => Float::from_integer(circuit, format, word),
            (Self::Int(word), _) => return Self::Int(word.unary(circuit, operation)),
            (Self::Float(float), Unary::Negate) => float.negate(),
            (Self::Float(float), Unary::Abs) => float.abs(),
            (Self::Float(float), Unary::ToFloat { format, .. }) => float.convert(circuit, format),
            (Self::Float(float), Unary::Step { bits }) => float.step(circuit, f64::from_bits(bits)),
            (Self::Float(_), Unary::Complement | Unary::Wrap(_) | Unary::Scale(_) | Unary::Round(_)) => {
                unreachable!("floats have no such operation")
            }
        })
    }

    fn binary(&self, circuit: &mut Circuit, operation: Arithmetic, other: &Self) -> Self {
        match (self, other) {
            (Self::Int(left), Self::Int(right)) => Self::Int(left.binary(circuit, operation, right)),
            (Self::Float(left), Self::Float(right)) => Self::Float(left.binary(circuit, operation, right)),
            _ => unreachable!("the operands of a term have one sort"),
        }
    }

    fn leaf(&self, circuit: &mut Circuit, leaf: Leaf) -> Word {
        match (self, leaf) {
            (Self::Int(word), _) => word.clone(),
            (Self::Float(float), Leaf::Input(_) | Leaf::Term(_)) => float.ordinal(circuit),
            (Self::Float(float), Leaf::NanInput(_) | Leaf::NanTerm(_)) => {
                Word::unsigned(&[float.is_nan(circuit)])
            }
        }
    }
}

fn leaf_words(
    circuit: &mut Circuit,
    atoms: &Atoms,
    skeleton: &Skeleton,
    variables: &[InputBits],
) -> Vec<Word> {
    let input = |input| variables[skeleton.scope.input_position(input)].term();
    let mut terms: FxHashMap<TermId, BlastedTerm> = FxHashMap::default();
    for id in atoms.subterms(skeleton.opaque_terms()) {
        let blasted = match (&atoms[id], atoms.sort(id)) {
            (&Term::Input(id), _) => input(id),
            (&Term::Int { value, .. }, _) => BlastedTerm::Int(Word::constant(value)),
            (&Term::Float { bits, .. }, Sort::Float(format)) => {
                BlastedTerm::Float(Float::constant(format, f64::from_bits(bits)))
            }
            (Term::Float { .. }, _) => unreachable!("a float literal has a float's sort"),
            (&Term::Unary(operation, operand), _) => terms[&operand].unary(circuit, operation),
            (&Term::Binary(operation, left, right), _) => {
                terms[&left].binary(circuit, operation, &terms[&right])
            }
            _ => unreachable!("STOPGAP"),
        };
        terms.insert(id, blasted);
    }
    let word = |&leaf: &Leaf| match leaf {
        Leaf::Input(id) | Leaf::NanInput(id) => input(id).leaf(circuit, leaf),
        Leaf::Term(id) | Leaf::NanTerm(id) => terms[&id].leaf(circuit, leaf),
    };
    skeleton.leaves.iter().map(word).collect()
}

fn sum_word(circuit: &mut Circuit, sum: &[(usize, i128)], leaves: &[Word]) -> Word {
    let [gains, losses] = [1, -1].map(|sign| {
        let mut total = Word::constant(0);
        for &(leaf, coeff) in sum.iter().filter(|(_, coeff)| coeff.signum() == sign) {
            let multiple = leaves[leaf].binary(circuit, Arithmetic::Multiply, &Word::constant(coeff.abs()));
            total = total.add(circuit, &multiple);
        }
        total
    });
    gains.subtract(circuit, &losses)
}
