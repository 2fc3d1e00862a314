//! A position in the text, with the token that stands there, and the rule for going on over a line's end.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::heading::Heading;
use super::lexer::{Token, ends_word, is_blank, is_line_end};
use super::quote::{plain_word, unquote_name};
use crate::spec::ast::{Ast, Name};
use crate::spec::error::{Failure, Result, Span};
use crate::{Arithmetic, Connective, Relation};

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub text: &'a str,
    pub token: Token,
    pub span: Span,
    /// The span of the token before.
    pub previous: Span,
    pub algebra: bool,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, at: usize) -> Self {
        let span = Span::new(at, at);
        let mut cursor = Self { text, token: Token::End, span, previous: span, algebra: false };
        cursor.advance();
        cursor
    }

    /// Reads from the current token on in algebra notation, or stops doing so.
    pub fn set_algebra(&mut self, algebra: bool) {
        if self.algebra != algebra {
            self.algebra = algebra;
            self.read(self.span.start());
        }
    }

    /// Moves to the next token, and gives the span of the one that it leaves.
    pub fn advance(&mut self) -> Span {
        self.previous = self.span;
        self.read(self.span.end());
        self.previous
    }

    fn read(&mut self, at: usize) {
        let mut rest = self.text[at..].trim_start_matches(is_blank);
        let starts_line = at == 0 || self.text[..at].ends_with(is_line_end);
        // In `16#FF` and `T#500ms` the `#` is part of a literal of another language.
        let is_attached = rest.len() + at == self.text.len() && self.text[..at].ends_with(ends_word);
        if rest.starts_with('#') && !is_attached || rest.starts_with("//") && starts_line {
            // Word processors break lines with these, and what follows them does not look like a comment.
            let breaks = |c| is_line_end(c) || matches!(c, '\u{b}' | '\u{2028}' | '\u{2029}');
            rest = rest.trim_start_matches(|c| !breaks(c)).trim_start_matches(is_blank);
        }
        let start = self.text.len() - rest.len();
        let after_letter = start == at && self.token == Token::Word;
        let (token, length) =
            if self.algebra { algebra_token(rest, after_letter) } else { Token::first(rest) };
        (self.token, self.span) = (token, Span::new(start, start + length));
    }

    /// The text of the current token.
    pub fn slice(&self) -> &'a str {
        self.span.of(self.text)
    }

    /// The heading of a statement that would start here.
    pub fn heading(&self) -> Heading {
        Heading::of(&self.text[self.span.start()..])
    }

    /// The cursor one token on.
    pub fn peek(mut self) -> Self {
        self.advance();
        self
    }

    pub fn eat(&mut self, token: Token) -> bool {
        (self.token == token).then(|| self.advance()).is_some()
    }

    /// Whether the current token is `word`, in any letter case.
    pub fn is_word(&self, word: &str) -> bool {
        self.token == Token::Word && self.slice().eq_ignore_ascii_case(word)
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.is_word(word) && self.eat(Token::Word)
    }

    /// At a line's end, moves to the next line if the statement goes on there: because it is `unfinished`,
    /// or because an operator starts that line. A line with a heading never continues another.
    pub fn continue_line(&mut self, unfinished: bool) {
        if self.token != Token::Newline {
            return;
        }
        let next = self.past_line_ends();
        let goes_on = next.token != Token::End && (unfinished || next.token.is_infix());
        if goes_on && (next.token == Token::OpenBrace || next.heading() == Heading::None) {
            *self = next;
        }
    }

    /// The cursor at the first token from here on that is no line's end.
    pub fn past_line_ends(self) -> Self {
        let mut next = self;
        while next.eat(Token::Newline) {}
        Self { previous: self.previous, ..next }
    }

    /// Whether the current token starts with a quotation mark.
    pub fn at_quotation(&self) -> bool {
        self.slice().starts_with(['“', '‘', '"', '\'', '`'])
    }

    /// Whether a `then` or an `else` stands here.
    pub fn at_branch(&self) -> bool {
        self.is_word("then") || self.is_word("else")
    }

    /// Whether a name stands here with a single `=` after it, as in an assignment.
    pub fn at_assignment(&self) -> bool {
        self.at_name() && self.peek().slice() == "="
    }

    /// Whether a name stands here. `IN` is an operator only between operands, since enums like to use it.
    pub fn at_name(&self) -> bool {
        matches!(self.token, Token::Word | Token::QuotedName)
            || self.token == Token::In && self.slice() == "IN"
    }

    pub fn name(&mut self, ast: &mut Ast) -> Result<Name> {
        let is_quoted = self.token == Token::QuotedName;
        let name =
            if is_quoted { unquote_name(self.text, self.span)?.into() } else { plain_word(self.slice()) };
        let span =
            self.expect(self.at_name(), "a name", "a keyword, or any other text, is a name in `backquotes`")?;
        Ok(Name { symbol: ast.intern(&name), span })
    }

    /// Moves to the end of the line without reading it as tokens, and gives the words that it passes.
    pub fn skip_line(&mut self, ast: &mut Ast) -> Vec<Name> {
        let line = self.text[self.span.start()..].split(is_line_end).next().unwrap_or_default();
        let span = Span::new(self.span.start(), self.span.start() + line.len());
        self.read(span.end());
        let words = line.split(|c: char| !c.is_alphanumeric() && !"_.[]".contains(c));
        words.map(|word| Name { symbol: ast.intern(word), span }).collect()
    }

    /// Moves past the current token if it `fits`, and else gives the error for finding it where `wanted`
    /// belongs.
    pub fn expect(&mut self, fits: bool, wanted: &str, help: &str) -> Result<Span> {
        if fits { Ok(self.advance()) } else { Err(self.expected(wanted).help(help)) }
    }

    /// The error for finding the current token where `wanted` belongs.
    pub fn expected(&self, wanted: &str) -> Failure {
        let end = Span::new(self.previous.end(), self.previous.end());
        match self.token {
            Token::End | Token::Newline => end.error(format!("expected {wanted}, but the line ends")),
            _ => self.span.error(format!("expected {wanted}, found {}", self.describe())),
        }
    }

    fn describe(&self) -> String {
        match self.slice().chars().next() {
            Some(c) if self.token == Token::Unknown && !c.is_ascii_graphic() => {
                format!("`{}` (U+{:04X})", c.escape_debug(), u32::from(c))
            }
            Some('`') => self.span.excerpt(self.text),
            _ => format!("`{}`", self.span.excerpt(self.text)),
        }
    }
}

/// The text at `span` with its comments left out and each gap as one space.
pub fn one_line(text: &str, span: Span) -> String {
    let written = span.of(text);
    if written.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic()) && !written.contains("  ") {
        return written.into();
    }
    let mut cursor = Cursor::new(&text[..span.end()], span.start());
    let (mut line, mut end) = (String::new(), span.start());
    while cursor.token != Token::End {
        if cursor.token != Token::Newline {
            line.extend([if cursor.span.start() > end { " " } else { "" }, cursor.slice()]);
            end = cursor.span.end();
        }
        cursor.advance();
    }
    line.nfc().collect()
}

/// A token of the papers' notation, where a name is one letter and any digits, `+` is or and `·` is and.
fn algebra_token(text: &str, after_letter: bool) -> (Token, usize) {
    let Some(first) = text.chars().next() else { return (Token::End, 0) };
    let length = first.len_utf8();
    if first.is_alphabetic() {
        // No keyword is longer than 12 bytes, so a long product is not read again for each of its letters.
        let word = if after_letter { "" } else { &text[..text.floor_char_boundary(12)] };
        return match Token::first(word) {
            keyword @ (Token::Logical(_) | Token::Not | Token::Truth(_), _) => keyword,
            _ if has_bar(first) => (Token::Unknown, length),
            _ => (Token::Word, text.len() - text[length..].trim_start_matches(is_index).len()),
        };
    }
    match first {
        '\'' | '’' | '′' => (Token::Prime, length),
        '0' | '1' if !text[1..].starts_with(is_index) => (Token::Truth(first == '1'), 1),
        '.' => (Token::Logical(Connective::And), 1),
        _ => match Token::first(text) {
            (Token::Arithmetic(Arithmetic::Add), length) => (Token::Logical(Connective::Or), length),
            (Token::Arithmetic(Arithmetic::Multiply), length) => (Token::Logical(Connective::And), length),
            (Token::Bitwise(connective), length) => (Token::Logical(connective), length),
            (Token::Tilde, length) => (Token::Not, length),
            (Token::Compare(Relation::Equal), 1) => (Token::Unknown, 1),
            (Token::Arithmetic(_) | Token::Number | Token::Word, length) => (Token::Unknown, length),
            other => other,
        },
    }
}

fn is_index(c: char) -> bool {
    c.is_ascii_digit() || matches!(c, '_' | '₀'..='₉')
}

/// Whether `letter` carries a mark, as `ā` does. It would pass for an input of its own.
fn has_bar(letter: char) -> bool {
    let mut marked = false;
    unicode_normalization::char::decompose_canonical(letter, |part| marked |= is_combining_mark(part));
    marked
}
