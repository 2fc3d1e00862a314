use fastrand::Rng;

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
                  var let const assume enum int = true";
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
