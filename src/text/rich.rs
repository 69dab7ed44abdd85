//! The HTML of Plane's editor, shown as Markdown and written from Markdown or plain text.
//!
//! Both forms are read into the same [`block::Block`] tree. A write compares the tree of the new
//! text with the tree of what was shown, and changes the old HTML only where the two differ.

mod additions;
mod block;
mod build;
mod cell;
mod columns;
mod dom;
mod heirs;
mod html;
mod inline;
mod literal;
mod live;
mod markdown;
mod markers;
mod merge;
mod notes;
mod old;
mod passage;
mod plain;
mod regular;
mod reword;
mod show;
mod sources;
mod styles;
mod survey;
mod versions;
mod words;
mod write;

use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;

pub use additions::{Member, with_assets};
pub use live::live_markup;
pub use markers::Image;
pub use versions::Version;
pub use words::words;
pub use write::{Edit, Edited, Format, Setting, edit};

use markers::Markers;

/// Names by user id.
pub type People = BTreeMap<String, String>;

/// Why rich text could not be read or written.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum TextError {
    /// Over a limit on bytes, elements or attributes.
    #[error(
        "The text is over the limit of {0}. Send a shorter text, or open the item in Plane if it is stored there."
    )]
    TooLarge(&'static str),
    /// Over a limit on nesting.
    #[error(
        "The text is nested too deeply. Send a flatter text, or open the item in Plane if it is stored there."
    )]
    TooDeep,
    /// Markdown would drop the last cells of the table row on this line.
    #[error(
        "The table row `{0}` has more cells than its header. Add a column, or write a | inside a cell as \\|."
    )]
    ExtraCells(String),
    /// An edit has no text to look for or to add.
    #[error("`{0}` is empty. Send some text in it.")]
    Empty(&'static str),
    /// The passage to replace is not there.
    #[error("`find` is not in the description. Copy it exactly as shown, with its Markdown.")]
    NotFound,
    /// The passage to replace is there this many times.
    #[error(
        "`find` matches {0} times. Include more of the text around it, so that it matches once."
    )]
    Ambiguous(usize),
    /// A replacement would swallow the image of this number, which is outside the passage.
    #[error(
        "The replacement would turn [image {0}] into text. Close each code fence and backtick that it opens."
    )]
    SwallowsImage(usize),
    /// An unclosed code fence or HTML block would swallow old text.
    #[error(
        "The new text opens a code fence, or a tag such as <pre>, and does not close it, so it would take in the text that follows. Close it."
    )]
    Unclosed,
    /// A replacement would leave rows of a table as lines of text.
    #[error(
        "The replacement would turn rows of the table into text. Leave no empty line between its rows, and give the header and the | --- | line below it the same number of cells."
    )]
    BrokenTable,
    /// Markdown cannot say what is to become of a table's merged cells.
    #[error(
        "The table has merged cells, which this change would split. Change the text of its cells, or add or remove whole rows between the merged ones, one kind of change at a time. For anything else, open the item in Plane."
    )]
    MergedCells,
}

/// The ids of the users mentioned in `html`, each once, in order.
pub fn mentions(html: &str) -> Result<Vec<String>, TextError> {
    Ok(markers::users(&dom::parse(html)?))
}

/// The images of `html`, in the order of their markers.
pub fn images(html: &str) -> Result<Vec<Image>, TextError> {
    Ok(markers::images(&dom::parse(html)?))
}

/// `html` as Markdown, with `@name` for mentions and `[image n]` counting from `first_image`.
pub fn to_markdown(html: &str, people: &People, first_image: usize) -> Result<String, TextError> {
    let document = dom::parse(html)?;
    let markers = Markers::new(&document, people, first_image);
    Ok(show::show(&html::read(&document, &markers)?, &markers))
}

/// Whether `stored`, which Plane has wrapped and sanitised, has the text, structure, links, images
/// and mentions of `sent`.
pub fn same_content(sent: &str, stored: &str) -> bool {
    let content = |html| -> Result<_, TextError> {
        let document = dom::parse(html)?;
        decode_addresses(&document);
        let markers = Markers::new(&document, &People::new(), 1);
        let shown = show::show(&html::read(&document, &markers)?, &markers);
        Ok((shown, markers::images(&document), markers::users(&document)))
    };
    sent == stored || matches!((content(sent), content(stored)), (Ok(a), Ok(b)) if a == b)
}

/// Plane percent-encodes the blanks and non-ASCII characters in an address.
fn decode_addresses(document: &dom_query::Document) {
    for node in dom::elements(&document.html_root()) {
        for name in ["href", "src"] {
            if let Some(address) = node.attr(name) {
                node.set_attr(name, &percent_decode_str(&address).decode_utf8_lossy());
            }
        }
    }
}
