//! An edit of a random decision compiles, and gives what its mutant gives, at the ends of the types too.

use fastrand::Rng;
use faultcut_logic::{Catalogue, Decision, FaultSet, KillMatrix, Number, Type, Value};
use faultcut_source::{Options, extract};

use super::program::{C, CPP, Call, PYTHON, RUST, Toolchain};
use crate::Folder;

const CONDITIONS: usize = 40;
/// How many mutants of a decision are run.
const MUTANTS: usize = 16;
const POINTS: usize = 2000;

/// What the random conditions lack: arithmetic on floats, on both sides, and on a constant that is used twice.
const C_ARITHMETIC: &str = "r * 2 + i > d / 0.5f; fabs(d - r) < 1e-3; (float)(b + c) / w >= -2.5; r + l > d - 1; \
    i * c - h > w % b; (b + HIGH) * HIGH < i && c > -HIGH; (u >> 1) + (b << c) != l - 1; i - 2147483647 < -5L; \
    w << 15 > 0x7FFFFFFF - b; (uint8_t)(b - 1) + q > 1u; c / -2 + i % -2 == 0; -(h - 1) & ~b;";
const RUST_ARITHMETIC: &str = "r * 2.0 - 0.5 > (b as f32) / r; (d - 1e3).abs() < 2.5f64; (c + 1).abs() * 2 > c % 3; \
    (i - 1).wrapping_mul(i + 2) != 0; 1 << b > u + 4000000000; u as u64 * 2 + 1 < q >> b; 255 - b > u8::MAX / 2; \
    -c / -2 == 0 || w - 1 == 0; 3i64 * l >= i as i64 - (1 << 4);";
const PYTHON_ARITHMETIC: &str = "(a + 1) // 2 > b % 5 - 1; t % 2 + t * 3 == a; r / 2 + a * 0.5 > -1.5; a / (b + 2) < r * 3; \
    abs(a - b) <= r - 1; -1 < a * 2 + t < b << 1; a - 1 not in (0, -2); (abs(a) + 1) % 3 * 2 > t // 1;";

/// Random inputs, from the ends of their types and around the decision's constants.
fn points(random: &mut Rng, decision: &Decision, catalogue: &Catalogue) -> Vec<Vec<Value>> {
    let (mut wholes, mut floats) = (vec![0, 2, 9], vec![0.0, 1.0, -0.5, f64::NAN, f64::INFINITY]);
    for (term, ..) in catalogue.atoms.terms() {
        match catalogue.atoms.constant(term) {
            Some(Number::Int(constant)) => wholes.push(constant),
            Some(Number::Float(constant)) => floats.push(constant),
            _ => {}
        }
    }
    let mut value = |ty: &Type| match ty {
        Type::Int(ty) => {
            let near = random.choice(wholes.iter().chain([&ty.low, &ty.high]).collect::<Vec<_>>()).unwrap();
            Value::Int((near + random.i128(-1..=1)).clamp(ty.low, ty.high))
        }
        Type::Float(ty) => Value::Float(ty.format.nearest(*random.choice(&floats).unwrap())),
        _ => Value::Bool(random.bool()),
    };
    (0..POINTS).map(|_| decision.inputs.iter().map(|input| value(&input.ty)).collect()).collect()
}

fn arguments(toolchain: &Toolchain, decision: &Decision, point: &[Value]) -> Vec<String> {
    let text = |name| match decision.inputs.iter().position(|input| input.name == name).map(|at| point[at]) {
        Some(Value::Int(value)) => value.to_string(),
        Some(Value::Float(value)) => format!("{value:?}"),
        value => u8::from(value == Some(Value::Bool(true))).to_string(),
    };
    toolchain.parameters.iter().map(|(name, _)| text(*name)).collect()
}

/// `more` has further conditions, with a `;` after each.
fn edits_agree(toolchain: &Toolchain, seed: u64, faults: FaultSet, more: &str) {
    if !toolchain.is_installed() {
        return;
    }
    let (mut random, folder) = (Rng::with_seed(seed), Folder::new());
    let (mut functions, mut calls, mut asked) = (Vec::new(), Vec::new(), 0);
    let mut conditions = toolchain.conditions(&mut random, CONDITIONS);
    conditions.extend(more.split_terminator(';').map(|it| it.trim().to_owned()));
    for (at, condition) in conditions.iter().enumerate() {
        // Without an and/or, a returned number is no decision.
        let returns =
            at % 2 == 1 && toolchain.operators[..2].iter().any(|it| condition.contains(&format!(" {it} ")));
        let source = toolchain.prelude.to_owned() + &toolchain.function(0, condition, returns);
        folder.write(toolchain.file, &source);
        let found = extract(&[folder.path(toolchain.file)], &Options { jobs: 1, ..Options::default() });
        let Some(extracted) = found.decisions.first() else { continue };
        let mut decision = Decision::parse(&extracted.model.block("d", &[])).unwrap();
        extracted.mark(&mut decision);
        if !decision.inputs.iter().all(|input| toolchain.parameters.iter().any(|it| input.name == it.0)) {
            continue;
        }
        let catalogue = Catalogue::new(&decision, faults, None);
        let points = points(&mut random, &decision, &catalogue);
        let matrix = KillMatrix::new(&decision, &catalogue, &points);
        for (id, _) in random.choose_multiple(catalogue.iter(), MUTANTS) {
            asked += 1;
            let Some(found) = extracted.edit(&decision, &catalogue, id) else { continue };
            assert_eq!(source[found.edit.start..found.edit.end], found.old);
            let edited = [&source[..found.edit.start], &found.edit.text, &source[found.edit.end..]].concat();
            let function = functions.len();
            functions.push(edited[toolchain.prelude.len()..].replacen("f0(", &format!("f{function}("), 1));
            for detects in [false, true] {
                let fits = |at: &usize| {
                    matrix.in_domain(*at) && !matrix.traps(id, *at) && matrix.detects(id, *at) == detects
                };
                calls.extend(random.choose_multiple((0..POINTS).filter(fits), 3).into_iter().map(|at| {
                    Call {
                        function,
                        arguments: arguments(toolchain, &decision, &points[at]),
                        expected: matrix.result(at) != detects,
                    }
                }));
            }
        }
    }
    let (percent, each) = if faults == FaultSet::VALUES { (80, MUTANTS / 4) } else { (90, MUTANTS / 2) };
    assert!(
        functions.len() > asked * percent / 100 && asked > CONDITIONS * each,
        "{} of {asked}",
        functions.len()
    );
    toolchain.check(&functions, &calls);
}

#[test]
fn in_c() {
    edits_agree(&C, 1, FaultSet::GENERAL, "");
    edits_agree(&C, 1, FaultSet::VALUES, C_ARITHMETIC);
}

#[test]
fn in_cpp() {
    edits_agree(&CPP, 2, FaultSet::GENERAL, "");
    edits_agree(&CPP, 2, FaultSet::VALUES, C_ARITHMETIC);
}

#[test]
fn in_rust() {
    edits_agree(&RUST, 3, FaultSet::GENERAL, "");
    edits_agree(&RUST, 3, FaultSet::VALUES, RUST_ARITHMETIC);
}

#[test]
fn in_python() {
    edits_agree(&PYTHON, 4, FaultSet::GENERAL, "");
    edits_agree(&PYTHON, 4, FaultSet::VALUES, PYTHON_ARITHMETIC);
}
