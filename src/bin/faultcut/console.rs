//! Messages on standard error. One that cannot be written is lost quietly.

use std::io::{self, Write};

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use faultcut::Problem;
use faultcut::show::{Page, Setting, Tone};

/// Whether `stream` is a terminal that wants colour, by `NO_COLOR`, `CLICOLOR` and `TERM`.
pub fn has_colour(stream: &impl RawStream) -> bool {
    AutoStream::choice(stream) != ColorChoice::Never
}

pub fn error(problem: &Problem) {
    _ = writeln!(anstream::stderr(), "{}", problem.render(has_colour(&io::stderr())));
}

pub fn warning(text: &str) {
    say(Tone::Warning, &format!("warning: {text}"));
}

pub fn say(tone: Tone, text: &str) {
    let mut page = Page::new(Setting::Colour);
    page.line(tone, text);
    _ = anstream::stderr().write_all(page.text().as_bytes());
}
