//! The HTML report's data, JUnit, SARIF, and the files about faultcut itself. `tests/browser` tests the page.

use faultcut::logic::{Node, Outcome};
use faultcut::write::{Format, Layout};
use faultcut::{Options, Subject, generate};
use faultcut_testkit::Shape;
use quick_xml::events::Event;
use serde_json::Value;

use crate::{Folder, faultcut};

fn data_of(page: &str) -> Value {
    let data = page.split_once("id=\"data\">").unwrap().1.split_once("</script>").unwrap().0;
    assert!(!data.contains('<'));
    serde_json::from_str(data).unwrap()
}

/// The names of the elements of a well-formed document.
fn elements(xml: &str) -> Vec<String> {
    let (mut reader, mut names) = (quick_xml::Reader::from_str(xml), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) => names.push(tag.name().as_ref().to_owned()),
            Event::Eof => return names,
            _ => {}
        }
    }
}

#[test]
fn a_name_cannot_break_out_of_the_data() {
    let ran = faultcut(&["generate", "-e", "`</script><b>x`: `<!--` && b", "--format", "html"]);
    let data = data_of(&ran.says(0, &[]).stdout);
    assert_eq!(data["decisions"][0]["name"], "</script><b>x");
    assert_eq!(data["generator"]["input_sha256"].as_str().unwrap().len(), 64);
}

#[test]
fn a_clause_is_lit_exactly_when_its_other_value_would_show() {
    for decision in Shape::default().decisions(30).chain(Shape::trapping().decisions(30)) {
        let subjects = [Subject::from(decision)];
        let (decision, mut page) = (&subjects[0].decision, Vec::new());
        let report = generate(&subjects[0], &Options::default()).unwrap();
        let mut writer = Layout::from(Format::Html).suite_writer(&mut page, &subjects).unwrap();
        writer.write(&report).and_then(|()| writer.finish(&[])).unwrap();
        let entry = data_of(&String::from_utf8(page).unwrap())["decisions"][0].take();
        let nodes = entry["trees"][0]["nodes"].as_array().unwrap();
        for (test, row) in report.tests.iter().zip(entry["suite"]["tests"].as_array().unwrap()) {
            let atoms = decision.atoms.evaluate(&test.inputs.values);
            let outcomes = decision.formula.outcomes(&atoms);
            let states = row["states"].as_str().unwrap().chars().zip(nodes).filter(|(_, node)| node.is_u64());
            assert_eq!(states.clone().count(), decision.formula.clauses().count());
            for ((state, _), (clause, _)) in states.zip(decision.formula.clauses()) {
                let value = outcomes[clause.index()];
                let mut flipped = faultcut::logic::Formula::default();
                for (at, &node) in decision.formula.nodes().iter().enumerate() {
                    let node =
                        if at == clause.index() { Node::Constant(value != Outcome::True) } else { node };
                    flipped.push(node, Default::default());
                }
                let shows = flipped.evaluate(&atoms).value() != test.expected.truth();
                assert_eq!("TF".contains(state), shows, "{} on {}", decision.text, row["values"]);
                assert_eq!("Tt1".contains(state), value == Outcome::True);
            }
        }
    }
}

#[test]
fn junit_and_sarif_fail_exactly_when_the_exit_status_does() {
    let folder = Folder::new();
    folder.write("a.spec", "both: a && b\n").write("bad.spec", "both: a && b\nbad: a &&\n");
    folder.write("all.csv", "a,b\nF,F\nF,T\nT,F\nT,T\n").write("few.csv", "a,b\nF,F\nT,F\nT,T\n");
    folder.write("wrong.csv", "a,b,expected\nF,F,F\nF,T,F\nT,F,F\nT,T,T\nT,T,F\n");
    for (line, status, rule) in [
        ("generate a.spec", 0, None),
        ("generate -e a||a&&b", 0, Some("redundant-clause")),
        ("generate -e a||!a", 0, Some("constant-decision")),
        ("generate a.spec --strategy bmis --faults general", 0, Some("survivor")),
        ("generate bad.spec", 2, Some("input-error")),
        ("score a.spec -t all.csv", 0, None),
        ("score a.spec -t few.csv", 1, Some("survivor")),
        ("score a.spec -t few.csv --min-score 10", 0, Some("survivor")),
        ("score a.spec -t few.csv --min-score 99", 1, Some("low-score")),
        ("score a.spec -t few.csv --min-score 10 --mcdc unique-cause", 1, Some("missing-pair")),
        ("score a.spec -t wrong.csv", 1, Some("flawed-test")),
    ] {
        let run = |format| folder.run(&line.split(' ').chain(["--format", format]).collect::<Vec<_>>());
        let tags = elements(&run("junit").says(status, &[]).stdout);
        let has = |name: &str| tags.iter().any(|tag| tag == name);
        assert_eq!(
            (has("testcase"), has("failure"), has("error")),
            (true, status == 1, status == 2),
            "{line}"
        );
        let results = run("sarif").says(status, &[]).json()["runs"][0]["results"].take();
        assert_eq!(results[0]["ruleId"].as_str(), rule, "{line}");
        assert_eq!(
            results.as_array().unwrap().iter().any(|it| it["level"] == "error"),
            status != 0,
            "{line}"
        );
    }
}

#[test]
fn a_sarif_result_is_at_its_decision() {
    let folder = Folder::new();
    folder.write("my specs/é.spec", "\n\nR1: a || a && b\n");
    folder.run(&["generate", "./my specs/é.spec", "--output", "out.sarif"]).says(0, &[]);
    let log: Value = serde_json::from_str(&folder.read("out.sarif")).unwrap();
    let place = &log["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "my%20specs/%C3%A9.spec");
    assert_eq!(place["region"]["startLine"], 3);
}

#[test]
fn a_name_stays_text_in_junit() {
    let ran = faultcut(&["generate", "-e", "`\"><x>]]>&`: `\u{fffe}` && b", "--format", "junit"]);
    assert_eq!(elements(&ran.says(0, &[]).stdout), ["testsuites", "testsuite", "testcase", "system-out"]);
    assert!(!ran.stdout.contains('\u{fffe}'));
}

#[test]
fn a_command_refuses_a_format_that_is_not_its_own() {
    for [command, format] in [["explain", "html"], ["compare", "junit"], ["generate", "waivers"]] {
        faultcut(&[command, "-e", "a && b", "--format", format]).says(2, &["cannot write"]);
    }
}

#[test]
fn the_manual_page_and_the_completions_have_every_command() {
    let commands =
        ["generate", "score", "diagnose", "explain", "compare", "extract", "completions", "schema"];
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        faultcut(&["completions", shell]).says(0, &commands).says(0, &["waivers"]);
    }
    let manual = faultcut(&["man"]);
    for command in commands {
        manual.says(
            0,
            &[&format!(".SH \"FAULTCUT {}\"", command.to_uppercase()), "\\-\\-waivers", "Exit status"],
        );
        faultcut(&[command, "--help"]).says(0, &["Example", &format!("  faultcut {command} ")]);
    }
}
