//! Text, with no knowledge of the rest of the program.

pub(crate) mod ascii;
mod budget;
mod diff;
mod file;
mod names;
mod plain;
mod rich;

pub use budget::{cut, tokens};
pub use diff::changes;
pub use file::{as_typed, read_file, read_text};
pub use names::{Suggestions, closest, did_you_mean, fold, fold_loosely, is_slip, nearest};
pub use plain::{file_name, is_unprintable, listed, one_line, printable, quoted};
pub use rich::{
    Edit, Edited, Format, Image, Member, People, Setting, TextError, Version, edit, images,
    live_markup, mentions, same_content, to_markdown, with_assets, words,
};
