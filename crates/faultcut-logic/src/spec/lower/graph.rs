//! Turns the typed nodes of an expansion into operations, and keeps them within the limits on arithmetic.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::spec::ambiguity;
use crate::spec::ast::{Ast, Constant, Expr, ExprKind, Infix, Prefix, Symbol};
use crate::spec::error::{Result, Span, excerpt};
use crate::spec::infer::BaseType;
use crate::spec::infer::sorts::{Sorts, arithmetic, unary};
use crate::spec::limits::Limit;
use crate::spec::parse::{cursor::one_line, quote::quote_name};
use crate::spec::resolve::Expansion;
use crate::{Arithmetic, Connective, Definition, FloatType, Graph, Input, InputId, IntKind, IntType, Kind};
use crate::{Operation, OperationId, Operator, Relation, Sort, Term, Type, Unary, Writing};

/// An operation, with what the limits count of it.
#[derive(Clone, Copy)]
struct Built {
    id: OperationId,
    operations: usize,
    /// A width that holds each of its values, if it is an integer.
    bits: u32,
    /// The `!`s and `requires` around its atom, if it is one clause.
    clause: Option<(bool, bool)>,
}

pub struct GraphBuilder<'a> {
    expansion: &'a Expansion,
    ast: &'a Ast,
    text: &'a str,
    types: &'a [BaseType],
    sorts: &'a [Sorts],
    graph: Graph,
    /// For each operation, the node that it was made from.
    nodes: Vec<usize>,
    /// For each node, its last operation.
    built: Vec<Built>,
    definitions: FxHashMap<Symbol, usize>,
    /// For each input that is compared with strings, those strings.
    strings: FxHashMap<usize, IndexSet<Symbol, FxBuildHasher>>,
}

impl<'a> GraphBuilder<'a> {
    pub fn new(
        expansion: &'a Expansion,
        ast: &'a Ast,
        text: &'a str,
        types: &'a [BaseType],
        sorts: &'a [Sorts],
    ) -> Self {
        let (graph, nodes, built, definitions, strings) = Default::default();
        Self { expansion, ast, text, types, sorts, graph, nodes, built, definitions, strings }
    }

    /// The graph, its inputs, the root of each formula, and the node that each operation was made from.
    pub fn build(mut self) -> Result<(Graph, Vec<Input>, Vec<OperationId>, Vec<usize>)> {
        let (expansion, mut roots, mut inputs) = (self.expansion, Vec::new(), Vec::new());
        let mut uses = expansion.uses.iter().peekable();
        for formula in &expansion.formulas {
            let mut leaves = 0;
            for at in formula.clone() {
                let (node, mut lets) = (expansion.nodes[at], Vec::new());
                while let Some(used) = uses.next_if(|used| used.node == at) {
                    lets.push(used);
                }
                let mut built = self.node(at, lets.first().map_or(node, |used| used.body))?;
                for (level, used) in lets.iter().enumerate() {
                    let outer = lets.get(level + 1).map_or(node, |next| next.body);
                    let definition = self.definition(used.name, used.body.span);
                    built.id = self.push(Operator::Use(definition), &[built.id], at, outer);
                }
                built = self.converted(at, built)?;
                self.built.push(built);
                let is_truth = |at: usize| self.types[at] == BaseType::Truth;
                leaves += usize::from(is_truth(at) && !node.operands().any(is_truth));
                Limit::CLAUSES.check(leaves, node.span)?;
            }
            roots.push(self.built[formula.end - 1].id);
        }
        for (at, node) in expansion.nodes.iter().enumerate() {
            if matches!(node.kind, ExprKind::Input(input) if input == inputs.len()) {
                inputs.push(self.input(inputs.len(), self.types[at], self.sorts[at].own));
            }
        }
        for at in (0..self.graph.operations.len()).rev() {
            let operation = &self.graph.operations[at];
            let owner = operation.used().or(operation.owner);
            operation.operands.clone().iter().for_each(|it| self.graph.operations[it.index()].owner = owner);
        }
        Ok((self.graph, inputs, roots, self.nodes))
    }

    fn definition(&mut self, name: Symbol, body: Span) -> usize {
        *self.definitions.entry(name).or_insert_with(|| {
            let (name, text) = (self.ast[name].into(), one_line(self.text, body));
            // STOPGAP: the line is not filled in.
            self.graph.definitions.push(Definition { name, text, line: 0, is_shared: false });
            self.graph.definitions.len() - 1
        })
    }

    /// Adds an operation for the node `at`, which stands in the text as `written` does.
    fn push(
        &mut self,
        operator: Operator,
        operands: &[OperationId],
        at: usize,
        written: Expr,
    ) -> OperationId {
        let kind = match self.types[at] {
            BaseType::Truth => Kind::Truth,
            // STOPGAP: names have no type of their own yet.
            BaseType::Text => Kind::Name(Arc::new(Type::Text(Vec::new()))),
            BaseType::Number => Kind::Number(self.sorts[at].own),
        };
        let implied =
            u16::from(matches!(self.expansion.nodes[at].kind, ExprKind::Infix(Infix::Requires, ..)));
        let parentheses = written.parentheses.saturating_sub(implied).try_into().unwrap_or(u8::MAX);
        let as_equation = matches!(operator, Operator::Logical(_))
            && matches!(self.expansion.nodes[at].kind, ExprKind::Infix(Infix::Compare(_), ..));
        self.nodes.push(at);
        self.graph.push(Operation {
            operator,
            operands: operands.into(),
            kind,
            span: written.inner.unwrap_or(written.span),
            is_written: true,
            owner: None,
            writing: Writing { parentheses, as_equation },
        })
    }

    fn node(&mut self, at: usize, written: Expr) -> Result<Built> {
        let (node, sort) = (self.expansion.nodes[at], self.sorts[at].own);
        let operands: smallvec::SmallVec<[Built; 2]> = node.operands().map(|it| self.built[it]).collect();
        let (is_truth, mut bits, mut clause) = (self.types[at] == BaseType::Truth, 0, None);
        let operator = match node.kind {
            ExprKind::Input(input) => {
                (bits, clause) = (self.input_bits(input), Some((false, false)));
                Operator::Input(InputId::new(input))
            }
            ExprKind::Constant(Constant::Truth(value), ..) => Operator::Truth(value),
            ExprKind::Prefix(Prefix::Not | Prefix::Tilde, _) if is_truth => {
                clause = operands[0].clause.filter(|it| !it.0).map(|it| (true, it.1));
                Operator::Not
            }
            ExprKind::Infix(Infix::Logical(op) | Infix::Bitwise(op), ..) if is_truth => Operator::Logical(op),
            ExprKind::Infix(Infix::Compare(relation), left, _) if self.types[left] == BaseType::Truth => {
                Operator::Logical(if relation == Relation::Equal { Connective::Iff } else { Connective::Xor })
            }
            ExprKind::Infix(Infix::Compare(relation), left, right) => {
                self.number_string([left, right])?;
                clause = Some((false, false));
                Operator::Compare(relation)
            }
            ExprKind::Infix(Infix::Requires, left, _) => {
                let Some((negated, false)) = operands[0].clause else {
                    let error = self.expansion.nodes[left]
                        .span
                        .error("`requires` applies to one input or comparison, once");
                    return Err(error.help(
                        "write `p && (x > 0 requires p)`, with parentheses around each clause and all its conditions",
                    ));
                };
                clause = Some((negated, true));
                Operator::Requires
            }
            ExprKind::Prefix(prefix, _) if let Some(op) = unary(prefix) => {
                bits = match op {
                    Unary::ToFloat { .. } if self.graph[operands[0].id].kind.sort() == sort => {
                        return Ok(operands[0]);
                    }
                    Unary::Wrap(kind) => kind.bits.into(),
                    _ => operands[0].bits + 1,
                };
                Operator::Unary(op)
            }
            ExprKind::Infix(infix, ..) if let Some(op) = arithmetic(infix) => {
                bits = combined_bits(op, operands[0].bits, operands[1].bits);
                Operator::Binary(op)
            }
            _ => {
                let term;
                (term, bits) = self.literal(node.kind, sort, node.span)?;
                // STOPGAP: a `const` is a literal here, and not an `Operator::Constant`.
                Operator::Literal(term)
            }
        };
        let below: usize = operands.iter().map(|operand| operand.operations).sum();
        let operations = if is_truth || operands.is_empty() { 0 } else { below + 1 };
        Limit::TERM_OPERATIONS.check(operations, node.span)?;
        Limit::ARITHMETIC_BITS.check(if sort == Sort::Int { bits as usize } else { 0 }, node.span)?;
        let ids: smallvec::SmallVec<[_; 2]> = operands.iter().map(|operand| operand.id).collect();
        Ok(Built { id: self.push(operator, &ids, at, written), operations, bits, clause })
    }

    /// `built`, which is the node `at`, in the sort that its parent works in.
    fn converted(&mut self, at: usize, built: Built) -> Result<Built> {
        let (node, Sorts { own, wanted }) = (self.expansion.nodes[at], self.sorts[at]);
        let Sort::Float(format) = wanted else { return Ok(built) };
        if own == wanted || self.types[at] != BaseType::Number {
            return Ok(built);
        }
        let value = |at: usize| match self.graph[self.built[at].id].operator {
            Operator::Literal(Term::Int { value, .. }) => Some(value),
            _ => None,
        };
        if let ExprKind::Infix(Infix::Arithmetic(Arithmetic::Divide), left, right) = node.kind
            && let Some((over, under)) = value(left).zip(value(right))
            && self.expansion.nodes[left].span.end() + 1 == self.expansion.nodes[right].span.start()
            && over.checked_rem(under).is_some_and(|rest| rest != 0)
        {
            return Err(ambiguity::fraction(node.span, over, under));
        }
        let id = self.push(Operator::Unary(Unary::ToFloat { format, written: false }), &[built.id], at, node);
        let operation = &mut self.graph.operations[id.index()];
        (operation.kind, operation.is_written) = (Kind::Number(wanted), false);
        Ok(Built { id, bits: 0, ..built })
    }

    fn literal(&self, kind: ExprKind, sort: Sort, span: Span) -> Result<(Term, u32)> {
        let (value, text) = match kind {
            ExprKind::Constant(value, text, is_name) => (value, self.spelling(text, is_name)),
            ExprKind::Member(name, Some(position)) => {
                (Constant::Int(position as i128), self.spelling(name, true))
            }
            _ => {
                let error = span.error("several enums have this name, at different positions");
                return Err(error.help("compare it directly with an input of one of them, or rename it"));
            }
        };
        match (value, sort) {
            (Constant::Text(_), _) => Ok((Term::Int { value: 0, text }, 0)),
            (Constant::Int(value), Sort::Int) => {
                Ok((Term::Int { value, text }, 129 - value.abs().leading_zeros()))
            }
            (_, Sort::Float(format))
                if let Some(value) = value.float(format).filter(|value| value.is_finite()) =>
            {
                Ok((Term::Float { bits: value.to_bits(), text }, 0))
            }
            _ => Err(span
                .error(format!("`{}` is too large for the `f32` that it meets", excerpt(&text)))
                .help("widen the other operand with `f64(…)`")),
        }
    }

    fn input_bits(&self, input: usize) -> u32 {
        let Some(Type::Int(int)) = self.expansion.declared(input) else { return IntKind::INT.bits.into() };
        int.kind.bits.into()
    }

    fn spelling(&self, text: Symbol, is_name: bool) -> Box<str> {
        if is_name { quote_name(&self.ast[text]).into() } else { self.ast[text].into() }
    }

    /// If the sides of a comparison are strings, gives the quoted one its position in the type of the other.
    fn number_string(&mut self, sides: [usize; 2]) -> Result<()> {
        if self.types[sides[0]] != BaseType::Text {
            return Ok(());
        }
        let [left, right] = sides.map(|side| self.expansion.nodes[side]);
        let ((ExprKind::Input(input), ExprKind::Constant(Constant::Text(string), ..))
        | (ExprKind::Constant(Constant::Text(string), ..), ExprKind::Input(input))) = (left.kind, right.kind)
        else {
            let error =
                left.span.to(right.span).error("strings are compared only as an input with a quoted string");
            return Err(error.help("to compare two inputs, declare both with one `enum`"));
        };
        let mut id = self.built[sides[usize::from(matches!(left.kind, ExprKind::Input(_)))]].id;
        while let Some(&inner) = self.graph[id].operands.first() {
            id = inner;
        }
        if let Operator::Literal(Term::Int { value, .. }) = &mut self.graph.operations[id.index()].operator {
            *value = self.strings.entry(input).or_default().insert_full(string).0 as i128;
        }
        Ok(())
    }

    /// The input at `position`, once every operation is built. `base` and `sort` are what was inferred of it.
    fn input(&self, position: usize, base: BaseType, sort: Sort) -> Input {
        let declared = self.expansion.declared(position);
        let ty = match (base, declared, sort) {
            (BaseType::Text, ..) => self.text_type(position),
            (_, Some(ty), _) => ty.clone(),
            (BaseType::Truth, ..) => Type::Bool,
            (.., Sort::Float(format)) => {
                Type::Float(FloatType { format, range: None, step: None, nan: false })
            }
            _ => Type::Int(IntType::whole(IntKind::INT)),
        };
        Input {
            name: self.ast[self.expansion.inputs.keys()[position]].into(),
            ty,
            inferred: declared.is_none(),
        }
    }

    /// The strings that `input` has been compared with, and one more.
    fn text_type(&self, input: usize) -> Type {
        let symbols = self.strings.get(&input).into_iter().flatten();
        let mut strings: Vec<String> = symbols.map(|&string| self.ast[string].into()).collect();
        let mut others = (0..).map(|marks| format!("other{}", "_".repeat(marks)));
        strings.extend(others.find(|other| !strings.contains(other)));
        Type::Text(strings)
    }
}

fn combined_bits(arithmetic: Arithmetic, left: u32, right: u32) -> u32 {
    match arithmetic {
        Arithmetic::Multiply => left + right,
        Arithmetic::ShiftLeft => left + 63,
        Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Divide => left.max(right) + 1,
        _ => left.max(right),
    }
}
