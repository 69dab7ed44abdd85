//! Text, with no knowledge of the rest of the program.

mod budget;
mod names;
mod plain;
mod rich;

pub use budget::{cut, tokens};
pub use names::{closest, fold, nearest};
pub use plain::{file_name, one_line, printable};
pub use rich::{
    Edit, Edited, Format, Image, People, TextError, edit, images, live_markup, mentions,
    same_content, to_html, to_markdown, words,
};
