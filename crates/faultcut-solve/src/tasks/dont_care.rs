//! Rows with don't-care values. Such a row stands for every *fill*: every way to complete it within the
//! domain.
//!
//! If the fills are few, each is tried. Otherwise SAT is asked for a counterexample to a claim, and each one
//! that it finds is run against all the other claims.

use faultcut_logic::{AtomKind, Catalogue, Decision, Enumeration, Evaluator, InputId, KillMatrix, MutantId};
use faultcut_logic::{Outcome, TreeKind, Type, Value};

use crate::budget::Budget;
use crate::circuit::{Answer, Circuit, Lit, OutcomeLits, SatSolver, signal};
use crate::detection::Conditions;
use crate::error::SolveError;
use crate::theory::{Encoding, Space};

/// The most fills of a row that are tried one by one: they are simulated together in one word.
const MOST_TRIED: usize = 64;
/// The conflicts that one question may take, so that a hard row ends as undecided and does not hang the run.
const CONFLICTS: u64 = 20_000;
/// Questions leave variables behind that slow every later one, so the solver is replaced after this many.
const MOST_QUESTIONS: usize = 400;

/// What the fills of a row have in common.
#[derive(Clone, Debug, PartialEq)]
pub enum Filling {
    /// Here is one in the domain, and the decision's result if all of them give the same.
    Inside(Vec<Value>, Option<bool>),
    /// None is in the domain. These assumptions, by position, are to blame; if none is, the decision traps.
    Outside(Vec<usize>),
    /// The solver's budget ran out.
    Unknown,
}

/// Answers questions about the rows of one decision. The values that a row gives must be in their types' ranges.
pub struct DontCareFiller<'a> {
    decision: &'a Decision,
    catalogue: &'a Catalogue,
    budget: &'a Budget,
    evaluator: Evaluator<'a>,
    /// For each input, values that show all that it can do, if few do.
    choices: Vec<Option<Vec<Value>>>,
    /// For each of the decision's atoms, its inputs.
    supports: Vec<Vec<InputId>>,
    solver: Option<FillSolver<'a>>,
}

/// The catalogue's conditions, constrained by the bits of the inputs.
struct FillSolver<'a> {
    budget: &'a Budget,
    conditions: Conditions,
    encoding: Encoding,
    sat: SatSolver,
    /// The clauses that every question rests on.
    facts: Vec<[Lit; 2]>,
    /// The literals that [`DontCareFiller::fills_that_show`] is about, once it has been called.
    watched: Option<Vec<Lit>>,
    /// How many questions `sat` has been asked.
    questions: usize,
}

impl<'a> DontCareFiller<'a> {
    /// A filler for `catalogue`, which is `decision`'s.
    pub fn new(decision: &'a Decision, catalogue: &'a Catalogue, budget: &'a Budget) -> Self {
        let support = |kind| match kind {
            AtomKind::Input(input) => vec![input],
            kind => decision.atoms.inputs_of(kind.sides()),
        };
        let supports = decision.atoms.iter().map(|(_, atom)| support(atom.kind)).collect();
        let choices = Enumeration::choices(decision, &catalogue.atoms, MOST_TRIED);
        let evaluator = Evaluator::new(&decision.atoms);
        Self { decision, catalogue, budget, evaluator, choices, supports, solver: None }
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

    /// Whether `row` can be filled, and whether the result depends on how.
    pub fn fill(&mut self, row: &[Option<Value>]) -> Result<Filling, SolveError> {
        let padded = Self::padded(self.decision, row);
        let plain = self
            .decision
            .evaluate_with(&mut self.evaluator, &padded)
            .ok()
            .map(|it| it == [Value::Bool(true)]); // STOPGAP
        if plain.is_some() && self.is_settled(row, &padded) {
            return Ok(Filling::Inside(padded, plain));
        }
        let mut inside = plain.map(|result| (padded, result)).into_iter().collect::<Vec<_>>();
        if let Some(fills) = self.fills(row) {
            let results = fills.into_iter().filter_map(|fill| {
                self.decision
                    .evaluate_with(&mut self.evaluator, &fill)
                    .ok()
                    .map(|result| (fill, result == [Value::Bool(true)])) // STOPGAP
            });
            inside.extend(results);
            if let Some((fill, first)) = inside.first() {
                let is_constant = inside.iter().all(|(_, result)| result == first);
                return Ok(Filling::Inside(fill.clone(), is_constant.then_some(*first)));
            }
        }
        self.solver()?.fill(row, inside.pop())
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
            let (mutant, solver) = (self.catalogue.get(id), self.solver()?);
            let detection = solver.conditions.detection(&mutant);
            match solver.ask(row, !detection)? {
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
    /// `watch` builds over the inputs' bits; or none, if the budget runs out. Some may be outside the domain.
    /// `watch` is called at most once for a filler, so it must be the same every time.
    pub(crate) fn fills_that_show(
        &mut self,
        row: &[Option<Value>],
        watch: impl FnOnce(&mut Circuit, &Encoding) -> Vec<Lit>,
    ) -> Result<Vec<Vec<Value>>, SolveError> {
        if let Some(all) = self.fills(row) {
            return Ok(all);
        }
        let solver = self.solver()?;
        if solver.watched.is_none() {
            let lits = watch(&mut solver.conditions.circuit, &solver.encoding);
            lits.iter().for_each(|&lit| solver.require([lit, !lit]));
            solver.watched = Some(lits);
        }
        solver.show_watched(row)
    }

    /// Whether the given values alone decide the result, which then folds to a constant. It is the common
    /// case: people leave open what the decision does not look at. An atom that traps is never needed within
    /// the domain.
    fn is_settled(&mut self, row: &[Option<Value>], padded: &[Value]) -> bool {
        let mut circuit = Circuit::default();
        let atom = |(outcome, inputs): (&Outcome, &Vec<InputId>)| {
            let known = outcome.value().filter(|_| inputs.iter().all(|input| row[input.index()].is_some()));
            OutcomeLits { value: known.map_or_else(|| circuit.input(), Lit::constant), trap: Lit::FALSE }
        };
        let atoms: Vec<_> = self.evaluator.run(padded).iter().zip(&self.supports).map(atom).collect();
        let result =
            OutcomeLits::of_formula(&mut circuit, &self.decision.formula, |atom| atoms[atom.index()]);
        matches!(result.value, Lit::FALSE | Lit::TRUE)
    }

    /// The solver is made at the first question, since most tables never need one.
    fn solver(&mut self) -> Result<&mut FillSolver<'a>, SolveError> {
        match &mut self.solver {
            Some(solver) => Ok(solver),
            empty => Ok(empty.insert(FillSolver::new(self.decision, self.catalogue, self.budget)?)),
        }
    }
}

impl<'a> FillSolver<'a> {
    fn new(decision: &Decision, catalogue: &Catalogue, budget: &'a Budget) -> Result<Self, SolveError> {
        let mut conditions = Conditions::new(&Space::new(decision, &catalogue.atoms, budget)?, catalogue);
        let encoding = Encoding::new(&mut conditions.circuit, decision, &catalogue.atoms);
        let mut facts = encoding.ranges();
        for (atom, _) in catalogue.atoms.iter() {
            let (real, trap) = (encoding.atom(atom), conditions.trap(TreeKind::Written, atom));
            facts.push(!conditions.circuit.xor(signal(atom.index()), real.value));
            facts.extend((trap != Lit::FALSE).then(|| !conditions.circuit.xor(trap, real.trap)));
        }
        // The decision's value must be known to the solver for a model to show it.
        let (root, sat) = (conditions.decision().value, SatSolver::new(&budget.stop));
        let mut solver =
            Self { budget, conditions, encoding, sat, facts: Vec::new(), watched: None, questions: 0 };
        solver.require([root, !root]);
        facts.into_iter().for_each(|fact| solver.require([fact; 2]));
        Ok(solver)
    }

    /// What the fills of `row` have in common, given one in the domain with its result if any is `known`.
    fn fill(
        &mut self,
        row: &[Option<Value>],
        known: Option<(Vec<Value>, bool)>,
    ) -> Result<Filling, SolveError> {
        self.renew();
        let root = self.conditions.decision().value;
        let (fill, result) = match known {
            Some(known) => known,
            None => match self.ask(row, Lit::TRUE)? {
                Answer::Sat(fill) => (fill, self.sat.value(root)),
                Answer::Unsat => return Ok(Filling::Outside(self.sat.core(self.encoding.assumptions()))),
                Answer::Unknown => return Ok(Filling::Unknown),
            },
        };
        Ok(match self.ask(row, root.inverted_if(result))? {
            Answer::Sat(_) => Filling::Inside(fill, None),
            Answer::Unsat => Filling::Inside(fill, Some(result)),
            Answer::Unknown => Filling::Unknown,
        })
    }

    fn show_watched(&mut self, row: &[Option<Value>]) -> Result<Vec<Vec<Value>>, SolveError> {
        self.renew();
        let both_values = self.watched.iter().flatten().flat_map(|&lit| [lit, !lit]);
        let (mut unshown, mut fills) = (Vec::from_iter(both_values.chain([Lit::TRUE])), Vec::new());
        loop {
            let active = self.conditions.circuit.input();
            self.sat.add_clause(&self.conditions.circuit, &[&unshown[..], &[!active]].concat());
            let answer = self.ask(row, active)?;
            unshown.retain(|&lit| matches!(answer, Answer::Sat(_)) && !self.sat.value(lit));
            self.sat.add_clause(&self.conditions.circuit, &[!active]);
            match answer {
                Answer::Sat(fill) => fills.push(fill),
                Answer::Unsat => return Ok(fills),
                Answer::Unknown => return Ok(Vec::new()),
            }
        }
    }

    /// A fill of `row` in the domain on which `goal` holds.
    fn ask(&mut self, row: &[Option<Value>], goal: Lit) -> Result<Answer<Vec<Value>>, SolveError> {
        self.budget.stop.check()?;
        self.questions += 1;
        let given = (0..row.len()).filter_map(|at| Some(self.encoding.fix(InputId::new(at), row[at]?)));
        let rules = self.encoding.assumptions().iter().copied().chain([self.conditions.domain(), goal]);
        let (lits, limit) =
            (Vec::from_iter(given.flatten().chain(rules)), self.budget.effort.scale(CONFLICTS));
        let answer = self.sat.solve(&self.conditions.circuit, &lits, limit as u32);
        Ok(answer.map(|()| self.encoding.decode(&self.sat)))
    }

    fn require(&mut self, either: [Lit; 2]) {
        self.sat.add_clause(&self.conditions.circuit, &either);
        self.facts.push(either);
    }

    /// Starts afresh if it is time to. The last answer's model goes too, so this is for between rows.
    fn renew(&mut self) {
        if self.questions >= MOST_QUESTIONS {
            (self.sat, self.questions) = (SatSolver::new(&self.budget.stop), 0);
            self.facts.iter().for_each(|fact| self.sat.add_clause(&self.conditions.circuit, fact));
        }
    }
}
