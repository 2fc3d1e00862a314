//! The words and symbols of the language, in every spelling that people type.

use logos::{Lexer, Logos};
use unicode_ident::{is_xid_continue, is_xid_start};

use crate::{Arithmetic, Connective, Relation};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    /// A name or a path. The first letter is matched here and the rest by hand, which keeps Unicode's
    /// tables out of the automaton.
    #[regex(r"[A-Za-z_$]", word)]
    #[regex(r"[^\x00-\x7f]", word, priority = 1)]
    Word,
    #[token("`", quoted)]
    QuotedName,
    #[regex("[\"'“‘]", quoted)]
    Text,
    #[regex(r"\.?[0-9]", number)]
    Number,

    /// An operator that only joins truth values.
    #[regex(r"&&|∧|/\\", |_| Connective::And)]
    #[regex(r"\|\||∨|\\/", |_| Connective::Or)]
    #[regex("⊕|⊻", |_| Connective::Xor)]
    #[regex("->|=>|==>|→|⇒|⟹", |_| Connective::Implies)]
    #[regex("<->|<=>|<==>|↔|⇔|⟺", |_| Connective::Iff)]
    Logical(Connective),
    /// `&`, `|` or `^`, which join truth values or integers.
    #[token("&", |_| Connective::And)]
    #[token("|", |_| Connective::Or)]
    #[token("^", |_| Connective::Xor)]
    Bitwise(Connective),
    #[token("<", |_| Relation::Less)]
    #[regex("<=|≤|⩽", |_| Relation::LessOrEqual)]
    #[regex("=|==|===", |_| Relation::Equal)]
    #[regex("!=|!==|<>|/=|~=|≠", |_| Relation::NotEqual)]
    #[token(">", |_| Relation::Greater)]
    #[regex(">=|≥|⩾", |_| Relation::GreaterOrEqual)]
    Compare(Relation),
    #[token("+", |_| Arithmetic::Add)]
    #[regex("-|−", |_| Arithmetic::Subtract)]
    #[regex(r"\*|×|·|⋅", |_| Arithmetic::Multiply)]
    #[token("/", |_| Arithmetic::Divide)]
    #[token("%", |_| Arithmetic::Remainder)]
    #[token("<<", |_| Arithmetic::ShiftLeft)]
    #[token(">>", |_| Arithmetic::ShiftRight)]
    Arithmetic(Arithmetic),
    #[regex("!|¬")]
    Not,
    #[token("~")]
    Tilde,
    #[token("∈")]
    In,
    #[token("∉")]
    NotIn,
    #[token("..=")]
    Through,
    #[regex(r"\.\.|\.\.\.|…")]
    Dots,

    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token("?")]
    Question,
    #[token(",")]
    Comma,
    #[token(":")]
    Colon,
    #[token(";")]
    Semicolon,
    #[regex("[\r\n]")]
    Newline,

    /// Anything else, such as an operator of another language that would be misread as two of ours.
    #[regex(r"\+\+|--|\*\*|//|/\*|>>>")]
    Unknown,

    Requires,
    Truth(bool),
    /// The `'` of algebra notation.
    Prime,
    End,
}

impl Token {
    /// The token that `text` starts with, and its length. `text` does not start with a blank.
    pub fn first(text: &str) -> (Self, usize) {
        let mut lexer = Self::lexer(text);
        match lexer.next() {
            None => (Self::End, 0),
            Some(Ok(Self::Word)) => (keyword(lexer.slice()).unwrap_or(Self::Word), lexer.span().end),
            Some(Ok(token)) => (token, lexer.span().end),
            Some(Err(())) => (Self::Unknown, text.ceil_char_boundary(1)),
        }
    }

    /// Whether it is an operator that stands between two operands.
    pub fn is_infix(self) -> bool {
        use Token::*;
        matches!(self, Logical(_) | Bitwise(_) | Compare(_) | Arithmetic(_) | In | NotIn | Through | Requires)
            || self == Question
    }

    pub fn ends_statement(self) -> bool {
        matches!(self, Self::Newline | Self::Semicolon | Self::CloseBrace | Self::End)
    }

    /// Whether an operand starts with it, and it cannot stand between two.
    pub fn starts_operand(self) -> bool {
        use Token::*;
        matches!(self, Word | QuotedName | Text | Number | Truth(_) | Open | Not | Tilde)
    }
}

fn keyword(word: &str) -> Option<Token> {
    const KEYWORDS: [(&str, Token); 10] = [
        ("and", Token::Logical(Connective::And)),
        ("or", Token::Logical(Connective::Or)),
        ("xor", Token::Logical(Connective::Xor)),
        ("implies", Token::Logical(Connective::Implies)),
        ("iff", Token::Logical(Connective::Iff)),
        ("not", Token::Not),
        ("in", Token::In),
        ("requires", Token::Requires),
        ("true", Token::Truth(true)),
        ("false", Token::Truth(false)),
    ];
    KEYWORDS.iter().find(|(keyword, _)| keyword.eq_ignore_ascii_case(word)).map(|&(_, token)| token)
}

/// Whether `c` parts tokens within a line. Editors and word processors leave the invisible ones behind.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() && !is_line_end(c) || matches!(c, '\u{feff}' | '\u{200b}' | '\u{2060}')
}

pub fn is_line_end(c: char) -> bool {
    matches!(c, '\n' | '\r')
}

fn starts_name(c: char) -> bool {
    is_xid_start(c) || matches!(c, '_' | '$')
}

/// Unicode lets a name hold `·`, but here it is a product.
fn continues_name(c: char) -> bool {
    is_xid_continue(c) && c != '·' || c == '$'
}

/// Whether a name or a number can end with `c`.
pub fn ends_word(c: char) -> bool {
    continues_name(c) || matches!(c, '`' | ']' | '.')
}

fn length_while(text: &str, keep: impl Fn(char) -> bool) -> usize {
    text.find(|c| !keep(c)).unwrap_or(text.len())
}

fn word(lexer: &mut Lexer<Token>) -> bool {
    if !lexer.slice().starts_with(starts_name) {
        return false;
    }
    loop {
        lexer.bump(length_while(lexer.remainder(), continues_name));
        match path_step(lexer.remainder()) {
            Some(length) => lexer.bump(length),
            None => return true,
        }
    }
}

/// The length of the `.`, `::` or `[index]` that `rest` starts with, if that goes on with a path.
fn path_step(rest: &str) -> Option<usize> {
    if let Some(index) = rest.strip_prefix('[') {
        let length = length_while(index, |c| continues_name(c) || ".+-* ".contains(c));
        return (length > 0 && index[length..].starts_with(']')).then_some(length + 2);
    }
    let field = rest.strip_prefix('.').or_else(|| rest.strip_prefix("::"))?;
    field.starts_with(continues_name).then_some(rest.len() - field.len())
}

/// Takes all that could belong to the number, so that `10ms` is one bad number and not two tokens.
fn number(lexer: &mut Lexer<Token>) {
    loop {
        lexer.bump(length_while(lexer.remainder(), continues_name));
        let (taken, rest) = (lexer.slice(), lexer.remainder());
        let point = rest.starts_with('.') && !rest.starts_with("..");
        let exponent = taken.ends_with(['e', 'E']) && !taken.starts_with("0x") && !taken.starts_with("0X");
        if !(point || exponent && rest.starts_with(['+', '-'])) {
            return;
        }
        lexer.bump(1);
    }
}

fn quoted(lexer: &mut Lexer<Token>) -> bool {
    let length = quoted_length(&lexer.source()[lexer.span().start..]);
    length.inspect(|length| lexer.bump(length - lexer.slice().len())).is_some()
}

/// The length of the quoted name or string that `text` starts with, if it is closed on its line.
pub fn quoted_length(text: &str) -> Option<usize> {
    let mut chars = text.char_indices().take_while(|&(_, c)| !is_line_end(c)).peekable();
    let close = match chars.next()?.1 {
        '“' => '”',
        '‘' => '’',
        other => other,
    };
    while let Some((at, c)) = chars.next() {
        let escapes =
            if close == '`' { c == '`' && matches!(chars.peek(), Some((_, '`'))) } else { c == '\\' };
        if escapes {
            chars.next();
        } else if c == close {
            return Some(at + c.len_utf8());
        }
    }
    None
}
