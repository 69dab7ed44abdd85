//! The visible text of HTML, for searching thousands of descriptions at a time.
//!
//! It builds no tree and has no limits: one pass skips the tags and decodes the entities.

use html5ever::data::NAMED_ENTITIES;

use super::{dom, markers};

const ENTITY_BYTES: usize = 34;

/// The text that a reader of `html` sees, with one space between words and between blocks.
pub fn words(html: &str) -> String {
    let mut out = String::with_capacity(html.len() / 2);
    let mut rest = html;
    while let Some(at) = rest.bytes().position(|b| b == b'<' || b == b'&') {
        let (text, markup) = rest.split_at(at);
        push(&mut out, text);
        let (sign, after) = markup.split_at(1);
        let skipped = if sign == "<" {
            tag(after, &mut out)
        } else {
            entity(after, &mut out)
        };
        rest = skipped.unwrap_or_else(|| {
            out.push_str(sign);
            after
        });
    }
    push(&mut out, rest);
    out.truncate(out.trim_end().len());
    out
}

fn push(out: &mut String, text: &str) {
    for c in text.chars() {
        if !c.is_whitespace() {
            out.push(c);
        } else if !out.is_empty() && !out.ends_with(' ') {
            out.push(' ');
        }
    }
}

fn past<'a>(text: &'a str, end: &str) -> &'a str {
    text.split_once(end).map_or("", |(_, rest)| rest)
}

/// What follows the tag or comment whose `<` came before `text`.
fn tag<'a>(text: &'a str, out: &mut String) -> Option<&'a str> {
    if text.starts_with("!--") {
        return Some(past(text, "-->"));
    }
    if text.starts_with(['!', '?']) {
        return Some(past(text, ">"));
    }
    let closing = text.strip_prefix('/');
    let tag = closing.unwrap_or(text);
    tag.bytes().next().filter(u8::is_ascii_alphabetic)?;
    let end = tag
        .bytes()
        .position(|b| b.is_ascii_whitespace() || b == b'/' || b == b'>');
    let (name, attributes) = tag.split_at(end.unwrap_or(tag.len()));
    let lower = name
        .bytes()
        .any(|b| b.is_ascii_uppercase())
        .then(|| name.to_ascii_lowercase());
    let name = lower.as_deref().unwrap_or(name);

    let rest = past_attributes(attributes);
    if closing.is_none() && dom::is_hidden(name) {
        let closes = |rest: &&str| {
            rest.get(..name.len())
                .is_some_and(|n| n.eq_ignore_ascii_case(name))
        };
        let mut tails = rest
            .match_indices("</")
            .filter_map(|(at, _)| rest.get(at + 2..));
        return Some(tails.find(closes).map_or("", |rest| past(rest, ">")));
    }
    if dom::is_block(name) || name == "br" || markers::is_image(name) || markers::is_mention(name) {
        push(out, " ");
    }
    Some(rest)
}

fn past_attributes(mut text: &str) -> &str {
    while let Some(at) = text.bytes().position(|b| b == b'>' || b == b'=') {
        let (skipped, rest) = text.split_at(at + 1);
        if skipped.ends_with('>') {
            return rest;
        }
        text = rest.trim_ascii_start();
        if let Some(quote @ ('"' | '\'')) = text.chars().next() {
            text = text
                .split_at(1)
                .1
                .split_once(quote)
                .map_or("", |(_, rest)| rest);
        }
    }
    ""
}

/// What follows the entity whose `&` came before `text`.
fn entity<'a>(text: &'a str, out: &mut String) -> Option<&'a str> {
    let end = text.bytes().take(ENTITY_BYTES).position(|b| b == b';')?;
    let (name, rest) = text.split_at(end + 1);
    let (first, second) = match name.trim_end_matches(';').strip_prefix('#') {
        Some(number) => match number.strip_prefix(['x', 'X']) {
            Some(hex) => (u32::from_str_radix(hex, 16).ok()?, 0),
            None => (number.parse().ok()?, 0),
        },
        None => *NAMED_ENTITIES.get(name)?,
    };
    for c in [first, second]
        .into_iter()
        .filter(|code| *code != 0)
        .filter_map(char::from_u32)
    {
        push(out, c.encode_utf8(&mut [0; 4]));
    }
    Some(rest)
}
