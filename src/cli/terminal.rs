//! The process's surroundings: its two output streams, its log and its signals.

use std::fmt::Display;
use std::io::{self, Write};

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::text::printable;

/// Prints a line of a result, without anything that a terminal would obey.
pub fn say(text: impl Display) -> io::Result<()> {
    print(line(text).as_bytes())
}

/// Prints `bytes` as they are. A reader that has gone, as after `| head`, is not a failure.
pub fn print(bytes: &[u8]) -> io::Result<()> {
    match io::stdout().write_all(bytes) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Prints a line to stderr. If that fails, there is nowhere to say so.
pub fn note(text: impl Display) {
    let _ = io::stderr().write_all(line(text).as_bytes());
}

fn line(text: impl Display) -> String {
    format!("{}\n", printable(&text.to_string()).trim_end_matches('\n'))
}

/// Sends this program's log to stderr.
pub fn start_log(level: LevelFilter) {
    // Libraries stay at warnings: below that, they print whole requests.
    let filter = Targets::new()
        .with_default(level.min(LevelFilter::WARN))
        .with_target(env!("CARGO_CRATE_NAME"), level);
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(io::stderr)
        .with_target(false)
        .log_internal_errors(false);
    tracing_subscriber::registry()
        .with(lines)
        .with(filter)
        .init();
}

/// Listens for Ctrl-C and SIGTERM from now on. The future ends at the first of them.
#[cfg(unix)]
pub fn stop_signal() -> io::Result<impl Future<Output = ()> + Send> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

/// Listens for Ctrl-C from now on. The future ends at the first.
#[cfg(windows)]
pub fn stop_signal() -> io::Result<impl Future<Output = ()> + Send> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
