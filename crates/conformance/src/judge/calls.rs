//! Tool calls: who answers them, and which are handed over.

use std::collections::{HashMap, HashSet};

use countersign::protocol::event::{EncryptedSubtype, RunStarted, ToolCallStart};
use countersign::protocol::{
    Event, Interrupt, Message, MessageId, Position, RunAgentInput, RunId, RunOutcome, ToolCallId,
};

use crate::findings::Breach;

/// The reasons of an interrupt that asks for approval, which a producer may do about any call.
const APPROVALS: [&str; 2] = ["tool_call", "tool_approval"];

#[derive(Debug, Default)]
pub(super) struct Calls {
    known: HashMap<ToolCallId, Call>,
    /// The requested run, and its tools.
    requested: Option<(RunId, HashSet<String>)>,
    /// The tools of the active run, if its request is known.
    offered: Option<HashSet<String>>,
    /// The calls that the active run started, in order.
    started: Vec<ToolCallId>,
    run: u64,
    /// A faulty event may have started or answered a call.
    in_doubt: bool,
}

#[derive(Debug, Default)]
struct Call {
    tool: String,
    parent: Option<MessageId>,
    /// The run that started it, from 1, or 0 if it is only in the history.
    run: u64,
    started: Option<Position>,
    result: Option<MessageId>,
    /// Whether its result came as `TOOL_CALL_RESULT`, and not only in a snapshot.
    is_answered: bool,
}

impl Calls {
    pub(super) fn expect(&mut self, input: &RunAgentInput) {
        self.requested = Some((input.run_id.clone(), tools(input)));
        self.learn(&input.messages, &mut Vec::new());
    }

    pub(super) fn allow_for_faulty_event(&mut self) {
        self.in_doubt = true;
    }

    pub(super) fn check(&mut self, event: &Event, now: Position, found: &mut Vec<Breach>) {
        match event {
            Event::RunStarted(started) => self.start_run(started),
            Event::MessagesSnapshot(snapshot) => self.learn(&snapshot.messages, found),
            Event::ToolCallStart(start) => found.extend(self.start(start, now)),
            Event::ToolCallResult(result) => {
                let id = &result.tool_call_id;
                let fault = self.unknown(id).or_else(|| self.answered_for_consumer(id));
                found.extend(fault.map(|breach| breach.at("/toolCallId")));
                if let Some(call) = self.known.get_mut(id) {
                    (call.result, call.is_answered) = (Some(result.message_id.clone()), true);
                }
            }
            Event::ReasoningEncryptedValue(value)
                if value.subtype == EncryptedSubtype::ToolCall
                    && !self.known.contains_key(value.entity_id.as_str()) =>
            {
                let message = format!("there is no call {:?} to hold it", value.entity_id);
                found.push(Breach::new("encrypted-without-target", message).at("/entityId"));
            }
            Event::RunFinished(finished) => {
                match &finished.outcome {
                    _ if self.in_doubt => {}
                    None => self.hand_over(&[], found),
                    Some(RunOutcome::Success { pending_tool_call_ids: listed }) => {
                        self.hand_over(listed.as_deref().unwrap_or_default(), found);
                    }
                    Some(RunOutcome::Interrupt { interrupts }) => self.ask(interrupts, found),
                    Some(_) => {}
                }
                self.started.clear();
            }
            _ => {}
        }
    }

    fn start_run(&mut self, started: &RunStarted) {
        self.run += 1;
        self.in_doubt = false;
        self.started.clear();
        let requested = self.requested.as_ref().filter(|(run, _)| *run == started.run_id);
        self.offered = requested.map(|(_, tools)| tools.clone());
        if let Some(echo) = &started.input {
            self.offered.get_or_insert_with(|| tools(echo));
            self.learn(&echo.messages, &mut Vec::new());
        }
    }

    fn learn(&mut self, messages: &[Message], found: &mut Vec<Breach>) {
        let ids: HashSet<_> = messages.iter().map(Message::id).collect();
        for (index, message) in messages.iter().enumerate() {
            for call in message.tool_calls() {
                let new = || Call { tool: call.function.name.clone(), ..Call::default() };
                self.known.entry(call.id.clone()).or_insert_with(new);
            }
            let Message::Tool(result) = message else { continue };
            let id = &result.tool_call_id;
            let Some(call) = self.known.get_mut(id) else { continue };
            let fault = match call.result.replace(result.id.clone()) {
                None => self.answered_for_consumer(id),
                Some(old) if ids.contains(&old) => None,
                Some(old) => {
                    let (old, new) = (old.as_str(), result.id.as_str());
                    let message = format!("the result {old:?} is restated as {new:?}");
                    Some(Breach::new("snapshot-changes-id", message))
                }
            };
            found.extend(fault.map(|breach| breach.at(format!("/messages/{index}/id"))));
        }
    }

    fn start(&mut self, start: &ToolCallStart, now: Position) -> Option<Breach> {
        let (id, tool, parent) =
            (&start.tool_call_id, &start.tool_call_name, &start.parent_message_id);
        if let Some(open) =
            self.known.get(id).filter(|call| call.run == self.run && call.started.is_some())
        {
            let field = match (open.tool == *tool, open.parent == *parent) {
                (false, _) => "toolCallName",
                (_, false) => "parentMessageId",
                _ => return open.result.is_some().then(|| reused(id, open)),
            };
            let message =
                format!("the call {:?} is opened again with another {field}", id.as_str());
            let breach = Breach::new("reopened-differently", message);
            return Some(breach.at(format!("/{field}")).after(open.started));
        }
        self.started.push(id.clone());
        let (tool, parent) = (tool.clone(), parent.clone());
        let call = Call { tool, parent, run: self.run, started: Some(now), ..Call::default() };
        let earlier = self.known.insert(id.clone(), call)?;
        earlier.result.is_some().then(|| reused(id, &earlier))
    }

    fn hand_over(&self, listed: &[ToolCallId], found: &mut Vec<Breach>) {
        let pending =
            Vec::from_iter(self.started.iter().filter(|id| self.known[*id].result.is_none()));
        // By the specification's letter, a call whose result is only in a snapshot is still listed.
        let is_restated = |id: &&ToolCallId| {
            let call = self.known.get(*id).filter(|call| call.run == self.run);
            call.is_some_and(|call| call.result.is_some() && !call.is_answered)
        };
        let names = || Vec::from_iter(pending.iter().map(|id| id.as_str()));
        if listed.is_empty() && !pending.is_empty() {
            let message =
                format!("the calls {:?} have no result, and are not listed as pending", names());
            let first = self.known[pending[0]].started;
            found.push(Breach::new("pending-unlisted", message).at("/outcome").after(first));
        } else if !listed.iter().filter(|id| !is_restated(id)).eq(pending.iter().copied()) {
            let message = format!("pendingToolCallIds should be {:?}", names());
            found.push(Breach::new("pending-mismatch", message).at("/outcome/pendingToolCallIds"));
        }
        let Some(offered) = &self.offered else { return };
        for call in pending.into_iter().map(|id| &self.known[id]) {
            if !offered.contains(&call.tool) {
                let message =
                    format!("a call to {:?} is left over, though it was not offered", call.tool);
                found.push(Breach::new("tool-not-offered", message).after(call.started));
            }
        }
    }

    fn ask(&self, interrupts: &[Interrupt], found: &mut Vec<Breach>) {
        for (index, interrupt) in interrupts.iter().enumerate() {
            let unknown = interrupt.tool_call_id.as_ref().and_then(|id| self.unknown(id));
            found.extend(unknown.map(|b| b.at(format!("/outcome/interrupts/{index}/toolCallId"))));
        }
        let awaited = |interrupt: &Interrupt| {
            let id = interrupt.tool_call_id.as_ref();
            self.for_consumer(id.filter(|_| !APPROVALS.contains(&interrupt.reason.as_str()))?)
        };
        let calls: Option<Vec<_>> = interrupts.iter().map(awaited).collect();
        if let Some([call, ..]) = calls.as_deref() {
            let message =
                format!("the run is interrupted to wait for the request's tool {:?}", call.tool);
            found.push(
                Breach::new("frontend-interrupt", message).at("/outcome/type").after(call.started),
            );
        }
    }

    /// The call, if it is to one of the request's tools, and this run made it or found it unanswered.
    fn for_consumer(&self, id: &ToolCallId) -> Option<&Call> {
        let (offered, call) = (self.offered.as_ref()?, self.known.get(id)?);
        let is_waiting = call.run == self.run || (call.run == 0 && call.result.is_none());
        (is_waiting && offered.contains(&call.tool)).then_some(call)
    }

    fn answered_for_consumer(&self, id: &ToolCallId) -> Option<Breach> {
        let call = self.for_consumer(id)?;
        let message = format!("the producer answers a call to the request's tool {:?}", call.tool);
        Some(Breach::new("frontend-answered", message).after(call.started))
    }

    /// Without the request, the call may be from a run that the stream does not hold.
    fn unknown(&self, id: &ToolCallId) -> Option<Breach> {
        let is_unknown = self.offered.is_some() && !self.in_doubt && !self.known.contains_key(id);
        is_unknown
            .then(|| Breach::new("unknown-call", format!("there is no call {:?}", id.as_str())))
    }
}

fn tools(input: &RunAgentInput) -> HashSet<String> {
    input.tools.iter().flatten().map(|tool| tool.name.clone()).collect()
}

fn reused(id: &ToolCallId, earlier: &Call) -> Breach {
    let message = format!("the call {:?} starts again after its result", id.as_str());
    Breach::new("call-id-reused", message).at("/toolCallId").after(earlier.started)
}
