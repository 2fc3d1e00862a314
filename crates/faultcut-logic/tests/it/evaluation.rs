use faultcut_logic::{
    Arithmetic, Decision, FloatFormat, IntKind, Number, Outcome, OutsideDomain, Sort, Unary, Value,
};

fn on_integers(text: &str, values: &[i128]) -> Result<bool, OutsideDomain> {
    Decision::parse(text)
        .unwrap()
        .evaluate(&values.iter().map(|&it| Value::Int(it)).collect::<Vec<_>>())
        .map(|outputs| outputs == [Value::Bool(true)])
}

#[test]
fn division_truncates_and_shifts_round_down() {
    assert_eq!(on_integers("x / 2 == -3 && x % 2 == -1 && (x >> 1) == -4 && (x & 12) == 8", &[-7]), Ok(true));
}

#[test]
fn arithmetic_stays_exact_past_128_bits() {
    let holds = |claim: &str| on_integers(&format!("var x: u64; {claim}"), &[u64::MAX.into()]);
    assert_eq!(holds("x * x * x / x / x == x"), Ok(true));
    assert_eq!(holds("x * x * x + 1 > x * x * x"), Ok(true));
    assert_eq!(holds("u8(x * x * x) == 255 && i8(-(x * x * x)) == 1"), Ok(true));
    assert_eq!(holds("((-(x * x * x)) & 255) == 1 && (-(x * x * x) >> 63 >> 63 >> 63) == -8"), Ok(true));
    assert_eq!(holds("-(x * x * x + 1) % x == -1 && abs(-(x * x * x)) == x * x * x"), Ok(true));
}

#[test]
fn the_least_i128_has_a_negation_and_a_quotient() {
    let least = Number::Int(i128::MIN);
    let negated = Number::unary(Unary::Negate, &least, Sort::Int);
    assert_eq!(negated, Number::binary(Arithmetic::Divide, &least, &Number::Int(-1), Sort::Int));
    assert_eq!(
        Number::binary(Arithmetic::Subtract, &negated, &Number::Int(1), Sort::Int),
        Number::Int(i128::MAX)
    );
    assert_eq!(Number::binary(Arithmetic::Remainder, &least, &Number::Int(-1), Sort::Int), Number::Int(0));
    assert_eq!(Number::unary(Unary::Wrap(IntKind::INT), &negated, Sort::Int), Number::Int(0));
}

#[test]
fn single_precision_arithmetic_matches_the_hardware() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let (a, b) = (f32::from_bits(rng.u32(..)), f32::from_bits(rng.u32(..)));
        let ops = [Arithmetic::Add, Arithmetic::Subtract, Arithmetic::Multiply, Arithmetic::Divide];
        for (op, right) in ops.into_iter().zip([a + b, a - b, a * b, a / b]) {
            let [a, b] = [a, b].map(|it| Number::Float(it.into()));
            let Number::Float(got) = Number::binary(op, &a, &b, Sort::Float(FloatFormat::F32)) else {
                panic!()
            };
            assert!(got == f64::from(right) || got.is_nan() && right.is_nan(), "{a:?} {op:?} {b:?}");
        }
    }
}

#[test]
fn a_step_too_small_to_count_moves_to_the_next_float() {
    let step = |from: f64, by: f64| {
        Number::unary(Unary::Step { bits: by.to_bits() }, &Number::Float(from), Sort::Float(FloatFormat::F32))
    };
    assert_eq!(step(2.0, 0.5), Number::Float(2.5));
    assert_eq!(step(1e9, 1.0), Number::Float(1e9 + 64.0));
    assert_eq!(step(1e9, -1.0), Number::Float(1e9 - 64.0));
    assert_eq!(step(f64::INFINITY, -1.0), Number::Float(f64::INFINITY));
}

#[test]
fn only_inequality_holds_of_a_nan() {
    let decision =
        Decision::parse("var x: f64 with nan; x < 1.0 || x >= 1.0 || x == x || !(x != x)").unwrap();
    assert_eq!(decision.evaluate(&[Value::Float(f64::NAN)]), Ok(vec![Value::Bool(false)]));
}

#[test]
fn a_test_outside_the_domain_is_told_which_rule_it_breaks() {
    let why = |values: &[i128]| {
        on_integers("var x: int in 0..=9\nassume y != 3\nx == 0 || x / y > 1", values)
            .map_err(|it| it.to_string())
    };
    assert_eq!(why(&[0, 0]), Ok(true));
    assert_eq!(why(&[1, 0]).unwrap_err(), "the clause `x / y > 1` traps");
    assert_eq!(why(&[1, 3]).unwrap_err(), "it breaks the assumption `y != 3` (line 2)");
    assert_eq!(why(&[10, 1]).unwrap_err(), "`x` is outside its type or range");
    assert_eq!(why(&[1]).unwrap_err(), "it has 1 values for 2 inputs");
}

#[test]
fn evaluation_stops_at_a_settled_result_and_at_a_trap() {
    let decision = Decision::parse("(a -> b) ^ (c || d)").unwrap();
    let reached = |atoms: [Outcome; 4]| {
        let reached = decision.formula.reached(&atoms);
        decision.formula.clauses().map(|(clause, _)| reached[clause.index()]).collect::<Vec<_>>()
    };
    use Outcome::{False, Trap, True};
    assert_eq!(reached([False, Trap, False, True]), [true, false, true, true]);
    assert_eq!(reached([True, True, True, Trap]), [true, true, true, false]);
    assert_eq!(reached([True, Trap, False, False]), [true, true, false, false]);
}
