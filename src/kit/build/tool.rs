//! Building a tool from its versions: the first, and each later file's changes to it.

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value as Json;

use super::builder::Builder;
use super::step::{block, input_steps, steps};
use crate::catalog::Kind;
use crate::kit::code::{Code, Node};
use crate::kit::form::ToolForm;
use crate::kit::inputs::{Declared, SLUG};
use crate::kit::merged::Kit;
use crate::kit::model::Tool;
use crate::kit::source::Place;
use crate::kit::step::Step;
use crate::template::MAX_MISTAKES;
use crate::text::nearest;

/// Clients drop a reply above 25,000 tokens.
const MAX_TOKENS: usize = 20_000;

/// The longest tool name that every model provider accepts.
const MAX_NAME: usize = 64;

/// What the versions of a tool have said so far.
#[derive(Default)]
struct Draft {
    description: Option<String>,
    inputs: IndexMap<String, Declared>,
    steps: Vec<Step>,
    output: Option<Node>,
    result: Option<Node>,
    error: Option<Node>,
    max_tokens: Option<usize>,
}

impl Draft {
    fn change(&mut self, builder: &mut Builder, form: ToolForm, place: &Place) {
        if form.output.is_some() && form.template.is_some() {
            let spot = place.at("template").key();
            let message = "a tool has `output` or `template`, not both";
            builder.mistakes.push(spot.mistake(message));
        }
        if let Some(file) = form.template {
            self.output = Some(Code::file(&file, place.at("template"), &builder.library).into());
        }
        if let Some(text) = form.output {
            self.output = Some(builder.message(&text, place.at("output")).into());
        }
        if let Some(json) = form.result {
            self.result = Some(builder.node(&json, place.at("result")));
        }
        if let Some(test) = form.error {
            self.error = Some(builder.expression(&test, place.at("error")).into());
        }
        if let Some(forms) = form.steps {
            self.steps = steps(builder, forms, &place.at("steps"));
        }
        self.description = form.description.or(self.description.take());
        self.max_tokens = form.max_tokens.or(self.max_tokens);
        for (key, schema) in form.input.iter().flatten() {
            let mut input = Declared::new(key, schema, &place.at("input"));
            // Null takes an input away, so there has to be one.
            if schema.is_null() && !self.inputs.contains_key(&input.name) && input.name != SLUG {
                let message = "this input needs a schema, or the name of a shared input";
                builder.mistakes.push(input.place.key().mistake(message));
                input.schema = Json::from("string");
            }
            input.replaces = self.inputs.get(&input.name).cloned().map(Box::new);
            self.inputs.insert(input.name.clone(), input);
        }
    }

    /// Notes what a tool needs and this one lacks. `kit` has the tools above it.
    fn check(&self, builder: &mut Builder, name: &str, place: &Place, kit: &Kit) {
        let allowed = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        if name.len() > MAX_NAME
            || !name.starts_with(|c: char| c.is_ascii_alphabetic())
            || !name.chars().all(allowed)
        {
            let rule = format!(
                "a tool's name is a letter, then letters, digits, `_` and `-`, {MAX_NAME} at most"
            );
            builder.mistakes.push(place.key().mistake(rule));
        }
        // Without steps or a reply, the entry was probably meant to change another tool.
        if self.steps.is_empty()
            && self.output.is_none()
            && builder.mistakes.len() < MAX_MISTAKES
            && let Some(meant) = nearest(name, kit.tools.keys().take(MAX_MISTAKES))
        {
            let mistake = place.key().unknown("tool to change", name, [meant]);
            let (output, steps) = (place.at("output").pointer, place.at("steps").pointer);
            return builder.mistakes.push(mistake.given(output).given(steps));
        }
        let description = self.description.as_deref().unwrap_or_default();
        if description.trim().is_empty() {
            builder.lacks(place, &["description"], "a tool needs a `description`");
        }
        if self.output.is_none() {
            let message = "a tool needs an `output` or a `template`";
            builder.lacks(place, &["output", "template"], message);
        }
    }
}

pub(super) fn tool(
    builder: &mut Builder,
    name: &str,
    mut versions: Vec<(ToolForm, Place)>,
    kit: &Kit,
) -> Option<Tool> {
    let place = versions.last()?.1.clone();
    let toolset = versions.iter().rev().find_map(|own| own.0.toolset.clone());
    let optional = versions.iter().rev().find_map(|own| own.0.optional);
    // New steps replace all of a tool but these two, so that `--tools` still selects it.
    let replacing = versions.iter().rposition(|(form, _)| form.steps.is_some());
    versions.drain(..replacing.unwrap_or(0));
    let mut draft = Draft::default();
    for (form, place) in versions {
        draft.change(builder, form, &place);
    }
    draft.check(builder, name, &place, kit);

    let declared: Vec<Declared> = draft.inputs.into_values().collect();
    let resolves = |input: &&Declared| builder.inputs.resolver(input).is_some();
    let resolving: Vec<Declared> = declared.iter().filter(resolves).cloned().collect();
    let inputs = input_steps(builder, &resolving);
    let output = draft.output.unwrap_or_else(|| Node::Constant("".into()));
    let ending = [&output].into_iter().chain(&draft.result);
    let ending = ending.chain(&draft.error).cloned().collect();
    let block = block(builder, inputs, draft.steps, ending);
    let effect = kit.effects.of_block(&block);
    let kind = effect.kind.max(effect.asks.then_some(Kind::Destructive));
    let declared = Declared::with_implied(declared, kind, &place, &mut builder.mistakes);
    Some(Tool {
        name: name.to_owned(),
        description: draft.description.unwrap_or_default().trim().to_owned(),
        toolset: toolset.unwrap_or_else(|| "custom".into()),
        optional: optional.unwrap_or_default(),
        kind: kind.unwrap_or(Kind::Read),
        needs_confirm: effect.destroys && !effect.asks,
        overwrites: effect.overwrites || effect.asks,
        saves: effect.saves,
        block: Arc::new(block),
        output,
        result: draft.result,
        error: draft.error,
        max_tokens: draft.max_tokens.unwrap_or(MAX_TOKENS),
        signature: Arc::new(builder.inputs.signature(&declared, &mut builder.mistakes)),
        place,
    })
}
