//! The solver, held against brute force.

mod space;
mod mcdc;
mod engine;
mod dnf;
mod explaining;
mod strategies;
mod theorems;
