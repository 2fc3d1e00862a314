//! Name resolution: the formulas of one decision as plain trees, with every `let` written out.

pub mod assumptions;
mod constant;
mod members;
pub mod scope;

use std::ops::Range;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::ast::{Body, Expr, ExprId, ExprKind, Infix, Symbol};
use super::error::Result;
use super::limits::Limit;
use crate::Type;
use scope::{Binding, Scope};

#[derive(Default)]
pub struct Expansion {
    /// The nodes of all formulas, children first. None is a name, and none has two parents.
    pub nodes: Vec<Expr>,
    /// The nodes of each formula. The last of them is its root.
    pub formulas: Vec<Range<ExprId>>,
    /// The inputs in order of first use, each with its declared type.
    pub inputs: IndexMap<Symbol, Option<Rc<Type>>, FxBuildHasher>,
    /// The uses of `let`s, in order of node and from the innermost out.
    pub uses: Vec<Use>,
}

/// A `let` that is written out.
pub struct Use {
    /// The node that stands for both the name and the root of the definition.
    pub node: ExprId,
    pub name: Symbol,
    /// That root as it stands in the definition.
    pub body: Expr,
}

impl Expansion {
    /// Adds `body` as one more formula. It stops at the first limit that it passes, since `let`s can double.
    pub fn add(&mut self, body: &Body, scope: &Scope) -> Result<()> {
        let (start, mut size, mut clauses, mut finished) = (self.nodes.len(), 0, 1, Vec::new());
        // A node of the text, and its nesting depth until its operands have been pushed.
        let mut pending = vec![(body.root(), Some(0))];
        while let Some((id, depth)) = pending.pop() {
            let node = scope.ast.nodes[id];
            let binding =
                if let ExprKind::Name(name) = node.kind { scope.lookup(name, node.span)? } else { None };
            let Some(depth) = depth else {
                self.finish(node, binding, &mut finished);
                continue;
            };
            let definition = if let Some(&Binding::Let(root)) = binding { Some(root) } else { None };
            let nests = definition.is_some() || matches!(node.kind, ExprKind::Prefix(..));
            let depth = depth + usize::from(node.parentheses) + usize::from(nests);
            size += usize::from(definition.is_none());
            clauses += usize::from(matches!(node.kind, ExprKind::Infix(Infix::Logical(_), ..)));
            Limit::CLAUSES.check(clauses, body.span)?;
            Limit::EXPRESSION_SIZE.check(size, body.span)?;
            Limit::NESTING.check(depth, body.span)?;
            scope.spend(1, body.span)?;
            pending.push((id, None));
            pending.extend(node.operands().rev().chain(definition).map(|operand| (operand, Some(depth))));
        }
        self.formulas.push(start..self.nodes.len());
        Ok(())
    }

    /// Adds `node`, in place of its operands at the end of `finished`.
    fn finish(&mut self, mut node: Expr, binding: Option<&Binding>, finished: &mut Vec<ExprId>) {
        let mut operand = || finished.pop().expect("operands are finished first");
        node.kind = match (node.kind, binding) {
            (ExprKind::Name(name), Some(Binding::Let(_))) => {
                let root = self.nodes.remove(operand());
                self.uses.push(Use { node: self.nodes.len(), name, body: root });
                (node.parentheses, node.named) = (node.parentheses + root.parentheses + 1, true);
                root.kind
            }
            (ExprKind::Name(name), Some(&Binding::Constant(value))) => ExprKind::Constant(value, name, true),
            (ExprKind::Name(name), Some(&Binding::Member(position))) => ExprKind::Member(name, position),
            (ExprKind::Name(name), _) => {
                let declared = if let Some(Binding::Input(ty)) = binding { Some(ty.clone()) } else { None };
                ExprKind::Input(self.inputs.insert_full(name, declared).0)
            }
            (ExprKind::Prefix(prefix, _), _) => ExprKind::Prefix(prefix, operand()),
            (ExprKind::Infix(infix, ..), _) => {
                let right = operand();
                ExprKind::Infix(infix, operand(), right)
            }
            (constant, _) => constant,
        };
        finished.push(self.nodes.len());
        self.nodes.push(node);
    }

    /// The type that the input at `position` was declared with.
    pub fn declared(&self, position: usize) -> Option<&Type> {
        self.inputs[position].as_deref()
    }
}
