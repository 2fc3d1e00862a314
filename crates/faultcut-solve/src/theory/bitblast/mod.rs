//! Bit-blasting: integers and floats as circuits over their bits, so that SAT can decide any arithmetic.

mod encoding;
mod float;
mod input;
mod leaves;
mod solver;
#[cfg(test)]
mod tests;
mod word;

pub use encoding::Encoding;
pub use solver::BitblastSolver;
