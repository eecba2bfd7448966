//! A model's own chat template, rendered so that only the template can spell a control token.

mod jinja;
mod python;
mod quirks;

use std::collections::BTreeSet;
use std::sync::Arc;

use minijinja::value::Serde;
use minijinja::{Error, ErrorKind};
use serde_json::{Value, json};

use super::engine::{Segment, Token, TokenKind, Vocabulary};
use super::order;
use quirks::{Quirks, SystemPlace};

pub(super) use jinja::Jinja;

/// Put into outside text wherever a control token could begin. The rendered prompt is split there,
/// and a control token is recognised only within one part. Unicode keeps this code point for a
/// program's own use, so no text loses by it.
const BREAK: char = '\u{FDD0}';

/// SmolLM3's template takes these for commands after a `/` in the system text, even within a path.
const COMMANDS: [&str; 3] = ["think", "no_think", "system_override"];

pub(super) struct ChatTemplate {
    jinja: Jinja,
    vocabulary: Arc<Vocabulary>,
    /// The spellings of the control tokens and markers.
    reserved: Vec<String>,
    /// The characters that they begin with.
    openers: BTreeSet<char>,
    quirks: Quirks,
}

/// What a prompt is made from. Text that came through [`ChatTemplate::chat`] cannot spell a control
/// token. Text that is added later can, so it must be our own.
#[derive(Clone)]
pub(super) struct Chat {
    pub(super) messages: Vec<Value>,
    pub(super) tools: Vec<Value>,
    pub(super) thinking: bool,
    /// Whether the reply must be plain text, with no header of the model's choice before it.
    pub(super) is_plain: bool,
}

impl ChatTemplate {
    /// Compiles `source`, and finds out what it would leave out of a prompt.
    pub(super) fn new(source: &str, vocabulary: &Arc<Vocabulary>) -> Result<Self, Error> {
        let spelling = |token| String::from_utf8_lossy(vocabulary.bytes(token)).into_owned();
        let bos = vocabulary.bos().map(spelling).unwrap_or_default();
        let jinja = Jinja::new(source, &bos, &spelling(vocabulary.eos()))?;
        let reserved: Vec<_> = (0..vocabulary.size() as Token)
            .filter(|&token| vocabulary.kind(token) != TokenKind::Text)
            .map(spelling)
            .collect();
        let openers = reserved.iter().filter_map(|it| it.chars().next()).collect();
        let vocabulary = Arc::clone(vocabulary);
        let mut template = Self { jinja, vocabulary, reserved, openers, quirks: Quirks::default() };
        template.quirks = Quirks::of(&mut template)?;
        Ok(template)
    }

    /// A chat of anyone's text, with thinking off.
    pub(super) fn chat(&self, messages: Vec<Value>, tools: Vec<Value>) -> Chat {
        let messages = messages.into_iter().map(|it| defuse(it, &|text| self.defuse_text(text)));
        let tools = tools.into_iter().map(|it| defuse(it, &|text| self.defuse_tag(text)));
        let (messages, tools) = (messages.collect(), tools.collect());
        Chat { messages, tools, thinking: false, is_plain: false }
    }

    /// The prompt for the assistant's next message, which is to begin with `opening`.
    pub(super) fn prompt(&self, chat: Chat, opening: &str) -> Result<Vec<Token>, Error> {
        let text = self.quirks.mend(self.in_any_order(&chat)?, &chat);
        let parts = text.split(BREAK).map(Segment::Template);
        Ok(self.vocabulary.tokenize(&parts.chain([Segment::Plain(opening)]).collect::<Vec<_>>()))
    }

    /// What the template makes of `chat` as it is.
    pub(super) fn text(&self, chat: &Chat) -> Result<String, Error> {
        let mut variables = json!({
            "messages": chat.messages,
            "add_generation_prompt": true,
            "enable_thinking": chat.thinking,
            "thinking": chat.thinking,
            "tools": self.quirks.no_tools,
        });
        if !chat.tools.is_empty() {
            variables["tools"] = chat.tools.as_slice().into();
            // The only name that SmolLM3's first template knows.
            variables["xml_tools"] = chat.tools.as_slice().into();
        }
        for message in variables["messages"].as_array_mut().into_iter().flatten() {
            let is_missing =
                message["role"] == "assistant" && message["reasoning_content"].is_null();
            if is_missing && self.quirks.needs_reasoning {
                message["reasoning_content"] = "".into();
            }
        }
        self.jinja.render(&variables)
    }

    /// Renders `chat` in the first order that the template takes, of those that it would show whole.
    fn in_any_order(&self, chat: &Chat) -> Result<String, Error> {
        let place = self.quirks.system;
        let mut places = chat.messages.iter().enumerate().filter(|(_, it)| it["role"] == "system");
        let as_given = places.all(|(at, _)| place.allows(at));
        let orders = [
            as_given.then(|| chat.messages.clone()),
            (place != SystemPlace::Nowhere).then(|| order::alternating(&chat.messages, true)),
            Some(order::alternating(&chat.messages, false)),
        ];
        let mut refusal = None;
        for messages in orders.into_iter().flatten() {
            match self.text(&Chat { messages, tools: chat.tools.clone(), ..*chat }) {
                Ok(text) => return Ok(text),
                Err(error) => refusal = refusal.or(Some(error)),
            }
        }
        Err(refusal.expect("the last order is always tried"))
    }

    /// Some templates put a schema's words between angle brackets.
    fn defuse_tag(&self, text: &str) -> String {
        let tag = format!("<{text}>");
        match self.reserved.iter().any(|it| it.len() > 2 && tag.starts_with(it)) {
            true => format!("{BREAK}{}", self.defuse_text(text)),
            false => self.defuse_text(text),
        }
    }

    fn defuse_text(&self, text: &str) -> String {
        let mut defused = String::with_capacity(text.len());
        for (at, character) in text.char_indices() {
            defused.push(character);
            // A break within a word or a blank would hide roles and keys from the template.
            let may_open = self.openers.contains(&character)
                && !character.is_ascii_alphanumeric()
                && character != ' ';
            if may_open
                || character == '/' && COMMANDS.iter().any(|it| text[at + 1..].starts_with(it))
            {
                defused.push(BREAK);
            }
        }
        defused
    }
}

fn defuse(value: Value, text: &dyn Fn(&str) -> String) -> Value {
    match value {
        Value::String(string) => text(&string).into(),
        Value::Array(items) => items.into_iter().map(|item| defuse(item, text)).collect(),
        Value::Object(fields) => {
            fields.into_iter().map(|(key, value)| (text(&key), defuse(value, text))).collect()
        }
        other => other,
    }
}

/// A message as templates expect it.
pub(super) fn message(role: &str, content: &str) -> Value {
    json!({ "role": role, "content": content })
}

/// JSON on one line with a space after `,` and `:`, as Python writes it and models have seen it.
pub(super) fn spaced_json(value: &Value) -> String {
    let written = python::Json::default().write(&Serde(value).into());
    written.expect("a JSON value can be written as JSON")
}

fn refusal(reason: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidOperation, reason.into())
}
