//! The embedded file. Each module parses its own section, and an entry of a table is parsed on first use.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use memchr::memmem;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};

static SECTIONS: LazyLock<BTreeMap<&str, &str>> =
    LazyLock::new(|| entries(include_str!("../../catalog/catalog.json"), "\n \"").collect());

/// The keys of an object, each with the text of its value. The generator gives each key a line that
/// begins with `line_start`, so finding them costs a fraction of parsing, which would be most of starting.
fn entries(
    object: &'static str,
    line_start: &'static str,
) -> impl Iterator<Item = (&'static str, &'static str)> {
    let inside = object.trim_end().strip_suffix('}').unwrap_or_default();
    let starts = Vec::from_iter(memmem::find_iter(inside.as_bytes(), line_start));
    let ends = starts.clone().into_iter().skip(1).chain([inside.len()]);
    let entries = (starts.into_iter().zip(ends))
        .filter_map(|(start, end)| inside.get(start + line_start.len()..end)?.split_once("\":"));
    entries.map(|(key, value)| (key, value.trim_end().trim_end_matches(',')))
}

/// The section of the file that has this name.
pub(super) fn section<T: Deserialize<'static>>(name: &str) -> T {
    parse(SECTIONS.get(name).unwrap_or(&""))
}

/// The section of this name, with none of its entries parsed yet.
pub(super) fn table<T>(name: &str) -> Table<T> {
    let unparsed = |(key, text)| {
        (
            key,
            LazyEntry {
                text,
                parsed: OnceLock::new(),
            },
        )
    };
    entries(SECTIONS.get(name).unwrap_or(&""), "\n  \"")
        .map(unparsed)
        .collect()
}

#[expect(
    clippy::expect_used,
    reason = "the text is embedded, and the tests parse all of it"
)]
fn parse<T: Deserialize<'static>>(text: &'static str) -> T {
    serde_json::from_str(text).expect("catalog.json is what the generator wrote")
}

/// A section of entries by name.
pub(super) type Table<T> = BTreeMap<&'static str, LazyEntry<T>>;

/// An entry of a table, which may not have been parsed yet.
#[derive(Debug)]
pub(super) struct LazyEntry<T> {
    text: &'static str,
    parsed: OnceLock<T>,
}

impl<T> LazyEntry<T> {
    /// The entry, which `finish` makes from its parsed form the first time.
    pub fn get_with<Form: DeserializeOwned>(&self, finish: impl FnOnce(Form) -> T) -> &T {
        self.parsed.get_or_init(|| finish(parse(self.text)))
    }
}

/// A kind of entry that methods share, and refer to by name.
pub(super) trait SharedEntry: DeserializeOwned + 'static {
    fn table() -> &'static Table<Self>;
}

/// A method's reference to a part.
#[derive(Debug)]
pub(super) struct Shared<T: 'static>(&'static LazyEntry<T>);

impl<T: SharedEntry> Shared<T> {
    pub fn get(&self) -> &'static T {
        self.0.get_with(|part| part)
    }
}

impl<'de, T: SharedEntry> Deserialize<'de> for Shared<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = <&str>::deserialize(deserializer)?;
        let part = T::table().get(name).map(Self);
        part.ok_or_else(|| D::Error::custom(format!("no part is named {name}")))
    }
}
