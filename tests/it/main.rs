//! Tests through the real binary and the library's public face.

mod harness;
mod numbers;

use harness::{Folder, faultcut};
