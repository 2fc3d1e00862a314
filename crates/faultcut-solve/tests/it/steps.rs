//! Values stay on a declared step wherever one there does the job.

use faultcut_logic::{Catalogue, Decision, FaultSet, Suite, Type, Unit, Value, Verdict, replay};
use faultcut_solve::{Budget, generate};

fn suite(decision: &Decision) -> Suite {
    let catalogue = Catalogue::new(decision, FaultSet::GENERAL, None);
    let suite = generate(decision, &catalogue, &crate::request(Budget::default())).unwrap();
    replay(decision, &catalogue, &suite).unwrap();
    assert!(!suite.verdicts.contains(&Verdict::Undecided), "{}", decision.text);
    suite
}

/// The values of a suite that are no multiple of their input's step, in thousandths.
fn off_step(decision: &Decision, suite: &Suite) -> Vec<f64> {
    let values = suite.tests.iter().flat_map(|test| test.values.iter().zip(&decision.inputs));
    let off = values.filter_map(|(&value, input)| {
        let (Value::Float(value), Type::Float(ty)) = (value, &input.ty) else { return None };
        let [thousandths, step] = [value, ty.step?].map(|it| (it * 1000.0).round() as i64);
        (thousandths % step != 0 || ty.format.parse(&format!("{thousandths}e-3")) != Some(value))
            .then_some(value)
    });
    off.collect()
}

#[test]
fn values_stay_on_their_steps_and_the_suite_stays_minimal() {
    let texts = [
        "var x: f64 in 0.0..=9.0 step 0.25; x > 3.25 && x < 7.75",
        "var x: f32 in -9.0..=9.0 step 0.3; x < -1.2 || x > 5.1",
        "var x: f64 step 5.0; x >= 15.0",
        "var a, b: f64 in 0.1..=50.0 step 0.5; a < b && b > 20.5",
        "var fuel: f64 in 0.0..=90.0 step 0.1; var trip: f64 in 1.0..=900.0 step 0.5; fuel / trip > 0.3",
        "var cost: f64 in 0.0..=900.0 step 0.05; var kg: f64 in 1.0..=40.0 step 0.5; cost / kg >= 3.35",
        "var w, h: f32 in 0.0..=20.0 step 0.1; w * h < 7.5",
    ];
    for decision in texts.map(|text| Decision::parse(text).unwrap()) {
        let suite = suite(&decision);
        assert_eq!(off_step(&decision, &suite), [0.0; 0], "{}", decision.text);
        assert_eq!(suite.lower_bound, Some(suite.tests.len()), "{}", decision.text);
    }
}

#[test]
fn a_value_leaves_its_step_where_no_other_shows_a_fault() {
    let decision = Decision::parse("var x: f64 in 0.0..=9.0 step 0.5; x >= 3.2").unwrap();
    assert_eq!(off_step(&decision, &suite(&decision)), [3.2]);
}

#[test]
fn a_date_that_is_on_no_boundary_starts_a_year_or_a_month() {
    for (range, limit, expected) in [
        ("2019-06-15..=2030-12-31", "2024-04-13", ["2020-01-01", "2024-04-12", "2024-04-13", "2025-01-01"]),
        ("1949-02-10..=1949-11-20", "1949-04-08", ["1949-04-01", "1949-04-07", "1949-04-08", "1949-11-01"]),
    ] {
        let decision = Decision::parse(&format!("var day: date in {range}; day < {limit} && p")).unwrap();
        for test in suite(&decision).tests {
            let Value::Int(day) = test.values[0] else { panic!() };
            assert!(expected.contains(&&*Unit::Date.spell(day)), "{}", Unit::Date.spell(day));
        }
    }
}
