//! The ways in which agents ask, each made into an interrupt and a route for its answer.
//!
//! | The agent asks with | It is answered in |
//! |---|---|
//! | An interrupt in `RUN_FINISHED` | `resume` |
//! | LangGraph's `on_interrupt` event | `forwardedProps.command.resume` |
//! | A call to a tool that we did not offer | A tool message |

use std::sync::Arc;

use countersign_protocol::event::Custom;
use countersign_protocol::{Interrupt, Object, ToolCallId};
use serde_json::{Value, json};

use super::yes_no::YesNo;
use crate::calls::Proposed;
use crate::calls::gate::{parse_arguments, parse_exactly};
use crate::journal::{Channel, Route};

pub(super) const INTERRUPT_EVENT: &str = "on_interrupt";

const APPROVAL_REASONS: [&str; 2] = ["tool_call", "tool_approval"];
const ADK_CONFIRMATION: &str = "adk_request_confirmation";
/// How these frameworks name themselves in an interrupt's metadata.
const CHECKPOINTERS: [&str; 4] = ["agent_framework", "langgraph", "mastra", "strands"];
const NAME_KEYS: [&str; 5] = ["toolName", "tool_name", "function_name", "name", "tool"];
const ARGUMENT_KEYS: [&str; 6] =
    ["args", "arguments", "tool_input", "toolArgs", "function_arguments", "input"];
/// How deep in metadata a call is looked for.
const DEEPEST: usize = 3;

/// One question, however it came.
pub(super) struct Ask {
    pub(super) interrupt: Interrupt,
    pub(super) route: Route,
    /// The call that it is about, if it spells that out.
    pub(super) call: Option<StatedCall>,
}

/// A tool and its arguments, as an agent says that it will run them.
#[derive(Clone, PartialEq)]
pub(super) struct StatedCall {
    pub(super) tool: String,
    pub(super) arguments: Arc<Value>,
}

impl Ask {
    /// `of_run` are the calls that the run left unanswered.
    pub(super) fn of_interrupt(interrupt: Interrupt, of_run: &[Proposed]) -> Self {
        let mut ask = Self { interrupt, route: Route::default(), call: None };
        ask.read_review(of_run);
        ask
    }

    /// LangGraph's event carries whatever value the graph gave, as JSON text unless it is a string.
    pub(super) fn of_event(event: &Custom, of_run: &[Proposed]) -> Self {
        let decoded = event.value.as_str().and_then(|text| parse_exactly(text).ok());
        let value = decoded.filter(Value::is_object).unwrap_or_else(|| event.value.clone());
        let raw = event.raw_event.as_ref().unwrap_or(&Value::Null);
        let text =
            |keys: &[&str]| keys.iter().find_map(|key| value[key].as_str()).map(str::to_owned);
        let schemas =
            [&value["responseSchema"], &value["response_schema"], &raw["response_schema"]];

        let reason = text(&["reason", "type"]).unwrap_or(INTERRUPT_EVENT.into());
        let mut interrupt = Interrupt::new(raw["id"].as_str().unwrap_or(INTERRUPT_EVENT), reason);
        interrupt.message = Some(in_words(&value));
        interrupt.tool_call_id = text(&["toolCallId", "tool_call_id"]).map(Into::into);
        interrupt.expires_at = text(&["expiresAt", "expires_at"]);
        interrupt.response_schema = schemas.iter().find_map(|it| it.as_object()).cloned();
        interrupt.metadata = Some(Object::from_iter([("value".to_owned(), value)]));

        let mut ask = Self::of_interrupt(interrupt, of_run);
        // A graph cannot tell a cancellation from an answer, and many take any object for a yes.
        let no = ask.plain_no().unwrap_or(false.into());
        ask.route = Route { channel: Channel::Command, cancellation: Some(no) };
        ask
    }

    /// `None` unless it is a confirmation whose yes we know. Agno names itself in its `RAW` events.
    pub(super) fn of_confirmation(call: &Proposed, is_agno: bool) -> Option<Self> {
        let mut ask = Self::of_call(call);
        let schema = if call.tool == ADK_CONFIRMATION {
            let arguments = parse_arguments(&call.text).ok()?;
            let original = &arguments["originalFunctionCall"];
            let tool = original["name"].as_str()?.to_owned();
            let stated = original.get("args").cloned().unwrap_or_else(|| json!({})).into();
            ask.call = Some(StatedCall { tool, arguments: stated });
            ask.interrupt.tool_call_id = original["id"].as_str().map(Into::into);
            let hint = arguments["toolConfirmation"]["hint"].as_str();
            // The default hint is written for a program.
            ask.interrupt.message =
                hint.filter(|it| !it.contains("FunctionResponse")).map(Into::into);
            json!({
                "type": "object",
                "properties": { "confirmed": { "type": "boolean" }, "payload": {} },
                "required": ["confirmed"],
                "additionalProperties": false,
            })
        } else if is_agno {
            ask.interrupt.message = None;
            // It is open, since Agno pauses for values and results in the same way.
            json!({ "properties": { "accepted": { "type": "boolean" }, "note": { "type": "string" } } })
        } else {
            return None;
        };
        ask.interrupt.reason = "tool_call".into();
        ask.interrupt.response_schema = schema.as_object().cloned();
        ask.route.cancellation = ask.plain_no();
        Some(ask)
    }

    /// A call that nobody has answered, and that says no more than that.
    pub(super) fn of_call(call: &Proposed) -> Self {
        let message = format!(
            "The agent called {}, which is no tool of this client's. What is its result?",
            call.tool
        );
        Self {
            interrupt: Interrupt::new(call.id.as_str(), "tool_result")
                .message(message)
                .tool_call_id(&call.id),
            route: Route { channel: Channel::ToolMessage(call.id.clone()), cancellation: None },
            call: Some(StatedCall::new(&call.tool, &call.text)),
        }
    }

    /// LangChain's `HumanInTheLoopMiddleware` lists its calls, and takes a decision for each.
    fn read_review(&mut self, of_run: &[Proposed]) -> Option<()> {
        let interrupt = &mut self.interrupt;
        let is_review = |it: &&Object| it.get("action_requests").is_some_and(Value::is_array);
        let review = objects(interrupt.metadata.as_ref()?).into_iter().find(is_review)?;
        let requests = review["action_requests"].as_array()?;
        let calls = requests.iter().map(|it| StatedCall::in_object(it.as_object()?));
        let calls = calls.collect::<Option<Vec<_>>>()?;
        let allowed = review.get("review_configs")?.as_array()?.iter();
        let allowed = Vec::from_iter(allowed.filter_map(|it| it["allowed_decisions"].as_array()));
        let words =
            allowed.first()?.iter().filter(|word| allowed.iter().all(|it| it.contains(word)));
        let decision = json!({
            "type": "object",
            "properties": { "type": { "enum": Vec::from_iter(words) }, "message": { "type": "string" } },
            "required": ["type"],
        });
        let count = calls.len();
        let decisions =
            json!({ "type": "array", "items": decision, "minItems": count, "maxItems": count });
        let schema = json!({ "type": "object", "properties": { "decisions": decisions }, "required": ["decisions"] });

        if let [call] = &calls[..] {
            let streamed = of_run.iter().find(|it| StatedCall::new(&it.tool, &it.text) == *call);
            // The default description goes on to repeat the call, which the card shows anyway.
            let description = requests[0]["description"].as_str();
            interrupt.message =
                description.and_then(|it| it.split("\n\nTool: ").next()).map(Into::into);
            interrupt.tool_call_id = streamed.map(|it| it.id.clone());
            (interrupt.reason, self.call) = ("tool_call".into(), Some(call.clone()));
        } else {
            let calls = calls.iter().map(|call| format!("{} {}", json!(call.tool), call.arguments));
            let calls = Vec::from_iter(calls).join(", ");
            interrupt.message = Some(format!("Run all {count} of these calls? {calls}"));
        }
        interrupt.response_schema = schema.as_object().cloned();
        self.route.cancellation = self.plain_no();
        Some(())
    }

    fn plain_no(&self) -> Option<Value> {
        let schema = schema_of(&self.interrupt);
        YesNo::of(&schema).map(|answers| answers.no(&schema, ""))
    }
}

impl StatedCall {
    /// Arguments that a value cannot carry are shown as the text that they are.
    pub(super) fn new(tool: &str, text: &str) -> Self {
        let arguments = parse_arguments(if text.trim().is_empty() { "{}" } else { text });
        Self { tool: tool.to_owned(), arguments: arguments.unwrap_or_else(|_| text.into()).into() }
    }

    /// The call in an interrupt's metadata, unless that holds several which differ.
    pub(super) fn in_metadata(interrupt: &Interrupt) -> Option<Self> {
        let mut calls =
            objects(interrupt.metadata.as_ref()?).into_iter().filter_map(Self::in_object);
        let first = calls.next()?;
        calls.all(|other| other == first).then_some(first)
    }

    fn in_object(object: &Object) -> Option<Self> {
        let tool = NAME_KEYS.iter().find_map(|key| object.get(*key)?.as_str())?;
        Some(match ARGUMENT_KEYS.iter().find_map(|key| object.get(*key))? {
            Value::String(text) => Self::new(tool, text),
            value => Self { tool: tool.to_owned(), arguments: value.clone().into() },
        })
    }
}

/// The plain answers, if the interrupt asks whether a call may run. Its reason may have a vendor's
/// prefix.
pub(super) fn approval(interrupt: &Interrupt) -> Option<YesNo> {
    let reason = interrupt.reason.rsplit(':').next()?;
    APPROVAL_REASONS.contains(&reason).then(|| YesNo::of_approval(&schema_of(interrupt)))?
}

pub(super) fn schema_of(interrupt: &Interrupt) -> Value {
    interrupt.response_schema.clone().unwrap_or_default().into()
}

/// Whether the agent goes on from its own checkpoint, and so reads no new message in a request that
/// answers this.
pub(super) fn resumes_alone(interrupt: &Interrupt, route: &Route) -> bool {
    let mut keys = interrupt.metadata.iter().flat_map(Object::keys);
    route.channel == Channel::Command
        || keys.any(|key| CHECKPOINTERS.iter().any(|vendor| key.starts_with(vendor)))
}

/// Whether `call` only repeats a question about another call, whose id and tool are its arguments.
pub(super) fn is_made_up(call: &Proposed, (id, tool): (&ToolCallId, &str)) -> bool {
    let Ok(Value::Object(arguments)) = parse_arguments(&call.text) else { return false };
    let names = |object: &Object, text: &str| object.values().any(|it| it == text);
    call.id != *id && objects(&arguments).iter().any(|it| names(it, id.as_str()) && names(it, tool))
}

/// The question in a value, and then whatever else the value says.
fn in_words(value: &Value) -> String {
    let Value::Object(members) = value else {
        return value.as_str().map_or_else(|| value.to_string(), Into::into);
    };
    let mut rest = members.clone();
    let key = ["message", "question", "description"].into_iter().find(|key| value[key].is_string());
    let question = key.and_then(|key| rest.remove(key));
    let read = [
        "responseSchema",
        "response_schema",
        "toolCallId",
        "tool_call_id",
        "expiresAt",
        "expires_at",
    ];
    rest.retain(|key, _| !read.contains(&key.as_str()));
    match question.as_ref().and_then(Value::as_str) {
        Some(question) if rest.is_empty() => question.to_owned(),
        Some(question) => format!("{question} {}", Value::from(rest)),
        None => Value::from(rest).to_string(),
    }
}

/// The object and those inside it, outermost first. A call's own arguments are not searched.
fn objects(outermost: &Object) -> Vec<&Object> {
    let (mut all, mut searched) = (vec![outermost], 0);
    for _ in 0..DEEPEST {
        let members = all[searched..].iter().flat_map(|it| it.iter());
        let members = members.filter(|(key, _)| !ARGUMENT_KEYS.contains(&key.as_str()));
        let inner = Vec::from_iter(members.filter_map(|(_, it)| it.as_object()));
        searched = all.len();
        all.extend(inner);
    }
    all
}
