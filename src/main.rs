//! The `plane-mcp` command.
fn main() {}
