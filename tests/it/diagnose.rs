//! `diagnose`, against brute force and through the binary.

use std::collections::BTreeSet;

use faultcut::logic::{Catalogue, Decision, Outcome, Value};
use faultcut::{FaultSet, Options, Subject, TestTable, diagnose, generate};
use faultcut_testkit::{Shape, detection_table, domain, mutant_outcome};

use crate::score::csv;
use crate::{Folder, Ran};

fn run(spec: &str, table: &str) -> Ran {
    Folder::new().write("t.csv", table).run(&["diagnose", "-e", spec, "--tests", "t.csv"])
}

/// Plants each detectable mutant in turn, and runs the decision's suite on it.
fn check_every_mutant(decision: Decision) {
    let (subject, options) = (Subject::from(decision.clone()), Options::default());
    let catalogue = Catalogue::new(&decision, FaultSet::STANDARD, None);
    let tests: Vec<Vec<Value>> =
        generate(&subject, &options).unwrap().tests.into_iter().map(|test| test.inputs.values).collect();
    let rows: Vec<Vec<_>> = tests.iter().map(|test| test.iter().copied().map(Some).collect()).collect();
    let atoms: Vec<_> = tests.iter().map(|test| catalogue.atoms.evaluate(test)).collect();
    let outcomes: Vec<Vec<Outcome>> = catalogue
        .iter()
        .map(|(_, it)| atoms.iter().map(|atoms| mutant_outcome(&catalogue, &it, atoms)).collect())
        .collect();
    let fails_on = detection_table(&decision, &catalogue, &domain(&decision));
    for planted in (0..catalogue.len()).filter(|&id| fails_on[id].contains(&true)) {
        let table = csv(&decision, &rows, |at| format!("{:?}", outcomes[planted][at]));
        let diagnosis =
            diagnose(&subject, &TestTable::read(table.as_bytes(), "t.csv", [&subject]).unwrap(), &options)
                .unwrap();
        let ids = |suspect: &faultcut::report::Suspect| {
            suspect.faults.iter().map(|it| catalogue.find(&it.id).unwrap().index()).collect()
        };
        let groups: Vec<Vec<usize>> = diagnosis.suspects.iter().map(ids).collect();
        let consistent: BTreeSet<_> =
            (0..catalogue.len()).filter(|&id| outcomes[id] == outcomes[planted]).collect();
        assert_eq!(
            groups.iter().flatten().copied().collect::<BTreeSet<_>>(),
            consistent,
            "{}",
            decision.text
        );
        assert!(groups.iter().all(|group| group.iter().all(|&id| fails_on[id] == fails_on[group[0]])));
        assert_eq!(consistent.iter().map(|&id| &fails_on[id]).collect::<BTreeSet<_>>().len(), groups.len());
        assert_eq!(diagnosis.next_test.is_some(), groups.len() > 1);
        if let Some(next) = diagnosis.next_test {
            let detects = detection_table(&decision, &catalogue, &[next.inputs.values]);
            assert_eq!(
                next.fails_under,
                (1..=groups.len()).filter(|at| detects[groups[at - 1][0]][0]).collect::<Vec<_>>()
            );
            assert!((1..groups.len()).contains(&next.fails_under.len()));
        }
    }
}

#[test]
fn the_suspects_are_exactly_the_mutants_that_give_the_outcomes() {
    let decisions = Shape::default().decisions(12).chain(Shape::trapping().decisions(3));
    decisions.filter(|decision| !decision.inputs.is_empty()).for_each(check_every_mutant);
}

#[test]
fn faults_that_act_alike_share_a_line_and_a_test_parts_the_rest() {
    run("a && b", "a,b,expected,result\nF,F,F,pass\nT,F,F,FAIL\nT,T,T,pass\nF,T,F,not run\n").says(
        1,
        &[
            "1 of 3 tests failed: row 3",
            "`b` → `true`,  or  `a && b` → `a`",
            "fails under suspect 2",
            "next  F  T  false",
        ],
    );
}

#[test]
fn it_says_when_no_single_fault_will_do() {
    run("a && b && c", "a,b,c,actual\nF,F,F,T\nT,T,T,F\nT,F,F,F\nF,T,F,T\nF,F,T,F\nT,T,F,T\n")
        .says(1, &["No single fault explains"]);
}

#[test]
fn a_run_with_no_failure_or_no_outcomes_has_nothing_to_explain() {
    run("a && b", "a,b,actual\nT,T,T\nF,-,F\n").says(0, &["No failure in 2 tests"]);
    run("a && b", "a,b,expected\nT,T,T\n").says(2, &["no actual outcomes"]);
    run("a && b", "a,b,actual\nT,T,perhaps\n").says(2, &["row 2", "`perhaps`"]);
}
