//! Bytes as text: UTF-8, or UTF-16 if a byte-order mark says so.

use std::borrow::Cow;

use crate::Problem;

const REPLACEMENT: char = char::REPLACEMENT_CHARACTER;

/// The text, with U+FFFD for bytes that are no character, and whether there were any.
pub(crate) fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    (text, is_damaged)
}

pub(crate) fn not_unicode(file: &str, line: usize) -> Problem {
    Problem::new("this line has bytes that are not UTF-8").help("save the file as UTF-8").at(file, Some(line))
}

/// The text of a specification file. Bytes of another encoding are harmless in a comment; elsewhere two
/// names could become one, so they are refused.
pub fn specification_text<'a>(bytes: &'a [u8], file: &str) -> Result<Cow<'a, str>, Problem> {
    let (text, is_damaged) = decode(bytes);
    let matters = |line: &str| {
        line.rsplit_once(REPLACEMENT).is_some_and(|(before, _)| {
            before.split_once('#').is_none_or(|(code, _)| {
                code.contains(REPLACEMENT)
                    || ['`', '"'].iter().any(|&quote| code.matches(quote).count() % 2 == 1)
            })
        })
    };
    match is_damaged.then(|| text.lines().position(matters)).flatten() {
        Some(at) => Err(not_unicode(file, at + 1)),
        None => Ok(text),
    }
}
