//! The history as it goes out: the conversation, corrected by the ledger.

use std::collections::{HashMap, HashSet};

use countersign_protocol::message::{AssistantMessage, FunctionCall, ToolMessage};
use countersign_protocol::{Message, MessageId, Object, ToolCall, ToolCallId};
use serde_json::Value;

use super::state::State;
use crate::Outcome;
use crate::calls::gate::parse_arguments;
use crate::calls::{Ledger, LedgerCall, Proposed};

/// The client's own system message. It goes in front of each input, and is no part of the history.
pub(super) const INSTRUCTIONS_ID: &str = "countersign-instructions";

/// Messages with unique ids, in which each result comes right after its own call.
#[derive(Default)]
pub(super) struct History {
    pub(super) messages: Vec<Message>,
    /// The calls that have no result and are not in the ledger.
    pub(super) dangling: Vec<Proposed>,
    /// One for each call in `messages`, in order.
    pub(super) sources: Vec<Source>,
    /// The positions of the ledger's results that have media.
    with_media: Vec<usize>,
    ids: HashSet<MessageId>,
}

/// Who knows what came of a call.
pub(super) enum Source {
    Ledger(usize),
    /// With the position of its result among the messages.
    Agent {
        result: Option<usize>,
    },
}

/// One call of an assistant message.
#[derive(Default)]
struct Slot<'a> {
    /// Absent if a snapshot erased it.
    said: Option<&'a ToolCall>,
    ledger: Option<usize>,
    agent_result: Option<&'a Message>,
    /// It has no result, and the agent streamed it again in the same turn, as some do on resuming.
    streamed_again: bool,
}

impl History {
    pub(super) fn of(state: &State, ledger: &Ledger) -> Self {
        let on_branch = (0..ledger.calls().len()).filter(|at| ledger.is_on_branch(*at)).collect();
        let (messages, ledger) = (state.conversation.messages(), ledger.calls());
        let mut slots = slots_of(messages);
        let erased = match_ledger(messages, ledger, on_branch, &mut slots);
        let is_made_up = |slot: &Slot<'_>| {
            let call = slot.said.filter(|_| slot.agent_result.is_none());
            call.is_some_and(|call| state.made_up.get(&call.id) == Some(&call.function.name))
        };
        for slots in &mut slots {
            slots
                .retain(|slot| slot.ledger.is_some() || !(slot.streamed_again || is_made_up(slot)));
        }
        let orphans = put_back(state, ledger, erased, &mut slots);

        let mut history = Self::default();
        let mut orphans = orphans.into_iter().peekable();
        for (at, (message, slots)) in messages.iter().zip(&slots).enumerate() {
            while let Some((_, call)) = orphans.next_if(|(before, _)| *before <= at) {
                history.add_orphan(call, ledger);
            }
            match message {
                Message::Assistant(holder) => history.add_calls(holder.clone(), slots, ledger),
                Message::Tool(_) => {}
                _ if *message.id() == INSTRUCTIONS_ID => {}
                _ => history.add(message.clone()),
            }
        }
        orphans.for_each(|(_, call)| history.add_orphan(call, ledger));
        history
    }

    /// Puts the ledger's results into words. An agent from before AG-UI 1.0 refuses parts there, or
    /// gives its model their base64 as text. Returns whether any of the latest results had media.
    pub(super) fn describe_media(&mut self) -> bool {
        for &at in &self.with_media {
            if let Message::Tool(result) = &mut self.messages[at] {
                result.content = result.content.described().into_owned().into();
            }
        }
        let is_result = |message: &Message| matches!(message, Message::Tool(_));
        self.with_media.last().is_some_and(|&at| self.messages[at..].iter().all(is_result))
    }

    fn add_result(&mut self, result: ToolMessage) {
        self.with_media.extend((!result.content.parts().is_empty()).then_some(self.messages.len()));
        self.add(Message::Tool(result));
    }

    /// The latest call with this id, if it is dangling.
    pub(super) fn awaited(&self, id: &ToolCallId) -> Option<&Proposed> {
        let holder =
            self.messages.iter().rfind(|it| it.tool_calls().iter().any(|call| call.id == *id))?;
        self.dangling.iter().rfind(|call| call.id == *id && call.holder == *holder.id())
    }

    fn add_orphan(&mut self, call: usize, ledger: &[LedgerCall]) {
        let holder = AssistantMessage::new(&ledger[call].proposed.holder);
        self.add_calls(holder, &[Slot { ledger: Some(call), ..Slot::default() }], ledger);
    }

    fn add_calls(
        &mut self,
        mut holder: AssistantMessage,
        slots: &[Slot<'_>],
        ledger: &[LedgerCall],
    ) {
        let calls = slots.iter().filter_map(|slot| match slot.ledger {
            Some(at) => Some(restated(&ledger[at].proposed, slot.said)),
            None => slot.said.cloned(),
        });
        holder.tool_calls = Some(Vec::from_iter(calls)).filter(|calls| !calls.is_empty());
        if holder.tool_calls.is_none()
            && holder.content.is_none()
            && holder.encrypted_value.is_none()
        {
            return;
        }
        let holder_id = holder.id.clone();
        self.add(Message::Assistant(holder));
        for slot in slots {
            let result = slot.agent_result.map(|_| self.messages.len());
            self.sources.push(slot.ledger.map_or(Source::Agent { result }, Source::Ledger));
            match (slot.ledger, slot.agent_result, slot.said) {
                (Some(at), ..) => {
                    result_of(at, &ledger[at]).into_iter().for_each(|it| self.add_result(it))
                }
                (None, Some(result), _) => self.add(result.clone()),
                (None, None, call) => self.dangling.extend(call.map(|call| Proposed {
                    id: call.id.clone(),
                    holder: holder_id.clone(),
                    tool: call.function.name.clone(),
                    text: call.function.arguments.clone(),
                    arguments: None,
                })),
            }
        }
    }

    fn add(&mut self, mut message: Message) {
        while !self.ids.insert(message.id().clone()) {
            *message.id_mut() = format!("{}~{}", message.id(), self.messages.len()).into();
        }
        self.messages.push(message);
    }
}

/// A slot for each call. A tool message answers the nearest call before it that has its id. In
/// that call's turn, it replaces an earlier result, such as ADK's "requires confirmation".
fn slots_of(messages: &[Message]) -> Vec<Vec<Slot<'_>>> {
    let mut slots: Vec<Vec<Slot<'_>>> = Vec::with_capacity(messages.len());
    let mut nearest: HashMap<&ToolCallId, (usize, usize)> = HashMap::new();
    let mut turn_start = 0;
    for (at, message) in messages.iter().enumerate() {
        let calls = message.tool_calls();
        slots.push(calls.iter().map(|call| Slot { said: Some(call), ..Slot::default() }).collect());
        if matches!(message, Message::User(_)) {
            turn_start = at;
        }
        for (place, call) in calls.iter().enumerate() {
            if let Some((holder, place)) = nearest.insert(&call.id, (at, place))
                && (turn_start..at).contains(&holder)
            {
                let earlier = &mut slots[holder][place];
                earlier.streamed_again =
                    earlier.said.is_some_and(|said| said.function.name == call.function.name);
            }
        }
        if let Message::Tool(result) = message
            && let Some(&(holder, place)) = nearest.get(&result.tool_call_id)
            && (holder >= turn_start || slots[holder][place].agent_result.is_none())
        {
            slots[holder][place].agent_result = Some(message);
        }
    }
    slots
}

/// Pairs calls with the ledger's `unmatched` ones, and returns those that the conversation has lost.
fn match_ledger(
    messages: &[Message],
    ledger: &[LedgerCall],
    mut unmatched: Vec<usize>,
    slots: &mut [Vec<Slot<'_>>],
) -> Vec<usize> {
    // First by the holder's id; then by the tool's name, since a snapshot may rename messages.
    for by_holder in [true, false] {
        let mut waiting: HashMap<(&ToolCallId, &str), Vec<usize>> = HashMap::new();
        for at in unmatched {
            let call = &ledger[at].proposed;
            let mark = if by_holder { call.holder.as_str() } else { &call.tool };
            waiting.entry((&call.id, mark)).or_default().push(at);
        }
        for (message, slots) in messages.iter().zip(&mut *slots).rev() {
            for (call, slot) in message.tool_calls().iter().zip(slots).rev() {
                let mark = if by_holder { message.id().as_str() } else { &call.function.name };
                slot.ledger = slot.ledger.or_else(|| waiting.get_mut(&(&call.id, mark))?.pop());
            }
        }
        unmatched = waiting.into_values().flatten().collect();
        unmatched.sort_unstable();
    }
    unmatched
}

/// Returns lost calls to their messages. Those whose message is lost too come back in order, each
/// with the position that it goes before.
fn put_back(
    state: &State,
    ledger: &[LedgerCall],
    erased: Vec<usize>,
    slots: &mut [Vec<Slot<'_>>],
) -> Vec<(usize, usize)> {
    let conversation = &state.conversation;
    let mut orphans = Vec::new();
    for at in erased {
        let call = &ledger[at];
        let holder = conversation.position(&call.proposed.holder);
        // With reused ids, the message of that name may now be another, which has a namesake call.
        let can_hold = |holder: &usize| {
            let id_of = |slot: &Slot<'_>| match slot.ledger {
                Some(other) => Some(ledger[other].proposed.id.clone()),
                None => slot.said.map(|said| said.id.clone()),
            };
            matches!(conversation.messages()[*holder], Message::Assistant(_))
                && slots[*holder].iter().filter_map(id_of).all(|id| id != call.proposed.id)
        };
        match holder.filter(can_hold) {
            // Some servers pair results with calls by position, so the model's order must hold.
            Some(holder) => {
                let slots = &mut slots[holder];
                let later = slots.iter().position(|slot| slot.ledger > Some(at));
                slots.insert(
                    later.unwrap_or(slots.len()),
                    Slot { ledger: Some(at), ..Slot::default() },
                );
            }
            None if at >= state.turn.first_of_run => orphans.push((slots.len(), at)),
            None => {
                let prompt = call.prompt.as_ref().and_then(|prompt| conversation.position(prompt));
                orphans.push((prompt.map_or(0, |prompt| prompt + 1), at));
            }
        }
    }
    if !orphans.is_empty() {
        let room = room_in_turn(ledger, slots);
        for (before, at) in &mut orphans {
            let (earliest, latest) = room[*at];
            *before = latest.min(*before).max(earliest);
        }
    }
    orphans.sort_unstable();
    orphans
}

/// For each lost call, the first and last positions that keep it among its turn's other calls.
fn room_in_turn(ledger: &[LedgerCall], slots: &[Vec<Slot<'_>>]) -> Vec<(usize, usize)> {
    let mut room = vec![(0, usize::MAX); ledger.len()];
    for (holder, slots) in slots.iter().enumerate() {
        slots.iter().filter_map(|slot| slot.ledger).for_each(|at| room[at] = (holder + 1, holder));
    }
    let followers = (1..ledger.len()).filter(|&at| ledger[at].prompt == ledger[at - 1].prompt);
    followers.clone().for_each(|at| room[at].0 = room[at].0.max(room[at - 1].0));
    followers.rev().for_each(|at| room[at - 1].1 = room[at - 1].1.min(room[at].1));
    room
}

/// The model's own call, with arguments that every server accepts as JSON.
fn restated(proposed: &Proposed, said: Option<&ToolCall>) -> ToolCall {
    let text = &proposed.text;
    let is_bare = text.trim_start().starts_with('{');
    // What has passed the gate was parsed there, and every later run restates it.
    let parsed = match proposed.arguments {
        Some(_) if is_bare => Ok(Value::Object(Object::new())),
        _ => parse_arguments(text),
    };
    let arguments = match parsed {
        Ok(Value::Object(_)) if is_bare => text.clone(),
        Ok(decoded @ Value::Object(_)) => decoded.to_string(),
        _ => "{}".to_owned(),
    };
    let mut call = ToolCall::new(&proposed.id, FunctionCall::new(&proposed.tool, arguments));
    if let Some(said) = said {
        call.encrypted_value.clone_from(&said.encrypted_value);
        call.encrypted_value_type.clone_from(&said.encrypted_value_type);
        call.metadata.clone_from(&said.metadata);
    }
    call
}

fn result_of(at: usize, call: &LedgerCall) -> Option<ToolMessage> {
    let (facts, content) = call.result().zip(call.result_content())?;
    let id = format!("{}-result-{at}", call.proposed.holder);
    let is_error = !matches!(facts.outcome(), Outcome::Done | Outcome::Denied);
    let error = is_error.then(|| content.text().into_owned());
    let mut result = ToolMessage::new(id, &call.proposed.id, content);
    (result.error, result.metadata) = (error, call.result_metadata(facts).to_object());
    Some(result)
}
