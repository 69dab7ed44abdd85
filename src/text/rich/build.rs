//! Making the editor's elements for new blocks.
//!
//! Text only ever becomes a text node or an attribute's value, so it cannot become markup.

use std::cell::Cell;

use dom_query::{Document, NodeId, NodeRef};
use sha2::{Digest, Sha256};

use super::block::{Block, Event, Kind, Mark, Origin, Piece, Span, nest, tidy};
use super::markers::Markers;
use super::{TextError, additions, dom};

pub(super) struct Builder<'a> {
    document: &'a Document,
    markers: &'a Markers,
    /// Bytes of attributes so far. A short marker or link reference can repeat a long one.
    spent: Cell<usize>,
    /// The mentions so far, old and new.
    mentions: Cell<usize>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(document: &'a Document, markers: &'a Markers) -> Self {
        Self {
            document,
            markers,
            spent: Cell::new(0),
            mentions: Cell::new(markers.mention_count()),
        }
    }

    /// Fails if what was built is incomplete, because it grew too large.
    pub(super) fn finish(self) -> Result<(), TextError> {
        if self.spent.get() > dom::MAX_BYTES {
            Err(dom::TOO_LONG)
        } else {
            Ok(())
        }
    }

    pub(super) fn node(&self, id: NodeId) -> NodeRef<'a> {
        NodeRef::new(id, &self.document.tree)
    }

    pub(super) fn element(&self, name: &str, attributes: &[(&str, &str)]) -> NodeRef<'a> {
        let element = self.document.tree.new_element(name);
        for (name, value) in attributes {
            self.spent.set(self.spent.get() + name.len() + value.len());
            if self.spent.get() <= dom::MAX_BYTES {
                element.set_attr(name, value);
            }
        }
        element
    }

    /// An old element without its content.
    fn copy(&self, id: NodeId) -> NodeRef<'a> {
        let old = self.node(id);
        let attributes = old.attrs();
        let attributes: Vec<_> = attributes
            .iter()
            .map(|a| (&*a.name.local, &*a.value))
            .collect();
        self.element(&dom::name(&old), &attributes)
    }

    /// The elements for `block`: one, unless an image divides it.
    pub(super) fn block(&self, block: &Block) -> Vec<NodeRef<'a>> {
        let plain = |name| self.element(name, &[]);
        let element = match &block.kind {
            Kind::Paragraph => return self.aligned("p", block),
            Kind::Heading(rank) => return self.aligned(&format!("h{rank}"), block),
            Kind::Code { language, text } => {
                let code = match language.as_str() {
                    "" => plain("code"),
                    _ => self.element("code", &[("class", &format!("language-{language}"))]),
                };
                code.append_child(&self.document.tree.new_text(text.as_str()));
                return vec![filled(plain("pre"), [code])];
            }
            Kind::Rule => plain("hr"),
            Kind::Quote => plain("blockquote"),
            Kind::Callout => self.element("div", &[("data-block-type", "callout-component")]),
            Kind::Bullets => plain("ul"),
            Kind::Numbers { start: 1 } => plain("ol"),
            Kind::Numbers { start } => self.element("ol", &[("start", &start.to_string())]),
            Kind::Tasks => self.element("ul", &[("data-type", "taskList")]),
            Kind::Item => plain("li"),
            Kind::Task { done } => {
                let item = self.element("li", &[("data-type", "taskItem")]);
                let input = self.element("input", &[("type", "checkbox")]);
                tick(&item, Some(input), *done);
                let label = filled(plain("label"), [input, plain("span")]);
                return vec![filled(
                    item,
                    [label, filled(plain("div"), self.content(block))],
                )];
            }
            Kind::Table => {
                return vec![filled(
                    plain("table"),
                    [filled(plain("tbody"), self.content(block))],
                )];
            }
            Kind::Row => plain("tr"),
            Kind::Cell { header } => plain(if *header { "th" } else { "td" }),
        };
        vec![filled(element, self.content(block))]
    }

    /// What goes inside the element for `block`. The editor wants at least a paragraph there.
    pub(super) fn content(&self, block: &Block) -> Vec<NodeRef<'a>> {
        let lines = block.spans.split(|span| span.piece == Piece::Break);
        let mut nodes: Vec<_> = lines
            .flat_map(|line| self.divided("p", &[], line))
            .collect();
        nodes.extend(block.children.iter().flat_map(|child| self.block(child)));
        if nodes.is_empty() && block.kind != Kind::Rule {
            nodes.push(self.element("p", &[]));
        }
        nodes
    }

    /// The `style` of the element that a paragraph or heading comes from, where the editor keeps its alignment.
    pub(super) fn alignment(&self, block: &Block) -> Option<String> {
        match block.origin {
            Origin::Element(id) => self.node(id).attr("style").map(String::from),
            _ => None,
        }
    }

    fn aligned(&self, name: &str, block: &Block) -> Vec<NodeRef<'a>> {
        let style = self.alignment(block);
        let attributes = Vec::from_iter(style.as_deref().map(|style| ("style", style)));
        self.divided(name, &attributes, &block.spans)
    }

    /// `spans` in elements of this name. Images stand between them, being blocks in the editor.
    fn divided(&self, name: &str, attributes: &[(&str, &str)], spans: &[Span]) -> Vec<NodeRef<'a>> {
        let runs = spans.chunk_by(|a, b| !a.is_image() && !b.is_image());
        let nodes = |run: &[Span]| match run {
            [image] if image.is_image() => self.inline(run),
            _ if run.iter().all(Span::is_blank) => Vec::new(),
            _ if run.len() == spans.len() => {
                vec![filled(self.element(name, attributes), self.inline(run))]
            }
            _ => vec![filled(
                self.element(name, attributes),
                self.inline(&tidy(run.to_vec())),
            )],
        };
        runs.flat_map(nodes).collect()
    }

    pub(super) fn inline(&self, spans: &[Span]) -> Vec<NodeRef<'a>> {
        let mut outermost = Vec::new();
        let mut open: Vec<NodeRef> = Vec::new();
        for event in nest(spans) {
            let node = match event {
                Event::Open(mark) => self.mark(mark),
                Event::Span(span) => self.piece(&span.piece),
                Event::Close(_) => {
                    open.pop();
                    continue;
                }
            };
            match open.last() {
                Some(parent) => parent.append_child(&node),
                None => outermost.push(node),
            }
            open.extend(matches!(event, Event::Open(_)).then_some(node));
        }
        outermost
    }

    fn mark(&self, mark: &Mark) -> NodeRef<'a> {
        match mark {
            Mark::Link(url) => match self.markers.link(url) {
                Some(old) => self.copy(old),
                None => self.element("a", &[("href", url)]),
            },
            Mark::Style(old) => self.copy(*old),
            Mark::Bold => self.element("strong", &[]),
            Mark::Italic => self.element("em", &[]),
            Mark::Strike => self.element("s", &[]),
            Mark::Code => self.element("code", &[]),
        }
    }

    fn piece(&self, piece: &Piece) -> NodeRef<'a> {
        match (piece, self.markers.node(piece)) {
            (_, Some(old)) => self.copy(old),
            (Piece::Text(text) | Piece::Indent(text), _) => {
                self.document.tree.new_text(text.as_str())
            }
            (Piece::NewImage { url, alt }, _) => self.element("img", &[("src", url), ("alt", alt)]),
            (Piece::Upload(index), _) => {
                let source = additions::placeholder(*index);
                self.element(
                    "image-component",
                    &[("src", &source), ("status", "uploaded")],
                )
            }
            (Piece::NewMention(user), _) => self.mention(user),
            _ => self.element("br", &[]),
        }
    }

    /// The editor gives each mention an id. This one is the same whenever the same text is written.
    fn mention(&self, user: &str) -> NodeRef<'a> {
        self.mentions.update(|count| count + 1);
        let hash = Sha256::digest(format!("{user} {}", self.mentions.get()));
        let id = uuid::Builder::from_random_bytes(hash.first_chunk().copied().unwrap_or_default());
        let id = id.into_uuid().to_string();
        self.element(
            "mention-component",
            &[
                ("id", &id),
                ("entity_identifier", user),
                ("entity_name", "user_mention"),
            ],
        )
    }
}

pub(super) fn filled<'a>(
    parent: NodeRef<'a>,
    children: impl IntoIterator<Item = NodeRef<'a>>,
) -> NodeRef<'a> {
    for child in children {
        parent.append_child(&child);
    }
    parent
}

/// The editor keeps a task's state on both its item and its checkbox.
pub(super) fn tick(item: &NodeRef, checkbox: Option<NodeRef>, done: bool) {
    item.set_attr("data-checked", &done.to_string());
    match checkbox {
        Some(input) if done => input.set_attr("checked", "checked"),
        Some(input) => input.remove_attr("checked"),
        None => {}
    }
}
