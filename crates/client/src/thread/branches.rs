//! The branches of a thread, and the part of its state that goes back with the conversation.
//!
//! A record that goes back names only a position in the journal. The [`Line`] at that position is
//! folded again from the records before it, so a branch takes no room of its own.

use std::collections::HashMap;

use countersign_protocol::{Content, ContentPart, Conversation, Message, MessageId, RunId};
use serde::{Deserialize, Serialize};

use super::encrypted::Origins;
use super::state::{Phase, State};
use super::tally::Tally;
use super::title::{TITLE_LENGTH, as_title, title_of};
use crate::calls::{Aside, Ledger, Path};
use crate::journal::Return;
use crate::{Branch, Correction, Fork, time};

/// The conversation as it stood after some record.
#[derive(Clone)]
pub(crate) struct Line {
    phase: Phase,
    pub(super) conversation: Conversation,
    turn: Tally,
    turns: Vec<TurnStart>,
    models: HashMap<MessageId, String>,
    origins: Origins,
    last_run: Option<RunId>,
    first_words: Option<String>,
    latest: Exchange,
    calls: (Path, usize),
    approvals: (Aside, usize),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct TurnStart {
    pub(super) prompt: MessageId,
    /// How many records the journal had once the turn had begun.
    pub(super) length: u64,
    pub(super) briefing: Option<String>,
    pub(super) correction: Option<Correction>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Branches {
    all: Vec<Held>,
    current: usize,
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct Held {
    /// The branch that it left, and the user message at which it did.
    fork: Option<(usize, MessageId)>,
    /// How many records the journal had when the thread last left it.
    length: u64,
    latest: Exchange,
}

/// What a list of branches shows of a turn.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct Exchange {
    at: Option<u64>,
    prompt: String,
    answer: String,
    answer_id: Option<MessageId>,
    model: Option<String>,
}

impl Default for Branches {
    fn default() -> Self {
        Self { all: vec![Held::default()], current: 0 }
    }
}

impl Branches {
    /// Counts from 0, unlike [`Branch::number`].
    pub(super) fn current(&self) -> usize {
        self.current
    }

    /// The position in the journal at which a branch other than the current one ends.
    pub(super) fn end_of(&self, branch: usize) -> Option<u64> {
        self.all.get(branch).map(|held| held.length)
    }

    pub(super) fn note_prompt(&mut self, at: u64, prompt: &Message) {
        let prompt = title_of(prompt);
        *self.latest() = Exchange { at: Some(at), prompt, ..Exchange::default() };
    }

    pub(super) fn note_answer(&mut self, turn: &Tally) {
        let latest = self.latest();
        (latest.answer, latest.model) = (as_title(&turn.text, TITLE_LENGTH), turn.model.clone());
        latest.answer_id.clone_from(&turn.speaking);
    }

    pub(super) fn list(&self) -> Vec<Branch> {
        let branch = |(at, held): (usize, &Held)| Branch {
            number: at + 1,
            current: at == self.current,
            parent: held.fork.as_ref().map(|(parent, _)| parent + 1),
            message_id: held.fork.as_ref().map(|(_, message)| message.clone()),
            updated_at: held.latest.at.map(time::text),
            prompt: held.latest.prompt.clone(),
            answer: held.latest.answer.clone(),
            model: held.latest.model.clone(),
        };
        self.all.iter().enumerate().map(branch).collect()
    }

    pub(super) fn forks(&self, conversation: &Conversation) -> Vec<Fork> {
        let mut forks: HashMap<&MessageId, Fork> = HashMap::new();
        for (at, held) in self.all.iter().enumerate() {
            let Some((parent, message)) = &held.fork else { continue };
            let first =
                || Fork { message_id: message.clone(), branches: vec![parent + 1], shown: 0 };
            forks.entry(message).or_insert_with(first).branches.push(at + 1);
        }
        let mut branch = self.current;
        while let Some((parent, message)) = &self.all[branch].fork {
            // The nearest ancestor that forks at a message gave the version that is shown.
            if let Some(fork) = forks.get_mut(message).filter(|fork| fork.shown == 0) {
                fork.shown = fork.branches.partition_point(|number| *number <= branch);
            }
            branch = *parent;
        }
        let mut forks = Vec::from_iter(forks.into_values());
        forks.retain(|fork| conversation.message(&fork.message_id).is_some());
        forks.sort_by_key(|fork| conversation.position(&fork.message_id));
        forks
    }

    /// Whether the conversation has another branch's last answer, or has lost this one's message.
    pub(super) fn are_mixed_up(&self, conversation: &Conversation) -> bool {
        let own = &self.all[self.current].latest;
        let mut answers = self.all.iter().filter_map(|held| held.latest.answer_id.as_ref());
        let prompt = conversation.messages().iter().rfind(|it| matches!(it, Message::User(_)));
        let is_lost = prompt.is_some_and(|it| title_of(it) != own.prompt);
        self.all.len() > 1 && is_lost
            || answers
                .any(|id| Some(id) != own.answer_id.as_ref() && conversation.message(id).is_some())
    }

    fn latest(&mut self) -> &mut Exchange {
        &mut self.all[self.current].latest
    }

    fn forks_at(&self, message: &MessageId) -> usize {
        let forks = self.all.iter().filter_map(|held| held.fork.as_ref());
        forks.filter(|(_, at)| at == message).count()
    }
}

impl State {
    pub(super) fn line(&self, ledger: &Ledger) -> Line {
        Line {
            phase: self.phase.clone(),
            conversation: self.conversation.clone(),
            turn: self.turn.clone(),
            turns: self.turns.clone(),
            models: self.models.clone(),
            origins: self.origins.clone(),
            last_run: self.last_run.clone(),
            first_words: self.first_words.clone(),
            latest: self.branches.all[self.branches.current].latest.clone(),
            calls: ledger.path(),
            approvals: self.approvals.path(),
        }
    }

    /// Takes a record that goes back to `line`. The error completes the sentence "record N ...".
    pub(super) fn go_back(
        &mut self,
        ledger: &mut Ledger,
        at: u64,
        how: &Return,
        line: Line,
    ) -> Result<(), &'static str> {
        if ledger.open().next().is_some() || matches!(self.phase, Phase::Streaming(_)) {
            return Err("leaves a branch that is still at work");
        }
        self.branches.all[self.branches.current].length = self.length - 1;
        let latest = line.latest.clone();
        self.restore(ledger, line);
        match how {
            Return::Branch { message, edit } => self.branch(ledger, at, message, edit.as_ref())?,
            Return::Switch { branch } => {
                self.branches.end_of(*branch).ok_or("names a branch that was never made")?;
                self.branches.current = *branch;
            }
            Return::Undo => *self.branches.latest() = latest,
        }
        ledger.branch = self.branches.current;
        Ok(())
    }

    fn restore(&mut self, ledger: &mut Ledger, line: Line) {
        self.conversation.return_to(line.conversation);
        (self.phase, self.turn, self.turns) = (line.phase, line.turn, line.turns);
        (self.models, self.origins) = (line.models, line.origins);
        (self.last_run, self.first_words) = (line.last_run, line.first_words);
        self.parent_run.clone_from(&self.last_run);
        ledger.return_to(line.calls);
        self.approvals.return_to(line.approvals);
        // The agent's questions were about the line that is left, so none of its answers goes out.
        self.agent.mark_heard();
    }

    /// The message keeps its id, which is how an agent with a history of its own sees an edit.
    fn branch(
        &mut self,
        ledger: &mut Ledger,
        at: u64,
        id: &MessageId,
        edit: Option<&Content>,
    ) -> Result<(), &'static str> {
        let Some(Message::User(mut prompt)) = self.conversation.cut(id) else {
            return Err("goes back to a message that the person never sent");
        };
        if let Some(edit) = edit {
            prompt.content = edited(prompt.content, edit);
        }
        if !self.conversation.messages().iter().any(|it| matches!(it, Message::User(_))) {
            self.first_words = None;
        }
        let fork = Some((self.branches.current, id.clone()));
        self.branches.current = self.branches.all.len();
        self.branches.all.push(Held { fork, ..Held::default() });

        let replaced = self.turns.pop().filter(|turn| turn.prompt == *id);
        let schema = replaced.and(self.turn.schema.take());
        ledger.begin_turn_again(id);
        self.start_turn(ledger, at, &Message::User(prompt));
        self.turn.schema = schema;
        if edit.is_none() {
            self.turn.attempt = self.branches.forks_at(id);
        }
        Ok(())
    }
}

/// Text alone replaces only the text, so that correcting a word drops no attachment.
fn edited(old: Content, edit: &Content) -> Content {
    let (Content::Parts(mut parts), Content::Text(text)) = (old, edit) else { return edit.clone() };
    parts.retain(|part| !matches!(part, ContentPart::Text(_)) || part.name().is_some());
    if parts.is_empty() {
        return edit.clone();
    }
    parts.insert(0, ContentPart::Text(countersign_protocol::TextPart::new(text)));
    Content::Parts(parts)
}
