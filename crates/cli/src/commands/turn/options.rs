//! The command lines of the commands that move a thread on.

use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};
use countersign::protocol::ThreadId;
use countersign::{Decision, Scope};

use crate::args::{ChatArgs, OptionArgs};
use crate::{examples, names};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Send one message, and go on until the thread is idle or waiting
    #[command(after_help = examples::SEND)]
    Send(Send),
    /// Let a waiting call run
    #[command(after_help = examples::APPROVE)]
    Approve {
        /// Run it with these arguments in place of all the model's
        #[arg(long, value_name = "JSON")]
        args: Option<String>,
        /// Also allow later calls of this tool, in this thread or in all of them
        #[arg(long, value_name = "SCOPE")]
        #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "thread")]
        always: Option<GrantScope>,
        /// Make --always cover exactly these arguments, and no others
        #[arg(long, requires = "always")]
        exact: bool,
        #[command(flatten)]
        question: Question,
    },
    /// Decline a waiting call or a tool's question, or withdraw an approval that has not started
    #[command(after_help = examples::DENY)]
    Deny {
        /// What to tell the model
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        reason: Option<String>,
        #[command(flatten)]
        question: Question,
    },
    /// Answer a question from a tool or an agent
    #[command(after_help = examples::ANSWER)]
    Answer {
        /// The answer; text needs its JSON quotes
        #[arg(value_name = "JSON", index = 2, allow_negative_numbers = true)]
        value: String,
        #[command(flatten)]
        question: Question,
    },
    /// Dismiss a question without answering it
    Cancel(Question),
    /// Carry a thread on after a crash, a failed run or a stop
    Resume(Resume),
}

#[derive(Args)]
pub(crate) struct Send {
    /// The message; `-` reads it from standard input
    pub(super) text: String,
    /// A `-` after the message adds standard input to it
    #[arg(value_name = "-", value_parser = ["-"], hide_possible_values = true)]
    pub(super) input: Option<String>,
    /// Add a picture to the message, for a model that can see
    #[arg(long, value_name = "FILE")]
    pub(super) image: Vec<PathBuf>,
    /// Print one JSON value
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) chat: ChatArgs,
}

#[derive(Args)]
pub(crate) struct Question {
    /// The question, as `pending` lists it
    #[arg(index = 1)]
    pub(super) id: String,
    /// Refuse a question of any other thread
    #[arg(long, value_name = "NAME", value_parser = names::parse)]
    pub(super) thread: Option<ThreadId>,
    /// Print one JSON value
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) options: OptionArgs,
}

#[derive(Args)]
pub(crate) struct Resume {
    /// The thread [default: the one that was written last]
    #[arg(long, value_name = "NAME", value_parser = names::parse)]
    pub(super) thread: Option<ThreadId>,
    /// Print one JSON value
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) options: OptionArgs,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum GrantScope {
    Thread,
    Forever,
}

pub(super) enum Request {
    Send(Send),
    Decide { question: Question, decision: Decision, may_approve: bool },
    Resume(Resume),
}

impl Request {
    pub(super) fn wants_json(&self) -> bool {
        match self {
            Self::Send(send) => send.json,
            Self::Decide { question, .. } => question.json,
            Self::Resume(resume) => resume.json,
        }
    }
}

impl From<Command> for Request {
    fn from(command: Command) -> Self {
        let (question, decision, may_approve) = match command {
            Command::Send(send) => return Self::Send(send),
            Command::Resume(resume) => return Self::Resume(resume),
            Command::Approve { question, args, always, exact } => {
                let approval = args.map_or(Decision::approve(), Decision::edit_json);
                let scope = always.map(|scope| match scope {
                    GrantScope::Thread => Scope::thread(),
                    GrantScope::Forever => Scope::everywhere(),
                });
                let scope = scope.map(|scope| if exact { scope.exact_arguments() } else { scope });
                (question, scope.into_iter().fold(approval, Decision::always), true)
            }
            Command::Deny { question, reason } => {
                (question, Decision::deny(reason.unwrap_or_default()), false)
            }
            Command::Answer { question, value } => (question, Decision::answer_json(value), true),
            Command::Cancel(question) => (question, Decision::cancel(), false),
        };
        Self::Decide { question, decision, may_approve }
    }
}
