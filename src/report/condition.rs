//! What reports call the conditions of a decision that is more than one formula.

use faultcut_logic::{Decision, NodeId, Operator};
use rustc_hash::FxHashMap;

use crate::words::shortened;

const LONGEST_NAME: usize = 60;

/// For each condition, the name of the output or `let` that it is, or else the start of its text.
pub(crate) struct ConditionNames<'a> {
    decision: &'a Decision,
    by_root: FxHashMap<NodeId, String>,
}

impl<'a> ConditionNames<'a> {
    pub fn new(decision: &'a Decision) -> Self {
        let (graph, is_named) = (&decision.graph, !decision.is_formula());
        let lets = graph.iter().filter(|_| is_named).filter_map(|(_, it)| match it.operator {
            Operator::Use(at) => Some((it.operands[0], &graph.definitions[at].name)),
            _ => None,
        });
        let outputs = decision.outputs.iter().filter_map(|it| Some((it.operation, it.name.as_ref()?)));
        let names: FxHashMap<_, _> = lets.chain(outputs).collect();
        let by_root = decision.conditions.iter().filter(|_| is_named).map(|it| {
            let text = || shortened(&decision.printer().node(&decision.formula, it.root), LONGEST_NAME);
            (it.root, names.get(&it.operation).map_or_else(text, |&name| name.clone()))
        });
        Self { decision, by_root: by_root.collect() }
    }

    /// The name of the condition that `node` is in.
    pub fn of(&self, node: NodeId) -> Option<String> {
        self.by_root.get(&self.decision.condition_of(node).root).cloned()
    }

    /// A clause as prose names it, with its condition if that says more.
    pub fn clause(&self, clause: NodeId) -> String {
        let text = self.decision.printer().clause(&self.decision.formula, clause);
        match self.of(clause).filter(|name| !text.contains(&format!("`{name}`"))) {
            Some(name) => format!("{text} in `{name}`"),
            None => text,
        }
    }
}
