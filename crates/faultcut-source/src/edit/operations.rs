//! Pairs the operations of a model that has been read with the steps that they were written from.

use std::ops::Range;
use std::sync::Arc;

use faultcut_logic::{Decision, Graph, Kind, OperationId, Operator, Unary};
use rustc_hash::FxHashMap;

use crate::Extracted;
use crate::lower::Step;

/// A comparison, or an operation inside one. It comes before its operands, whose positions follow each other.
pub struct Pair<'a> {
    pub id: OperationId,
    pub step: &'a Step,
    pub parent: Option<usize>,
    pub operands: Range<usize>,
}

impl Extracted {
    /// Tells `decision`, which is [`Self::model`] as read, what the source does not have: the zero that a number
    /// is compared with to be true, the steps of a division that rounds down, and each copy of an operand.
    pub fn mark(&self, decision: &mut Decision) {
        let (pairs, graph) = (self.pairs(decision), Arc::make_mut(&mut decision.graph));
        let mut spans = FxHashMap::default();
        for Pair { id, step, .. } in pairs.into_iter().filter(|pair| pair.parent.is_some()) {
            let span = &mut graph.operations[id.index()].span;
            match &step.own {
                Some(own) => *span = *spans.entry(own.text.inner).or_insert(*span),
                None => _ = graph.added.insert(id),
            }
        }
    }

    pub(super) fn pairs(&self, decision: &Decision) -> Vec<Pair<'_>> {
        let graph = &*decision.graph;
        let pair = |id, step, parent| Pair { id: unconverted(graph, id), step, parent, operands: 0..0 };
        let atoms = atoms(graph, decision.outputs[0].operation).into_iter().zip(&self.steps);
        let (mut pairs, mut at) = (Vec::from_iter(atoms.map(|(id, step)| pair(id, step, None))), 0);
        while let Some(&Pair { id, step, .. }) = pairs.get(at) {
            let (first, operands) = (pairs.len(), graph[id].operands.iter().zip(&*step.operands));
            pairs.extend(operands.map(|(&id, step)| pair(id, step, Some(at))));
            (pairs[at].operands, at) = (first..pairs.len(), at + 1);
        }
        pairs
    }
}

/// The operation of each clause, in order.
fn atoms(graph: &Graph, root: OperationId) -> Vec<OperationId> {
    let (mut atoms, mut pending) = (Vec::new(), vec![root]);
    while let Some(id) = pending.pop() {
        match graph[id].operator {
            Operator::Input(_) | Operator::Compare(_) => atoms.push(id),
            Operator::Requires => pending.push(graph[id].operands[0]),
            _ => pending.extend(graph[id].operands.iter().rev().filter(|&&it| graph[it].kind == Kind::Truth)),
        }
    }
    atoms
}

fn unconverted(graph: &Graph, mut id: OperationId) -> OperationId {
    while let Operator::Unary(Unary::ToFloat { .. }) = graph[id].operator {
        id = graph[id].operands[0];
    }
    id
}
