//! MCP on stdin and stdout, for one client.

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use rmcp::transport::io::stdio_pipes;
use tokio_util::io::InspectReader;

use super::{ServeError, Server};

/// Serves until the client closes stdin.
pub async fn serve_stdio(server: Server) -> Result<(), ServeError> {
    let mut reloaded = server.reloaded.subscribe();
    let (stdin, stdout) = stdio_pipes();
    let stopping = server.stopping.clone();
    let stdin = InspectReader::new(stdin, move |bytes| {
        if bytes.is_empty() {
            stopping.cancel();
        }
    });
    let session = match server.serve((stdin, stdout)).await {
        Ok(session) => session,
        Err(ServerInitializeError::ConnectionClosed(_)) => return Ok(()),
        Err(error) => return Err(ServeError::Handshake(Box::new(error))),
    };
    // A client that sent `initialize` speaks a revision in which changes are announced unasked.
    let peer = session.peer().clone();
    if peer.peer_info().is_some() {
        tokio::spawn(async move {
            while reloaded.changed().await.is_ok() && peer.notify_tool_list_changed().await.is_ok()
            {
            }
        });
    }
    session.waiting().await.map_err(std::io::Error::other)?;
    Ok(())
}
