//! A kit file as it is written. The JSON Schema for editors is generated from these types, and their
//! comments are its descriptions.
//!
//! `shape` reports unknown keys and wrong types from that schema, so reading them here is lenient.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use serde_json::Value as Json;

use crate::catalog::Kind;
use crate::failure::Fault;

/// The JSON Schema of a kit file.
pub fn schema() -> Json {
    schemars::schema_for!(KitForm).to_value()
}

/// Tells `key: null` from no key.
fn present<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Json>, D::Error> {
    Json::deserialize(value).map(Some)
}

/// Entries by name. Null removes the built-in entry of that name.
pub(super) type Section<T> = Option<IndexMap<String, Option<T>>>;

/// The tools of a plane-mcp server, and the parts that they share.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields, title = "plane-mcp kit")]
pub(super) struct KitForm {
    /// `none` leaves the built-in kit out. By default this kit is merged over it.
    pub extends: Option<Extends>,
    /// The folder of template files, relative to this file. Default: `templates`.
    pub templates: Option<String>,
    /// JSON Schema fragments that tools use by name.
    pub inputs: Section<Json>,
    /// Ways to turn a name into a row.
    pub lookups: Section<LookupForm>,
    /// Reusable steps.
    pub routines: Section<RoutineForm>,
    /// What agents can call. Null hides a built-in tool.
    pub tools: Section<ToolForm>,
}

#[derive(Deserialize, JsonSchema, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Extends {
    BuiltIn,
    None,
}

/// A tool. Without `steps`, an entry for a built-in tool changes only the keys that it has.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub(super) struct ToolForm {
    /// What the agent reads to choose the tool.
    pub description: Option<String>,
    /// The group that `--tools` selects it by. Default: `custom`.
    pub toolset: Option<String>,
    /// Each input's JSON Schema, or the name of a shared input. `name?` is optional.
    pub input: Option<IndexMap<String, Json>>,
    /// What the tool does, as if from top to bottom.
    pub steps: Option<IndexMap<String, StepForm>>,
    /// The reply, as a template.
    pub output: Option<String>,
    /// The reply, as the name of a template file.
    pub template: Option<String>,
    /// An expression: if true, the reply is marked as an error.
    pub error: Option<String>,
    /// The size at which the reply is cut. Default: 20000.
    #[schemars(range(min = 100))]
    pub max_tokens: Option<usize>,
}

/// The inputs of a routine or a lookup. `name?` is optional.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum ParametersForm {
    /// Their names. They take any value.
    Names(Vec<String>),
    /// Each with a schema, as for a tool.
    Typed(IndexMap<String, Json>),
}

impl Default for ParametersForm {
    fn default() -> Self {
        Self::Names(Vec::new())
    }
}

/// Steps that tools and other routines run with `use`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub(super) struct RoutineForm {
    /// Its inputs.
    pub input: ParametersForm,
    /// What the routine does.
    pub steps: IndexMap<String, StepForm>,
    /// Its value.
    #[serde(deserialize_with = "present")]
    pub result: Option<Json>,
}

/// A list of rows, and how people name them.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub(super) struct LookupForm {
    /// Its inputs.
    pub input: ParametersForm,
    /// The catalog method that lists the rows.
    pub call: Option<String>,
    /// A routine that gives the rows, instead of `call`.
    pub r#use: Option<String>,
    /// The arguments of `call` or `use`.
    pub args: Option<Json>,
    /// How long the rows of `call` are kept, such as `5m`.
    pub cache: Option<String>,
    /// Expressions over `row`. The first that equals the name decides.
    pub r#match: Vec<String>,
    /// Words with a meaning of their own. Null stands for no row.
    pub aliases: IndexMap<String, Option<AliasForm>>,
    /// A template over `row` that tells it from the others in an error.
    pub show: Option<String>,
    /// Expressions over `row`. The first that names only this row is its entry in `.names`.
    pub print: Vec<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub(super) struct AliasForm {
    /// A routine that gives the name or id to look up.
    pub r#use: Option<String>,
    /// An expression over `row` that picks it.
    pub r#where: Option<String>,
}

/// One of `call`, `resolve`, `rows`, `use`, `let` and `fail`, with its options.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub(super) struct StepForm {
    /// Runs a catalog method.
    pub call: Option<String>,
    /// Turns `name` into a row of this lookup.
    pub resolve: Option<String>,
    /// Gives all rows of this lookup.
    pub rows: Option<String>,
    /// Runs a routine.
    pub r#use: Option<String>,
    /// Gives a value.
    #[serde(deserialize_with = "present")]
    pub r#let: Option<Json>,
    /// Stops with this message.
    pub fail: Option<String>,
    /// The arguments of the method, lookup or routine.
    pub args: Option<Json>,
    /// For `resolve`: a name, or a list of names.
    pub name: Option<Json>,
    /// For `rows`: ids that should be among them. If one is not, a cached list is read again.
    pub ids: Option<Json>,
    /// For `call`: the most that a computed method may do.
    pub allow: Option<Kind>,
    /// For `call`: `false` only checks the arguments and the guards.
    pub send: Option<bool>,
    /// For `iterate`: an expression over `row` that keeps it.
    pub r#where: Option<String>,
    /// For `iterate`: the most rows to keep.
    pub limit: Option<Json>,
    /// An expression that ends `each` after this `result`, or else `iterate` after this `row`.
    pub until: Option<String>,
    /// For `iterate`: keeps the rows, and refreshes them by this timestamp field.
    pub sync: Option<String>,
    /// For a read: how long the result is kept, such as `5m`.
    pub cache: Option<String>,
    /// For an update: the row as it is, which saves reading it to guard its lists.
    pub before: Option<Json>,
    /// For a method that leads to a file: where to put it.
    pub save: Option<SaveForm>,
    /// An expression: if false, the step is skipped and absent.
    pub when: Option<Json>,
    /// A list: the step runs once per `item`.
    pub each: Option<Json>,
    /// Makes a failure a value: any, or those of the listed kinds and HTTP statuses.
    pub catch: Option<Catch>,
    /// What the writes since the last note did, for the error if a later step fails.
    pub note: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub(super) struct SaveForm {
    /// The file's name.
    pub name: Option<Json>,
    /// Instead of `name`: the name without its extension, which comes from the file's signature.
    pub stem: Option<Json>,
    /// An absolute folder.
    pub dir: Option<Json>,
    /// Without `dir`: the name of a private folder among the temporary files.
    pub folder: Option<Json>,
    /// If true, the file comes back in the reply instead.
    pub inline: Option<Json>,
}

/// The failures that a step turns into a value.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Catch {
    /// All, or none.
    All(bool),
    /// Those listed.
    Only(Vec<Caught>),
}

/// One entry of a `catch` list.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Caught {
    /// A kind of failure.
    Kind(Fault),
    /// An HTTP status.
    Status(#[schemars(range(min = 100, max = 599))] u16),
}
