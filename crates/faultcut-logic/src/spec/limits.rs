//! How large a specification may be. Past a limit the decision is refused before any work is spent on it.

/// The most clauses in a decision, a mutant or an assumption, after each `let` is expanded.
pub const CLAUSES: usize = 5_000;

/// The most distinct atoms in a decision.
pub const ATOMS: usize = 1_000;

/// The deepest nesting of parentheses, prefix operators and `let`s. A flat chain is not nesting.
pub const NESTING: usize = 256;

/// The most arithmetic operations on one side of a comparison.
pub const TERM_OPERATIONS: usize = 1_000;

/// The most bits that an exact integer result may need.
pub const ARITHMETIC_BITS: u32 = 1_024;

/// The most bits in the magnitude of an integer literal or constant.
pub const LITERAL_BITS: u32 = 120;

/// The most operands and operators in one expression, after each `let` is expanded.
pub const EXPRESSION_SIZE: usize = 100_000;

/// The most operands and operators in all the assumptions that are tied together.
pub const TIED_SIZE: usize = 200_000;

/// The most operands and operators in a file, with each decision's `let`s and assumptions written out.
pub const FILE_SIZE: usize = 20_000_000;

/// The most bytes in a specification.
pub const FILE_BYTES: usize = 64 << 20;
