//! Rules as the conditionals that they stand for, with a few for each rule.

use super::graph::GraphBuilder;
use crate::spec::ast::{Choice, Constant, ExprId, Policy, Rules};
use crate::spec::error::{Result, Span};
use crate::spec::limits::Limit;
use crate::{Arithmetic, FloatFormat, Kind, OperationId, Operator, Relation, Sort, Term, Unit};

/// The operations of one column of rules.
#[derive(Clone)]
pub struct Column {
    /// For each rule, where it fires and what it gives. Under `priority`, one does not fire where an earlier column
    /// ranks it below another.
    rules: Vec<(OperationId, OperationId)>,
    otherwise: OperationId,
    /// The outcomes, highest priority first.
    priorities: Vec<OperationId>,
}

impl GraphBuilder<'_> {
    /// The operation of the node `at`, which is a column of `rules`.
    pub(super) fn column(&mut self, at: ExprId, choice: &Choice, rules: &Rules) -> Result<OperationId> {
        let count = if rules.policy == Policy::Count { 0 } else { rules.rules.len() };
        let (outcomes, rest) = choice.outcomes().split_at(count);
        self.check_priorities(outcomes, &rest[1..])?;
        let fires: Vec<_> = choice
            .tests()
            .iter()
            .zip(&rules.rules)
            .map(|(&test, (id, span))| self.rule(test, id, *span))
            .collect();
        let (kind, span) = (self.typing.kinds[at].clone(), self.expansion.nodes[at].span);
        let operations = |nodes: &[ExprId]| Vec::from_iter(nodes.iter().map(|&node| self.built[node]));
        let (mut outcomes, otherwise, priorities) =
            (operations(outcomes), self.built[rest[0]], operations(&rest[1..]));
        let before = choice.operands[fires.len()..choice.selectors].first();
        let before = before.map(|node| (self.columns[node].clone(), self.built[*node]));
        let mut writer = Writer { builder: self, kind, span };
        if rules.policy == Policy::Count {
            outcomes = vec![writer.number(1); fires.len()];
        }
        let fires = before.map_or(fires, |(column, value)| writer.highest(&column, value));
        let column = Column { rules: fires.into_iter().zip(outcomes).collect(), otherwise, priorities };
        let value = writer.value(&column, rules.policy);
        self.columns.insert(at, column);
        Ok(value)
    }

    /// The date `id`, but a trap where that lies outside the years 1 to 9999.
    pub(super) fn within_calendar(&mut self, id: OperationId) -> OperationId {
        let mut writer = Writer { span: self.graph[id].span, builder: self, kind: Kind::Date };
        let (ends, trap) =
            ([(Relation::Less, Unit::DATES.0), (Relation::Greater, Unit::DATES.1)], writer.trap(Kind::Date));
        ends.into_iter().fold(id, |inside, (relation, end)| {
            let end = writer.integer(end);
            let is_outside = writer.compare(relation, id, end);
            writer.choose(is_outside, trap, inside)
        })
    }

    fn rule(&mut self, test: ExprId, id: &str, span: Span) -> OperationId {
        let condition = self.built[test];
        self.rules.get(&condition).copied().unwrap_or_else(|| {
            let rule = self.push(Operator::Rule(id.into()), &[condition], Kind::Truth, span);
            // In the tree of its condition it stands for the root.
            self.graph.operations[rule.index()].writing = self.graph[condition].writing;
            self.origins[rule.index()] = test;
            self.rules.insert(condition, rule);
            rule
        })
    }

    /// Refuses an outcome that plainly is none of `priorities`.
    fn check_priorities(&self, outcomes: &[ExprId], priorities: &[ExprId]) -> Result<()> {
        let nodes = &self.expansion.nodes;
        let Some(&first) = priorities.first() else { return Ok(()) };
        Limit::RANKS.check(outcomes.len() * priorities.len(), nodes[first].span)?;
        let plain = |it: Constant| it.float(FloatFormat::F64).ok_or(it);
        let differ = |one: ExprId, other: ExprId| {
            nodes[one].value().zip(nodes[other].value()).is_some_and(|(a, b)| plain(a) != plain(b))
        };
        match outcomes.iter().find(|&&outcome| priorities.iter().all(|&listed| differ(outcome, listed))) {
            Some(&stray) => Err(nodes[stray]
                .span
                .error("this outcome has no priority")
                .help("add it to the list after `priority`")),
            None => Ok(()),
        }
    }
}

/// Adds the operations that the rules at `span` imply for a column of this `kind`.
struct Writer<'b, 'a> {
    builder: &'b mut GraphBuilder<'a>,
    kind: Kind,
    span: Span,
}

impl Writer<'_, '_> {
    fn value(&mut self, column: &Column, policy: Policy) -> OperationId {
        let Column { ref rules, otherwise, ref priorities } = *column;
        match policy {
            Policy::Priority if !priorities.is_empty() => self.ranked(column),
            Policy::First | Policy::Priority => {
                rules.iter().rfold(otherwise, |rest, &(fires, outcome)| self.choose(fires, outcome, rest))
            }
            Policy::Unique => self.merged(column, |writer, _, _| writer.trap(writer.kind.clone())),
            Policy::Any => self.merged(column, |writer, earlier, outcome| {
                let (agree, trap) =
                    (writer.compare(Relation::Equal, earlier, outcome), writer.trap(writer.kind.clone()));
                writer.choose(agree, outcome, trap)
            }),
            Policy::Count | Policy::Collect(Arithmetic::Add) => self.sum(column),
            Policy::Collect(op) => {
                self.merged(column, |writer, earlier, outcome| writer.apply(op, earlier, outcome))
            }
        }
    }

    /// The value of the rules one after the other. Where one fires after another has, `merge` gives it from the value
    /// so far and that rule's outcome.
    fn merged(
        &mut self,
        column: &Column,
        merge: impl Fn(&mut Self, OperationId, OperationId) -> OperationId,
    ) -> OperationId {
        let (mut value, mut fired) = (column.otherwise, None);
        for (at, &(fires, outcome)) in column.rules.iter().enumerate() {
            let mut own = outcome;
            if let Some(&(before, _)) = column.rules[..at].last() {
                let earlier = *fired.insert(self.either(fired, before));
                let merged = merge(self, value, outcome);
                own = self.choose(earlier, merged, outcome);
            }
            value = self.choose(fires, own, value);
        }
        value
    }

    /// One sum with a term for each rule, which a solver takes more easily than a sum for each set of rules.
    fn sum(&mut self, column: &Column) -> OperationId {
        let (zero, mut sum, mut fired) = (self.number(0), None, None);
        for &(fires, outcome) in &column.rules {
            let term = self.choose(fires, outcome, zero);
            sum = Some(sum.map_or(term, |sum| self.apply(Arithmetic::Add, sum, term)));
            fired = Some(self.either(fired, fires));
        }
        fired.zip(sum).map_or(column.otherwise, |(fired, sum)| self.choose(fired, sum, column.otherwise))
    }

    /// Ranks are worked out from the outcomes, so that a fault in an outcome changes its rank too.
    fn ranked(&mut self, column: &Column) -> OperationId {
        let (no, unlisted) = (self.truth(false), self.trap(Kind::Number(Sort::Int)));
        let ranks: Vec<_> = (0..=column.priorities.len()).map(|rank| self.integer(rank as i128)).collect();
        let (mut value, mut best) = (column.otherwise, ranks[ranks.len() - 1]);
        for &(fires, outcome) in &column.rules {
            let rank = column.priorities.iter().zip(&ranks).rfold(unlisted, |rest, (&listed, &rank)| {
                let is_listed = self.compare(Relation::Equal, outcome, listed);
                self.select(is_listed, rank, rest)
            });
            let is_higher = self.compare(Relation::Less, rank, best);
            let wins = self.select(fires, is_higher, no);
            (value, best) = (self.choose(wins, outcome, value), self.select(wins, rank, best));
        }
        value
    }

    /// For each rule, where it fires and has the highest outcome in `column`, which is `value`.
    fn highest(&mut self, column: &Column, value: OperationId) -> Vec<OperationId> {
        let stays = |&(fires, outcome): &(OperationId, OperationId)| {
            if column.priorities.is_empty() {
                return fires;
            }
            let (is_highest, no) = (self.compare(Relation::Equal, outcome, value), self.truth(false));
            self.select(fires, is_highest, no)
        };
        column.rules.iter().map(stays).collect()
    }

    /// Whether an `earlier` rule fires, if there is one, or the `next`.
    fn either(&mut self, earlier: Option<OperationId>, next: OperationId) -> OperationId {
        earlier.map_or(next, |earlier| {
            let yes = self.truth(true);
            self.select(earlier, yes, next)
        })
    }

    /// A conditional over values of the column.
    fn choose(&mut self, test: OperationId, then: OperationId, otherwise: OperationId) -> OperationId {
        self.builder.implied(Operator::If, &[test, then, otherwise], self.kind.clone(), self.span)
    }

    /// A conditional over truth values or ranks.
    fn select(&mut self, test: OperationId, then: OperationId, otherwise: OperationId) -> OperationId {
        let kind = self.builder.graph[otherwise].kind.clone();
        self.builder.implied(Operator::If, &[test, then, otherwise], kind, self.span)
    }

    fn compare(&mut self, relation: Relation, left: OperationId, right: OperationId) -> OperationId {
        self.builder.implied(Operator::Compare(relation), &[left, right], Kind::Truth, self.span)
    }

    fn apply(&mut self, op: Arithmetic, left: OperationId, right: OperationId) -> OperationId {
        self.builder.implied(Operator::Binary(op), &[left, right], self.kind.clone(), self.span)
    }

    fn truth(&mut self, value: bool) -> OperationId {
        self.builder.implied(Operator::Truth(value), &[], Kind::Truth, self.span)
    }

    fn trap(&mut self, kind: Kind) -> OperationId {
        self.builder.implied(Operator::Literal(Term::Trap), &[], kind, self.span)
    }

    fn integer(&mut self, value: i128) -> OperationId {
        let term = Term::Int { value, text: value.to_string().into() };
        self.builder.implied(Operator::Literal(term), &[], Kind::Number(Sort::Int), self.span)
    }

    /// An integer in the sort of the column.
    fn number(&mut self, value: i128) -> OperationId {
        let integer = self.integer(value);
        self.builder.convert(integer, self.kind.sort())
    }
}
