//! `.` as a key: the item that the current git branch names.

use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use super::own_tools;
use super::settings::Target;

/// The first key in the branch's name whose project exists.
pub async fn key(target: &Target) -> Result<String> {
    let branch = current().context("`.` is the item that the git branch names")?;
    let candidates = candidates(&branch);
    if !candidates.is_empty() {
        let projects = own_tools::ask(target, "shell_projects", "identifiers").await?;
        let projects: Vec<String> = serde_json::from_value(projects)?;
        let mut candidates = candidates.into_iter();
        if let Some((project, number)) = candidates.find(|(name, _)| projects.contains(name)) {
            return Ok(format!("{project}-{number}"));
        }
    }
    bail!(
        "`.` is the item that the git branch names, but {branch} has no key of this workspace in it, \
         as feat/acme-130-totals has."
    )
}

fn current() -> Result<String> {
    let mut git = Command::new("git");
    let output = git.args(["branch", "--show-current"]).output();
    let output = output.context("cannot run git")?;
    let problem = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{}", problem.trim());
    let name = String::from_utf8_lossy(&output.stdout).trim().to_owned();
    ensure!(!name.is_empty(), "no branch is checked out");
    Ok(name)
}

/// Each word of `branch`, in capitals, that `-` or `_` joins to a number.
fn candidates(branch: &str) -> Vec<(String, u64)> {
    let parts = branch.split(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_'));
    let pairs = parts.flat_map(|part| {
        let words = part.split(['-', '_']);
        words.clone().zip(words.skip(1))
    });
    pairs
        .filter_map(|(word, number)| Some((word.to_uppercase(), number.parse().ok()?)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_a_word_and_a_number() {
        for (branch, keys) in [
            ("feat/acme-130-totals", "ACME-130"),
            ("maya_acme_130", "ACME-130"),
            ("utf-8/fix-3d-007", "UTF-8 3D-7"),
            ("acme/130", ""),
            ("acme-130b", ""),
        ] {
            let found = candidates(branch).into_iter();
            let found: Vec<_> = found
                .map(|(name, number)| format!("{name}-{number}"))
                .collect();
            assert_eq!(found.join(" "), keys);
        }
    }
}
