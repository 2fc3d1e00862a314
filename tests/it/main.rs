//! Tests through the real binary and the library's public face.

mod diagnose;
mod errors;
mod extend;
mod generate;
mod harness;
mod manual;
mod reports;
mod schema;
mod waivers;
mod mcdc;
mod source;
mod output;
mod papers;
mod score;
mod tables;
mod numbers;

use harness::{Folder, Ran, faultcut};
