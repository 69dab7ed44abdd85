//! `setup`: the settings that start this binary, in each MCP client's own format.

use std::path::{self, Path};

use anyhow::{Context, Result};
use clap::ValueEnum;
use clap::builder::PossibleValue;
use indexmap::IndexMap;
use serde_json::json;

use super::access::Access;
use super::kit_source::KitSource;
use super::settings::Settings;
use super::terminal::{note, say};
use crate::environment::{Cache, expand_home, variable};

/// The name under which a client lists this server.
const SERVER: &str = "plane";

const KEY: &str = "YOUR_API_KEY";
const WORKSPACE: &str = "YOUR_WORKSPACE_SLUG";
const HEADERS: &str = "YOUR_HEADERS_AS_JSON";
const PROXY_LOGIN: &str = "YOUR_PROXY_LOGIN";
/// What each placeholder stands for.
const ADVICE: [(&str, &str); 4] = [
    (
        KEY,
        "a key from Plane's Profile settings, Personal access tokens.\nAfter `plane-mcp login`, these settings need no key",
    ),
    (WORKSPACE, "the first part of the path in Plane's links"),
    (HEADERS, "the value of PLANE_HEADERS"),
    (PROXY_LOGIN, "the proxy's USER:PASSWORD"),
];

// A client passes almost none of the shell's variables on, so those that work here are carried over.
const PROXY_VARIABLES: [&str; 8] = [
    "HTTPS_PROXY",
    "HTTP_PROXY",
    "ALL_PROXY",
    "NO_PROXY",
    "https_proxy",
    "http_proxy",
    "all_proxy",
    "no_proxy",
];
const PATH_VARIABLES: [&str; 6] = [
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "XDG_CONFIG_HOME",
    "XDG_CACHE_HOME",
    "XDG_DATA_HOME",
    "PLANE_FILES",
];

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
                ~/Library/Application Support/Claude on macOS, and %APPDATA%\\Claude on Windows.\n\
                Windows' Store (MSIX) build reads it in\n\
                %LOCALAPPDATA%\\Packages\\Claude_pzs8sxrjxfjjc\\LocalCache\\Roaming\\Claude instead, if that folder exists",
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

/// Prints the settings for `client`. The words about them go to stderr, so that they can be piped.
pub fn run(client: Client, settings: &Settings) -> Result<()> {
    let text = client_settings(client, settings)?;
    note(format!("{}:", client.place));
    say(&text)?;
    for (placeholder, what) in ADVICE {
        if text.contains(placeholder) {
            note(format!("\nReplace {placeholder} with {what}."));
        }
    }
    let has_key =
        (settings.access.as_ref()).is_some_and(|access| matches!(access.key, Ok(Some(_))));
    if has_key && !text.contains(KEY) {
        note(
            "\nThese use the key of the stored login, and not the PLANE_API_KEY that is set here.",
        );
    }
    Ok(())
}

/// The current settings for `client`, with placeholders for the secret ones.
fn client_settings(client: Client, settings: &Settings) -> Result<String> {
    let program = absolute(&std::env::current_exe()?)?;
    let arg = if settings.is_demo() {
        "--demo"
    } else {
        "stdio"
    };
    let env = environment(settings)?;
    Ok(match client.format {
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
    })
}

type Variables = IndexMap<&'static str, String>;

fn environment(settings: &Settings) -> Result<Variables> {
    let mut env = match &settings.access {
        Some(access) => access_variables(access)?,
        None => Variables::new(),
    };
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

fn access_variables(access: &Access) -> Result<Variables> {
    let mut env = Variables::new();
    // Without a key to send, a login for another Plane is no obstacle: the key becomes a placeholder.
    let login = match access.login() {
        Err(_) if access.profile.is_none() && access.base_url.is_some() => None,
        login => login?,
    };
    let workspace = access.workspace.clone().unwrap_or_default();
    if let Some(login) = login {
        env.insert("PLANE_PROFILE", login.profile.clone());
        env.extend(workspace.map(|slug| ("PLANE_WORKSPACE", slug)));
        if login.is_in_keychain() {
            // The Secret Service is reached through the session's bus. The bus's own variable can
            // change with each session, so it is carried only if the bus is not in its usual place.
            let (folder, address) = ("XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS");
            let usual = variable(folder)?.is_some_and(|path| Path::new(&path).join("bus").exists());
            let name = if usual { folder } else { address };
            env.extend(variable(name)?.map(|value| (name, value)));
        }
    } else {
        env.insert("PLANE_API_KEY", KEY.to_owned());
        env.insert("PLANE_BASE_URL", access.base_url(None));
        env.insert("PLANE_WORKSPACE", workspace.unwrap_or(WORKSPACE.to_owned()));
    }
    if access.headers.is_some() {
        env.insert("PLANE_HEADERS", HEADERS.to_owned());
    }
    for name in PROXY_VARIABLES {
        // Windows ignores the case of a name, so each would be there twice.
        if !(cfg!(windows) && name.contains(char::is_lowercase)) {
            env.extend(variable(name)?.map(|proxy| (name, without_credentials(&proxy))));
        }
    }
    for name in PATH_VARIABLES {
        if let Some(paths) = variable(name)? {
            env.insert(name, absolute_list(&paths)?);
        }
    }
    match Cache::read()? {
        Cache::Unset => None,
        Cache::Off => env.insert("PLANE_CACHE", "off".to_owned()),
        Cache::Folder(folder) => env.insert("PLANE_CACHE", absolute(&folder)?),
    };
    Ok(env)
}

fn without_credentials(proxy: &str) -> String {
    let Some((credentials, host)) = proxy.rsplit_once('@') else {
        return proxy.to_owned();
    };
    let scheme = credentials
        .split_once("://")
        .map_or("http", |(scheme, _)| scheme);
    format!("{scheme}://{PROXY_LOGIN}@{host}")
}

/// One path, or several separated as in `PATH`.
fn absolute_list(paths: &str) -> Result<String> {
    let paths = std::env::split_paths(paths).filter(|path| !path.as_os_str().is_empty());
    let paths: Result<Vec<_>> = paths.map(|path| absolute(&expand_home(path))).collect();
    Ok(std::env::join_paths(paths?)?.to_string_lossy().into_owned())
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
