//! The parser on any text, in algebra notation.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| faultcut_fuzz::check(text, faultcut_logic::Notation::Algebra));
