//! Text, with no knowledge of the rest of the program.

mod names;

pub use names::{closest, fold, nearest};
