//! Reading Markdown into blocks. Raw HTML in it is text.

use std::collections::HashSet;
use std::ops::Range;

use comrak::nodes::{ListType, NodeValue};
use comrak::{Arena, Node, Options};
use percent_encoding::percent_decode_str;

use super::block::{Block, Kind, MAX_LEVELS, Mark, Piece, Span, lists, tidy};
use super::literal::{mask, unmask};
use super::markers::{ESCAPED, Markers};
use super::{TextError, dom, live, plain};
use crate::text::{one_line, printable};

type Blocks = Result<Vec<Block>, TextError>;

pub(super) fn parse<'a>(arena: &'a Arena<'a>, text: &str) -> Result<Node<'a>, TextError> {
    // Each of these can become a node, which is far larger than the character.
    if text
        .bytes()
        .filter(|b| b"\n\\*_~`[<>|@&".contains(b))
        .count()
        > dom::MAX_NODES
    {
        return Err(dom::TOO_MANY);
    }
    let mut options = Options::default();
    options.extension.strikethrough = true;
    options.extension.table = true;
    options.extension.autolink = true;
    options.extension.tasklist = true;
    options.extension.alerts = true;
    options.extension.cjk_friendly_emphasis = true;
    options.parse.escaped_char_spans = true;
    options.parse.leave_link_reference_definitions = true;
    Ok(comrak::parse_document(arena, &mask(text), &options))
}

pub(super) fn lines_of(node: Node) -> Range<usize> {
    let place = node.data().sourcepos;
    place.start.line.saturating_sub(1)..place.end.line
}

/// One outermost block of a text.
pub(super) struct TopBlock {
    /// Its lines, from 0.
    pub lines: Range<usize>,
    pub source: String,
    /// What it is read as. A list that mixes tasks with other items is several blocks.
    pub blocks: Blocks,
}

pub(super) fn read(text: &str, markers: &Markers) -> Blocks {
    let mut blocks = Vec::new();
    for part in parts(text, markers)? {
        blocks.extend(part.blocks?);
    }
    Ok(blocks)
}

pub(super) fn parts(text: &str, markers: &Markers) -> Result<Vec<TopBlock>, TextError> {
    let arena = Arena::new();
    let mut root = parse(&arena, text)?;
    let lines: Vec<_> = text.lines().collect();
    let prose = false_definitions(root, markers);
    let is_indented =
        |node: &Node| matches!(&node.data().value, NodeValue::CodeBlock(code) if !code.fenced);
    let indented = root
        .children()
        .filter(|node| markers.has_indents && is_indented(node));
    let indented: HashSet<_> = indented.flat_map(lines_of).collect();
    if !prose.is_empty() || !indented.is_empty() {
        let as_prose = |(number, line): (usize, &&str)| match number {
            _ if prose.contains(&number) => line.replacen("]:", "]\\:", 1) + "\n",
            // This character starts a paragraph, and is read as a blank.
            _ if indented.contains(&number) && !line.trim().is_empty() => {
                format!("{ESCAPED}{line}\n")
            }
            _ => format!("{line}\n"),
        };
        root = parse(
            &arena,
            &lines.iter().enumerate().map(as_prose).collect::<String>(),
        )?;
    }
    let reader = Reader { markers, lines };
    let part = |node| TopBlock {
        lines: lines_of(node),
        source: reader
            .lines
            .get(lines_of(node))
            .unwrap_or_default()
            .join("\n"),
        blocks: reader.blocks([node], 0),
    };
    Ok(root.children().map(part).collect())
}

/// The blanks that can be written as an entity at the start of a line.
const INDENT_ENTITIES: [(&str, &str); 2] = [(" ", "&#32;"), ("\t", "&#9;")];

/// `text` with its first blank as an entity, which Markdown does not count as indentation.
pub(super) fn with_indent_as_entity(text: &str) -> String {
    let spelt =
        |(blank, entity): &(&str, &str)| Some(format!("{entity}{}", text.strip_prefix(blank)?));
    INDENT_ENTITIES
        .iter()
        .find_map(spelt)
        .unwrap_or_else(|| text.to_owned())
}

/// The lines like `[note]: unused` or `[image 1]: before`, which Markdown would swallow.
fn false_definitions(root: Node, markers: &Markers) -> HashSet<usize> {
    let mut used = HashSet::new();
    let mut defined = Vec::new();
    for node in root.descendants() {
        match &node.data().value {
            NodeValue::Link(link) | NodeValue::Image(link) if link.reference.is_some() => {
                used.insert(link.url.clone());
            }
            NodeValue::LinkReferenceDefinition(definition) => {
                let is_marker = markers
                    .image_at(&format!("[{}]", definition.label))
                    .is_some();
                let url = (!is_marker && markers.allows_link(&unmask(&definition.url)))
                    .then(|| definition.url.clone());
                defined.push((url, lines_of(node)));
            }
            _ => {}
        }
    }
    defined.retain(|(url, _)| !url.as_ref().is_some_and(|url| used.contains(url)));
    defined.into_iter().flat_map(|(_, lines)| lines).collect()
}

/// The kind of block that holds some spans.
#[derive(Clone, Copy, PartialEq)]
enum Container {
    /// A paragraph that is not inside another block.
    Paragraph,
    Cell,
    Other,
}

struct Reader<'a> {
    markers: &'a Markers,
    lines: Vec<&'a str>,
}

impl Reader<'_> {
    fn blocks<'n>(&self, nodes: impl IntoIterator<Item = Node<'n>>, level: usize) -> Blocks {
        if level > MAX_LEVELS {
            return Err(TextError::TooDeep);
        }
        let mut blocks = Vec::new();
        for node in nodes {
            let children = || self.blocks(node.children(), level + 1);
            let leaf = |kind| self.spans(node).map(|spans| Block::leaf(kind, spans));
            let block = match &node.data().value {
                NodeValue::Paragraph => leaf(Kind::Paragraph)?,
                NodeValue::Heading(heading) => leaf(Kind::Heading(heading.level))?,
                NodeValue::HtmlBlock(html) => self.literal(&html.literal, level),
                NodeValue::CodeBlock(code) => {
                    let text = code.literal.strip_suffix('\n').unwrap_or(&code.literal);
                    Block::leaf(Kind::code(&unmask(&code.info), unmask(text)), Vec::new())
                }
                NodeValue::ThematicBreak(_) => Block::leaf(Kind::Rule, Vec::new()),
                NodeValue::BlockQuote => Block::parent(Kind::Quote, children()?),
                NodeValue::Alert(alert) => {
                    let title = alert
                        .title
                        .iter()
                        .map(|title| self.literal(title, level + 1));
                    Block::parent(Kind::Callout, title.chain(children()?).collect())
                }
                NodeValue::List(list) => {
                    let start = (list.list_type == ListType::Ordered).then_some(list.start);
                    blocks.extend(lists(children()?, start));
                    continue;
                }
                NodeValue::Item(_) => Block::parent(Kind::Item, children()?),
                NodeValue::TaskItem(task) => Block::parent(
                    Kind::Task {
                        done: task.symbol.is_some(),
                    },
                    children()?,
                ),
                NodeValue::Table(table) if table.num_rows * table.num_columns > dom::MAX_NODES => {
                    return Err(dom::TOO_MANY);
                }
                NodeValue::Table(_) => {
                    Block::parent(Kind::Table, self.blocks(node.children(), level)?)
                }
                NodeValue::TableRow(row) => self.row(node, row.header)?,
                _ => continue,
            };
            if !block.spans.is_empty() || !matches!(block.kind, Kind::Paragraph | Kind::Heading(_))
            {
                blocks.push(block);
            }
        }
        Ok(blocks)
    }

    fn row(&self, row: Node, header: bool) -> Result<Block, TextError> {
        let cell = |cell| Ok(Block::leaf(Kind::Cell { header }, self.spans(cell)?));
        let cells = row
            .children()
            .map(cell)
            .collect::<Result<Vec<_>, TextError>>()?;
        let line = self
            .lines
            .get(lines_of(row).start)
            .copied()
            .unwrap_or_default();
        let line = line.trim_start_matches(['>', ' ', '\t']);
        let written = line.strip_prefix('|').unwrap_or(line).replace("\\|", "x");
        if !header
            && written
                .split('|')
                .skip(cells.len())
                .any(|cell| !cell.trim().is_empty())
        {
            return Err(TextError::ExtraCells(line.chars().take(80).collect()));
        }
        Ok(Block::parent(Kind::Row, cells))
    }

    fn literal(&self, text: &str, level: usize) -> Block {
        let mut spans = Vec::new();
        for line in printable(&unmask(text)).lines() {
            spans.extend(plain::spans(
                if level == 0 { line } else { line.trim_start() },
                self.markers,
            ));
            spans.push(Span::new(Piece::Break, &[]));
        }
        Block::leaf(Kind::Paragraph, tidy(spans))
    }

    fn spans(&self, node: Node) -> Result<Vec<Span>, TextError> {
        let is_outermost = node
            .parent()
            .is_some_and(|parent| parent.parent().is_none());
        let place = match node.data().value {
            NodeValue::TableCell => Container::Cell,
            NodeValue::Paragraph if is_outermost => Container::Paragraph,
            _ => Container::Other,
        };
        let mut spans = Vec::from_iter(self.indent(lines_of(node).start, place, &[]));
        self.inlines(node, &[], place, 0, &mut spans)?;
        Ok(tidy(spans))
    }

    /// The indentation of the line of this number, which Markdown itself drops.
    fn indent(&self, number: usize, place: Container, marks: &[Mark]) -> Option<Span> {
        let line = self
            .lines
            .get(number)
            .filter(|_| place == Container::Paragraph)?;
        let decoded =
            |(blank, entity): &(&str, &str)| Some(format!("{blank}{}", line.strip_prefix(entity)?));
        Span::indent(
            INDENT_ENTITIES
                .iter()
                .find_map(decoded)
                .as_deref()
                .unwrap_or(line),
            marks,
        )
    }

    fn inlines(
        &self,
        parent: Node,
        marks: &[Mark],
        place: Container,
        level: usize,
        spans: &mut Vec<Span>,
    ) -> Result<(), TextError> {
        if level > MAX_LEVELS {
            return Err(TextError::TooDeep);
        }
        // comrak gives text in fragments, and a marker can span several.
        let mut text = String::new();
        for node in parent.children() {
            let value = &node.data().value;
            let is_break = |html: &str| {
                place == Container::Cell && matches!(html, "<br>" | "<br/>" | "<br />")
            };
            match value {
                NodeValue::Text(fragment) => text.push_str(&flat(fragment)),
                NodeValue::HtmlInline(html) if !is_break(html) => text.push_str(&flat(html)),
                // A bare email address stays text, since it may be part of a mention.
                NodeValue::Link(link) if link.url.starts_with("mailto:") && is_bare(node) => {
                    text.push_str(&text_of(node));
                }
                NodeValue::EscapedTag(tag) => text.push_str(&flat(tag)),
                NodeValue::Escaped => {
                    let escaped = text_of(node);
                    text.extend(escaped.starts_with(['@', '[']).then_some(ESCAPED));
                    text.push_str(&escaped);
                }
                _ => {
                    self.markers
                        .resolve(&std::mem::take(&mut text), marks, spans);
                    let mut within = |mark: Option<Mark>| {
                        let marks = mark.map_or(marks.to_vec(), |mark| mark.added_to(marks));
                        self.inlines(node, &marks, place, level + 1, spans)
                    };
                    match value {
                        NodeValue::Strong(_) => within(Some(Mark::Bold))?,
                        NodeValue::Emph(_) => within(Some(Mark::Italic))?,
                        NodeValue::Strikethrough(_) => within(Some(Mark::Strike))?,
                        NodeValue::Image(image) if is_web(&flat(&image.url)) => {
                            let (url, alt) = (one_line(&unmask(&image.url)).into(), text_of(node));
                            spans.push(Span::new(Piece::NewImage { url, alt }, marks));
                        }
                        NodeValue::Image(image) if let Some(source) = file_source(&image.url) => {
                            spans.push(Span::new(
                                Piece::FileImage {
                                    source,
                                    alt: text_of(node),
                                },
                                marks,
                            ));
                        }
                        NodeValue::Link(link) | NodeValue::Image(link) => {
                            let url = one_line(&unmask(&link.url)).into_owned();
                            let allowed = self.markers.allows_link(&url);
                            within(allowed.then(|| Mark::Link(url.as_str().into())))?;
                            spans.extend(address(node, &url, allowed, marks));
                        }
                        NodeValue::Code(code) => {
                            spans
                                .push(Span::text(flat(&code.literal), &Mark::Code.added_to(marks)));
                        }
                        NodeValue::SoftBreak | NodeValue::LineBreak | NodeValue::HtmlInline(_) => {
                            spans.push(Span::new(Piece::Break, marks));
                            spans.extend(self.indent(lines_of(node).start + 1, place, marks));
                        }
                        _ => within(None)?,
                    }
                }
            }
        }
        self.markers.resolve(&text, marks, spans);
        Ok(())
    }
}

/// The address of `link` as text, where it would otherwise be lost.
fn address(link: Node, url: &str, allowed: bool, marks: &[Mark]) -> Option<Span> {
    match (allowed, link.first_child()) {
        (true, None) => Some(Span::text(url, &Mark::Link(url.into()).added_to(marks))),
        (true, _) => None,
        _ if url.is_empty() || live::is_payload(url) || is_bare(link) || text_of(link) == url => {
            None
        }
        _ => Some(Span::text(format!(" ({url})"), marks)),
    }
}

/// Whether `link` has no brackets around its text.
pub(super) fn is_bare(link: Node) -> bool {
    let start = |node: Node| node.data().sourcepos.start;
    link.first_child()
        .is_some_and(|text| start(text) == start(link))
}

pub(super) fn is_web(url: &str) -> bool {
    live::is_writable(url) && live::scheme(url).is_some_and(|scheme| scheme.starts_with("http"))
}

/// The path or `data:` URL that an address gives, if it gives one.
pub(super) fn file_source(url: &str) -> Option<String> {
    let url = flat(url);
    let path = match live::scheme(&url).as_deref() {
        Some("data") => return Some(url),
        Some("file") => url.split_once("://")?.1,
        // One letter is a Windows drive.
        Some(scheme) if scheme.len() > 1 => return None,
        _ if url.is_empty() || url.starts_with("//") => return None,
        _ => &url,
    };
    Some(flat(&percent_decode_str(path).decode_utf8_lossy()))
}

/// An entity such as `&#27;` can bring back the characters that were removed from the input.
fn flat(text: &str) -> String {
    printable(&unmask(text)).replace('\n', " ")
}

fn text_of(node: Node) -> String {
    let text = |node: Node| match &node.data().value {
        NodeValue::Text(text) => flat(text),
        NodeValue::Code(code) => flat(&code.literal),
        _ => String::new(),
    };
    node.descendants().map(text).collect()
}
