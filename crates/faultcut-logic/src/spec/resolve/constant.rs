//! The values of `const` lines, and the types of `var` lines, whose ranges are constants too.

use rustc_hash::FxHashSet;

use super::scope::{Binding, Scope};
use crate::spec::ast::{Body, Constant, Expr, ExprKind, Name, WrittenType};
use crate::spec::error::{Result, Span};
use crate::spec::infer::sorts::{arithmetic, needs_integers, unary, unary_needs_integer};
use crate::spec::parse::numeral;
use crate::{FloatFormat, FloatType, IntKind, IntType, Number, Sort, Type, Unary};

impl Scope<'_> {
    /// The value of `body`, which may use literals, other constants and arithmetic.
    pub fn constant(&self, body: &Body) -> Result<Constant> {
        let mut values: Vec<Constant> = Vec::with_capacity(body.nodes.len());
        for &Expr { kind, span, .. } in &self.ast.nodes[body.nodes.clone()] {
            let child = |id: usize| values[id - body.nodes.start];
            let value = match kind {
                ExprKind::Constant(value, ..) => value,
                ExprKind::Name(symbol)
                    if let Some(&Binding::Constant(value)) = self.lookup(symbol, span)? =>
                {
                    value
                }
                ExprKind::Prefix(prefix, operand) if let Some(op) = unary(prefix) => {
                    let ([operand], sort) = numbers([child(operand)], unary_needs_integer(op), span)?;
                    let sort =
                        if let Unary::ToFloat { format, .. } = op { Sort::Float(format) } else { sort };
                    result(Number::unary(op, &operand, sort), span)?
                }
                ExprKind::Infix(infix, left, right) if let Some(op) = arithmetic(infix) => {
                    let ([left, right], sort) = numbers([left, right].map(child), needs_integers(op), span)?;
                    result(Number::binary(op, &left, &right, sort), span)?
                }
                _ => {
                    let help = "use numbers, `const` names and arithmetic; a `let` can name anything else";
                    return Err(span.error("this is not a constant").help(help));
                }
            };
            values.push(value);
        }
        Ok(values[values.len() - 1])
    }

    /// The type that a `var` line gives.
    pub fn resolve(&self, written: &WrittenType) -> Result<Type> {
        Ok(match written {
            WrittenType::Bool => Type::Bool,
            WrittenType::Text => Type::Text(Vec::new()),
            WrittenType::Enum(members) => {
                Type::Enum(self.members(members)?, (0..members.len() as i128).collect())
            }
            &WrittenType::Int { kind, ref range } => {
                let ends = ends(range, |end| self.int_end(end, kind))?;
                let (low, high) = ends.unwrap_or((kind.min(), kind.max()));
                Type::Int(IntType { low, high, ranged: ends.is_some(), ..IntType::whole(kind) })
            }
            &WrittenType::Float { format, ref range, ref step, nan } => Type::Float(FloatType {
                format,
                range: ends(range, |end| self.float(end, format))?,
                step: step.as_ref().map(|step| self.step(step)).transpose()?,
                nan,
            }),
        })
    }

    fn members(&self, members: &[Name]) -> Result<Vec<String>> {
        let mut seen = FxHashSet::default();
        match members.iter().find(|member| !seen.insert(member.symbol)) {
            Some(again) => Err(again.span.error("this enum has the name twice").help("remove or rename one")),
            None => Ok(members.iter().map(|member| self.ast[member.symbol].into()).collect()),
        }
    }

    fn int_end(&self, end: &Body, kind: IntKind) -> Result<i128> {
        match self.constant(end)? {
            Constant::Int(value) if (kind.min()..=kind.max()).contains(&value) => Ok(value),
            Constant::Int(value) => Err(end
                .span
                .error(format!("{value} is outside the type, which holds {}..={}", kind.min(), kind.max()))
                .help("narrow the range, or use a wider type such as `i64` or `u64`")),
            _ => Err(end
                .span
                .error("the end of this range is not an integer")
                .help("for decimals, use the type `f64`")),
        }
    }

    fn float(&self, body: &Body, format: FloatFormat) -> Result<f64> {
        let value = self.constant(body)?.float(format).filter(|value| value.is_finite());
        value.ok_or_else(|| {
            body.span.error("this is not a number that the type can hold").help("write one like `2.5`")
        })
    }

    fn step(&self, body: &Body) -> Result<f64> {
        let step = Some(self.float(body, FloatFormat::F64)?).filter(|&step| step > 0.0);
        step.ok_or_else(|| body.span.error("a step must be above zero").help("write one like `step 0.1`"))
    }
}

fn ends<T: PartialOrd>(
    range: &Option<(Body, Body)>,
    end: impl Fn(&Body) -> Result<T>,
) -> Result<Option<(T, T)>> {
    let Some((low, high)) = range else { return Ok(None) };
    match (end(low)?, end(high)?) {
        (low, high) if low <= high => Ok(Some((low, high))),
        _ => Err(low.span.to(high.span).error("this range is empty").help("write the lesser end first")),
    }
}

/// `operands` in one sort: integers if all are, and else doubles.
fn numbers<const N: usize>(
    operands: [Constant; N],
    integral: bool,
    span: Span,
) -> Result<([Number; N], Sort)> {
    let all_integers = operands.iter().all(|operand| matches!(operand, Constant::Int(_)));
    let numbers = operands.map(|operand| match operand {
        Constant::Int(value) if all_integers => Number::Int(value),
        _ => operand.float(FloatFormat::F64).filter(|_| !integral).map_or(Number::Trap, Number::Float),
    });
    if numbers.iter().any(|number| matches!(number, Number::Trap)) {
        let wanted = if integral { "integers" } else { "numbers" };
        return Err(span
            .error(format!("this operation needs {wanted}"))
            .help("a `let` can name a condition"));
    }
    Ok((numbers, if all_integers { Sort::Int } else { Sort::Float(FloatFormat::F64) }))
}

fn result(number: Number, span: Span) -> Result<Constant> {
    match number {
        Number::Int(value) => numeral::integer(value, span),
        Number::Big(_) => numeral::integer(i128::MAX, span),
        Number::Float(double) if double.is_finite() => Ok(Constant::Decimal(double, double as f32)),
        Number::Ratio(_) | Number::Float(_) | Number::Trap => Err(span
            .error("this has no finite value")
            .help("a constant cannot divide by zero, overflow a float, or shift by a count outside 0..=63")),
    }
}
