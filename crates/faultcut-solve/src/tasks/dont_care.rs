//! Rows with don't-care values. Such a row stands for every *fill*: every way to complete it within the
//! domain.
//!
//! If the fills are few, each is tried. Otherwise SAT is asked for a counterexample to a claim, and each one
//! that it finds is run against all the other claims.

use faultcut_logic::{AtomKind, Catalogue, Decision, Enumeration, Evaluator, KillMatrix, MutantId, Outcome};
use faultcut_logic::{Output, OutputValue, Term, Type, Value};

use super::fill_solver::FillSolver;
use crate::budget::Budget;
use crate::circuit::{Answer, Circuit, Lit, OutcomeLits};
use crate::detection::Conditions;
use crate::error::SolveError;

/// The most fills of a row that are tried one by one: they are simulated together in one word.
const MOST_TRIED: usize = 64;

/// What the fills of a row have in common.
#[derive(Clone, Debug, PartialEq)]
pub enum Filling {
    /// Here is one in the domain, and the value of each output if all of them give it the same.
    Inside(Vec<Value>, Vec<Option<Value>>),
    /// None is in the domain. These assumptions, by position, are to blame; if none is, the decision traps.
    Outside(Vec<usize>),
    /// The solver's budget ran out.
    Unknown,
}

/// A fill in the domain, and the outputs on which all the fills seen so far agree.
type Agreement = (Vec<Value>, Vec<Option<Value>>);

/// Answers questions about the rows of one decision. The values that a row gives must be in their types' ranges.
pub struct DontCareFiller<'a> {
    decision: &'a Decision,
    catalogue: &'a Catalogue,
    budget: &'a Budget,
    evaluator: Evaluator<'a>,
    /// For each input, values that show all that it can do, if few do.
    choices: Vec<Option<Vec<Value>>>,
    solver: Option<FillSolver<'a>>,
}

impl<'a> DontCareFiller<'a> {
    /// A filler for `catalogue`, which is `decision`'s.
    pub fn new(decision: &'a Decision, catalogue: &'a Catalogue, budget: &'a Budget) -> Self {
        let choices = Enumeration::choices(decision, &catalogue.atoms, MOST_TRIED);
        let evaluator = Evaluator::new(&decision.atoms);
        Self { decision, catalogue, budget, evaluator, choices, solver: None }
    }

    /// `row` with a plain value of its type wherever it is open, whether or not that is in the domain.
    pub fn padded(decision: &Decision, row: &[Option<Value>]) -> Vec<Value> {
        let plain = |ty: &Type| match ty {
            Type::Bool => Value::Bool(false),
            Type::Int(ty) => Value::Int(0.clamp(ty.low, ty.high)),
            Type::Float(ty) => Value::Float(0f64.clamp(ty.finite_ends().0, ty.finite_ends().1)),
            Type::Enum(..) | Type::Text(_) => Value::Int(0),
        };
        row.iter().zip(&decision.inputs).map(|(given, input)| given.unwrap_or(plain(&input.ty))).collect()
    }

    /// Whether `row` can be filled, and which outputs depend on how.
    pub fn fill(&mut self, row: &[Option<Value>]) -> Result<Filling, SolveError> {
        let padded = Self::padded(self.decision, row);
        let mut known = None;
        if let Ok(outputs) = self.decision.evaluate_with(&mut self.evaluator, &padded) {
            let outputs: Vec<_> = outputs.into_iter().map(Some).collect();
            if self.is_settled(row, &padded) {
                return Ok(Filling::Inside(padded, outputs));
            }
            known = Some((padded, outputs));
        }
        let few = self.fills(row);
        few.iter().flatten().for_each(|fill| self.narrow(&mut known, fill));
        if few.is_none() || known.is_none() {
            return self.fill_by_sat(row, known);
        }
        Ok(known.map_or(Filling::Unknown, |(fill, outputs)| Filling::Inside(fill, outputs)))
    }

    fn fill_by_sat(
        &mut self,
        row: &[Option<Value>],
        mut known: Option<Agreement>,
    ) -> Result<Filling, SolveError> {
        self.solver().renew();
        if known.is_none() {
            match self.solver().ask(row, &[])? {
                Answer::Sat(fill) => self.narrow(&mut known, &fill),
                Answer::Unsat => return Ok(Filling::Outside(self.solver().broken_assumptions())),
                Answer::Unknown => {}
            }
        }
        for output in 0..self.decision.outputs.len() {
            let Some(value) = known.as_ref().and_then(|(_, outputs)| outputs[output]) else { continue };
            let differs = self.solver().differs(output, value);
            match self.solver().ask(row, &differs)? {
                Answer::Sat(fill) => self.narrow(&mut known, &fill),
                Answer::Unsat => {}
                Answer::Unknown => return Ok(Filling::Unknown),
            }
        }
        Ok(known.map_or(Filling::Unknown, |(fill, outputs)| Filling::Inside(fill, outputs)))
    }

    /// Takes one more fill into account, if it is in the domain.
    fn narrow(&mut self, known: &mut Option<Agreement>, fill: &[Value]) {
        let Ok(outputs) = self.decision.evaluate_with(&mut self.evaluator, fill) else { return };
        let (_, agreed) =
            known.get_or_insert_with(|| (fill.to_vec(), outputs.iter().copied().map(Some).collect()));
        agreed
            .iter_mut()
            .zip(outputs)
            .for_each(|(agreed, value)| _ = agreed.take_if(|it| !it.is_same(value)));
    }

    /// Keeps those of `mutants` that are shown to be detected however `row` is filled. It must have a fill.
    pub fn keep_detected(
        &mut self,
        row: &[Option<Value>],
        mutants: &mut Vec<MutantId>,
    ) -> Result<(), SolveError> {
        if let Some(fills) = self.fills(row) {
            let run = KillMatrix::new(self.decision, self.catalogue, &fills);
            let inside = (0..run.len()).filter(|&fill| run.in_domain(fill)).count();
            mutants.retain(|&id| run.detecting(id).count() == inside);
            return Ok(());
        }
        let mut pending = std::mem::take(mutants);
        while let Some(id) = pending.pop() {
            let (mutant, solver) = (self.catalogue.get(id), self.solver());
            let detection = solver.conditions.detection(&mutant);
            match solver.ask(row, &[!detection])? {
                Answer::Unsat => mutants.push(id),
                Answer::Sat(fill) => {
                    let run = KillMatrix::new(self.decision, self.catalogue, &[fill]);
                    pending.retain(|&other| run.detects(other, 0));
                }
                Answer::Unknown => {}
            }
        }
        mutants.reverse();
        Ok(())
    }

    /// Fills of `row` that between them show all that any fill can, if they are few. Some may be outside
    /// the domain.
    pub fn fills(&self, row: &[Option<Value>]) -> Option<Vec<Vec<Value>>> {
        let open = || (0..row.len()).filter(|&at| row[at].is_none());
        let count = open().try_fold(1, |count, at| {
            Some(count * self.choices[at].as_ref()?.len()).filter(|&count| count <= MOST_TRIED)
        })?;
        let mut fills = vec![Self::padded(self.decision, row); count];
        let mut stride = 1;
        for at in open() {
            let choices = self.choices[at].as_ref()?;
            (0..count).for_each(|number| fills[number][at] = choices[number / stride % choices.len()]);
            stride *= choices.len();
        }
        Some(fills)
    }

    /// Fills of `row` that between them show each value that any fill in the domain gives to each literal that
    /// `watch` builds; or none, if the budget runs out. Some may be outside the domain.
    /// `watch` is called at most once for a filler, so it must be the same every time.
    pub(crate) fn fills_that_show(
        &mut self,
        row: &[Option<Value>],
        watch: impl FnOnce(&mut Conditions) -> Vec<Lit>,
    ) -> Result<Vec<Vec<Value>>, SolveError> {
        if let Some(all) = self.fills(row) {
            return Ok(all);
        }
        self.solver().show(row, watch)
    }

    /// Whether the given values alone decide the outputs. It is the common case: people leave open what the
    /// decision does not look at. An atom that traps is never needed within the domain.
    fn is_settled(&mut self, row: &[Option<Value>], padded: &[Value]) -> bool {
        let (decision, outcomes) = (self.decision, self.evaluator.run(padded).to_vec());
        let mut is_given: Vec<bool> = Vec::with_capacity(decision.atoms.terms().len());
        for (_, term, _) in decision.atoms.terms() {
            is_given.push(match *term {
                Term::Input(input) => row[input.index()].is_some(),
                Term::If(test, then, otherwise) => {
                    let taken =
                        if self.evaluator.term(test).outcome() == Outcome::True { then } else { otherwise };
                    is_given[test.index()] && is_given[taken.index()]
                }
                _ => term.operands().all(|operand| is_given[operand.index()]),
            });
        }
        let mut circuit = Circuit::default();
        let atoms = decision.atoms.iter().map(|(id, atom)| {
            let known = outcomes[id.index()].value().filter(|_| match atom.kind {
                AtomKind::Input(input) => row[input.index()].is_some(),
                kind => kind.sides().all(|side| is_given[side.index()]),
            });
            OutcomeLits { value: known.map_or_else(|| circuit.input(), Lit::constant), trap: Lit::FALSE }
        });
        let atoms: Vec<_> = atoms.collect();
        let nodes = OutcomeLits::of_nodes(&mut circuit, &decision.formula, |atom| atoms[atom.index()]);
        decision.outputs.iter().all(|&Output { value, .. }| match value {
            OutputValue::Condition(root) => matches!(nodes[root.index()].value, Lit::FALSE | Lit::TRUE),
            OutputValue::Term(term) => is_given[term.index()],
        })
    }

    /// The solver is made at the first question, since most tables never need one.
    fn solver(&mut self) -> &mut FillSolver<'a> {
        self.solver.get_or_insert_with(|| FillSolver::new(self.decision, self.catalogue, self.budget))
    }
}
