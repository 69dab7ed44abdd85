//! The table of resources and their methods.

use std::sync::LazyLock;

use indexmap::IndexMap;

use super::file::{Table, table};
use super::method::{Api, Edition, Method, Shape, Verb};

static RESOURCES: LazyLock<Table<Vec<Method>>> = LazyLock::new(|| table("resources"));

/// The names of an API's resources, sorted.
pub(super) fn resources(api: Api) -> impl Iterator<Item = &'static str> {
    RESOURCES
        .keys()
        .copied()
        .filter(move |name| Api::of(name) == api)
}

/// A resource's methods, sorted by name. An unknown resource has none.
pub(super) fn methods_of(resource: &str) -> &'static [Method] {
    let named = |(name, mut method): (String, Method)| {
        (method.api, method.resource, method.name) = (Api::of(resource), resource.to_owned(), name);
        if method.api == Api::V2 {
            method.edition = Edition::Paid;
        }
        method
    };
    RESOURCES.get(resource).map_or(&[], |entry| {
        entry.get_with(|methods: IndexMap<_, _>| methods.into_iter().map(named).collect())
    })
}

impl Method {
    /// The v1 method that does the job of this v2 method.
    pub fn counterpart(&self) -> Option<&'static Self> {
        let (resource, name) = self.counterpart.as_ref()?.rsplit_once('.')?;
        methods_of(resource).iter().find(|other| other.name == name)
    }

    /// The fields of its rows that refer to other rows: those that a read can expand.
    pub fn references(&self) -> &'static [String] {
        let mut options = self.sibling(Verb::Get).into_iter().flat_map(Self::options);
        let expand = options.find(|(name, _)| *name == "expand");
        expand.map_or(&[], |(_, expand)| &expand.values)
    }

    /// The resource's method that sends `verb` to the same path. A list is preferred to its `iterate`.
    pub fn sibling(&self, verb: Verb) -> Option<&'static Self> {
        let on_path = methods_of(&self.resource)
            .iter()
            .filter(|other| other.verb == verb && other.path == self.path);
        on_path.min_by_key(|other| other.shape != Shape::Request)
    }
}
