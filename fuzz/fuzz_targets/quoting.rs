//! Any text, once quoted, reads back as itself: as a decision's name, an input's name and a string.
#![no_main]

use faultcut_logic::{Decision, Type, quote_label, quote_name, quote_string};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if text.is_empty() {
        return;
    }
    let (label, name, string) = (quote_label(text), quote_name(text), quote_string(text));
    let decision = Decision::parse(&format!("{label} {{\n{name} == {string}\n}}")).unwrap();
    assert_eq!([&decision.name, &decision.inputs[0].name], [text; 2]);
    assert!(matches!(&decision.inputs[0].ty, Type::Text(strings) if strings[0] == text));
});
