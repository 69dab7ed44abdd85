//! The MCP front end: the engine's tools served over stdio or Streamable HTTP, and kept current as
//! the kit is edited.

mod calls;
mod content;
mod fit;
mod http;
mod message;
mod reload;
mod server;
mod stdio;

pub use http::{Hosting, serve_http, web_urls};
pub use reload::reload_on_change;
pub use server::Server;
pub use stdio::serve_stdio;

/// Why a server could not start, or had to stop.
#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    /// The client's first message opened no session.
    #[error("the client did not start an MCP session: {0}")]
    Handshake(Box<rmcp::service::ServerInitializeError>),
    /// A public URL or an origin that is not one.
    #[error("the URL `{0}` should look like https://mcp.example.com")]
    Url(String),
    /// The transport failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}
