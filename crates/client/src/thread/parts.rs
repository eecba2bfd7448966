//! The history as parts, with the life of each call.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use countersign_protocol::{InterruptId, Message, MessageId, ToolCall, ToolCallId};
use serde_json::{Value, json};

use super::Thread;
use super::audit::AgentApproval;
use super::history::{History, Source};
use super::state::Phase;
use crate::calls::gate::parse_arguments;
use crate::calls::{LedgerCall, Stage};
use crate::view::parse_partial;
use crate::{CallPart, CallResult, CallStage, Correction, Part, Role};

impl Thread {
    pub(super) fn parts(&self, history: &History) -> Vec<Part> {
        let approvals = self.state.approvals.on_branch().filter(|it| it.is_decisive);
        let approvals: HashMap<(&MessageId, &ToolCallId), _> =
            approvals.filter_map(|it| Some(((it.holder.as_ref()?, &it.call), it))).collect();
        let open: HashSet<_> = self.state.agent.open().map(|question| &question.id).collect();

        let (mut parts, mut sources) = (Vec::new(), history.sources.iter());
        let turns = self.state.turns.iter();
        let corrections: HashMap<_, _> =
            turns.filter_map(|turn| Some((&turn.prompt, turn.correction.as_ref()?))).collect();
        let mut correction = None;
        for message in &history.messages {
            if let Message::User(prompt) = message {
                add_correction(&mut parts, correction);
                correction = corrections.get(&prompt.id).copied();
            }
            let written_by = self.state.models.get(message.id());
            parts.extend(Part::of(message).into_iter().map(|mut part| {
                if let Part::Text { model, role: Role::Assistant, .. } = &mut part {
                    *model = written_by.cloned();
                }
                part
            }));
            for (call, source) in message.tool_calls().iter().zip(&mut sources) {
                let mut part = CallPart { model: written_by.cloned(), ..bare(message.id(), call) };
                match *source {
                    Source::Ledger(at) => add_own(&mut part, at, &self.calls.ledger[at]),
                    Source::Agent { .. } if self.is_streaming(message.id(), &call.id) => {
                        part.stage = CallStage::Streaming;
                        part.arguments = parse_partial(&call.function.arguments).map(Arc::new);
                    }
                    Source::Agent { result } => {
                        part.arguments = parsed(&call.function.arguments);
                        if let Some(Message::Tool(result)) = result.map(|at| &history.messages[at])
                        {
                            part.result = Some(CallResult::stated_by(result));
                        }
                    }
                }
                // An agent can give a call to one of our tools the ids of an earlier one of its own.
                let approval = approvals.get(&(message.id(), &call.id));
                let approval = approval.filter(|approval| approval.trail.tool == part.tool);
                approval.into_iter().for_each(|approval| add_approval(&mut part, approval, &open));
                if part.result.is_some() {
                    part.stage = CallStage::Ended;
                }
                parts.push(Part::Call(part));
            }
        }
        add_correction(&mut parts, correction);
        parts
    }

    fn is_streaming(&self, holder: &MessageId, call: &ToolCallId) -> bool {
        matches!(&self.state.phase, Phase::Streaming(run) if run.is_open(call))
            && self.holder_of(call) == Some(holder)
    }
}

fn add_correction(parts: &mut Vec<Part>, correction: Option<&Correction>) {
    if let Some((last, correction)) = parts.last().zip(correction.cloned()) {
        parts.push(Part::Correction { message_id: last.message_id().clone(), correction });
    }
}

fn bare(holder: &MessageId, call: &ToolCall) -> CallPart {
    CallPart {
        message_id: holder.clone(),
        id: call.id.clone(),
        number: None,
        model: None,
        tool: call.function.name.clone(),
        stage: CallStage::Proposed,
        arguments: None,
        edited_from: None,
        ran: false,
        decided_by: None,
        question: None,
        result: None,
    }
}

fn parsed(arguments: &str) -> Option<Arc<Value>> {
    let is_blank = arguments.trim().is_empty();
    if is_blank { Some(json!({})) } else { parse_arguments(arguments).ok() }.map(Arc::new)
}

fn add_own(part: &mut CallPart, number: usize, call: &LedgerCall) {
    let question = call.questions().next().map(|question| &question.id);
    part.stage = match call.stage {
        _ if question.is_some() => CallStage::Waiting,
        Stage::Ready | Stage::Paused(_) => CallStage::Ready,
        Stage::Started => CallStage::Running,
        _ => CallStage::Proposed,
    };
    let is_undecided = matches!(call.stage, Stage::Previewing(..) | Stage::Waiting(..));
    part.number = Some(number);
    part.arguments = call.arguments().cloned().or_else(|| parsed(&call.proposed.text));
    part.edited_from = call.edit().and(call.proposed.arguments.clone());
    part.ran = call.has_begun();
    part.decided_by = call.trail.verdict().filter(|_| !is_undecided).map(|it| it.by.clone());
    part.question = question.or(call.approval()).cloned();
    part.result = call.result().cloned();
}

/// What a person decided about a call that the agent runs itself.
fn add_approval(part: &mut CallPart, approval: &AgentApproval, open: &HashSet<&InterruptId>) {
    // A later snapshot may say otherwise, but this is what the person was asked about.
    part.arguments = approval.trail.shown.first().and_then(|shown| shown.arguments.clone());
    if open.contains(&approval.question) {
        (part.stage, part.question) = (CallStage::Waiting, Some(approval.question.clone()));
    } else if let Some(decision) = approval.trail.decisions.last() {
        part.decided_by = Some(decision.judgement.by.clone());
        if let Some(edit) = &decision.edited {
            part.edited_from = part.arguments.replace(edit.clone());
        }
        // An agent reports a denial as an ordinary result.
        if approval.denial.is_some() && part.number.is_none() {
            part.result.clone_from(&approval.denial);
        }
    }
}
