//! The SAT solver, CaDiCaL, asked about the literals of a [`Circuit`] under assumptions.
//!
//! A gate gets its clauses (Tseitin's) only when a question first depends on it, so the solver stays as small
//! as the questions are.

use super::gates::{Circuit, Gate, Lit};
use super::signal::{Point, point_where};
use crate::budget::Stop;

/// The gates encoded between two polls of the stop, since encoding bit-blasted floats can take seconds.
const POLL_INTERVAL: i32 = 1 << 14;

/// The answer to a question of satisfiability.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer<Model = ()> {
    /// There is a solution, and this is one.
    Sat(Model),
    /// It is proven that there is none.
    Unsat,
    /// The budget ran out.
    Unknown,
}

impl<Model> Answer<Model> {
    /// The same answer with another model.
    pub fn map<Other>(self, convert: impl FnOnce(Model) -> Other) -> Answer<Other> {
        match self {
            Self::Sat(model) => Answer::Sat(convert(model)),
            Self::Unsat => Answer::Unsat,
            Self::Unknown => Answer::Unknown,
        }
    }

    /// The solution, if one was found.
    pub fn model(self) -> Option<Model> {
        if let Self::Sat(model) = self { Some(model) } else { None }
    }
}

/// An incremental solver for one circuit, which may grow between calls.
pub struct SatSolver {
    solver: cadical::Solver<Watch>,
    /// The solver's variable for each gate, or 0 if it has none yet.
    variables: Vec<i32>,
    count: i32,
    stop: Stop,
    /// Whether the stop came while gates were being encoded. Clauses are then missing, so nothing is answered.
    is_abandoned: bool,
}

/// What CaDiCaL calls back while it searches.
struct Watch {
    stop: Stop,
    /// The clauses learned, one for each conflict, if they are counted.
    conflicts: Option<usize>,
}

impl cadical::Callbacks for Watch {
    fn terminate(&mut self) -> bool {
        self.stop.is_due()
    }

    fn max_length(&self) -> i32 {
        if self.conflicts.is_some() { i32::MAX } else { 0 }
    }

    fn learn(&mut self, _: &[i32]) {
        self.conflicts.iter_mut().for_each(|conflicts| *conflicts += 1);
    }
}

impl SatSolver {
    /// For many questions. Simplifying the clauses between them would mostly be undone by the next.
    pub fn new(stop: &Stop) -> Self {
        Self::with_config("plain", stop, None)
    }

    /// For one hard question, which repays simplifying the clauses.
    pub fn simplifying(stop: &Stop) -> Self {
        Self::with_config("default", stop, None)
    }

    /// For many questions, whose [conflicts](Self::take_conflicts) are charged to a meter.
    pub fn counting(stop: &Stop) -> Self {
        Self::with_config("plain", stop, Some(0))
    }

    /// A question ends with [`Answer::Unknown`] as soon as `stop` is due.
    fn with_config(name: &str, stop: &Stop, conflicts: Option<usize>) -> Self {
        let mut solver = cadical::Solver::with_config(name).expect("CaDiCaL has this configuration");
        solver.set_callbacks(Some(Watch { stop: stop.clone(), conflicts }));
        Self { solver, variables: Vec::new(), count: 0, stop: stop.clone(), is_abandoned: false }
    }

    /// The conflicts that were counted since this was last asked.
    pub fn take_conflicts(&mut self) -> usize {
        self.solver.get_callbacks().and_then(|watch| watch.conflicts.as_mut()).map_or(0, std::mem::take)
    }

    /// Makes at least one of `lits` hold in every later answer.
    pub fn add_clause(&mut self, circuit: &Circuit, lits: &[Lit]) {
        if lits.iter().all(|&lit| self.encode(circuit, lit)) {
            self.solver.add_clause(lits.iter().map(|&lit| translate(&self.variables, lit)));
        }
    }

    /// Makes each of `lits` hold in every later answer.
    pub fn add_units(&mut self, circuit: &Circuit, lits: impl IntoIterator<Item = Lit>) {
        lits.into_iter().for_each(|lit| self.add_clause(circuit, &[lit]));
    }

    /// As [`solve`](Self::solve), but first under each of `restrictions` in turn. Those under-approximate the
    /// question with small numbers, which are easier both to find and to read. The first of the `limits` is for
    /// each restricted attempt, and the second for the question itself.
    pub fn solve_small_first(
        &mut self,
        circuit: &Circuit,
        lits: &[Lit],
        restrictions: &[Vec<Lit>],
        limits: [u32; 2],
    ) -> Answer {
        for restriction in restrictions {
            match self.solve(circuit, &[lits, restriction].concat(), limits[0]) {
                Answer::Sat(()) => return Answer::Sat(()),
                Answer::Unsat if self.core(restriction).is_empty() => return Answer::Unsat,
                Answer::Unsat | Answer::Unknown => {}
            }
        }
        self.solve(circuit, lits, limits[1])
    }

    /// Whether all of `lits` can hold, within `conflict_limit` conflicts.
    pub fn solve(&mut self, circuit: &Circuit, lits: &[Lit], conflict_limit: u32) -> Answer {
        if self.is_abandoned || !lits.iter().all(|&lit| self.encode(circuit, lit)) {
            return Answer::Unknown;
        }
        let limit = i32::try_from(conflict_limit).unwrap_or(i32::MAX);
        self.solver.set_limit("conflicts", limit).expect("CaDiCaL has a limit on conflicts");
        match self.solver.solve_with(lits.iter().map(|&lit| translate(&self.variables, lit))) {
            Some(true) => Answer::Sat(()),
            Some(false) => Answer::Unsat,
            None => Answer::Unknown,
        }
    }

    /// After [`Answer::Sat`], the value of an input or of a literal that was asked about. An input that
    /// nothing has depended on is false.
    pub fn value(&self, lit: Lit) -> bool {
        let variable = self.variables.get(lit.gate()).copied().unwrap_or(0);
        (variable != 0 && self.solver.value(variable) == Some(true)) != lit.is_inverted()
    }

    /// Which of `lits` are [true](Self::value).
    pub fn values(&self, lits: &[Lit]) -> Point {
        point_where(lits.len(), |at| self.value(lits[at]))
    }

    /// After [`Answer::Unsat`], the positions of those of `lits`, which were asked about, that the proof used.
    pub fn core(&self, lits: &[Lit]) -> Vec<usize> {
        (0..lits.len()).filter(|&at| self.solver.failed(translate(&self.variables, lits[at]))).collect()
    }

    /// Gives `lit` and its cone their clauses, unless the solver is abandoned.
    fn encode(&mut self, circuit: &Circuit, lit: Lit) -> bool {
        self.variables.resize(circuit.gates().len(), 0);
        let mut pending = Vec::from_iter((self.variables[lit.gate()] == 0).then_some(lit.gate()));
        while let Some(&at) = pending.last().filter(|_| !self.is_abandoned) {
            let gate = circuit.gates()[at];
            if let Gate::And(a, b) | Gate::Xor(a, b) = gate
                && let Some(operand) = [a, b].into_iter().find(|lit| self.variables[lit.gate()] == 0)
            {
                pending.push(operand.gate());
            } else {
                self.define(at, gate);
                pending.pop();
                self.is_abandoned = self.count % POLL_INTERVAL == 0 && self.stop.is_due();
            }
        }
        !self.is_abandoned
    }

    fn define(&mut self, at: usize, gate: Gate) {
        self.count += 1;
        self.variables[at] = self.count;
        let out = self.count;
        let mut add = |clause: &[i32]| self.solver.add_clause(clause.iter().copied());
        match gate {
            Gate::False => add(&[-out]),
            Gate::Input => {}
            Gate::And(a, b) => {
                let (a, b) = (translate(&self.variables, a), translate(&self.variables, b));
                add(&[-out, a]);
                add(&[-out, b]);
                add(&[out, -a, -b]);
            }
            Gate::Xor(a, b) => {
                let (a, b) = (translate(&self.variables, a), translate(&self.variables, b));
                add(&[-out, a, b]);
                add(&[-out, -a, -b]);
                add(&[out, -a, b]);
                add(&[out, a, -b]);
            }
        }
    }
}

fn translate(variables: &[i32], lit: Lit) -> i32 {
    let variable = variables[lit.gate()];
    if lit.is_inverted() { -variable } else { variable }
}
