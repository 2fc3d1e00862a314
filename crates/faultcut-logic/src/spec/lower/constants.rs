//! Literals as terms, and the text of a `const` as the operations that work its value out.
//!
//! That text is there once for each kind that the constant is used as, since a constant may use another twice.

use std::sync::Arc;

use smallvec::SmallVec;

use super::graph::GraphBuilder;
use crate::spec::ast::{Ast, Body, Constant, ExprId, ExprKind, Prefix, Symbol};
use crate::spec::error::{Result, Span, excerpt};
use crate::spec::infer::several_enums;
use crate::spec::infer::sorts::{arithmetic, unary};
use crate::spec::parse::quote::quote_name;
use crate::spec::resolve::scope::Scope;
use crate::{FloatFormat, Kind, OperationId, Operator, Sort, Term, Type, Unary};

/// The root of a constant's text, the sort that it is worked out in, and the address of its type if it is a string.
pub type Written = (ExprId, Sort, Option<*const Type>);

/// A use of a constant.
struct Wanted<'a> {
    name: Symbol,
    body: &'a Body,
    scope: &'a Scope<'a>,
    kind: Kind,
}

impl<'a> Wanted<'a> {
    fn new(name: Symbol, kind: Kind, scope: &'a Scope<'a>) -> Self {
        let (body, scope) = scope.definition(name);
        Self { name, body, scope, kind }
    }

    fn key(&self) -> Written {
        let names = if let Kind::Name(ty) = &self.kind { Some(Arc::as_ptr(ty)) } else { None };
        (self.body.root(), self.kind.sort(), names)
    }

    /// For each node of its text, what that gives and what its parent wants, given their `values`.
    fn kinds(&self, values: &[Constant]) -> Vec<[Kind; 2]> {
        let is_exact = self.kind.sort() == Sort::Decimal;
        let fraction = Kind::Number(if is_exact { Sort::Decimal } else { Sort::Float(FloatFormat::F64) });
        let natural = |value: &Constant| match value {
            Constant::Date(_) => Kind::Date,
            Constant::Fraction(..) => fraction.clone(),
            _ => Kind::Number(Sort::Int),
        };
        let mut kinds: Vec<_> = values.iter().map(|value| [natural(value), natural(value)]).collect();
        kinds[values.len() - 1][1] = self.kind.clone();
        for (at, node) in self.scope.ast.nodes[self.body.nodes.clone()].iter().enumerate().rev() {
            match node.kind {
                ExprKind::Prefix(Prefix::Number(Unary::ToFloat { format, .. }), _) => {
                    kinds[at][0] = Kind::Number(Sort::Float(format))
                }
                ExprKind::Constant(..) | ExprKind::Name(_) => kinds[at][0] = kinds[at][1].clone(),
                _ if kinds[at][0] == fraction => {
                    node.operands().for_each(|it| kinds[it - self.body.nodes.start][1] = fraction.clone())
                }
                _ => {}
            }
        }
        kinds
    }
}

impl<'a> GraphBuilder<'a> {
    /// The operator of the node `at`, which is a literal, a constant or an enum's name. It adds the operand of a
    /// constant to `operands`.
    pub(super) fn literal(
        &mut self,
        at: ExprId,
        operands: &mut SmallVec<[OperationId; 2]>,
    ) -> Result<Operator> {
        let (node, kind, scope) = (&self.expansion.nodes[at], &self.typing.kinds[at], self.context.scope);
        let position = self.typing.positions.get(&at).copied().unwrap_or(0);
        let leaf = Leaf { ast: scope.ast, kind, position, span: node.span };
        match node.kind {
            ExprKind::Constant(value, text, false) => leaf.literal(value, text),
            ExprKind::Constant(value, name, true) => {
                let (term, wanted) = (leaf.named(value, name)?, Wanted::new(name, kind.clone(), scope));
                let (key, root) = (wanted.key(), wanted.body.root());
                self.work_out(wanted, position)?;
                operands.push(self.constants[&key]);
                Ok(Operator::Constant(self.definition(name, root, true), term))
            }
            ExprKind::Member(name, Some(value)) => {
                leaf.named(Constant::Int(value), name).map(Operator::Literal)
            }
            _ => Err(several_enums(node.span)),
        }
    }

    /// Adds the text of a constant unless it is there, and first that of those which it uses. `position` is that of
    /// a string in its type.
    fn work_out(&mut self, first: Wanted<'a>, position: usize) -> Result<()> {
        let mut pending = vec![(first, false)];
        while let Some((wanted, is_ready)) = pending.pop() {
            if self.constants.contains_key(&wanted.key()) {
                continue;
            }
            let Wanted { body, scope, .. } = wanted;
            let values = scope.constants(body)?;
            let kinds = wanted.kinds(&values);
            if is_ready {
                self.add_text(&wanted, &values, kinds, position)?;
                continue;
            }
            scope.spend(values.len(), body.span)?;
            pending.push((wanted, true));
            for (node, [kind, _]) in scope.ast.nodes[body.nodes.clone()].iter().zip(kinds).rev() {
                if let ExprKind::Name(name) = node.kind {
                    pending.push((Wanted::new(name, kind, scope), false));
                }
            }
        }
        Ok(())
    }

    fn add_text(
        &mut self,
        wanted: &Wanted<'a>,
        values: &[Constant],
        kinds: Vec<[Kind; 2]>,
        position: usize,
    ) -> Result<()> {
        let (Wanted { body, scope, .. }, mut built) = (wanted, Vec::<OperationId>::new());
        for ((node, &value), [kind, converted]) in
            scope.ast.nodes[body.nodes.clone()].iter().zip(values).zip(kinds)
        {
            let mut operands: Vec<_> = node.operands().map(|it| built[it - body.nodes.start]).collect();
            let leaf = Leaf { ast: scope.ast, kind: &kind, position, span: node.span };
            let operator = match node.kind {
                ExprKind::Constant(_, text, _) => Some(leaf.literal(value, text)?),
                ExprKind::Name(name) => {
                    let used = Wanted::new(name, kind.clone(), scope);
                    operands.push(self.constants[&used.key()]);
                    Some(Operator::Constant(
                        self.definition(name, used.body.root(), true),
                        leaf.named(value, name)?,
                    ))
                }
                ExprKind::Prefix(Prefix::Number(Unary::ToFloat { .. }), _)
                    if self.graph[operands[0]].kind == kind =>
                {
                    None
                }
                ExprKind::Prefix(prefix, _) => unary(prefix).map(Operator::Unary),
                ExprKind::Infix(infix, ..) => arithmetic(infix).map(Operator::Binary),
                _ => unreachable!("a constant has only literals, constants and arithmetic"),
            };
            let span = node.inner.unwrap_or(node.span);
            let id =
                operator.map_or_else(|| operands[0], |operator| self.push(operator, &operands, kind, span));
            built.push(self.convert(id, converted.sort()));
        }
        self.constants.insert(wanted.key(), built[built.len() - 1]);
        // A second copy of its text leaves its uses with different operands.
        let count = self.graph.definitions.len();
        let at = self.definition(wanted.name, body.root(), true);
        self.graph.definitions[at].is_shared = at == count;
        Ok(())
    }
}

/// What a value that needs no input must become.
struct Leaf<'a> {
    ast: &'a Ast,
    kind: &'a Kind,
    /// That of a string in its type.
    position: usize,
    span: Span,
}

impl Leaf<'_> {
    fn literal(&self, value: Constant, text: Symbol) -> Result<Operator> {
        match value {
            Constant::Truth(value) => Ok(Operator::Truth(value)),
            _ => self.term(value, self.ast[text].into()).map(Operator::Literal),
        }
    }

    fn named(&self, value: Constant, name: Symbol) -> Result<Term> {
        self.term(value, quote_name(&self.ast[name]).into())
    }

    fn term(&self, value: Constant, text: Box<str>) -> Result<Term> {
        let (problem, help) = match (value, self.kind.sort()) {
            (Constant::Truth(value), _) => return Ok(Term::truth(value)),
            (Constant::Text(_), _) => return Ok(Term::Int { value: self.position as i128, text }),
            (Constant::Int(value) | Constant::Date(value), Sort::Int) => {
                return Ok(Term::Int { value, text });
            }
            (_, Sort::Float(format)) => match value.float(format).filter(|value| value.is_finite()) {
                Some(value) => return Ok(Term::Float { bits: value.to_bits(), text }),
                None => ("is too large for the `f32` that it meets", "widen the other operand with `f64(…)`"),
            },
            _ => match value.exact() {
                Some((units, places)) => return Ok(Term::Decimal { units, places, text }),
                None => (
                    "meets a decimal, but is no exact number of at most 18 digits",
                    "write it with fewer digits; a `let` can name a quotient such as `1.0 / 3`",
                ),
            },
        };
        Err(self.span.error(format!("`{}` {problem}", excerpt(&text))).help(help))
    }
}
