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
    /// List the threads, the last written first (the default)
    List,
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
    match &options.action {
        Some(Action::Delete { name }) => delete(home, name, options.json).await.map(|()| vec![]),
        _ => list(home, options.json).await,
    }
}

async fn delete(home: &Home, name: &ThreadId, json: bool) -> Result<(), BoxError> {
    let before = Grant::list(home.store()).await.unwrap_or_default();
    let threads = Threads::new(home.clone(), |_| async { Err("this command opens none".into()) })?;
    match threads.delete(name).await {
        Err(Error::UnknownThread(_)) => return Err(names::unknown(Some(name)).into()),
        deleted => deleted?,
    }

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

async fn list(home: &Home, json: bool) -> Result<Skipped, BoxError> {
    let rows = Vec::from_iter(ThreadInfo::list(home, output::now()).await?.into_iter().map(row));
    let cells = rows.iter().map(|row| {
        let Row { thread, updated_at, status, messages, title, .. } = row;
        let (updated, title) = (output::second(updated_at), output::shortened(title, 40));
        [thread.to_string(), updated, status.to_string(), messages.to_string(), title]
    });
    let headings = ["THREAD", "UPDATED", "STATUS", "MESSAGES", "TITLE"];
    if json {
        output::json(&rows)
    } else {
        output::table(headings, cells, "There are no threads.")
    }?;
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
