//! `approve`, `deny`, `answer` and `cancel`.

use std::collections::HashSet;
use std::process::ExitCode;

use clap::Args;
use countersign::protocol::{InterruptId, ThreadId};
use countersign::{BoxError, Choice, Decision, Error, Interrupt, Journal, StoredThread};
use countersign_app::Problem;

use super::grant::GrantArgs;
use super::{Common, Form, Runner, Target};
use crate::args::OptionArgs;
use crate::session::Preload;
use crate::{input, names, output};

#[derive(Args)]
pub(crate) struct Questions {
    /// The questions, as `pending` lists them. All must be of one thread
    #[arg(value_name = "ID", required_unless_present = "all")]
    ids: Vec<String>,
    /// Every open question of --thread that takes this decision
    #[arg(long, requires = "thread", conflicts_with = "ids")]
    all: bool,
    #[command(flatten)]
    pub(super) common: Common,
}

#[derive(Args)]
pub(crate) struct Approve {
    /// Run one call with these arguments, which replace all that the model proposed
    #[arg(long, value_name = "JSON", conflicts_with = "all")]
    args: Option<String>,
    #[command(flatten)]
    grant: GrantArgs,
    #[command(flatten)]
    pub(super) questions: Questions,
}

#[derive(Args)]
pub(crate) struct Deny {
    /// What to tell the model
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    reason: Option<String>,
    #[command(flatten)]
    pub(super) questions: Questions,
}

#[derive(Args)]
pub(crate) struct Answer {
    /// The question, as `pending` lists it
    id: String,
    /// The answer; text needs its JSON quotes
    #[arg(value_name = "JSON", allow_negative_numbers = true)]
    value: String,
    #[command(flatten)]
    pub(super) common: Common,
}

/// The questions that a command names.
struct Named {
    thread: ThreadId,
    /// Each is open, or else an approval that a no withdraws.
    questions: Vec<(InterruptId, Option<Interrupt>)>,
    is_refusal: bool,
}

impl Runner<'_> {
    pub(super) fn approve(&mut self, approve: Approve) -> Result<ExitCode, BoxError> {
        let Approve { args, grant, questions: Questions { ids, common, .. } } = approve;
        let named = self.find(&ids, &common.target, Choice::Approve)?;
        if args.is_some() && named.questions.len() > 1 {
            return Err(
                input::invalid("--args is for one call; approve the others separately").into()
            );
        }
        self.decide(named, common.options, |question| {
            let approval = args.clone().map_or(Decision::approve(), Decision::edit_json);
            let question = question.expect("a question that is closed can only be denied");
            Ok(grant.scope(question, args.as_deref())?.into_iter().fold(approval, Decision::always))
        })
    }

    pub(super) fn deny(&mut self, Deny { reason, questions }: Deny) -> Result<ExitCode, BoxError> {
        let named = self.find(&questions.ids, &questions.common.target, Choice::Deny)?;
        let denial = Decision::deny(reason.unwrap_or_default());
        self.decide(named, questions.common.options, |_| Ok(denial.clone()))
    }

    pub(super) fn answer(&mut self, answer: Answer) -> Result<ExitCode, BoxError> {
        let Answer { id, value, common } = answer;
        let named = self.find(&[id], &common.target, Choice::Answer)?;
        self.decide(named, common.options, |_| Ok(Decision::answer_json(&value)))
    }

    pub(super) fn cancel(&mut self, questions: Questions) -> Result<ExitCode, BoxError> {
        let named = self.find(&questions.ids, &questions.common.target, Choice::Cancel)?;
        self.decide(named, questions.common.options, |_| Ok(Decision::cancel()))
    }

    /// With no id, it is every question that takes `choice`. A closed one is refused here, before
    /// anything loads.
    fn find(&mut self, ids: &[String], target: &Target, choice: Choice) -> Result<Named, BoxError> {
        let is_refusal = matches!(choice, Choice::Deny | Choice::Cancel);
        if ids.is_empty() {
            let (thread, stored) = self.existing(target)?;
            self.expect_output(stored.schema().is_some());
            let turn = stored.turn();
            let takes_it =
                |it: &&Interrupt| choice == Choice::Cancel || it.card().choices.contains(&choice);
            let open = turn.interrupts().iter().filter(takes_it);
            let questions = Vec::from_iter(open.map(|it| (it.id().clone(), Some(it.clone()))));
            if questions.is_empty() {
                let name = thread.as_str();
                let message = format!("no question of thread {name:?} is open to that decision");
                return Err(Problem::new("unknown-interrupt", message).into());
            }
            return Ok(Named { thread, questions, is_refusal });
        }

        let mut seen = HashSet::new();
        let distinct = ids.iter().map(|id| id.trim()).filter(|id| seen.insert(*id));
        let ids = Vec::from_iter(distinct.map(InterruptId::from));
        let thread = self.thread_of(&ids, target)?;
        let open = match self.in_summary(&thread, &ids)? {
            Some(open) => open.into_iter().map(Some).collect(),
            None => {
                let stored = self.read(&thread)?;
                self.expect_output(stored.schema().is_some());
                let withdraws = |id| is_refusal && stored.can_withdraw(id);
                let open = ids.iter().map(|id| (!withdraws(id)).then(|| stored.interrupt(id)));
                open.map(Option::transpose).collect::<Result<Vec<_>, _>>()?
            }
        };
        Ok(Named { thread, questions: ids.into_iter().zip(open).collect(), is_refusal })
    }

    /// The summary saves reading the thread twice, unless time or a crash can have overtaken it. It
    /// does not say whether the turn has a schema, which only a report can do without.
    fn in_summary(
        &self,
        thread: &ThreadId,
        ids: &[InterruptId],
    ) -> Result<Option<Vec<Interrupt>>, BoxError> {
        let summary = self.runtime.block_on(self.home.summary(thread))?;
        let open =
            summary.iter().filter(|_| self.form == Form::Report).flat_map(|it| it.interrupts());
        let lasting = open.filter(|it| !it.is_live() && it.expires_at().is_none());
        Ok(ids.iter().map(|id| lasting.clone().find(|it| it.id() == id).cloned()).collect())
    }

    fn thread_of(&mut self, ids: &[InterruptId], target: &Target) -> Result<ThreadId, BoxError> {
        for id in ids {
            let found = self.runtime.block_on(self.home.store().thread_of(id))?;
            let found = found
                .filter(|found| target.thread.as_ref().is_none_or(|named| named == found))
                .ok_or_else(|| Error::UnknownInterrupt(id.clone()))?;
            if *self.thread.get_or_insert_with(|| found.clone()) != found {
                let message = "these questions are of several threads; give each its own command";
                return Err(input::invalid(message).into());
            }
        }
        Ok(self.thread.clone().expect("there is at least one id"))
    }

    fn decide(
        &mut self,
        Named { thread, questions, is_refusal }: Named,
        options: OptionArgs,
        decision: impl Fn(Option<&Interrupt>) -> Result<Decision, Problem>,
    ) -> Result<ExitCode, BoxError> {
        // Another process runs the tool that asks a live question.
        let is_live =
            questions.iter().all(|(_, open)| open.as_ref().is_some_and(|it| it.is_live()));
        let decisions = questions.into_iter().map(|(id, open)| Ok((id, decision(open.as_ref())?)));
        let decisions = decisions.collect::<Result<Vec<_>, Problem>>()?;
        let preload = if is_live { Preload::Nothing } else { Preload::Servers };
        let settings = self.settings(thread.clone(), options, preload);
        let mut session = match settings.and_then(|settings| self.start(settings)) {
            // A "no" needs no model, tools or policy.
            Err(cause) if is_refusal => {
                for (id, decision) in &decisions {
                    let (store, person, now) = (self.home.store(), names::person(), output::now());
                    let no = StoredThread::decline(store, (&thread, id), decision, person, now);
                    self.runtime.block_on(no)?;
                }
                let message =
                    format!("the decision is recorded, but the turn cannot go on: {cause}");
                return Err(Problem::new(&Problem::of(&*cause).code, message).into());
            }
            started => started?,
        };
        let result = session.follow_remembering(session.chat.clone().submit_all(decisions))?;
        self.finish(session, result)
    }
}
