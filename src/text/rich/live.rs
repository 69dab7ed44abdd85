//! Markup that acts in a browser: scripts, handlers, embedded documents and unsafe addresses.

use std::cell::OnceCell;

use dom_query::Document;
use html5ever::Attribute;
use html5ever::tokenizer::{TagKind, Token, TokenSink, TokenSinkResult};

use super::dom;
use crate::text::one_line;

/// Besides those that act, the elements inside which parsers disagree on what is a tag.
const ELEMENTS: &[&str] = &[
    "applet",
    "base",
    "button",
    "embed",
    "form",
    "frame",
    "frameset",
    "iframe",
    "link",
    "math",
    "meta",
    "noembed",
    "noframes",
    "noscript",
    "object",
    "plaintext",
    "portal",
    "script",
    "select",
    "style",
    "svg",
    "template",
    "textarea",
    "title",
    "xmp",
];

const URL_ATTRIBUTES: &[&str] = &[
    "action",
    "background",
    "cite",
    "data",
    "data-emoji-url",
    "formaction",
    "href",
    "longdesc",
    "ping",
    "poster",
    "src",
    "srcset",
    "xlink:href",
];

const SAFE_SCHEMES: &[&str] = &["http", "https", "mailto", "tel"];

const MAX_URL_BYTES: usize = 8 << 10;

/// The scheme of `url` in lower case. Browsers skip blanks and controls in one.
pub(super) fn scheme(url: &str) -> Option<String> {
    let (scheme, _) = url.split_once(':')?;
    let scheme = scheme.replace(|c: char| c.is_whitespace() || c.is_control(), "");
    let allowed = |c: char| c.is_ascii_alphanumeric() || "+-.".contains(c);
    (scheme.starts_with(|c: char| c.is_ascii_alphabetic()) && scheme.chars().all(allowed))
        .then(|| scheme.to_ascii_lowercase())
}

/// Whether Plane's sanitiser keeps a link to `url`.
pub(super) fn is_writable(url: &str) -> bool {
    url.len() <= MAX_URL_BYTES
        && url::Url::parse(url).is_ok_and(|url| SAFE_SCHEMES.contains(&url.scheme()))
}

/// Whether `url` holds a program or a file, instead of pointing to one.
pub(super) fn is_payload(url: &str) -> bool {
    matches!(
        scheme(url).as_deref(),
        Some("javascript" | "vbscript" | "data")
    )
}

pub(super) fn is_showable(url: &str) -> bool {
    url.len() <= MAX_URL_BYTES && !is_payload(url)
}

fn brief(name: &str) -> String {
    one_line(name).chars().take(40).collect()
}

fn live_attribute(attribute: &Attribute) -> Option<String> {
    let (name, value) = (&*attribute.name.local, &*attribute.value);
    if name.starts_with("on") {
        Some(format!("the event handler {}", brief(name)))
    } else if URL_ATTRIBUTES.contains(&name) {
        let scheme = scheme(value).filter(|s| !SAFE_SCHEMES.contains(&s.as_str()))?;
        Some(format!("a {}: URL", brief(&scheme)))
    } else if name == "style" {
        let style = value.to_ascii_lowercase();
        // A backslash can spell any of the others.
        let loads = ["url(", "image-set(", "expression", "@import", "\\"];
        let loads = loads.iter().any(|word| style.contains(word));
        loads.then(|| "a style that loads or runs something".into())
    } else {
        None
    }
}

struct Finder(OnceCell<String>);

impl TokenSink for Finder {
    type Handle = ();

    fn process_token(&self, token: Token, _: u64) -> TokenSinkResult<()> {
        let found = match token {
            Token::TagToken(tag) if tag.kind == TagKind::EndTag => None,
            Token::TagToken(tag) if ELEMENTS.contains(&&*tag.name) => {
                Some(format!("a <{}> element", &*tag.name))
            }
            Token::TagToken(tag) => tag.attrs.iter().find_map(live_attribute),
            // Parsers disagree on where a comment ends.
            Token::CommentToken(text) if text.contains('<') => {
                Some("a tag inside a comment".into())
            }
            _ => None,
        };
        if let Some(found) = found {
            self.0.get_or_init(|| found);
        }
        TokenSinkResult::Continue
    }
}

/// Names the first thing in `html` that would act in a browser, such as `a <script> element`.
///
/// It reads tags and not a tree, since a tree leaves out tags that another parser keeps.
pub fn live_markup(html: &str) -> Option<String> {
    // A tag cut off by the end counts too, as Plane's parser completes it.
    let completed = format!("{html} x\"'>");
    match dom::tokenize(&completed, Finder(OnceCell::new()), |_| Ok(())) {
        Ok(finder) => finder.0.into_inner(),
        Err(_) => Some("markup too large to check".into()),
    }
}

/// Removes the live markup from old HTML, which Community Edition 1.3 stores unsanitised for intake items.
pub(super) fn disarm(document: &Document) {
    for node in document.html_root().descendants() {
        let name = dom::name(&node);
        if node.is_comment() || dom::is_hidden(&name) {
            node.remove_from_parent();
        } else if ELEMENTS.contains(&&*name) {
            node.rename("span");
            node.remove_all_attrs();
        } else {
            for attribute in node.attrs() {
                if live_attribute(&attribute).is_some() {
                    node.remove_attr(&attribute.name.local);
                }
            }
        }
    }
}
