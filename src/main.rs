//! The `plane-mcp` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    plane_mcp::cli::run(std::env::args_os())
}
