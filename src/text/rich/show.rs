//! Showing blocks as Markdown that reads back as blocks of the same shape.

use super::block::{Block, Kind, Piece};
use super::inline::{self, Surroundings};
use super::markdown;
use super::markers::Markers;

pub(super) fn show(blocks: &[Block], markers: &Markers) -> String {
    let mut page = Page {
        markers,
        out: String::new(),
        indent: String::new(),
    };
    page.blocks(blocks, Surroundings::Paragraph);
    page.out
}

struct Page<'a> {
    markers: &'a Markers,
    out: String,
    /// What the enclosing quotes and items put before each line.
    indent: String,
}

impl Page<'_> {
    /// Goes on with the current line, and indents those after it.
    fn write(&mut self, text: &str) {
        let mut lines = text.split('\n');
        self.out.extend(lines.next());
        for line in lines {
            if self.out.ends_with(&self.indent) && self.line_is_empty() {
                self.out.truncate(self.out.trim_end_matches(' ').len());
            }
            self.out.extend(["\n", &self.indent, line]);
        }
    }

    fn line_is_empty(&self) -> bool {
        self.out
            .strip_suffix(&self.indent)
            .is_some_and(|rest| rest.is_empty() || rest.ends_with('\n'))
    }

    fn indented(&mut self, by: &str, write: impl FnOnce(&mut Self)) {
        self.indent.push_str(by);
        write(self);
        self.indent.truncate(self.indent.len() - by.len());
    }

    /// `place` is that of the first block, if it is a paragraph.
    fn blocks(&mut self, blocks: &[Block], place: Surroundings) {
        let mut previous: Option<&Block> = None;
        let mut alternate = false;
        for block in blocks {
            if let Some(previous) = previous {
                let hangs = place != Surroundings::Paragraph && previous.kind == Kind::Paragraph;
                self.write(if hangs && interrupts(block) {
                    "\n"
                } else {
                    "\n\n"
                });
            }
            // Only another bullet keeps two lists of one kind apart.
            alternate =
                !alternate && previous.is_some_and(|previous| previous.kind.is_like(&block.kind));
            if previous.is_some_and(|previous| previous.kind.is_list()) && is_indented(block) {
                // Its blanks would make it part of the list's last item.
                let text = inline::show(&block.spans, Surroundings::Paragraph, self.markers);
                self.write(&markdown::with_indent_as_entity(&text));
                previous = Some(block);
                continue;
            }
            self.block(
                block,
                previous.map_or(place, |_| Surroundings::Paragraph),
                alternate,
            );
            previous = Some(block);
        }
    }

    fn block(&mut self, block: &Block, place: Surroundings, alternate: bool) {
        let markers = self.markers;
        let spans = |place| inline::show(&block.spans, place, markers);
        match &block.kind {
            Kind::Paragraph => self.write(&spans(place)),
            Kind::Heading(rank) => {
                self.write(&format!(
                    "{} {}",
                    "#".repeat((*rank).into()),
                    spans(Surroundings::Heading)
                ));
            }
            Kind::Code { language, text } => {
                let fence = inline::fence(text, 3);
                self.write(&format!("{fence}{language}\n{text}\n{fence}"));
            }
            Kind::Rule => self.write("---"),
            Kind::Quote | Kind::Callout => self.indented("> ", |page| {
                page.write(if block.kind == Kind::Callout {
                    "> [!NOTE]\n"
                } else {
                    "> "
                });
                page.blocks(&block.children, Surroundings::Paragraph);
            }),
            Kind::Bullets | Kind::Numbers { .. } | Kind::Tasks => {
                for (index, item) in block.children.iter().enumerate() {
                    let bullet = match block.kind {
                        Kind::Numbers { start } => {
                            format!("{}{}", start + index, if alternate { ')' } else { '.' })
                        }
                        _ => if alternate { "+" } else { "-" }.into(),
                    };
                    self.write(if index == 0 { "" } else { "\n" });
                    self.write(&bullet);
                    self.indented(&" ".repeat(bullet.len() + 1), |page| page.item(item));
                }
            }
            Kind::Table => self.table(block),
            Kind::Item | Kind::Task { .. } | Kind::Row | Kind::Cell { .. } => {}
        }
    }

    fn item(&mut self, item: &Block) {
        let (tick, place) = match item.kind {
            Kind::Task { done } => (if done { " [x]" } else { " [ ]" }, Surroundings::Task),
            _ => ("", Surroundings::Item),
        };
        self.write(tick);
        self.write(match item.children.first() {
            None => "",
            Some(first) if first.kind == Kind::Paragraph => " ",
            Some(first) if place == Surroundings::Item || interrupts(first) => "\n",
            Some(_) => "\n\n",
        });
        self.blocks(&item.children, place);
    }

    fn table(&mut self, table: &Block) {
        for (index, row) in table.children.iter().enumerate() {
            self.write(if index == 0 { "|" } else { "\n|" });
            for cell in &row.children {
                self.write(&format!(
                    " {} |",
                    inline::show(&cell.spans, Surroundings::Cell, self.markers)
                ));
            }
            if index == 0 {
                self.write(&format!("\n|{}", " --- |".repeat(row.children.len())));
            }
        }
    }
}

fn is_indented(block: &Block) -> bool {
    block
        .spans
        .first()
        .is_some_and(|span| matches!(span.piece, Piece::Indent(_)))
}

/// Whether `block` is a list that Markdown lets start right under a line of text.
fn interrupts(block: &Block) -> bool {
    let first = block
        .children
        .first()
        .and_then(|item| item.children.first());
    match block.kind {
        Kind::Tasks => true,
        Kind::Bullets | Kind::Numbers { start: 1 } => {
            first.is_some_and(|first| first.kind == Kind::Paragraph)
        }
        _ => false,
    }
}
