//! The search for a smallest suite, and the proof of how near the minimum it is.

pub mod circuit;
pub mod sat;
pub mod space;
