//! The AG-UI 1.0 protocol, with no I/O and no async.
//!
//! A producer writes a run with a [`RunWriter`]. A consumer passes each [`Frame`] through a
//! [`Pipeline`], and applies the events that come out to a [`Conversation`].
//!
//! ```
//! use countersign_protocol::{Conversation, Pipeline, RunAgentInput, RunWriter};
//!
//! let input = RunAgentInput::new("thread", "run", Vec::new());
//! let mut run = RunWriter::new(&input);
//! run.text("Hello, ");
//! run.text("world");
//!
//! let mut pipeline = Pipeline::new();
//! let mut conversation = Conversation::new();
//! for event in run.finish() {
//!     pipeline.push(event.into(), |event| {
//!         conversation.apply(&event);
//!     })?;
//! }
//! assert_eq!(conversation.messages()[0].text(), "Hello, world");
//! # Ok::<(), countersign_protocol::Violation>(())
//! ```

mod approval;
mod camel;
pub mod capabilities;
mod codec;
pub mod compact;
mod content;
mod conversation;
mod dialect;
mod downgrade;
mod enforce;
pub mod event;
pub mod exact;
mod expand;
mod hidden;
mod id;
mod input;
mod inspect;
mod json;
mod limits;
pub mod message;
mod middleware;
mod outcome;
mod patch;
mod pipeline;
pub mod protobuf;
mod record;
pub mod recording;
mod retired;
#[cfg(feature = "schemars")]
mod schema;
mod shape;
mod slips;
mod stages;
mod verify;
mod version;
mod violation;
mod warning;
mod writer;

pub use approval::Approval;
pub use capabilities::AgentCapabilities;
pub use codec::{DecodeError, Decoder, Format, LineReader, LineTooLong};
pub use content::{
    Content, ContentPart, DataSource, FileSource, MediaPart, PartSource, TextPart, UrlSource,
};
pub use conversation::{Conversation, MessagesDiff, Renamer, Step, Subagent, SubagentStatus};
pub use dialect::Dialect;
pub use event::Event;
pub use hidden::{HiddenCharacter, is_hidden};
pub use id::{InterruptId, MessageId, RunId, SubagentRunId, ThreadId, ToolCallId};
pub use input::{Context, ResumeEntry, ResumeStatus, RunAgentInput, ToolDefinition};
pub use inspect::{Inspector, Observation, Position};
pub use json::replace_lone_surrogates;
pub use limits::{Limit, Limits};
pub use message::{Message, ToolCall};
pub use middleware::Middleware;
pub use outcome::{Interrupt, RunOutcome, SubagentOutcome, TokenUsage};
pub use patch::Patch;
pub use pipeline::{Frame, Pipeline};
pub use stages::Stages;
pub use version::Version;
pub use violation::Violation;
pub use warning::Warning;
pub use writer::RunWriter;

/// The version of AG-UI that this crate speaks.
pub const PROTOCOL_VERSION: &str = "1.0";

/// A JSON object with free keys.
pub type Object = serde_json::Map<String, serde_json::Value>;
