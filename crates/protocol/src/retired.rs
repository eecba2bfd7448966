//! Shapes from before 1.0, and their successors.

use serde_json::{Value, json};

use crate::warning::{Notice, Warnings};
use crate::{RunId, Warning};

/// Translates the events of one stream.
#[derive(Debug, Default)]
pub(crate) struct Translator {
    span: Option<String>,
    thought: Option<String>,
    ids_made: usize,
}

impl Translator {
    pub(crate) fn event(
        &mut self,
        event: &mut Value,
        run: Option<&RunId>,
        warnings: &mut Warnings,
    ) {
        let Some(name) = event["type"].as_str().map(str::to_owned) else {
            return;
        };
        let mut place = Place::new(&name, warnings);
        place.drop_nulls(event, &["rawEvent", "subagentRunId"]);
        match name.as_str() {
            "RUN_STARTED" => {
                place.drop_nulls(event, &["parentRunId", "input"]);
                place.inside(event, "input", Place::input);
            }
            "RUN_FINISHED" => {
                place.drop_nulls(event, &["result", "outcome"]);
                place.inside(event, "outcome", |place, outcome| {
                    place.drop_nulls(outcome, &["pendingToolCallIds"]);
                });
                let keys =
                    ["provider", "reasoningTokens", "cachedInputTokens", "cacheWriteInputTokens"];
                place.drop_nulls_in_each(event, "usage", &keys);
            }
            "RUN_ERROR" => place.drop_nulls(event, &["usage"]),
            "SUBAGENT_FINISHED" => place.drop_nulls(event, &["result"]),
            "TOOL_CALL_START" | "TOOL_CALL_CHUNK" => place.drop_nulls(event, &["parentMessageId"]),
            "TOOL_CALL_RESULT" => place.drop_nulls(event, &["role"]),
            "MESSAGES_SNAPSHOT" => place.inside(event, "messages", Place::messages),
            _ => self.thinking(event, run, &mut place),
        }
    }

    /// The `THINKING_*` events had no ids. Ours come from the run's, which is unique in the thread.
    fn thinking(&mut self, event: &mut Value, run: Option<&RunId>, place: &mut Place<'_>) {
        let (successor, open) = match place.subject {
            "THINKING_START" => ("REASONING_START", &mut self.span),
            "THINKING_END" => ("REASONING_END", &mut self.span),
            "THINKING_TEXT_MESSAGE_START" => ("REASONING_MESSAGE_START", &mut self.thought),
            "THINKING_TEXT_MESSAGE_CONTENT" => ("REASONING_MESSAGE_CONTENT", &mut self.thought),
            "THINKING_TEXT_MESSAGE_END" => ("REASONING_MESSAGE_END", &mut self.thought),
            _ => return,
        };
        let id = open.take().filter(|_| !successor.ends_with("_START"));
        let id = id.unwrap_or_else(|| {
            self.ids_made += 1;
            format!("{}-thinking-{}", run.map_or("", RunId::as_str), self.ids_made)
        });
        event["type"] = successor.into();
        event["messageId"] = id.as_str().into();
        *open = (!successor.ends_with("_END")).then_some(id);
        place.warn(None, &format!("is retired, and was read as {successor}"));
        if successor == "REASONING_MESSAGE_START" {
            event["role"] = "reasoning".into();
        }
        if successor == "REASONING_START"
            && take(event, "title").is_some_and(|title| !title.is_null())
        {
            place.warn(Some("title"), "was lost, since REASONING_START has no title");
        }
    }
}

pub(crate) fn input(input: &mut Value, subject: &str, warnings: &mut Warnings) {
    Place::new(subject, warnings).input(input);
}

/// Translates the application's own history, which has no sender to upgrade. What cannot be
/// translated stays, so enforcement still reports every loss.
pub(crate) fn history(messages: &mut Value) {
    Place::new("", &mut Warnings::default()).messages(messages);
}

/// A walk through an event or input that knows its JSON Pointer.
struct Place<'a> {
    subject: &'a str,
    pointer: String,
    warnings: &'a mut Warnings,
}

impl<'a> Place<'a> {
    fn new(subject: &'a str, warnings: &'a mut Warnings) -> Self {
        Self { subject, pointer: String::new(), warnings }
    }

    fn input(&mut self, input: &mut Value) {
        // Null has always meant "no state" here, so nothing is lost.
        if input["state"].is_null() {
            take(input, "state");
        }
        self.drop_nulls(input, &["forwardedProps"]);
        self.drop_nulls_in_each(input, "tools", &["parameters"]);
        self.drop_nulls_in_each(input, "resume", &["payload"]);
        self.inside(input, "messages", Self::messages);
    }

    fn messages(&mut self, messages: &mut Value) {
        self.each(messages, |place, message| {
            place.inside(message, "content", Self::parts);
        });
    }

    fn parts(&mut self, parts: &mut Value) {
        let attachment = |part: &Value| format!("{}{}", part["type"], part["source"]);
        let is_binary = |part: &Value| part["type"] == "binary";
        let Some(list) = parts.as_array() else {
            return;
        };
        let mut modern = std::collections::HashSet::new();
        if list.iter().any(is_binary) {
            modern.extend(list.iter().map(attachment));
        }
        let mut keep = Vec::new();
        self.each(parts, |place, part| {
            if !is_binary(part) {
                if matches!(part["type"].as_str(), Some("image" | "audio" | "video" | "document")) {
                    place.drop_nulls(part, &["metadata"]);
                }
                return keep.push(true);
            }
            match media_part(part) {
                Some(media) => {
                    place.warn(None, "is a retired binary part, and was read as a media part");
                    *part = media;
                }
                None => place.warn(None, "is a retired binary part with no data or url to keep"),
            }
            keep.push(is_binary(part) || !modern.contains(&attachment(part)));
        });
        if let Some(list) = parts.as_array_mut() {
            let mut keep = keep.into_iter();
            list.retain(|_| keep.next() == Some(true));
        }
    }

    fn drop_nulls(&mut self, object: &mut Value, keys: &[&str]) {
        for key in keys {
            if object.get(key).is_some_and(Value::is_null) {
                take(object, key);
                self.warn(Some(key), "is null, which is retired and was read as absent");
            }
        }
    }

    fn drop_nulls_in_each(&mut self, object: &mut Value, list: &str, keys: &[&str]) {
        self.inside(object, list, |place, list| {
            place.each(list, |place, element| place.drop_nulls(element, keys));
        });
    }

    fn inside(&mut self, object: &mut Value, key: &str, visit: impl FnOnce(&mut Self, &mut Value)) {
        if let Some(member) = object.get_mut(key) {
            self.step(key, |place| visit(place, member));
        }
    }

    fn each(&mut self, list: &mut Value, mut visit: impl FnMut(&mut Self, &mut Value)) {
        for (index, element) in list.as_array_mut().into_iter().flatten().enumerate() {
            self.step(&index.to_string(), |place| visit(place, element));
        }
    }

    fn step(&mut self, token: &str, visit: impl FnOnce(&mut Self)) {
        let length = self.pointer.len();
        self.pointer.extend(["/", token]);
        visit(self);
        self.pointer.truncate(length);
    }

    fn warn(&mut self, key: Option<&str>, problem: &str) {
        let pointer = match key {
            Some(key) => format!("{}/{key}", self.pointer),
            None => self.pointer.clone(),
        };
        let (subject, advice) = (self.subject, "upgrade the sender to AG-UI 1.0");
        self.warnings.push(if pointer.is_empty() {
            Warning::new(Notice::RetiredShape, format!("{subject} {problem}; {advice}"))
        } else {
            let message = format!("{subject}: {pointer} {problem}; {advice}");
            Warning::new(Notice::RetiredShape, message).at(pointer)
        });
    }
}

fn media_part(binary: &Value) -> Option<Value> {
    let text = |key: &str| binary[key].as_str().filter(|text| !text.is_empty());
    let mime_type = binary["mimeType"].as_str()?;
    let (source, value) = ["data", "url"].into_iter().find_map(|key| Some((key, text(key)?)))?;
    let kind = match mime_type.split_once('/') {
        Some((kind @ ("image" | "audio" | "video"), _)) => kind,
        _ => "document",
    };
    let mut part = json!({
        "type": kind,
        "source": { "type": source, "value": value, "mimeType": mime_type },
    });
    if let Some(name) = text("filename") {
        part["metadata"] = json!({ "filename": name });
    }
    Some(part)
}

fn take(object: &mut Value, key: &str) -> Option<Value> {
    object.as_object_mut()?.remove(key)
}
