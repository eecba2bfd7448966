//! `countersign show`.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};

use clap::Args;
use countersign::protocol::{Message, MessageId, ThreadId};
use countersign::{BoxError, Snapshot, Status};
use countersign_app::Home;
use serde::Serialize;
use serde_json::Value;

use super::Skipped;
use crate::report::{self, Report};
use crate::terminal::transcript::{Transcript, model_of};
use crate::{names, output};

#[derive(Args)]
#[group(skip)]
pub(crate) struct Options {
    /// The thread [default: the most recently used one]
    #[arg(value_parser = names::parse)]
    name: Option<ThreadId>,
    /// The same as NAME
    #[arg(long, value_name = "NAME", value_parser = names::parse, conflicts_with = "name")]
    thread: Option<ThreadId>,
    /// Do not shorten arguments and results to one line, as is done in a terminal
    #[arg(long)]
    full: bool,
    /// Print the latest turn as `send` does, with the messages, state, branches and queue
    #[arg(long)]
    pub(super) json: bool,
    /// Print only the messages, as a JSON array in AG-UI's form
    #[arg(long)]
    messages: bool,
}

#[derive(Serialize)]
struct Whole<'a> {
    #[serde(flatten)]
    turn: Report<'a>,
    title: &'a str,
    messages: &'a [Message],
    /// The model that wrote each message.
    models: BTreeMap<&'a MessageId, &'a str>,
    state: &'a Value,
}

pub(super) async fn run(home: &Home, options: &Options) -> Result<Skipped, BoxError> {
    let id = names::existing(home, options.name.as_ref().or(options.thread.as_ref())).await?;
    let thread = home.read(&id).await?.snapshot();
    let Snapshot { title, messages, parts, cards, queue, branches, state, turn, .. } = &thread;
    if options.messages {
        output::json(messages)?;
    } else if options.json {
        let models = parts.iter().filter_map(|it| Some((it.message_id(), model_of(it)?))).collect();
        let turn = Report::of(&id, turn).with_branches(branches).with_queue(queue);
        output::json(&Whole { turn, title, messages, models, state })?;
    } else {
        let is_whole = options.full || !io::stdout().is_terminal();
        let mut transcript = Transcript::with_ids(is_whole);
        output::safe(&transcript.draw(parts))?;
        cards.iter().try_for_each(|card| output::safe(&report::card(card, None)))?;
        let mut lines = report::allowed(turn).chain(queue.iter().map(report::queued));
        lines.try_for_each(|line| output::line(&line))?;
        let branch = report::on_branch(branches);
        output::line(&match turn.status() {
            Status::Failed(failure) => format!("Thread {id} has failed{branch}: {failure}"),
            status => format!("Thread {id} is {}{branch}.", status.name()),
        })?;
        if transcript.has_shortened {
            output::note("Some lines were shortened; --full shows them whole.")?;
        }
    }
    Ok(Vec::new())
}
