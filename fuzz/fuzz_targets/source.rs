//! The readers of source code on any bytes, in each language. Every model must parse, and every edit must lie in
//! the file.
#![no_main]

use faultcut_logic::{Catalogue, Decision, FaultSet};
use faultcut_source::{Options, extract};

/// The catalogue grows with the square of a decision, so only this many mutants are tried.
const MUTANTS: usize = 200;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["a.c", "a.cc", "a.py", "a.rs"].map(|name| folder.path().join(name));
    paths.iter().for_each(|path| std::fs::write(path, bytes).unwrap());
    for extracted in extract(&paths, &Options { jobs: 1, ..Options::default() }).decisions {
        let parsed =
            |model: &faultcut_source::Model| Decision::parse(&model.block(&extracted.name, &[])).unwrap();
        extracted.cautious.iter().for_each(|model| drop(parsed(model)));
        let mut decision = parsed(&extracted.model);
        extracted.mark(&mut decision);
        let catalogue = Catalogue::new(&decision, FaultSet::STANDARD, None);
        let edits = catalogue.iter().take(MUTANTS).map(|(id, _)| extracted.edit(&decision, &catalogue, id));
        for found in edits.flatten() {
            assert!(found.edit.start < found.edit.end && found.edit.end <= bytes.len());
        }
    }
});
