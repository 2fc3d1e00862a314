//! Turns an expansion into a graph, and that into the atoms and formulas of a decision.

mod graph;
mod spans;

use super::ast::Ast;
use super::error::Result;
use super::infer::{self, bitwise, sorts};
use super::{limits::Limit, resolve::Expansion};
use crate::model::lowering::Lowering;
use crate::{Atoms, Condition, Decision, Formula, Notation, Output, OutputValue, Type};
use graph::GraphBuilder;

/// The decision whose output is the first formula of `expansion`, with the next `mutants` as the user's own. The
/// others are its assumptions, and come beside it. Its texts are left empty.
pub fn lower(
    mut expansion: Expansion,
    mutants: usize,
    ast: &Ast,
    text: &str,
) -> Result<(Decision, Vec<Formula>)> {
    expansion.resolve_members(ast)?;
    bitwise::check(&expansion, text)?;
    let types = infer::base_types(&expansion, text)?;
    let sorts = sorts::infer(&expansion, &types, text)?;
    let (graph, inputs, roots, nodes) = GraphBuilder::new(&expansion, ast, text, &types, &sorts).build()?;
    let (mut lowering, mut atoms, mut formula) =
        (Lowering::new(&graph, &inputs), Atoms::default(), Formula::default());
    let (mut conditions, mut origins) = (Vec::new(), Vec::new());
    for operation in graph.conditions(&roots[..1]) {
        origins.extend(lowering.tree(operation, &mut formula, &mut atoms));
        conditions.push(Condition { root: formula.root(), operation, reached: None });
    }
    let own = expansion.formulas[0].clone();
    Limit::ATOMS.check(atoms.len(), expansion.nodes[own.end - 1].span)?;
    let spans = spans::of(&expansion.nodes[own], &types, origins.iter().map(|id| nodes[id.index()]), text);
    let tree = |&root| {
        let mut formula = Formula::default();
        lowering.tree(root, &mut formula, &mut atoms);
        formula
    };
    // The atoms of the user's own mutants come before those of the assumptions.
    let assumptions = roots[1..].iter().map(tree).collect::<Vec<_>>().split_off(mutants);
    let outputs = vec![Output {
        name: None,
        text: String::new(),
        ty: Type::Bool,
        operation: roots[0],
        value: OutputValue::Condition(formula.root()),
    }];
    lowering.find_reached(&outputs, &mut conditions, &mut atoms);
    let decision = Decision {
        name: String::new(),
        text: String::new(),
        requirement: None,
        inputs,
        outputs,
        graph: graph.into(),
        atoms,
        formula,
        conditions,
        spans: spans.into(),
        notation: Notation::Standard,
        assumptions: Vec::new(),
        mutants: roots[1..=mutants].iter().map(|&root| (0, root)).collect(),
    };
    Ok((decision, assumptions))
}
