//! One method of the API, as the catalog records it.

use std::fmt;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::file::Shared;
use super::inverse::Inverse;
use super::parameter::{Group, Parameter};
use super::schema::Schema;

/// The argument that holds a method's query parameters.
pub(super) const PARAMS: &str = "params";

/// The key of `params` under which filters may be gathered.
pub(super) const FILTERS: &str = "filters";

/// A version of Plane's API.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Api {
    /// What every Plane serves. Its resources are named `v1.…`.
    V1,
    /// What Plane's cloud and commercial editions add.
    #[default]
    V2,
}

impl Api {
    pub(super) fn of(resource: &str) -> Self {
        if resource.starts_with("v1.") {
            Self::V1
        } else {
            Self::V2
        }
    }
}

/// An edition of Plane. Each has the v1 methods of those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Edition {
    /// Community Edition 1.3.
    #[default]
    Community,
    /// Community Edition from 1.4 on.
    #[serde(rename = "1.4")]
    Community14,
    /// The cloud and the commercial edition.
    Paid,
}

impl fmt::Display for Edition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Community => "any edition",
            Self::Community14 => "Plane 1.4 or later",
            Self::Paid => "a paid edition",
        })
    }
}

/// An HTTP method.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verb {
    /// `GET`
    Get,
    /// `POST`
    Post,
    /// `PUT`, which the paid editions use for a few updates. It changes only the fields that it sends.
    Put,
    /// `PATCH`
    Patch,
    /// `DELETE`
    Delete,
}

impl Verb {
    /// Whether it changes some fields of a row.
    pub fn updates(self) -> bool {
        matches!(self, Self::Patch | Self::Put)
    }
}

impl fmt::Display for Verb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// What a method can do to data, from the least to the most.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Changes nothing.
    Read,
    /// Creates or changes.
    Write,
    /// Deletes, or does something else that cannot be taken back.
    Destructive,
}

/// How to tell which project a call concerns.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProjectSource {
    /// This path id names the project.
    Argument(String),
    /// This path id is a key such as `ENG-1`.
    Key(String),
    /// This field of each row names the row's project.
    Rows(String),
    /// The method touches no project's data.
    NoProject,
    /// The method may touch any project's data.
    #[default]
    Unknown,
}

/// How a call maps to requests, and their replies to a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Shape {
    /// One request, and its reply.
    #[default]
    Request,
    /// The rows of every page.
    Iterate,
    /// The one row that a filter of the server leaves.
    FindOne,
    /// The one row, on any page, with a given name.
    FindScan,
    /// Many rows written at once, each of which may fail.
    Bulk,
    /// Ids added to a collection, or removed from it.
    Bridge,
    /// A list sent under a fixed key.
    Wrap,
}

/// One thing that the API can do.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Method {
    /// The resource's dotted path, with `v1.` in front for that API.
    #[serde(skip)]
    pub resource: String,
    /// The name within the resource.
    #[serde(skip)]
    pub name: String,
    /// The API that it belongs to.
    #[serde(skip)]
    pub api: Api,
    /// The first edition that has it.
    #[serde(default)]
    pub edition: Edition,
    /// The request's verb.
    pub verb: Verb,
    /// The request's path from `/api/`, with `{name}` for each path id.
    pub path: String,
    /// What it can do to data.
    pub kind: Kind,
    /// Whether it is a removal that loses nothing.
    #[serde(default)]
    pub reversible: bool,
    /// The kind of row that it reads or writes, such as `labels`. A write makes earlier reads of that kind out of date.
    pub rows: String,
    /// The other kinds of row that a write changes.
    #[serde(default)]
    pub outdates: Vec<String>,
    /// Whether Plane accepts a write without checking it: it may drop a part and answer 200, or store a script.
    #[serde(default)]
    pub trusts_input: bool,
    /// The error statuses that Plane may answer with although it has stored the write.
    #[serde(default)]
    pub may_store_on: Vec<u16>,
    /// Whether deleting a row deletes those below it, in any project.
    #[serde(default)]
    pub deletes_children: bool,
    /// Whether its answer may list items of any project by their ids alone.
    #[serde(default)]
    pub lists_item_ids: bool,
    /// The timestamp field that an update moves, if the rows can be listed by it.
    pub stamps: Option<String>,
    /// How a write is taken back, if it can be.
    pub inverse: Option<Inverse>,
    /// Whether it answers with a redirect to a file.
    #[serde(default)]
    pub redirects: bool,
    /// The field of its answer that holds the URL of a file.
    pub file_field: Option<String>,
    /// Which project a call concerns.
    #[serde(default)]
    pub scope: ProjectSource,
    /// How a call maps to requests.
    #[serde(default)]
    pub shape: Shape,
    /// What comes between the path ids and `params`.
    #[serde(default)]
    pub(super) arguments: Vec<Argument>,
    #[serde(default)]
    options: Vec<Shared<Group>>,
    filters: Option<Shared<Group>>,
    /// Query parameters that are always sent.
    #[serde(default)]
    pub(super) query: IndexMap<String, String>,
    /// The body before any argument is put in it.
    pub(super) body: Option<Map<String, Value>>,
    /// The field of the reply that is the result.
    pub(super) result: Option<String>,
    pub(super) counterpart: Option<String>,
    pub(super) note: Option<String>,
}

/// An argument that is neither a path id nor `params`.
#[derive(Debug, Deserialize)]
pub(super) struct Argument {
    pub name: String,
    #[serde(default)]
    pub optional: bool,
    #[serde(flatten)]
    pub destination: Destination,
}

/// Where in the request an argument goes.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Destination {
    Query(Parameter),
    Body(Body),
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Body {
    /// Of the value, or of each entry of a batch.
    pub schema: Shared<Schema>,
    /// The key that the value is sent under. Without one it is the whole body.
    pub key: Option<String>,
    pub batch: Option<Batch>,
}

/// A list of at least one entry.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Batch {
    pub max: Option<usize>,
}

/// The name of the path id that a segment of a path template stands for.
pub(super) fn path_id(segment: &str) -> Option<&str> {
    segment.strip_prefix('{')?.strip_suffix('}')
}

impl Method {
    /// The resource and the name, as a kit's `call` spells them.
    pub fn full_name(&self) -> String {
        format!("{}.{}", self.resource, self.name)
    }

    /// Whether `parameter` is a valid key of the method's arguments.
    pub fn takes(&self, parameter: &str) -> bool {
        self.parameters().any(|(name, _)| name == parameter)
    }

    /// The names of the ids in its path, in order.
    pub fn path_ids(&self) -> impl Iterator<Item = &str> {
        self.path.split('/').filter_map(path_id)
    }

    /// Every parameter in call order, and whether it is required.
    pub(super) fn parameters(&self) -> impl Iterator<Item = (&str, bool)> {
        let ids = self.path_ids().map(|name| (name, true));
        let arguments = self.arguments.iter().map(|a| (&*a.name, !a.optional));
        let has_params = self.filters.is_some() || !self.options.is_empty();
        let params = has_params.then(|| (PARAMS, self.filters().any(|(_, p)| p.required)));
        ids.chain(arguments).chain(params)
    }

    /// The keys of `params` that shape the reply: fields, order and paging.
    pub(super) fn options(&self) -> impl Iterator<Item = (&'static str, &'static Parameter)> {
        entries(&self.options)
    }

    /// The keys of `params` that choose rows.
    pub(super) fn filters(&self) -> impl Iterator<Item = (&'static str, &'static Parameter)> {
        entries(self.filters.as_slice())
    }

    /// Whether its rows come in pages.
    pub fn is_paged(&self) -> bool {
        self.options().any(|(name, _)| name == "per_page")
    }

    /// The body argument whose value has named fields, and their schema.
    pub(crate) fn record(&self) -> Option<(&str, &'static Schema)> {
        self.arguments.iter().find_map(|argument| {
            let Destination::Body(body) = &argument.destination else {
                return None;
            };
            let schema = body.schema.get();
            schema
                .properties
                .as_ref()
                .and(Some((&*argument.name, schema)))
        })
    }
}

fn entries(groups: &[Shared<Group>]) -> impl Iterator<Item = (&'static str, &'static Parameter)> {
    let entries = groups.iter().flat_map(Shared::get);
    entries.map(|(name, parameter)| (name.as_str(), parameter))
}
