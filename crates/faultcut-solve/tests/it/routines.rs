//! Decisions with outputs, held against a brute force that makes each fault as an edit to the text.

use std::collections::{BTreeMap, BTreeSet};

use faultcut_logic::{Catalogue, Decision, FaultClass, FaultSet, KillMatrix, Value, Verdict, replay};
use faultcut_testkit::{Routine, domain, spelled_outputs};

use crate::engine::{listed, searched, solve, true_minimum};

/// For each class, the distinct sets of points that detect its mutants, each with one such mutant.
type Detections = BTreeMap<(FaultClass, Vec<bool>), String>;

fn by_text(routine: &Routine, decision: &Decision, points: &[Vec<Value>]) -> Detections {
    let right: Vec<_> = points.iter().map(|point| spelled_outputs(decision, decision, point)).collect();
    let detections = BTreeSet::from_iter(routine.mutant_texts()).into_iter().filter_map(|(class, text)| {
        let mutant = match Decision::parse(&text) {
            Err(_) if class == FaultClass::AssociativeShift => return None,
            mutant => mutant.unwrap_or_else(|error| panic!("{error} in:\n{text}")),
        };
        let differs = |(point, right): (&Vec<_>, &_)| spelled_outputs(&mutant, decision, point) != *right;
        Some(((class, points.iter().zip(&right).map(differs).collect::<Vec<_>>()), text))
    });
    detections.filter(|((_, set), _)| set.contains(&true)).collect()
}

fn by_catalogue(
    decision: &Decision,
    catalogue: &Catalogue,
    points: &[Vec<Value>],
) -> Vec<((FaultClass, Vec<bool>), String)> {
    let matrix = KillMatrix::new(decision, catalogue, points);
    let detections = catalogue.iter().map(|(id, mutant)| {
        let class = if mutant.class == FaultClass::MissingExpression {
            FaultClass::MissingClause
        } else {
            mutant.class
        };
        (
            (class, (0..points.len()).map(|point| matrix.detects(id, point)).collect()),
            catalogue.change(decision, id),
        )
    });
    detections.collect()
}

fn hold_against_text_edits(count: usize, traps: bool) {
    for (routine, decision) in Routine::decisions(count, traps) {
        let (points, text) = (domain(&decision), &decision.name);
        let edited = by_text(&routine, &decision, &points);
        let ours = by_catalogue(&decision, &Catalogue::new(&decision, FaultSet::STANDARD, None), &points);
        for (set, change) in ours.iter().filter(|((_, set), _)| set.contains(&true)) {
            assert!(edited.contains_key(set), "no edit of the text acts as {}, {change}, in:\n{text}", set.0);
        }
        for (set, mutant) in &edited {
            assert!(
                ours.iter().any(|it| it.0 == *set),
                "no mutant of\n{text}\nacts as this {}:\n{mutant}",
                set.0
            );
        }
        let sets = Vec::from_iter(BTreeSet::from_iter(edited.into_keys().map(|(_, set)| set)));
        let minimum = true_minimum(&sets);
        for request in [listed(), searched()] {
            let (catalogue, suite) = solve(&decision, FaultSet::STANDARD, &request);
            assert_eq!(replay(&decision, &catalogue, &suite), Ok(()), "{text}");
            for (verdict, ((_, set), change)) in suite.verdicts.iter().zip(&ours) {
                let right = if set.contains(&true) { Verdict::Detected } else { Verdict::Equivalent };
                assert_eq!(*verdict, right, "{change} in:\n{text}");
            }
            let chosen = Vec::from_iter(
                suite.tests.iter().map(|test| points.iter().position(|it| *it == test.values)),
            );
            assert!(sets.iter().all(|set| chosen.iter().any(|at| set[at.unwrap()])), "incomplete:\n{text}");
            let (bound, size) = (suite.lower_bound.unwrap(), suite.tests.len());
            assert!(bound <= minimum && minimum <= size, "{bound} ≤ {minimum} ≤ {size} in:\n{text}");
        }
    }
}

/// `FAULTCUT_ROUTINES` asks for more than the usual number.
fn count() -> usize {
    std::env::var("FAULTCUT_ROUTINES").map_or(25, |count| count.parse().unwrap())
}

#[test]
fn suites_for_random_routines_detect_every_edit_of_their_text() {
    hold_against_text_edits(count(), false);
}

#[test]
fn so_they_do_where_routines_can_trap() {
    hold_against_text_edits(count(), true);
}

#[test]
fn one_suite_detects_every_missing_and_spurious_cross_of_a_matrix() {
    let mut rng = fastrand::Rng::with_seed(13);
    let crosses: Vec<Vec<bool>> =
        (0..8).map(|effect| (0..10).map(|cause| cause == effect || rng.u8(..3) == 0).collect()).collect();
    let text = |crosses: &[Vec<bool>]| {
        let output = |(effect, row): (usize, &Vec<bool>)| {
            let causes = (0..10).filter(|&cause| row[cause]).map(|cause| format!("c{cause}"));
            format!("output e{effect}: {}\n", causes.reduce(|a, b| a + " || " + &b).unwrap_or("false".into()))
        };
        format!("matrix {{\n{}}}", String::from_iter(crosses.iter().enumerate().map(output)))
    };
    let decision = Decision::parse(&text(&crosses)).unwrap();
    let (_, suite) = solve(&decision, FaultSet::STANDARD, &listed());
    assert_eq!((decision.inputs.len(), suite.lower_bound), (10, Some(suite.tests.len())));
    for (effect, cause) in (0..8).flat_map(|effect| (0..10).map(move |cause| (effect, cause))) {
        let mut wrong = crosses.clone();
        wrong[effect][cause] ^= true;
        let mutant = Decision::parse(&text(&wrong)).unwrap();
        let differs = |values| {
            spelled_outputs(&mutant, &decision, values) != spelled_outputs(&decision, &decision, values)
        };
        assert!(suite.tests.iter().any(|test| differs(&test.values)), "cause {cause}, effect {effect}");
    }
}
