//! Reading parsed HTML into blocks that know which nodes they came from.
//!
//! What has nothing to show, such as an empty paragraph or an unknown wrapper, gives no block.
//! A write therefore leaves it where it is.

use std::cell::Cell;
use std::collections::HashSet;

use dom_query::{Document, NodeId, NodeRef};

use super::block::{Block, Kind, MAX_LEVELS, Mark, Origin, Piece, Span, tidy};
use super::markers::{self, Markers};
use super::{TextError, cell, dom, regular};
use crate::text::printable;

/// Markdown numbers a list with nine digits at most.
const MAX_START: usize = 900_000_000;

const MAX_MARKS: usize = 12;

type Blocks = Result<Vec<Block>, TextError>;

pub(super) fn read(document: &Document, markers: &Markers) -> Blocks {
    regular::regularize(document);
    let root = document.html_root();
    let mut holders = HashSet::new();
    for node in dom::elements(&root) {
        if dom::is_block(&dom::name(&node)) {
            let mut next = Some(node);
            while let Some(node) = next.filter(|node| holders.insert(node.id)) {
                next = node.parent();
            }
        }
    }
    Reader {
        markers,
        holders,
        cells: Cell::new(0),
    }
    .blocks(&root.children(), 0)
}

struct Reader<'a> {
    markers: &'a Markers,
    /// Block elements, and every element around one.
    holders: HashSet<NodeId>,
    cells: Cell<usize>,
}

impl Reader<'_> {
    fn blocks(&self, nodes: &[NodeRef], level: usize) -> Blocks {
        if level > MAX_LEVELS {
            return Err(TextError::TooDeep);
        }
        let alone =
            |node: &NodeRef| self.holders.contains(&node.id) || markers::is_image(&dom::name(node));
        let mut blocks = Vec::new();
        for run in nodes.chunk_by(|a, b| !alone(a) && !alone(b)) {
            match run {
                [node] if alone(node) => blocks.extend(self.element(node, level)?),
                _ => {
                    let ids = run.iter().filter(|node| !is_tick(node)).map(|node| node.id);
                    blocks.extend(self.leaf(Kind::Paragraph, run, Origin::Loose(ids.collect())));
                }
            }
        }
        Ok(blocks)
    }

    fn element(&self, node: &NodeRef, level: usize) -> Blocks {
        let (name, children) = (dom::name(node), node.children());
        let (origin, whole) = (Origin::Element(node.id), Origin::Whole(node.id));
        let parent = |kind| -> Result<_, TextError> {
            let blocks = self.blocks(&children, level + 1)?;
            Ok(Some(
                Block::parent(kind, blocks).at(Origin::Element(node.id)),
            ))
        };
        let block = match &*name {
            "p" if level == 0 => {
                let spans = self.spans_in(
                    &children,
                    Line {
                        keeps_indents: true,
                        ..Line::default()
                    },
                );
                (!spans.is_empty()).then(|| Block::leaf(Kind::Paragraph, spans).at(origin))
            }
            "p" => self.leaf(Kind::Paragraph, &children, origin),
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                let rank = name.trim_start_matches('h').parse().unwrap_or(1);
                self.leaf(Kind::Heading(rank), &children, origin)
            }
            "pre" => self.code(node),
            "blockquote" => parent(Kind::Quote)?,
            "div" if dom::has(node, "data-block-type", "callout-component") => {
                parent(Kind::Callout)?
            }
            "hr" => Some(Block::leaf(Kind::Rule, Vec::new()).at(whole)),
            "div"
                if dom::has(node, "data-type", "horizontalRule")
                    && self.spans(&children).is_empty() =>
            {
                Some(Block::leaf(Kind::Rule, Vec::new()).at(whole))
            }
            "ul" | "ol" => self.list(node, level)?,
            "table" => self.table(node, level)?,
            name if markers::is_image(name) => self.leaf(Kind::Paragraph, &[*node], whole),
            _ => return self.blocks(&children, level),
        };
        Ok(block.into_iter().collect())
    }

    fn leaf(&self, kind: Kind, nodes: &[NodeRef], origin: Origin) -> Option<Block> {
        let mut spans = self.spans(nodes);
        if kind != Kind::Paragraph {
            for span in spans.iter_mut().filter(|span| span.piece == Piece::Break) {
                span.piece = Piece::Text(" ".into());
            }
        }
        (!spans.is_empty()).then(|| Block::leaf(kind, spans).at(origin))
    }

    fn code(&self, pre: &NodeRef) -> Option<Block> {
        let inner = dom::elements(pre);
        if inner.iter().any(|node| self.markers.piece(node).is_some()) {
            return self.leaf(Kind::Paragraph, &[*pre], Origin::Whole(pre.id));
        }
        let language = inner.iter().take(1).chain([pre]).find_map(|node| {
            let classes = node.attr_or("class", "");
            let class = classes
                .split(' ')
                .find_map(|class| class.strip_prefix("language-"));
            class
                .map(String::from)
                .or(node.attr("language").map(String::from))
        });
        let mut text = String::new();
        for node in pre.descendants_it() {
            if node.is_text() {
                text.push_str(&node.text());
            } else if node.has_name("br") {
                text.push('\n');
            }
        }
        // Each parser that a `<pre>` passes through drops a line break at its start.
        let text = printable(&text).trim_start_matches('\n').into();
        let kind = Kind::code(&language.unwrap_or_default(), text);
        Some(Block::leaf(kind, Vec::new()).at(Origin::Whole(pre.id)))
    }

    fn list(&self, list: &NodeRef, level: usize) -> Result<Option<Block>, TextError> {
        let mut origin = Origin::Element(list.id);
        let mut items: Vec<Block> = Vec::new();
        let has_tasks = list
            .children_it(false)
            .any(|item| item.has_name("li") && ticked(&item).is_some());
        let first_kind = if has_tasks {
            Kind::Task { done: false }
        } else {
            Kind::Item
        };
        for run in list
            .children()
            .chunk_by(|a, b| !a.has_name("li") && !b.has_name("li"))
        {
            if let [item] = run
                && item.has_name("li")
            {
                let kind = ticked(item).map_or(Kind::Item, |done| Kind::Task { done });
                let blocks = self.blocks(&item.children(), level + 2)?;
                items.push(Block::parent(kind, blocks).at(Origin::Element(item.id)));
                continue;
            }
            // Other editors put a sublist beside its item, not inside it.
            let stray = self.blocks(run, level + 2)?;
            if !stray.is_empty() {
                origin = Origin::Whole(list.id);
                match items.last_mut() {
                    Some(item) => item.children.extend(stray),
                    None => items.push(Block::parent(first_kind.clone(), stray)),
                }
            }
        }
        let kind = if has_tasks {
            Kind::Tasks
        } else if list.has_name("ol") {
            let start = list.attr_or("start", "1").parse().unwrap_or(1);
            Kind::Numbers {
                start: MAX_START.min(start),
            }
        } else {
            Kind::Bullets
        };
        Ok((!items.is_empty()).then(|| Block::parent(kind, items).at(origin)))
    }

    /// The table, with an empty cell in each place that a merged cell covers.
    fn table(&self, table: &NodeRef, level: usize) -> Result<Option<Block>, TextError> {
        let sections = table.children();
        let mut rows = Vec::new();
        // For each column, the first row that no cell above reaches into.
        let mut free_from: Vec<usize> = Vec::new();
        for row in sections
            .iter()
            .flat_map(NodeRef::children)
            .filter(|node| node.has_name("tr"))
        {
            let mut cells = Vec::new();
            for cell in row
                .children_it(false)
                .filter(|c| matches!(&*dom::name(c), "td" | "th"))
            {
                while free_from
                    .get(cells.len())
                    .is_some_and(|free| *free > rows.len())
                {
                    cells.push(self.cell(Vec::new())?);
                }
                let (first, content) = (cells.len(), cell.children());
                cells.push(Block {
                    children: self.blocks(&content, level + 3)?,
                    origin: Origin::Element(cell.id),
                    ..self.cell(self.spans(&content))?
                });
                for _ in 1..extent(&cell, "colspan") {
                    cells.push(self.cell(Vec::new())?);
                }
                free_from.resize(free_from.len().max(cells.len()), 0);
                let covered = free_from.get_mut(first..cells.len()).unwrap_or_default();
                covered.fill(rows.len() + extent(&cell, "rowspan"));
            }
            rows.push(Block::parent(Kind::Row, cells).at(Origin::Element(row.id)));
        }
        for row in &mut rows {
            while row.children.len() < free_from.len() {
                row.children.push(self.cell(Vec::new())?);
            }
        }
        let table = Block::parent(Kind::Table, rows).at(Origin::Element(table.id));
        Ok((!free_from.is_empty()).then_some(table))
    }

    fn cell(&self, spans: Vec<Span>) -> Result<Block, TextError> {
        self.cells.set(self.cells.get() + 1);
        if self.cells.get() > dom::MAX_NODES {
            return Err(dom::TOO_MANY);
        }
        Ok(Block::leaf(Kind::Cell { header: false }, spans))
    }

    fn spans(&self, nodes: &[NodeRef]) -> Vec<Span> {
        self.spans_in(nodes, Line::default())
    }

    fn spans_in(&self, nodes: &[NodeRef], mut line: Line) -> Vec<Span> {
        for node in nodes {
            self.inline(node, &[], &mut line);
        }
        tidy(line.spans)
    }

    fn inline(&self, node: &NodeRef, marks: &[Mark], line: &mut Line) {
        if node.is_text() {
            return line.text(&node.text(), marks, node);
        }
        let name = dom::name(node);
        if dom::is_hidden(&name) {
            return;
        }
        if dom::is_block(&name) {
            line.end();
        }
        match &*name {
            "br" => line.spans.push(Span::new(Piece::Break, marks)),
            "li" => line.bullet(ticked(node)),
            _ => line.spans.extend(
                self.markers
                    .piece(node)
                    .map(|piece| Span::new(piece, marks)),
            ),
        }
        let mark = mark(node).filter(|mark| !mark.is_style() || marks.len() < MAX_MARKS);
        let added = mark.map(|mark| mark.added_to(marks));
        for child in node.children_it(false) {
            self.inline(&child, added.as_deref().unwrap_or(marks), line);
        }
        if dom::is_block(&name) {
            line.end();
        }
    }
}

/// Spans being collected. A block among them, as in a table cell, gets a line of its own.
#[derive(Default)]
struct Line {
    spans: Vec<Span>,
    /// The number of spans when a line last began.
    start: usize,
    keeps_indents: bool,
}

impl Line {
    fn end(&mut self) {
        let line = self.spans.get(self.start..).unwrap_or_default();
        if !line.iter().all(Span::is_blank) {
            self.spans.push(Span::new(Piece::Break, &[]));
        }
        self.start = self.spans.len();
    }

    fn bullet(&mut self, ticked: Option<bool>) {
        self.spans.push(Span::text(cell::bullet(ticked), &[]));
        self.start = self.spans.len();
    }

    fn text(&mut self, text: &str, marks: &[Mark], node: &NodeRef) {
        // Shown first, a byte order mark would be dropped from the text that comes back.
        let text = printable(text).replace('\u{feff}', "");
        let starts_line = self
            .spans
            .last()
            .is_none_or(|last| last.piece == Piece::Break);
        if self.keeps_indents && starts_line && !marks.contains(&Mark::Code) {
            // Blanks before a line break only lay out the HTML.
            let first_line = text.split('\n').next().unwrap_or_default();
            let is_layout = first_line != text && first_line.trim().is_empty();
            self.spans
                .extend(Span::indent(first_line, marks).filter(|_| !is_layout));
        }
        let in_pre = || node.ancestors_it(Some(3)).any(|node| node.has_name("pre"));
        let gap = if text.contains('\n') && in_pre() {
            Piece::Break
        } else {
            Piece::Text(" ".into())
        };
        let mut lines = text.split('\n').peekable();
        let mut first = true;
        while let Some(mut line) = lines.next() {
            let last = lines.peek().is_none();
            if !first {
                line = line.trim_start();
                if line.is_empty() && !last {
                    continue;
                }
                self.spans.push(Span::new(gap.clone(), marks));
            }
            self.spans
                .push(Span::text(if last { line } else { line.trim_end() }, marks));
            first = false;
        }
    }
}

/// The `colspan` or `rowspan` of a cell.
pub(super) fn extent(cell: &NodeRef, name: &str) -> usize {
    cell.attr_or(name, "1").parse().unwrap_or(1).clamp(1, 1000)
}

fn mark(node: &NodeRef) -> Option<Mark> {
    match &*dom::name(node) {
        "strong" | "b" => Some(Mark::Bold),
        "em" | "i" => Some(Mark::Italic),
        "s" | "del" | "strike" => Some(Mark::Strike),
        "code" => Some(Mark::Code),
        "a" => markers::href(node).map(|href| Mark::Link(href.into())),
        "span" if node.attrs().is_empty() => None,
        "span" | "u" | "ins" | "mark" | "sub" | "sup" | "kbd" | "small" | "abbr" => {
            Some(Mark::Style(node.id))
        }
        _ => None,
    }
}

/// Whether `node` is a checkbox, or the label that the editor puts around one.
fn is_tick(node: &NodeRef) -> bool {
    let is_box = |node: &NodeRef| node.has_name("input") && dom::has(node, "type", "checkbox");
    is_box(node)
        || node.has_name("label")
            && node
                .first_element_child()
                .is_some_and(|first| is_box(&first))
            && node.text().trim().is_empty()
            && node.descendants_it().nth(2).is_none()
}

/// The checkbox that starts a list item.
pub(super) fn checkbox<'a>(item: &NodeRef<'a>) -> Option<NodeRef<'a>> {
    let first = item.first_element_child().filter(is_tick)?;
    Some(first.first_element_child().unwrap_or(first))
}

/// Whether a list item is ticked, if it is a task.
pub(super) fn ticked(item: &NodeRef) -> Option<bool> {
    match item.attr("data-checked") {
        Some(value) => Some(matches!(&*value, "true" | "")),
        None if dom::has(item, "data-type", "taskItem") && checkbox(item).is_none() => Some(false),
        None => checkbox(item).map(|input| input.has_attr("checked")),
    }
}
