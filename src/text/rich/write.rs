//! Writing a new text over old HTML, whole or one passage at a time.

use std::collections::HashSet;

use super::additions::{Additions, Member};
use super::merge::Extent;
use super::old::{EMPTY, Old};
use super::{People, TextError, dom, passage, plain, survey, to_markdown};
use crate::text::printable;

/// How a text is to be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// Each line is a paragraph.
    Text,
    /// GitHub Markdown.
    Markdown,
}

/// A change to a description or a comment. All that it does not touch keeps its HTML.
#[derive(Debug, Clone, Copy)]
pub enum Edit<'a> {
    /// Replaces the whole text. With no format, it is Markdown if the old text is shown with any
    /// markup or escape, and else plain.
    Whole(&'a str, Option<Format>),
    /// Adds Markdown at the end. List items join a list of their kind that ends the text.
    Append(&'a str),
    /// Replaces one passage, in Markdown.
    Replace {
        /// The passage as [`to_markdown`] shows it. It must be there exactly once.
        find: &'a str,
        /// What takes its place.
        replace: &'a str,
    },
}

/// What the names and images in a text can stand for.
#[derive(Debug, Default)]
pub struct Setting {
    /// The names of the people whom the text mentions.
    pub people: People,
    /// The number of the old text's first image, if it is not 1.
    pub first_image: Option<usize>,
    /// Those whom an `@name` can newly mention.
    pub members: Vec<Member>,
    /// The files that will be uploaded. [`super::with_assets`] completes their images.
    pub files: Vec<String>,
}

/// The outcome of an [`Edit`].
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Edited {
    /// The whole new text.
    pub html: String,
    /// Unless the whole was replaced: the lines that changed, as they were shown.
    pub before: String,
    /// Those lines as they are shown now.
    pub after: String,
    /// A sentence for each way in which the text is stored otherwise than its writer may expect.
    pub notes: Vec<String>,
    /// Each `@name` that is no mention.
    pub unknown_names: Vec<String>,
    /// The paths and `data:` URLs of the images that the writer newly put in.
    pub files: Vec<String>,
}

/// `html` with one change.
pub fn edit(html: &str, edit: Edit, setting: &Setting) -> Result<Edited, TextError> {
    let (Edit::Whole(text, _) | Edit::Append(text) | Edit::Replace { replace: text, .. }) = edit;
    let text = clean(text)?;
    let is_whole = matches!(edit, Edit::Whole(..));
    if is_whole && text.trim().is_empty() {
        return Ok(Edited {
            html: EMPTY.into(),
            ..Edited::default()
        });
    }
    let first_image = setting.first_image.unwrap_or(1);
    let old = Old::read(html, &setting.people, first_image)?;
    let mut new = match edit {
        Edit::Whole(..) if text.trim_end() == old.markdown.trim_end() => old.shown.clone(),
        Edit::Whole(_, format) if old.format(format) == Format::Markdown => old.edited(&text)?,
        Edit::Whole(..) => plain::read(&text, &old.markdown, &old.markers)?,
        Edit::Append(_) => old.appended(&text)?,
        Edit::Replace { find, .. } => old.replaced(&clean(find)?, &text)?,
    };
    let old_files = if text.contains('!') || !is_whole {
        old.named_files()?
    } else {
        HashSet::new()
    };
    let mut additions = Additions::new(&setting.members, &setting.files, old_files);
    additions.resolve(&mut new);
    let html = old.write(
        &new,
        if is_whole {
            Extent::Whole
        } else {
            Extent::Passage
        },
    )?;
    let [before, after] = match is_whole {
        true => Default::default(),
        false => passage::changed_lines(
            &old.markdown,
            &to_markdown(&html, &setting.people, first_image)?,
        ),
    };
    let notes = notes_on_format(&text, edit, &old)?
        .into_iter()
        .map(String::from);
    Ok(Edited {
        html,
        before,
        after,
        notes: notes.chain(additions.notes()).collect(),
        unknown_names: additions.unknown_names.into_iter().collect(),
        files: additions.files.into_iter().collect(),
    })
}

fn clean(text: &str) -> Result<String, TextError> {
    if text.len() > dom::MAX_BYTES {
        return Err(dom::TOO_LONG);
    }
    Ok(printable(text.trim_start_matches('\u{feff}')).into())
}

fn notes_on_format(text: &str, edit: Edit, old: &Old) -> Result<Vec<&'static str>, TextError> {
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
    Ok(notes)
}

/// Whether `text` is one line with `\n` where a line would start. `C:\new` and `"a\n"` are not.
fn has_spelt_out_line_breaks(text: &str) -> bool {
    let starts_line = |c: char| !c.is_lowercase() && !"\"'`) ".contains(c);
    let mut lines = text.split("\\n").skip(1);
    let has_several = lines.clone().count() > 1 && !text.contains(":\\") && !text.contains('"');
    !text.trim().contains('\n')
        && (has_several || lines.any(|line| line.is_empty() || line.starts_with(starts_line)))
}
