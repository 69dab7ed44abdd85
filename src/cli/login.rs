//! `login` and `logout`: asking for a key, checking it with Plane, and storing or forgetting it.

use std::io::{self, IsTerminal, Write};

use anyhow::{Context, Result, bail, ensure};
use clap::ArgMatches;
use console::Term;
use secrecy::{ExposeSecret, SecretString};

use super::access::Access;
use super::link::{self, Reading};
use super::profiles::{self, Login, Profiles};
use super::settings::Target;
use super::setup::quoted;
use super::terminal::{note, say};
use super::{keychain, own_tools};
use crate::client::CLOUD_API;
use crate::environment::{Cache, MirrorLocation};
use crate::text::read_text;

pub async fn login(access: &Access, matches: &ArgMatches) -> Result<()> {
    // A file that cannot be replaced is found before the user has typed anything.
    let stored = Profiles::load()?;
    let before = stored.find(access.profile());
    let (login, user) = ask_and_check(access, matches.get_one("link"), before)
        .await
        .context("nothing was stored")?;
    let login = store(login, !matches.get_flag("no-keychain"))?;
    let place = match Profiles::path().filter(|_| !login.is_in_keychain()) {
        Some(path) => format!("{}, which only you can read", path.display()),
        None => "the system's keychain".to_owned(),
    };
    say(format!(
        "Logged in to the workspace {} at {} as {user}.\nThe key is in {place}.",
        login.workspace, login.base_url
    ))?;
    if login.profile != profiles::DEFAULT {
        let profile = quoted(&login.profile);
        say(format!(
            "Use it with --profile {profile}, or PLANE_PROFILE."
        ))?;
    }
    if !matches!(access.key, Ok(None)) {
        note("PLANE_API_KEY is set, and wins over this login until you unset it.");
    }
    Ok(())
}

/// Offers to fill the mirror, if there is a terminal to ask on and the new login is the one in use.
pub fn wants_mirror(access: &Access) -> Result<bool> {
    let is_in_use = matches!((&access.key, access.login()), (Ok(None), Ok(Some(_))));
    if !io::stdin().is_terminal()
        || !is_in_use
        || Cache::read()?.mirror(MirrorLocation::Folder) == MirrorLocation::Memory
    {
        return Ok(false);
    }
    let question =
        "Copy the workspace's items to this machine now, so that the first search is quick? [Y/n] ";
    let is_yes = |answer: Option<String>| answer.is_none_or(|text| text.starts_with(['y', 'Y']));
    Ok(ask(question).is_ok_and(is_yes))
}

pub fn list() -> Result<()> {
    for login in Profiles::load()?.logins() {
        let place = if login.is_in_keychain() {
            "keychain"
        } else {
            "file"
        };
        say([&login.profile, &login.base_url, &login.workspace, place].join(" | "))?;
    }
    Ok(())
}

pub fn logout(access: &Access) -> Result<()> {
    let stored = Profiles::load()?;
    let login = stored.get(access.profile())?;
    if login.is_in_keychain() {
        let refused = "the keychain did not delete the key, so the login stays";
        keychain::forget(&login.account()).context(refused)?;
    }
    Profiles::set(&login.profile, None)?;
    Ok(say(format!(
        "Forgot the key of the profile {}, for {}. It works until you revoke it in Plane.\n\
         What it read is still on this machine. `plane-mcp sync --clear` deletes that.",
        login.profile, login.base_url
    ))?)
}

/// A login that Plane has accepted, with the key in it, and its user's email.
async fn ask_and_check(
    access: &Access,
    link: Option<&String>,
    before: Option<&Login>,
) -> Result<(Login, String)> {
    let link = match link.or(access.base_url.as_ref()) {
        Some(link) => link.clone(),
        None => {
            let usual = before.map_or(CLOUD_API, |login| &login.base_url);
            ask(&format!("Plane's address, or any link into it [{usual}]: "))?
                .unwrap_or_else(|| usual.to_owned())
        }
    };
    let readings = link::readings(&link)?;
    let mut answer = access.workspace.clone()?;
    if answer.is_none()
        && readings
            .first()
            .is_some_and(|first| first.workspace.is_none())
    {
        answer = ask_workspace()?;
    }
    let key = ask_key()?;
    let (mut target, in_link, user) = find_plane(readings, access, &key).await?;
    let plane = target.connection()?;
    let known = before.filter(|login| login.base_url == plane.base_url());
    let mut answer = answer
        .or(in_link)
        .or(known.map(|login| login.workspace.clone()));
    let workspace = loop {
        let problem = match answer.and_then(|answer| link::workspace(&answer, plane.web_url())) {
            None => {
                "The workspace is needed: the first part of the path in Plane's links.".to_owned()
            }
            Some(slug) => {
                target.caller.workspace = Some(slug.clone());
                if own_tools::ask(&target, "shell_workspace", "reached").await? == true {
                    break slug;
                }
                format!("{user} is in no workspace {slug:?}.")
            }
        };
        ensure!(
            io::stdin().is_terminal(),
            "{problem} Set it with --workspace."
        );
        note(&problem);
        answer = Some(ask_workspace()?.context("no workspace was given")?);
    };
    let login = Login {
        profile: access.profile().to_owned(),
        base_url: plane.base_url().to_owned(),
        workspace,
        key: Some(key.expose_secret().to_owned()),
    };
    Ok((login, user))
}

/// The first reading at which Plane answers: its target, its workspace, and the key's user.
async fn find_plane(
    readings: Vec<Reading>,
    access: &Access,
    key: &SecretString,
) -> Result<(Target, Option<String>, String)> {
    let origin = readings.first().map(|first| first.base_url.clone());
    for reading in readings {
        let mut target = Target::new(reading.base_url, access.headers.clone());
        target.caller.key = Some(key.clone());
        if let Some(user) = own_tools::ask(&target, "shell_user", "user")
            .await?
            .as_str()
        {
            return Ok((target, reading.workspace, user.to_owned()));
        }
    }
    bail!(
        "Plane's API does not answer at {}. If a gateway wants a login first, set PLANE_HEADERS.",
        origin.unwrap_or_default()
    )
}

/// Moves the key to the keychain if there is one, and writes the profile.
fn store(mut login: Login, use_keychain: bool) -> Result<Login> {
    if let Some(key) = login.key.as_ref().filter(|_| use_keychain) {
        match keychain::store(&login.account(), key) {
            Ok(()) => login.key = None,
            Err(error) => tracing::debug!("There is no usable keychain: {error:#}"),
        }
    }
    let before = Profiles::set(&login.profile, Some(login.clone()))?;
    if let Some(before) = before.filter(Login::is_in_keychain)
        && !(login.is_in_keychain() && login.account() == before.account())
        && let Err(error) = keychain::forget(&before.account())
    {
        note(format!("The old key is still in the keychain: {error:#}"));
    }
    Ok(login)
}

fn ask_workspace() -> Result<Option<String>> {
    ask("Workspace, or any link into it: ")
}

fn ask_key() -> Result<SecretString> {
    let key = if io::stdin().is_terminal() {
        let term = Term::stderr();
        ensure!(
            term.is_term(),
            "The key is asked for on stderr, which is not the terminal."
        );
        term.write_str("API key, from Profile settings, Personal access tokens (hidden): ")?;
        term.read_secure_line()?
    } else {
        read_text(Ok(io::stdin()), 1).map_err(|why| anyhow::anyhow!("cannot read stdin: {why}"))?
    };
    let key = key.trim();
    ensure!(
        !key.is_empty() && !key.contains(char::is_whitespace),
        "A key is one word. Without a terminal, it is read from stdin."
    );
    Ok(key.into())
}

/// The answer to `question`, unless it is blank or there is no terminal to ask on.
fn ask(question: &str) -> Result<Option<String>> {
    if !io::stdin().is_terminal() {
        return Ok(None);
    }
    io::stderr().write_all(question.as_bytes())?;
    let mut answer = String::new();
    ensure!(
        io::stdin().read_line(&mut answer)? > 0,
        "no answer was given"
    );
    Ok(Some(answer.trim().to_owned()).filter(|answer| !answer.is_empty()))
}
