//! Telling which lines differ between two versions of a text.

use std::collections::HashMap;

use super::markers::{MARKER_START, marker_number};
use super::passage::shared_ends_at;
use super::{Image, People, TextError, images, to_markdown};

/// A text as it is shown, and what its image markers stand for.
pub struct Version {
    markdown: String,
    images: Vec<Image>,
    first_image: usize,
}

/// A line with its images themselves in place of their numbers, which follow from their order.
type Line<'a> = Vec<(Option<&'a Image>, &'a str)>;

impl Version {
    /// Reads HTML as [`to_markdown`] does.
    pub fn read(html: &str, people: &People, first_image: usize) -> Result<Self, TextError> {
        Self::shown_as(to_markdown(html, people, first_image)?, html, first_image)
    }

    pub(super) fn shown_as(
        markdown: String,
        html: &str,
        first_image: usize,
    ) -> Result<Self, TextError> {
        Ok(Self {
            markdown,
            images: images(html)?,
            first_image,
        })
    }

    fn lines(&self) -> Vec<Line<'_>> {
        let part = |text| {
            let image = marker_number(text).and_then(|(number, rest)| {
                let image = self.images.get(number.checked_sub(self.first_image)?)?;
                Some((Some(image), rest))
            });
            image.unwrap_or((None, text))
        };
        let lines = self.markdown.lines();
        lines
            .map(|line| line.split(MARKER_START).map(part).collect())
            .collect()
    }

    /// The lines that `other` lacks, or has less often, wherever they stand.
    pub fn lines_not_in(&self, other: &Self) -> Vec<&str> {
        let mut counts = HashMap::<Line, usize>::new();
        for line in other.lines() {
            *counts.entry(line).or_default() += 1;
        }
        let mut own = Vec::new();
        for (line, text) in self.lines().into_iter().zip(self.markdown.lines()) {
            match counts.get_mut(&line) {
                Some(count @ 1..) => *count -= 1,
                _ if text.is_empty() => {}
                _ => own.push(text),
            }
        }
        own
    }

    /// Both texts without the lines that they share at the start and at the end, or `None` if they are the same.
    /// The edit began on the line `at`.
    pub(super) fn changed_lines(&self, new: &Self, at: usize) -> Option<[String; 2]> {
        let (before, after) = (self.lines(), new.lines());
        let (start, end) = shared_ends_at(&before, &after, at);
        let changed = |version: &Self| {
            let lines = Vec::from_iter(version.markdown.lines());
            let changed = lines.get(start..lines.len() - end).unwrap_or_default();
            changed.join("\n").trim_matches('\n').to_owned()
        };
        (before != after).then(|| [self, new].map(changed))
    }
}
