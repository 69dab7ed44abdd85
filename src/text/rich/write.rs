//! Writing a new text over old HTML, whole or one passage at a time.

use std::collections::HashSet;

use super::additions::{Additions, Member};
use super::merge::Extent;
use super::old::{EMPTY, Old};
use super::{People, TextError, Version, dom, markdown, notes, plain};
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
        /// The passage as [`super::to_markdown`] shows it. It must be there exactly once.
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
    /// Whether the text or its images changed. Another image may have the old one's marker.
    pub is_changed: bool,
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
            is_changed: html != EMPTY,
            ..Edited::default()
        });
    }
    let first_image = setting.first_image.unwrap_or(1);
    let old = Old::read(html, &setting.people, first_image)?;
    // The Markdown before a replaced passage.
    let mut head = None;
    let mut new = match edit {
        Edit::Whole(..) if text.trim_end() == old.markdown.trim_end() => old.shown.clone(),
        Edit::Whole(_, format) if old.format(format) == Format::Markdown => old.edited(&text)?,
        Edit::Whole(..) => plain::read(&text, &old.markdown, &old.markers)?,
        Edit::Append(_) => old.appended(&text)?,
        Edit::Replace { find, .. } => {
            let (blocks, before) = old.replaced(&clean(find)?, &text)?;
            head = Some(before);
            blocks
        }
    };
    let old_files = if text.contains('!') || !is_whole {
        old.named_files()?
    } else {
        HashSet::new()
    };
    let mut additions = Additions::new(&setting.members, &setting.files, old_files);
    additions.resolve(&mut new);
    let extent = match &head {
        Some(head) => Extent::PassageAfter(markdown::read(head, &old.markers)?),
        None if is_whole => Extent::Whole,
        None => Extent::End,
    };
    let (old_html, html) = (html, old.write(&new, &extent)?);
    let changed = match is_whole {
        true => None,
        false => {
            let line = head.map_or(usize::MAX, |head| head.matches('\n').count());
            let before = Version::shown_as(old.markdown.clone(), old_html, first_image)?;
            before.changed_lines(&Version::read(&html, &setting.people, first_image)?, line)
        }
    };
    let mut notes = notes::on_format(&text, edit, &old)?;
    notes.extend(notes::on_images(&new, &old));
    notes.extend(additions.notes());
    let is_changed = changed.is_some() || is_whole && new != old.shown;
    let [before, after] = changed.unwrap_or_default();
    if is_changed && !is_whole && before == after {
        notes.push(
            "The images changed. They are numbered in order, so their markers read the same."
                .into(),
        );
    }
    Ok(Edited {
        html,
        before,
        after,
        is_changed,
        notes,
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
