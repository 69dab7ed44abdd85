//! Reading Markdown into blocks. Raw HTML in it is text.

use std::collections::HashSet;
use std::ops::Range;

use comrak::nodes::{ListType, NodeValue};
use comrak::{Arena, Node, Options};

use super::block::{Block, Kind, MAX_LEVELS, Mark, Piece, Span, lists, tidy};
use super::markers::{ESCAPED, Markers};
use super::{TextError, dom, live};
use crate::text::{one_line, printable};

type Blocks = Result<Vec<Block>, TextError>;

fn parse<'a>(arena: &'a Arena<'a>, text: &str) -> Result<Node<'a>, TextError> {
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
    Ok(comrak::parse_document(arena, text, &options))
}

/// The lines, from 0, of each outermost block of `text`.
pub(super) fn outline(text: &str) -> Result<Vec<Range<usize>>, TextError> {
    let arena = Arena::new();
    Ok(parse(&arena, text)?.children().map(lines_of).collect())
}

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

fn lines_of(node: Node) -> Range<usize> {
    let place = node.data().sourcepos;
    place.start.line.saturating_sub(1)..place.end.line
}

pub(super) fn read(text: &str, markers: &Markers) -> Blocks {
    let arena = Arena::new();
    let mut root = parse(&arena, text)?;
    let lines: Vec<_> = text.lines().collect();
    let prose = false_definitions(root, markers);
    if !prose.is_empty() {
        let escape = |(number, line): (usize, &&str)| match prose.contains(&number) {
            true => line.replacen("]:", "]\\:", 1) + "\n",
            false => format!("{line}\n"),
        };
        root = parse(
            &arena,
            &lines.iter().enumerate().map(escape).collect::<String>(),
        )?;
    }
    Reader { markers, lines }.blocks(root, 0)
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
                let url = (!is_marker && markers.allows_link(&definition.url))
                    .then(|| definition.url.clone());
                defined.push((url, lines_of(node)));
            }
            _ => {}
        }
    }
    defined.retain(|(url, _)| !url.as_ref().is_some_and(|url| used.contains(url)));
    defined.into_iter().flat_map(|(_, lines)| lines).collect()
}

struct Reader<'a> {
    markers: &'a Markers,
    lines: Vec<&'a str>,
}

impl Reader<'_> {
    fn blocks(&self, parent: Node, level: usize) -> Blocks {
        if level > MAX_LEVELS {
            return Err(TextError::TooDeep);
        }
        let mut blocks = Vec::new();
        for node in parent.children() {
            let children = || self.blocks(node, level + 1);
            let leaf = |kind| self.spans(node).map(|spans| Block::leaf(kind, spans));
            let block = match &node.data().value {
                NodeValue::Paragraph => leaf(Kind::Paragraph)?,
                NodeValue::Heading(heading) => leaf(Kind::Heading(heading.level))?,
                NodeValue::HtmlBlock(html) => self.literal(&html.literal),
                NodeValue::CodeBlock(code) => {
                    let text = code.literal.strip_suffix('\n').unwrap_or(&code.literal);
                    Block::leaf(Kind::code(&code.info, text.into()), Vec::new())
                }
                NodeValue::ThematicBreak(_) => Block::leaf(Kind::Rule, Vec::new()),
                NodeValue::BlockQuote => Block::parent(Kind::Quote, children()?),
                NodeValue::Alert(alert) => {
                    let title = alert.title.iter().map(|title| self.literal(title));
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
                NodeValue::Table(_) => Block::parent(Kind::Table, self.blocks(node, level)?),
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

    fn literal(&self, text: &str) -> Block {
        let mut spans = Vec::new();
        for line in printable(text).lines() {
            self.markers.resolve(line, &[], &mut spans);
            spans.push(Span::new(Piece::Break, &[]));
        }
        Block::leaf(Kind::Paragraph, tidy(spans))
    }

    fn spans(&self, node: Node) -> Result<Vec<Span>, TextError> {
        let mut spans = Vec::new();
        let in_cell = matches!(node.data().value, NodeValue::TableCell);
        self.inlines(node, &[], in_cell, 0, &mut spans)?;
        Ok(tidy(spans))
    }

    fn inlines(
        &self,
        parent: Node,
        marks: &[Mark],
        in_cell: bool,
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
            let is_break = |html: &str| in_cell && matches!(html, "<br>" | "<br/>" | "<br />");
            match value {
                NodeValue::Text(fragment) => text.push_str(&flat(fragment)),
                NodeValue::HtmlInline(html) if !is_break(html) => text.push_str(&flat(html)),
                // A bare email address stays text, since it may be part of a mention.
                NodeValue::Link(link) if link.url.starts_with("mailto:") && is_bare(node) => {
                    text.push_str(&text_of(node));
                }
                NodeValue::EscapedTag(tag) => text.push_str(tag),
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
                        self.inlines(node, &marks, in_cell, level + 1, spans)
                    };
                    match value {
                        NodeValue::Strong(_) => within(Some(Mark::Bold))?,
                        NodeValue::Emph(_) => within(Some(Mark::Italic))?,
                        NodeValue::Strikethrough(_) => within(Some(Mark::Strike))?,
                        NodeValue::Image(image) if is_web(&image.url) => {
                            let (url, alt) = (one_line(&image.url).into(), text_of(node));
                            spans.push(Span::new(Piece::NewImage { url, alt }, marks));
                        }
                        NodeValue::Link(link) | NodeValue::Image(link) => {
                            let url = one_line(&link.url);
                            let allowed = self.markers.allows_link(&url);
                            within(allowed.then(|| Mark::Link(url.as_ref().into())))?;
                            spans.extend(address(node, &url, allowed, marks));
                        }
                        NodeValue::Code(code) => {
                            spans.push(Span::text(&*code.literal, &Mark::Code.added_to(marks)));
                        }
                        NodeValue::SoftBreak | NodeValue::LineBreak | NodeValue::HtmlInline(_) => {
                            spans.push(Span::new(Piece::Break, marks));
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
fn is_bare(link: Node) -> bool {
    let start = |node: Node| node.data().sourcepos.start;
    link.first_child()
        .is_some_and(|text| start(text) == start(link))
}

fn is_web(url: &str) -> bool {
    live::is_writable(url) && live::scheme(url).is_some_and(|scheme| scheme.starts_with("http"))
}

/// An entity such as `&#27;` can bring back the characters that were removed from the input.
fn flat(text: &str) -> String {
    printable(text).replace('\n', " ")
}

fn text_of(node: Node) -> String {
    let text = |node: Node| match &node.data().value {
        NodeValue::Text(text) => flat(text),
        NodeValue::Code(code) => flat(&code.literal),
        _ => String::new(),
    };
    node.descendants().map(text).collect()
}
