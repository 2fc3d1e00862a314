use faultcut_logic::{
    Catalogue, Decision, FaultClass, FaultSet, KillMatrix, MutantId, Outcome, ParseOptions,
};
use faultcut_logic::{MutantLabel, Specification, Verdict};
use faultcut_solve::{Abstraction, Budget, Equivalence, Explainer, SemanticSize, catalogue};
use faultcut_testkit::{Shape, detection_table, domain};

fn of_one<T>(text: &str, label: &str, ask: impl FnOnce(&mut Explainer, MutantId) -> T) -> T {
    let decision = Decision::parse(text).unwrap();
    let label: MutantLabel = label.parse().unwrap();
    let catalogue = Catalogue::new(&decision, label.class.into(), None);
    let id = catalogue.find(&label).unwrap();
    ask(&mut Explainer::new(&Abstraction::new(&decision, &catalogue), &Budget::default()).unwrap(), id)
}

fn size(text: &str, label: &str) -> SemanticSize {
    of_one(text, label, |explainer, id| explainer.detection(id).unwrap().size.unwrap())
}

#[test]
fn the_printed_conditions_read_back_as_where_the_mutant_differs() {
    let boolean = Shape { clauses: 2..=9, ..Shape::default() };
    for decision in boolean.decisions(40).chain(Shape::numeric().decisions(25)) {
        let catalogue = catalogue(&decision, FaultSet::GENERAL | FaultSet::DNF, &Budget::default()).unwrap();
        let budget = Budget::default();
        let abstraction = Abstraction::new(&decision, &catalogue);
        let mut explainer = Explainer::new(&abstraction, &budget).unwrap();
        let points = domain(&decision);
        let run = KillMatrix::new(&decision, &catalogue, &points);
        for (id, _) in catalogue.iter().step_by(17) {
            let told = explainer.detection(id).unwrap();
            let mutants = [told.origination, told.propagation, told.detection].map(Option::unwrap).to_vec();
            let options = ParseOptions { mutants, ..ParseOptions::default() };
            let read = Specification::parse(&decision.name, &options).decisions.remove(0).decision;
            let formulas = read.mutant_formulas(&mut read.atoms.clone());
            for (at, point) in points.iter().enumerate() {
                let atoms = read.atoms.evaluate(point);
                let holds = |condition: usize| formulas[condition].evaluate(&atoms) == Outcome::True;
                let found = [holds(0) && holds(1), holds(2)];
                assert_eq!(found, [run.detects(id, at); 2], "{}: {:?}", decision.name, options.mutants);
            }
        }
    }
}

#[test]
fn semantic_size_is_the_count_of_detecting_inputs() {
    for decision in Shape::default().decisions(20).chain(Shape::trapping().decisions(30)) {
        let catalogue = Catalogue::new(&decision, FaultSet::GENERAL, None);
        let budget = Budget::default();
        let abstraction = Abstraction::new(&decision, &catalogue);
        let mut explainer = Explainer::new(&abstraction, &budget).unwrap();
        let rows = detection_table(&decision, &catalogue, &domain(&decision));
        for (id, row) in rows.iter().enumerate().step_by(13) {
            let (told, detecting) =
                (explainer.detection(MutantId::new(id)).unwrap(), row.iter().filter(|&&it| it).count());
            let right = SemanticSize { detecting: detecting.into(), inputs: row.len().into(), exact: true };
            assert_eq!(told.size, Some(right), "{}", decision.name);
            assert_eq!((told.test.is_some(), told.obstacle.is_some()), (detecting > 0, detecting == 0));
        }
    }
}

#[test]
fn wide_inputs_are_counted_exactly_and_products_are_sampled() {
    let between = size("x < y", "w0.relational-operator.1");
    assert_eq!((between.detecting, between.inputs), ((1_u128 << 32).into(), (1_u128 << 64).into()));
    let forty = size(&(0..40).map(|at| format!("v{at}")).collect::<Vec<_>>().join(" || "), "w0.stuck-at.1");
    assert_eq!((forty.detecting, forty.inputs), (1_u8.into(), (1_u64 << 40).into()));
    let product = size("x * y > z", "w0.stuck-at.1");
    assert!(!product.exact && (product.share() - 0.5).abs() < 0.02);
}

#[test]
fn an_equivalent_mutant_is_given_its_obstacle() {
    let obstacle =
        |text, label| of_one(text, label, |explainer, id| explainer.detection(id).unwrap().obstacle);
    assert_eq!(obstacle("var n: u8; n >= 0 && a", "w0.stuck-at.2"), Some(Equivalence::NoOrigination));
    assert_eq!(obstacle("a || true", "w0.clause-negation.1"), Some(Equivalence::NoPropagation));
    assert_eq!(obstacle("x > 10 && x > 5", "w1.stuck-at.2"), Some(Equivalence::NeverBoth));
}

#[test]
fn a_complete_suite_for_the_harder_class_can_miss_an_uncovered_fault() {
    let decision = Decision::parse("a && b").unwrap();
    let catalogue = Catalogue::new(&decision, FaultSet::GENERAL, None);
    let budget = Budget::default();
    let abstraction = Abstraction::new(&decision, &catalogue);
    let mut explainer = Explainer::new(&abstraction, &budget).unwrap();
    let step = explainer.hierarchy().unwrap().remove(0);
    assert_eq!((step.harder, step.easier), (FaultClass::ClauseConjunction, FaultClass::ClauseReference));
    let uncovered: Vec<_> = step.uncovered.iter().map(|&id| catalogue.mutant_text(&decision, id)).collect();
    assert_eq!(
        (step.faults, step.implied, uncovered),
        (4, 2, vec!["b && b".to_owned(), "a && a".to_owned()])
    );
}

#[test]
fn any_complete_suite_for_the_harder_class_detects_as_many_as_are_implied() {
    for decision in Shape::default().decisions(25).chain(Shape::trapping().decisions(25)) {
        let catalogue = catalogue(&decision, FaultSet::GENERAL | FaultSet::DNF, &Budget::default()).unwrap();
        let budget = Budget::default();
        let abstraction = Abstraction::new(&decision, &catalogue);
        let mut explainer = Explainer::new(&abstraction, &budget).unwrap();
        let rows = detection_table(&decision, &catalogue, &domain(&decision));
        let detectable = |class| {
            let of_class = catalogue.iter().filter(move |(_, it)| it.class == class);
            of_class.map(|(id, _)| &rows[id.index()]).filter(|row| row.contains(&true))
        };
        for step in explainer.hierarchy().unwrap() {
            let implies =
                |harder: &Vec<bool>, easier: &Vec<bool>| harder.iter().zip(easier).all(|(h, e)| h <= e);
            let certain = detectable(step.easier)
                .filter(|easier| detectable(step.harder).any(|it| implies(it, easier)));
            assert!(step.implied <= certain.count(), "{}: {step:?}", decision.name);
            assert!(step.implied + step.uncovered.len() <= step.faults);
            assert!(
                step.uncovered.iter().all(|id| explainer.suite().verdicts[id.index()] == Verdict::Survived)
            );
        }
    }
}

#[test]
fn the_sets_of_forty_variables_are_counted_without_being_listed() {
    let text = (0..20).map(|at| format!("a{at} && b{at}")).collect::<Vec<_>>().join(" || ");
    let decision = Decision::parse(&text).unwrap();
    let catalogue = catalogue(&decision, FaultClass::TermOmission.into(), &Budget::default()).unwrap();
    let sets =
        Explainer::new(&Abstraction::new(&decision, &catalogue), &Budget::default()).unwrap().point_sets(100);
    assert_eq!(sets.len(), 60);
    assert!(sets.iter().all(|set| set.size == Some(3_u64.pow(19).into()) && set.points.is_none()));
}
