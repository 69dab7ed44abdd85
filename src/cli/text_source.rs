//! Inputs that come from stdin or a file, and not from the command line itself.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Result, anyhow, ensure};

use super::terminal::note;
use crate::text::read_text;

/// The value, or the file's name, that means stdin.
pub const STDIN: &str = "-";
/// Above what Plane or a tool takes, so that their own limit is the one that a user meets.
const MAX_MIB: u64 = 8;

/// Reads the texts of one command line, which has only one stdin.
#[derive(Default)]
pub struct TextSource {
    /// The flag that has read stdin.
    stdin_reader: Option<String>,
}

impl TextSource {
    /// The text at `path`, for the input `flag`, without its final line breaks.
    pub fn read(&mut self, flag: &str, path: &Path) -> Result<String> {
        let (name, text) = if path == Path::new(STDIN) {
            self.claim_stdin(flag)?;
            ("stdin".to_owned(), read_text(Ok(io::stdin()), MAX_MIB))
        } else {
            let name = path.display().to_string();
            (name, read_text(File::open(path), MAX_MIB))
        };
        let text = text.map_err(|why| anyhow!("--{flag}: cannot read {name}: {why}"))?;
        // A command before the pipe has probably failed, and its silence is not the text.
        ensure!(
            !text.trim().is_empty(),
            "--{flag}: {name} is empty. Nothing was changed."
        );
        Ok(text.trim_end_matches('\n').to_owned())
    }

    fn claim_stdin(&mut self, flag: &str) -> Result<()> {
        if let Some(first) = self.stdin_reader.replace(flag.to_owned()) {
            return Err(anyhow!(
                "--{first} and --{flag} cannot both read stdin. Nothing was changed."
            ));
        }
        if io::stdin().is_terminal() {
            let end = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };
            note(format!("Type the {flag}, then {end} on a line of its own."));
        }
        Ok(())
    }
}
