//! Parsing HTML within limits, and what its elements mean for layout.
//!
//! The standard algorithm is quadratic in open elements and in the attributes of a tag, so the
//! limits apply while it runs.

use std::cell::Cell;

use dom_query::{Document, NodeId, NodeRef};
use html5ever::tokenizer::{
    BufferQueue, Token, TokenSink, TokenSinkResult, Tokenizer, TokenizerOpts,
};
use html5ever::tree_builder::{Tracer, TreeBuilder, TreeBuilderOpts, create_element};
use html5ever::{QualName, TokenizerResult, local_name, ns};

use super::TextError;

pub(super) const MAX_BYTES: usize = 2 << 20;
pub(super) const TOO_LONG: TextError = TextError::TooLarge("2 MB");
pub(super) const MAX_NODES: usize = 200_000;
pub(super) const TOO_MANY: TextError = TextError::TooLarge("200,000 pieces of markup");
const MAX_DEPTH: usize = 256;
const MAX_TAG_WORDS: usize = 4_000;
const CHUNK_BYTES: usize = 512;

/// Passes tokens on, counting how many attributes the one being read may have.
struct Watched<S> {
    sink: S,
    /// Before each attribute there is a blank, or else a parse error.
    tag_words: Cell<usize>,
}

impl<S: TokenSink> TokenSink for Watched<S> {
    type Handle = S::Handle;

    fn process_token(&self, token: Token, line: u64) -> TokenSinkResult<S::Handle> {
        if matches!(token, Token::ParseError(_)) {
            self.tag_words.update(|words| words + 1);
            return TokenSinkResult::Continue;
        }
        self.tag_words.set(0);
        self.sink.process_token(token, line)
    }

    fn end(&self) {
        self.sink.end();
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&self) -> bool {
        self.sink
            .adjusted_current_node_present_but_not_in_html_namespace()
    }
}

/// Feeds `html` to `sink` a little at a time, calling `check` in between.
pub(super) fn tokenize<S: TokenSink>(
    html: &str,
    sink: S,
    mut check: impl FnMut(&S) -> Result<(), TextError>,
) -> Result<S, TextError> {
    if html.len() > MAX_BYTES {
        return Err(TOO_LONG);
    }
    let tag_words = Cell::new(0);
    // It would look for a byte order mark at the start of every chunk.
    let options = TokenizerOpts {
        discard_bom: false,
        ..Default::default()
    };
    let tokenizer = Tokenizer::new(Watched { sink, tag_words }, options);
    let queue = BufferQueue::default();
    let mut rest = html;
    while !rest.is_empty() {
        let (chunk, tail) = rest.split_at(rest.floor_char_boundary(CHUNK_BYTES));
        rest = tail;
        queue.push_back(chunk.into());
        while !matches!(tokenizer.feed(&queue), TokenizerResult::Done) {}
        let blanks = chunk.bytes().filter(u8::is_ascii_whitespace).count();
        tokenizer.sink.tag_words.update(|words| words + blanks);
        if tokenizer.sink.tag_words.get() > MAX_TAG_WORDS {
            return Err(TextError::TooLarge("4,000 words in one tag"));
        }
        check(&tokenizer.sink.sink)?;
    }
    tokenizer.end();
    Ok(tokenizer.sink.sink)
}

/// The elements that the parser holds open. It holds a formatting element twice.
struct Held<'a> {
    document: &'a Document,
    elements: Cell<usize>,
    /// The parser may copy or compare these for each new node.
    inline_attributes: Cell<usize>,
}

impl Tracer for Held<'_> {
    type Handle = NodeId;

    fn trace_handle(&self, id: &NodeId) {
        self.elements.update(|count| count + 1);
        if let Some(element) = NodeRef::new(*id, &self.document.tree).element_ref()
            && !is_block(&element.name.local)
        {
            self.inline_attributes
                .update(|count| count + element.attrs.len());
        }
    }
}

/// The work that parsing has taken so far.
#[derive(Default)]
struct Work {
    nodes: usize,
    attributes: usize,
}

impl Work {
    fn check(&mut self, builder: &TreeBuilder<NodeId, Document>) -> Result<(), TextError> {
        let document = &builder.sink;
        document.errors.borrow_mut().clear();
        // The attributes of every `<html>` tag pile up there.
        document.html_root().remove_all_attrs();
        let held = Held {
            document,
            elements: Cell::new(0),
            inline_attributes: Cell::new(0),
        };
        builder.trace_handles(&held);
        let (nodes, attributes) = (document.tree.len(), held.inline_attributes.get());
        self.attributes += attributes * (nodes - self.nodes);
        self.nodes = nodes;
        if held.elements.get() > 2 * MAX_DEPTH + 8 {
            Err(TextError::TooDeep)
        } else if nodes > MAX_NODES || attributes > MAX_TAG_WORDS || self.attributes > MAX_BYTES {
            Err(TOO_MANY)
        } else {
            Ok(())
        }
    }
}

/// `html` as a tree under `html_root`, without the wrappers that Plane puts around it.
pub(super) fn parse(html: &str) -> Result<Document, TextError> {
    let sink = Document::fragment_sink();
    let body = QualName::new(None, ns!(html), local_name!("body"));
    let body = create_element(&sink, body, Vec::new());
    let options = TreeBuilderOpts {
        scripting_enabled: false,
        ..Default::default()
    };
    let builder = TreeBuilder::new_for_fragment(sink, body, None, options);
    let mut work = Work::default();
    let document = tokenize(html, builder, |builder| work.check(builder))?.sink;
    measure(document.html_root(), 0, &mut 0)?;
    unwrap(document.html_root());
    Ok(document)
}

/// The parser repeats an unclosed element in each later paragraph, so a tree can outgrow its source.
fn measure(node: NodeRef, depth: usize, bytes: &mut usize) -> Result<(), TextError> {
    if let Some(element) = node.element_ref() {
        let sizes = element
            .attrs
            .iter()
            .map(|a| a.name.local.len() + a.value.len());
        *bytes += sizes.sum::<usize>();
    }
    match (depth > MAX_DEPTH, *bytes > MAX_BYTES) {
        (true, _) => Err(TextError::TooDeep),
        (_, true) => Err(TOO_LONG),
        _ => node
            .children_it(false)
            .try_for_each(|child| measure(child, depth + 1, bytes)),
    }
}

fn unwrap(root: NodeRef) {
    loop {
        let mut content = root.children().into_iter().filter(|node| !is_space(node));
        let (Some(only), None) = (content.next(), content.next()) else {
            return;
        };
        if !matches!(&*name(&only), "div" | "span") || !only.attrs().is_empty() {
            return;
        }
        root.remove_children();
        for child in only.children() {
            root.append_child(&child);
        }
    }
}

pub(super) fn is_space(node: &NodeRef) -> bool {
    node.is_text() && node.text().trim().is_empty()
}

/// The tag name, which is empty for text and comments.
pub(super) fn name(node: &NodeRef) -> html5ever::LocalName {
    node.qual_name_ref()
        .map(|name| name.local.clone())
        .unwrap_or_default()
}

pub(super) fn has(node: &NodeRef, attribute: &str, value: &str) -> bool {
    node.attr(attribute).is_some_and(|found| &*found == value)
}

/// Whether an element of this name holds nothing for a reader.
pub(super) fn is_hidden(name: &str) -> bool {
    matches!(name, "script" | "style" | "template" | "title")
}

/// Whether an element of this name starts a new line.
#[rustfmt::skip]
pub(super) fn is_block(name: &str) -> bool {
    matches!(
        name,
        "p" | "div" | "li" | "ul" | "ol" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "pre" | "hr"
            | "blockquote" | "table" | "thead" | "tbody" | "tfoot" | "tr" | "td" | "th" | "caption"
            | "dl" | "dt" | "dd" | "details" | "summary" | "figure" | "figcaption" | "section"
            | "article" | "aside" | "header" | "footer" | "nav" | "main" | "address" | "center"
    )
}

/// The elements below `node` that a reader can see, in order.
pub(super) fn elements<'a>(node: &NodeRef<'a>) -> Vec<NodeRef<'a>> {
    visible(node.children_it(true).collect())
        .filter(NodeRef::is_element)
        .collect()
}

/// The text nodes that a reader can see, in `node` or below it, in order.
pub(super) fn texts<'a>(node: &NodeRef<'a>) -> Vec<NodeRef<'a>> {
    visible(vec![*node]).filter(NodeRef::is_text).collect()
}

/// The nodes of `pending`, from its end, each followed by those below it.
fn visible<'a>(mut pending: Vec<NodeRef<'a>>) -> impl Iterator<Item = NodeRef<'a>> {
    std::iter::from_fn(move || {
        let node = std::iter::from_fn(|| pending.pop()).find(|node| !is_hidden(&name(node)))?;
        pending.extend(node.children_it(true));
        Some(node)
    })
}
