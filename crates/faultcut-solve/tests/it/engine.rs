//! Both halves of the engine, held against brute force.

use faultcut_logic::{Catalogue, Decision, FaultSet, Finding, KillMatrix, Suite, Verdict, replay};
use faultcut_solve::{Budget, Effort, Request, SolveError, Stop, generate};
use faultcut_testkit::{Shape, detection_table, domain};
use fixedbitset::FixedBitSet;

pub fn listed() -> Request<'static> {
    crate::request(Budget::default())
}

pub fn searched() -> Request<'static> {
    crate::request(Budget { most_listed: 0, effort: Effort::Quick, ..Budget::default() })
}

pub fn solve(decision: &Decision, faults: FaultSet, request: &Request) -> (Catalogue, Suite) {
    let catalogue = Catalogue::new(decision, faults, None);
    let suite =
        generate(decision, &catalogue, request).unwrap_or_else(|error| panic!("{}: {error}", decision.text));
    (catalogue, suite)
}

/// The fewest inputs that hit every set, by trying every choice.
pub fn true_minimum(sets: &[Vec<bool>]) -> usize {
    fn hits(sets: &[&Vec<usize>], barred: &mut Vec<usize>, size: usize) -> bool {
        let mut used: Vec<usize> = Vec::new();
        let apart = sets.iter().filter(|set| {
            set.iter().all(|input| !used.contains(input)).then(|| used.extend(**set)).is_some()
        });
        if apart.count() > size {
            return false;
        }
        let Some(first) = sets.first() else { return true };
        let mark = barred.len();
        let found = first.iter().any(|input| {
            let rest: Vec<_> = sets.iter().copied().filter(|set| !set.contains(input)).collect();
            let found = !barred.contains(input) && hits(&rest, barred, size - 1);
            barred.push(*input);
            found
        });
        barred.truncate(mark);
        found
    }
    let mut sets: Vec<Vec<usize>> =
        sets.iter().map(|set| (0..set.len()).filter(|&at| set[at]).collect()).collect();
    sets.retain(|set| !set.is_empty());
    sets.sort_by_key(Vec::len);
    (0..).find(|&size| hits(&sets.iter().collect::<Vec<_>>(), &mut Vec::new(), size)).unwrap()
}

fn hold_against_brute_force(shape: &Shape, count: usize, faults: &str) {
    for decision in shape.decisions(count as _) {
        let mut minimum = None;
        for request in [listed(), searched()] {
            let (catalogue, suite) = solve(&decision, faults.parse().unwrap(), &request);
            let everywhere = detection_table(&decision, &catalogue, &domain(&decision));
            let inputs: Vec<_> = suite.tests.iter().map(|test| test.values.clone()).collect();
            let in_suite = detection_table(&decision, &catalogue, &inputs);
            for ((verdict, everywhere), in_suite) in suite.verdicts.iter().zip(&everywhere).zip(&in_suite) {
                let detectable = everywhere.contains(&true);
                assert_eq!(
                    *verdict,
                    if detectable { Verdict::Detected } else { Verdict::Equivalent },
                    "{}",
                    decision.text
                );
                assert_eq!(in_suite.contains(&true), detectable, "{}", decision.text);
            }
            let minimum = *minimum.get_or_insert_with(|| true_minimum(&everywhere));
            let (bound, size) = (suite.lower_bound.unwrap(), suite.tests.len());
            assert!(bound <= minimum && minimum <= size, "{}: {bound} <= {minimum} <= {size}", decision.text);
            assert!(
                request.budget.most_listed == 0 || bound == minimum,
                "{}: {bound} < {minimum}",
                decision.text
            );
            assert!(
                request.budget.most_listed == 0 || shape.traps || size == minimum,
                "{}: {size}",
                decision.text
            );
            replay(&decision, &catalogue, &suite).unwrap();
        }
    }
}

#[test]
fn boolean_decisions_get_true_verdicts_and_bounds() {
    hold_against_brute_force(&Shape::default(), 150, "general");
}

#[test]
fn comparisons_get_true_verdicts_and_bounds() {
    hold_against_brute_force(&Shape::numeric(), 40, "general,operand-reference");
}

#[test]
fn decisions_that_can_trap_get_true_verdicts_and_bounds() {
    hold_against_brute_force(&Shape::trapping(), 40, "general");
}

#[test]
fn a_mutant_that_can_give_the_other_result_is_not_left_to_a_trap() {
    for decision in Shape::trapping().decisions(40) {
        for request in [listed(), searched()] {
            let (catalogue, suite) = solve(&decision, FaultSet::GENERAL, &request);
            let (ours, all) = (
                KillMatrix::new(&decision, &catalogue, &suite.tests),
                KillMatrix::new(&decision, &catalogue, &domain(&decision)),
            );
            for (id, _) in catalogue.iter() {
                assert_eq!(ours.only_by_trap(id), all.only_by_trap(id), "{}", decision.text);
            }
        }
    }
}

#[test]
fn a_class_chosen_without_the_harder_ones_gets_its_own_tests() {
    for faults in ["clause-reference", "clause-reference,clause-conjunction", "logical-operator", "none"] {
        hold_against_brute_force(&Shape::default(), 25, faults);
    }
}

#[test]
fn the_two_halves_bound_each_other_on_up_to_twelve_atoms() {
    for decision in (Shape { variables: 12, clauses: 12..=18, ..Shape::default() }).decisions(12) {
        let [exact, rough] =
            [listed(), searched()].map(|request| solve(&decision, FaultSet::GENERAL, &request).1);
        assert_eq!(exact.verdicts, rough.verdicts, "{}", decision.text);
        assert_eq!(exact.findings, rough.findings, "{}", decision.text);
        assert!(rough.lower_bound.unwrap() <= exact.tests.len(), "{}", decision.text);
        assert!(exact.lower_bound.unwrap() <= rough.tests.len(), "{}", decision.text);
    }
}

#[test]
fn mutants_that_are_detected_already_get_no_new_test() {
    let mut rng = fastrand::Rng::with_seed(5);
    for decision in Shape::default().decisions(40) {
        let catalogue = Catalogue::new(&decision, FaultSet::GENERAL, None);
        let mut table = detection_table(&decision, &catalogue, &domain(&decision));
        let own = [(); 3].map(|()| rng.usize(..domain(&decision).len()));
        let mut detected = FixedBitSet::with_capacity(catalogue.len());
        detected.extend((0..table.len()).filter(|&id| own.iter().any(|&test| table[id][test])));
        table.retain(|row| !own.iter().any(|&test| row[test]));
        let suite =
            generate(&decision, &catalogue, &Request { detected: Some(&detected), ..listed() }).unwrap();
        assert_eq!(suite.tests.len(), true_minimum(&table), "{}", decision.text);
    }
}

#[test]
fn a_chain_of_n_needs_2n_tests() {
    let names: Vec<String> = (0..70).map(|at| format!("v{at}")).collect();
    let (_, suite) = solve(&Decision::parse(&names.join(" || ")).unwrap(), FaultSet::GENERAL, &listed());
    assert_eq!((suite.tests.len(), suite.lower_bound), (140, Some(140)));
}

#[test]
fn search_proves_what_weights_cannot() {
    // Every pair of columns must show all four values. Five rows allow four columns; the relaxation gives four rows.
    let decision = Decision::parse("a ^ b ^ c ^ d ^ e").unwrap();
    let (catalogue, suite) = solve(&decision, FaultSet::GENERAL, &listed());
    assert_eq!((suite.tests.len(), suite.lower_bound), (6, Some(6)));
    assert!(suite.certificate.as_ref().unwrap().bound() > 4, "branching leaves a certificate");
    replay(&decision, &catalogue, &suite).unwrap();
    let by_sat = Request { budget: Budget { effort: Effort::Normal, ..searched().budget }, ..searched() };
    assert_eq!(solve(&decision, FaultSet::GENERAL, &by_sat).1.lower_bound, Some(6));
}

#[test]
fn findings_do_not_depend_on_the_faults_chosen() {
    let (_, suite) = solve(&Decision::parse("a || !a").unwrap(), FaultSet::NONE, &listed());
    assert!(matches!(suite.findings[0], Finding::Constant { value: true, .. }));
}

#[test]
fn a_stop_before_any_suite_is_an_error() {
    let decision = Decision::parse("a && b || c").unwrap();
    let mut request = searched();
    request.budget.stop = Stop { deadline: Some(std::time::Instant::now()), flag: None };
    let result = generate(&decision, &Catalogue::new(&decision, FaultSet::GENERAL, None), &request);
    assert_eq!(result.unwrap_err(), SolveError::Stopped);
}
