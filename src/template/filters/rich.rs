//! Filters between the HTML of Plane's editor and text. `people` maps user ids to names, for mentions.
//!
//! A document past the parser's limits has no mentions or images, and `markdown` says why.

use minijinja::value::{Kwargs, Serde};
use minijinja::{Error, Value};

use super::{given, invalid};
use crate::text::{self, Edit, Format, People, TextError};
use crate::value::{Rows, entries, pairs, record, settle};

/// The named arguments of `html` and `html_notes`.
pub(super) const WRITING_OPTIONS: &[&str] = &["format", "old", "people"];

fn refused(error: TextError) -> Error {
    invalid("this text was refused").with_source(error)
}

fn people(map: Option<&Value>) -> People {
    map.into_iter()
        .flat_map(pairs)
        .map(|(id, name)| (id, name.to_string()))
        .collect()
}

/// The HTML of one document, or of each in a list. Null is an empty document.
fn documents(value: &Value) -> impl Iterator<Item = &str> {
    let all = entries(value);
    all.iter().filter_map(Value::as_str)
}

fn named(options: &Kwargs, name: &str) -> Result<Option<Value>, Error> {
    let value = options
        .has(name)
        .then(|| options.get::<&Value>(name))
        .transpose()?;
    let value = value.cloned().map(settle).transpose()?;
    Ok(given(value.as_ref()).cloned())
}

/// `{{ item.description_html | markdown(people) }}` gives Markdown. A second argument numbers the
/// first `[image n]`.
pub(super) fn markdown(
    html: Option<&str>,
    names: Option<&Value>,
    first: Option<usize>,
) -> Result<Value, Error> {
    let markdown = text::to_markdown(html.unwrap_or_default(), &people(names), first.unwrap_or(1));
    Ok(Value::from_safe_string(markdown.map_err(refused)?))
}

/// `{{ html | mentions }}` gives the ids of the people mentioned, in one document or a list of them.
pub(super) fn mentions(value: &Value) -> Rows {
    let ids = documents(value).flat_map(text::mentions).flatten();
    Rows::new(ids.map(Value::from).collect())
}

/// `{{ html | images }}` gives `{asset, url}` for each image: `asset` if uploaded, `url` if external.
pub(super) fn images(value: &Value) -> Result<Value, Error> {
    let images: Vec<_> = documents(value).flat_map(text::images).flatten().collect();
    settle(Serde(images).into())
}

/// Runs `write` with the options that `html` and `html_notes` share.
fn writing<T>(
    source: &str,
    options: &Kwargs,
    write: impl Fn(&str, Option<Format>, Option<&str>, &People) -> Result<T, TextError>,
) -> Result<T, Error> {
    let format = match named(options, "format")?.as_ref().and_then(Value::as_str) {
        None => None,
        Some("text") => Some(Format::Text),
        Some("markdown") => Some(Format::Markdown),
        Some(other) => {
            return Err(invalid(format!(
                "the format `{other}` is neither text nor markdown"
            )));
        }
    };
    let (old, names) = (named(options, "old")?, named(options, "people")?);
    options.assert_all_used()?;
    let old = old.as_ref().and_then(Value::as_str);
    write(source, format, old, &people(names.as_ref())).map_err(refused)
}

/// `{{ input.text | html(format="markdown", old=item.description_html, people=people) }}` gives editor
/// HTML, in which the unchanged blocks of `old` stay as they were. All three options may be left out.
pub(super) fn html(source: &str, options: Kwargs) -> Result<Value, Error> {
    writing(source, &options, text::to_html).map(Value::from_safe_string)
}

/// `{{ input.text | html_notes(format=input.format) }}` gives a sentence for each way in which `html`,
/// with the same options, stores the text otherwise than its writer may expect.
pub(super) fn html_notes(source: &str, options: Kwargs) -> Result<Rows, Error> {
    let notes = writing(source, &options, text::notes)?;
    Ok(Rows::new(notes.into_iter().map(Value::from).collect()))
}

/// `{{ html | edit(find="- [ ] Ship", replace="- [x] Ship") }}` or `edit(append="…")` gives
/// `{html, before, after}`: the new document, and the changed passage as Markdown.
pub(super) fn edit(html: Option<&str>, options: Kwargs) -> Result<Value, Error> {
    let [append, find, replace, names] =
        ["append", "find", "replace", "people"].map(|name| named(&options, name));
    let (append, find, replace) = (append?, find?, replace?);
    options.assert_all_used()?;
    let edit = match [&append, &find, &replace].map(|text| text.as_ref().and_then(Value::as_str)) {
        [Some(text), None, _] => Edit::Append(text),
        [None, Some(find), Some(replace)] => Edit::Replace { find, replace },
        _ => return Err(invalid("`edit` takes `append`, or `find` with `replace`")),
    };
    let edited =
        text::edit(html.unwrap_or_default(), edit, &people(names?.as_ref())).map_err(refused)?;
    let parts = [
        ("html", edited.html),
        ("before", edited.before),
        ("after", edited.after),
    ];
    Ok(record(
        parts.map(|(name, text)| (name, Value::from_safe_string(text))),
    ))
}
