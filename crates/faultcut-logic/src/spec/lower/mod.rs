//! Turns an expansion into a graph, and that into the outputs, atoms and formulas of a decision.

mod constants;
mod extent;
mod graph;
mod rules;
mod spans;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ast::{Ast, Name};
use super::error::{Result, Span, excerpt};
use super::infer::infer;
use super::limits::Limit;
use super::resolve::{Expansion, scope::NEXT, types::DATES};
use crate::model::lowering::Lowering;
use crate::{
    Atoms, Condition, Decision, Formula, IntType, Kind, Notation, OperationId, Output, OutputValue, Type,
    Unit,
};
pub use graph::Context;
use graph::GraphBuilder;

/// The decision of `expansion`, with its texts left empty, and the formulas of its assumptions.
pub fn lower(mut expansion: Expansion, context: Context) -> Result<(Decision, Vec<Formula>)> {
    let ast = context.scope.ast;
    check_names(&expansion, ast)?;
    let typing = infer(&mut expansion, context.scope, context.text)?;
    let mut builder = GraphBuilder::build(context, &expansion, &typing)?;
    let (roots, types): (Vec<_>, Vec<_>) = outputs(&mut builder)?.into_iter().unzip();
    let GraphBuilder { graph, origins, built, .. } = builder;

    let (mut lowering, mut atoms, mut formula) =
        (Lowering::new(&graph, &typing.inputs), Atoms::default(), Formula::default());
    let (mut conditions, mut nodes) = (Vec::new(), Vec::new());
    for operation in graph.conditions(&roots) {
        nodes.extend(lowering.tree(operation, &mut formula, &mut atoms).iter().map(|id| origins[id.index()]));
        conditions.push(Condition { root: formula.root(), operation, reached: None });
    }
    check_atoms(&formula, &conditions, &roots, |id| graph[id].span)?;
    let spans = spans::of(&expansion, &typing.kinds, &nodes, context.text);
    let mutants: Vec<_> = expansion.mutants.iter().map(|&(output, root)| (output, built[root])).collect();
    let mut tree = |root: OperationId| {
        let mut formula = Formula::default();
        lowering.tree(root, &mut formula, &mut atoms);
        formula
    };
    // The atoms of the user's own mutants come before those of the assumptions.
    mutants.iter().filter(|(_, root)| graph[*root].kind == Kind::Truth).for_each(|&(_, root)| _ = tree(root));
    let assumptions = expansion.assumptions.iter().map(|&root| tree(built[root])).collect();
    let trees: FxHashMap<_, _> =
        conditions.iter().map(|it| (it.operation, OutputValue::Condition(it.root))).collect();
    let output = |((&operation, ty), &(name, _)): ((&OperationId, Type), &(Option<Name>, _))| {
        let value = trees
            .get(&operation)
            .copied()
            .unwrap_or_else(|| OutputValue::Term(lowering.term(operation, &mut atoms)));
        Output { name: name.map(|name| ast[name.symbol].into()), text: String::new(), ty, operation, value }
    };
    let outputs: Vec<_> = roots.iter().zip(types).zip(&expansion.outputs).map(output).collect();
    lowering.find_reached(&outputs, &mut conditions, &mut atoms);
    let decision = Decision {
        name: String::new(),
        text: String::new(),
        requirement: None,
        inputs: typing.inputs,
        outputs,
        graph: graph.into(),
        atoms,
        formula,
        conditions,
        spans: spans.into(),
        notation: Notation::Standard,
        assumptions: Vec::new(),
        mutants,
    };
    Ok((decision, assumptions))
}

/// Refuses an output that has the name of an input which is not declared.
fn check_names(expansion: &Expansion, ast: &Ast) -> Result<()> {
    let mut names = expansion.outputs.iter().filter_map(|&(name, _)| name);
    names.find(|name| expansion.inputs.contains_key(&name.symbol)).map_or(Ok(()), |Name { symbol, span }| {
        Err(span.error(format!("`{}` is both an input and an output", excerpt(&ast[symbol]))).help(NEXT))
    })
}

/// The operation and the type of each output.
fn outputs(builder: &mut GraphBuilder) -> Result<Vec<(OperationId, Type)>> {
    let extents = extent::extents(&builder.graph, &builder.typing.inputs)?;
    let expansion = builder.expansion;
    let output = |&(_, root): &(_, usize)| {
        let id = builder.built[root];
        let (first, last) = Unit::DATES;
        Ok(match extent::output_type(&builder.graph[id], extents[id.index()].as_ref())? {
            Type::Int(IntType { unit: Unit::Date, low, high, .. }) if low < first || high > last => {
                let [low, high] = [low, high].map(|end| end.clamp(first, last));
                (
                    builder.within_calendar(id),
                    Type::Int(IntType { low, high, ranged: (low, high) != Unit::DATES, ..DATES }),
                )
            }
            ty => (id, ty),
        })
    };
    expansion.outputs.iter().map(output).collect()
}

/// Checks the limits on atoms. Those of all outputs may replace a clause of any output.
fn check_atoms(
    formula: &Formula,
    conditions: &[Condition],
    outputs: &[OperationId],
    span: impl Fn(OperationId) -> Span,
) -> Result<()> {
    let outputs = FxHashSet::from_iter(outputs);
    let atoms =
        |condition: &Condition| formula.clauses_under(condition.root).map(|(_, literal)| literal.atom);
    let of_outputs = conditions.iter().filter(|it| outputs.contains(&it.operation)).flat_map(atoms);
    let (of_outputs, mut pairs) = (FxHashSet::from_iter(of_outputs).len(), 0);
    for condition in conditions {
        let (own, span) = (FxHashSet::from_iter(atoms(condition)).len(), span(condition.operation));
        Limit::ATOMS.check(own, span)?;
        pairs +=
            atoms(condition).count() * if outputs.contains(&condition.operation) { of_outputs } else { own };
        Limit::PAIRS.check(pairs, span)?;
    }
    Ok(())
}
