//! Where the parts of a decision stand in the text that it was read from.

use super::{Form, Precedence};

/// A range of bytes in a text of less than 4 GiB.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    /// The bytes from `start` up to `end`.
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// Its first byte.
    pub fn start(self) -> usize {
        self.start as usize
    }

    /// The byte after its last.
    pub fn end(self) -> usize {
        self.end as usize
    }

    /// The least span that holds both.
    pub fn to(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    /// Its part of `text`.
    pub fn of(self, text: &str) -> &str {
        &text[self.start()..self.end()]
    }
}

/// The places of a formula's nodes and of the terms in its clauses. It is kept beside the formula, so that two
/// formulas that differ only in layout are equal.
#[derive(Clone, Debug, Default)]
pub struct Spans {
    /// One for each node, in order of id.
    pub nodes: Vec<Spanned>,
    /// One for each written occurrence of a term, in any order.
    pub terms: Vec<Spanned>,
}

/// What is written of one node or term. Whatever is left out only makes edits larger, or fewer.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spanned {
    /// The expression that has its value. The clauses of `x in {1, 2}` have none.
    pub whole: Option<Expression>,
    /// For a clause that is written as a negation, the expression that is negated.
    pub opposite: Option<Expression>,
    /// Its infix operator, if another in that place would change this node or term and nothing else.
    pub operator: Option<Span>,
    /// A comparison's sides or a term's operands, as positions in [`Spans::terms`]. Implied conversions to a
    /// float are passed over.
    pub operands: [Option<usize>; 2],
}

/// A stretch of text that is an expression by itself.
#[derive(Clone, Copy, Debug)]
pub struct Expression {
    /// Its bytes.
    pub inner: Span,
    /// The same with the grouping parentheses around it.
    pub outer: Span,
    /// That of `inner`.
    pub precedence: Precedence,
    /// The least precedence that can stand in place of `outer`. `None` if an edit there would change something
    /// else too, as in the definition of a `let`.
    pub least: Option<Precedence>,
    /// Whether a copy anywhere in the decision has the same value, and no effect.
    pub repeatable: bool,
}

impl Expression {
    /// Its part of `text`, with its parentheses.
    pub fn copy(self, text: &str) -> Form {
        let precedence = if self.inner == self.outer { self.precedence } else { Precedence::MAX };
        Form::text(self.outer.of(text).to_owned(), precedence)
    }
}
