//! Every key that a step can have.
//!
//! This list is their only definition. The JSON Schema for editors, which keys need each other, and the
//! variables that each key's code can see all follow from it. `EXCLUSIVE` has the pairs that rule each
//! other out, and `build/step.rs` any check of a key's value.
//!
//! To add an option, add an entry here, read it in `engine/steps` with `step.value(&NAME, scope)` or
//! `step.flag(&NAME)`, and describe it in `docs/kit-reference.md`.

use crate::catalog::{Api, Inverse, Kind, Method, Shape, Verb};

/// One key of a step.
#[derive(Debug)]
pub struct Key {
    /// How it is spelt in a kit.
    pub name: &'static str,
    pub(super) holds: Holds,
    /// What editors show for it.
    pub(super) help: &'static str,
    /// Whether it says what a step does. Each step has exactly one such key.
    pub(super) is_kind: bool,
    /// The step must have one of these keys too. If there are none, any step may have this key.
    pub(super) goes_with: &'static [&'static str],
    /// The methods that it suits, for an option of `call`.
    pub(super) needs: Option<Methods>,
    /// The variables that its code sees, besides those of the step.
    pub(super) sees: &'static [&'static str],
}

/// What the value of a key is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Holds {
    /// The name of something, taken as it stands.
    Name,
    /// Text, which may have `{{ … }}` in it.
    Text,
    /// Any value, whose strings may have `{{ … }}` in them.
    Value,
    /// Such a value that is a list.
    List,
    /// Such a value that is a whole number.
    Count,
    /// An expression without braces.
    Expression,
    /// An expression, or `true` or `false`.
    Condition,
    /// A template for a message.
    Message,
    /// `true` or `false`.
    Flag,
    /// A length of time, such as `5m`. The engine gets it as seconds.
    Time,
    /// `read`, `write` or `destructive`.
    Effect,
    /// `true`, or a list of failures.
    Failures,
    /// Where a file goes.
    Destination,
    /// One step.
    Step,
    /// Steps by name.
    Steps,
}

/// Some of the catalog's methods: how a message names them, and the test for one.
pub(super) type Methods = (&'static str, fn(&Method) -> bool);

const ITERATES: Methods = ("an `iterate` method", |method| {
    method.shape == Shape::Iterate
});
pub(super) const ITERATES_IN_ORDER: Methods =
    ("a v1 `iterate` method that takes `order_by`", |method| {
        let mut params = method.names_at(&["params"]).into_iter().flatten();
        method.shape == Shape::Iterate
            && method.api == Api::V1
            && params.any(|param| param.name == "order_by")
    });
const READS: Methods = ("a method that reads data", |method| {
    method.kind == Kind::Read && !method.redirects
});
const UPDATES: Methods = ("an update, or a move into a group", |method| {
    method.verb.updates() || matches!(method.inverse, Some(Inverse::Leave(_)))
});
const CREATES: Methods = ("a method that creates", |method| method.verb == Verb::Post);
const LEADS_TO_FILE: Methods = ("a method that leads to a file", |method| {
    method.redirects || method.file_field.is_some()
});
/// Refuses every method that is written out.
const COMPUTED: Methods = ("a computed method", |_| false);

/// The keys that make a step run once for each item of a list.
const LOOPS: &[&str] = &["each", "continue"];

const fn option(name: &'static str, holds: Holds, help: &'static str) -> Key {
    Key {
        name,
        holds,
        help,
        is_kind: false,
        goes_with: &[],
        needs: None,
        sees: &[],
    }
}

const fn kind(name: &'static str, holds: Holds, help: &'static str) -> Key {
    Key {
        is_kind: true,
        ..option(name, holds, help)
    }
}

impl Key {
    const fn with(self, goes_with: &'static [&'static str]) -> Self {
        Self { goes_with, ..self }
    }

    const fn for_call(self, methods: Methods) -> Self {
        Self {
            needs: Some(methods),
            ..self.with(&["call"])
        }
    }

    const fn seeing(self, sees: &'static [&'static str]) -> Self {
        Self { sees, ..self }
    }
}

/// Declares a static for each key, and `ALL` with every one of them.
macro_rules! keys {
    ($($name:ident = $key:expr;)*) => {
        $(#[doc = "A key of a step."] pub static $name: Key = $key;)*
        pub(super) static ALL: &[&Key] = &[$(&$name),*];
    };
}

keys! {
    CALL = kind("call", Holds::Text, "Runs a catalog method.");
    QUERY = kind("query", Holds::Text, "Gives the rows of a SELECT over the kit's tables.");
    RESOLVE = kind("resolve", Holds::Name, "Turns `name` into a row of this lookup.");
    ROWS = kind("rows", Holds::Name, "Gives all rows of this lookup.");
    USE = kind("use", Holds::Name, "Runs a routine.");
    STEPS = kind("steps", Holds::Steps, "Runs steps of its own, which also see those above it.");
    FILE = kind("file", Holds::Value, "Reads the file at a path or in a `data:` URL, for `upload`.");
    CHANGES = kind("changes", Holds::Flag, "`true`: gives the calls of the last seven days that wrote.");
    REMEMBER = kind("remember", Holds::Value, "Keeps a value under `name` for later calls, and gives the one before.");
    UNDO = kind("undo", Holds::Value, "Takes back the call with this id, or the `last`.");
    LET = kind("let", Holds::Value, "Gives a value.");
    FAIL = kind("fail", Holds::Message, "Stops with this message.");
    CONFIRM = kind("confirm", Holds::Message, "Stops with this message, unless the caller sent `confirm`.");

    ARGS = option("args", Holds::Value, "The arguments of the method, query, lookup or routine.")
        .with(&["call", "query", "resolve", "rows", "use"]);
    NAME = option("name", Holds::Value, "A name, or a list of names.").with(&["resolve", "remember"]);
    IDS = option("ids", Holds::Value, "If one of these ids is missing, a cached list is read again.")
        .with(&["rows"]);
    RESULT = option("result", Holds::Value, "The step's value. Default: its steps' values, by name.")
        .with(&["steps"]);
    AS = option("as", Holds::Name, "Another name for `item`, inside `steps`.").with(&["steps"]);

    WHEN = option("when", Holds::Condition, "If this is false, the step is skipped and absent.");
    ELSE = option("else", Holds::Step, "The step that runs if `when` is false.").with(&["when"]);
    CATCH = option("catch", Holds::Failures, "Makes a failure a value: any, or the listed ones.");
    NOTE = option("note", Holds::Message, "What the writes since the last note did.")
        .seeing(&["result"]);
    LABEL = option("label", Holds::Message, "What an error calls this step, if it fails or is not attempted.");

    EACH = option("each", Holds::List, "A list: the step runs once per `item`.");
    CONTINUE = option("continue", Holds::List, "Like `each`, for the values of an earlier `each` with `catch`.");
    PARALLEL = option("parallel", Holds::Flag, "Lets several items write at once.").with(LOOPS);
    // A step gets the first key of a name that goes with its other keys.
    UNTIL_RESULT = option("until", Holds::Expression, "Ends `each` after this `result`, or else `iterate` after this `row`.")
        .with(LOOPS).seeing(&["result"]);
    UNTIL_ROW = option("until", Holds::Expression, "").for_call(ITERATES).seeing(&["row", "position"]);

    WHERE = option("where", Holds::Expression, "Keeps a `row` if it is true.")
        .for_call(ITERATES).seeing(&["row", "position"]);
    LIMIT = option("limit", Holds::Count, "The most rows to keep.").for_call(ITERATES);
    SYNC = option("sync", Holds::Name, "Keeps the rows, and refreshes them by this timestamp field.")
        .for_call(ITERATES_IN_ORDER);
    CACHE = option("cache", Holds::Time, "How long the result is kept, such as `5m`.").for_call(READS);
    BEFORE = option("before", Holds::Value, "The row as it was read, before this update.").for_call(UPDATES);
    SAVE = option("save", Holds::Destination, "Where to put the file.").for_call(LEADS_TO_FILE);
    UPLOAD = option("upload", Holds::Value, "What a `file` step gave, to send where the answer says.").for_call(CREATES);
    ALLOW = option("allow", Holds::Effect, "The most that a computed method may do.").for_call(COMPUTED);
    ROW_LIMIT = option("limit", Holds::Count, "").with(&["query"]);
    HELD = option("held", Holds::Value, "`true`, or the tables to take as they were last read, with no request.")
        .with(&["query"]);
    JSON = option("json", Holds::Value, "The columns whose text is read as JSON.").with(&["query"]);
    FUNCTIONS = option("functions", Holds::Value, "Values that the SQL can call as `name()`.").with(&["query"]);
    SEND = option("send", Holds::Flag, "`false` only checks the arguments and the guards.").with(&["call"]);
}

/// Pairs of keys that one step cannot have together.
pub(super) const EXCLUSIVE: &[(&str, &str)] = &[
    ("each", "continue"),
    ("cache", "sync"),
    ("until", "parallel"),
];
