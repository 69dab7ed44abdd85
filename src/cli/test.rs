//! `test`: runs golden cases, and prints how they ended.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Arg, ArgAction, ArgMatches, value_parser};

use super::flags::{option, required, switch};
use super::settings::Settings;
use super::terminal::say;
use crate::demo::Variant;
use crate::engine::Writes;
use crate::golden::{Mode, Recorder, Suite, Verdict};

pub fn flags() -> [Arg; 7] {
    [
        Arg::new("dir")
            .value_name("DIR")
            .help("A folder of cases, or one case")
            .value_parser(value_parser!(PathBuf))
            .required(true),
        Arg::new("filter")
            .value_name("FILTER")
            .help("Run only the cases whose path contains this"),
        switch("update", "Write each case's output to its .out file"),
        switch(
            "record",
            "Record each case's replies from Plane, and update it",
        ),
        switch("send-writes", "While recording, send writes to Plane too").requires("record"),
        switch("fail-fast", "Stop at the first case that fails")
            .conflicts_with_all(["update", "record"]),
        option(
            "variant",
            "NAME",
            "Expect the same writes and replies on this variant of the demo, such as ce-1.4",
        )
        .value_parser(str::parse::<Variant>)
        .action(ArgAction::Append)
        .conflicts_with_all(["update", "record"]),
    ]
}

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
