//! The fewest tests that detect every single logic fault in a decision.
//!
//! A [`Subject`] is a decision to test. [`generate`] gives its suite as a plain, serialisable report, and a
//! [`Writer`](write::Writer) turns reports into any of the command's formats.
//!
//! ```
//! use faultcut::write::{Format, Layout};
//! use faultcut::{Options, Subject, generate};
//!
//! let subjects = [Subject::parse("armed && (speed > 250 || manual)")?];
//! let report = generate(&subjects[0], &Options::default())?;
//! assert!(report.minimal);
//! for test in &report.tests {
//!     println!("speed = {} gives {:?}", test.inputs.get("speed").unwrap(), test.expected);
//! }
//!
//! let mut csv = Vec::new();
//! let mut writer = Layout::from(Format::Csv).suite_writer(&mut csv, &subjects)?;
//! writer.write(&report)?;
//! writer.finish(&[])?;
//! assert!(csv.starts_with(b"decision,id,armed,speed,manual,expected\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To start from tests of your own, read them as a [`TestTable`] and call [`score`], [`extend`] or [`diagnose`].
//!
//! Data flows one way: text, decision, catalogue of mutants, suite, replay, report, writer. No suite reaches
//! a report without passing its replay, which [`logic`] does with no solver.

pub mod batch;
mod compare;
mod diagnose;
mod explain;
mod extend;
mod generate;
mod mcdc;
mod options;
mod problem;
pub mod report;
mod score;
pub mod show;
pub mod source;
mod status;
mod strategy;
mod subject;
mod table;
mod text;
mod trial;
mod waiver;
pub mod write;

pub use compare::compare;
pub use diagnose::diagnose;
pub use explain::{Questions, explain};
pub use extend::extend;
pub use faultcut_logic as logic;
pub use faultcut_logic::{FaultClass, FaultSet, McdcForm, Notation, ParseOptions};
pub use faultcut_solve::{Budget, Effort, Stop, Strategy};
pub use generate::generate;
pub use options::Options;
pub use problem::{Place, Problem};
pub use score::score;
pub use status::Status;
pub use subject::{Reading, Subject};
pub use table::{Cast, Dialect, MOST_TESTS, TestTable};
pub use text::specification_text;
pub use waiver::Waivers;

/// The manual's example runs as a test.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;

/// So does the README's.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
