//! YAML as people write it: within limits, and with errors that name the usual causes.

use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::report::{KitError, Mistake};
use super::source::Source;

const MAX_DEPTH: usize = 32;
const MAX_ALIASES: usize = 1000;
const MAX_NODES: usize = 100_000;
const MAX_TEXT_MIB: usize = 4;

/// Reads `text`, which errors call `name`.
pub fn parse_yaml<T: DeserializeOwned>(name: &str, text: &str) -> Result<T, KitError> {
    Ok(parse(&Source::new(name, text))?)
}

pub(super) fn parse<T: DeserializeOwned>(source: &Arc<Source>) -> Result<T, Mistake> {
    let options = serde_saphyr::options! {
        // Otherwise a state named No is false.
        strict_booleans: true,
        budget: serde_saphyr::budget! { max_depth: MAX_DEPTH, max_aliases: MAX_ALIASES, max_nodes: MAX_NODES, max_total_scalar_bytes: MAX_TEXT_MIB << 20, enforce_alias_anchor_ratio: false },
    };
    serde_saphyr::from_str_with_options(&source.text, options).map_err(|error| {
        no_break_space(source).unwrap_or_else(|| explain(source, error.without_snippet()))
    })
}

fn explain(source: &Arc<Source>, error: &serde_saphyr::Error) -> Mistake {
    let (line, column) = error
        .location()
        .map_or((1, 1), |at| (at.line() as usize, at.column() as usize));
    let mut lines = source.text.split_inclusive('\n');
    let start: usize = lines
        .by_ref()
        .take(line.saturating_sub(1))
        .map(str::len)
        .sum();
    let text = lines.next().unwrap_or_default();
    let at = |offset: usize, length: usize| source.spot(start + offset..start + offset + length);
    let here = at(
        text.chars()
            .take(column.saturating_sub(1))
            .map(char::len_utf8)
            .sum(),
        1,
    );

    let indent = text
        .split(|c: char| !c.is_whitespace())
        .next()
        .unwrap_or_default();
    let said = error.to_string();
    let said = said.split(" at line ").next().unwrap_or_default();
    let limits = format!(
        "the limits are {MAX_DEPTH} levels and {MAX_ALIASES} aliases, and with aliases expanded {MAX_NODES} values and {MAX_TEXT_MIB} MiB"
    );
    let (spot, message, help) = match (error, indent.find('\t'), unquoted_tag(text)) {
        (serde_saphyr::Error::DuplicateMappingKey { key, .. }, ..) => {
            let message = format!("duplicate key `{}`", key.as_deref().unwrap_or_default());
            return here
                .mistake(message)
                .help("each key may appear once in a map".to_owned());
        }
        // A limit that is reached inside an alias comes wrapped in another error, as text.
        _ if said.contains("budget breached") || said.contains("limit exceeded") => (
            here,
            "this file is too large or too deeply nested",
            &*limits,
        ),
        (_, Some(tab), _) => (
            at(tab, 1),
            "a tab in the indentation",
            "YAML is indented with spaces",
        ),
        _ if said.contains("mapping values are not allowed") => (
            here,
            "a key cannot begin here",
            "if this is text, quote it; if it is a key, line it up with the others",
        ),
        (_, _, Some(offset)) => (
            at(offset, 2),
            "text with `{{` or `{%` must be quoted here",
            "YAML reads a bare `{` as the start of a map: write \"{{ … }}\"",
        ),
        _ if said.contains("expected string scalar") || said.contains("null into string") => {
            (here, "expected text", "a key is text too: put it in quotes")
        }
        _ if said.contains("block mapping, did not find expected key") => (
            here,
            "expected a key",
            "check the indentation, and the quotes around the value before this",
        ),
        _ if said.contains("multiple YAML documents") => (
            here,
            "a second document",
            "a file holds one: remove the `---` above",
        ),
        _ => return here.mistake(format!("invalid YAML: {said}")),
    };
    spot.mistake(message).help(help.to_owned())
}

/// The first no-break space in an indentation or after a colon, where YAML takes it for a letter.
pub(super) fn no_break_space(source: &Arc<Source>) -> Option<Mistake> {
    let (at, _) = source.text.match_indices('\u{a0}').find(|(at, _)| {
        let before = source.text.split_at(*at).0.trim_end_matches(' ');
        before.is_empty() || before.ends_with(['\n', ':'])
    })?;
    let spot = source.spot(at..at + 1);
    let mistake = spot.mistake("a no-break space, where YAML needs a plain one");
    Some(mistake.help("text that is copied from a web page often has them".to_owned()))
}

/// Where a line has its first `{{` or `{%` outside quotes.
fn unquoted_tag(line: &str) -> Option<usize> {
    let mut quote = None;
    for (at, c) in line.char_indices() {
        let (before, rest) = line.split_at(at);
        match quote {
            Some(open) if c == open && !before.ends_with('\\') => quote = None,
            None if "\"'".contains(c) && before.ends_with([' ', '[', '{', ',', '\'']) => {
                quote = Some(c)
            }
            None if rest.starts_with("{{") || rest.starts_with("{%") => return Some(at),
            _ => {}
        }
    }
    None
}
