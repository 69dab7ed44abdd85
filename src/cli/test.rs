//! `test`: runs golden cases, and prints how they ended.

use std::path::PathBuf;

use anyhow::Result;
use clap::ArgMatches;

use super::flags::required;
use super::settings::Settings;
use super::terminal::say;
use crate::engine::Writes;
use crate::golden::{Mode, Recorder, Suite, Verdict};

/// Returns whether every case passed.
pub async fn run(settings: &Settings, matches: &ArgMatches) -> Result<bool> {
    let filter = matches
        .get_one::<String>("filter")
        .map_or("", String::as_str);
    let mut suite = Suite::find(
        required::<PathBuf>(matches, "dir")?,
        filter,
        settings.kit.file(),
    )?;
    suite.fail_fast = matches.get_flag("fail-fast");
    let target;
    let mode = if matches.get_flag("record") {
        target = settings.target().await?;
        let mut caller = target.caller.clone();
        caller.writes = if matches.get_flag("send-writes") {
            Writes::Send
        } else {
            Writes::Hold
        };
        Mode::Record(Box::new(Recorder {
            base_url: target.base_url.clone(),
            headers: target.headers.clone(),
            policy: settings.policy.clone(),
            caller,
        }))
    } else if matches.get_flag("update") {
        Mode::Update
    } else if let Some(variants) = matches.get_many("variant") {
        Mode::Agree(variants.copied().collect())
    } else {
        Mode::Compare
    };
    let (mut passed, mut updated, mut failed) = (0, 0, 0);
    for (name, verdict) in suite.run(mode).await {
        match verdict {
            Verdict::Passed => passed += 1,
            Verdict::Updated(diff) => {
                updated += 1;
                say(format!("UPDATED {name}\n{diff}"))?;
            }
            Verdict::Failed(why) => {
                failed += 1;
                say(format!("FAILED {name}\n{why}"))?;
            }
        }
    }
    let updated = if updated > 0 {
        format!(", {updated} updated")
    } else {
        String::new()
    };
    say(format!("{passed} passed{updated}, {failed} failed"))?;
    Ok(failed == 0)
}
