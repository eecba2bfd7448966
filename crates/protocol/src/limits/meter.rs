//! The limits on one frame and on one run.

use std::collections::HashMap;

use super::footprint::{self, ITEM, MOST_PER_BYTE};
use super::{Limit, Limits};
use crate::{Decoder, Event, Frame, Message, ToolCallId, Violation};

#[derive(Debug)]
pub(crate) struct Meter {
    limits: Limits,
    run: Run,
}

#[derive(Debug, Default)]
struct Run {
    /// The calls with no result, but for the one that streamed last, which needs no look-up.
    calls: HashMap<ToolCallId, Arguments>,
    streaming: Option<(ToolCallId, Arguments)>,
    /// The sum over those calls, which a client holds parsed all at once.
    parsed: usize,
    /// What the verifier remembers of the items that the run has named.
    named: usize,
}

#[derive(Debug, Default)]
struct Arguments {
    bytes: usize,
    parsed: usize,
}

impl Meter {
    pub(crate) fn new(limits: Limits) -> Self {
        Self { limits, run: Run::default() }
    }

    /// Judges a frame before it is parsed.
    pub(crate) fn frame(&self, frame: &Frame) -> Result<(), Violation> {
        let (bytes, parsed): (_, fn(&[u8]) -> usize) = match frame {
            Frame::Json(text) => (text, footprint::of_json),
            Frame::Protobuf(bytes) => (bytes, footprint::of_protobuf),
            Frame::Event(_) => return Ok(()),
        };
        // The default is the decoder's to enforce, since it may have been given a higher one.
        if self.limits.get(Limit::Frame) != Decoder::DEFAULT_LIMIT {
            self.limits.check(Limit::Frame, bytes.len(), "an event")?;
        }
        if bytes.len() <= self.limits.get(Limit::Expansion) / MOST_PER_BYTE {
            return Ok(());
        }
        self.limits.check(Limit::Expansion, parsed(bytes), "an event's values, once parsed,")
    }

    /// Counts an event whose chunks have been expanded.
    pub(crate) fn event(&mut self, event: &Event) -> Result<(), Violation> {
        let id = match event {
            Event::ToolCallArgs(e) => return self.arguments(&e.tool_call_id, &e.delta),
            Event::RunStarted(e) => {
                self.run = Run::default();
                return e.input.as_ref().map_or(Ok(()), |input| self.restated(&input.messages));
            }
            Event::MessagesSnapshot(e) => return self.restated(&e.messages),
            Event::ToolCallResult(e) => {
                let streaming = self.run.streaming.take_if(|(id, _)| *id == e.tool_call_id);
                let answered = streaming.or_else(|| self.run.calls.remove_entry(&e.tool_call_id));
                let freed = answered.map_or(0, |(_, arguments)| arguments.parsed);
                self.run.parsed = self.run.parsed.saturating_sub(freed);
                return self.id(e.message_id.as_str());
            }
            Event::ActivitySnapshot(e) => return self.id(e.message_id.as_str()),
            Event::ToolCallStart(e) => {
                e.parent_message_id.iter().try_for_each(|id| self.id(id.as_str()))?;
                self.arguments(&e.tool_call_id, "")?;
                self.limits.check(Limit::OpenCalls, self.run.calls.len() + 1, "the run's calls")?;
                e.tool_call_id.as_str()
            }
            Event::TextMessageStart(e) => e.message_id.as_str(),
            Event::ReasoningMessageStart(e) => e.message_id.as_str(),
            Event::ReasoningStart(e) => e.message_id.as_str(),
            Event::SubagentStarted(e) => e.subagent_run_id.as_str(),
            _ => return Ok(()),
        };
        let tag = event.tag().map_or("", |tag| tag.as_str());
        self.id(id).and(self.id(tag))?;
        self.run.named += ITEM / 2 + id.len() + tag.len();
        self.limits.check(Limit::History, self.run.named, "what the run has opened")
    }

    fn arguments(&mut self, id: &ToolCallId, delta: &str) -> Result<(), Violation> {
        let Run { calls, streaming, parsed, .. } = &mut self.run;
        if let Some((other, arguments)) = streaming.take_if(|(other, _)| other != id) {
            calls.insert(other, arguments);
        }
        let (_, arguments) =
            streaming.get_or_insert_with(|| (id.clone(), calls.remove(id).unwrap_or_default()));
        arguments.bytes += delta.len();
        self.limits.check(Limit::Arguments, arguments.bytes, "a call's arguments")?;
        // Arguments that were encoded twice are parsed twice, so their strings count too.
        let added = footprint::of_fragment(delta.as_bytes());
        (arguments.parsed, *parsed) =
            (arguments.parsed.saturating_add(added), parsed.saturating_add(added));
        self.limits.check(Limit::Expansion, *parsed, "the open calls' arguments, once parsed,")
    }

    fn restated(&self, messages: &[Message]) -> Result<(), Violation> {
        messages.iter().try_for_each(|message| self.id(message.id().as_str()))
    }

    fn id(&self, id: &str) -> Result<(), Violation> {
        self.limits.check(Limit::Id, id.len(), "an id")
    }
}
