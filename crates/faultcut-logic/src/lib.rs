//! Decisions, their faults, and the replay that checks a suite. This crate has no solver.

mod atom;
mod catalogue;
mod class;
mod decision;
mod formula;
mod id;
mod input;
mod suite;
mod term;
mod verdict;

pub use atom::{Atom, AtomKind, Atoms, Literal, Relation};
pub use catalogue::{Catalogue, Family, Insertion, Mutant, Replacement, Single, Tree, TreeKind};
pub use class::{FaultClass, FaultSet};
pub use decision::{Assumption, Decision};
pub use formula::{Connective, Formula, Node, Writing};
pub use id::{AtomId, InputId, MutantId, NodeId, TermId};
pub use input::{FloatFormat, FloatType, Input, IntKind, IntType, Type, Value};
pub use suite::{Finding, Suite, Test};
pub use term::{Arithmetic, Sort, Term, Unary};
pub use verdict::Verdict;
