//! A [`Journal`](countersign::Journal) in one SQLite file, which several processes can share.
//!
//! ```
//! use countersign::protocol::{RunAgentInput, RunWriter};
//! use countersign::ChatClient;
//! use countersign_sqlite::SqliteJournal;
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), countersign::BoxError> {
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("store.db");
//! let agent = |input: RunAgentInput, _| {
//!     let mut run = RunWriter::new(&input);
//!     run.text("Hello");
//!     futures::stream::iter(run.finish())
//! };
//!
//! let journal = SqliteJournal::open(path)?;
//! let chat = ChatClient::builder(agent).thread("first", journal.clone()).build()?;
//! chat.send("Hi").await?;
//! assert_eq!(journal.threads().await?[0].id, "first");
//! # Ok(())
//! # }
//! ```

mod caches;
mod catalog;
mod database;
mod erase;
mod files;
mod handle;
mod journal;
mod leases;
mod locks;
mod log;
mod mark;
mod schema;
mod scrub;
mod watch;
mod worker;

pub use catalog::{Proposal, ThreadEntry, Waiting};
pub use journal::SqliteJournal;
pub use schema::OpenError;
