//! The words of a requirement, which stand in `##` lines directly above what states it.

use super::lexer::{is_blank, is_line_end};

/// The requirement above the statement that starts at `start`, on one line. Plain comments among its lines are
/// passed over, and a blank line or a banner ends it.
pub fn above(text: &str, start: usize) -> Option<String> {
    let (mut before, mut lines) = (text[..start].trim_end_matches(is_blank), Vec::new());
    while let Some(rest) = before.strip_suffix("\r\n").or_else(|| before.strip_suffix(is_line_end)) {
        let line;
        (before, line) = rest.split_at(rest.rfind(is_line_end).map_or(0, |end| end + 1));
        let line = line.trim_matches(is_blank);
        match line.strip_prefix("##") {
            Some(words) if is_banner(words) => break,
            // As on any line, a comment may follow.
            Some(words) => lines.push(words.split_once("  # ").map_or(words, |(words, _)| words)),
            None if line.starts_with('#') || line.starts_with("//") => {}
            None => break,
        }
    }
    let words: Vec<_> =
        lines.iter().rev().flat_map(|line| line.split(is_blank)).filter(|it| !it.is_empty()).collect();
    Some(words.join(" ")).filter(|words| words.contains(char::is_alphanumeric))
}

/// Whether what follows a `##` is a rule or a framed title, such as `--- Pumps ---`.
fn is_banner(words: &str) -> bool {
    let rules = ["--", "==", "***", "__", "~~"];
    words.starts_with('#')
        || words.ends_with("##")
        || rules.iter().any(|it| words.trim_start().starts_with(it))
}
