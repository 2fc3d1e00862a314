//! The parser of one decision: its name, and its expression or its block.

use super::conditional::refuse_assignment;
use super::cursor::{Cursor, one_line};
use super::declaration::is_type;
use super::heading::Heading;
use super::lexer::{Token, is_blank};
use super::{Parser, requirement};
use crate::Arithmetic;
use crate::spec::ast::{Body, Declaration, Expr, ExprKind, Form, Infix, Name};
use crate::spec::error::{Failure, Result, Span};

/// A decision as far as it could be read.
#[derive(Default)]
pub struct PartialDecision {
    pub name: Option<(String, Span)>,
    pub line: usize,
    /// The requirements above it and above its outputs.
    pub requirement: Vec<String>,
    pub declarations: Vec<Declaration>,
    /// Each statement that gives outputs, on one line.
    pub texts: Vec<String>,
    pub outputs: Vec<(Option<Name>, Body)>,
    pub errors: Vec<Failure>,
}

impl PartialDecision {
    fn refuse(&mut self, span: Span, message: &str, help: &str) {
        self.errors.push(span.error(message).help(help));
    }

    fn add(&mut self, name: Option<Name>, body: Body) {
        if self.outputs.first().is_some_and(|(first, _)| first.is_none() || name.is_none()) {
            let help = "give each a block of its own, or write each as `output NAME: EXPRESSION`";
            return self.refuse(body.span, "a block holds only one decision", help);
        }
        self.declarations.extend(name.map(|name| Declaration::Output(name, body.clone())));
        self.outputs.push((name, body));
    }
}

impl Parser<'_, '_> {
    pub(super) fn decision(&mut self, heading: Heading) -> PartialDecision {
        let mut draft = PartialDecision { line: self.line(), ..PartialDecision::default() };
        self.note_requirement(&mut draft);
        match heading {
            Heading::Label(colon) => self.name(colon, colon + 1, &mut draft),
            Heading::Block(_, brace) if self.at_rules(brace) => {}
            Heading::Block(name_end, brace) => self.name(name_end, brace, &mut draft),
            _ => {}
        }
        self.cursor.continue_line(true);
        match self.cursor.token {
            Token::OpenBrace => self.block(&mut draft),
            _ => self.statement(Self::body, &mut draft),
        }
        draft
    }

    fn note_requirement(&self, draft: &mut PartialDecision) {
        draft.requirement.extend(requirement::above(self.cursor.text, self.cursor.span.start()));
    }

    /// Names `draft` after the next `length` bytes, and moves on by `skip`.
    fn name(&mut self, length: usize, skip: usize, draft: &mut PartialDecision) {
        match self.label(length, skip) {
            (Ok(name), _) if name.is_empty() => {}
            (Ok(_), span) if draft.name.is_some() => {
                let help = "remove one of them, or write `output` before this one";
                draft.refuse(span, "this decision has its block's name already", help)
            }
            (Ok(name), span) => draft.name = Some((name, span)),
            (Err(error), _) => draft.errors.push(error),
        }
    }

    /// Reads a statement with `read`, and moves past it if it has an error.
    fn statement(
        &mut self,
        read: fn(&mut Self, &mut PartialDecision) -> Result<()>,
        draft: &mut PartialDecision,
    ) {
        let start = self.cursor;
        if let Err(error) = read(self, draft) {
            draft.errors.push(error);
            self.skip_statement(start, true);
        }
    }

    fn body(&mut self, draft: &mut PartialDecision) -> Result<()> {
        let name =
            draft.name.as_ref().map(|(name, span)| Name { symbol: self.ast.intern(name), span: *span });
        let (start, body) = (self.cursor, self.values(name.as_slice())?.remove(0));
        self.check_misreading(start, &body, name.is_some())?;
        draft.texts.push(self.ast.one_line(body.root(), self.cursor.text));
        draft.add(None, body);
        Ok(())
    }

    /// Refuses `REQ-12` and `x = if …`, which would pass for a difference and a comparison.
    fn check_misreading(&self, start: Cursor, body: &Body, has_name: bool) -> Result<()> {
        let is_bare_if = |node: &Expr| matches!(node.form(), Some(Form::If)) && !node.is_grouped();
        let root = &self.ast.nodes[body.root()];
        match root.kind {
            ExprKind::Infix(Infix::Arithmetic(Arithmetic::Subtract), ..)
                if !has_name && !body.span.of(start.text).contains(is_blank) =>
            {
                let help = "put a `:` and the decision after it; for a difference, put spaces around the `-`";
                Err(body.span.error("this looks like a name with no decision").help(help))
            }
            ExprKind::Infix(Infix::Compare(_), _, right) if is_bare_if(&self.ast.nodes[right]) => {
                refuse_assignment(&start)
            }
            _ if is_bare_if(root) => refuse_assignment(&start),
            _ => Ok(()),
        }
    }

    fn outputs(&mut self, draft: &mut PartialDecision) -> Result<()> {
        self.cursor.advance();
        let (start, names) = (self.cursor.span, self.names()?);
        let help = "write `output NAME: EXPRESSION`; a name with spaces needs `backquotes`";
        let head = start.to(self.cursor.expect(self.cursor.token == Token::Colon, "`:`", help)?);
        let is_alone = self.cursor.peek().token.ends_statement() && !self.cursor.is_word("date");
        if is_type(self.cursor.slice()) && (is_alone || self.cursor.at_assignment()) {
            let help = "write `output NAME: EXPRESSION`; put an input of this name in `backquotes`";
            return Err(self.cursor.span.error("an output takes its type from its expression").help(help));
        }
        let (bodies, text) = (self.values(&names)?, self.cursor.text);
        draft.texts.push(format!("{} {}", one_line(text, head), self.ast.one_line(bodies[0].root(), text)));
        names.into_iter().zip(bodies).for_each(|(name, body)| draft.add(Some(name), body));
        Ok(())
    }

    fn block(&mut self, draft: &mut PartialDecision) {
        let open = self.cursor.advance();
        while self.next_statement() {
            if self.cursor.eat(Token::CloseBrace) {
                if draft.outputs.is_empty() && draft.errors.is_empty() {
                    draft.refuse(open, "this block has no decision", "add one before the `}`");
                }
                return;
            }
            let heading = self.cursor.heading();
            if !matches!(heading, Heading::Declaration(_)) {
                self.note_requirement(draft);
            }
            match heading {
                Heading::Declaration(keyword) => {
                    draft.declarations.extend(self.declaration(keyword, &mut draft.errors))
                }
                Heading::Block(..) if let Some(declared) = self.enumeration(&mut draft.errors) => {
                    draft.declarations.push(declared)
                }
                _ if self.at_output(draft) => self.statement(Self::outputs, draft),
                Heading::Label(colon) if draft.outputs.is_empty() || self.block_closes() => {
                    self.name(colon, colon + 1, draft);
                    self.statement(Self::body, draft);
                }
                Heading::None => self.statement(Self::body, draft),
                Heading::Block(_, brace) if self.at_rules(brace) => self.statement(Self::body, draft),
                Heading::Label(..) | Heading::Block(..) => break,
            }
        }
        draft.refuse(open, "this block is not closed", "add a `}` after its decision or its last output");
    }

    /// Whether an `output` line starts here. In a block with no name, `output a:` names the block's decision unless
    /// rules or another such line follow.
    fn at_output(&self, draft: &PartialDecision) -> bool {
        let is_output = |cursor: Cursor| {
            cursor.is_word("output") && cursor.peek().token != Token::In && cursor.peek().at_name()
        };
        let (mut cursor, mut depth) = (self.cursor, 0);
        if !is_output(cursor) || draft.name.is_some() || !draft.outputs.is_empty() || !draft.errors.is_empty()
        {
            return is_output(cursor);
        }
        loop {
            cursor.advance();
            match cursor.token {
                Token::End => return false,
                Token::CloseBrace if depth == 0 => return false,
                Token::CloseBrace => depth -= 1,
                Token::OpenBrace => depth += 1,
                _ if is_output(cursor) || cursor.is_word("rules") && cursor.peek().token == Token::Word => {
                    return true;
                }
                _ => {}
            }
        }
    }

    /// Whether a `}` follows the statement at the cursor.
    fn block_closes(&self) -> bool {
        let rest = &self.cursor.text[self.cursor.span.start()..];
        rest.split_once(['\n', '\r', ';']).is_some_and(|(_, next)| next.trim_start().starts_with('}'))
    }
}
