//! The chat completions API, as OpenAI and its many imitators speak it.

use countersign::protocol::{Object, PartSource, TokenUsage};
use serde_json::{Value, json};

use super::Options;
use super::api::{Api, ApiProfile, Listed};
use super::calls::Fragment;
use super::media::{Kind, Media, audio_format};
use super::prompt::{Prompt, PromptMessage};
use super::raw::{Members, Raw};
use super::reply::Reply;
use super::{refusal, schema};

#[derive(Debug)]
pub(super) struct OpenAi;

impl Api for OpenAi {
    fn profile(&self) -> &'static ApiProfile {
        &ApiProfile {
            chat_path: "/chat/completions",
            models_path: "/models",
            capabilities_path: None,
            properties_path: Some("/props"),
            surplus_paths: &["/chat/completions"],
            example_url: "http://127.0.0.1:8080/v1",
            how_to_start: "start the server, as with `llama-server -m MODEL.gguf`",
            how_to_add_a_model: "load one there",
            default_context_size: 32_768,
            lists_context_sizes: true,
            takes: &Kind::ALL,
            takes_image_urls: true,
            dropped_keywords: &[],
        }
    }

    fn body(&self, prompt: &Prompt<'_>, options: &Options) -> Object {
        let mut body = Object::new();
        body.insert("messages".into(), prompt.messages.iter().map(message).collect());
        body.insert("stream_options".into(), json!({ "include_usage": true }));
        body.insert("max_tokens".into(), options.reply_limit.into());
        let settable = options.sampling.iter().filter(|(name, _)| *name != "messages");
        body.extend(settable.map(|(name, value)| (name.clone(), value.clone())));
        body
    }

    fn format(&self, schema: &Value, has_tools: bool) -> Object {
        let format = match schema::strict(schema) {
            Some(schema) => json!({ "name": "answer", "schema": schema, "strict": true }),
            None => json!({ "name": "answer", "schema": schema }),
        };
        let mut body = Object::new();
        let format = json!({ "type": "json_schema", "json_schema": format });
        body.insert("response_format".into(), format);
        body.insert("tool_choice".into(), has_tools.then_some("none").into());
        body
    }

    fn read(&self, frame: Raw<'_>, reply: &mut Reply<'_>) -> Result<(), String> {
        let frame = frame.members();
        if let Some(usage) = frame.get("usage") {
            reply.usage(counts(usage));
        }
        let choices = frame.get("choices").map(Raw::items).unwrap_or_default();
        let is_first = |choice: &Members<'_>| choice.number("index").unwrap_or(0) == 0;
        let Some(choice) = choices.into_iter().map(Raw::members).find(is_first) else {
            return Ok(());
        };
        // A server that cannot stream sends the whole message.
        let streamed = choice.get("delta");
        if let Some(message) = streamed.or(choice.get("message")).map(Raw::members) {
            reply.words(&message);
            for call in message.get("tool_calls").map(Raw::items).unwrap_or_default() {
                match streamed {
                    Some(_) => reply.calls.add(Fragment::of(call)),
                    None => reply.calls.start(Fragment::of(call)),
                }
            }
        }
        match choice.string("finish_reason").as_deref() {
            Some(reason @ ("error" | "abort")) => {
                return Err(choice.get("error").map_or(reason.to_owned(), refusal::words));
            }
            None | Some("") if streamed.is_some() => {}
            reason => reply.end(reason),
        }
        Ok(())
    }

    fn models(&self, list: &Value) -> Option<Vec<Listed>> {
        let listed = |model: &Value| {
            let sizes = ["/max_model_len", "/context_length", "/context_window", "/meta/n_ctx"];
            let size = sizes.iter().find_map(|path| model.pointer(path)?.as_u64());
            let context_size = size.and_then(|size| size.try_into().ok()).filter(|&size| size > 0);
            Some(Listed { name: model["id"].as_str()?.to_owned(), context_size, is_relayed: false })
        };
        let models = match list.get("data") {
            // What Ollama says when it has none.
            Some(Value::Null) => return Some(Vec::new()),
            data => data.unwrap_or(list).as_array()?,
        };
        Some(models.iter().filter_map(listed).collect())
    }
}

fn message(said: &PromptMessage<'_>) -> Value {
    let mut message = json!({ "role": said.role, "content": said.content() });
    if !said.media.is_empty() {
        let text = (!said.text.is_empty()).then(|| json!({ "type": "text", "text": said.text }));
        message["content"] = text.into_iter().chain(said.media.iter().map(media)).collect();
    }
    if !said.calls.is_empty() {
        let calls = said.calls.iter().map(|call| {
            let function = json!({ "name": call.tool, "arguments": call.arguments });
            json!({ "id": call.id, "type": "function", "function": function })
        });
        message["tool_calls"] = calls.collect();
    }
    said.echo.add_to(&mut message);
    if let Some(call) = &said.answers {
        message["tool_call_id"] = json!(call.id);
    }
    message
}

fn media(&Media { kind, part }: &Media<'_>) -> Value {
    let (media_type, data) = (part.media_type().unwrap_or_default(), part.base64());
    let url = || match part.source() {
        Some(PartSource::Url(url)) => url.value.clone(),
        _ => format!("data:{media_type};base64,{}", data.unwrap_or_default()),
    };
    match kind {
        Kind::Image => json!({ "type": "image_url", "image_url": { "url": url() } }),
        Kind::Audio => {
            let audio = json!({ "data": data, "format": audio_format(part) });
            json!({ "type": "input_audio", "input_audio": audio })
        }
        Kind::Pdf => {
            let name = part.name().unwrap_or("document.pdf");
            json!({ "type": "file", "file": { "filename": name, "file_data": url() } })
        }
    }
}

fn counts(usage: Raw<'_>) -> TokenUsage {
    let usage = usage.members();
    let detail = |group, name| usage.get(group)?.members().number(name);
    let mut counts = TokenUsage::new();
    counts.input_tokens = usage.number("prompt_tokens");
    counts.output_tokens = usage.number("completion_tokens");
    counts.cached_input_tokens = detail("prompt_tokens_details", "cached_tokens");
    counts.reasoning_tokens = detail("completion_tokens_details", "reasoning_tokens");
    counts
}
