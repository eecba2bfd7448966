//! Shows the wait for MCP servers.

use std::time::Duration;

use countersign_app::Toolset;
use indicatif::{ProgressBar, ProgressFinish};

/// Gives what went wrong with any of them.
pub(crate) async fn start_servers(toolset: &Toolset) -> Vec<String> {
    if !toolset.has_mcp_file() {
        return Vec::new();
    }
    // If the terminal fails, the servers that lack a value are reported.
    let _ = super::ask_for_inputs(toolset);
    // A launcher such as `npx` may first download its server. With no terminal, this is hidden.
    let spinner = ProgressBar::new_spinner()
        .with_message("Starting the MCP servers")
        .with_finish(ProgressFinish::AndClear);
    spinner.enable_steady_tick(Duration::from_millis(200));
    let servers = toolset.start_servers().await;
    servers.take_reports().iter().map(ToString::to_string).collect()
}
