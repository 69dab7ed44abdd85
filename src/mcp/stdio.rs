//! MCP on stdin and stdout, for one client.

use std::io;

use rmcp::model::{ClientJsonRpcMessage, GetExtensions, ServerJsonRpcMessage};
use rmcp::service::ServerInitializeError;
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::transport::io::{StdioReader, StdioWriter, stdio_pipes};
use rmcp::{ErrorData, RoleServer, ServiceExt};
use tokio::io::{AsyncBufReadExt, BufReader, Empty};

use super::calls::Calls;
use super::message::{self, Unreadable};
use super::{ServeError, Server};

const MAX_LINE_MIB: usize = 16;

/// Serves until the client closes stdin, or until `stop`. After either no write starts, and one
/// that has started is seen to its end. Reads are still answered after stdin closes.
pub async fn serve_stdio(
    server: Server,
    stop: impl Future<Output = ()> + Send + 'static,
) -> Result<(), ServeError> {
    let mut reloaded = server.reloaded.subscribe();
    let calls = server.calls.clone();
    let all = calls.all.clone();
    tokio::spawn(async move {
        stop.await;
        all.cancel();
    });
    let session = match server.serve(Pipes::open(calls.clone())).await {
        Ok(session) => session,
        Err(ServerInitializeError::ConnectionClosed(_)) => return Ok(()),
        Err(error) => return Err(ServeError::Handshake(Box::new(error))),
    };
    // A client that sent `initialize` speaks a revision in which changes are announced unasked.
    let peer = session.peer().clone();
    if peer.peer_info().is_some() {
        tokio::spawn(async move {
            while reloaded.changed().await.is_ok()
                && peer.notify_prompt_list_changed().await.is_ok()
                && peer.notify_tool_list_changed().await.is_ok()
            {}
        });
    }
    let ended = session.waiting().await;
    calls.finished().await;
    ended.map_err(io::Error::other)?;
    Ok(())
}

/// The two streams as a transport. rmcp's own ignores a line that is not JSON, and abandons calls
/// five seconds after the input ends, so only its writing half is used.
struct Pipes {
    input: BufReader<StdioReader>,
    /// The line so far. It lives here because rmcp drops and restarts `receive` at any await.
    line: Vec<u8>,
    output: AsyncRwTransport<RoleServer, Empty, StdioWriter>,
    calls: Calls,
}

impl Pipes {
    fn open(calls: Calls) -> Self {
        let (stdin, stdout) = stdio_pipes();
        Self {
            input: BufReader::new(stdin),
            line: Vec::new(),
            output: AsyncRwTransport::new(tokio::io::empty(), stdout),
            calls,
        }
    }

    /// The next line, of which little more than the limit is kept. `None` at the end of the input.
    async fn next_line(&mut self) -> Option<Vec<u8>> {
        loop {
            let buffer = self.input.fill_buf().await.ok()?;
            let Some(part) = buffer.split_inclusive(|byte| *byte == b'\n').next() else {
                return Some(std::mem::take(&mut self.line)).filter(|line| !line.is_empty());
            };
            if self.line.len() <= MAX_LINE_MIB << 20 {
                self.line.extend_from_slice(part);
            }
            let (length, is_last) = (part.len(), part.ends_with(b"\n"));
            self.input.consume(length);
            if is_last {
                return Some(std::mem::take(&mut self.line));
            }
        }
    }

    async fn next_message(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            let line = self.next_line().await?;
            if line.len() > MAX_LINE_MIB << 20 {
                let reason = format!("The message is over the limit of {MAX_LINE_MIB} MiB.");
                let error = ErrorData::invalid_request(reason, None);
                self.answer(message::refuse(&line, error));
            } else if !line.trim_ascii().is_empty() {
                match message::read(&line) {
                    Ok(message) => return Some(message),
                    Err(unreadable) => self.answer(unreadable),
                }
            }
        }
    }

    fn answer(&mut self, unreadable: Unreadable) {
        if !unreadable.is_notification {
            let (sending, running) = (self.output.send(*unreadable.answer), self.calls.begin());
            tokio::spawn(async move { drop((sending.await, running)) });
        }
    }
}

impl Transport<RoleServer> for Pipes {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.output.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        let stopping = self.calls.stopping.clone();
        let next = stopping.run_until_cancelled(self.next_message()).await;
        let Some(mut message) = next.flatten() else {
            stopping.cancel();
            self.calls.finished().await;
            return None;
        };
        // A request counts as running from here, since the input may end before its handler starts.
        if let ClientJsonRpcMessage::Request(request) = &mut message {
            request.request.extensions_mut().insert(self.calls.begin());
        }
        Some(message)
    }

    async fn close(&mut self) -> io::Result<()> {
        self.output.close().await
    }
}
