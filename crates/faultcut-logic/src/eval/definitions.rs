//! What a test makes of a decision's named values, for a report that shows its working.

use super::{Evaluator, Number};
use crate::model::lowering::Lowering;
use crate::{Decision, Kind, Operator, Sort, Type, Unary, Unit, Value, quote_string};

/// A decimal that has more places than this is shown rounded.
const MOST_PLACES: u8 = 12;

impl Decision {
    /// For each of `tests`, and in it for each of the graph's definitions: nothing if no output needs it, and else
    /// its value in words. Those are empty for a constant or a table. They mean nothing outside the domain.
    pub fn named_values(&self, tests: &[&[Value]]) -> Vec<Vec<Option<String>>> {
        let (graph, mut atoms) = (&*self.graph, self.atoms.clone());
        let mut lowering = Lowering::new(graph, &self.inputs);
        let outputs: Vec<_> = self.outputs.iter().map(|output| output.operation).collect();
        let uses: Vec<_> = graph.iter().filter(|(_, it)| it.used().is_some()).map(|(id, _)| id).collect();
        let reached = lowering.reached(&outputs, &uses, &mut atoms);
        let terms: Vec<_> = uses.iter().map(|&id| lowering.term(id, &mut atoms)).collect();
        let mut evaluator = Evaluator::new(&atoms);
        let of_test = |test: &&[Value]| {
            evaluator.run(test);
            let mut values = vec![None; graph.definitions.len()];
            for (at, &id) in
                uses.iter().enumerate().filter(|it| *evaluator.term(reached[it.0]) == Number::Int(1))
            {
                let is_let = matches!(graph[id].operator, Operator::Use(_));
                let text = || is_let.then(|| spelled(&graph[id].kind, evaluator.term(terms[at]))).flatten();
                graph[id]
                    .used()
                    .into_iter()
                    .for_each(|used| _ = values[used].get_or_insert_with(|| text().unwrap_or_default()));
            }
            values
        };
        tests.iter().map(of_test).collect()
    }
}

fn spelled(kind: &Kind, number: &Number) -> Option<String> {
    let exact =
        |number: &Number| (0..=MOST_PLACES).find_map(|at| Some(Unit::Decimal(at).spell(number.units(at)?)));
    Some(match (kind, number) {
        (Kind::Truth, _) => (number.units(0)? != 0).to_string(),
        (Kind::Date, _) => Unit::Date.spell(number.units(0)?),
        (Kind::Name(ty), _) if matches!(**ty, Type::Text(_)) => quote_string(&ty.spell(ty.value_of(number)?)),
        (Kind::Name(ty), _) => ty.spell(ty.value_of(number)?),
        (Kind::Number(Sort::Float(format)), &Number::Float(value)) => format.shortest(value),
        (_, Number::Big(value)) => value.to_string(),
        (_, Number::Trap) => return None,
        _ => exact(number).or_else(|| {
            Some(format!("≈ {}", exact(&Number::unary(Unary::Round(MOST_PLACES), number, Sort::Decimal))?))
        })?,
    })
}
