//! The tree that HTML and Markdown are both read into.

use std::rc::Rc;

use dom_query::NodeId;

/// Levels of blocks, where a list and its item are two. comrak stops nesting at 100.
pub(super) const MAX_LEVELS: usize = 64;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Paragraph,
    Heading(u8),
    Code { language: String, text: String },
    Rule,
    Quote,
    Callout,
    Bullets,
    Numbers { start: usize },
    Tasks,
    Item,
    Task { done: bool },
    Table,
    Row,
    Cell { header: bool },
}

impl Kind {
    pub(super) fn code(language: &str, text: String) -> Self {
        let plain = |c: &char| c.is_alphanumeric() || "+#-_.".contains(*c);
        let language = language.chars().take_while(plain).collect();
        Self::Code { language, text }
    }

    pub(super) fn is_list(&self) -> bool {
        matches!(self, Self::Bullets | Self::Numbers { .. } | Self::Tasks)
    }

    /// Whether the two differ at most in their details, such as a tick or a first number.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
    }
}

/// Where a block is in the old HTML.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    /// It comes from text, or fills a gap in a table.
    #[default]
    None,
    /// An element whose content can be changed in place.
    Element(NodeId),
    /// An element that is kept or replaced whole.
    Whole(NodeId),
    /// Inline nodes with no paragraph around them.
    Loose(Vec<NodeId>),
}

impl Origin {
    pub(super) fn nodes(&self) -> &[NodeId] {
        match self {
            Self::None => &[],
            Self::Element(id) | Self::Whole(id) => std::slice::from_ref(id),
            Self::Loose(ids) => ids,
        }
    }
}

/// Paragraphs, headings and cells have spans. Lists, items, quotes, tables and rows have children.
/// A cell of old HTML has both.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Block {
    pub(super) kind: Kind,
    pub(super) spans: Vec<Span>,
    pub(super) children: Vec<Block>,
    pub(super) origin: Origin,
}

impl Block {
    pub(super) fn leaf(kind: Kind, spans: Vec<Span>) -> Self {
        Self {
            kind,
            spans,
            children: Vec::new(),
            origin: Origin::None,
        }
    }

    pub(super) fn parent(kind: Kind, children: Vec<Self>) -> Self {
        Self {
            children,
            ..Self::leaf(kind, Vec::new())
        }
    }

    pub(super) fn at(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }

    /// The characters of this block's own code or spans.
    pub(super) fn text(&self) -> String {
        match &self.kind {
            Kind::Code { text, .. } => text.clone(),
            _ => self.spans.iter().map(Span::as_text).collect(),
        }
    }

    /// Visits this block and all below it, in reading order.
    pub(super) fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        for child in &self.children {
            child.walk(visit);
        }
    }
}

/// The editor's lists hold only tasks or none, so a mixed list becomes several.
pub(super) fn lists(items: Vec<Block>, start: Option<usize>) -> Vec<Block> {
    let mut lists: Vec<Block> = Vec::new();
    for (index, item) in items.into_iter().enumerate() {
        let kind = match (&item.kind, start) {
            (Kind::Task { .. }, _) => Kind::Tasks,
            (_, Some(start)) => Kind::Numbers {
                start: start + index,
            },
            (_, None) => Kind::Bullets,
        };
        match lists.last_mut() {
            Some(list) if list.kind.is_like(&kind) => list.children.push(item),
            _ => lists.push(Block::parent(kind, vec![item])),
        }
    }
    lists
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Piece {
    Text(String),
    Break,
    /// The blanks that start a line, in a paragraph that is not inside another block.
    Indent(String),
    /// An image of the old HTML, by index.
    Image(usize),
    /// A person mentioned in the old HTML, by index.
    Mention(usize),
    /// An image that Markdown gives by its address.
    NewImage {
        url: Rc<str>,
        alt: String,
    },
    /// An `@` before what may be a member's name. It becomes a `NewMention` or text.
    At,
    /// A member who is newly mentioned, by id.
    NewMention(String),
    /// An image that Markdown gives by a path or a `data:` URL. It becomes an `Upload` or text.
    FileImage {
        source: String,
        alt: String,
    },
    /// An image that will be uploaded, by index.
    Upload(usize),
}

/// In nesting order, outermost first.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Mark {
    Link(Rc<str>),
    /// An old element that Markdown cannot show, such as a colour or an underline.
    Style(NodeId),
    Bold,
    Italic,
    Strike,
    Code,
}

impl Mark {
    pub(super) fn is_emphasis(&self) -> bool {
        matches!(self, Self::Bold | Self::Italic | Self::Strike)
    }

    pub(super) fn is_link(&self) -> bool {
        matches!(self, Self::Link(_))
    }

    pub(super) fn is_style(&self) -> bool {
        matches!(self, Self::Style(_))
    }

    /// `marks` and this one, in order. Links do not nest, so the outer one stays.
    pub(super) fn added_to(self, marks: &[Self]) -> Vec<Self> {
        let mut marks = marks.to_vec();
        let nested_link = self.is_link() && marks.iter().any(Self::is_link);
        if let (Err(place), false) = (marks.binary_search(&self), nested_link) {
            marks.insert(place, self);
        }
        marks
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Span {
    pub(super) piece: Piece,
    pub(super) marks: Vec<Mark>,
}

impl Span {
    pub(super) fn new(piece: Piece, marks: &[Mark]) -> Self {
        let mut marks = marks.to_vec();
        // A marker between backticks would be read back as text.
        marks.retain(|mark| *mark != Mark::Code || matches!(piece, Piece::Text(_)));
        Self { piece, marks }
    }

    pub(super) fn text(text: impl Into<String>, marks: &[Mark]) -> Self {
        Self::new(Piece::Text(text.into()), marks)
    }

    /// The indentation of `line`, if it has any.
    pub(super) fn indent(line: &str, marks: &[Mark]) -> Option<Self> {
        let blanks = line.strip_suffix(line.trim_start())?;
        (!blanks.is_empty()).then(|| Self::new(Piece::Indent(blanks.into()), marks))
    }

    /// The text, which is empty for any other piece.
    pub(super) fn as_text(&self) -> &str {
        match &self.piece {
            Piece::Text(text) => text,
            _ => "",
        }
    }

    pub(super) fn is_code(&self) -> bool {
        self.marks.contains(&Mark::Code)
    }

    pub(super) fn is_blank(&self) -> bool {
        match &self.piece {
            Piece::Text(text) => !self.is_code() && text.trim().is_empty(),
            piece => matches!(piece, Piece::Break | Piece::Indent(_)),
        }
    }

    pub(super) fn is_image(&self) -> bool {
        matches!(
            self.piece,
            Piece::Image(_) | Piece::NewImage { .. } | Piece::Upload(_)
        )
    }
}

/// `spans` with neighbours of equal marks joined, and no blanks at either end of a line but its indent.
pub(super) fn tidy(spans: impl IntoIterator<Item = Span>) -> Vec<Span> {
    let mut out: Vec<Span> = Vec::new();
    for mut span in spans {
        let starts_line = out
            .last()
            .is_none_or(|last| matches!(last.piece, Piece::Break | Piece::Indent(_)));
        let is_code = span.is_code();
        match &mut span.piece {
            Piece::Break => {
                trim_line(&mut out);
                if out.is_empty() {
                    continue;
                }
            }
            Piece::Text(text) => {
                if starts_line && !is_code {
                    *text = text.trim_start().into();
                }
                if text.is_empty() {
                    continue;
                }
                if let Some(Span {
                    piece: Piece::Text(last),
                    marks,
                }) = out.last_mut()
                    && *marks == span.marks
                {
                    last.push_str(text);
                    continue;
                }
            }
            _ => {}
        }
        out.push(span);
    }
    while out.pop_if(|last| last.is_blank()).is_some() {}
    trim_line(&mut out);
    out
}

fn trim_line(spans: &mut Vec<Span>) {
    while spans
        .pop_if(|last| last.is_blank() && last.piece != Piece::Break)
        .is_some()
    {}
    if let Some(last) = spans.last_mut()
        && !last.is_code()
        && let Piece::Text(text) = &mut last.piece
    {
        text.truncate(text.trim_end().len());
    }
}

pub(super) enum Event<'a> {
    Open(&'a Mark),
    Close(&'a Mark),
    Span(&'a Span),
}

/// `spans` with their marks as properly nested pairs. No pair starts or ends with a blank span.
pub(super) fn nest(spans: &[Span]) -> Vec<Event<'_>> {
    let mut events = Vec::new();
    let mut open: Vec<&Mark> = Vec::new();
    for run in spans.split_inclusive(|span| !span.is_blank()) {
        let Some((span, blanks)) = run.split_last() else {
            continue;
        };
        let goes_on = |mark: &&&Mark| {
            ***mark != Mark::Code && run.iter().all(|span| span.marks.contains(mark))
        };
        let kept = open.iter().take_while(goes_on).count();
        events.extend(open.drain(kept..).rev().map(Event::Close));
        events.extend(blanks.iter().map(Event::Span));
        for mark in &span.marks {
            if !open.contains(&mark) {
                open.push(mark);
                events.push(Event::Open(mark));
            }
        }
        events.push(Event::Span(span));
    }
    events.extend(open.into_iter().rev().map(Event::Close));
    events
}
