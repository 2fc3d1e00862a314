use std::collections::BTreeSet;

use faultcut_logic::{Catalogue, Decision, FaultClass, FaultSet, FaultSetError, MutantId, MutantLabel};
use faultcut_logic::{ParseOptions, Specification};
use faultcut_testkit::Shape;

fn catalogue(decision: &Decision, faults: &str) -> Catalogue {
    Catalogue::new(decision, faults.parse().unwrap(), decision.formula.products().as_deref())
}

fn mutants(text: &str, faults: &str) -> Vec<String> {
    let decision = Decision::parse(text).unwrap();
    let catalogue = catalogue(&decision, faults);
    catalogue.iter().map(|(id, _)| catalogue.mutant_text(&decision, id)).collect()
}

#[test]
fn each_clause_class_makes_its_mutants() {
    assert_eq!(mutants("a || !b", "clause-negation"), ["!a || !b", "a || b"]);
    assert_eq!(mutants("a || !b", "STF"), ["false || !b", "true || !b", "a || false", "a || true"]);
    assert_eq!(mutants("a || !b", "CRF"), ["b || !b", "!b || !b", "a || a", "a || !a"]);
    assert_eq!(mutants("a || !b", "CCF"), ["a && b || !b", "a && !b || !b", "a || !b && a", "a || !b && !a"]);
    assert_eq!(
        mutants("a && b", "CDF"),
        ["(a || b) && b", "(a || !b) && b", "a && (b || a)", "a && (b || !a)"]
    );
}

#[test]
fn each_operator_class_makes_its_mutants() {
    assert_eq!(mutants("a && b || c", "missing-clause"), ["b || c", "a || c", "a && b"]);
    assert_eq!(mutants("a && b || true", "missing-expression"), ["true", "a && b"]);
    assert_eq!(mutants("!(a && b)", "ENF"), ["!!(a && b)", "a && b"]);
    assert_eq!(mutants("a -> b", "logical-operator"), ["a && b", "a || b", "a ^ b", "a <-> b"]);
    assert_eq!(mutants("a && b || c", "ASF"), ["a && (b || c)"]);
    assert_eq!(mutants("a -> b -> c", "ASF"), ["(a -> b) -> c"]);
}

#[test]
fn each_dnf_class_makes_its_mutants() {
    let of = |class| mutants("a && !b || c", class);
    assert_eq!(of("TNF"), ["!(a && !b) || c", "a && !b || !c"]);
    assert_eq!(of("LNF"), ["!a && !b || c", "a && b || c", "a && !b || !c"]);
    assert_eq!(of("ORF"), ["a || !b || c", "a && !b && c"]);
    assert_eq!(of("TOF"), ["false || c", "a && !b || false"]);
    assert_eq!(of("LOF"), ["true && !b || c", "a && true || c"]);
    assert_eq!(of("LIF")[..3], ["a && !b && c || c", "a && !b && !c || c", "a && !b || c && a"]);
    assert_eq!(of("literal-reference")[..3], ["c && !b || c", "!c && !b || c", "a && c || c"]);
    assert_eq!(mutants("a && !b && d || !c && d || e", "dnf").len(), 72);
}

#[test]
fn a_changed_comparison_keeps_its_sign_and_what_it_requires() {
    assert_eq!(mutants("!(x < 5 requires p)", "OFF"), ["!(x < 5 + 1 requires p)", "!(x < 5 - 1 requires p)"]);
    assert_eq!(mutants("x < y", "RRF"), ["x <= y", "x == y", "x != y", "x > y", "x >= y"]);
}

#[test]
fn a_string_has_only_the_opposite_relation() {
    assert_eq!(mutants("s == \"on\"", "RRF,OFF"), ["s != \"on\""]);
}

#[test]
fn a_float_moves_by_its_step_or_else_by_the_last_place_of_its_literal() {
    let up = |text| mutants(text, "off-by-one").remove(0);
    assert_eq!(up("var x: f64 step 0.25; x < 1.5"), "x < 1.5 + 0.25");
    assert_eq!(up("x < 1.50"), "x < 1.50 + 0.01");
    assert_eq!(up("x * 0.001 < 2.5e3"), "x * 0.001 < 2.5e3 + 100.0");
    assert_eq!(up("-0.125 < x"), "-0.125 < x + 0.001");
    assert_eq!(up("const TOP = 2.25; x < TOP"), "x < TOP + 0.01");
    assert_eq!(up("var x, y: f32; x < y"), "x < y + 1.0");
    assert_eq!(up("var x: f32; x < 1000000000.0"), "x < 1000000060.0");
}

#[test]
fn an_operand_gives_way_to_each_other_input_of_its_type() {
    let found = mutants("var n: u8; x + x < n && y > 0", "operand-reference");
    assert_eq!(found, ["y + x < n && y > 0", "x + y < n && y > 0", "x + x < n && x > 0"]);
}

#[test]
fn a_custom_mutant_sits_at_the_smallest_site_that_holds_the_change() {
    let change = |mutant: &str| {
        let options = ParseOptions { mutants: vec![mutant.to_owned()], ..ParseOptions::default() };
        let decision = Specification::parse("a && !(b || c) && d", &options).decisions.remove(0).decision;
        catalogue(&decision, "none").change(&decision, MutantId::new(0)).to_string()
    };
    assert_eq!(change("a && !(b || e) && d"), "`c` → `e`");
    assert_eq!(change("a && !(b ^ c) && d"), "`b || c` → `b ^ c`");
    assert_eq!(change("a && !((b -> d) || c) && d"), "`b` → `b -> d`");
    assert_eq!(change("d && !(b || c) && a"), "`a && !(b || c) && d` → `d && !(b || c) && a`");
}

#[test]
fn ids_are_dense_and_labels_outlast_the_choice_of_classes() {
    for decision in Shape::numeric().decisions(40) {
        let all = catalogue(&decision, "general");
        assert_eq!(all.iter().count(), all.len());
        for (id, mutant) in all.iter() {
            assert_eq!(all.get(id), mutant);
            assert_eq!(all.find(&all.label(id).to_string().parse().unwrap()), Some(id));
        }
        for class in FaultSet::GENERAL.iter() {
            let alone = catalogue(&decision, class.name());
            assert_eq!(alone.len(), all.iter().filter(|(_, mutant)| mutant.class == class).count());
            for (id, _) in alone.iter() {
                let same = all.find(&alone.label(id)).unwrap();
                assert_eq!(alone.mutant_text(&decision, id), all.mutant_text(&decision, same));
            }
        }
    }
}

#[test]
fn a_family_with_several_exclusions_is_read_the_same_by_id_and_in_order() {
    let decision = Decision::parse("a && c && e || b && c && f || d").unwrap();
    let catalogue = catalogue(&decision, "dnf");
    assert!(catalogue.iter().all(|(id, mutant)| catalogue.get(id) == mutant));
}

#[test]
fn a_malformed_label_is_refused() {
    for text in
        ["", "w1", "w1.stuck-at", "w1.stuck-at.0", "d1.stuck-at.1", "w1.stuck.1", "w99999999999.stuck-at.1"]
    {
        assert!(text.parse::<MutantLabel>().is_err(), "{text}");
    }
}

#[test]
fn a_list_of_faults_takes_presets_names_and_codes() {
    let read = |text: &str| text.parse::<FaultSet>().map(|set| set.to_string());
    assert_eq!(read("stuck-at, DNF ,enf").unwrap(), "dnf,stuck-at,expression-negation");
    assert_eq!(read("MEF").unwrap(), "missing-clause,missing-expression");
    assert_eq!(read("VIF").unwrap(), "clause-conjunction,clause-disjunction");
    assert_eq!(read("none").unwrap(), "none");
    assert_eq!(read(","), Err(FaultSetError::Empty));
    assert_eq!(read("general,stuck"), Err(FaultSetError::Unknown("stuck".to_owned())));
    let refusal = read("lrf").unwrap_err().to_string();
    assert!(refusal.contains("logical-operator") && refusal.contains("literal-reference"));
    let names: BTreeSet<_> = FaultClass::ALL.iter().map(|class| read(class.name()).unwrap()).collect();
    assert!(
        FaultClass::ALL
            .iter()
            .enumerate()
            .all(|(at, &class)| class as usize == at && names.contains(class.name()))
    );
}

#[test]
fn the_mutants_of_the_longest_chains_take_room_in_proportion() {
    for (inner, outer) in [("||", "&&"), ("<->", "->"), ("&&", "||")] {
        let groups: Vec<_> = (0..2500).map(|at| format!("(v{} {inner} w)", at % 9)).collect();
        let decision = Decision::parse(&groups.join(&format!(" {outer} "))).unwrap();
        let catalogue = catalogue(&decision, "general");
        assert!(catalogue.trees[0].parts.len() < 12 * decision.formula.nodes().len());
    }
}
