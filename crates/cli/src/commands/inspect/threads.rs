//! `countersign threads`.

use std::collections::HashSet;

use clap::{Args, Subcommand};
use countersign::protocol::{Message, ThreadId};
use countersign::{BoxError, Error, Grant, Journal};
use countersign_app::{Home, Problem};
use serde::Serialize;
use serde_json::json;

use super::Skipped;
use crate::terminal::History;
use crate::{names, output, report};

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
    let history = History::of(home, name);
    let said = match history.has_unclaimed_lines() {
        true => said(home, name).await,
        false => Some(HashSet::new()),
    };
    let forget = || {
        home.forget_kv_cache(name)?;
        history.forget(said.as_ref()).map_err(|error| {
            let path = history.path.display();
            let message = format!("cannot take the typed lines out of {path}: {error}; delete it");
            Problem::new("journal", message)
        })
    };
    // Before, so that a crash leaves neither without its thread; after, as they may be being saved.
    if let Some(_lease) = home.store().lease(name).await? {
        forget()?;
    }
    let before = Grant::list(home.store()).await.unwrap_or_default();
    let deleted = home.store().delete(name, output::now()).await;
    if !matches!(deleted, Err(Error::InUse(_))) {
        forget()?;
    }
    if !deleted? {
        return Err(names::unknown(Some(name)).into());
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

/// The person's messages, from the records, since an agent can rewrite the conversation.
async fn said(home: &Home, name: &ThreadId) -> Option<HashSet<String>> {
    let text = |record| Some(json!(record)["entry"]["said"]["content"].as_str()?.trim().to_owned());
    Some(home.store().read(name, 0).await.ok()?.into_iter().filter_map(text).collect())
}

async fn list(home: &Home, json: bool) -> Result<Skipped, BoxError> {
    let mut rows = Vec::new();
    for entry in home.store().threads().await? {
        let stored = home.read(&entry.id).await.map(|stored| stored.snapshot());
        let mut row = Row {
            thread: entry.id,
            updated_at: format!("{:.3}", output::timestamp(entry.updated)),
            status: "damaged",
            messages: 0,
            waiting: 0,
            title: String::new(),
            error: stored.as_ref().err().cloned(),
        };
        if let Ok(thread) = stored {
            row.status = report::status_name(thread.turn.status());
            (row.messages, row.waiting) = (thread.messages.len(), thread.turn.interrupts().len());
            row.title = thread.messages.iter().find_map(title).unwrap_or_default();
        }
        rows.push(row);
    }
    let cells = rows.iter().map(|row| {
        let Row { thread, updated_at, status, messages, title, .. } = row;
        let (status, messages) = (status.to_string(), messages.to_string());
        [thread.to_string(), output::second(updated_at), status, messages, title.clone()]
    });
    let headings = ["THREAD", "UPDATED", "STATUS", "MESSAGES", "BEGAN WITH"];
    if json {
        output::json(&rows)
    } else {
        output::table(headings, cells, "There are no threads.")
    }?;
    Ok(rows.into_iter().filter_map(|row| row.error).collect())
}

fn title(message: &Message) -> Option<String> {
    let Message::User(said) = message else { return None };
    Some(output::shortened(&said.content.text(), 40))
}
