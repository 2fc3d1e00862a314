use faultcut_logic::{
    Catalogue, Decision, FaultClass, FaultSet, MutantId, Node, ParseOptions, Specification,
};
use faultcut_testkit::{Shape, domain, mutant_outcome};

#[test]
fn a_printed_decision_reads_back_as_the_same_tree() {
    let declarations = "var p, q: bool; var n: u8; var f: f32; var d: f64; var mode: enum { OFF, ON }; ";
    for text in [
        "p -> (q -> p) -> ((p <-> q)) && !!q",
        "!p == (q && p) || p != (n < 1)",
        "(n < 1) ^ (p == q) ^ !(n > 2)",
        "n - (n - 1) * -(-n) < (n + 1) / (2 * n) % 3",
        "(n & 1 & (n | 2)) != (n << 1 << 2) + (n >> (1 + n))",
        "(~n + 1) == min(n, abs(i8(n - -3)))",
        "f64(f) * 2 < d - 0.10 && f < d && f32(n) > f",
        "mode == ON && `two words` && cfg.list[0] && `not` && s != \"a \\\"b\\\"\"",
        "!(n / 2 > 1 requires p && (q requires p))",
    ] {
        let decision = Decision::parse(&format!("{declarations}{text}")).unwrap();
        assert_eq!(decision.printer().formula(&decision.formula), text);
    }
}

#[test]
fn every_printed_mutant_reads_back_as_the_same_function() {
    for decision in Shape::trapping().decisions(25).chain(Shape::default().decisions(25)) {
        let catalogue =
            Catalogue::new(&decision, FaultSet::GENERAL | FaultClass::OperandReference.into(), None);
        let mutants: Vec<_> = catalogue.iter().map(|(id, _)| catalogue.mutant_text(&decision, id)).collect();
        let options = ParseOptions { mutants, ..ParseOptions::default() };
        let mut again = Specification::parse(&decision.name, &options);
        assert!(again.errors.is_empty(), "{}: {:?}", decision.name, again.errors[0]);
        let again = again.decisions.remove(0).decision;
        let formulas = again.mutant_formulas(&mut again.atoms.clone());
        for values in domain(&decision) {
            let (atoms, read) = (catalogue.atoms.evaluate(&values), again.atoms.evaluate(&values));
            for ((id, mutant), formula) in catalogue.iter().zip(&formulas) {
                let right = mutant_outcome(&catalogue, &mutant, &atoms);
                assert_eq!(
                    formula.evaluate(&read),
                    right,
                    "{}: {}",
                    decision.name,
                    options.mutants[id.index()]
                );
            }
        }
    }
}

#[test]
fn mutants_of_enums_and_mixed_floats_read_back() {
    let text = "var f: f32; var d: f64; var n: int; var mode: enum { OFF, ON }; mode == ON && d < f && f < 2.5 && d > n";
    let decision = Decision::parse(text).unwrap();
    let catalogue = Catalogue::new(&decision, FaultClass::OffByOne.into(), None);
    let mutants = catalogue.iter().map(|(id, _)| catalogue.mutant_text(&decision, id)).collect();
    assert_eq!(Specification::parse(text, &ParseOptions { mutants, ..ParseOptions::default() }).errors, []);
    assert_eq!(catalogue.change(&decision, MutantId::new(2)), "`d < f` → `d < f64(f) + 1.0`");
}

#[test]
fn each_span_holds_the_text_of_its_node() {
    for decision in Shape::trapping().decisions(50) {
        let (printer, formula) = (decision.printer(), &decision.formula);
        let layout = printer.layout(formula);
        for (at, span) in layout.spans.iter().enumerate() {
            assert_eq!(layout.text[span.clone()], printer.node(formula, faultcut_logic::NodeId::new(at)));
        }
    }
}

#[test]
fn a_change_says_which_of_several_like_clauses_it_means() {
    let decision = Decision::parse("a && b || !a && b").unwrap();
    let catalogue = Catalogue::new(&decision, FaultClass::ClauseNegation.into(), None);
    let changes: Vec<_> = catalogue.iter().map(|(id, _)| catalogue.change(&decision, id)).collect();
    assert_eq!(changes, ["`a` → `!a`", "`b` (1st) → `!b`", "`!a` → `a`", "`b` (2nd) → `!b`"]);
}

#[test]
fn a_change_to_the_longest_chain_is_short_and_its_mutant_reads_back() {
    let text = (0..5000).map(|at| format!("v{}", at % 1000)).collect::<Vec<_>>().join(" && ");
    let decision = Decision::parse(&text).unwrap();
    let catalogue = Catalogue::new(&decision, FaultClass::LogicalOperator.into(), None);
    let id = MutantId::new(catalogue.len() - 3000);
    assert_eq!(catalogue.change(&decision, id), "`… && v998 && v999 && …` → `… && v998 || v999 && …`");
    let again = Decision::parse(&catalogue.mutant_text(&decision, id)).unwrap();
    assert!(matches!(again.formula[again.formula.root()], Node::Binary(faultcut_logic::Connective::Or, ..)));
}
