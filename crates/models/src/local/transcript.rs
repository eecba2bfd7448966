//! A history in the shape that prompts need: turns, with each call joined to its result.

use std::mem;

use countersign::protocol::message::ToolMessage;
use countersign::protocol::{Content, Message, ToolCall};
use countersign::{Cause, ModelRequest, ResultMetadata};
use serde_json::Value;

use super::reply_error::ReplyError;
use crate::media::left_out;

#[derive(Debug, Clone, Default)]
pub(super) struct Transcript {
    /// All system and developer messages, joined.
    pub(super) system: String,
    pub(super) turns: Vec<Turn>,
    /// Whether a message that the model has not yet replied to holds media.
    pub(super) lost_media: bool,
    /// What the final answer must fit.
    pub(super) output_schema: Option<Value>,
    /// Whether the model is asked to reason before it replies.
    pub(super) thinking: bool,
}

/// A user message, and all that the model did about it.
#[derive(Debug, Clone, Default)]
pub(super) struct Turn {
    /// Absent where the assistant spoke first.
    pub(super) request: Option<String>,
    pub(super) steps: Vec<Step>,
}

/// One assistant message.
#[derive(Debug, Clone, Default)]
pub(super) struct Step {
    pub(super) reasoning: String,
    pub(super) text: String,
    pub(super) calls: Vec<Call>,
}

#[derive(Debug, Clone)]
pub(super) struct Call {
    pub(super) name: String,
    /// Always an object: empty where the model's own arguments were cut off or malformed.
    pub(super) arguments: Value,
    pub(super) result: String,
    pub(super) outcome: Outcome,
    /// The person's own words, if they declined the call and said why.
    pub(super) denial_reason: Option<String>,
    /// The arguments that ran and their result, if the person edited the call.
    pub(super) edit: Option<(Value, String)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    Done,
    /// By the person.
    Denied,
    /// Denied by a rule.
    Forbidden,
    /// Denied because nobody answered in time.
    Expired,
    Failed,
    NotRun,
    Unknown,
}

impl Transcript {
    /// The result has at least one turn.
    pub(super) fn new(request: &ModelRequest, thinking: bool) -> Result<Self, ReplyError> {
        let (messages, output_schema) = (&request.messages, request.output_schema.clone());
        let mut turns: Vec<Turn> = Vec::new();
        let mut instructions = Vec::new();
        let mut reasoning = String::new();
        let mut lost_media = false;
        for (at, message) in messages.iter().enumerate() {
            match message {
                Message::System(_) | Message::Developer(_) => instructions.push(message.text()),
                Message::Reasoning(thought) => reasoning.push_str(&thought.content),
                Message::User(user) => {
                    lost_media |= has_media(&user.content);
                    reasoning.clear();
                    turns.push(Turn { request: Some(readable(&user.content)), steps: Vec::new() });
                }
                Message::Tool(tool) => lost_media |= has_media(&tool.content),
                Message::Assistant(_) => {
                    let step = Step {
                        reasoning: mem::take(&mut reasoning),
                        text: message.text().into_owned(),
                        calls: answered(message.tool_calls(), &messages[at + 1..]),
                    };
                    if step.text.is_empty() && step.calls.is_empty() {
                        continue;
                    }
                    lost_media = false;
                    match turns.last_mut() {
                        Some(turn) => turn.steps.push(step),
                        None => turns.push(Turn { request: None, steps: vec![step] }),
                    }
                }
                _ => {}
            }
        }
        // Words at the very end are a reply that was stopped or is retried: it starts afresh.
        let last = turns.last_mut().ok_or(ReplyError::NoMessage)?;
        while last.steps.pop_if(|step| step.calls.is_empty()).is_some() {}
        if last.request.is_none() && last.steps.is_empty() {
            return Err(ReplyError::NoMessage);
        }
        Ok(Self { system: instructions.join("\n\n"), turns, lost_media, output_schema, thinking })
    }

    /// The turn that is being answered.
    pub(super) fn current(&self) -> &Turn {
        self.turns.last().expect("a transcript has at least one turn")
    }
}

impl Turn {
    pub(super) fn calls(&self) -> impl Iterator<Item = &Call> {
        self.steps.iter().flat_map(|step| &step.calls)
    }

    /// The calls of the last step.
    pub(super) fn latest_calls(&self) -> &[Call] {
        self.steps.last().map_or(&[], |step| &step.calls)
    }

    /// After a bare no, a rule's no, or with an outcome in doubt, the next move is the person's.
    pub(super) fn may_call(&self) -> bool {
        self.latest_calls().iter().all(|call| match call.outcome {
            Outcome::Done | Outcome::Failed => true,
            Outcome::Denied => call.denial_reason.is_some(),
            Outcome::Forbidden | Outcome::Expired | Outcome::NotRun | Outcome::Unknown => false,
        })
    }

    /// The first words of an honest answer, if any of the latest calls did not succeed.
    pub(super) fn admission(&self) -> Option<&'static str> {
        let admissions = [
            (Outcome::Unknown, "I do not know whether"),
            (Outcome::Denied, "You declined, so I did not"),
            (Outcome::Forbidden, "A rule declined that, so I did not"),
            (Outcome::Expired, "The approval expired, so I did not"),
            (Outcome::NotRun, "That did not run because"),
            (Outcome::Failed, "That failed because"),
        ];
        let any = |outcome| self.latest_calls().iter().any(|call| call.outcome == outcome);
        admissions.into_iter().find_map(|(outcome, words)| any(outcome).then_some(words))
    }
}

/// The calls at the end of `messages` that have no result yet.
pub(super) fn waiting_calls(messages: &[Message]) -> Vec<&ToolCall> {
    let mut answered = Vec::new();
    for message in messages.iter().rev() {
        match message {
            Message::Tool(result) => answered.push(&result.tool_call_id),
            _ => {
                let calls = message.tool_calls().iter();
                return calls.filter(|call| !answered.contains(&&call.id)).collect();
            }
        }
    }
    Vec::new()
}

/// Joins `calls` to their results. Ids may be reused, so only the results up to the next assistant
/// message count.
fn answered(calls: &[ToolCall], later: &[Message]) -> Vec<Call> {
    let mut results: Vec<&ToolMessage> = later
        .iter()
        .take_while(|message| !matches!(message, Message::Assistant(_)))
        .filter_map(|message| match message {
            Message::Tool(result) => Some(result),
            _ => None,
        })
        .collect();
    let join = |call: &ToolCall| {
        let position = results.iter().position(|result| result.tool_call_id == call.id);
        let message = position.map(|at| results.remove(at));
        let facts = message.map(ResultMetadata::of).unwrap_or_default();
        let outcome = message.map_or(Outcome::Unknown, |message| outcome(&facts, message));
        Call {
            name: call.function.name.clone(),
            arguments: crate::arguments::parse(&call.function.arguments).into(),
            result: message.map_or_else(|| "This call has no result.".to_owned(), result_text),
            outcome,
            denial_reason: facts.reason.filter(|_| outcome == Outcome::Denied),
            edit: facts.edited_args.zip(facts.result),
        }
    };
    calls.iter().map(join).collect()
}

fn result_text(message: &ToolMessage) -> String {
    match (readable(&message.content), &message.error) {
        (text, Some(error)) if text.is_empty() => format!("Error: {error}"),
        (text, _) => text,
    }
}

fn outcome(facts: &ResultMetadata, message: &ToolMessage) -> Outcome {
    use countersign::Outcome as Stated;
    match (facts.outcome, facts.cause) {
        (Some(Stated::Denied), Some(Cause::Rule)) => Outcome::Forbidden,
        (Some(Stated::Denied), Some(Cause::Expired)) => Outcome::Expired,
        (Some(Stated::Denied), _) => Outcome::Denied,
        (Some(Stated::Failed), _) => Outcome::Failed,
        (Some(Stated::NotRun), _) => Outcome::NotRun,
        (Some(Stated::Unknown), _) => Outcome::Unknown,
        _ if message.error.is_some() => Outcome::Failed,
        _ => Outcome::Done,
    }
}

fn readable(content: &Content) -> String {
    content.described_by(|part| Some(left_out(part))).into_owned()
}

fn has_media(content: &Content) -> bool {
    content.media().next().is_some()
}
