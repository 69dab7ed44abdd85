//! The entries of a kit as the engine runs them: tools, prompts, routines and lookups.

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::{Map, Value as Json};

use super::arguments::{Detail, Signature, is_nullable};
use super::code::{Code, Node};
use super::parameters::Parameters;
use super::source::Place;
use super::step::{Block, Step};
use crate::catalog::Kind;
use crate::failure::Failure;
use crate::value::Value;

/// Something that an agent can call.
#[derive(Debug, Clone)]
pub struct Tool {
    /// Its name.
    pub name: String,
    /// What the agent reads to choose it.
    pub description: String,
    /// The group that it is selected by.
    pub toolset: String,
    /// Whether it is offered only if it, or its toolset, is selected.
    pub optional: bool,
    /// The most that it can do to data.
    pub kind: Kind,
    /// Whether it never runs without `confirm`: it names a destructive method, and has no `confirm` step.
    pub needs_confirm: bool,
    /// Whether it can change or remove what exists, and not only add to it.
    pub overwrites: bool,
    /// Whether it saves files.
    pub saves: bool,
    /// What it does.
    pub block: Arc<Block>,
    /// Its reply.
    pub output: Node,
    /// Whether the user wrote any of `output`, or of the files that it uses.
    pub own_template: bool,
    /// Its reply as data, if it has one.
    pub result: Option<Node>,
    /// Whether the reply is an error.
    pub error: Option<Node>,
    /// The size at which the reply is cut.
    pub max_tokens: usize,
    /// What to add to the error about an argument that it does not have.
    pub otherwise: Option<String>,
    pub(super) signature: Arc<Signature>,
    pub(super) place: Place,
}

/// A message that a person can start a conversation with, filled in from Plane.
#[derive(Debug, Clone)]
pub struct Prompt {
    /// What makes the message. It only reads.
    pub tool: Tool,
    /// For each input that names a row, a tool whose `result` is the names to offer.
    pub completions: IndexMap<String, Tool>,
}

/// Reusable steps.
#[derive(Debug)]
pub struct Routine {
    /// Its inputs.
    pub input: Parameters,
    /// What it does.
    pub block: Block,
    /// Its value.
    pub result: Node,
    /// Words for what its value lacks, for callers that do not look.
    pub gaps: Option<Node>,
    pub(super) place: Place,
}

/// A list of rows, and how people name them.
#[derive(Debug)]
pub struct Lookup {
    /// Tells this lookup from any other, in any kit.
    pub serial: u64,
    /// What a row is called in an error.
    pub noun: String,
    /// The routine that gives the rows. Its inputs are the lookup's.
    pub source: Routine,
    /// The names of a row, in order of precedence.
    pub matches: Vec<Code>,
    /// Words with a meaning of their own.
    pub aliases: Vec<(String, Alias)>,
    /// How an error shows a row. It is a name too.
    pub show: Option<Code>,
    /// The names to print, in order of preference.
    pub print: Vec<Code>,
}

/// What a word such as `me` stands for.
#[derive(Debug)]
pub enum Alias {
    /// No row.
    Nothing,
    /// The name that this `use` step gives.
    Name(Box<Step>),
    /// The row for which this holds.
    Row(Box<Code>),
}

impl Tool {
    /// Whether the input `name`, or each of its entries, may be `.` on the command line.
    pub fn takes_branch(&self, name: &str) -> bool {
        let input = self.signature.property(name);
        let entry = input.map(|input| input.get("items").unwrap_or(input));
        entry.and_then(|entry| entry.get("branch")) == Some(&true.into())
    }

    /// Whether null means something for the input `name`. Otherwise it counts as not given.
    pub fn takes_null(&self, name: &str) -> bool {
        self.signature.property(name).is_some_and(is_nullable)
    }

    /// [`Self::schema`] without the keywords that its inputs keep out of the tool list.
    pub fn listed_schema(&self) -> Map<String, Json> {
        self.signature.advertised(Detail::Listed)
    }

    /// The JSON Schema of its input.
    pub fn schema(&self) -> Map<String, Json> {
        self.signature.advertised(Detail::Full)
    }

    /// `arguments` with dates such as `tomorrow` and `-7d` written out, if they have any.
    pub fn with_dates(
        &self,
        arguments: &Map<String, Json>,
        today: jiff::civil::Date,
    ) -> Option<Map<String, Json>> {
        self.signature.with_dates(arguments, today)
    }

    /// Repairs and validates arguments. In the result, every input that was not given is absent.
    pub fn accept(&self, arguments: Map<String, Json>) -> Result<Value, Failure> {
        let is_unknown = |name: &String| !self.signature.knows(name);
        let advice = (self.otherwise.as_ref()).filter(|_| arguments.keys().any(is_unknown));
        let input = self.signature.accept(arguments);
        input.map_err(|failure| match advice {
            Some(advice) => failure.adding(advice),
            None => failure,
        })
    }
}

impl Routine {
    /// A mistake in this routine that shows only when it runs.
    pub fn blame(&self, message: &str) -> Failure {
        self.place.key().mistake(message).into()
    }
}
