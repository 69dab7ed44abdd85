//! What can be said of a Markdown text as a whole, without reading it into blocks.

use std::collections::HashSet;

use comrak::nodes::NodeValue;
use comrak::{Arena, Node};

use super::TextError;
use super::markdown::{file_source, is_bare, lines_of, parse};

/// Whether `text` has marks that someone who writes plain text would hardly type.
pub(super) fn has_markup(text: &str) -> Result<bool, TextError> {
    let arena = Arena::new();
    let is_markup = |node: Node| match &node.data().value {
        NodeValue::CodeBlock(code) => code.fenced,
        NodeValue::Link(_) => !is_bare(node),
        NodeValue::Heading(_)
        | NodeValue::List(_)
        | NodeValue::Table(_)
        | NodeValue::Strong(_)
        | NodeValue::Code(_)
        | NodeValue::Image(_) => true,
        _ => false,
    };
    Ok(parse(&arena, text)?.descendants().any(is_markup))
}

/// The blocks of a text that are taken as typed: code and HTML.
#[derive(Default)]
pub(super) struct Verbatim {
    /// Their lines, from 0.
    pub lines: HashSet<usize>,
    /// Whether one lacks its end, and so runs on to the end of the text or of the next such block.
    pub unclosed: bool,
}

pub(super) fn verbatim(text: &str) -> Result<Verbatim, TextError> {
    let arena = Arena::new();
    let mut found = Verbatim::default();
    for node in parse(&arena, text)?.descendants() {
        found.unclosed |= match &node.data().value {
            NodeValue::CodeBlock(code) if code.fenced => {
                let fence = char::from(code.fence_char)
                    .to_string()
                    .repeat(code.fence_length);
                !code.closed || code.literal.lines().any(|line| line.starts_with(&fence))
            }
            NodeValue::HtmlBlock(html) => html.literal.trim_end().contains("\n\n"),
            _ => continue,
        };
        found.lines.extend(lines_of(node));
    }
    Ok(found)
}

/// The paths and `data:` URLs in the links and images of `text`.
pub(super) fn named_files(text: &str) -> Result<Vec<String>, TextError> {
    let arena = Arena::new();
    let file = |node: Node| match &node.data().value {
        NodeValue::Link(link) | NodeValue::Image(link) => file_source(&link.url),
        NodeValue::LinkReferenceDefinition(definition) => file_source(&definition.url),
        _ => None,
    };
    Ok(parse(&arena, text)?
        .descendants()
        .filter_map(file)
        .collect())
}
