//! Mends what a producer plainly did not mean.

use std::collections::HashMap;

use crate::violation::quoted;
use crate::warning::{Notice, Warnings};
use crate::{Event, Message, RunOutcome, Warning};

/// .NET and Go write `""` for an id that they do not have.
pub(crate) fn drop_empty_ids(event: &mut Event, warnings: &mut Warnings) {
    let name = event.name();
    macro_rules! drop_if_empty {
        ($id:expr, $($pointer:tt)*) => {
            if $id.take_if(|id| id.as_str().is_empty()).is_some() {
                warnings.push(empty_id(name, format!($($pointer)*)));
            }
        };
    }
    match event {
        Event::ToolCallStart(e) => drop_if_empty!(e.parent_message_id, "/parentMessageId"),
        Event::ToolCallChunk(e) => drop_if_empty!(e.parent_message_id, "/parentMessageId"),
        Event::RunStarted(e) => drop_if_empty!(e.parent_run_id, "/parentRunId"),
        Event::SubagentStarted(e) => {
            drop_if_empty!(e.parent_message_id, "/parentMessageId");
            drop_if_empty!(e.parent_tool_call_id, "/parentToolCallId");
            drop_if_empty!(e.parent_subagent_run_id, "/parentSubagentRunId");
        }
        Event::RunFinished(e) => {
            let Some(RunOutcome::Interrupt { interrupts }) = &mut e.outcome else { return };
            for (at, asked) in interrupts.iter_mut().enumerate() {
                drop_if_empty!(asked.tool_call_id, "/outcome/interrupts/{at}/toolCallId");
                drop_if_empty!(asked.subagent_run_id, "/outcome/interrupts/{at}/subagentRunId");
            }
        }
        _ => {}
    }
}

/// This comes after verification, since a stream that has `""` as an owner of its own is valid.
pub(crate) fn drop_empty_owners(event: &mut Event, warnings: &mut Warnings) {
    let name = event.name();
    let (messages, list): (&mut [Message], _) = match event {
        Event::MessagesSnapshot(e) => (&mut e.messages, "/messages"),
        Event::RunStarted(e) => {
            (e.input.as_mut().map_or(&mut [], |input| &mut input.messages), "/input/messages")
        }
        _ if event.tag().is_some_and(|tag| *tag == "") => {
            event.untag();
            return warnings.push(empty_id(name, "/subagentRunId".into()));
        }
        _ => return,
    };
    for (at, message) in messages.iter_mut().enumerate() {
        if message.owner_mut().take_if(|owner| *owner == "").is_some() {
            warnings.push(empty_id(name, format!("{list}/{at}/subagentRunId")));
        }
    }
}

pub(crate) fn empty_id(event: &str, pointer: String) -> Warning {
    let message = format!("{event}: {pointer} is empty, and was read as absent; leave it out");
    Warning::new(Notice::EmptyId, message).at(pointer)
}

/// An interrupt that is listed twice is one question. Different ones with one id stay, and are
/// refused: one answer would stand for both.
pub(crate) fn drop_repeated_interrupts(event: &mut Event, warnings: &mut Warnings) {
    let Event::RunFinished(finished) = event else { return };
    let Some(RunOutcome::Interrupt { interrupts }) = &mut finished.outcome else { return };
    let mut latest = HashMap::new();
    interrupts.retain(|asked| {
        let is_repeat = latest.insert(asked.id.clone(), asked.clone()).as_ref() == Some(asked);
        if is_repeat {
            let id = quoted(asked.id.as_str());
            let message = format!("the interrupt {id} is listed twice, and is asked once");
            warnings.push(Warning::new(Notice::ReusedId, message).at("/outcome/interrupts"));
        }
        !is_repeat
    });
}
