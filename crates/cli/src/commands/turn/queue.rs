//! `countersign queue`.

use std::process::ExitCode;

use clap::{Args, Subcommand};
use countersign::protocol::MessageId;
use countersign::{BoxError, Error, Queued};

use super::branches::preload_for;
use super::{Form, List, Runner, Target};
use crate::args::OptionArgs;
use crate::output;
use crate::report::Report;

#[derive(Args)]
pub(crate) struct Queue {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    pub(super) target: Target,
}

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "a process has only one")]
enum Action {
    /// List the messages, the next one first (the default)
    List,
    /// Take messages out of the queue
    Withdraw {
        #[arg(value_name = "MESSAGE_ID", required_unless_present = "all")]
        ids: Vec<String>,
        /// Every message in the queue
        #[arg(long, conflicts_with = "ids")]
        all: bool,
        #[command(flatten)]
        options: OptionArgs,
    },
}

impl Runner<'_> {
    pub(super) fn queue(&mut self, queue: Queue) -> Result<ExitCode, BoxError> {
        let (thread, stored) = self.existing(&queue.target)?;
        let mut whole = stored.snapshot();
        self.list = Some(List::Queue);
        if let Some(Action::Withdraw { ids, all, options }) = queue.action {
            let ids = Vec::from_iter(ids.iter().map(|id| MessageId::from(id.trim())));
            if let Some(id) = ids.iter().find(|id| whole.queue.iter().all(|it| it.id != **id)) {
                return Err(Error::NotQueued(id.clone()).into());
            }
            let preload = preload_for(whole.turn.status());
            let mut session = self.start(self.settings(thread.clone(), options, preload)?)?;
            let chat = session.chat.clone();
            let withdrawn = session.follow(async {
                for queued in whole.queue.iter().filter(|it| all || ids.contains(&it.id)) {
                    chat.withdraw(queued.id.clone()).await?;
                }
                Ok::<_, Error>(())
            })?;
            session.finish()?;
            withdrawn?;
            whole = self.read(&thread)?.snapshot();
        }
        match self.form {
            Form::Report => {
                output::json(&self.with_list(Report::of(&thread, &whole.turn), Some(&whole)))?
            }
            _ => {
                output::table(["ID", "MESSAGE"], whole.queue.iter().map(row), "Nothing is queued.")?
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn row(queued: &Queued) -> [String; 2] {
    [queued.id.to_string(), output::shortened(&queued.content.described(), 60)]
}
