//! The embedded file. Start-up only finds where each entry lies; an entry is parsed on first use.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use indexmap::IndexMap;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::describe::ExampleIds;
use super::facts::Facts;
use super::method::{Api, Method};
use super::query::Group;
use super::schema::Schema;
use super::search::Words;

pub(super) static STORE: LazyLock<Store> =
    LazyLock::new(|| parse(include_str!("../../catalog/catalog.json")));

#[expect(
    clippy::expect_used,
    reason = "the text is embedded, and the tests parse all of it"
)]
fn parse<T: Deserialize<'static>>(text: &'static str) -> T {
    serde_json::from_str(text).expect("catalog.json is what the generator wrote")
}

type Table<T> = BTreeMap<&'static str, Lazy<T>>;

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub(super) struct Store {
    pub facts: Lazy<Facts>,
    pub example_ids: Lazy<ExampleIds>,
    pub words: Lazy<Words>,
    resources: Table<Vec<Method>>,
    schemas: Table<Schema>,
    groups: Table<Group>,
}

impl Store {
    /// The names of an API's resources, sorted.
    pub fn resources(&self, api: Api) -> impl Iterator<Item = &'static str> {
        let names = self.resources.keys().copied();
        names.filter(move |name| Api::of(name) == api)
    }

    /// A resource's methods, sorted by name. An unknown resource has none.
    pub fn methods(&self, resource: &str) -> &[Method] {
        let Some(entry) = self.resources.get(resource) else {
            return &[];
        };
        entry.parsed.get_or_init(|| {
            let methods: IndexMap<String, Method> = parse(entry.text);
            let named = methods.into_iter().map(|(name, mut method)| {
                method.api = Api::of(resource);
                method.resource = resource.to_owned();
                method.name = name;
                method
            });
            named.collect()
        })
    }
}

/// An entry of the file that may not have been parsed yet.
#[derive(Debug)]
pub(super) struct Lazy<T> {
    text: &'static str,
    parsed: OnceLock<T>,
}

impl<T: DeserializeOwned> Lazy<T> {
    pub fn get(&self) -> &T {
        self.parsed.get_or_init(|| parse(self.text))
    }
}

impl<T> Deserialize<'static> for Lazy<T> {
    fn deserialize<D: Deserializer<'static>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self {
            text: <&RawValue>::deserialize(deserializer)?.get(),
            parsed: OnceLock::new(),
        })
    }
}

/// A kind of entry that methods share, and refer to by name.
pub(super) trait Part: DeserializeOwned + 'static {
    fn table() -> &'static Table<Self>;
}

impl Part for Schema {
    fn table() -> &'static Table<Self> {
        &STORE.schemas
    }
}

impl Part for Group {
    fn table() -> &'static Table<Self> {
        &STORE.groups
    }
}

/// A method's reference to a part.
#[derive(Debug)]
pub(super) struct Shared<T: 'static>(&'static Lazy<T>);

impl<T: Part> Shared<T> {
    pub fn get(&self) -> &'static T {
        self.0.get()
    }
}

impl<'de, T: Part> Deserialize<'de> for Shared<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = <&str>::deserialize(deserializer)?;
        let part = T::table().get(name).map(Self);
        part.ok_or_else(|| D::Error::custom(format!("no part is named {name}")))
    }
}
