//! Linear integer arithmetic: terms as linear forms, atoms as thresholds on them, and systems of
//! inequalities.

mod form;
mod fourier_motzkin;
mod logic;
mod regions;
mod skeleton;

pub use form::{GREATEST, Leaf, LinearForm, divide_up, normalise, reduce};
pub use fourier_motzkin::{Inequality, IntRange, LinearSystem, total};
pub use logic::{AtomLogic, Comparator, Made, Need, Sum};
pub use regions::RegionSearch;
pub use skeleton::{Axis, Skeleton};
