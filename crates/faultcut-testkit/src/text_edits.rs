//! The faults of `standard` as edits to the text of a routine, which is then read and run again. Nothing here knows
//! how the catalogue makes its mutants.

use faultcut_logic::{Connective, Decision, FaultClass, Relation, Value};

use crate::routine::{Expr, Head, NAMES, Routine, Statement, Ty};

type Edits = Vec<(FaultClass, Expr)>;

impl Routine {
    /// The text of each mutant, with its class. An edit may give a text that the language refuses.
    pub fn mutant_texts(&self) -> Vec<(FaultClass, String)> {
        let outputs = self.statements.iter().filter(|it| it.keyword == "output");
        let of_outputs: Vec<Expr> = outputs.flat_map(|output| self.atoms(&output.body)).collect();
        let mut texts = Vec::new();
        for (at, Statement { keyword, body }) in self.statements.iter().enumerate() {
            let strings = body.parts().into_iter().filter(|it| it.ty == Ty::Text && it.operands.is_empty());
            let values =
                value_edits(body, *keyword == "output" && body.ty != Ty::Truth, &Vec::from_iter(strings));
            let around = if *keyword == "output" && body.ty == Ty::Truth { &of_outputs[..] } else { &[] };
            for (class, edited) in values.into_iter().chain(self.conditions(&self.written_out(body), around))
            {
                let places = self.with(at, &edited).into_iter();
                texts.extend(places.map(|routine| (class, Self { assumption: None, ..routine }.to_string())));
            }
        }
        texts
    }

    /// The routine with the statement `at` edited for every use, and then for each written use alone.
    fn with(&self, at: usize, edited: &Expr) -> Vec<Self> {
        let (mut defined, mut copied) = (self.clone(), self.clone());
        defined.statements[at].body = edited.clone();
        copied.statements.push(Statement { body: edited.clone(), ..self.statements[at].clone() });
        let renamed = |expr: &Expr| {
            let copy = Expr { head: Head::Use(self.statements.len()), ..expr.clone() };
            Vec::from_iter((expr.head == Head::Use(at)).then_some((FaultClass::Custom, copy)))
        };
        let uses = self.statements.iter().enumerate().flat_map(|(user, statement)| {
            everywhere(&statement.body, &renamed).into_iter().map(move |(_, body)| (user, body))
        });
        let alone = uses.map(|(user, body)| {
            let mut routine = copied.clone();
            routine.statements[user].body = body;
            routine
        });
        [defined].into_iter().chain(alone).collect()
    }

    /// `expr` with each `let` that is a truth value and has no conditional in its own text written out.
    fn written_out(&self, expr: &Expr) -> Expr {
        if let (Head::Use(at), Ty::Truth) = (&expr.head, expr.ty)
            && self.statements[*at].body.parts().iter().all(|part| part.head != Head::If)
        {
            return self.written_out(&self.statements[*at].body);
        }
        Expr { operands: expr.operands.iter().map(|it| self.written_out(it)).collect(), ..expr.clone() }
    }

    /// The inputs and comparisons that a truth value is made of.
    fn atoms(&self, expr: &Expr) -> Vec<Expr> {
        match expr.head {
            _ if expr.ty != Ty::Truth => Vec::new(),
            Head::Use(at) => self.atoms(&self.statements[at].body),
            Head::Input(_) | Head::Compare(_) => vec![self.written_out(expr)],
            _ => expr.operands.iter().flat_map(|operand| self.atoms(operand)).collect(),
        }
    }

    /// The edits of `general` in each condition in `expr`. `around` are the atoms of the condition that it is in.
    fn conditions(&self, expr: &Expr, around: &[Expr]) -> Edits {
        let atoms = [around, &self.atoms(expr)].concat();
        if expr.ty == Ty::Truth && expr.head != Head::If {
            return self.general(expr, &atoms);
        }
        let around = if expr.ty == Ty::Truth { &atoms[..] } else { &[] };
        inside(expr, &|operand| self.conditions(operand, around))
    }

    fn general(&self, expr: &Expr, atoms: &[Expr]) -> Edits {
        let is_atom = |it: &Expr| !matches!(it.head, Head::Not | Head::Logical(_));
        let (own, below) = match expr.head {
            Head::Not if is_atom(&expr.operands[0]) => {
                (clause_edits(expr, atoms), inside(expr, &|atom| self.atom_edits(atom, atoms)))
            }
            Head::Not | Head::Logical(_) => (node_edits(expr), inside(expr, &|it| self.general(it, atoms))),
            _ => (clause_edits(expr, atoms), self.atom_edits(expr, atoms)),
        };
        [own, below].concat()
    }

    fn atom_edits(&self, atom: &Expr, atoms: &[Expr]) -> Edits {
        let Head::Compare(_) = atom.head else {
            return if atom.head == Head::If { self.conditions(atom, atoms) } else { Vec::new() };
        };
        let relation =
            |it| (FaultClass::RelationalOperator, Expr { head: Head::Compare(it), ..atom.clone() });
        let moved = |op| {
            let right = Expr::new(
                Head::Infix(op),
                Ty::Number,
                [atom.operands[1].clone(), Expr::literal(1, Ty::Number)],
            );
            (FaultClass::OffByOne, Expr { operands: vec![atom.operands[0].clone(), right], ..atom.clone() })
        };
        let below = inside(atom, &|side| self.conditions(side, &[]));
        Relation::ALL.map(relation).into_iter().chain(["+", "-"].map(moved)).chain(below).collect()
    }
}

fn not(expr: &Expr) -> Expr {
    Expr::new(Head::Not, Ty::Truth, [expr.clone()])
}

fn join(op: Connective, left: &Expr, right: &Expr) -> Expr {
    Expr::new(Head::Logical(op), Ty::Truth, [left.clone(), right.clone()])
}

fn clause_edits(clause: &Expr, atoms: &[Expr]) -> Edits {
    let mut edits = vec![(FaultClass::ClauseNegation, not(clause))];
    edits.extend([false, true].map(|value| (FaultClass::StuckAt, Expr::literal(value, Ty::Truth))));
    let own = if clause.head == Head::Not { &clause.operands[0] } else { clause };
    for other in atoms.iter().filter(|&atom| atom != own).flat_map(|atom| [atom.clone(), not(atom)]) {
        edits.push((FaultClass::ClauseConjunction, join(Connective::And, clause, &other)));
        edits.push((FaultClass::ClauseDisjunction, join(Connective::Or, clause, &other)));
        edits.push((FaultClass::ClauseReference, other));
    }
    edits
}

/// Both classes of missing operands are told as `missing-clause`.
fn node_edits(node: &Expr) -> Edits {
    let mut edits = vec![(FaultClass::ExpressionNegation, not(node))];
    let bare = |operand: &Expr| {
        let is_group = matches!(operand.head, Head::Logical(_));
        Vec::from_iter(
            is_group.then(|| (FaultClass::AssociativeShift, Expr { is_bare: true, ..operand.clone() })),
        )
    };
    // A `!` has no parentheses of its own, so what it loses is lost to the operator beside it too.
    edits.extend(inside(node, &bare));
    let (&Head::Logical(op), [left, right]) = (&node.head, &node.operands[..]) else { return edits };
    edits.extend([left, right].map(|kept| (FaultClass::MissingClause, kept.clone())));
    edits.extend(Connective::ALL.map(|other| (FaultClass::LogicalOperator, join(other, left, right))));
    if let (&Head::Logical(inner), [p, q]) = (&left.head, &left.operands[..]) {
        edits.push((FaultClass::AssociativeShift, join(inner, p, &join(op, q, right))));
    }
    if let (&Head::Logical(inner), [p, q]) = (&right.head, &right.operands[..]) {
        edits.push((FaultClass::AssociativeShift, join(inner, &join(op, left, p), q)));
    }
    edits
}

/// The edits of `values` in `expr`. `strings` are those that its statement can give.
fn value_edits(expr: &Expr, is_result: bool, strings: &[&Expr]) -> Edits {
    let kept = |class, from: usize| expr.operands[from..].iter().map(move |it| (class, it.clone()));
    let swapped = |head| (FaultClass::ArithmeticOperator, Expr { head, ..expr.clone() });
    let mut edits: Edits = match (&expr.head, expr.ty) {
        (Head::If, _) => kept(FaultClass::MissingBranch, 1).collect(),
        (Head::Infix(op), _) => {
            let other = ["+-", "-+", "*/", "/*", "%/", "&|"].into_iter().find(|pair| pair.starts_with(op));
            kept(FaultClass::MissingOperand, 0)
                .chain([swapped(Head::Infix(other.map_or(">>", |it| &it[1..])))])
                .collect()
        }
        (Head::Call(name), _) => {
            let other = [("min", "max"), ("max", "min")].into_iter().find(|pair| pair.0 == *name);
            kept(FaultClass::MissingOperand, 0).chain(other.map(|pair| swapped(Head::Call(pair.1)))).collect()
        }
        (Head::Literal(text), Ty::Number) => {
            let value: i32 = text.parse().expect("a number");
            let moved = [1, -1].map(|step| (FaultClass::WrongConstant, value + step));
            let texts = moved.into_iter().chain([(FaultClass::MissingOperand, value.abs())]);
            texts.map(|(class, value)| (class, Expr::literal(value, Ty::Number))).collect()
        }
        (Head::Literal(_), Ty::Name) if is_result => {
            NAMES.map(|name| (FaultClass::WrongOutcome, Expr::literal(name, Ty::Name))).to_vec()
        }
        (Head::Literal(_), Ty::Text) => {
            strings.iter().map(|&it| (FaultClass::WrongOutcome, it.clone())).collect()
        }
        _ => Vec::new(),
    };
    edits.extend(inside(expr, &|operand| value_edits(operand, expr.head == Head::If, strings)));
    edits
}

/// `expr` with each of the `edits` of each operand.
fn inside(expr: &Expr, edits: &dyn Fn(&Expr) -> Edits) -> Edits {
    let put = |at: usize, (class, operand): (FaultClass, Expr)| {
        let mut whole = expr.clone();
        whole.operands[at] = operand;
        (class, whole)
    };
    (0..expr.operands.len())
        .flat_map(|at| edits(&expr.operands[at]).into_iter().map(move |it| put(at, it)))
        .collect()
}

fn everywhere(expr: &Expr, edits: &dyn Fn(&Expr) -> Edits) -> Edits {
    [edits(expr), inside(expr, &|operand| everywhere(operand, edits))].concat()
}

/// The outputs of `decision` in words, or none if it traps, on a test of `original`, which has every input that it has.
pub fn spelled_outputs(decision: &Decision, original: &Decision, test: &[Value]) -> Option<Vec<String>> {
    let value =
        |name: &str| test[original.inputs.iter().position(|input| input.name == name).expect("an input")];
    let outputs =
        decision.evaluate(&Vec::from_iter(decision.inputs.iter().map(|input| value(&input.name)))).ok()?;
    Some(decision.outputs.iter().zip(outputs).map(|(output, value)| output.ty.spell(value)).collect())
}
