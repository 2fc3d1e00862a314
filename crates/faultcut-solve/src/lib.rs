//! The search for a smallest suite, and the proof of how near the minimum it is.

pub mod blast;
pub mod circuit;
pub mod sat;
pub mod space;
pub mod bits;
mod bound;
mod budget;
pub mod conditions;
mod cover;
mod engine;
mod error;
mod findings;
mod generate;
pub mod objective;
mod program;
mod prover;
mod search;
mod simplex;
mod survey;
pub mod table;
mod targets;
mod tuning;

pub use budget::{Budget, Effort, Stop};
pub use engine::Cover;
pub use error::SolveError;
pub use findings::findings;
pub use generate::{Request, generate, tests};
pub use prover::{Found, Prover};
pub use survey::Survey;
pub use targets::Targets;
use tuning::{trace, tune};
