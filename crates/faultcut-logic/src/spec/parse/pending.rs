//! The expression parser's stack of operators and brackets that wait for their operands.

use super::advice::unexpected;
use super::cursor::Cursor;
use super::lexer::Token;
use super::operands::Function;
use crate::spec::ast::{Infix, Level, Name, Prefix};
use crate::spec::error::{Failure, Result, Span};
use crate::spec::limits::Limit;

/// An operator or an opening bracket whose operands are not all read yet.
#[derive(Clone, Copy, Debug)]
pub enum Pending {
    Prefix(Prefix),
    Infix(Infix),
    /// `in` before a range, and whether it is `not in`.
    In(bool),
    /// The dots of a range, and whether they are `..=`.
    Range(bool),
    Group,
    /// A call, and how many arguments have begun.
    Call(Function, usize),
    /// A set, its `in`, whether that is `not in`, and how many items have ended.
    Set(Span, bool, usize),
    /// The index into this table.
    Index(Name),
    /// The test after an `if`. It is a bracket, which `then` closes.
    If,
    /// The branch after a `then`, which `else` closes.
    Then,
    /// The branch after a `?`, which `:` closes.
    Question,
    /// The last branch of a conditional, which goes on as far as it can.
    Else,
}

impl Pending {
    pub fn level(self) -> Level {
        match self {
            Self::Group | Self::Call(..) | Self::Set(..) | Self::Index(_) => Level::Bracket,
            Self::If | Self::Then | Self::Question => Level::Bracket,
            Self::Else => Level::Conditional,
            Self::Infix(infix) => infix.level(),
            Self::In(..) => Level::Compare,
            Self::Range(..) => Level::Range,
            Self::Prefix(_) => Level::Prefix,
        }
    }

    fn nests(self) -> bool {
        matches!(self.level(), Level::Bracket | Level::Prefix)
    }

    /// The error for what stands at the cursor, where this bracket at `open` should end.
    pub fn unclosed(self, open: Span, cursor: &Cursor) -> Failure {
        const CONDITIONAL: &str = "a conditional is `if c then a else b`, or `c ? a : b`; \
                                   write a condition alone, and `if a then b` as `a -> b`";
        let (opener, closer) = match self {
            Self::If => ("if", "then"),
            Self::Then => ("if", "else"),
            Self::Question => ("?", ":"),
            Self::Set(..) => ("{", "}"),
            Self::Index(_) => ("[", "]"),
            _ => ("(", ")"),
        };
        let is_conditional = matches!(self, Self::If | Self::Then | Self::Question);
        if !cursor.token.ends_statement() && cursor.token != Token::Close {
            unexpected(cursor, &format!("an operator or `{closer}`"))
        } else if is_conditional {
            open.error(format!("this `{opener}` has no `{closer}`")).help(CONDITIONAL)
        } else {
            open.error(format!("this `{opener}` is not closed")).help(format!("add the matching `{closer}`"))
        }
    }
}

#[derive(Default)]
pub struct Stack {
    /// Each with the place of its first token.
    items: Vec<(Pending, Span)>,
    /// How many of them nest.
    depth: usize,
    /// How many are brackets.
    pub brackets: usize,
    /// How many wait for a `:`.
    pub questions: usize,
}

impl Stack {
    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn last(&self) -> Option<&(Pending, Span)> {
        self.items.last()
    }

    /// The innermost, for counting its items or arguments.
    pub fn last_mut(&mut self) -> Option<&mut (Pending, Span)> {
        self.items.last_mut()
    }

    pub fn push(&mut self, pending: Pending, span: Span) -> Result<()> {
        self.depth += usize::from(pending.nests());
        self.brackets += usize::from(pending.level() == Level::Bracket);
        self.questions += usize::from(matches!(pending, Pending::Question));
        self.items.push((pending, span));
        Limit::NESTING.check(self.depth, span)
    }

    pub fn pop(&mut self) -> Option<(Pending, Span)> {
        self.items.pop().inspect(|(pending, _)| {
            self.depth -= usize::from(pending.nests());
            self.brackets -= usize::from(pending.level() == Level::Bracket);
            self.questions -= usize::from(matches!(pending, Pending::Question));
        })
    }
}
