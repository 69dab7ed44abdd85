//! What Plane does to a description's HTML: it wraps it in one element, and then sanitises it.

use std::collections::HashMap;

use dom_query::{Document, NodeRef};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde::Deserialize;

/// With all that is not ASCII.
const ESCAPED_IN_URLS: &AsciiSet = &CONTROLS.add(b' ');

/// The sanitiser's lists, each as words in one string.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Allowed {
    /// Tags that make the wrapper a `div` and not a `span`.
    blocks: String,
    tags: String,
    /// By tag, with `*` for every tag.
    attributes: HashMap<String, String>,
    schemes: String,
}

fn has(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|known| known == word)
}

/// The text of some HTML, without its tags.
pub(super) fn text_of(html: &str) -> String {
    Document::fragment(html).text().to_string()
}

pub(super) fn sanitise(html: &str, allowed: &Allowed) -> String {
    let document = Document::fragment(html);
    let root = document.html_root();
    let nodes = root.descendants();
    let top = root.children();
    let mut top = top
        .iter()
        .filter(|node| node.is_element() || node.is_nonempty_text());
    let is_block = |node: &NodeRef| {
        node.node_name()
            .is_some_and(|tag| has(&allowed.blocks, &tag))
    };
    let wrapper = match (top.next(), top.next()) {
        (Some(only), None) if only.is_element() => None,
        _ if nodes.iter().any(is_block) => Some("div"),
        _ => Some("span"),
    };
    for node in &nodes {
        match node.node_name().as_deref() {
            Some("script" | "style") => node.remove_from_parent(),
            Some(tag) if has(&allowed.tags, tag) => keep_safe_attributes(node, tag, allowed),
            Some(_) => {
                node.children()
                    .iter()
                    .for_each(|child| node.insert_before(child));
                node.remove_from_parent();
            }
            None if node.is_text() => {}
            None => node.remove_from_parent(),
        }
    }
    let clean = root.inner_html();
    wrapper.map_or_else(
        || clean.to_string(),
        |tag| format!("<{tag}>{clean}</{tag}>"),
    )
}

fn keep_safe_attributes(node: &NodeRef, tag: &str, allowed: &Allowed) {
    for attribute in node.attrs() {
        let name = &*attribute.name.local;
        let mut lists = ["*", tag]
            .into_iter()
            .filter_map(|tag| allowed.attributes.get(tag));
        let is_unsafe_url = matches!(name, "href" | "src")
            && url::Url::parse(&attribute.value)
                .is_ok_and(|url| !has(&allowed.schemes, url.scheme()));
        if is_unsafe_url || !lists.any(|names| has(names, name)) {
            node.remove_attr(name);
        } else if name == "checked" {
            node.set_attr(name, "");
        } else if matches!(name, "href" | "src") {
            let url = utf8_percent_encode(attribute.value.trim_start(), ESCAPED_IN_URLS);
            node.set_attr(name, &url.to_string());
        }
    }
    if tag == "a" {
        node.set_attr("rel", "noopener noreferrer");
    }
}
