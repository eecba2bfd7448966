//! A store in a folder of its own, and an agent that proposes one payment for each message.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use countersign::protocol::{Message, RunAgentInput, RunWriter, ThreadId};
use countersign::{ChatBuilder, ChatClient, Error, Threads, Tool};
use countersign_sqlite::SqliteJournal;
use serde_json::json;
use tempfile::TempDir;

pub(crate) struct Place(TempDir);

impl Place {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn of_the_first_format() -> Self {
        Self::with(include_bytes!("format-1.db"))
    }

    /// A copy of the database file, without the files beside it.
    pub(crate) fn file_alone(&self) -> Self {
        Self::with(&fs::read(self.path()).unwrap())
    }

    fn with(database: &[u8]) -> Self {
        let place = Self::new();
        fs::create_dir(place.path().parent().unwrap()).unwrap();
        fs::write(place.path(), database).unwrap();
        place
    }

    pub(crate) fn path(&self) -> PathBuf {
        self.0.path().join("home/store.db")
    }

    pub(crate) fn open(&self) -> SqliteJournal {
        SqliteJournal::open(self.path()).unwrap()
    }

    pub(crate) fn alter(&self, sql: &str) {
        rusqlite::Connection::open(self.path()).unwrap().execute_batch(sql).unwrap();
    }

    pub(crate) fn query(&self, sql: &str) -> String {
        let connection = rusqlite::Connection::open(self.path()).unwrap();
        connection.query_row(sql, [], |row| row.get(0)).unwrap()
    }

    /// Of the database and its log, in bytes.
    pub(crate) fn size(&self) -> u64 {
        self.files().iter().map(|file| file.metadata().unwrap().len()).sum()
    }

    pub(crate) fn holds(&self, text: &str) -> bool {
        let holds = |file| String::from_utf8_lossy(&fs::read(file).unwrap()).contains(text);
        self.files().into_iter().any(holds)
    }

    fn files(&self) -> [PathBuf; 2] {
        [self.path(), self.path().with_file_name("store.db-wal")]
    }
}

pub(crate) fn now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap()
}

pub(crate) fn chat(journal: &SqliteJournal, thread: &str) -> ChatBuilder {
    let agent = |input: RunAgentInput, _| {
        let mut run = RunWriter::new(&input);
        match input.messages.last() {
            Some(Message::Tool(result)) => run.text(result.content.text()),
            _ => run.call("c", "pay", &json!({ "n": input.messages.len() })).unwrap(),
        }
        futures::stream::iter(run.finish())
    };
    let pay =
        |arguments: serde_json::Value, _| async move { Ok(format!("paid {}", arguments["n"])) };
    let pay = Tool::from_schema("pay", "Pay", json!({ "type": "object" }), pay).needs_approval();
    ChatClient::builder(agent).tool(pay).thread(thread, journal.clone())
}

pub(crate) async fn delete(store: &SqliteJournal, thread: &ThreadId) -> Result<(), Error> {
    Threads::new(store.clone(), |_| async { Err("no thread is opened".into()) })?
        .delete(thread)
        .await
}

/// Leaves the thread waiting, and gives its question's id.
pub(crate) async fn ask(builder: ChatBuilder) -> countersign::protocol::InterruptId {
    let chat = builder.build().unwrap();
    let id = chat.send("Pay").await.unwrap().interrupts()[0].id().clone();
    chat.release().await.unwrap();
    id
}
