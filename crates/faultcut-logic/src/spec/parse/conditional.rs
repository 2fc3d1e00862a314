//! Tells the `if` of a conditional from an input of that name, by what follows it.

use super::cursor::Cursor;
use super::lexer::Token;
use crate::Arithmetic;
use crate::spec::ambiguity;
use crate::spec::error::Result;

/// Whether a conditional starts at `cursor`, which is where an operand belongs.
pub fn at_if(cursor: &Cursor) -> bool {
    if !cursor.is_word("if") {
        return false;
    }
    let next = cursor.peek();
    let after = next.peek();
    match next.token {
        Token::Word if next.at_branch() => !after.token.starts_operand() || after.is_word("then"),
        Token::Not if after.token == Token::In => has_then(next),
        Token::Newline | Token::In | Token::Arithmetic(Arithmetic::Add | Arithmetic::Subtract) => {
            has_then(next)
        }
        token => token.starts_operand(),
    }
}

/// Whether the expression at `cursor` ends at a `then`. The search stops at another `if`, so no text is searched
/// twice.
fn has_then(mut cursor: Cursor) -> bool {
    let (mut after_operand, mut brackets) = (false, 0_usize);
    loop {
        let next = cursor.past_line_ends();
        if after_operand && next.is_word("then") {
            // On a line of its own it may start a decision.
            let is_alone =
                matches!(next.peek().token, Token::Newline | Token::Arithmetic(Arithmetic::Subtract));
            return cursor.token != Token::Newline || next.peek().token.starts_operand() || is_alone;
        }
        cursor.continue_line(!after_operand || brackets > 0);
        match cursor.token {
            Token::End | Token::Newline | Token::Semicolon | Token::Unknown => return false,
            // Only text that has conditionals has an operand after an `if`.
            _ if cursor.is_word("if") => {
                return cursor.peek().token.starts_operand() && cursor.peek().peek().token != Token::In;
            }
            Token::Open | Token::OpenBrace | Token::OpenBracket => brackets += 1,
            Token::Close | Token::CloseBrace | Token::CloseBracket if brackets == 0 => return false,
            Token::Close | Token::CloseBrace | Token::CloseBracket => brackets -= 1,
            _ => {}
        }
        after_operand = !cursor.token.is_infix() && cursor.token != Token::Not || cursor.at_name();
        cursor.advance();
    }
}

/// Refuses an outcome or a conditional that starts as `x = 1` does. It would be read as a comparison.
pub fn refuse_assignment(cursor: &Cursor) -> Result<()> {
    if !cursor.at_assignment() {
        return Ok(());
    }
    let name = cursor.span.excerpt(cursor.text);
    let readings = [format!("the value alone, without `{name} =`"), format!("{name} == …    (a comparison)")];
    Err(ambiguity::refuse(cursor.span.to(cursor.peek().span), "this `=`", readings))
}
