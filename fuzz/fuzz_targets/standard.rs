//! The parser on any text, in standard notation.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| faultcut_fuzz::check(text, faultcut_logic::Notation::Standard));
