use super::*;

#[test]
fn a_name_is_the_text_before_the_colon() {
    for name in [
        "REQ-12.a",
        "Low fuel (left: main)",
        "driver's door",
        "Foo::bar",
        "src/a.c:parse",
        "REQ #12",
        "REQ#A12",
        "Req # 12",
        "3.1.4",
        "In flight",
        "or",
        "var",
        "Is it safe?",
        "speed > limit",
        "高度",
    ] {
        let specification = read(&format!("first: a\n{name}: a && b # note: this"));
        assert_eq!(names(&specification), ["first", name], "{:?}", specification.errors);
        assert_eq!(specification.decisions[1].decision.text, "a && b");
    }
    assert_eq!(names(&read("A:a\nB :m == M::x\n`src/a.c:parse#2`: a")), ["A", "B", "src/a.c:parse#2"]);
}

#[test]
fn unnamed_decisions_are_numbered_around_the_names_in_use() {
    assert_eq!(names(&read("a && b #1: first\nD2: b\ns == \"x: y\"\n{ c }")), ["D1", "D2", "D3", "D4"]);
    assert_eq!(names(&read("a &&& b\nc")), ["D2"]);
}

#[test]
fn a_statement_goes_on_in_brackets_and_around_an_operator() {
    let specification = read("A: a &&\n\n  b # why\n  || (c\n)\nB:\n  x in {1,\n 2}\n  and y\n!z\n");
    assert_eq!(specification.errors, []);
    let found: Vec<_> =
        specification.decisions.iter().map(|one| (one.line, one.decision.text.as_str())).collect();
    assert_eq!(found, [(1, "a && b || (c )"), (6, "x in {1, 2} and y"), (10, "!z")]);
}

/// All of a decision but its place in the text.
fn meaning(decision: Decision) -> String {
    format!("{:?}", Decision { spans: Default::default(), graph: Default::default(), ..decision })
}

#[test]
fn files_as_editors_save_them_read_like_clean_ones() {
    let clean = "var x: int in 0..=9\nassume x != 3\nA: x > 1 &&\n b\nblock {\n let c = b\n c\n}\n";
    let summary = |text: &str| {
        let specification = read(text);
        assert_eq!((specification.decisions.len(), &specification.errors[..]), (2, &[][..]), "{text:?}");
        specification.decisions.into_iter().map(|it| (it.line, meaning(it.decision))).collect::<Vec<_>>()
    };
    for variant in [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', " \t\n"),
        clean.replace(' ', "\t"),
        clean.replace(' ', "\u{a0}"),
        clean.replace("9\n", "9;\n").replace("b\nb", "b;\nb"),
        clean
            .replace("var", "VAR")
            .replace("assume", "Assume")
            .replace("let", "LET")
            .replace("int in", "INT IN"),
        clean.trim_end().into(),
    ] {
        assert_eq!(summary(&variant), summary(clean));
    }
}

#[test]
fn accents_read_the_same_however_they_are_stored() {
    let text = "Café: `é x` && é && s == \"été\"";
    assert_eq!(meaning(decision(&text.replace('é', "e\u{301}"))), meaning(decision(text)));
    assert_eq!(decision("s == 'é' || s == 'e\\u{301}'").atoms.len(), 2);
    assert!(error("s == 'a\u{a0}b'").message.contains("no-break space"));
}

#[test]
fn nothing_that_looks_like_a_statement_is_lost() {
    assert_eq!(names(&read("# note\u{2028}first: a\nsecond: b")), ["first", "second"]);
    assert_eq!(decision("assume-x < 0\nx > 1").assumptions[0].text, "-x < 0");
}

#[test]
fn a_block_may_open_in_any_of_the_usual_ways() {
    for text in
        ["a b {\n x\n}", "a b: {\n x\n}", "a b # c\n{\n x\n}", "a b { x }", "{\n a b: x\n}", "// c\na b{x}"]
    {
        assert_eq!(decision(text).name, "a b", "{text:?}");
    }
}

#[test]
fn a_block_keeps_its_declarations_and_a_file_shares_its_own() {
    let specification =
        read("A {\n var x: bool\n const N = 1\n x && y > N\n}\nB: x > N\nvar x: u8\nconst N = 2");
    let [first, second] = [0, 1].map(|at| &specification.decisions[at].decision);
    use faultcut_logic::Value::{Bool, Int};
    assert_eq!(first.evaluate(&[Bool(true), Int(2)]), Ok(vec![Bool(true)]));
    assert_eq!(second.evaluate(&[Int(2)]), Ok(vec![Bool(false)]));
    assert!(second.evaluate(&[Int(256)]).is_err());
}

#[test]
fn a_decision_gets_the_assumptions_tied_to_it_and_their_inputs() {
    let text = "assume p -> q\nassume far\nlet r2 = r\nassume q -> r2\nconst N = 1\nassume n > N\n\
                A: a && p && m > N\nB {\n assume b -> r\n assume n < k\n b\n}";
    let specification = read(text);
    let lines = |decision: &Decision| decision.assumptions.iter().map(|one| one.line).collect::<Vec<_>>();
    let [first, second] = [0, 1].map(|at| &specification.decisions[at].decision);
    assert_eq!((input_names(first), lines(first)), (vec!["a", "p", "m", "q", "r"], vec![1, 4]));
    assert_eq!((input_names(second), lines(second)), (vec!["b", "p", "q", "r"], vec![1, 4, 9]));
    assert_eq!(first.assumptions[1].text, "q -> r2");
    let unused_assumptions: Vec<_> = specification
        .unused_assumptions
        .iter()
        .map(|one| (lines(&one.decision), shape_of(&one.decision, &one.decision.formula)))
        .collect();
    assert_eq!(unused_assumptions, [(vec![6, 10], "true".into()), (vec![2], "true".into())]);
}

#[test]
fn an_assumption_with_no_input_is_still_offered_for_checking() {
    assert_eq!(read("assume 1 > 2\na").unused_assumptions[0].decision.assumptions[0].text, "1 > 2");
}

#[test]
fn a_mutant_is_read_in_the_scope_of_each_decision() {
    let specification = with_mutants("assume c -> d\nA { let p = a || b; p }\nB: a", &["p && c"]);
    let [first, second] = [0, 1].map(|at| &specification.decisions[at].decision);
    assert_eq!(shape_of(first, &first.mutant_formulas(&mut first.atoms.clone())[0]), "[[a || b] && c]");
    assert_eq!(input_names(second), ["a", "p", "c", "d"]);
}

#[test]
fn an_error_in_a_mutant_is_placed_in_its_own_text() {
    for (mutant, span) in [("b && (c", 5..6), ("b &&", 4..4), ("b && a > 1", 5..6), ("", 0..0)] {
        let errors = with_mutants("\n\na", &["a", mutant]).errors;
        assert_eq!(
            (errors[0].mutant, errors[0].line, errors[0].span.clone()),
            (Some(1), 1, span),
            "{mutant}"
        );
    }
}
