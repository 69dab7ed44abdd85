//! Text, with no knowledge of the rest of the program.

mod budget;
mod names;
mod plain;

pub use budget::{cut, tokens};
pub use names::{closest, fold, nearest};
pub use plain::{file_name, one_line, printable};
