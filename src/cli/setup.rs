//! `setup`: the settings that start this binary, in each MCP client's own format.

use std::path::{self, Path};

use anyhow::{Context, Result};
use clap::ValueEnum;
use clap::builder::PossibleValue;
use indexmap::IndexMap;
use serde_json::json;

use super::kit_source::KitSource;
use super::settings::Settings;

/// The name under which a client lists this server.
const SERVER: &str = "plane";

#[derive(Clone, Copy)]
pub struct Client {
    name: &'static str,
    /// Where the settings go, as the start of a sentence.
    place: &'static str,
    format: Format,
}

#[derive(Clone, Copy)]
enum Format {
    ClaudeCommand,
    McpServers,
    VsCode,
    Codex,
    OpenCode,
}

const CLIENTS: [Client; 7] = [
    Client {
        name: "claude-code",
        place: "Run this",
        format: Format::ClaudeCommand,
    },
    Client {
        name: "claude-desktop",
        place: "Add this to claude_desktop_config.json, and restart Claude. The file is in\n\
                ~/Library/Application Support/Claude on macOS, and %APPDATA%\\Claude on Windows",
        format: Format::McpServers,
    },
    Client {
        name: "cursor",
        place: "Add this to ~/.cursor/mcp.json",
        format: Format::McpServers,
    },
    Client {
        name: "vscode",
        place: "Add this to your mcp.json, which the command \"MCP: Open User Configuration\" opens",
        format: Format::VsCode,
    },
    Client {
        name: "codex",
        place: "Add this to ~/.codex/config.toml",
        format: Format::Codex,
    },
    Client {
        name: "gemini",
        place: "Add this to ~/.gemini/settings.json",
        format: Format::McpServers,
    },
    Client {
        name: "opencode",
        place: "Add this to ~/.config/opencode/opencode.json",
        format: Format::OpenCode,
    },
];

impl ValueEnum for Client {
    fn value_variants<'a>() -> &'a [Self] {
        &CLIENTS
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name))
    }
}

/// The current settings for `client`, with placeholders for the secret ones.
pub fn instructions(client: Client, settings: &Settings) -> Result<String> {
    let program = absolute(&std::env::current_exe()?)?;
    let arg = if settings.demo { "--demo" } else { "stdio" };
    let env = environment(settings)?;
    let text = match client.format {
        Format::ClaudeCommand => {
            let pairs = env
                .iter()
                .map(|(name, value)| quoted(&format!("{name}={value}")));
            let env: String = pairs.map(|pair| format!(" --env {pair}")).collect();
            // `--env` takes every word up to the next flag, so the name must not follow it.
            format!(
                "claude mcp add{env} --transport stdio --scope user {SERVER} -- {} {arg}",
                quoted(&program)
            )
        }
        Format::McpServers => {
            format!(
                "{:#}",
                json!({"mcpServers": {SERVER: {"command": program, "args": [arg], "env": env}}})
            )
        }
        Format::VsCode => {
            let server = json!({"type": "stdio", "command": program, "args": [arg], "env": env});
            format!("{:#}", json!({"servers": {SERVER: server}}))
        }
        Format::OpenCode => {
            let server = json!({"type": "local", "command": [program, arg], "environment": env});
            format!("{:#}", json!({"mcp": {SERVER: server}}))
        }
        Format::Codex => {
            // A JSON string is a TOML string too.
            let env: String = env
                .iter()
                .map(|(name, value)| format!("\n{name} = {}", json!(value)))
                .collect();
            format!(
                "[mcp_servers.{SERVER}]\ncommand = {}\nargs = [\"{arg}\"]\n\n[mcp_servers.{SERVER}.env]{env}",
                json!(program)
            )
        }
    };
    let advice = if settings.demo {
        ""
    } else {
        "Replace each YOUR_ value. Create a key in Plane, under Profile settings, Personal access tokens.\n\
         The workspace's slug is the first part of the path in Plane's web address."
    };
    Ok(format!("{}:\n\n{text}\n\n{advice}", client.place))
}

fn environment(settings: &Settings) -> Result<IndexMap<&'static str, String>> {
    let mut env = IndexMap::new();
    if !settings.demo {
        let workspace = settings
            .workspace
            .as_deref()
            .unwrap_or("YOUR_WORKSPACE_SLUG");
        env.insert("PLANE_API_KEY", "YOUR_API_KEY".to_owned());
        env.insert("PLANE_BASE_URL", settings.base_url.clone());
        env.insert("PLANE_WORKSPACE", workspace.to_owned());
        env.extend(
            settings
                .headers
                .as_ref()
                .map(|_| ("PLANE_HEADERS", "YOUR_HEADERS_AS_JSON".to_owned())),
        );
    }
    if let KitSource::Named(path) = &settings.kit {
        env.insert("PLANE_KIT", absolute(path)?);
    }
    let policy = &settings.policy;
    env.extend(
        policy
            .read_only
            .then(|| ("PLANE_READ_ONLY", "true".to_owned())),
    );
    env.insert("PLANE_PROJECTS", policy.projects.join(","));
    env.insert("PLANE_TOOLS", policy.tools.join(","));
    env.retain(|_, value| !value.is_empty());
    Ok(env)
}

/// Clients start servers in a folder of their own choice.
fn absolute(path: &Path) -> Result<String> {
    let path = path::absolute(path)?;
    let text = path
        .to_str()
        .with_context(|| format!("{} is not UTF-8", path.display()))?;
    Ok(text.to_owned())
}

/// `word` as one word of a shell command.
pub fn quoted(word: &str) -> String {
    if word
        .chars()
        .all(|c| c.is_alphanumeric() || "_-./:=,".contains(c))
    {
        word.to_owned()
    } else if cfg!(windows) {
        format!("\"{word}\"")
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
