//! SAT on the bits of the inputs, to find the fills of a row that has don't-care values.
//!
//! To ask whether an output can differ from a value, the output is compared with a *probe*: one more input,
//! which the question fixes.

use std::borrow::Cow;

use faultcut_logic::{
    Atom, AtomId, AtomKind, Catalogue, Decision, FloatType, Input, InputId, IntKind, IntType,
};
use faultcut_logic::{OutputValue, Relation, Sort, Term, TermId, Type, Unary, Unit, Value};

use crate::budget::Budget;
use crate::circuit::{Answer, Circuit, Lit, SatSolver};
use crate::detection::{Abstraction, Conditions};
use crate::error::SolveError;
use crate::theory::Encoding;

/// The conflicts that one question may take, so that a hard row ends as undecided and does not hang the run.
const CONFLICTS: u64 = 20_000;
/// Questions leave variables behind that slow every later one, so the solver is replaced after this many.
const MOST_QUESTIONS: usize = 400;

/// The catalogue's conditions, over the bits of the inputs.
pub(super) struct FillSolver<'a> {
    pub conditions: Conditions,
    decision: &'a Decision,
    budget: &'a Budget,
    encoding: Encoding,
    /// One for each output that is no truth value.
    probes: Vec<Option<OutputProbe>>,
    sat: SatSolver,
    /// The clauses that every question rests on.
    facts: Vec<[Lit; 2]>,
    /// The literals that [`Self::show`] is about, once it has been called.
    watched: Option<Vec<Lit>>,
    /// How many questions `sat` has been asked.
    questions: usize,
}

#[derive(Clone, Copy)]
struct OutputProbe {
    input: InputId,
    /// Holds where the output is not equal to the input.
    differs: AtomId,
    /// Holds where the output is not NaN.
    is_number: AtomId,
}

impl OutputProbe {
    fn add(decision: &mut Decision, catalogue: &mut Catalogue, output: TermId, ty: &Type) -> Self {
        let (atoms, input) = (&mut catalogue.atoms, InputId::new(decision.inputs.len()));
        let sort = atoms.sort(output);
        let mut probe =
            atoms.add_term(Term::Input(input), if sort == Sort::Decimal { Sort::Int } else { sort });
        let between = |low, high| Type::Int(IntType { low, high, ..IntType::whole(IntKind::INT) });
        let ty = match ty {
            Type::Enum(_, values) => {
                between(values.iter().copied().fold(0, i128::min), values.iter().copied().fold(0, i128::max))
            }
            Type::Float(ty) => Type::Float(FloatType { range: None, step: None, nan: true, ..*ty }),
            &Type::Int(IntType { unit: Unit::Decimal(places), .. }) if sort == Sort::Decimal => {
                probe = atoms.add_term(Term::Unary(Unary::Scale(places), probe), sort);
                ty.clone()
            }
            _ => ty.clone(),
        };
        decision.inputs.push(Input { name: String::new(), ty, inferred: true });
        let [differs, is_number] =
            [(Relation::NotEqual, probe), (Relation::Equal, output)].map(|(relation, other)| {
                atoms.add(Atom { kind: AtomKind::Compare(relation, output, other), requires: None })
            });
        Self { input, differs, is_number }
    }
}

impl<'a> FillSolver<'a> {
    pub fn new(decision: &'a Decision, catalogue: &Catalogue, budget: &'a Budget) -> Self {
        let (mut probed, mut catalogue) = (Cow::Borrowed(decision), Cow::Borrowed(catalogue));
        let probes = decision.outputs.iter().map(|output| match output.value {
            OutputValue::Term(term) if output.ty != Type::Bool => {
                Some(OutputProbe::add(probed.to_mut(), catalogue.to_mut(), term, &output.ty))
            }
            _ => None,
        });
        let (probes, mut circuit) = (probes.collect(), Circuit::default());
        let abstraction = Abstraction::new(&probed, &catalogue);
        let (domain, atoms) = abstraction.domain();
        let encoding = Encoding::new(&mut circuit, domain, atoms);
        let conditions = Conditions::new(circuit, &abstraction, |atom| encoding.atom(atom));
        let (sat, ranges) = (SatSolver::new(&budget.stop), encoding.ranges());
        let mut solver = Self {
            conditions,
            decision,
            budget,
            encoding,
            probes,
            sat,
            facts: Vec::new(),
            watched: None,
            questions: 0,
        };
        ranges.into_iter().for_each(|fact| solver.require([fact; 2]));
        solver
    }

    /// Literals that can all hold exactly where the output at position `at` is not `value`.
    pub fn differs(&self, at: usize, value: Value) -> Vec<Lit> {
        let (output, holds) =
            (&self.decision.outputs[at], |atom: AtomId| self.conditions.atoms[atom.index()].value);
        let Some(probe) = self.probes[at] else {
            return vec![self.conditions.outputs[at].value.inverted_if(value == Value::Bool(true))];
        };
        let value = match (&output.ty, value) {
            (_, Value::Float(value)) if value.is_nan() => return vec![holds(probe.is_number)],
            (Type::Enum(_, values), Value::Int(position)) => Value::Int(values[position as usize]),
            _ => value,
        };
        [self.encoding.fix(probe.input, value), vec![holds(probe.differs)]].concat()
    }

    /// Fills of `row` that between them show each value that the literals of `watch` can take; or none, if the
    /// budget runs out. Only the first `watch` is called.
    pub fn show(
        &mut self,
        row: &[Option<Value>],
        watch: impl FnOnce(&mut Conditions) -> Vec<Lit>,
    ) -> Result<Vec<Vec<Value>>, SolveError> {
        if self.watched.is_none() {
            let lits = watch(&mut self.conditions);
            lits.iter().for_each(|&lit| self.require([lit, !lit]));
            self.watched = Some(lits);
        }
        self.renew();
        let both_values = self.watched.iter().flatten().flat_map(|&lit| [lit, !lit]);
        let (mut unshown, mut fills) = (Vec::from_iter(both_values.chain([Lit::TRUE])), Vec::new());
        loop {
            let active = self.conditions.circuit.input();
            self.sat.add_clause(&self.conditions.circuit, &[&unshown[..], &[!active]].concat());
            let answer = self.ask(row, &[active])?;
            unshown.retain(|&lit| matches!(answer, Answer::Sat(_)) && !self.sat.value(lit));
            self.sat.add_clause(&self.conditions.circuit, &[!active]);
            match answer {
                Answer::Sat(fill) => fills.push(fill),
                Answer::Unsat => return Ok(fills),
                Answer::Unknown => return Ok(Vec::new()),
            }
        }
    }

    /// A fill of `row` in the domain on which all of `goal` holds.
    pub fn ask(&mut self, row: &[Option<Value>], goal: &[Lit]) -> Result<Answer<Vec<Value>>, SolveError> {
        self.budget.stop.check()?;
        self.questions += 1;
        let given = (0..row.len()).filter_map(|at| Some(self.encoding.fix(InputId::new(at), row[at]?)));
        let rules = [self.encoding.assumptions(), &[self.conditions.domain()], goal].concat();
        let (lits, limit) =
            (Vec::from_iter(given.flatten().chain(rules)), self.budget.effort.scale(CONFLICTS));
        let answer = self.sat.solve(&self.conditions.circuit, &lits, limit as u32);
        Ok(answer.map(|()| self.encoding.decode(&self.sat)[..row.len()].to_vec()))
    }

    /// The positions of the assumptions that the last question was refuted by.
    pub fn broken_assumptions(&mut self) -> Vec<usize> {
        self.sat.core(self.encoding.assumptions())
    }

    /// Starts afresh if it is time to. The last answer's model goes too, so this is for between rows.
    pub fn renew(&mut self) {
        if self.questions >= MOST_QUESTIONS {
            (self.sat, self.questions) = (SatSolver::new(&self.budget.stop), 0);
            self.facts.iter().for_each(|fact| self.sat.add_clause(&self.conditions.circuit, fact));
        }
    }

    fn require(&mut self, either: [Lit; 2]) {
        self.sat.add_clause(&self.conditions.circuit, &either);
        self.facts.push(either);
    }
}
