//! An AG-UI client in which no tool runs until a rule or a person countersigns it.
//!
//! A [`ChatClient`] talks to a [`Connection`], or through a [`Bridge`] to a [`Model`]. When a run
//! leaves a call for a [`Tool`] that needs approval, the turn waits on an [`Interrupt`] until it
//! gets a [`Decision`]. Each step is written to a [`Journal`] before it takes effect.
//!
//! A front end draws a [`Snapshot`], which it keeps up to date by [subscribing](ChatClient::subscribe),
//! and sends [`Command`]s. [`Threads`] holds many conversations on one journal.
//!
//! ```
//! use countersign::protocol::{Message, RunAgentInput, RunWriter};
//! use countersign::{ChatClient, Decision, Tool};
//! use serde_json::json;
//!
//! #[derive(serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
//! struct AddCards {
//!     names: Vec<String>,
//! }
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), countersign::BoxError> {
//! let add_cards = Tool::new("add_cards", "Add cards to the deck", |args: AddCards| async move {
//!     Ok(json!({ "added": args.names.len() }))
//! })
//! .needs_approval();
//!
//! // Stands in for a model: it proposes a call, and then repeats the result.
//! let connection = |input: RunAgentInput, _| {
//!     let mut run = RunWriter::new(&input);
//!     match input.messages.last() {
//!         Some(Message::Tool(result)) => run.text(result.content.text()),
//!         _ => run.call("call_1", "add_cards", &json!({ "names": ["Sol Ring"] })).unwrap(),
//!     }
//!     futures::stream::iter(run.finish())
//! };
//!
//! let chat = ChatClient::builder(connection).tool(add_cards).build()?;
//! let mut turn = chat.send("Add Sol Ring").await?;
//! while let Some(interrupt) = turn.interrupts().first() {
//!     turn = chat.resolve(interrupt.id(), Decision::approve()).await?;
//! }
//! assert_eq!(turn.text(), r#"{"added":1}"#);
//! # Ok(())
//! # }
//! ```

// WebAssembly has one thread, and its traits are not `Send`.
#![cfg_attr(target_family = "wasm", allow(clippy::arc_with_non_send_sync))]

mod bridge;
mod builder;
mod calls;
mod cancellation;
mod client;
mod connection;
mod deltas;
mod depth;
mod driver;
mod error;
mod fit;
mod grant;
mod host;
mod ids;
mod journal;
mod model;
mod outbox;
mod policy;
mod portable;
mod recording;
#[cfg(not(target_family = "wasm"))]
mod simulated_clock;
mod size;
mod stored;
mod thread;
mod threads;
mod time;
mod tool;
mod toolbox;
mod unwind;
pub mod validation;
mod view;

pub use bridge::Bridge;
pub use builder::ChatBuilder;
pub use cancellation::{CancelGuard, Cancellation};
pub use client::ChatClient;
pub use connection::{Connection, IntoFrame};
pub use countersign_protocol as protocol;
pub use error::{BoxError, Error, ErrorInfo};
pub use fit::{Fitted, TokenCounter, TokenEstimate};
pub use grant::{Grant, Scope};
pub use host::Host;
pub use journal::{
    Journal, JournalError, Lease, MemoryJournal, Record, Summary, Watchers, check_journal,
};
pub use model::{Model, ModelRequest, Piece};
pub use policy::{
    Authority, Condition, Explanation, Judgement, Matcher, Permission, Policy, PolicyError, Rule,
};
pub use portable::{BoxFuture, BoxStream, MaybeSend, Shareable};
pub use recording::{Recorder, Replay};
#[cfg(not(target_family = "wasm"))]
pub use simulated_clock::SimulatedClock;
pub use stored::StoredThread;
pub use threads::Threads;
pub use tool::{
    InputRequired, Inquiry, LineKind, OutcomeUnknown, Preview, PreviewLine, Reply, Resumed, Tool,
    ToolContext,
};
pub use toolbox::Toolbox;
pub use view::*;
