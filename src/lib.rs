//! An MCP server for Plane that interprets two data files: a catalog of the API, and a kit of tools.
//!
//! `docs/architecture.md` follows one call through these modules.

pub mod catalog;
pub mod cli;
pub mod client;
pub mod demo;
pub mod engine;
pub mod environment;
pub mod failure;
pub mod golden;
pub mod kit;
pub mod mcp;
mod template;
pub mod text;
pub mod value;
