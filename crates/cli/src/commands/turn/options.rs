//! The command lines of the commands that move a thread on.

use clap::{Args, Subcommand};
use countersign::protocol::ThreadId;

use super::{branches, decide, queue, send};
use crate::args::OptionArgs;
use crate::{examples, names};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Send one message, and run until the thread is idle or waiting
    #[command(after_help = examples::SEND)]
    Send(send::Send),
    /// Approve waiting tool calls, and run them
    #[command(after_help = examples::APPROVE)]
    Approve(decide::Approve),
    /// Decline waiting calls or a tool's question, or withdraw an approval that has not started
    #[command(after_help = examples::DENY)]
    Deny(decide::Deny),
    /// Answer a question from a tool or an agent
    #[command(after_help = examples::ANSWER)]
    Answer(decide::Answer),
    /// Dismiss questions without answering them
    Cancel(decide::Questions),
    /// Resume a thread after a crash, a failed run or a stop
    Resume(Common),
    /// Regenerate a reply, on a new branch
    #[command(after_help = examples::REGENERATE)]
    Regenerate(branches::Regenerate),
    /// Edit one of your messages and get a new reply, on a new branch
    #[command(after_help = examples::EDIT)]
    Edit(branches::Edit),
    /// List a thread's branches, or switch to one
    #[command(after_help = examples::BRANCHES)]
    Branches(branches::Branches),
    /// List the messages that wait to be sent, or withdraw some
    #[command(after_help = examples::QUEUE)]
    Queue(queue::Queue),
}

/// What every command takes that works on a thread which exists.
#[derive(Args)]
pub(crate) struct Common {
    #[command(flatten)]
    pub(super) target: Target,
    #[command(flatten)]
    pub(super) options: OptionArgs,
}

#[derive(Args)]
pub(crate) struct Target {
    /// The thread [default: that of the question, or else the most recently used one]
    #[arg(long, value_name = "NAME", value_parser = names::parse, global = true)]
    pub(super) thread: Option<ThreadId>,
    /// Print one JSON value
    #[arg(long, global = true)]
    pub(super) json: bool,
}

impl Command {
    pub(super) fn wants_json(&self) -> bool {
        match self {
            Self::Send(send) => send.json,
            Self::Approve(decide::Approve { questions, .. })
            | Self::Deny(decide::Deny { questions, .. })
            | Self::Cancel(questions) => questions.common.target.json,
            Self::Answer(decide::Answer { common, .. })
            | Self::Regenerate(branches::Regenerate { common, .. })
            | Self::Edit(branches::Edit { common, .. })
            | Self::Resume(common) => common.target.json,
            Self::Branches(branches::Branches { target, .. })
            | Self::Queue(queue::Queue { target, .. }) => target.json,
        }
    }
}
