//! `countersign show`.

use clap::Args;
use countersign::protocol::{Message, ThreadId};
use countersign::{BoxError, Status};
use countersign_app::Home;
use serde::Serialize;
use serde_json::Value;

use super::Skipped;
use crate::report::{self, Report};
use crate::terminal::{draw_with_commands, transcript};
use crate::{names, output};

#[derive(Args)]
#[group(skip)]
pub(crate) struct Options {
    /// The thread [default: the one that was written last]
    #[arg(value_parser = names::parse)]
    name: Option<ThreadId>,
    /// The same as NAME
    #[arg(long, value_name = "NAME", value_parser = names::parse, conflicts_with = "name")]
    thread: Option<ThreadId>,
    /// Print the latest turn as `send` does, with all the messages and the state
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
    messages: &'a [Message],
    state: &'a Value,
}

pub(super) async fn run(home: &Home, options: &Options) -> Result<Skipped, BoxError> {
    let id = names::existing(home, options.name.as_ref().or(options.thread.as_ref())).await?;
    let thread = home.read(&id).await?.snapshot();
    let (messages, state, turn) = (&thread.messages, &thread.state, &thread.turn);
    if options.messages {
        output::json(messages)?;
    } else if options.json {
        output::json(&Whole { turn: Report::of(&id, turn), messages, state })?;
    } else {
        output::safe(&transcript(&thread.parts))?;
        thread.cards.iter().try_for_each(|card| output::safe(&draw_with_commands(card, None)))?;
        report::queued(turn).try_for_each(|line| output::line(&line))?;
        output::line(&match turn.status() {
            Status::Failed(failure) => format!("Thread {id} has failed: {failure}"),
            status => format!("Thread {id} is {}.", status.name()),
        })?;
    }
    Ok(Vec::new())
}
