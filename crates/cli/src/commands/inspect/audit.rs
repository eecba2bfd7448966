//! `countersign audit`.

use clap::Args;
use countersign::protocol::ThreadId;
use countersign::{AuditEntry, BoxError};
use countersign_app::{Home, Problem, parse};
use jiff::Timestamp;
use jiff::tz::Offset;

use super::Skipped;
use crate::{names, output, report};

#[derive(Args)]
#[group(skip)]
pub(crate) struct Options {
    /// Only this thread's calls
    #[arg(long, value_name = "NAME", value_parser = names::parse)]
    thread: Option<ThreadId>,
    /// Only this tool's calls, as TOOL or SERVER/TOOL
    #[arg(long, value_name = "NAME")]
    tool: Option<String>,
    /// Only calls with any activity at or after this: a date, a time (UTC unless it says), or how long ago
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    since: Option<Timestamp>,
    /// Only calls that were proposed before this
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    until: Option<Timestamp>,
    /// Print everything, as one JSON array
    #[arg(long)]
    pub(super) json: bool,
    /// Print everything, as one line of JSON for each call
    #[arg(long, conflicts_with = "json")]
    jsonl: bool,
}

pub(super) async fn run(home: &Home, options: &Options) -> Result<Skipped, BoxError> {
    let threads = match &options.thread {
        Some(name) => vec![names::existing(home, Some(name)).await?],
        None => home.store().threads().await?.into_iter().map(|entry| entry.id).collect(),
    };
    let (mut entries, mut skipped) = (Vec::new(), Vec::new());
    for thread in &threads {
        match calls(home, thread).await {
            Ok(calls) => entries.extend(calls.into_iter().filter(|(_, it)| options.wants(it))),
            Err(problem) => skipped.push(problem),
        }
    }
    entries.sort_by_key(|(order, _)| *order);
    let entries = Vec::from_iter(entries.into_iter().map(|(_, entry)| entry));

    if options.json {
        output::json(&entries)?;
    } else if options.jsonl {
        entries.iter().try_for_each(output::json)?;
    } else {
        let headings = ["PROPOSED", "THREAD", "BRANCH", "TOOL", "DECISION", "OUTCOME", "ARGUMENTS"];
        output::table(headings, entries.iter().map(row), "There are no such calls.")?;
    }
    Ok(skipped)
}

/// The thread's calls, each with its place among those of all threads. The clock cannot give that.
async fn calls(home: &Home, thread: &ThreadId) -> Result<Vec<(i64, AuditEntry)>, Problem> {
    let entries = home.read(thread).await?.audit();
    let proposals = home.store().proposals(thread).await;
    let mut proposals = proposals.map_err(|error| Problem::in_thread(thread, &error))?.into_iter();
    let place = |entry: AuditEntry| {
        let at = entry.proposed_at.parse().ok();
        // The audit leaves out a proposal that only stands in for an agent's own call.
        let its = proposals
            .find(|it| it.call == entry.tool_call_id && Some(output::timestamp(it.at)) == at);
        // One that a crash cut off is not stored yet.
        (its.map_or(i64::MAX, |proposal| proposal.order), entry)
    };
    Ok(entries.into_iter().map(place).collect())
}

impl Options {
    fn wants(&self, entry: &AuditEntry) -> bool {
        let names_it =
            |name: &String| entry.tool == *name || entry.tool.ends_with(&format!("/{name}"));
        let decided = entry.decisions.iter().map(|ruling| &ruling.at);
        let steps = [&entry.proposed_at].into_iter().chain(decided).chain(&entry.ended_at);
        let times = Vec::from_iter(steps.filter_map(|time| time.parse::<Timestamp>().ok()));
        self.tool.as_ref().is_none_or(names_it)
            && self.since.is_none_or(|since| times.iter().any(|time| *time >= since))
            && self.until.is_none_or(|until| times.iter().any(|time| *time < until))
    }
}

fn row(entry: &AuditEntry) -> [String; 7] {
    let edit = entry.decisions.iter().rev().find_map(|ruling| ruling.edited.as_deref());
    let decision = entry.decisions.last().map_or("-".into(), |ruling| {
        let edited = if edit.is_some() { ", edited" } else { "" };
        format!("{} by {}{edited}", ruling.judgement.permission, ruling.judgement.by)
    });
    let open = if entry.started_at.is_some() { "running" } else { "waiting" };
    let outcome = entry
        .outcome
        .map_or(if entry.remote { "the agent's" } else { open }.into(), report::name_of);
    let arguments =
        entry.ran.as_ref().or(edit).map_or_else(|| entry.proposed.clone(), ToString::to_string);
    let (time, arguments) = (output::second(&entry.proposed_at), output::shortened(&arguments, 60));
    let (thread, branch) = (entry.thread.to_string(), entry.branch.to_string());
    [time, thread, branch, entry.tool.clone(), decision, outcome, arguments]
}

fn parse_time(text: &str) -> Result<Timestamp, &'static str> {
    let in_utc = || Offset::UTC.to_timestamp(text.parse().ok()?).ok();
    // A bare number could be a year as well as seconds.
    let length =
        || parse::duration(text.trim_end_matches(" ago")).filter(|_| text.parse::<u64>().is_err());
    let ago = || Timestamp::now().checked_sub(length()?).ok();
    let time = text.parse().ok().or_else(in_utc).or_else(ago);
    time.ok_or(
        "give a date such as 2031-05-17, a time such as 2031-05-17T14:00Z, or a length such as 2h",
    )
}
