//! The table of where a decision's parts are written, and of what can stand in their place.

use crate::Connective::{And, Implies, Or, Xor};
use crate::Kind;
use crate::edit::{Expression, Spanned, Spans};
use crate::spec::ast::Infix::{Bitwise, Compare, Logical, Requires};
use crate::spec::ast::{Expr, ExprKind, Form, Level, Prefix};
use crate::spec::parse::cursor::Cursor;
use crate::spec::parse::heading::Keyword;
use crate::spec::parse::lexer::Token;
use crate::spec::resolve::Expansion;

/// The spans of a decision's formula. `origins` gives the node that each of its nodes comes from.
pub fn of(expansion: &Expansion, kinds: &[Kind], origins: &[usize], text: &str) -> Spans {
    let nodes = &expansion.nodes[..expansion.outputs.iter().map(|&(_, root)| root + 1).max().unwrap_or(0)];
    let (slots, is_open, mut spans) = (slots(expansion, kinds), open_ends(nodes), Spans::default());
    let has_conditional = nodes.iter().any(Expr::is_conditional);
    let expression = |at: usize| {
        let (inner, outer, least) = (nodes[at].inner?, nodes[at].span, slots[at].map(|level| level as u8));
        // At the start of a branch, `x = 1` would be refused as an assignment.
        let is_assignment = has_conditional && Cursor::new(text, inner.start()).at_assignment();
        let level = level(nodes, at, &kinds[at], inner.of(text));
        let precedence =
            if is_open[at] || is_assignment { level.min(Level::Conditional) } else { level } as u8;
        Some(Expression { inner, outer, precedence, least, repeatable: true })
    };
    let mut positions = vec![None; nodes.len()];
    let spanned = |at: usize, positions: &[Option<usize>]| {
        let mut operands =
            nodes[at].operands().filter(|_| nodes[at].form().is_none()).map(|operand| positions[operand]);
        let (operator, operands) =
            (nodes[at].operator.filter(|_| slots[at].is_some()), [(); 2].map(|()| operands.next()?));
        Spanned { whole: expression(at), opposite: None, operator, operands }
    };
    for at in (0..nodes.len()).filter(|&at| kinds[at] != Kind::Truth) {
        positions[at] = Some(spans.terms.len());
        spans.terms.push(spanned(at, &positions));
    }
    let node = |at: usize| {
        // A clause's `!` and `requires` are nodes around its atom.
        let inward = |&at: &usize| match nodes[at].kind {
            ExprKind::Prefix(_, operand) | ExprKind::Infix(Requires, operand, _) => Some(operand),
            _ => None,
        };
        let atom = std::iter::successors(Some(at), inward).last().unwrap_or(at);
        let opposite =
            inward(&at).filter(|_| matches!(nodes[at].kind, ExprKind::Prefix(..))).and_then(expression);
        Spanned { whole: expression(at), opposite, ..spanned(atom, &positions) }
    };
    spans.nodes = origins.iter().copied().map(node).collect();
    spans
}

/// For each node, whether its text ends in the last branch of a conditional, which would take in what follows.
fn open_ends(nodes: &[Expr]) -> Vec<bool> {
    let mut is_open: Vec<bool> = Vec::with_capacity(nodes.len());
    for node in nodes {
        let last = node.operands().next_back().filter(|&last| !nodes[last].is_grouped());
        let ends_it =
            |last: usize| is_open[last] && node.inner.unwrap_or(node.span).end() == nodes[last].span.end();
        is_open.push(matches!(node.form(), Some(Form::If)) || last.is_some_and(ends_it));
    }
    is_open
}

/// How tightly the text of a node holds together. The loosest level gets parentheses wherever it is copied
/// to.
fn level(nodes: &[Expr], at: usize, kind: &Kind, text: &str) -> Level {
    // At the start of a line, these would continue the line before or begin a declaration.
    let is_misread = || text.starts_with(['-', '−']) || Keyword::of(&text[..Token::first(text).1]).is_some();
    match nodes[at].kind {
        _ if *kind == Kind::Truth && is_misread() => Level::Bracket,
        _ if nodes[at].named => Level::Atom,
        // `&` and `|` are refused beside most comparisons.
        ExprKind::Infix(Bitwise(And | Or), ..) => Level::Bracket,
        ExprKind::Infix(Bitwise(_) | Logical(Xor), ..) => Level::Xor,
        ExprKind::Infix(infix, ..) if nodes[at].operator.is_some() => infix.level(),
        ExprKind::Infix(..) if *kind == Kind::Truth => Level::Compare,
        ExprKind::Prefix(Prefix::Not, operand) if nodes[operand].inner.is_none() => Level::Compare,
        _ => Level::Prefix,
    }
}

/// For each node, the loosest level that can replace its text, unless other nodes share that text.
fn slots(expansion: &Expansion, kinds: &[Kind]) -> Vec<Option<Level>> {
    let nodes = &expansion.nodes;
    let (mut slots, mut subject) = (vec![Some(Level::Iff); nodes.len()], None);
    // An edit to a shared `let` is a fault at its definition, unless it changes an assumption too.
    let mut is_assumed = vec![false; nodes.len()];
    expansion.assumptions.iter().for_each(|&root| is_assumed[root] = true);
    for (at, node) in nodes.iter().enumerate().rev() {
        if is_assumed[at] {
            slots[at] = None;
            node.operands().for_each(|operand| is_assumed[operand] = true);
        }
        let levels = match node.kind {
            ExprKind::Choice(ref choice) => {
                if (node.named || slots[at].is_none()) && !matches!(choice.form, Form::Use(_) | Form::Mutant)
                {
                    node.operands().for_each(|operand| slots[operand] = None);
                }
                continue;
            }
            _ if node.named || slots[at].is_none() => [None; 2],
            // An `in` repeats its left side, and a chain each side that is the left one of the next
            // comparison.
            ExprKind::Infix(Compare(_), left, right) if node.operator.is_none() => {
                let is_repeated = subject.replace(nodes[left].span) == Some(nodes[right].span);
                [None, (!is_repeated).then_some(Level::Shift)]
            }
            ExprKind::Infix(Compare(_), left, _) if kinds[left] != Kind::Truth => [Some(Level::Shift); 2],
            // A comparison that ends up beside an `&` or a `|` would be refused, however deep it stands.
            _ if slots[at] == Some(Level::Prefix) && !node.is_grouped() => [Some(Level::Prefix); 2],
            ExprKind::Infix(Logical(Implies), ..) => [Level::Xor, Level::Implies].map(Some),
            ExprKind::Infix(Logical(op), ..) if op != Xor => [Some(op.level()); 2],
            _ => [Some(Level::Prefix); 2],
        };
        node.operands().zip(levels).for_each(|(operand, level)| slots[operand] = level);
    }
    slots
}
