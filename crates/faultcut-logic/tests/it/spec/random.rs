use fastrand::Rng;

use faultcut_logic::{Catalogue, FaultSet};

use super::*;

/// A random tree: its text with only the parentheses that it needs, its shape, and its operator's rank.
fn tree(random: &mut Rng, depth: usize) -> (String, String, usize) {
    const OPERATORS: [&str; 5] = ["<->", "->", "^", "||", "&&"];
    if depth == 0 || random.u8(..5) == 0 {
        let leaf = random.choice(["a", "!b", "c", "true"]).unwrap();
        return (leaf.into(), leaf.into(), OPERATORS.len());
    }
    let rank = random.usize(..OPERATORS.len());
    let operator = OPERATORS[rank];
    let [(left, left_shape), (right, right_shape)] = [false, true].map(|on_right| {
        let (text, shape, inner) = tree(random, depth - 1);
        let against_the_grain = inner == rank && on_right != (operator == "->");
        let beside_xor = operator == "^" && matches!(inner, 3 | 4);
        (if inner < rank || against_the_grain || beside_xor { format!("({text})") } else { text }, shape)
    });
    let (text, shape) =
        (format!("{left} {operator} {right}"), format!("[{left_shape} {operator} {right_shape}]"));
    if random.u8(..6) == 0 {
        (format!("!({text})"), format!("[not {shape}]"), OPERATORS.len())
    } else {
        (text, shape, rank)
    }
}

#[test]
fn a_tree_written_with_the_fewest_parentheses_reads_back_the_same() {
    let mut random = Rng::with_seed(7);
    for _ in 0..2_000 {
        let (text, expected, _) = tree(&mut random, 4);
        assert_eq!(shape(&text), expected, "{text}");
    }
}

#[test]
fn any_jumble_of_tokens_gives_decisions_or_errors_that_lie_in_the_text() {
    let tokens = "a b x N é 1 0.5 \"s\" ` ' “ ( ) { } , : ; # ! ~ - + * & | ^ && -> == < in not ..= .. requires min u8 f32 \
                  var let const assume enum int = true if then else ? [ ] T[0] output rules first when otherwise round 2000-01-01 ##";
    let tokens: Vec<_> = tokens.split(' ').chain(["\n", "\n", "\r"]).collect();
    let (mut random, mut decisions) = (Rng::with_seed(3), 0);
    for _ in 0..30_000 {
        let mut word =
            |_| format!("{}{}", random.choice(&tokens).unwrap(), if random.u8(..4) == 0 { "" } else { " " });
        let text: String = (0..9).map(&mut word).collect();
        for specification in [read(&text), read_algebra(&text)] {
            assert!(specification.decisions.len() + specification.errors.len() > 0, "{text:?}");
            assert!(
                specification.errors.iter().all(|error| text.get(error.span.clone()).is_some()),
                "{text:?}"
            );
            decisions += specification.decisions.len();
        }
    }
    assert!(decisions > 100);
}

/// A random value over `leaves`. With leaves of several types it is often refused.
fn value(random: &mut Rng, leaves: &[&str], depth: usize) -> String {
    const FORMS: &str = "(@ + @);(@ - @);(@ * @);(@ / @);(@ % @);(@ & @);(@ | @);(@ ^ @);(@ << @);(@ >> @);-(@);(~(@));\
        abs(@);min(@, @);max(@, @);i8(@);round(@ / @, 1);round(@ * 0.37);f32(@);(@ < @ ? @ : @);(a ? @ : @);\
        (if @ == @ then @ else unspecified);T[@]";
    if depth == 0 || random.u8(..4) == 0 {
        return random.choice(leaves).unwrap().to_string();
    }
    let mut parts = random.choice(Vec::from_iter(FORMS.split(';'))).unwrap().split('@');
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |text, part| text + &value(random, leaves, depth - 1) + part)
}

#[test]
fn every_value_of_an_output_is_of_its_type() {
    const DECLARATIONS: &str = "var i: int in -3..=2; var j: int in 1..=3; var m: enum { A = -2, B = 5 }
        var p: decimal(1) in -0.2..=0.1; var d: date in 9999-12-30..=9999-12-31; var f: f32 in 1.0..=1.0
        const K = 2 * 3; const R = K / 8.0; const S = 'A'";
    let families: [&[&str]; 6] = [
        &["i", "j", "-5", "K", "m"],
        &["i", "j", "p", "0.25", "R", "2"],
        &["f", "j", "0.1", "R", "n"],
        &["d", "d", "j", "9999-12-01"],
        &["m", "A", "B", "S", "'B'"],
        &["i", "p", "d", "f", "m", "a", "S", "true", "R"],
    ];
    let (mut random, mut accepted) = (Rng::with_seed(11), [0; 6]);
    for family in (0..6).cycle().take(6_000) {
        let leaves = families[family];
        let policy =
            random.choice(["first", "any", "collect sum", "collect min", "priority [K, 2]"]).unwrap();
        let entry = *random.choice(leaves).filter(|it| !it.starts_with(char::is_lowercase)).unwrap_or(&"7");
        let [shared, first, second] = [1, 1, 1].map(|depth| value(&mut random, leaves, depth));
        let result = value(&mut random, &[leaves, &["v", "w"]].concat(), 3);
        let text = format!(
            "{DECLARATIONS}\nconst T = [{entry}, {entry}]\nlet v = {shared}\n\
             let w = rules {policy} {{ when a then {first}; when j > 1 then {second}; otherwise v }}\n\
             D {{ output result: {result} }}"
        );
        let Ok(decision) = Decision::parse(&text) else { continue };
        accepted[family] += 1;
        Catalogue::new(&decision, FaultSet::STANDARD, None);
        for _ in 0..30 {
            let any = |input: &faultcut_logic::Input| match input.ty {
                Type::Bool => Value::Bool(random.bool()),
                Type::Int(ty) => Value::Int(random.i128(ty.low..=ty.high)),
                Type::Float(_) => Value::Float(1.0),
                Type::Enum(..) | Type::Text(_) => Value::Int(random.i128(0..2)),
            };
            let results = decision.evaluate(&Vec::from_iter(decision.inputs.iter().map(any)));
            assert!(results.iter().all(|it| decision.outputs[0].ty.admits(it[0])), "{text}: {results:?}");
        }
    }
    assert!(accepted.iter().all(|&count| count > 100), "{accepted:?}");
}
