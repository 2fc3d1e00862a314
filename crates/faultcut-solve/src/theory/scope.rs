//! Splits a decision's inputs into connected components: scopes that no atom and no assumption joins.

use faultcut_logic::{AtomId, AtomKind, Atoms, Decision, Formula, InputId, Term, UnionFind};

/// Inputs that depend on each other, with everything that mentions them. Each list is in order of id.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub inputs: Vec<InputId>,
    pub atoms: Vec<AtomId>,
    /// Positions in [`Decision::assumptions`].
    pub assumptions: Vec<usize>,
}

impl Scope {
    /// The whole decision as one scope.
    pub fn whole(decision: &Decision, atoms: &Atoms) -> Self {
        Self {
            inputs: (0..decision.inputs.len()).map(InputId::new).collect(),
            atoms: (0..atoms.len()).map(AtomId::new).collect(),
            assumptions: (0..decision.assumptions.len()).collect(),
        }
    }

    /// The position of one of the scope's inputs.
    pub fn input_position(&self, input: InputId) -> usize {
        self.inputs.binary_search(&input).expect("a part holds the inputs of its atoms")
    }

    /// The position of one of the scope's atoms.
    pub fn atom_position(&self, atom: AtomId) -> usize {
        self.atoms.binary_search(&atom).expect("a part holds the atoms of its formulas")
    }
}

/// The scopes, in order of their first input; those with no input come last.
pub fn independent_scopes(decision: &Decision, atoms: &Atoms) -> Vec<Scope> {
    let first_atom = decision.inputs.len();
    let first_assumption = first_atom + atoms.len();
    let count = first_assumption + decision.assumptions.len();
    let mut sets = UnionFind::new(count);
    let anchors = join_terms(atoms, &mut sets);
    let join_formula = |sets: &mut UnionFind, member: usize, formula: &Formula| {
        formula.clauses().for_each(|(_, literal)| sets.union(member, first_atom + literal.atom.index()));
    };
    for (id, atom) in atoms.iter() {
        let member = first_atom + id.index();
        let inputs = match atom.kind {
            AtomKind::Input(input) => [Some(input), None],
            AtomKind::Compare(_, left, right) => [anchors[left.index()], anchors[right.index()]],
            AtomKind::Truth(term) => [anchors[term.index()], None],
        };
        inputs.into_iter().flatten().for_each(|input| sets.union(member, input.index()));
        atom.requires.iter().for_each(|condition| join_formula(&mut sets, member, condition));
    }
    for (at, assumption) in decision.assumptions.iter().enumerate() {
        join_formula(&mut sets, first_assumption + at, &assumption.formula);
    }

    let mut scopes: Vec<Scope> = Vec::with_capacity(first_atom);
    let mut homes = vec![0; count];
    for member in 0..homes.len() {
        let least = sets.find(member);
        if least == member {
            homes[member] = scopes.len();
            scopes.push(Scope::default());
        }
        let scope = &mut scopes[homes[least]];
        if member < first_atom {
            scope.inputs.push(InputId::new(member));
        } else if member < first_assumption {
            scope.atoms.push(AtomId::new(member - first_atom));
        } else {
            scope.assumptions.push(member - first_assumption);
        }
    }
    scopes
}

/// Joins the inputs that share a term, and gives one input of each term that has any.
fn join_terms(atoms: &Atoms, sets: &mut UnionFind) -> Vec<Option<InputId>> {
    let mut anchors: Vec<Option<InputId>> = Vec::with_capacity(atoms.terms().len());
    for (_, term, _) in atoms.terms() {
        let inputs = term.operands().filter_map(|operand| anchors[operand.index()]);
        let anchor = inputs.reduce(|left, right| {
            sets.union(left.index(), right.index());
            left
        });
        anchors.push(if let Term::Input(input) = *term { Some(input) } else { anchor });
    }
    anchors
}
