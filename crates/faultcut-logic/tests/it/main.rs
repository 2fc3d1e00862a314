//! The tests of this crate, in one binary.

mod spec;
mod catalogue;
mod evaluation;
mod printing;
mod replaying;
mod retyping;
mod running;
mod mcdc;
