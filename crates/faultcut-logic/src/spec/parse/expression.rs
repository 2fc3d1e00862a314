//! The expression parser: the shunting-yard algorithm, whose explicit stacks no input can overflow.
//!
//! This half reads tokens and decides when operators apply; [`operands`](super::operands) builds the nodes.

use super::advice::unexpected;
use super::conditional::{at_if, refuse_assignment};
use super::cursor::Cursor;
use super::lexer::Token;
use super::numeral;
use super::operands::{Function, Operands};
use super::pending::{Pending, Stack};
use super::quote::{plain_word, quote_string, unquote_string};
use crate::spec::Notation;
use crate::spec::ambiguity;
use crate::spec::ast::{Ast, Body, Constant, Infix, Level, Name, Prefix};
use crate::spec::error::{Result, Span};
use crate::{Arithmetic, Connective, Unary};

/// Reads the expression at the cursor, and stops at the first token that cannot go on with it.
pub fn parse(cursor: &mut Cursor, ast: &mut Ast, notation: Notation) -> Result<Body> {
    cursor.set_algebra(notation == Notation::Algebra);
    let operands = Operands::new(cursor.text, ast);
    let body = Parser { cursor, operands, pending: Stack::default() }.run();
    cursor.set_algebra(false);
    body
}

struct Parser<'a, 'p> {
    cursor: &'p mut Cursor<'a>,
    operands: Operands<'p>,
    pending: Stack,
}

impl Parser<'_, '_> {
    fn run(mut self) -> Result<Body> {
        loop {
            self.operand()?;
            if !self.operator()? {
                break;
            }
        }
        self.apply_above(Level::Bracket)?;
        match self.pending.last() {
            None => Ok(self.operands.finish()),
            Some(&(bracket, open)) => Err(bracket.unclosed(open, self.cursor)),
        }
    }

    /// Reads prefixes and opening brackets, up to and with one name or literal.
    fn operand(&mut self) -> Result<()> {
        loop {
            self.continue_line(true);
            if let Some(table) = self.table()? {
                self.pending.push(Pending::Index(table), table.span)?;
                continue;
            }
            let pending = match self.cursor.token {
                Token::Not => Pending::Prefix(Prefix::Not),
                Token::Tilde => Pending::Prefix(Prefix::Tilde),
                Token::Arithmetic(Arithmetic::Subtract) => Pending::Prefix(Prefix::Number(Unary::Negate)),
                Token::Arithmetic(Arithmetic::Add) if self.cursor.peek().token == Token::Number => {
                    self.cursor.advance();
                    continue;
                }
                Token::Open => Pending::Group,
                Token::Word if at_if(self.cursor) => Pending::If,
                Token::Word if !self.cursor.algebra && self.cursor.peek().token == Token::Open => {
                    let function = Function::named(self.cursor.text, self.cursor.span)?;
                    let span = self.cursor.advance().to(self.cursor.advance());
                    self.pending.push(Pending::Call(function, 1), span)?;
                    continue;
                }
                _ => return self.leaf(),
            };
            let span = self.cursor.advance();
            self.pending.push(pending, span)?;
        }
    }

    /// Goes on to the next line where the expression does. While a `?` waits for its `:`, a colon on that line
    /// ends no name.
    fn continue_line(&mut self, wants_operand: bool) {
        self.cursor.continue_line(wants_operand || self.pending.brackets > 0);
        if self.pending.questions > 0 {
            let next = self.cursor.past_line_ends();
            if next.token == Token::Colon || next.token.is_infix() || wants_operand {
                *self.cursor = next;
            }
        }
    }

    /// Moves past the name of a table and its `[`, if they stand here. The lexer takes `T[i]` for one word.
    fn table(&mut self) -> Result<Option<Name>> {
        let (mut cursor, ast) = (*self.cursor, &mut *self.operands.ast);
        if ast.tables.is_empty() || !cursor.at_name() {
            return Ok(None);
        }
        let name = match cursor.slice().split_once('[').filter(|_| cursor.token == Token::Word) {
            Some((head, _)) => {
                let span = Span::new(cursor.span.start(), cursor.span.start() + head.len());
                cursor.span = span;
                cursor.advance();
                Name { symbol: ast.intern(&plain_word(head)), span }
            }
            None => cursor.name(ast)?,
        };
        let is_table = ast.tables.contains(&name.symbol) && cursor.eat(Token::OpenBracket);
        Ok(is_table.then(|| {
            *self.cursor = cursor;
            name
        }))
    }

    fn leaf(&mut self) -> Result<()> {
        let Cursor { text, span, .. } = *self.cursor;
        match self.cursor.token {
            Token::Truth(value) => self.operands.literal(Constant::Truth(value), span.of(text), span),
            Token::Number => {
                let (value, span) = numeral::read(text, span)?;
                self.cursor.span = span;
                self.operands.literal(value, span.of(text), span);
            }
            Token::Text => {
                let string = unquote_string(text, span)?;
                let value = Constant::Text(self.operands.ast.intern(&string));
                self.operands.literal(value, &quote_string(&string), span);
            }
            _ if self.cursor.at_name() => {
                return self.cursor.name(self.operands.ast).map(|it| self.operands.name(it));
            }
            _ => return Err(unexpected(self.cursor, "a name, a number or `(`")),
        }
        self.cursor.advance();
        Ok(())
    }

    /// Reads closing brackets, up to and with one infix operator or comma. False at the expression's end.
    fn operator(&mut self) -> Result<bool> {
        loop {
            self.operands.check_limits(self.pending.len())?;
            self.continue_line(false);
            match self.cursor.token {
                Token::Prime => self.operands.prefix(Prefix::Not, self.cursor.advance()),
                Token::Close | Token::CloseBrace | Token::CloseBracket if self.pending.brackets > 0 => {
                    self.close()?
                }
                _ if self.pending.brackets > 0
                    && (self.cursor.token == Token::Colon || self.cursor.at_branch()) =>
                {
                    return self.branch();
                }
                Token::Comma if self.pending.brackets > 0 => {
                    if self.comma()? {
                        return Ok(true);
                    }
                }
                _ => return self.infix(),
            }
        }
    }

    fn infix(&mut self) -> Result<bool> {
        let infix = match self.cursor.token {
            Token::Logical(connective) => Infix::Logical(connective),
            Token::Bitwise(connective) => Infix::Bitwise(connective),
            Token::Compare(relation) => Infix::Compare(relation),
            Token::Arithmetic(arithmetic) => Infix::Arithmetic(arithmetic),
            Token::Requires => Infix::Requires,
            Token::Question => return self.question(),
            Token::Through | Token::Dots => return self.range(),
            Token::In | Token::NotIn => return self.membership(),
            Token::Not if !self.cursor.algebra && self.cursor.peek().token == Token::In => {
                return self.membership();
            }
            Token::Word | Token::QuotedName | Token::Open | Token::Not | Token::Truth(_)
                if self.cursor.algebra =>
            {
                let gap = Span::new(self.cursor.span.start(), self.cursor.span.start());
                return self.push_infix(Infix::Logical(Connective::And), gap);
            }
            _ => return Ok(false),
        };
        self.check_arrow()?;
        let word = self.cursor.slice().starts_with(char::is_alphabetic);
        let span = self.cursor.advance();
        match infix {
            Infix::Logical(Connective::And) if word => self.cursor.eat_word("then"),
            Infix::Logical(Connective::Or) if word => self.cursor.eat_word("else"),
            _ => false,
        };
        self.push_infix(infix, span.to(self.cursor.previous))
    }

    fn question(&mut self) -> Result<bool> {
        self.apply_above(Level::Conditional)?;
        self.operands.branch();
        let span = self.cursor.advance();
        self.pending.push(Pending::Question, span).map(|()| true)
    }

    /// Takes a `then`, an `else` or a `:`, if the innermost bracket waits for it.
    fn branch(&mut self) -> Result<bool> {
        self.apply_above(Level::Bracket)?;
        let (next, span) = match self.pending.last() {
            Some(&(Pending::If, span)) if self.cursor.is_word("then") => (Pending::Then, span),
            Some(&(Pending::Then, span)) if self.cursor.is_word("else") => (Pending::Else, span),
            Some(&(Pending::Question, span)) if self.cursor.token == Token::Colon => (Pending::Else, span),
            _ => return Ok(false),
        };
        self.pending.pop();
        self.operands.branch();
        self.cursor.advance();
        self.continue_line(true);
        refuse_assignment(self.cursor)?;
        self.pending.push(next, span).map(|()| true)
    }

    fn check_arrow(&self) -> Result<()> {
        let Cursor { text, span, previous, .. } = *self.cursor;
        if self.cursor.algebra || span.of(text) != "->" || previous.end() != span.start() {
            return Ok(());
        }
        let next = self.cursor.peek();
        let after_word = Token::first(previous.of(text)).0 == Token::Word;
        match after_word && next.token == Token::Word && next.span.start() == span.end() {
            true => Err(ambiguity::arrow(text, previous, next.span)),
            false => Ok(()),
        }
    }

    fn push_infix(&mut self, infix: Infix, span: Span) -> Result<bool> {
        let level = infix.level();
        self.apply_while(|top| top > level || top == level && level != Level::Implies)?;
        self.operands.count(infix);
        self.pending.push(Pending::Infix(infix), span).map(|()| true)
    }

    fn membership(&mut self) -> Result<bool> {
        self.apply_above(Level::And)?;
        let (negated, start) = (self.cursor.token != Token::In, self.cursor.span);
        self.cursor.eat(Token::Not);
        let span = start.to(self.cursor.advance());
        self.operands.check_subject(span)?;
        self.cursor.continue_line(true);
        let (open, is_set) = (self.cursor.span, self.cursor.eat(Token::OpenBrace));
        let (pending, span) =
            if is_set { (Pending::Set(span, negated, 0), open) } else { (Pending::In(negated), span) };
        self.pending.push(pending, span).map(|()| true)
    }

    /// Takes the dots if they belong to an `in`. Those of a `var` line end the expression.
    fn range(&mut self) -> Result<bool> {
        self.apply_above(Level::Range)?;
        if !matches!(self.pending.last(), Some((Pending::In(..) | Pending::Set(..), _))) {
            return Ok(false);
        }
        let inclusive = self.cursor.token == Token::Through;
        let span = self.cursor.advance();
        self.pending.push(Pending::Range(inclusive), span).map(|()| true)
    }

    /// Ends an argument or a set's item. False if no other follows.
    fn comma(&mut self) -> Result<bool> {
        self.apply_above(Level::Bracket)?;
        let mut next = self.cursor.peek();
        next.continue_line(true);
        match self.pending.last_mut() {
            Some((Pending::Set(..), _)) if next.token == Token::CloseBrace => {
                *self.cursor = next;
                return Ok(false);
            }
            Some((Pending::Set(.., items), _)) => {
                self.operands.set_item(*items)?;
                *items += 1;
            }
            Some((Pending::Call(_, arguments), _)) => *arguments += 1,
            Some(&mut (bracket, open)) => return Err(bracket.unclosed(open, self.cursor)),
            None => return Ok(false),
        }
        *self.cursor = next;
        Ok(true)
    }

    fn close(&mut self) -> Result<()> {
        self.apply_above(Level::Bracket)?;
        let Some((bracket, open)) = self.pending.pop() else { return Ok(()) };
        let span = open.to(self.cursor.span);
        match (bracket, self.cursor.token) {
            (Pending::Group, Token::Close) => self.operands.group(span),
            (Pending::Call(function, arguments), Token::Close) => {
                self.operands.call(function, arguments, span)?
            }
            (Pending::Set(operator, negated, items), Token::CloseBrace) => {
                self.operands.set_item(items)?;
                self.operands.close_set(operator, negated, span);
            }
            (Pending::Index(table), Token::CloseBracket) => self.operands.lookup(table, span),
            _ => return Err(bracket.unclosed(open, self.cursor)),
        }
        self.cursor.advance();
        Ok(())
    }

    fn apply_above(&mut self, level: Level) -> Result<()> {
        self.apply_while(|top| top > level)
    }

    fn apply_while(&mut self, applies: impl Fn(Level) -> bool) -> Result<()> {
        while self.pending.last().is_some_and(|(top, _)| applies(top.level())) {
            match self.pending.pop() {
                Some((Pending::Prefix(prefix), span)) => self.operands.prefix(prefix, span),
                Some((Pending::Infix(infix), span)) => self.operands.infix(infix, span)?,
                Some((Pending::Else, span)) => self.operands.conditional(span),
                Some((Pending::Range(inclusive), span)) => self.operands.range(inclusive, span)?,
                Some((Pending::In(negated), span)) => self.operands.within_range(negated, span)?,
                _ => break,
            }
        }
        Ok(())
    }
}
