//! The table reader on any bytes. Whatever it accepts must score in full once it has been extended.
#![no_main]

use std::sync::LazyLock;

use faultcut::write::{Format, Layout};
use faultcut::{FaultClass, Options, Reading, Subject, TestTable, diagnose, extend, score};

const SPECIFICATION: &str = r#"
var mode: enum { OFF, ON }
var x: f32 with nan
p: a && mode == ON || n > 3
q: a || x < 1.5 && s == "on"
"#;

static SUBJECTS: LazyLock<Vec<Subject>> =
    LazyLock::new(|| Reading::of_specification(SPECIFICATION, None, &Default::default()).subjects);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| check(bytes));

fn check(bytes: &[u8]) {
    let options = Options { faults: FaultClass::StuckAt.into(), ..Options::default() };
    let Ok(table) = TestTable::read(bytes, "fuzz", &*SUBJECTS) else { return };
    let mut csv = Vec::new();
    let mut writer = Layout::from(Format::Csv).extension_writer(&mut csv, &SUBJECTS, &table).unwrap();
    for subject in &*SUBJECTS {
        _ = diagnose(subject, &table, &options);
        let Ok(report) = extend(subject, &table, &options) else { return };
        writer.write(&report).unwrap();
    }
    writer.finish(&[]).unwrap();
    // An odd table may be refused the second time, but never misread.
    let Ok(extended) = TestTable::read(&csv, "fuzz", &*SUBJECTS) else { return };
    for report in SUBJECTS.iter().filter_map(|subject| score(subject, &extended, &options).ok()) {
        assert_eq!(report.suite.mutants.survived, 0, "{}", String::from_utf8_lossy(&csv));
    }
}
