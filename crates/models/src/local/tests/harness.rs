//! Models, histories and collected replies for the tests.

use std::sync::Arc;

use countersign::protocol::message::{AssistantMessage, FunctionCall, ToolMessage};
use countersign::protocol::{Message, Object, TokenUsage, ToolCall, ToolDefinition};
use countersign::{BoxError, BoxStream, Cancellation, Model, ModelRequest, Piece};
use futures::StreamExt;
use serde_json::json;

use super::scripted::Scripted;
use crate::LocalModel;
use crate::local::engine::Loaded;

/// A template that ignores tools.
pub(super) const PLAIN: &str = "\
{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}\
{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}";

/// A template that knows tools and reasoning.
pub(super) const WITH_TOOLS: &str = r#"
{%- if tools %}
    {{- '<|im_start|>tools\n' }}
    {%- for tool in tools %}{{ tool | tojson }}{% endfor %}
    {{- '<|im_end|>\n' }}
{%- endif %}
{%- for m in messages %}
    {{- '<|im_start|>' + m.role + '\n' }}
    {%- if m.reasoning_content %}<think>{{ m.reasoning_content.strip() }}</think>{% endif %}
    {{- m.content }}
    {%- for call in m.tool_calls %}
        {{- '<tool_call>\n' + call.function | tojson + '\n</tool_call>' }}
    {%- endfor %}
    {{- '<|im_end|>\n' }}
{%- endfor %}
{{- '<|im_start|>assistant\n' }}"#;

/// A reply, collected.
#[derive(Debug, Default)]
pub(super) struct Heard {
    pub(super) text: String,
    pub(super) reasoning: String,
    /// Each call's name, a space, and its arguments.
    pub(super) calls: Vec<String>,
    pub(super) notices: Vec<String>,
    pub(super) usage: Option<TokenUsage>,
    pub(super) error: Option<String>,
}

impl Scripted {
    pub(super) fn new(
        template: &str,
        script: impl Fn(&str) -> String + Send + Sync + 'static,
    ) -> Self {
        Self {
            template: Some(template.to_owned()),
            reply_start: "<|im_start|>assistant\n",
            script: Arc::new(script),
            before_token: Arc::new(|_| {}),
            record: Arc::default(),
            lead: 46.0,
            rival: None,
        }
    }

    pub(super) fn saying(template: &str, reply: &str) -> Self {
        let reply = reply.to_owned();
        Self::new(template, move |_| reply.clone())
    }

    pub(super) fn model(&self) -> LocalModel {
        LocalModel::start("scripted", self.loaded("scripted")).unwrap().context_size(8192)
    }

    pub(super) fn loaded(&self, identity: &str) -> Loaded {
        Loaded { engine: Box::new(self.clone()), identity: identity.to_owned() }
    }

    pub(super) fn prompt(&self) -> String {
        self.record.lock().prompt.clone()
    }

    pub(super) fn tokens_read(&self) -> usize {
        self.record.lock().read.len()
    }
}

impl Heard {
    /// The prompt tokens that were not in the cache.
    pub(super) fn new_input(&self) -> usize {
        let usage = self.usage.as_ref().unwrap();
        (usage.input_tokens.unwrap() - usage.cached_input_tokens.unwrap()) as usize
    }
}

pub(super) fn ask(model: &LocalModel, messages: &[Message], tools: &[ToolDefinition]) -> Heard {
    ask_for(model, ModelRequest::new(messages.to_vec(), tools.to_vec()))
}

pub(super) fn ask_for(model: &LocalModel, request: ModelRequest) -> Heard {
    let (cancellation, _guard) = Cancellation::new();
    collect(model.generate(request, cancellation))
}

pub(super) fn collect(pieces: BoxStream<Result<Piece, BoxError>>) -> Heard {
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let mut heard = Heard::default();
    for piece in runtime.block_on(pieces.collect::<Vec<_>>()) {
        match piece {
            Ok(Piece::Text(text)) => heard.text.push_str(&text),
            Ok(Piece::Reasoning(text)) => heard.reasoning.push_str(&text),
            Ok(Piece::Call(name)) => heard.calls.push(name + " "),
            Ok(Piece::Arguments(text)) => heard.calls.last_mut().unwrap().push_str(&text),
            Ok(Piece::Notice(text)) => heard.notices.push(text),
            Ok(Piece::Usage(usage)) => heard.usage = Some(usage),
            Ok(other) => panic!("unexpected {other:?}"),
            Err(error) => heard.error = Some(error.to_string()),
        }
    }
    heard
}

pub(super) fn pay() -> ToolDefinition {
    let schema = json!({ "type": "object", "properties": { "n": { "type": "integer" } }, "required": ["n"] });
    ToolDefinition::new("pay", "Pays").parameters(schema)
}

pub(super) fn user(text: &str) -> Message {
    Message::user("u", text)
}

/// A request, a call to `pay`, and its result.
pub(super) fn after_pay(arguments: &str, result: &str, outcome: Option<&str>) -> Vec<Message> {
    after_pay_with(arguments, result, &Vec::from_iter(outcome.map(|it| ("outcome", json!(it)))))
}

/// The same, with these facts in the result's metadata.
pub(super) fn after_pay_with(
    arguments: &str,
    result: &str,
    facts: &[(&str, serde_json::Value)],
) -> Vec<Message> {
    let call = ToolCall::new("c", FunctionCall::new("pay", arguments));
    let metadata: Object =
        facts.iter().map(|(key, fact)| (format!("countersign.{key}"), fact.clone())).collect();
    vec![
        user("Pay"),
        Message::Assistant(AssistantMessage::new("a").tool_calls(vec![call])),
        Message::Tool(ToolMessage::new("t", "c", result).metadata(metadata)),
    ]
}
