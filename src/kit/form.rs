//! A kit file as it is written. The JSON Schema for editors is generated from these types, and their
//! comments are its descriptions.
//!
//! `shape` reports unknown keys and wrong types from that schema, so reading them here is lenient.

use std::borrow::Cow;

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value as Json};

use super::keys::{self, Holds};
use super::table_form::TableForm;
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
    /// More files of this kit, relative to this one, which is laid over them.
    pub include: Vec<String>,
    /// Variables that follow from others, each as an expression.
    pub context: Section<String>,
    /// JSON Schema fragments that tools use by name.
    pub inputs: Section<Json>,
    /// What `query` steps can read.
    pub tables: Section<TableForm>,
    /// Ways to turn a name into a row.
    pub lookups: Section<LookupForm>,
    /// Reusable steps.
    pub routines: Section<RoutineForm>,
    /// What agents can call. Null hides a built-in tool.
    pub tools: Section<ToolForm>,
    /// What people can start a conversation with. Each is written like a tool, and may only read.
    pub prompts: Section<ToolForm>,
    /// What the server tells every agent that connects. It replaces the built-in text.
    pub instructions: Option<String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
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
    /// Whether it is offered only if `--tools` names it or its toolset.
    pub optional: Option<bool>,
    /// Each input's JSON Schema, or the name of a shared input. `name?` is optional.
    pub input: Option<IndexMap<String, Json>>,
    /// What the tool does, as if from top to bottom.
    pub steps: Option<IndexMap<String, StepForm>>,
    /// The reply, as a template.
    pub output: Option<String>,
    /// The reply, as the name of a template file.
    pub template: Option<String>,
    /// The reply as data, which `--json` prints.
    pub result: Option<Json>,
    /// An expression: if true, the reply is marked as an error.
    pub error: Option<String>,
    /// The size at which the reply is cut. Default: 20000.
    #[schemars(range(min = 100))]
    pub max_tokens: Option<usize>,
    /// Whether its updates touch only what the same call has created, so that clients need not warn of it.
    pub only_adds: Option<bool>,
    /// A sentence for the error about an argument that the tool does not have, such as which tool to use instead.
    pub otherwise: Option<String>,
}

/// The inputs of a routine or a lookup. `name?` is optional.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum ParametersForm {
    /// Their names. They take any value.
    Names(Vec<String>),
    /// Each with a schema, as for a tool.
    Typed(IndexMap<String, Json>),
    /// Those of the tool with this name.
    OfTool(String),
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
    /// Words for what its value lacks. They end the reply, unless the caller reads a field `gaps`.
    pub gaps: Option<String>,
    /// If a later file replaces this routine, the built-in steps go on using this one.
    pub sealed: bool,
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

/// A step. Its keys are listed in `keys`.
#[derive(Default, Deserialize)]
pub(super) struct StepForm(Map<String, Json>);

impl StepForm {
    pub fn of<const N: usize>(entries: [(&str, Json); N]) -> Self {
        Self(Map::from_iter(
            entries.map(|(key, json)| (key.into(), json)),
        ))
    }

    /// The value of a key. Null counts as no key, unless it is the step's value.
    pub fn get(&self, key: &str) -> Option<&Json> {
        // A step has few keys, and is asked for many.
        let (_, json) = self.0.iter().find(|(own, _)| *own == key)?;
        (!json.is_null() || ["let", "result"].contains(&key)).then_some(json)
    }

    pub fn read<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        T::deserialize(self.get(key)?).ok()
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        let keys = self.0.keys().map(String::as_str);
        keys.filter(|key| self.get(key).is_some())
    }
}

impl JsonSchema for StepForm {
    fn schema_name() -> Cow<'static, str> {
        "StepForm".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut properties = Map::new();
        for key in keys::ALL {
            let mut schema = match key.holds {
                Holds::Value | Holds::List | Holds::Count | Holds::Condition => json_schema!({}),
                Holds::Name | Holds::Text | Holds::Expression | Holds::Message | Holds::Time => {
                    generator.subschema_for::<Option<String>>()
                }
                Holds::Flag => generator.subschema_for::<Option<bool>>(),
                Holds::Effect => generator.subschema_for::<Option<Kind>>(),
                Holds::Failures => generator.subschema_for::<Option<Catch>>(),
                Holds::Destination => save_schema(),
                Holds::Step => generator.subschema_for::<Self>(),
                Holds::Steps => generator.subschema_for::<IndexMap<String, Self>>(),
            };
            schema.insert("description".into(), key.help.into());
            properties.entry(key.name).or_insert(schema.into());
        }
        json_schema!({"type": "object", "properties": properties, "additionalProperties": false})
    }
}

fn save_schema() -> Schema {
    json_schema!({
        "type": ["object", "null"],
        "properties": {
            "name": {"description": "The file's name."},
            "stem": {"description": "Instead of `name`: the name without its extension, which comes from the file's signature."},
            "dir": {"description": "An absolute folder."},
            "folder": {"description": "Without `dir`: the name of a private folder among the temporary files."},
            "inline": {"description": "If true, the file comes back in the reply instead."},
            "keep": {"description": "If true, the file is only held for a later `upload`."},
        },
        "additionalProperties": false,
    })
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
