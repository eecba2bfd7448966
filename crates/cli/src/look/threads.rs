//! `countersign threads`.

use clap::{Args, Subcommand};
use countersign::BoxError;
use countersign::protocol::{Message, ThreadId};
use serde::Serialize;

use super::Damage;
use crate::home::{self, Home};
use crate::problem::Problem;
use crate::{output, report};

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
    /// Erase a thread, with its questions, its audit, the model's cache and the grants that were for it alone
    Delete {
        #[arg(value_parser = home::parse_name)]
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

pub(super) async fn run(home: &Home, options: &Options) -> Result<Damage, BoxError> {
    let Some(Action::Delete { name }) = &options.action else {
        return list(home, options.json).await;
    };
    // Before, so that a crash leaves no cache without its thread; after, as one may be being saved.
    home.forget_kv_cache(name)?;
    let deleted = home.store.delete(name, home::now()).await;
    home.forget_kv_cache(name)?;
    match deleted {
        Ok(true) if options.json => output::json(&serde_json::json!({ "deleted": name }))?,
        Ok(true) => output::line(&format!("Deleted thread {name}."))?,
        Ok(false) => return Err(home::unknown(Some(name)).into()),
        Err(error) => return Err(error.into()),
    }
    Ok(Vec::new())
}

async fn list(home: &Home, json: bool) -> Result<Damage, BoxError> {
    let mut rows = Vec::new();
    for entry in home.store.threads().await? {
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
