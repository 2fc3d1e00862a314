//! The fewest tests that detect every single logic fault in a decision.
