//! A whole assistant from one value: its model, tools, policy and store.
//!
//! [`Options`] say what the assistant is, and a [`Home`] is the folder that keeps its threads. An
//! [`Assistant`] is loaded from the two once, and then serves any number of threads. Nothing here
//! prints: progress and warnings are data.
//!
//! ```
//! use countersign::Decision;
//! use countersign_app::{Assistant, Home, Options};
//!
//! # #[tokio::main]
//! # async fn main() -> Result<(), countersign::BoxError> {
//! # let folder = tempfile::tempdir()?;
//! # let [data, notes, recording] = ["data", "notes", "chat.ndjson"].map(|it| folder.path().join(it));
//! # std::fs::create_dir(&notes)?;
//! # std::fs::write(&recording, r#"
//! # {"type": "RUN_STARTED", "threadId": "t", "runId": "r"}
//! # {"type": "TOOL_CALL_CHUNK", "toolCallId": "c", "toolCallName": "write_file", "delta": "{\"path\": \"list.txt\", \"content\": \"milk\"}"}
//! # {"type": "RUN_FINISHED", "threadId": "t", "runId": "r"}
//! # {"type": "RUN_STARTED", "threadId": "t", "runId": "s"}
//! # {"type": "RUN_FINISHED", "threadId": "t", "runId": "s"}
//! # "#)?;
//! let mut options = Options::default();
//! options.dir = Some(notes.clone());
//! // A recording stands in for the model. Without this line, the default model runs in process.
//! options.source.replay = Some(recording);
//!
//! let assistant = Assistant::load(&Home::open(data)?, options).await?;
//! let chat = assistant.builder("shopping".into()).await?.build()?;
//!
//! let turn = chat.send("Put milk on my list").await?;
//! let question = &turn.interrupts()[0];
//! assert_eq!(question.message(), "Write list.txt?");
//! chat.resolve(question.id(), Decision::approve()).await?;
//! assert_eq!(std::fs::read_to_string(notes.join("list.txt"))?, "milk");
//! # Ok(())
//! # }
//! ```
//!
//! It needs a tokio runtime with I/O and time enabled.
//!
//! | Feature | Gives |
//! |---|---|
//! | `local` (default) | The model that runs in this process |
//! | `llama-cpp`, `cuda`, `metal` | Other engines for that model, as in `countersign-models` |

mod assistant;
mod attachment;
mod config;
mod expiry;
mod files;
mod history;
mod home;
#[cfg(not(feature = "local"))]
mod no_engine;
mod options;
pub mod parse;
mod policy_file;
mod problem;
mod source;
mod stored_options;
mod toolset;

pub use assistant::Assistant;
pub use attachment::{attachment, with_files, with_images};
pub use countersign_mcp::{
    Input, OAuth, Prompt, PromptArgument, Report, Resource, ServerConfig, ServerState,
    ServerStatus, Servers, SignIn,
};
#[cfg(feature = "local")]
pub use countersign_models::Progress;
pub use expiry::Expiry;
pub use history::History;
pub use home::Home;
#[cfg(not(feature = "local"))]
pub use no_engine::Progress;
pub use options::{Dialect, Options, ServerOptions, SourceOptions};
pub use problem::Problem;
pub use source::{Readiness, Source, ollama_model, remote_agent};
pub use stored_options::{Replaced, StoredOptions};
pub use toolset::Toolset;
