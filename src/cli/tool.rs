//! A tool as a subcommand: flags and help from its input schema, and arguments from the flags.

use std::path::Path;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command};
use serde_json::{Map, Value};

use super::flags::switch;
use super::input::Input;
use super::text_source::{STDIN, TextSource};
use crate::catalog::Kind;
use crate::kit::Tool;
use crate::text::{one_line, printable};

/// The id of the values given without a flag. No flag has a space in it.
const BARE: &str = "bare values";
/// The flags that every tool has, apart from the settings.
const COMMON_FLAGS: [&str; 4] = ["help", "null", "trace", "dry-run"];
const LIST_HELP: &str = "Repeat a list's flag for each item, or give it JSON. Fixed choices go between commas instead. '[]' is the empty list.";

const FILE_HELP: &str =
    "A text, list or JSON input can come from a file, as --NAME-file PATH, or from stdin, as -.";
/// The input that bounds a list's rows.
pub const LIMIT: &str = "limit";
/// The limit that `--all` stands for.
const ALL_ROWS: u32 = 1_000_000;

pub struct ToolCommand {
    /// The tool's name in the kit.
    pub tool: String,
    name: String,
    description: String,
    inputs: Vec<Input>,
    /// The kit's advice for an input that the tool lacks.
    pub otherwise: Option<String>,
    /// Whether it gives a `result`, which CSV needs.
    pub has_result: bool,
    /// Whether it sends no write.
    pub only_reads: bool,
    /// Whether it only reads, and has a `limit` on its rows that `--all`, `--json` and `--csv` may lift.
    pub has_row_limit: bool,
}

impl ToolCommand {
    /// Names that `parent` already uses get a prefix, so a kit cannot take over a command or setting.
    pub fn new(tool: &Tool, parent: &Command) -> Self {
        let short = tool.name.strip_prefix("plane_").unwrap_or(&tool.name);
        let name = unused(short, "tool", |name| {
            name == "help" || parent.find_subcommand(name).is_some()
        });
        let schema = Value::Object(tool.schema());
        let required = schema.get("required").and_then(Value::as_array);
        let properties = schema.get("properties").and_then(Value::as_object);
        let mut inputs: Vec<Input> = Vec::new();
        for (name, schema) in properties.into_iter().flatten() {
            let flag = unused(name, "input", |flag| {
                COMMON_FLAGS.contains(&flag)
                    || parent.get_arguments().any(|arg| arg.get_id() == flag)
                    || inputs.iter().any(|input| input.flag == flag)
            });
            inputs.push(Input {
                name: name.clone(),
                flag,
                file_flag: None,
                takes_branch: tool.takes_branch(name),
                takes_null: tool.takes_null(name),
                schema: schema.clone(),
                required: required.is_some_and(|names| names.iter().any(|each| each == name)),
            });
        }
        let flags: Vec<_> = inputs.iter().map(|input| input.flag.clone()).collect();
        for input in inputs.iter_mut().filter(|input| input.takes_text()) {
            input.file_flag =
                Some(format!("{}-file", input.flag)).filter(|flag| !flags.contains(flag));
        }
        let has = |name: &str| flags.iter().any(|flag| flag == name);
        Self {
            otherwise: tool
                .otherwise
                .as_deref()
                .map(|text| printable(text).into_owned()),
            has_result: tool.result.is_some(),
            only_reads: tool.kind == Kind::Read,
            has_row_limit: tool.kind == Kind::Read
                && tool.result.is_some()
                && has(LIMIT)
                && !has("all"),
            tool: tool.name.clone(),
            name,
            description: printable(&tool.description).into_owned(),
            inputs,
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn command(&self) -> Command {
        let description = one_line(&self.description);
        let summary = description.split(". ").next().unwrap_or_default();
        let required = self.inputs.iter().filter(|input| input.required);
        let placeholders: String = required.map(Input::placeholder).collect();
        let program = env!("CARGO_PKG_NAME");
        let mut command = Command::new(&self.name)
            .about(summary.trim_end_matches([' ', '.']).to_owned())
            // `long_about` would spread every flag over three lines.
            .before_help(self.description.trim_end().to_owned())
            .help_template("{before-help}{usage-heading} {usage}\n\n{all-args}{after-help}")
            .override_usage(format!("{program} {}{placeholders} [OPTIONS]", self.name))
            .allow_negative_numbers(true)
            .arg(Arg::new(BARE).action(ArgAction::Append).hide(true))
            .args(self.inputs.iter().map(Input::arg))
            .args(self.inputs.iter().filter_map(Input::file_arg))
            .args([
                switch("dry-run", "Print the writes instead of sending them"),
                switch("trace", "Print each step and request to stderr"),
                Arg::new("null")
                    .long("null")
                    .value_name("INPUT")
                    .help("Send null for this input")
                    .action(ArgAction::Append),
            ]);
        if self.has_row_limit {
            command = command.arg(switch("all", "Give every row").conflicts_with(LIMIT));
        }
        let help = [
            self.inputs
                .iter()
                .any(Input::takes_text)
                .then_some(FILE_HELP),
            self.inputs.iter().any(Input::is_list).then_some(LIST_HELP),
        ];
        command.after_help(help.into_iter().flatten().collect::<Vec<_>>().join("\n"))
    }

    /// The command with all its inputs, on one line.
    pub fn synopsis(&self) -> String {
        let (required, optional): (Vec<_>, Vec<_>) =
            self.inputs.iter().partition(|input| input.required);
        // Every tool has `slug`, which --workspace does the work of.
        let optional = optional.into_iter().filter(|input| input.name != "slug");
        let inputs = required.into_iter().chain(optional).map(Input::synopsis);
        [self.name.clone()]
            .into_iter()
            .chain(inputs)
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// The call's arguments. Converting them is left to the engine, which does so for every client.
    pub fn arguments(&self, matches: &ArgMatches) -> Result<Map<String, Value>> {
        let mut args = self.typed_arguments(matches)?;
        let mut source = TextSource::default();
        for input in self.inputs.iter().filter(|input| input.takes_text()) {
            let Some(value) = args.get_mut(&input.name) else {
                continue;
            };
            if let Some(path) = input.file(matches) {
                *value = input.value_of_file(source.read(&input.flag, path)?);
            } else if value == STDIN {
                *value = input.value_of_file(source.read(&input.flag, Path::new(STDIN))?);
            } else if value
                .as_array()
                .is_some_and(|values| values.contains(&STDIN.into()))
            {
                let message = format!(
                    "--{}: `-` reads the whole list from stdin, so it must stand alone",
                    input.flag
                );
                return Err(self.wrong_usage(message).into());
            }
        }
        if self.wants_all(matches) {
            args.insert(LIMIT.to_owned(), ALL_ROWS.into());
        }
        Ok(args)
    }

    pub fn wants_all(&self, matches: &ArgMatches) -> bool {
        self.has_row_limit && matches.get_flag("all")
    }

    /// The values in `args` that are `.` where a key is expected.
    pub fn branch_keys<'a>(&self, args: &'a mut Map<String, Value>) -> Vec<&'a mut Value> {
        let is_key = |name: &String| {
            self.inputs
                .iter()
                .any(|input| input.name == *name && input.takes_branch)
        };
        let values = args.iter_mut().filter(|(name, _)| is_key(name));
        let values = values.flat_map(|(_, value)| match value {
            Value::Array(values) => values.as_mut_slice(),
            value => std::slice::from_mut(value),
        });
        values.filter(|value| **value == ".").collect()
    }

    pub fn wrong_usage(&self, message: String) -> clap::Error {
        self.command().error(ErrorKind::InvalidValue, message)
    }

    /// The arguments as they stand on the command line.
    fn typed_arguments(&self, matches: &ArgMatches) -> Result<Map<String, Value>, clap::Error> {
        let wrong = |message| self.wrong_usage(message);
        let mut args = Map::new();
        for input in &self.inputs {
            if let Some(values) = matches.get_many::<Value>(&input.flag) {
                args.insert(input.name.clone(), one_or_list(values.cloned().collect()));
            } else if input.file(matches).is_some() {
                // The file is read once the whole command line is known to be right.
                args.insert(input.name.clone(), Value::Null);
            }
        }
        for name in matches.get_many::<String>("null").into_iter().flatten() {
            let input = self
                .inputs
                .iter()
                .find(|input| [&input.name, &input.flag].contains(&name));
            let input =
                input.ok_or_else(|| wrong(format!("--null: there is no input {name:?}")))?;
            if !input.takes_null {
                return Err(wrong(format!(
                    "--null: {} does not take null, so it cannot be cleared that way",
                    input.name
                )));
            }
            if args.insert(input.name.clone(), Value::Null).is_some() {
                return Err(wrong(format!("--{} is given twice", input.flag)));
            }
        }
        let mut bare = matches.get_many::<String>(BARE).unwrap_or_default();
        // A tool that requires nothing still takes bare keys, if its first input is for them.
        let any_required = self.inputs.iter().any(|input| input.required);
        let optional_keys = self
            .inputs
            .first()
            .filter(|first| first.takes_branch && !any_required && bare.len() > 0);
        let takes_bare = |input: &Input| {
            input.required || optional_keys.is_some_and(|first| first.name == input.name)
        };
        let open = |input: &&Input| takes_bare(input) && !args.contains_key(&input.name);
        let open: Vec<_> = self.inputs.iter().filter(open).collect();
        for (index, input) in open.iter().enumerate() {
            // A list takes all that the inputs after it do not need.
            let spare = bare.len().saturating_sub(open.len() - index);
            let count = if input.is_list() { 1 + spare } else { 1 };
            let values: Vec<_> = bare
                .by_ref()
                .take(count)
                .map(|value| value.as_str().into())
                .collect();
            if values.is_empty() {
                return Err(wrong(format!("{} is required", input.placeholder().trim())));
            }
            args.insert(input.name.clone(), one_or_list(values));
        }
        let Some(extra) = bare.next() else {
            return Ok(args);
        };
        let unused = |input: &&Input| input.takes_text() && !args.contains_key(&input.name);
        let flag = self.inputs.iter().find(unused);
        let flag = flag.map(|input| format!(", such as --{}", input.flag));
        Err(wrong(format!(
            "unexpected value {extra:?}. An optional input needs its flag{}, and a text with spaces needs quotes",
            flag.unwrap_or_default()
        )))
    }
}

/// A lone value stays bare, since it may be a whole list in JSON.
fn one_or_list(values: Vec<Value>) -> Value {
    <[Value; 1]>::try_from(values).map_or_else(Value::Array, |[value]| value)
}

/// `name` with dashes, behind as many prefixes as it takes to be free.
fn unused(name: &str, prefix: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = name.replace(['_', ' ', '='], "-");
    while name.is_empty() || name.starts_with('-') || is_taken(&name) {
        name = format!("{prefix}-{name}");
    }
    name
}
