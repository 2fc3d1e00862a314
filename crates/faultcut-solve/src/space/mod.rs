//! The domain of a decision as the search sees it: truth values only.
//!
//! A *signal* is an atom's value (false where it traps) or the fact that an atom traps. The inputs fall into
//! independent [`Factor`]s, and each factor lists the valuations that its signals can take.

mod diagram;
mod part;

use faultcut_logic::{AtomId, AtomKind, Atoms, Connective, Decision, Formula, InputId, Node, Value};
use fixedbitset::FixedBitSet;

use crate::circuit::{Circuit, Lit};
use crate::sat::Sat;
pub(crate) use part::Part;

/// A value for every signal.
pub type Point = FixedBitSet;

/// Inputs that depend on each other and on no others, with the signals that they decide.
#[derive(Clone, Debug)]
pub struct Factor {
    /// The inputs, in order of id.
    pub inputs: Vec<InputId>,
    /// The signals, in order.
    pub signals: Vec<usize>,
    /// Distinct valuations of the signals, plainest first.
    pub cases: Vec<Case>,
    /// Whether it is certain that there is no other valuation.
    pub complete: bool,
}

/// One valuation of a factor's signals, and the plainest values known to give it.
#[derive(Clone, Debug)]
pub struct Case {
    /// By position in [`Factor::signals`].
    pub signals: FixedBitSet,
    /// By position in [`Factor::inputs`].
    pub values: Vec<Value>,
}

/// No input meets the assumptions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EmptyDomain {
    /// Positions in [`Decision::assumptions`] of a set that clashes, none of which can be left out.
    pub assumptions: Vec<usize>,
}

/// What ties a circuit's signals to real inputs.
#[derive(Default)]
pub struct Tie {
    /// All true exactly when the signals are those of an input that types and assumptions allow.
    pub holds: Vec<Lit>,
    /// Further assumptions that may make a hard question easy, strictest first.
    pub gentle: Vec<Vec<Lit>>,
}

/// The factors of one decision.
pub struct Space<'a> {
    decision: &'a Decision,
    atoms: &'a Atoms,
    factors: Vec<Factor>,
}

impl<'a> Space<'a> {
    /// The space of `atoms`, which are the decision's and then any others.
    pub fn new(decision: &'a Decision, atoms: &'a Atoms) -> Result<Self, EmptyDomain> {
        let mut space = Self { decision, atoms, factors: Vec::new() };
        for part in part::split(decision, atoms) {
            let mut cases = Vec::new();
            for row in 0..1u64 << part.inputs.len() {
                let value = |atom: AtomId| match atoms[atom].kind {
                    AtomKind::Input(input) => row >> part.position(input) & 1 == 1,
                    AtomKind::Compare(..) => unimplemented!("comparisons"),
                };
                if part.assumptions.iter().all(|&at| holds(&decision.assumptions[at].formula, value)) {
                    let mut signals = FixedBitSet::with_capacity(part.atoms.len());
                    part.atoms.iter().enumerate().for_each(|(at, &atom)| signals.set(at, value(atom)));
                    let values = (0..part.inputs.len()).map(|at| Value::Bool(row >> at & 1 == 1)).collect();
                    cases.push(Case { signals, values });
                }
            }
            if cases.is_empty() {
                return Err(EmptyDomain { assumptions: part.assumptions });
            }
            let signals = part.atoms.iter().map(|atom| atom.index()).collect();
            space.factors.push(Factor { inputs: part.inputs, signals, cases, complete: true });
        }
        Ok(space)
    }

    /// How many signals there are: one for each atom, then one for each atom that can trap.
    pub fn signal_count(&self) -> usize {
        self.atoms.len()
    }

    /// The signal that says that `atom` traps, if it can.
    pub fn trap_signal(&self, _atom: AtomId) -> Option<usize> {
        None
    }

    /// The factors. Each input and each signal is in exactly one.
    pub fn factors(&self) -> &[Factor] {
        &self.factors
    }

    /// Ties `signals`, a circuit input for each signal, to real inputs.
    pub fn tie(&self, circuit: &mut Circuit, signals: &[Lit]) -> Tie {
        let mut tie = Tie::default();
        for factor in &self.factors {
            let own: Vec<Lit> = factor.signals.iter().map(|&signal| signals[signal]).collect();
            tie.holds.push(diagram::one_of(circuit, &own, factor.cases.iter().map(|case| &case.signals)));
        }
        tie.holds.retain(|&lit| lit != Lit::TRUE);
        tie
    }

    /// Adds the solver's model as a case to each incomplete factor that lacks it.
    pub fn learn(&mut self, _tie: &Tie, _sat: &Sat) {}

    /// Values for a point each of whose factors is a known case.
    pub fn realize(&self, point: &Point) -> Vec<Value> {
        let mut values = vec![Value::Bool(false); self.decision.inputs.len()];
        for factor in &self.factors {
            let fits =
                |case: &&Case| factor.signals.iter().enumerate().all(|(at, &s)| case.signals[at] == point[s]);
            let case = factor.cases.iter().find(fits).expect("the point is made of known cases");
            factor.inputs.iter().zip(&case.values).for_each(|(input, &value)| values[input.index()] = value);
        }
        values
    }

    /// The signals on one test.
    pub fn point_of(&self, values: &[Value]) -> Point {
        let mut point = Point::with_capacity(self.signal_count());
        for (id, atom) in self.atoms.iter() {
            point.set(
                id.index(),
                matches!(atom.kind, AtomKind::Input(input) if values[input.index()] == Value::Bool(true)),
            );
        }
        point
    }
}

fn holds(formula: &Formula, atom: impl Fn(AtomId) -> bool) -> bool {
    let mut values: Vec<bool> = Vec::new();
    for node in formula.nodes() {
        values.push(match *node {
            Node::Constant(value) => value,
            Node::Clause(literal) => atom(literal.atom) != literal.negated,
            Node::Not(operand) => !values[operand.index()],
            Node::Binary(connective, left, right) => {
                let (left, right) = (values[left.index()], values[right.index()]);
                match connective {
                    Connective::And => left && right,
                    Connective::Or => left || right,
                    Connective::Xor => left != right,
                    Connective::Implies => !left || right,
                    Connective::Iff => left == right,
                }
            }
        });
    }
    values[values.len() - 1]
}
