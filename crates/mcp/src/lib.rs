//! MCP servers as Countersign tools.
//!
//! [`Config`] reads the usual `mcpServers` file, and [`Servers`] starts what it lists. More can be
//! [added](Servers::add) and [removed](Servers::remove) at any time. Every tool needs approval,
//! whatever its server says about it, unless a rule or a grant allows the call.
//!
//! ```
//! use countersign::ChatClient;
//! use countersign_mcp::{Config, Servers};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), countersign::BoxError> {
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("mcp.json");
//! # let connection = |input, _| {
//! #     futures::stream::iter(countersign::protocol::RunWriter::new(&input).finish())
//! # };
//! std::fs::write(&path, r#"{"mcpServers": {"notes": {"command": "my-notes-server"}}}"#)?;
//! let servers = Servers::start(&Config::load(&path)?, &[]).await;
//! // A server that does not start is reported, and the chat goes on without it.
//! for report in servers.take_reports() {
//!     eprintln!("{report}");
//! }
//!
//! let chat = ChatClient::builder(connection).toolbox(servers.toolbox()).build()?;
//! let turn = chat.send("What is in my notes?").await?;
//! println!("{} questions wait", turn.interrupts().len());
//! servers.shutdown().await;
//! # Ok(())
//! # }
//! ```

mod call;
mod catalog;
mod config;
mod elicitation;
mod key;
mod links;
mod listing;
mod names;
mod numbers;
mod oauth;
mod pages;
mod prompts;
mod report;
mod resources;
mod result;
mod roster;
mod schema;
mod servers;
mod session;
mod status;
mod supervisor;

pub use config::{Config, ConfigError, Input, OAuth, ServerConfig};
pub use prompts::{Prompt, PromptArgument};
pub use report::Report;
pub use resources::Resource;
pub use servers::{Servers, SignIn};
pub use status::{ServerState, ServerStatus};

/// No lock here is held across anything that can leave its data half changed.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
