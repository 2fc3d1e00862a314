//! Reports as people read them, on a terminal or in Markdown.

mod grid;
mod head;
mod page;
mod points;
mod reliance;
mod suite;
mod words;

pub use grid::{Align, Grid};
pub use page::{Page, Setting, Tone};
pub use points::PointColumns;
pub use suite::SuiteTotals;
pub use words::{counted, grouped, listed, shortened};
