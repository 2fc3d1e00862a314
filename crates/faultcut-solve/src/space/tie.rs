//! Holds a circuit's signals to the valuations that real inputs give, in the cheapest exact way.
//!
//! A complete factor is the list of its cases, and needs no arithmetic. Any other is bit-blasted. Where its
//! arithmetic may be hard, a known case is allowed without it and is the gentlest thing to ask for.

use fixedbitset::FixedBitSet;

use super::diagram::one_of;
use super::probe::Probe;
use super::{Case, Detail, Factor, Space, valuation};
use crate::blast::Encoding;
use crate::circuit::{Circuit, Lit};
use crate::sat::Sat;

/// What ties a circuit's signals to real inputs.
#[derive(Default)]
pub struct Tie {
    /// All true exactly when the signals are those of an input that types and assumptions allow.
    pub holds: Vec<Lit>,
    /// Further assumptions that may make a hard question easy, strictest first.
    pub gentle: Vec<Vec<Lit>>,
    blasted: Vec<Blasted>,
}

/// An incomplete factor in the circuit.
struct Blasted {
    /// A position in [`Space::details`].
    detail: usize,
    signals: Vec<Lit>,
    encoding: Encoding,
}

impl Space<'_> {
    /// Ties `signals`, a circuit input for each signal, to real inputs.
    pub fn tie(&self, circuit: &mut Circuit, signals: &[Lit]) -> Tie {
        let mut tie = Tie::default();
        for (at, detail) in self.details.iter().enumerate() {
            let factor = &self.factors[detail.factor];
            let own: Vec<Lit> = factor.signals.iter().map(|&signal| signals[signal]).collect();
            if factor.complete && !detail.chart.is_boolean() {
                tie.holds.push(one_of(circuit, &own, factor.cases.iter().map(|case| &case.signals)));
                continue;
            }
            let encoding = tie.blast(circuit, factor, detail, &own);
            tie.blasted.extend((!factor.complete).then_some(Blasted { detail: at, signals: own, encoding }));
        }
        tie.holds.retain(|&lit| lit != Lit::TRUE);
        tie
    }

    /// Adds the solver's model as a case to each incomplete factor that lacks it.
    pub fn learn(&mut self, tie: &Tie, sat: &Sat) {
        for Blasted { detail, signals, encoding } in &tie.blasted {
            let Detail { factor, chart, .. } = &self.details[*detail];
            let factor = &mut self.factors[*factor];
            let signals: FixedBitSet = valuation(signals, |&lit| sat.value(lit));
            if factor.cases.iter().all(|case| case.signals != signals) {
                let values = factor.inputs.iter().map(|&input| encoding.decode(input, sat)).collect();
                factor.cases.push(Case { signals, values: Probe::new(chart).polish(values) });
            }
        }
    }
}

impl Tie {
    fn blast(&mut self, circuit: &mut Circuit, factor: &Factor, detail: &Detail, own: &[Lit]) -> Encoding {
        let encoding = detail.chart.encode(circuit);
        let real = detail.chart.signals(|atom| encoding.atom(atom));
        let mut exact = encoding.domain();
        exact.extend(own.iter().zip(real).map(|(&signal, real)| !circuit.xor(signal, real)));
        let open = detail.open.as_ref().filter(|open| !open.is_empty());
        let mut levels = encoding.gentle(circuit);
        if open.is_some() || !levels.is_empty() {
            let known = one_of(circuit, own, factor.cases.iter().map(|case| &case.signals));
            levels.insert(0, vec![known]);
            let named = open.map_or(Lit::TRUE, |open| one_of(circuit, own, open.iter()));
            let new = circuit.all(exact.into_iter().chain([named]));
            exact = vec![circuit.or(known, new)];
        }
        self.holds.extend(exact);
        self.gentle.resize_with(self.gentle.len().max(levels.len()), Vec::new);
        self.gentle.iter_mut().zip(levels).for_each(|(level, lits)| level.extend(lits));
        encoding
    }
}
