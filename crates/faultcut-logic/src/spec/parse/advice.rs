//! What to tell someone whose text stops making sense, going by the token at which it does.

use super::cursor::Cursor;
use super::lexer::Token;
use crate::Relation;
use crate::spec::error::Failure;

/// The error for the token at the cursor, with advice for what people bring from other languages.
pub fn unexpected(cursor: &Cursor, wanted: &str) -> Failure {
    let found = cursor.slice().to_lowercase();
    let after = |word: &str| cursor.previous.of(cursor.text).eq_ignore_ascii_case(word);
    let help = match (cursor.token, found.as_str()) {
        (Token::Unknown | Token::Compare(Relation::Equal), "=") if cursor.algebra => {
            "name a decision with a colon, as in `f: ab + c`; equivalence is `<->`"
        }
        (_, "#") => {
            "a comment needs a space before its `#`; write `16#FF` as `0xFF`, and `T#500ms` as a plain number"
        }
        (Token::Unknown, _) if cursor.algebra => {
            "algebra notation has letters, `+`, `0` and `1`, and `!a` or `a'` to negate"
        }
        (Token::Unknown, "`" | "\"" | "'" | "“" | "‘") if wanted.contains("name") => {
            "close the quotation on this line"
        }
        (_, "'" | "’") => "for `a'` as the negation of `a`, use `--notation algebra`",
        (_, "//" | "/*") => "a comment starts with `#`; `/` on integers truncates",
        (_, "--" | "++") => "a comment starts with `#`, and an expression cannot change an input",
        (_, "**") => "write a power as a product, as in `x * x`",
        (_, "[" | "]") => {
            "write a set as `{1, 2}` and a range as `1..=5`; `T[i]` needs a table such as `const T = [4, 5]`"
        }
        (_, "elif" | "elsif" | "elseif") => "write `else if`",
        (_, "end" | "endif" | "fi") => "a conditional ends with the value after its `else`",
        _ if after("when") || after("otherwise") || after("rules") => {
            "rules follow a name and a policy, as in `fare: rules first { when age < 18 then 5; otherwise 9 }`"
        }
        _ if after("output") => "write `output NAME: EXPRESSION`, inside a block",
        _ if found == "if"
            || ["then", "else"].iter().any(|&word| found == word || after(word) || wanted.contains(word)) =>
        {
            "a conditional is `if c then a else b`, with no braces; write `if a then b` as `a -> b`"
        }
        (_, "step") => "only a float has a `step`; for other values, add a line like `assume n % 5 == 0`",
        (_, "mod" | "rem") => "the remainder is `%`",
        (_, "is") => "compare with `==` or `!=`",
        (Token::Dots | Token::Through, _) => "a range follows `in`, as in `x in 1..=5`",
        (Token::Colon, _) if cursor.previous.of(cursor.text).starts_with(|c: char| c.is_ascii_digit()) => {
            "there are no times of day; count minutes or seconds, as in `12 * 60 + 30`"
        }
        (Token::Colon, _) => {
            "a decision's name starts its line; put it in `backquotes` if it starts with a keyword"
        }
        (Token::Comma, _) => "join conditions with `&&` or `||`; a decimal has a point, as in `1.5`",
        (Token::Close, _) if wanted.contains("operator") => "this `)` has no `(`: remove it, or add one",
        (Token::Unknown, _) => "remove it, or put a name that holds it in `backquotes`",
        _ if wanted.contains("operator") => {
            "join the two parts with an operator such as `&&`; a name with spaces needs `backquotes`"
        }
        _ => "complete the expression; a keyword is a name only in `backquotes`",
    };
    cursor.expected(wanted).help(help)
}
