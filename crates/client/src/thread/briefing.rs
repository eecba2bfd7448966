//! What the application tells the model along with the person's message.

use std::collections::HashMap;
use std::time::Duration;

use countersign_protocol::{Content, ContentPart, Message};

use super::Thread;
use super::history::History;
use super::state::Phase;
use super::title::typed;
use crate::journal::Entry;
use crate::size::json_size;

/// After this many bytes of conversation, a small context may no longer hold the last briefing.
const REPEAT_AFTER: usize = 6000;

impl Thread {
    /// What the person typed, if a turn has begun that has no briefing and that the model has not seen.
    pub(crate) fn request_to_brief(&self) -> Option<String> {
        let is_new = matches!(self.state.phase, Phase::Working)
            && !self.state.turn.has_run
            && self.state.turns.last().is_some_and(|turn| turn.briefing.is_none());
        is_new.then(|| self.state.prompt().map(typed).unwrap_or_default().into_owned())
    }

    pub(crate) fn handle_briefing(&mut self, now: Duration, text: String) {
        if !self.was_just_told(&text) {
            self.now = now;
            self.commit(Entry::Briefed(text));
        }
    }

    pub(crate) fn briefed_messages(&self) -> Vec<Message> {
        let mut messages = History::of(&self.state, &self.calls.ledger).messages;
        self.add_briefings(&mut messages);
        messages
    }

    pub(super) fn add_briefings(&self, messages: &mut [Message]) {
        let turns = self.state.turns.iter();
        let briefings: HashMap<_, _> =
            turns.filter_map(|turn| Some((&turn.prompt, turn.briefing.as_ref()?))).collect();
        for message in messages {
            if let Message::User(prompt) = message
                && let Some(briefing) = briefings.get(&prompt.id)
            {
                let briefing = format!("{briefing}\n\n");
                match &mut prompt.content {
                    Content::Text(text) => text.insert_str(0, &briefing),
                    Content::Parts(parts) => parts.insert(0, ContentPart::text(briefing)),
                    _ => {}
                }
            }
        }
    }

    fn was_just_told(&self, text: &str) -> bool {
        let last = self.state.turns.iter().rfind(|turn| turn.briefing.is_some());
        let Some(turn) = last.filter(|turn| turn.briefing.as_deref() == Some(text)) else {
            return false;
        };
        let messages = History::of(&self.state, &self.calls.ledger).messages;
        let told_at = messages.iter().rposition(|message| *message.id() == turn.prompt);
        told_at.is_some_and(|at| json_size(&&messages[at..]) <= REPEAT_AFTER)
    }
}
