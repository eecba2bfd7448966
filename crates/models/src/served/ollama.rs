//! Ollama's own API, which alone can set the size of its context.

use countersign::protocol::{Object, TokenUsage};
use serde_json::{Value, json};

use super::Options;
use super::api::{Api, ApiProfile, Listed};
use super::calls::Fragment;
use super::media::Kind;
use super::prompt::{Prompt, PromptMessage};
use super::raw::Raw;
use super::reply::Reply;

/// The settings that stand beside `options`, not in it.
const REQUEST_FIELDS: [&str; 5] = ["format", "keep_alive", "shift", "think", "truncate"];

#[derive(Debug)]
pub(super) struct Ollama;

impl Api for Ollama {
    fn profile(&self) -> &'static ApiProfile {
        &ApiProfile {
            chat_path: "/api/chat",
            models_path: "/api/tags",
            capabilities_path: Some("/api/show"),
            properties_path: None,
            surplus_paths: &["/api/chat", "/api", "/v1"],
            example_url: "http://127.0.0.1:11434",
            how_to_start: "start Ollama with `ollama serve`",
            how_to_add_a_model: "fetch one with `ollama pull NAME`",
            default_context_size: 8192,
            lists_context_sizes: false,
            takes: &[Kind::Image],
            takes_image_urls: false,
            dropped_keywords: &[
                "minimum",
                "maximum",
                "exclusiveMinimum",
                "exclusiveMaximum",
                "default",
                "additionalProperties",
            ],
        }
    }

    fn body(&self, prompt: &Prompt<'_>, options: &Options) -> Object {
        let mut body = Object::new();
        body.insert("messages".into(), prompt.messages.iter().map(message).collect());
        // Or Ollama would drop what does not fit, and tell nobody.
        body.insert("truncate".into(), false.into());
        body.insert("shift".into(), false.into());

        let mut sampling = Object::new();
        sampling.insert("num_ctx".into(), options.context_size.into());
        sampling.insert("num_predict".into(), options.reply_limit.into());
        for (name, value) in &options.sampling {
            let place = if REQUEST_FIELDS.contains(&&**name) { &mut body } else { &mut sampling };
            place.insert(name.clone(), value.clone());
        }
        sampling.retain(|_, value| !value.is_null());
        body.insert("options".into(), sampling.into());
        body
    }

    fn format(&self, schema: &Value, _: bool) -> Object {
        Object::from_iter([("format".to_owned(), schema.clone())])
    }

    fn read(&self, frame: Raw<'_>, reply: &mut Reply<'_>) -> Result<(), String> {
        let frame = frame.members();
        reply.was_relayed |= frame.get("remote_host").is_some();
        if let Some(message) = frame.get("message").map(Raw::members) {
            reply.words(&message);
            for call in message.get("tool_calls").map(Raw::items).unwrap_or_default() {
                reply.calls.start(Fragment::of(call));
            }
        }
        if frame.get("done").is_some_and(|done| done.text() == "true") {
            let mut usage = TokenUsage::new();
            usage.input_tokens = frame.number("prompt_eval_count");
            usage.cached_input_tokens = frame.number("prompt_eval_cached_count");
            usage.output_tokens = frame.number("eval_count");
            reply.usage(usage);
            reply.end(frame.string("done_reason").as_deref());
            reply.close();
        }
        Ok(())
    }

    fn models(&self, list: &Value) -> Option<Vec<Listed>> {
        let listed = |model: &Value| {
            let (name, is_relayed) = (model["name"].as_str()?, model["remote_host"].is_string());
            Some(Listed { name: name.to_owned(), context_size: None, is_relayed })
        };
        Some(list["models"].as_array()?.iter().filter_map(listed).collect())
    }
}

fn message(said: &PromptMessage<'_>) -> Value {
    let mut message = json!({ "role": said.role, "content": said.content() });
    if !said.media.is_empty() {
        message["images"] = said.media.iter().filter_map(|it| it.part.base64()).collect();
    }
    said.echo.add_to(&mut message);
    if !said.calls.is_empty() {
        let calls = said.calls.iter().map(|call| {
            let arguments = crate::arguments::parse(call.arguments);
            json!({ "id": call.id, "function": { "name": call.tool, "arguments": arguments } })
        });
        message["tool_calls"] = calls.collect();
    }
    if let Some(call) = &said.answers {
        message["tool_call_id"] = json!(call.id);
        message["tool_name"] = json!(call.tool);
    }
    message
}
