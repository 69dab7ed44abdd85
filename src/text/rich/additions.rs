//! What a new text adds that takes more than text: mentions of members, and images from files.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;

use super::block::{Block, Piece, Span, tidy};
use super::markers::{ends_name, handle};
use super::{TextError, dom, old};
use crate::text::{fold_loosely, one_line};

/// The most names or files that a note lists.
const LISTED: usize = 5;

const PLACEHOLDER: &str = "upload-";

/// Someone whom a text may mention.
#[derive(Debug, Clone, serde::Deserialize)]
pub struct Member {
    /// Their user id.
    pub id: String,
    /// What they may be called. Where several members have a name, the one who lists it earliest wins.
    pub names: Vec<String>,
}

/// Turns the `@` signs and file images of new blocks into mentions and uploads, or else into text.
#[derive(Default)]
pub(super) struct Additions<'a> {
    /// By name, each member who has it, and how early in their list.
    by_name: HashMap<String, Vec<(usize, &'a str, &'a str)>>,
    longest_name: usize,
    /// The files that will be uploaded.
    approved: &'a [String],
    /// Addresses that stand in the old text. Whoever wrote that must not get to choose an upload.
    old_addresses: HashSet<String>,
    /// The names that stayed text.
    pub unknown_names: IndexSet<String>,
    /// The files that the text newly shows.
    pub files: IndexSet<String>,
    /// The files whose images stayed text.
    left_files: IndexSet<String>,
}

impl<'a> Additions<'a> {
    pub fn new(
        members: &'a [Member],
        approved: &'a [String],
        old_addresses: HashSet<String>,
    ) -> Self {
        let mut additions = Self {
            approved,
            old_addresses,
            ..Self::default()
        };
        for member in members {
            for (rank, name) in member.names.iter().map(|name| name.trim()).enumerate() {
                let owners = additions.by_name.entry(fold_loosely(name)).or_default();
                owners.push((rank, name, &member.id));
                additions.longest_name = additions.longest_name.max(name.chars().count());
            }
        }
        additions
    }

    pub fn resolve(&mut self, blocks: &mut [Block]) {
        for block in blocks {
            self.resolve(&mut block.children);
            let mut rest = std::mem::take(&mut block.spans).into_iter().peekable();
            while let Some(mut span) = rest.next() {
                span.piece = match (span.piece, rest.peek_mut()) {
                    (
                        Piece::At,
                        Some(Span {
                            piece: Piece::Text(after),
                            ..
                        }),
                    ) => self.mention(after),
                    (Piece::At, _) => Piece::Text("@".into()),
                    (Piece::FileImage { source, alt }, _) => self.image(source, alt),
                    (piece, _) => piece,
                };
                block.spans.push(span);
            }
            block.spans = tidy(std::mem::take(&mut block.spans));
        }
    }

    /// Takes the longest name of a member from the start of `text`, which follows an `@`.
    fn mention(&mut self, text: &mut String) -> Piece {
        let ends = text
            .char_indices()
            .take(self.longest_name)
            .map(|(at, c)| at + c.len_utf8());
        let ends: Vec<_> = ends.collect();
        let mut splits = ends.into_iter().rev().map(|end| text.split_at(end));
        let found = splits.find_map(|(name, rest)| {
            let is_whole = ends_name(rest) && !name.ends_with(char::is_whitespace);
            Some((
                name,
                self.by_name.get(&fold_loosely(name)).filter(|_| is_whole)?,
            ))
        });
        if let Some((name, owners)) = found {
            let distance = |(rank, own, _): &&(usize, &str, &str)| (*rank, *own != name);
            let closest = owners.iter().map(|owner| distance(&owner)).min();
            let mut owners = owners
                .iter()
                .filter(|owner| Some(distance(owner)) == closest);
            if let (Some((.., id)), None) = (owners.next(), owners.next()) {
                let (piece, length) = (Piece::NewMention((*id).to_owned()), name.len());
                text.drain(..length);
                return piece;
            }
        }
        self.unknown_names.insert(format!("@{}", handle(text)));
        Piece::Text("@".into())
    }

    fn image(&mut self, source: String, alt: String) -> Piece {
        let is_new = !self.old_addresses.contains(&source);
        if is_new {
            self.files.insert(source.clone());
            if let Some(index) = self.approved.iter().position(|file| *file == source) {
                return Piece::Upload(index);
            }
        }
        let is_data = source.starts_with("data:");
        self.left_files.insert(if is_data {
            "data:".into()
        } else {
            source.clone()
        });
        Piece::Text(match alt.as_str() {
            _ if !is_new => format!("![{alt}]({source})"),
            _ if is_data => alt,
            "" => source,
            _ => format!("{alt} ({source})"),
        })
    }

    /// A sentence for the names, and one for the images, that stayed text.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let note = |all: &IndexSet<String>, why: &str| {
            let listed: Vec<_> = all.iter().take(LISTED).map(|one| one_line(one)).collect();
            let more = if all.len() > LISTED {
                " and others"
            } else {
                ""
            };
            (!all.is_empty()).then(|| format!("{}{more} stayed text: {why}.", listed.join(", ")))
        };
        let names = note(
            &self.unknown_names,
            "a mention needs the name or email of exactly one member of the project",
        );
        let files = note(
            &self.left_files,
            "an image is uploaded only from an absolute path or a data: URL that the old text does not have",
        );
        // Without members, nobody was looked for.
        let names = names.filter(|_| !self.by_name.is_empty());
        names.into_iter().chain(files)
    }
}

/// What stands for the upload of this index until Plane has given it an id.
pub(super) fn placeholder(index: usize) -> String {
    format!("{PLACEHOLDER}{}", index + 1)
}

/// `html` with each image that waits for its upload as the asset of that position, or left out if there is none.
pub fn with_assets(html: &str, assets: &[String]) -> Result<String, TextError> {
    let document = dom::parse(html)?;
    for node in dom::elements(&document.html_root()) {
        let number = node
            .attr("src")
            .and_then(|src| src.strip_prefix(PLACEHOLDER)?.parse::<usize>().ok());
        match number.map(|number| assets.get(number.wrapping_sub(1))) {
            Some(Some(asset)) => node.set_attr("src", asset),
            Some(None) => node.remove_from_parent(),
            None => {}
        }
    }
    old::serialize(&document)
}
