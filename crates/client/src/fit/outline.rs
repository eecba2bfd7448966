//! A history as turns and steps, which stay or go whole.

use std::collections::HashMap;

use countersign_protocol::Message;

pub(super) struct Outline<'a> {
    /// Instructions have no place, since they always stay.
    messages: Vec<(&'a Message, Option<Place<'a>>)>,
    pub(super) current_turn: usize,
    /// The last step of the current turn that has calls, or 0.
    pub(super) latest_calls: usize,
}

/// A result has the place of its call, wherever it stands.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) turn: usize,
    /// The user message is step 0. Each assistant message, with its reasoning, is the next.
    step: usize,
    /// The tool that a result came from.
    tool: Option<&'a str>,
}

impl<'a> Outline<'a> {
    pub(super) fn of(messages: &'a [Message]) -> Self {
        let mut outline = Self { messages: Vec::new(), current_turn: 0, latest_calls: 0 };
        let mut calls = HashMap::new();
        let (mut begun, mut next_step) = (false, 1);
        for message in messages {
            if matches!(message, Message::User(_)) {
                outline.current_turn += usize::from(begun);
                (outline.latest_calls, next_step) = (0, 1);
            }
            let here = Place { turn: outline.current_turn, step: next_step, tool: None };
            let place = match message {
                Message::System(_) | Message::Developer(_) => None,
                Message::User(_) => Some(Place { step: 0, ..here }),
                Message::Tool(result) => Some(*calls.get(&result.tool_call_id).unwrap_or(&here)),
                _ => Some(here),
            };
            for call in message.tool_calls() {
                calls.insert(&call.id, Place { tool: Some(&call.function.name), ..here });
                outline.latest_calls = here.step;
            }
            next_step += usize::from(matches!(message, Message::Assistant(_)));
            begun |= place.is_some();
            outline.messages.push((message, place));
        }
        outline
    }

    pub(super) fn instructions(&self) -> impl Iterator<Item = &'a Message> {
        self.messages.iter().filter(|(_, place)| place.is_none()).map(|&(message, _)| message)
    }

    pub(super) fn placed(&self) -> impl Iterator<Item = (&'a Message, Place<'a>)> {
        self.messages.iter().filter_map(|&(message, place)| Some((message, place?)))
    }

    /// All but the first `turns`, and the first `steps` of the current turn.
    pub(super) fn without(
        &self,
        turns: usize,
        steps: usize,
    ) -> impl Iterator<Item = (&'a Message, Option<Place<'a>>)> {
        let goes = move |place: Place<'_>| {
            place.turn < turns
                || place.turn == self.current_turn && (1..=steps).contains(&place.step)
        };
        self.messages.iter().copied().filter(move |(_, place)| !place.is_some_and(goes))
    }

    /// The tool of the result at `place`, if the model has yet to read that result.
    pub(super) fn latest_tool(&self, place: Place<'a>) -> Option<&'a str> {
        place.tool.filter(|_| (place.turn, place.step) == (self.current_turn, self.latest_calls))
    }
}
