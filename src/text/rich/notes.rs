//! Sentences on the ways in which a text is stored otherwise than its writer may expect.

use std::collections::HashSet;

use super::block::Block;
use super::markers::{MARKER_START, marker_number};
use super::old::Old;
use super::{Edit, Format, TextError, survey};

/// On a text that may not be in the format that it was read in.
pub(super) fn on_format(text: &str, edit: Edit, old: &Old) -> Result<Vec<String>, TextError> {
    let mut notes = Vec::new();
    if has_spelt_out_line_breaks(text) && !has_spelt_out_line_breaks(&old.markdown) {
        notes.push("The text was stored as one line, with each \\n as typed. For several lines, send real line breaks.");
    }
    if matches!(edit, Edit::Whole(_, None)) && survey::has_markup(text)? {
        let shown: HashSet<_> = old
            .markdown
            .lines()
            .filter(|line| !line.is_empty())
            .collect();
        match old.format(None) {
            Format::Text => notes.push("The text looks like Markdown, but was stored as plain text. To have it formatted, send format: markdown."),
            // Whoever repeats a line knows that it is Markdown.
            Format::Markdown if text.lines().any(|line| shown.contains(line)) => {}
            Format::Markdown => notes.push("The text was read as Markdown, like the one that it replaced."),
        }
    }
    Ok(notes.into_iter().map(String::from).collect())
}

/// Whether `text` is one line with `\n` where a line would start. `C:\new` and `"a\n"` are not.
fn has_spelt_out_line_breaks(text: &str) -> bool {
    let starts_line = |c: char| !c.is_lowercase() && !"\"'`) ".contains(c);
    let mut lines = text.split("\\n").skip(1);
    let has_several = lines.clone().count() > 1 && !text.contains(":\\") && !text.contains('"');
    !text.trim().contains('\n')
        && (has_several || lines.any(|line| line.is_empty() || line.starts_with(starts_line)))
}

/// On what was probably meant as an image, and is text in the `new` blocks.
pub(super) fn on_images(new: &[Block], old: &Old) -> impl Iterator<Item = String> {
    let [before, after] = [&*old.shown, new].map(prose);
    let markers = |text: &str| {
        let parts = text.split(MARKER_START).skip(1);
        parts.filter_map(marker_number).count()
    };
    let range = old.markers.image_range();
    let unknown = range
        .filter(|_| markers(&after) > markers(&before))
        .map(|range| {
            format!("A marker stayed text, since the old text has no such image. It has {range}.")
        });
    let paths = |text: &str| {
        let lines = text.lines().filter_map(|line| line.split_once("!["));
        let targets =
            lines.filter_map(|(_, rest)| Some(rest.split_once("](/")?.1.split_once(')')?.0));
        targets.filter(|path| path.contains(' ')).count()
    };
    let spaced = (paths(&after) > paths(&before)).then(|| {
        "An image stayed text. In Markdown, a path with spaces goes in angle brackets: ![](</my files/a.png>).".into()
    });
    unknown.into_iter().chain(spaced)
}

/// The text of `blocks` without their code, a block on each line.
fn prose(blocks: &[Block]) -> String {
    let mut text = String::new();
    for block in blocks {
        block.walk(&mut |block| {
            let spans = block.spans.iter().filter(|span| !span.is_code());
            text.extend(spans.map(|span| span.as_text()).chain(["\n"]));
        });
    }
    text
}
