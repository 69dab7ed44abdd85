//! Running one tool from the command line, with its progress line, trace and held writes.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use clap::ArgMatches;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::answer::{Format, Printout};
use super::branch;
use super::settings::Settings;
use super::terminal::{note, say, stop_signal};
use super::tool::{LIMIT, ToolCommand};
use crate::engine::{Caller, Event};
use crate::golden::request_line;
use crate::kit::Kit;
use crate::text::one_line;

/// How long an export may take. At 60 requests a minute, many projects need more than an MCP client waits.
const EXPORT_TIME: Duration = Duration::from_secs(600);
/// A line that wrapped could not be erased, and hardly a terminal is narrower.
const PROGRESS_WIDTH: usize = 60;

pub async fn run(mut kit: Kit, tool: &ToolCommand, matches: &ArgMatches) -> Result<ExitCode> {
    let format = Format::read(matches);
    if format == Format::Csv && !tool.has_result {
        let message = "--csv needs a tool that has a `result`".to_owned();
        return Err(tool.wrong_usage(message).into());
    }
    // A list's maximum protects a model's context, which an export does not go into.
    let is_export = format != Format::Text || tool.wants_all(matches);
    if is_export && tool.has_row_limit {
        kit.lift_maximum(&tool.tool, LIMIT);
    }
    let mut args = tool.arguments(matches)?;
    let settings = Settings::read(matches)?;
    let target = settings.target().await?;
    let dots = tool.branch_keys(&mut args);
    if !dots.is_empty() {
        let key = branch::key(&target).await?;
        dots.into_iter().for_each(|dot| *dot = key.as_str().into());
    }
    let engine = settings.engine(kit, &target)?;
    let (sender, mut events) = mpsc::unbounded_channel();
    let mut caller = Caller {
        wants_result: true,
        prints_text: !is_export && !io::stdout().is_terminal(),
        working_folder: std::env::current_dir().ok(),
        time_limit: (is_export && tool.only_reads).then_some(EXPORT_TIME),
        observer: Some(Arc::new(move |event| drop(sender.send(event)))),
        ..target.caller.clone()
    };
    if matches.get_flag("dry-run") {
        caller.make_dry_run();
    }
    // One signal ends the call at its next step, so that the reply can say what was written.
    let (stop, cancel) = (stop_signal()?, caller.cancel.clone());
    let mut second_signal = std::pin::pin!(async {
        stop.await;
        cancel.cancel();
        stop_signal()?.await;
        io::Result::Ok(())
    });

    let mut display = Display::new(matches.get_flag("trace"), format);
    let mut call = std::pin::pin!(engine.call(&tool.tool, args, caller));
    let mut reply = loop {
        tokio::select! {
            Some(event) = events.recv() => display.show(event)?,
            reply = &mut call => break reply,
            stopped = &mut second_signal => {
                stopped?;
                display.finish();
                bail!("stopped without waiting for Plane. A write may have been made.");
            }
        }
    };
    while let Ok(event) = events.try_recv() {
        display.show(event)?;
    }
    display.finish();

    for file in std::mem::take(&mut reply.files) {
        note(format!(
            "{} was not saved: only an MCP client can take a file inline.",
            file.name
        ));
    }
    let mut answer = Printout::new(reply, tool.has_row_limit);
    if !display.unsent.is_empty() {
        answer.set_unsent(display.unsent);
    }
    answer.print(format)
}

/// What is shown while a call runs.
struct Display {
    trace: bool,
    format: Format,
    /// The writes of a dry run, which JSON and CSV give at the end.
    unsent: Vec<Value>,
    started: Instant,
    requests: usize,
    has_progress_line: bool,
}

impl Display {
    fn new(trace: bool, format: Format) -> Self {
        Self {
            trace,
            format,
            unsent: Vec::new(),
            started: Instant::now(),
            requests: 0,
            has_progress_line: false,
        }
    }

    fn show(&mut self, event: Event) -> io::Result<()> {
        match event {
            Event::Progress(message) if io::stderr().is_terminal() => self.set_progress(&message),
            Event::Held { verb, path, body } if self.format != Format::Text => {
                self.unsent
                    .push(json!({"method": verb, "path": path, "body": body}));
            }
            Event::Held { verb, path, body } => {
                self.set_progress("");
                say(format!(
                    "Not sent: {}",
                    request_line(&verb, &path, body.as_ref())
                ))?;
            }
            // The branches that a routine did not take would drown the rest.
            Event::Step {
                depth: 1..,
                outcome,
                ..
            } if outcome == "skipped" => {}
            Event::Step {
                name,
                depth,
                outcome,
                elapsed,
            } => {
                self.trace(
                    elapsed,
                    format!("{}{name} {outcome}", "  ".repeat(depth)).trim_end(),
                );
            }
            Event::Exchange(exchange) => {
                self.requests += 1;
                let request = request_line(&exchange.verb, &exchange.path, exchange.body.as_ref());
                let status = exchange
                    .status
                    .map_or("no answer".to_owned(), |status| status.to_string());
                self.trace(exchange.elapsed, &format!("> {request} -> {status}"));
            }
            Event::Progress(_) => {}
        }
        Ok(())
    }

    fn finish(&mut self) {
        self.set_progress("");
        self.trace(
            self.started.elapsed(),
            &format!("in all. Requests: {}", self.requests),
        );
    }

    fn trace(&mut self, elapsed: Duration, what: &str) {
        if self.trace {
            self.set_progress("");
            note(format!(
                "{:>8.1} ms  {what}",
                elapsed.as_secs_f64() * 1000.0
            ));
        }
    }

    fn set_progress(&mut self, message: &str) {
        if self.has_progress_line || !message.is_empty() {
            let line: String = one_line(message).chars().take(PROGRESS_WIDTH).collect();
            let _ = write!(io::stderr(), "\r\x1b[K{line}");
            self.has_progress_line = !message.is_empty();
        }
    }
}
