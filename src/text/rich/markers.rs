//! The images, mentions and links of one piece of HTML, and the text that stands for them.

use std::collections::{BTreeSet, HashMap, HashSet};

use dom_query::{Document, NodeId, NodeRef};
use serde::Serialize;

use super::block::{Mark, Piece, Span};
use super::{People, dom, live};
use crate::text::one_line;

/// Stands before a character that Markdown escaped. Text cannot hold it, being a control character.
pub(super) const ESCAPED: char = '\u{1}';

/// What comes before the number of an image.
pub(super) const MARKER_START: &str = "[image ";

const NAME_CHARS: usize = 100;

/// An image in rich text. One whose upload failed has neither field.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Image {
    /// The id of an image uploaded to Plane.
    pub asset: Option<String>,
    /// The address of an external image.
    pub url: Option<String>,
}

pub(super) fn is_image(name: &str) -> bool {
    matches!(name, "image-component" | "img")
}

pub(super) fn is_mention(name: &str) -> bool {
    name == "mention-component"
}

fn entity(mention: &NodeRef) -> String {
    mention.attr_or("entity_identifier", "").into()
}

pub(super) fn images(document: &Document) -> Vec<Image> {
    let describe = |node: NodeRef| {
        let source = node.attr_or("src", "");
        let source = source.trim();
        let is_asset = uuid::Uuid::try_parse(source).is_ok();
        let is_url = !is_asset && !source.is_empty() && live::is_showable(source);
        Image {
            asset: is_asset.then(|| source.into()),
            url: is_url.then(|| one_line(source).into()),
        }
    };
    let elements = dom::elements(&document.html_root()).into_iter();
    elements
        .filter(|node| is_image(&dom::name(node)))
        .map(describe)
        .collect()
}

pub(super) fn users(document: &Document) -> Vec<String> {
    let mut seen = HashSet::new();
    dom::elements(&document.html_root())
        .iter()
        .filter(|node| is_mention(&dom::name(node)))
        .filter(|node| &*node.attr_or("entity_name", "user_mention") == "user_mention")
        .map(entity)
        .filter(|id| !id.is_empty() && seen.insert(id.clone()))
        .collect()
}

#[derive(Default)]
pub(super) struct Markers {
    first_image: usize,
    images: Vec<NodeId>,
    /// Each person's name, made unique, and first mention.
    people: Vec<(String, NodeId)>,
    by_name: HashMap<String, usize>,
    name_lengths: BTreeSet<usize>,
    pieces: HashMap<NodeId, Piece>,
    links: HashMap<String, NodeId>,
    /// Whether the old text may have indented lines. Then indenting does not make a code block.
    pub has_indents: bool,
}

impl Markers {
    pub(super) fn new(document: &Document, people: &People, first_image: usize) -> Self {
        let is_indented = |node: &NodeRef| {
            ["  ", "\t", " \t"]
                .iter()
                .any(|indent| node.text().starts_with(indent))
        };
        let mut markers = Self {
            first_image,
            has_indents: dom::texts(&document.html_root()).iter().any(is_indented),
            ..Self::default()
        };
        let mut by_id = HashMap::new();
        let mut namesakes = HashMap::new();
        for node in dom::elements(&document.html_root()) {
            let name = dom::name(&node);
            if is_image(&name) {
                markers
                    .pieces
                    .insert(node.id, Piece::Image(markers.images.len()));
                markers.images.push(node.id);
            } else if is_mention(&name) {
                let index = by_id.entry(entity(&node)).or_insert_with_key(|id| {
                    markers.add_person(people.get(id), node.id, &mut namesakes)
                });
                markers.pieces.insert(node.id, Piece::Mention(*index));
            } else {
                markers.links.extend(href(&node).map(|url| (url, node.id)));
            }
        }
        markers
    }

    fn add_person(
        &mut self,
        name: Option<&String>,
        node: NodeId,
        namesakes: &mut HashMap<String, usize>,
    ) -> usize {
        let name: String = one_line(name.map_or("", |name| name))
            .chars()
            .take(NAME_CHARS)
            .collect();
        let base = Some(name.trim())
            .filter(|name| !name.is_empty())
            .unwrap_or("unknown");
        let count = namesakes.entry(base.into()).or_insert(1);
        let mut name = base.to_owned();
        while self.by_name.contains_key(&name) {
            *count += 1;
            name = format!("{base} ({count})");
        }
        let index = self.people.len();
        self.name_lengths.insert(name.len());
        self.by_name.insert(name.clone(), index);
        self.people.push((name, node));
        index
    }

    /// The image or mention that `node` is.
    pub(super) fn piece(&self, node: &NodeRef) -> Option<Piece> {
        self.pieces.get(&node.id).cloned()
    }

    /// The element that an image or mention comes from.
    pub(super) fn node(&self, piece: &Piece) -> Option<NodeId> {
        match piece {
            Piece::Image(index) => self.images.get(*index).copied(),
            Piece::Mention(index) => self.people.get(*index).map(|(_, node)| *node),
            _ => None,
        }
    }

    pub(super) fn mention_count(&self) -> usize {
        self.pieces.len() - self.images.len()
    }

    pub(super) fn name(&self, person: usize) -> &str {
        self.people.get(person).map_or("", |(name, _)| name)
    }

    pub(super) fn image(&self, index: usize) -> String {
        format!("{MARKER_START}{}]", self.first_image.saturating_add(index))
    }

    /// Whether a link to `url` may be written: it is safe, or the old HTML has it.
    pub(super) fn allows_link(&self, url: &str) -> bool {
        live::is_writable(url) || self.links.contains_key(url)
    }

    /// An old link to `url`.
    pub(super) fn link(&self, url: &str) -> Option<NodeId> {
        self.links.get(url).copied()
    }

    /// Adds `text` to `spans`, with each marker in it as its image or mention.
    pub(super) fn resolve(&self, text: &str, marks: &[Mark], spans: &mut Vec<Span>) {
        let mut plain = String::new();
        let (mut rest, mut previous) = (text, ' ');
        while let Some(c) = rest.chars().next() {
            let found = match c {
                '[' if previous != ESCAPED => self
                    .image_at(rest)
                    .map(|(index, tail)| (Piece::Image(index), tail)),
                '@' if previous != ESCAPED => self.mention_at(rest, previous).or_else(|| {
                    let name = rest.split_at(1).1;
                    let in_link = marks.iter().any(Mark::is_link);
                    (!in_link && may_be_name(previous, name)).then_some((Piece::At, name))
                }),
                _ => None,
            };
            if let Some((piece, tail)) = found {
                if !plain.is_empty() {
                    spans.push(Span::text(std::mem::take(&mut plain), marks));
                }
                spans.push(Span::new(piece, marks));
                (rest, previous) = (tail, ' ');
            } else {
                plain.extend((c != ESCAPED).then_some(c));
                (rest, previous) = (rest.split_at(c.len_utf8()).1, c);
            }
        }
        if !plain.is_empty() {
            spans.push(Span::text(plain, marks));
        }
    }

    /// The index of the image whose marker starts `text`, and what follows it.
    pub(super) fn image_at<'t>(&self, text: &'t str) -> Option<(usize, &'t str)> {
        let (number, rest) = marker_number(text.strip_prefix(MARKER_START)?)?;
        let index = number.checked_sub(self.first_image)?;
        self.images.get(index).map(|_| (index, rest))
    }

    /// The markers that stand for images, in words, if there are any.
    pub(super) fn image_range(&self) -> Option<String> {
        Some(match self.images.len().checked_sub(1)? {
            0 => self.image(0),
            last => format!("{} to {}", self.image(0), self.image(last)),
        })
    }

    /// `@name` between word boundaries, or `@{name}` anywhere. The longest name wins.
    fn mention_at<'t>(&self, text: &'t str, previous: char) -> Option<(Piece, &'t str)> {
        let text = text.strip_prefix('@')?;
        self.name_lengths.iter().rev().find_map(|length| {
            let named = |text: &'t str| {
                let (name, rest) = text.split_at_checked(*length)?;
                Some((Piece::Mention(*self.by_name.get(name)?), rest))
            };
            let bare = named(text)
                .filter(|(_, rest)| !is_word(previous) && previous != '/' && ends_name(rest));
            bare.or_else(|| {
                let (piece, rest) = named(text.strip_prefix('{')?)?;
                Some((piece, rest.strip_prefix('}')?))
            })
        })
    }
}

/// The number and what follows the marker, for the `text` after a [`MARKER_START`].
pub(super) fn marker_number(text: &str) -> Option<(usize, &str)> {
    let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    Some((digits.parse().ok()?, rest.strip_prefix(']')?))
}

/// Whether a name can end before `rest`. It cannot in `sam.lee`, `sam@example.com` or `types/node`.
pub(super) fn ends_name(rest: &str) -> bool {
    !rest
        .strip_prefix(['.', '-', '_', '+', '@', '/'])
        .unwrap_or(rest)
        .starts_with(is_word)
}

/// The word or email address that `text` starts with.
pub(super) fn handle(text: &str) -> &str {
    let end = text
        .char_indices()
        .take(NAME_CHARS)
        .take_while(|(_, c)| c.is_alphanumeric() || "._-+@".contains(*c));
    let end = end.filter(|(_, c)| c.is_alphanumeric()).last();
    text.split_at(end.map_or(0, |(at, c)| at + c.len_utf8())).0
}

/// Whether an `@` between `previous` and `text` may start a mention, unlike that of an email, a package or a price.
pub(super) fn may_be_name(previous: char, text: &str) -> bool {
    let name = handle(text);
    !is_word(previous)
        && !"/._+=\\".contains(previous)
        && name.starts_with(char::is_alphanumeric)
        && name.contains(char::is_alphabetic)
        && ends_name(text.split_at(name.len()).1)
}

/// Whether `c` continues a name. East Asian scripts put no space after one.
pub(super) fn is_word(c: char) -> bool {
    c.is_alphanumeric() && c < '\u{2e80}'
}

/// Where the link `node` leads, if that is worth showing.
pub(super) fn href(node: &NodeRef) -> Option<String> {
    let href = node.attr("href").filter(|_| node.has_name("a"))?;
    let href = one_line(&href).trim().to_owned();
    (!href.is_empty() && live::is_showable(&href)).then_some(href)
}
