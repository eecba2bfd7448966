//! `countersign grants`.

use clap::{Args, Subcommand};
use countersign::protocol::ThreadId;
use countersign::{BoxError, Grant, GrantInfo};
use countersign_app::{Home, Problem};
use serde_json::{Value, json};

use super::Skipped;
use crate::{names, output};

#[derive(Args)]
#[group(skip)]
pub(crate) struct Options {
    #[command(subcommand)]
    action: Option<Action>,
    /// Only the grants that hold in this thread
    #[arg(long, value_name = "NAME", value_parser = names::parse, global = true)]
    thread: Option<ThreadId>,
    /// Print one JSON array of the grants that were listed or revoked
    #[arg(long, global = true)]
    pub(super) json: bool,
}

#[derive(Subcommand)]
enum Action {
    /// List the grants, oldest first (the default)
    List,
    /// End grants, so that their calls ask again
    Revoke {
        #[arg(value_name = "ID", required_unless_present = "all")]
        ids: Vec<String>,
        /// Every grant that would be listed
        #[arg(long, conflicts_with = "ids")]
        all: bool,
    },
}

pub(super) async fn run(home: &Home, options: &Options) -> Result<Skipped, BoxError> {
    let mut grants = Grant::list(home.store()).await?;
    if let Some(thread) = &options.thread {
        grants.retain(|grant| grant.thread().is_none_or(|its| its == thread));
    }
    if let Some(Action::Revoke { ids, all }) = &options.action {
        if let Some(id) = ids.iter().find(|id| !grants.iter().any(|grant| grant.id() == *id)) {
            let message = format!(
                "no grant has the id {id:?}, so none was revoked; `countersign grants` lists them"
            );
            return Err(Problem::new("unknown-grant", message).into());
        }
        grants.retain(|grant| *all || ids.iter().any(|id| id == grant.id()));
        for grant in &grants {
            grant.revoke(home.store(), output::now()).await?;
        }
        if !options.json && !grants.is_empty() {
            output::safe("Revoked:")?;
        }
    }
    if options.json {
        output::json(&Vec::from_iter(grants.iter().map(as_json)))?;
    } else {
        let headings = ["ID", "GIVEN", "TOOL", "THREAD", "TARGET", "ARGUMENTS"];
        output::table(headings, grants.iter().map(row), "There are no grants.")?;
    }
    Ok(Vec::new())
}

/// The library's view. Scripts also rely on these three members being there, if only as `null`.
fn as_json(grant: &Grant) -> Value {
    let mut info = json!(GrantInfo::from(grant));
    info["thread"] = json!(grant.thread());
    info["target"] = json!(grant.target());
    info["arguments"] = json!(grant.arguments());
    info
}

fn row(grant: &Grant) -> [String; 6] {
    let arguments = match (grant.condition(), grant.arguments()) {
        (Some(condition), _) => format!("when {condition}"),
        (_, Some(exact)) => output::shortened(&exact.to_string(), 60),
        _ => "(any)".into(),
    };
    [
        grant.id().into(),
        output::second(&grant.given_at()),
        grant.tool().into(),
        grant.thread().map_or("(every)".into(), ToString::to_string),
        grant.target().unwrap_or("-").into(),
        arguments,
    ]
}
