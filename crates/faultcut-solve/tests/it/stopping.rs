//! What the solver says once its stop is due: less, but nothing false.

use std::time::Instant;

use faultcut_logic::{Catalogue, Decision, FaultSet, Pairing, Verdict};
use faultcut_solve::internals::{Answer, Circuit, SatSolver};
use faultcut_solve::{Abstraction, Budget, Explainer, SolveError, Stop, complete_mcdc, findings, generate};
use faultcut_testkit::Shape;

fn stopped(most_listed: usize) -> Budget {
    Budget { stop: Stop { deadline: Some(Instant::now()), flag: None }, most_listed, ..Budget::default() }
}

#[test]
fn a_stopped_solver_leaves_undecided_what_it_has_not_proven() {
    let (full, mut undecided) = (Budget::default(), 0);
    for decision in Shape::trapping().decisions(40).chain(Shape::default().decisions(40)) {
        let catalogue = Catalogue::new(&decision, FaultSet::GENERAL, None);
        let suite = |budget| {
            Explainer::new(&Abstraction::new(&decision, &catalogue), budget).unwrap().suite().clone()
        };
        let pairings = |budget| {
            let forms = complete_mcdc(&decision, &[], budget).into_iter().flatten();
            forms.flat_map(|form| form.pairs.clauses).collect::<Vec<_>>()
        };
        let budgets = [stopped(0), stopped(1 << 16)];
        let (right, right_pairings) = (suite(&full), pairings(&full));
        for budget in &budgets {
            for (early, right) in suite(budget).verdicts.iter().zip(&right.verdicts) {
                assert!(early == right || *early == Verdict::Undecided, "{}", decision.name);
                undecided += usize::from(early != right);
            }
            let early = findings(&decision, budget).unwrap();
            assert!(early.iter().all(|finding| right.findings.contains(finding)), "{}", decision.name);
            for (early, right) in pairings(budget).iter().zip(&right_pairings) {
                let is_same = std::mem::discriminant(early) == std::mem::discriminant(right);
                assert!(is_same || *early == Pairing::Undecided, "{}", decision.name);
            }
        }
    }
    assert!(undecided > 0);
}

#[test]
fn hard_arithmetic_gives_no_finding_once_stopped() {
    let decision = Decision::parse("a*a*a + b*b*b == c*c*c && a > 0 && b > 0").unwrap();
    assert_eq!(findings(&decision, &stopped(1 << 16)), Ok(Vec::new()));
}

#[test]
fn a_large_set_cover_is_given_up_and_a_small_one_is_finished() {
    let solve = |count: usize| {
        let names: Vec<String> = (0..count).map(|at| format!("v{at}")).collect();
        let decision = Decision::parse(&names.join(" ^ ")).unwrap();
        let catalogue = Catalogue::new(&decision, FaultSet::GENERAL, None);
        generate(&decision, &catalogue, &crate::request(stopped(1 << 16))).map(|_| ())
    };
    assert_eq!([solve(4), solve(12)], [Ok(()), Err(SolveError::Stopped)]);
}

#[test]
fn a_solver_that_was_stopped_while_encoding_answers_nothing_more() {
    let mut circuit = Circuit::default();
    let inputs: Vec<_> = (0..20_000).map(|_| circuit.input()).collect();
    let (all, mut sat) = (circuit.all(inputs.iter().copied()), SatSolver::new(&stopped(0).stop));
    sat.add_clause(&circuit, &[all]);
    assert_eq!(sat.solve(&circuit, &[!inputs[0]], 1000), Answer::Unknown);
}
