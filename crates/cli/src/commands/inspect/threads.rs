//! `countersign threads`.

use clap::{Args, Subcommand};
use countersign::protocol::ThreadId;
use countersign::{BoxError, Error, FailureKind, Grant, Status, ThreadInfo, Threads};
use countersign_app::{Home, Problem};
use serde::Serialize;
use serde_json::json;

use super::Skipped;
use crate::{names, output};

#[derive(Args)]
#[group(skip)]
pub(crate) struct Options {
    #[command(subcommand)]
    action: Option<Action>,
    /// Print one JSON value
    #[arg(long, global = true)]
    pub(super) json: bool,
}

#[derive(Subcommand)]
enum Action {
    /// List the threads, the most recently used first (the default)
    List,
    /// List the threads with this text in their title or in what was said, in any letter case
    Search { text: String },
    /// Give a thread a title. Its name stays
    Rename {
        #[arg(value_parser = names::parse)]
        name: ThreadId,
        /// An empty one brings back the start of the first message
        title: String,
    },
    /// Erase a thread, with its questions, audit, typed lines, model's cache, own grants and the exact grants given from it
    Delete {
        #[arg(value_parser = names::parse)]
        name: ThreadId,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Row {
    thread: ThreadId,
    updated_at: String,
    status: &'static str,
    messages: usize,
    waiting: usize,
    title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Problem>,
}

pub(super) async fn run(home: &Home, options: &Options) -> Result<Skipped, BoxError> {
    let threads = Threads::new(home.clone(), |_| async { Err("this command opens none".into()) })?;
    let json = options.json;
    match &options.action {
        None | Some(Action::List) => list(threads.list().await?, "There are no threads.", json),
        Some(Action::Search { text }) => {
            list(threads.search(text).await?, "No thread has that text.", json)
        }
        Some(Action::Rename { name, title }) => {
            threads.rename(name, title).await.map_err(with_advice)?;
            let title = home.read(name).await?.snapshot().title;
            match json {
                true => output::json(&json!({ "thread": name, "title": title }))?,
                false => output::line(&format!("The title of thread {name} is now: {title}"))?,
            }
            Ok(Vec::new())
        }
        Some(Action::Delete { name }) => delete(home, &threads, name, json).await.map(|()| vec![]),
    }
}

async fn delete(
    home: &Home,
    threads: &Threads,
    name: &ThreadId,
    json: bool,
) -> Result<(), BoxError> {
    let before = Grant::list(home.store()).await.unwrap_or_default();
    threads.delete(name).await.map_err(with_advice)?;

    let after = Grant::list(home.store()).await.unwrap_or_default();
    let ended = before.iter().filter(|grant| grant.thread().is_none() && !after.contains(grant));
    let revoked = Vec::from_iter(ended.map(Grant::id));
    if json && revoked.is_empty() {
        output::json(&json!({ "deleted": name }))?;
    } else if json {
        output::json(&json!({ "deleted": name, "revoked": revoked }))?;
    } else {
        output::line(&format!("Deleted thread {name}."))?;
        for id in revoked {
            output::line(&format!(
                "Revoked grant {id} for every thread, as it held its arguments."
            ))?;
        }
    }
    Ok(())
}

fn with_advice(error: Error) -> BoxError {
    match error {
        Error::UnknownThread(name) => names::unknown(Some(&name)).into(),
        other => other.into(),
    }
}

fn list(threads: Vec<ThreadInfo>, empty: &str, json: bool) -> Result<Skipped, BoxError> {
    let rows = Vec::from_iter(threads.into_iter().map(row));
    let cells = rows.iter().map(|row| {
        let Row { thread, updated_at, status, messages, title, .. } = row;
        let (updated, title) = (output::second(updated_at), output::shortened(title, 40));
        [thread.to_string(), updated, status.to_string(), messages.to_string(), title]
    });
    let headings = ["THREAD", "UPDATED", "STATUS", "MESSAGES", "TITLE"];
    if json { output::json(&rows) } else { output::table(headings, cells, empty) }?;
    Ok(rows.into_iter().filter_map(|row| row.error).collect())
}

fn row(info: ThreadInfo) -> Row {
    let error = match &info.status {
        Status::Failed(failure) if failure.kind() == FailureKind::Journal => {
            Some(Problem::new("journal", format!("thread {:?}: {failure}", info.id.as_str())))
        }
        _ => None,
    };
    Row {
        thread: info.id,
        updated_at: info.updated_at,
        status: if error.is_some() { "damaged" } else { info.status.name() },
        messages: info.messages,
        waiting: info.interrupts.len(),
        title: info.title,
        error,
    }
}
