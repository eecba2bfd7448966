//! What is taken away for a peer that is known to be old.

use crate::violation::quoted;
use crate::warning::{Notice, Warnings};
use crate::{Content, ContentPart, Event, Message, RunAgentInput, RunOutcome, Version, Warning};

pub(crate) fn input(input: &mut RunAgentInput, peer: Version, warnings: &mut Warnings) {
    if peer <= Version::BEFORE_SUBAGENTS {
        input.protocol_version = None;
        disown(&mut input.messages);
    }
    if peer > Version::BEFORE_RESULT_PARTS {
        return;
    }
    let has_no_parts = peer <= Version::BEFORE_PARTS;
    if input.parent_run_id.take_if(|_| has_no_parts).is_some() {
        warnings.push(loss("parentRunId", peer).at("/parentRunId"));
    }
    for (at, message) in input.messages.iter_mut().enumerate() {
        let whole = match message {
            Message::Tool(tool) => flatten(&mut tool.content),
            Message::User(user) if has_no_parts => flatten(&mut user.content),
            Message::Assistant(assistant) if has_no_parts => {
                assistant.content.get_or_insert_default();
                true
            }
            _ => true,
        };
        if !whole {
            let id = quoted(message.id().as_str());
            let lost = format!("all but the text of the content parts of message {id}");
            warnings.push(loss(&lost, peer).at(format!("/messages/{at}/content")));
        }
    }
}

/// The event as the peer's version has it, if that version has it at all.
pub(crate) fn event(mut event: Event, peer: Version, warnings: &mut Warnings) -> Option<Event> {
    if peer > Version::BEFORE_SUBAGENTS {
        return Some(event);
    }
    match &mut event {
        Event::SubagentStarted(_) | Event::SubagentFinished(_) | Event::SubagentError(_) => {
            warnings.push(loss(event.name(), peer));
            return None;
        }
        Event::MessagesSnapshot(snapshot) => disown(&mut snapshot.messages),
        Event::RunStarted(started) => {
            if let Some(input) = &mut started.input {
                disown(&mut input.messages);
            }
        }
        Event::RunFinished(finished) => {
            if let Some(RunOutcome::Interrupt { interrupts }) = &mut finished.outcome {
                for interrupt in interrupts {
                    interrupt.subagent_run_id = None;
                }
            }
        }
        _ => event.untag(),
    }
    Some(event)
}

fn disown(messages: &mut [Message]) {
    for message in messages {
        *message.owner_mut() = None;
    }
}

/// Turns parts into plain text, and says whether that kept everything.
fn flatten(content: &mut Content) -> bool {
    let Content::Parts(parts) = content else {
        return true;
    };
    let whole = parts.iter().all(
        |part| matches!(part, ContentPart::Text(text) if text.id.is_none() && text.metadata.is_none()),
    );
    *content = Content::Text(content.text().into_owned());
    whole
}

fn loss(what: &str, peer: Version) -> Warning {
    let message = format!(
        "dropped {what}, because the peer is set to AG-UI {peer}; upgrade the peer and remove \
         that setting"
    );
    Warning::new(Notice::LossyDowngrade, message)
}
