//! `skill`: a SKILL.md that teaches a coding agent the command line, with the kit's own tools.

use anyhow::Result;

use super::args;
use super::settings::{Settings, Target};
use super::tool::ToolCommand;
use crate::client::CLOUD_API;
use crate::text::one_line;

const INTRODUCTION: &str = include_str!("../../catalog/skill.md");

pub fn text(settings: &Settings) -> Result<String> {
    // The engine only says which tools the settings offer. Nothing is called.
    let unused = Target::new(CLOUD_API.to_owned(), None);
    let tools = settings.engine(settings.kit.load()?, &unused)?.tools();
    let parent = args::command();
    let commands = tools.iter().map(|tool| ToolCommand::new(tool, &parent));
    let commands: Vec<_> = commands.collect();
    let mut text = format!("{INTRODUCTION}\n");
    for (tool, command) in tools.iter().zip(&commands) {
        let description = with_command_names(one_line(&tool.description).trim(), &commands);
        text.push_str(&format!("- `{}`\n  {description}\n", command.synopsis()));
    }
    Ok(text)
}

/// Descriptions name other tools as an MCP client sees them. A tool whose name is a plain word is left alone.
fn with_command_names(description: &str, commands: &[ToolCommand]) -> String {
    let is_boundary = |c: char| !c.is_alphanumeric() && c != '_';
    let words = description.split_inclusive(is_boundary).map(|piece| {
        let word = piece.trim_end_matches(is_boundary);
        match commands.iter().find(|command| command.tool == word) {
            Some(command) if word.contains('_') => {
                piece.replacen(word, &format!("`{}`", command.name()), 1)
            }
            _ => piece.to_owned(),
        }
    });
    words.collect()
}
