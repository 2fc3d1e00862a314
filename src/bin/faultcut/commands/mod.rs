//! The subcommands: each has its arguments and a `run`.

pub mod extract;
pub mod generate;
