use std::collections::BTreeSet;

use faultcut_logic::{
    Catalogue, Connective, Decision, Enumeration, FaultSet, KillMatrix, MutantId, Outcome, Value,
};
use faultcut_testkit::{Shape, detection_table, domain, mutant_outcome};

fn cases() -> impl Iterator<Item = (Decision, Catalogue)> {
    let sums =
        Shape { connectives: vec![Connective::And, Connective::Or], constants: false, ..Shape::trapping() };
    let decisions =
        Shape::default().decisions(60).chain(Shape::trapping().decisions(60)).chain(sums.decisions(40));
    decisions.map(|decision| {
        let terms = decision.formula.products();
        let faults = if terms.is_some() { FaultSet::GENERAL | FaultSet::DNF } else { FaultSet::GENERAL };
        let catalogue = Catalogue::new(&decision, faults, terms.as_deref());
        (decision, catalogue)
    })
}

#[test]
fn a_run_agrees_with_evaluating_each_mutant_whole() {
    let mut trapped = 0;
    for (decision, catalogue) in cases() {
        let tests = domain(&decision);
        let run = KillMatrix::new(&decision, &catalogue, &tests);
        let atoms: Vec<_> = tests.iter().map(|test| catalogue.atoms.evaluate(test)).collect();
        let detected = run.detected();
        for ((id, mutant), row) in catalogue.iter().zip(detection_table(&decision, &catalogue, &tests)) {
            let detecting: Vec<_> = (0..tests.len()).filter(|&test| row[test]).collect();
            assert_eq!(
                Vec::from_iter(run.detecting(id)),
                detecting,
                "{}: {}",
                decision.name,
                catalogue.label(id)
            );
            assert_eq!(detected[id.index()], !detecting.is_empty());
            let traps = |&test: &usize| mutant_outcome(&catalogue, &mutant, &atoms[test]) == Outcome::Trap;
            assert!(
                detecting.iter().all(|test| run.detects(id, *test) && run.traps(id, *test) == traps(test))
            );
            assert_eq!(run.only_by_trap(id), !detecting.is_empty() && detecting.iter().all(traps));
            trapped += usize::from(run.only_by_trap(id));
        }
        for (test, atoms) in atoms.iter().enumerate() {
            let reached = decision.formula.reached(atoms);
            assert!(decision.formula.clauses().all(|(it, _)| run.reached(it, test) == reached[it.index()]));
            assert_eq!(
                Ok(vec![faultcut_logic::Value::Bool(run.result(test))]),
                decision.evaluate(&tests[test])
            );
        }
    }
    assert!(trapped > 100);
}

#[test]
fn a_sole_detection_is_one_that_no_other_test_makes() {
    for (decision, catalogue) in cases().step_by(4) {
        let tests: Vec<_> = domain(&decision).into_iter().step_by(3).collect();
        let mut sole = vec![Vec::new(); tests.len()];
        for (id, row) in detection_table(&decision, &catalogue, &tests).iter().enumerate() {
            if let [test] = (0..tests.len()).filter(|&test| row[test]).collect::<Vec<_>>()[..] {
                sole[test].push(MutantId::new(id));
            }
        }
        assert_eq!(KillMatrix::new(&decision, &catalogue, &tests).sole_detections(), sole);
    }
}

#[test]
fn the_listed_domain_shows_exactly_what_the_inputs_can() {
    let kinds = |run: &KillMatrix, catalogue: &Catalogue| -> BTreeSet<Vec<bool>> {
        let kind =
            |test| catalogue.iter().map(|(id, _)| run.detects(id, test)).chain([run.result(test)]).collect();
        (0..run.len()).filter(|&test| run.in_domain(test)).map(kind).collect()
    };
    for (decision, catalogue) in cases() {
        let (listed, every) = (KillMatrix::whole_domain(&decision, &catalogue).unwrap(), domain(&decision));
        let every = KillMatrix::new(&decision, &catalogue, &every);
        assert!(kinds(&listed, &catalogue) == kinds(&every, &catalogue), "{}", decision.name);
    }
}

#[test]
fn listed_columns_are_those_of_the_listed_points_across_blocks() {
    let text = "var x: int in 0..=6; var y: int in -5..=5; var z: int in 0..=22; var f: f32 with nan
                assume a -> x != 3
                (x / y > 0 || z * z > x + 20) && (a ^ (f >= 1.5)) && (b requires z != 4)";
    let decision = Decision::parse(text).unwrap();
    let catalogue = Catalogue::new(&decision, "stuck-at,RRF".parse().unwrap(), None);
    let enumeration = Enumeration::new(&decision, &catalogue.atoms).unwrap();
    let mut first = 0;
    for block in KillMatrix::enumerated_blocks(&decision, &catalogue, &enumeration) {
        let points: Vec<_> = (first..first + block.len()).map(|point| enumeration.point(point)).collect();
        let plain = KillMatrix::new(&decision, &catalogue, &points);
        assert!(catalogue.iter().all(|(_, mutant)| block.words(&mutant).eq(plain.words(&mutant))));
        first += block.len();
    }
    assert_eq!(first, 7 * 11 * 23 * 6 * 4);
}

#[test]
fn wide_numbers_are_listed_only_if_constants_cut_them_into_stretches() {
    let points = |text: &str| {
        let decision = Decision::parse(text).unwrap();
        KillMatrix::whole_domain(&decision, &Catalogue::new(&decision, FaultSet::GENERAL, None))
            .map(|run| run.len())
    };
    assert_eq!(points("x > 4"), Some(5));
    assert_eq!(points("x > y"), None);
    assert_eq!(points("x > 4 && x + 1 < 9"), None);
    assert_eq!(points(&(0..17).map(|at| format!("v{at}")).collect::<Vec<_>>().join(" && ")), None);
}

#[test]
fn a_test_outside_the_domain_detects_nothing() {
    let decision = Decision::parse("assume a -> b; a && b").unwrap();
    let catalogue = Catalogue::new(&decision, FaultSet::GENERAL, None);
    let run = KillMatrix::new(&decision, &catalogue, &[[Value::Bool(true), Value::Bool(false)]]);
    assert!(!run.in_domain(0) && run.detected().is_clear());
}
