//! The process's surroundings: its two output streams, its log and its signals.

use std::fmt::Display;
use std::io::{self, Write};

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::text::printable;

/// Prints a result. A reader that has gone, as after `| head`, is not a failure.
pub fn say(text: impl Display) -> io::Result<()> {
    match write_line(io::stdout(), text) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Prints to stderr, whose own failure there is nowhere to report.
pub fn note(text: impl Display) {
    let _ = write_line(io::stderr(), text);
}

fn write_line(mut stream: impl Write, text: impl Display) -> io::Result<()> {
    let line = format!("{}\n", printable(&text.to_string()).trim_end_matches('\n'));
    stream.write_all(line.as_bytes())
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
