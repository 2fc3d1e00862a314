//! MC/DC against brute force: every two inputs for pairs, every set of inputs for the minimum.

use fastrand::Rng;
use faultcut_logic::{
    Catalogue, Connective, Decision, FaultSet, KillMatrix, McdcForm, Obstacle, Pairing, Pairs, Value, replay,
    replay_pairs,
};
use faultcut_solve::{Budget, Effort, complete_mcdc, generate, generate_mcdc};
use faultcut_testkit::{Shape, domain, is_pair};

type Row = Vec<Option<Value>>;

/// A decision whose domain is small enough to try every subset of.
#[derive(Clone)]
struct Case {
    decision: Decision,
    points: Vec<Vec<Value>>,
}

fn cases(count: usize) -> impl Iterator<Item = Case> {
    let boolean = Shape { variables: 4, ..Shape::default() };
    let and_or = Shape {
        connectives: vec![Connective::And, Connective::Or],
        clauses: 4..=8,
        constants: false,
        assumptions: 0,
        ..boolean.clone()
    };
    let trapping = Shape { variables: 1, ..Shape::trapping() };
    let parity = [Shape { clauses: 3..=6, ..boolean.clone() }, trapping.clone()].map(Shape::with_parity);
    let decisions =
        [boolean, and_or, trapping].into_iter().chain(parity).flat_map(move |shape| shape.decisions(count));
    let routines =
        [false, true].into_iter().flat_map(move |traps| crate::outputs::routines(2 * count, traps));
    decisions
        .chain(routines)
        .map(|decision| Case { points: domain(&decision), decision })
        .filter(|case| case.points.len() <= 16)
}

impl Case {
    /// For each clause and each point, the points with which it is the false half of a pair.
    fn partners(&self, form: McdcForm) -> Vec<Vec<u32>> {
        let clauses = self.decision.formula.clauses().count();
        let row = |clause, low: usize| {
            self.set(|high| is_pair(&self.decision, form, clause, [&self.points[low], &self.points[high]]))
        };
        (0..clauses).map(|clause| (0..self.points.len()).map(|low| row(clause, low)).collect()).collect()
    }

    fn set(&self, has: impl Fn(usize) -> bool) -> u32 {
        (0..self.points.len()).filter(|&at| has(at)).map(|at| 1 << at).sum()
    }

    fn fills(&self, row: &Row) -> u32 {
        self.set(|at| {
            row.iter().zip(&self.points[at]).all(|(given, value)| given.is_none_or(|given| given == *value))
        })
    }

    /// The size of the smallest set of points that `is_enough`.
    fn minimum(&self, is_enough: impl Fn(u32) -> bool) -> usize {
        let fewer = |least: u32, set: u32| {
            if set.count_ones() < least && is_enough(set) { set.count_ones() } else { least }
        };
        (0..1 << self.points.len()).fold(u32::MAX, fewer) as usize
    }
}

fn members(set: u32) -> impl Iterator<Item = usize> + Clone {
    (0..16).filter(move |at| set >> at & 1 == 1)
}

/// Whether some two of `tests`, each a set of fills, are a pair however they are filled.
fn has_pair(partners: &[u32], tests: impl Iterator<Item = u32> + Clone) -> bool {
    tests.clone().any(|low| {
        let common = members(low).fold(u32::MAX, |common, at| common & partners[at]);
        common != 0 && tests.clone().any(|high| high & !common == 0)
    })
}

fn assert_pairs_are_exact(case: &Case, partners: &[Vec<u32>], pairs: &Pairs) {
    for (partners, pairing) in partners.iter().zip(&pairs.clauses) {
        let exists = partners.iter().any(|&set| set != 0);
        let claimed =
            matches!((exists, pairing), (true, Pairing::Pair(_)) | (false, Pairing::Impossible { .. }));
        assert!(claimed, "{}: {pairs:?}", case.decision.name);
    }
}

#[test]
fn suites_are_minimal_when_the_domain_is_listed_and_bounds_are_sound_when_it_is_not() {
    for (case, form) in cases(60).flat_map(|case| McdcForm::ALL.map(|form| (case.clone(), form))) {
        let partners = case.partners(form);
        let pairable: Vec<_> = partners.iter().filter(|clause| clause.iter().any(|&set| set != 0)).collect();
        for faults in [FaultSet::NONE, "stuck-at,logical-operator".parse().unwrap(), FaultSet::default()] {
            let catalogue = Catalogue::new(&case.decision, faults, None);
            let run = KillMatrix::new(&case.decision, &catalogue, &case.points);
            let detecting: Vec<u32> = catalogue
                .iter()
                .map(|(id, _)| case.set(|at| run.detects(id, at)))
                .filter(|&set| set != 0)
                .collect();
            let minimum = case.minimum(|set| {
                detecting.iter().all(|row| row & set != 0)
                    && pairable.iter().all(|clause| members(set).any(|low| clause[low] & set != 0))
            });
            for (most_listed, effort) in [(1 << 16, Effort::Normal), (0, Effort::Quick)] {
                let request = crate::request(Budget { most_listed, effort, ..Budget::default() });
                let (suite, pairs) = generate_mcdc(&case.decision, &catalogue, &request, form, &[]).unwrap();
                replay(&case.decision, &catalogue, &suite).unwrap();
                replay_pairs(&case.decision, &suite.tests, &pairs).unwrap();
                assert_pairs_are_exact(&case, &partners, &pairs);
                let found = [suite.lower_bound.unwrap(), minimum, suite.tests.len()];
                // A suite may have a test more, to show a fault by its result where a trap would have done.
                let exact = if catalogue.atoms.can_trap() { &found[..2] } else { &found[..] };
                let holds =
                    found.is_sorted() && (most_listed == 0 || exact.iter().all(|&size| size == minimum));
                assert!(holds, "{}: {form}, {faults}, {most_listed}: {found:?}", case.decision.name);
            }
        }
    }
}

#[test]
fn each_condition_of_a_routine_gets_its_pairs_or_is_known_to_be_out_of_reach() {
    for decision in crate::outputs::routines(40, true) {
        let catalogue = Catalogue::new(&decision, FaultSet::NONE, None);
        let run = KillMatrix::new(&decision, &catalogue, &domain(&decision));
        for (form, most_listed) in McdcForm::ALL.into_iter().flat_map(|form| [(form, 0), (form, 1 << 16)]) {
            let request = crate::request(Budget { most_listed, effort: Effort::Quick, ..Budget::default() });
            let (suite, pairs) = generate_mcdc(&decision, &catalogue, &request, form, &[]).unwrap();
            for (at, (pairing, (clause, _))) in
                pairs.clauses.iter().zip(decision.formula.clauses()).enumerate()
            {
                let is_reached =
                    (0..run.len()).any(|test| run.reached(decision.condition_of(clause).root, test));
                let holds = match pairing {
                    Pairing::Pair(pair) => {
                        is_pair(&decision, form, at, pair.map(|it| &suite.tests[it].values[..]))
                    }
                    Pairing::Impossible { obstacle, .. } => {
                        (*obstacle == Obstacle::NeverEvaluated) != is_reached
                    }
                    Pairing::Undecided => false,
                };
                assert!(holds, "{form}, clause {at}, {pairing:?}: {}", decision.name);
            }
        }
    }
}

#[test]
fn listed_and_searched_suites_bound_each_other_on_up_to_eight_atoms() {
    let shape = Shape { variables: 8, clauses: 8..=12, ..Shape::default() };
    for decision in shape.decisions(12) {
        let catalogue = Catalogue::new(&decision, "stuck-at,clause-reference".parse().unwrap(), None);
        for form in McdcForm::ALL {
            let [listed, searched] =
                [(1 << 16, Effort::Normal), (0, Effort::Quick)].map(|(most_listed, effort)| {
                    let request = crate::request(Budget { most_listed, effort, ..Budget::default() });
                    let (suite, pairs) = generate_mcdc(&decision, &catalogue, &request, form, &[]).unwrap();
                    replay(&decision, &catalogue, &suite).unwrap();
                    let paired: Vec<_> =
                        pairs.clauses.iter().map(|it| matches!(it, Pairing::Pair(_))).collect();
                    (suite.lower_bound.unwrap(), suite.tests.len(), paired)
                });
            assert_eq!(listed.2, searched.2, "{form}: {}", decision.name);
            assert!(listed.0.max(searched.0) <= listed.1.min(searched.1), "{form}: {}", decision.name);
        }
    }
}

#[test]
fn an_open_row_counts_only_if_every_fill_does_and_the_fewest_tests_complete_the_rows() {
    let mut rng = Rng::with_seed(5);
    for case in cases(60) {
        let mut row = |_| {
            rng.choice(&case.points)
                .unwrap()
                .iter()
                .map(|&value| (rng.u8(..4) > 0).then_some(value))
                .collect()
        };
        let rows: Vec<Row> = (0..4).map(&mut row).collect();
        let fills: Vec<u32> = rows.iter().map(|row| case.fills(row)).collect();
        let slices: Vec<_> = rows.iter().map(Vec::as_slice).collect();
        for completion in complete_mcdc(&case.decision, &slices, &Budget::default()).unwrap() {
            let context = format!("{}: {rows:?}: {completion:?}", case.decision.name);
            let partners = case.partners(completion.pairs.form);
            assert_pairs_are_exact(&case, &partners, &completion.pairs);
            let new = completion.tests.iter().map(|test| case.set(|at| case.points[at] == test.values));
            let all: Vec<u32> = fills.iter().copied().chain(new).collect();
            let mut pairable = Vec::new();
            for (partners, pairing) in partners.iter().zip(&completion.pairs.clauses) {
                let &Pairing::Pair(pair) = pairing else { continue };
                assert!(has_pair(partners, pair.iter().map(|&at| all[at])), "{context}");
                assert_eq!(
                    pair.iter().all(|&at| at < rows.len()),
                    has_pair(partners, fills.iter().copied()),
                    "{context}"
                );
                pairable.push(partners);
            }
            let tests = |set| fills.iter().copied().chain(members(set).map(|at| 1 << at));
            let minimum = case.minimum(|set| pairable.iter().all(|partners| has_pair(partners, tests(set))));
            assert_eq!([completion.lower_bound, completion.tests.len()], [minimum; 2], "{context}");
        }
    }
}

#[test]
fn rows_with_too_many_fills_to_list_are_judged_by_the_solver() {
    let decision = Decision::parse("var x: u16; a && x > y").unwrap();
    let row = |a, x: Option<i128>, y: Option<i128>| {
        vec![Some(Value::Bool(a)), x.map(Value::Int), y.map(Value::Int)]
    };
    // The comparison holds for every `x` where `y` is -1, and for some but not all where it is 0.
    let rows = [
        row(false, None, None),
        row(true, None, Some(0)),
        row(true, None, Some(-1)),
        row(true, Some(0), Some(0)),
    ];
    let slices: Vec<_> = rows.iter().map(Vec::as_slice).collect();
    let completions = complete_mcdc(&decision, &slices, &Budget::default()).unwrap();
    let pairs: Vec<_> = completions.into_iter().map(|completion| completion.pairs.clauses).collect();
    let expected = |low| vec![Pairing::Pair([low, 2]), Pairing::Pair([3, 2])];
    assert_eq!(pairs, [expected(4), expected(0), expected(4)]);
}

/// A random and/or tree in which each of the variables `range` occurs once.
fn read_once(rng: &mut Rng, range: std::ops::Range<usize>) -> String {
    let not = if rng.u8(..4) == 0 { "!" } else { "" };
    if range.len() == 1 {
        return format!("{not}v{}", range.start);
    }
    let (middle, operator) = (rng.usize(range.start + 1..range.end), if rng.bool() { "&&" } else { "||" });
    format!("{not}({} {operator} {})", read_once(rng, range.start..middle), read_once(rng, middle..range.end))
}

fn plain_suite(text: &str, form: McdcForm) -> (usize, Option<usize>, Vec<Pairing>) {
    let decision = Decision::parse(text).unwrap();
    let catalogue = Catalogue::new(&decision, FaultSet::NONE, None);
    let (suite, pairs) =
        generate_mcdc(&decision, &catalogue, &crate::request(Budget::default()), form, &[]).unwrap();
    (suite.tests.len(), suite.lower_bound, pairs.clauses)
}

#[test]
fn a_decision_that_has_each_of_n_variables_once_gets_n_plus_one_tests() {
    let mut rng = Rng::with_seed(2);
    for count in (1..=24).chain([40, 100]) {
        let text = read_once(&mut rng, 0..count);
        for form in [McdcForm::UniqueCause, McdcForm::ShortCircuit] {
            let (size, bound, pairs) = plain_suite(&text, form);
            assert_eq!((size, bound), (count + 1, Some(count + 1)), "{form}: {text}");
            assert!(pairs.iter().all(|pairing| matches!(pairing, Pairing::Pair(_))));
        }
    }
}

#[test]
fn a_parity_chain_of_n_variables_needs_n_plus_one_tests_for_masking() {
    for (count, operator) in [(3, " ^ "), (4, " <-> "), (12, " ^ "), (60, " ^ ")] {
        let names: Vec<String> = (0..count).map(|at| format!("v{at}")).collect();
        let text = names[1..].iter().fold(names[0].clone(), |text, name| format!("({text}{operator}{name})"));
        let (size, bound, _) = plain_suite(&text, McdcForm::Masking);
        assert_eq!((size, bound), (count + 1, Some(count + 1)), "{text}");
    }
}

#[test]
fn keys_too_long_for_the_engine_still_give_fewer_tests_than_two_separate_suites() {
    let decision = Decision::parse(&read_once(&mut Rng::with_seed(3), 0..130)).unwrap();
    let catalogue = Catalogue::new(&decision, "stuck-at,logical-operator".parse().unwrap(), None);
    let request = crate::request(Budget { effort: Effort::Quick, ..Budget::default() });
    let (suite, pairs) = generate_mcdc(&decision, &catalogue, &request, McdcForm::UniqueCause, &[]).unwrap();
    replay(&decision, &catalogue, &suite).unwrap();
    assert!(pairs.clauses.iter().all(|pairing| matches!(pairing, Pairing::Pair(_))));
    let alone = generate(&decision, &catalogue, &request).unwrap().tests.len();
    assert!(suite.tests.len() < alone + 131, "{} against {alone}", suite.tests.len());
}

#[test]
fn a_clause_with_no_pair_is_told_why() {
    let obstacle = |text: &str, form, clause: usize| match plain_suite(text, form).2.remove(clause) {
        Pairing::Impossible { obstacle, other_forms } => (obstacle, other_forms),
        other => panic!("{text}: {other:?}"),
    };
    let coupled = |node| Obstacle::Coupled(vec![faultcut_logic::NodeId::new(node)]);
    let weaker = vec![McdcForm::Masking, McdcForm::ShortCircuit];
    assert_eq!(obstacle("x > 10 && x > 5", McdcForm::Masking, 1), (Obstacle::NeverDecides(false), vec![]));
    let dead = "if x > 5 then (if x < 3 then (if a then 1 else 2) else 3) else 4";
    assert_eq!(obstacle(dead, McdcForm::Masking, 2), (Obstacle::NeverEvaluated, vec![]));
    assert_eq!(obstacle(dead, McdcForm::UniqueCause, 1), (Obstacle::NeverDecides(true), vec![]));
    assert_eq!(obstacle("a ^ a", McdcForm::Masking, 0), (Obstacle::SameOutcome, vec![]));
    assert_eq!(obstacle("a ^ b ^ c ^ a", McdcForm::Masking, 0), (coupled(5), vec![]));
    assert_eq!(
        obstacle("a && b || a && c", McdcForm::ShortCircuit, 2),
        (coupled(0), vec![McdcForm::Masking])
    );
    assert_eq!(obstacle("y != 0 && x / y > 2", McdcForm::UniqueCause, 0).1, weaker);
}
