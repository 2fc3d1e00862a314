//! The fingerprint that ties a waiver to its fault, and to all that gives the fault's decision its meaning.

use faultcut_logic::{Decision, MutantLabel, Term};
use sha2::{Digest, Sha256};

/// The fingerprints of one decision's faults. Layout, comments and other decisions do not bear on them.
pub(crate) struct Fingerprints(Sha256);

impl Fingerprints {
    pub fn new(decision: &Decision) -> Self {
        let is_flat = decision.is_formula()
            && !decision.atoms.terms().any(|(_, term, _)| {
                matches!(term, Term::Named { .. } | Term::If(..) | Term::Compare(..) | Term::Decimal { .. })
            });
        let lines = if is_flat { flat_lines(decision) } else { written_lines(decision) }.into_iter();
        Self(lines.fold(Sha256::new(), |digest, line| digest.chain_update(line + "\n")))
    }

    /// `change` is in the specification language.
    pub fn of(&self, fault: &MutantLabel, change: &str) -> String {
        let digest = self.0.clone().chain_update(format!("{fault} {change}")).finalize();
        format!("{:016x}", u64::from_be_bytes(std::array::from_fn(|at| digest[at])))
    }
}

fn input_lines(decision: &Decision) -> impl Iterator<Item = String> {
    decision.inputs.iter().map(|input| format!("{}: {}", input.name, input.ty))
}

/// The meaning of one formula over inputs and plain arithmetic. Stored waivers depend on each of these lines.
fn flat_lines(decision: &Decision) -> Vec<String> {
    let (printer, mutants) = (decision.printer(), decision.mutant_formulas(&mut decision.atoms.clone()));
    let assumptions = decision.assumptions.iter().map(|assumption| &assumption.formula);
    let formulas = [&decision.formula].into_iter().chain(assumptions).chain(&mutants);
    // A constant is printed as its name, which hides a change of its value.
    let constants = decision.atoms.terms().filter_map(|(_, term, _)| match term {
        Term::Int { value, .. } => Some(value.to_string()),
        Term::Float { bits, .. } => Some(bits.to_string()),
        _ => None,
    });
    formulas.map(|formula| printer.formula(formula)).chain(input_lines(decision)).chain(constants).collect()
}

/// The meaning of any decision: its own text and that of all that it rests on, in whatever order they stand.
fn written_lines(decision: &Decision) -> Vec<String> {
    let definitions =
        decision.graph.definitions.iter().map(|it| format!("{} = {}", it.name, unspaced(&it.text)));
    let assumptions = decision.assumptions.iter().map(|it| format!("assume {}", unspaced(&it.text)));
    let outputs = decision.outputs.iter().map(|output| format!("output {}", output.ty));
    let mut lines: Vec<_> = definitions.chain(assumptions).chain(input_lines(decision)).collect();
    lines.sort_unstable();
    lines.extend(outputs.chain([unspaced(&decision.text)]));
    lines
}

/// `text` without its spaces, but for those in a string or a quoted name.
fn unspaced(text: &str) -> String {
    let (mut quote, mut is_escaped) = (None, false);
    let is_kept = |&c: &char| {
        match quote {
            None => quote = Some(c).filter(|c| "\"`".contains(*c)),
            Some(open) if c == open && !is_escaped => quote = None,
            Some(open) => is_escaped = open == '"' && c == '\\' && !is_escaped,
        }
        quote.is_some() || !c.is_whitespace()
    };
    text.chars().filter(is_kept).collect()
}
