//! Showing the spans of one block as Markdown, with as few backslashes as will do.
//!
//! Whether `*`, `_` or `<` means anything depends on all that is around it. So each spelling is
//! read back, plainest first, until one gives the same spans.

use super::block::{Block, Event, Kind, Mark, Piece, Span, nest, tidy};
use super::markdown;
use super::markers::{Markers, is_word, may_be_name};

/// Where spans stand, which decides what they can be mistaken for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Surroundings {
    Paragraph,
    Heading,
    Item,
    Task,
    Cell,
}

#[derive(Clone, Copy, PartialEq)]
enum Escapes {
    None,
    /// Only those that keep `@name` from being a mention.
    Names,
    Likely,
    All,
}

/// Markdown cannot put emphasis everywhere: in `**a.**b` the stars are only stars.
#[derive(Clone, Copy, PartialEq)]
enum Emphasis {
    Exact,
    WithoutEdgePunctuation,
    WithoutItalic,
    None,
}

pub(super) fn show(spans: &[Span], place: Surroundings, markers: &Markers) -> String {
    for emphasis in [
        Emphasis::Exact,
        Emphasis::WithoutEdgePunctuation,
        Emphasis::WithoutItalic,
        Emphasis::None,
    ] {
        let spans = showable(spans, emphasis);
        for escapes in [Escapes::None, Escapes::Names, Escapes::Likely, Escapes::All] {
            let text = spell(&spans, place, escapes, markers);
            if read_back(&text, place, markers).is_some_and(|read| same(&spans, &read)) {
                return text;
            }
        }
    }
    let bare = tidy(spans.iter().map(|span| Span::new(span.piece.clone(), &[])));
    spell(&bare, place, Escapes::All, markers)
}

/// `spans` with only the marks to show, and with the blanks at their edges as spans of their own.
fn showable(spans: &[Span], emphasis: Emphasis) -> Vec<Span> {
    let shown = |mark: &Mark| match emphasis {
        _ if mark.is_style() => false,
        Emphasis::WithoutItalic => *mark != Mark::Italic,
        Emphasis::None => !mark.is_emphasis(),
        _ => true,
    };
    let is_edge = |c: char| match emphasis {
        Emphasis::WithoutEdgePunctuation | Emphasis::WithoutItalic => !c.is_alphanumeric(),
        _ => c.is_whitespace(),
    };
    let mut spans = spans.to_vec();
    spans.iter_mut().for_each(|span| span.marks.retain(shown));
    let mut out = Vec::new();
    for span in tidy(spans) {
        let mut edge_marks = span.marks.clone();
        edge_marks.retain(|mark| emphasis == Emphasis::Exact || !mark.is_emphasis());
        match &span.piece {
            Piece::Text(text) if !span.is_code() && !span.marks.is_empty() => {
                let (lead, rest) =
                    text.split_at(text.len() - text.trim_start_matches(is_edge).len());
                let (core, trail) = rest.split_at(rest.trim_end_matches(is_edge).len());
                let parts = [
                    (lead, &edge_marks),
                    (core, &span.marks),
                    (trail, &edge_marks),
                ];
                let parts = parts.into_iter().filter(|(text, _)| !text.is_empty());
                out.extend(parts.map(|(text, marks)| Span::text(text, marks)));
            }
            _ => out.push(Span::new(span.piece, &edge_marks)),
        }
    }
    out
}

fn spell(spans: &[Span], place: Surroundings, escapes: Escapes, markers: &Markers) -> String {
    let mut out = String::new();
    let mut link_start = 0;
    let mut events = nest(spans).into_iter().peekable();
    while let Some(event) = events.next() {
        match event {
            Event::Open(Mark::Link(_)) => {
                if escapes != Escapes::All && out.ends_with('!') {
                    out.insert(out.len() - 1, '\\');
                }
                link_start = out.len();
                out.push('[');
            }
            Event::Close(Mark::Link(url)) => {
                if escapes != Escapes::All
                    && url.contains("://")
                    && out.get(link_start + 1..) == Some(url)
                {
                    out.replace_range(link_start..=link_start, "<");
                    out.push('>');
                } else {
                    out.push_str(&format!("]({})", destination(url, escapes)));
                }
            }
            Event::Open(mark) | Event::Close(mark) => out.push_str(match mark {
                Mark::Bold => "**",
                Mark::Italic => "*",
                Mark::Strike => "~~",
                _ => "",
            }),
            Event::Span(span) => match &span.piece {
                Piece::Text(text) if span.is_code() => out.push_str(&code(text)),
                Piece::Text(text) => escape(text, escapes, place, &mut out),
                Piece::Indent(blanks) => out.push_str(blanks),
                Piece::Break if place == Surroundings::Cell => out.push_str("<br>"),
                Piece::Break if out.ends_with('\n') => out.push_str("\\\n"),
                Piece::Break => out.push('\n'),
                Piece::Image(index) => out.push_str(&markers.image(*index)),
                Piece::Mention(person) => {
                    let touches = out.ends_with(is_word)
                        || matches!(events.peek(), Some(Event::Span(Span { piece: Piece::Text(next), .. })) if next.starts_with(is_word));
                    let braced = touches || escapes == Escapes::All;
                    out.push_str(if braced { "@{" } else { "@" });
                    let mut name = String::from("@");
                    escape(markers.name(*person), escapes, place, &mut name);
                    // An escaped `@` or `[` cannot be part of a marker, but an entity can.
                    let name = name.replace("\\@", "&#64;").replace("\\[", "&#91;");
                    out.push_str(name.split_at(1).1);
                    out.extend(braced.then_some('}'));
                }
                // The other pieces come only from new text.
                _ => {}
            },
        }
    }
    if place == Surroundings::Cell {
        out.replace('|', "\\|")
    } else {
        out
    }
}

fn escape(text: &str, escapes: Escapes, place: Surroundings, out: &mut String) {
    let mut chars = text.char_indices().peekable();
    let line_so_far = out.trim_end_matches(' ');
    let mut starts_line =
        place != Surroundings::Cell && (line_so_far.is_empty() || line_so_far.ends_with('\n'));
    while let Some((at, c)) = chars.next() {
        let next = chars.peek().map(|(_, next)| *next);
        let escaped = match (escapes, c) {
            (Escapes::None, _) => false,
            (Escapes::Names, _) => {
                c == '@' && may_be_name(out.chars().last().unwrap_or(' '), text.split_at(at + 1).1)
            }
            (_, '|') if place == Surroundings::Cell => false,
            // That would read as a Windows path.
            (_, '.') if out.ends_with(char::is_alphabetic) => false,
            (Escapes::All, _) => c.is_ascii_punctuation(),
            (_, '_') => !out.ends_with(is_word) || !next.is_some_and(is_word),
            (_, '&' | '<') => next.is_none_or(|next| !next.is_whitespace()),
            (_, '@') => !out.ends_with(is_word),
            (_, '~') => out.ends_with('~') || next.is_none_or(|next| next == '~'),
            (_, '\\' | '*' | '`' | '[' | ']') => true,
            _ => starts_line && "#>-+=|.):".contains(c),
        };
        starts_line &= c.is_ascii_digit();
        out.extend(escaped.then_some('\\'));
        out.push(c);
    }
}

fn destination(url: &str, escapes: Escapes) -> String {
    let mut out = String::new();
    for c in url.chars() {
        match c {
            '&' if escapes == Escapes::All => out.push_str("&amp;"),
            '\\' | '(' | ')' | '<' | '>' | '`' if escapes != Escapes::None => out.extend(['\\', c]),
            c => out.push(c),
        }
    }
    if url.contains(' ') {
        format!("<{out}>")
    } else {
        out
    }
}

/// A run of backticks longer than any in `text`.
pub(super) fn fence(text: &str, shortest: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(shortest.max(longest + 1))
}

fn code(text: &str) -> String {
    let fence = fence(text, 1);
    let padded = text.starts_with(' ') && text.ends_with(' ') && text.contains(|c| c != ' ');
    let pad = if padded || text.starts_with('`') || text.ends_with('`') {
        " "
    } else {
        ""
    };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// The spans that `text` gives in its place, unless it starts or spills into another block.
fn read_back(text: &str, place: Surroundings, markers: &Markers) -> Option<Vec<Span>> {
    let indented = || text.replace('\n', "\n  ");
    let (source, path): (String, &[Kind]) = match place {
        // First in a quote, it would make the quote a callout.
        Surroundings::Paragraph if text.starts_with("[!") => return None,
        Surroundings::Paragraph => (text.into(), &[Kind::Paragraph]),
        Surroundings::Heading => (format!("# {text}"), &[Kind::Heading(1)]),
        Surroundings::Item => (
            format!("- {}", indented()),
            &[Kind::Bullets, Kind::Item, Kind::Paragraph],
        ),
        Surroundings::Task => (
            format!("- [ ] {}", indented()),
            &[Kind::Tasks, Kind::Task { done: false }, Kind::Paragraph],
        ),
        Surroundings::Cell => (
            format!("| {text} |\n|-|"),
            &[Kind::Table, Kind::Row, Kind::Cell { header: true }],
        ),
    };
    // An HTML block reads as a paragraph, but takes in the lines after it.
    let guard = if matches!(place, Surroundings::Item | Surroundings::Task) {
        "\n  ***"
    } else {
        "\n***"
    };
    let mut blocks = markdown::read(&(source + guard), markers).ok()?;
    let mut spans = Vec::new();
    let mut guarded = false;
    for kind in path {
        guarded |= blocks
            .pop_if(|last| !guarded && last.kind == Kind::Rule)
            .is_some();
        let [block]: [Block; 1] = blocks.try_into().ok()?;
        if block.kind != *kind {
            return None;
        }
        (spans, blocks) = (block.spans, block.children);
    }
    guarded.then_some(spans)
}

/// Whether `read` is `meant`, apart from marks on blanks and bare addresses that became links.
fn same(meant: &[Span], read: &[Span]) -> bool {
    let mut read = atoms(read);
    let all_match = atoms(meant).all(|(c, meant)| {
        read.next().is_some_and(|(found, read)| {
            let same_piece = c == found && (c.is_some() || meant.piece == read.piece);
            let is_blank = c.map_or_else(|| meant.is_blank(), char::is_whitespace);
            let unlinked = read
                .marks
                .split_first()
                .filter(|(first, _)| first.is_link());
            same_piece
                && (is_blank
                    || meant.marks == read.marks
                    || unlinked.is_some_and(|(_, rest)| meant.marks == rest))
        })
    });
    all_match && read.next().is_none()
}

/// Each character, or `None` for a piece that is not text, with its span.
fn atoms(spans: &[Span]) -> impl Iterator<Item = (Option<char>, &Span)> {
    spans.iter().flat_map(|span| {
        let (text, other) = match &span.piece {
            Piece::Text(text) => (text.as_str(), None),
            _ => ("", Some(None)),
        };
        text.chars().map(Some).chain(other).map(move |c| (c, span))
    })
}
