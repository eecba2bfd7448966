//! `regenerate`, `edit` and `branches`.

use std::process::ExitCode;

use clap::{Args, Subcommand};
use countersign::protocol::{Message, MessageId, ThreadId};
use countersign::{BoxError, Branch, Command, Error, Status};

use super::message::MessageArgs;
use super::{Common, Form, List, Runner, Target};
use crate::args::OptionArgs;
use crate::output;
use crate::report::Report;
use crate::session::{Preload, Settings};

#[derive(Args)]
pub(crate) struct Regenerate {
    /// Any message of the turn, as `show` lists it [default: the latest]
    #[arg(value_name = "MESSAGE_ID")]
    id: Option<String>,
    #[command(flatten)]
    pub(super) common: Common,
}

#[derive(Args)]
pub(crate) struct Edit {
    /// Your message, as `show` lists it. It keeps its attachments, unless you give new ones
    #[arg(value_name = "MESSAGE_ID")]
    id: String,
    #[command(flatten)]
    message: MessageArgs,
    #[command(flatten)]
    pub(super) common: Common,
}

#[derive(Args)]
pub(crate) struct Branches {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    pub(super) target: Target,
}

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "a process has only one")]
enum Action {
    /// List the branches, oldest first (the default)
    List,
    /// Go to a branch. Open questions are closed, and nothing runs
    Switch {
        number: usize,
        #[command(flatten)]
        options: OptionArgs,
    },
}

impl Runner<'_> {
    pub(super) fn regenerate(&mut self, regenerate: Regenerate) -> Result<ExitCode, BoxError> {
        let Regenerate { id, common } = regenerate;
        let message = id.map(|id| MessageId::from(id.trim()));
        let thread = self.find_message(&common.target, message.as_ref())?;
        let settings = self.settings(thread, common.options, Preload::All)?;
        self.branch(settings, Command::Regenerate { message })
    }

    pub(super) fn edit(
        &mut self,
        Edit { id, message, common }: Edit,
    ) -> Result<ExitCode, BoxError> {
        let id = MessageId::from(id.trim());
        let thread = self.find_message(&common.target, Some(&id))?;
        let settings = self.settings(thread, common.options, Preload::All)?;
        let content = message.content(&settings.options.limits())?;
        self.branch(settings, Command::Edit { message: id, content })
    }

    pub(super) fn branches(&mut self, branches: Branches) -> Result<ExitCode, BoxError> {
        let (thread, stored) = self.existing(&branches.target)?;
        let whole = stored.snapshot();
        self.list = Some(List::Branches);
        let Some(Action::Switch { number, options }) = branches.action else {
            match self.form {
                Form::Report => {
                    output::json(&self.with_list(Report::of(&thread, &whole.turn), Some(&whole)))?
                }
                _ => {
                    let headings = ["BRANCH", "FROM", "UPDATED", "MODEL", "MESSAGE", "ANSWER"];
                    output::table(headings, whole.branches.iter().map(row), "There are none.")?
                }
            }
            return Ok(ExitCode::SUCCESS);
        };
        let branch = whole.branches.iter().find(|branch| branch.number == number);
        let branch = branch.ok_or(Error::UnknownBranch(number))?;
        self.runs_agent = false;
        let preload = preload_for(whole.turn.status());
        let mut session = self.start(self.settings(thread, options, preload)?)?;
        let result = session.follow_remembering(session.chat.clone().switch_branch(number))?;
        if result.is_ok() {
            let Branch { prompt, answer, .. } = branch;
            session.screen.aside(&format!("Now on branch {number}.\n> {prompt}\n  {answer}"))?;
        }
        self.finish(session, result)
    }

    /// Gives the thread. An unknown message is refused here, before a model loads.
    fn find_message(
        &mut self,
        target: &Target,
        id: Option<&MessageId>,
    ) -> Result<ThreadId, BoxError> {
        let (thread, stored) = self.existing(target)?;
        let mut is_of_latest_turn = true;
        if let Some(id) = id {
            let messages = stored.snapshot().messages;
            let at = messages.iter().position(|message| message.id() == id);
            let later = &messages[at.ok_or_else(|| Error::UnknownMessage(id.clone()))? + 1..];
            is_of_latest_turn = !later.iter().any(|message| matches!(message, Message::User(_)));
        }
        self.expect_output(is_of_latest_turn && stored.schema().is_some());
        Ok(thread)
    }

    fn branch(&mut self, settings: Settings, command: Command) -> Result<ExitCode, BoxError> {
        self.list = Some(List::Branches);
        let mut session = self.start(settings)?;
        let result = session.follow_remembering(session.chat.clone().execute(command))?;
        self.finish(session, result)
    }
}

/// For a command that runs nothing itself. While it holds a thread whose turn is open, a decision
/// from elsewhere may still need the tools.
pub(super) fn preload_for(status: &Status) -> Preload {
    match status {
        Status::Running | Status::Waiting => Preload::Servers,
        _ => Preload::Nothing,
    }
}

fn row(branch: &Branch) -> [String; 6] {
    let or_none = |text: Option<String>| text.unwrap_or("-".into());
    [
        format!("{} {}", if branch.current { '*' } else { ' ' }, branch.number),
        or_none(branch.parent.map(|parent| parent.to_string())),
        or_none(branch.updated_at.as_deref().map(output::second)),
        or_none(branch.model.clone()),
        output::shortened(&branch.prompt, 30),
        output::shortened(&branch.answer, 40),
    ]
}
