//! The `faultcut` command.
fn main() {}
