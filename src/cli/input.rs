//! One input of a tool, as a flag.

use std::path::{Path, PathBuf};

use clap::builder::{
    BoolValueParser, PossibleValue, PossibleValuesParser, StringValueParser, TypedValueParser,
};
use clap::{Arg, ArgAction, ArgMatches, value_parser};
use serde_json::{Number, Value};

use crate::text::one_line;

pub struct Input {
    /// Its name in the kit.
    pub name: String,
    pub flag: String,
    /// The flag that gives its value from a file, if it takes text and no input has that name.
    pub file_flag: Option<String>,
    /// Whether it names work items, so that `.` is the one of the git branch.
    pub takes_branch: bool,
    /// Whether `--null` means something for it.
    pub takes_null: bool,
    pub schema: Value,
    pub required: bool,
}

impl Input {
    pub fn is_list(&self) -> bool {
        kind(&self.schema) == "array"
    }

    pub fn placeholder(&self) -> String {
        let more = if self.is_list() { "..." } else { "" };
        format!(" <{}>{more}", self.name.to_uppercase())
    }

    /// Whether its value is text that can come from elsewhere: not a number, boolean or fixed choice.
    pub fn takes_text(&self) -> bool {
        let item = self.schema.get("items").unwrap_or(&self.schema);
        matches!(kind(&self.schema), "string" | "array" | "object") && item.get("enum").is_none()
    }

    /// The value that a whole file stands for. A list is JSON, or has an entry on each line.
    pub fn value_of_file(&self, text: String) -> Value {
        let is_json = || serde_json::from_str::<Vec<Value>>(&text).is_ok();
        let has_objects = self.schema.get("items").map(kind) == Some("object");
        if self.is_list() && !has_objects && !is_json() {
            let lines = text.lines().map(str::trim);
            lines.filter(|line| !line.is_empty()).collect()
        } else {
            text.into()
        }
    }

    pub fn file_arg(&self) -> Option<Arg> {
        let flag = self.file_flag.as_ref()?;
        let arg = Arg::new(flag).long(flag).value_name("PATH").hide(true);
        Some(
            arg.conflicts_with(&self.flag)
                .value_parser(value_parser!(PathBuf)),
        )
    }

    /// The file that the command line gives its value in.
    pub fn file<'a>(&self, matches: &'a ArgMatches) -> Option<&'a Path> {
        let path = matches.get_one::<PathBuf>(self.file_flag.as_ref()?);
        path.map(PathBuf::as_path)
    }

    /// How it is given, in the fewest words: `KEY`, `[--title X]`, `[--sizes small|large]...`.
    pub fn synopsis(&self) -> String {
        let item = self.schema.get("items").unwrap_or(&self.schema);
        let choices = item.get("enum").and_then(Value::as_array).map(|choices| {
            let choices: Vec<_> = choices.iter().filter_map(Value::as_str).collect();
            choices.join("|")
        });
        let more = if self.is_list() { "..." } else { "" };
        match (self.required, choices.or(json_shape(item))) {
            (true, value) => format!("{}{more}", value.unwrap_or(self.name.to_uppercase())),
            (false, Some(value)) => format!("[--{} {value}]{more}", self.flag),
            (false, None) if kind(item) == "boolean" => format!("[--{}]", self.flag),
            (false, None) => format!("[--{} X]{more}", self.flag),
        }
    }

    fn help(&self) -> String {
        let description = self.schema.get("description").and_then(Value::as_str);
        let parts = [
            description.map(|text| one_line(text).into_owned()),
            self.required.then(|| "[required]".to_owned()),
            self.is_list().then(|| "[list]".to_owned()),
            self.schema
                .get("default")
                .map(|value| format!("[default: {value}]")),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    pub fn arg(&self) -> Arg {
        let item = self.schema.get("items").unwrap_or(&self.schema);
        let arg = Arg::new(&self.flag)
            .long(&self.flag)
            .value_name(json_shape(item).unwrap_or("VALUE".into()))
            .help(self.help())
            .help_heading("Inputs")
            // A date may be -7d.
            .allow_hyphen_values(item.get("format").is_some_and(|name| name == "date"))
            .action(if self.is_list() {
                ArgAction::Append
            } else {
                ArgAction::Set
            })
            .value_parser(StringValueParser::new().map(Value::from));
        let choices = item.get("enum").and_then(Value::as_array);
        let choices =
            choices.map(|values| values.iter().filter_map(Value::as_str).map(str::to_owned));
        match (kind(item), choices) {
            ("string", Some(choices)) => {
                let mut choices: Vec<_> = choices.map(PossibleValue::new).collect();
                let splits =
                    self.is_list() && !choices.iter().any(|choice| choice.get_name().contains(','));
                choices.extend(self.is_list().then(|| PossibleValue::new("[]").hide(true)));
                arg.value_parser(PossibleValuesParser::new(choices).map(Value::from))
                    .ignore_case(true)
                    .value_delimiter(splits.then_some(','))
            }
            _ if self.is_list() => arg,
            ("integer", _) => arg.value_parser(value_parser!(i64).map(Value::from)),
            ("number", _) => arg.value_parser(|text: &str| text.parse::<Number>().map(Value::from)),
            ("boolean", _) => arg
                .value_parser(BoolValueParser::new().map(Value::from))
                .value_name("BOOL")
                .hide_possible_values(true)
                .num_args(0..=1)
                .require_equals(true)
                .default_missing_value("true"),
            ("object", _) => arg.value_name(json_shape(item).unwrap_or("JSON".into())),
            _ => arg,
        }
    }
}

/// How an object with known fields is asked for: `JSON{name,color}`.
fn json_shape(schema: &Value) -> Option<String> {
    let fields = schema.get("properties")?.as_object()?;
    let fields: Vec<_> = fields.keys().map(String::as_str).collect();
    Some(format!("JSON{{{}}}", fields.join(",")).replace("{}", ""))
}

fn kind(schema: &Value) -> &str {
    schema
        .get("type")
        .and_then(Value::as_str)
        .unwrap_or_default()
}
