//! A model's own chat template, rendered so that only the template can spell a control token.

use std::collections::BTreeSet;
use std::io;
use std::sync::Arc;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Kwargs, Serde};
use minijinja::{Environment, Error, ErrorKind};
use serde::Serialize;
use serde_json::ser::{Formatter, PrettyFormatter, Serializer};
use serde_json::{Value, json};

use super::engine::{Segment, Token, TokenKind, Vocabulary};
use super::order;

const NAME: &str = "chat";

/// Put into outside text wherever a control token could begin. The rendered prompt is split there,
/// and a control token is recognised only within one part. Unicode keeps this code point for a
/// program's own use, so no text loses by it.
const BREAK: char = '\u{FDD0}';

pub(super) struct ChatTemplate {
    environment: Environment<'static>,
    vocabulary: Arc<Vocabulary>,
    /// The characters that control tokens and markers begin with.
    openers: BTreeSet<char>,
}

impl ChatTemplate {
    /// Compiles `source` with the settings and extras that Python's `transformers` gives it.
    pub(super) fn new(source: &str, vocabulary: &Arc<Vocabulary>) -> Result<Self, Error> {
        let spelling = |token| String::from_utf8_lossy(vocabulary.bytes(token)).into_owned();
        let mut environment = Environment::new();
        environment
            .set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
        environment
            .set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
        environment.add_filter("tojson", tojson);
        environment.add_function("raise_exception", raise_exception);
        environment.add_function("strftime_now", strftime_now);
        environment.add_global("bos_token", vocabulary.bos().map(spelling).unwrap_or_default());
        environment.add_global("eos_token", spelling(vocabulary.eos()));
        environment.add_template_owned(NAME, without_training_tags(source))?;

        let openers = (0..vocabulary.size() as Token)
            .filter(|&token| vocabulary.kind(token) != TokenKind::Text)
            .filter_map(|token| spelling(token).chars().next())
            .collect();
        let template = Self { environment, vocabulary: Arc::clone(vocabulary), openers };
        template.text(vec![message("user", "Hello")], Vec::new())?;
        Ok(template)
    }

    /// The prompt for the assistant's next message, which is to begin with `opening`.
    pub(super) fn prompt(
        &self,
        messages: Vec<Value>,
        tools: Vec<Value>,
        opening: &str,
    ) -> Result<Vec<Token>, Error> {
        let render = |messages| self.text(messages, tools.clone());
        let text = render(messages.clone()).or_else(|refusal| {
            render(order::alternating(&messages, true))
                .or_else(|_| render(order::alternating(&messages, false)))
                .map_err(|_| refusal)
        })?;
        let parts = text.split(BREAK).map(Segment::Template);
        Ok(self.vocabulary.tokenize(&parts.chain([Segment::Plain(opening)]).collect::<Vec<_>>()))
    }

    /// The prompt before it is tokenised.
    pub(super) fn text(&self, messages: Vec<Value>, tools: Vec<Value>) -> Result<String, Error> {
        let mut variables = json!({ "messages": messages, "add_generation_prompt": true });
        variables["tools"] = if tools.is_empty() { Value::Null } else { tools.into() };
        self.environment.get_template(NAME)?.render(Serde(&self.defuse(variables)))
    }

    fn defuse(&self, value: Value) -> Value {
        match value {
            Value::String(text) => self.defuse_text(&text).into(),
            Value::Array(items) => items.into_iter().map(|item| self.defuse(item)).collect(),
            Value::Object(fields) => fields
                .into_iter()
                .map(|(key, value)| (self.defuse_text(&key), self.defuse(value)))
                .collect(),
            other => other,
        }
    }

    fn defuse_text(&self, text: &str) -> String {
        let mut defused = String::with_capacity(text.len());
        for character in text.chars() {
            defused.push(character);
            // A break within a word or a blank would hide roles and keys from the template.
            if self.openers.contains(&character)
                && !character.is_ascii_alphanumeric()
                && character != ' '
            {
                defused.push(BREAK);
            }
        }
        defused
    }
}

/// A message as templates expect it.
pub(super) fn message(role: &str, content: &str) -> Value {
    json!({ "role": role, "content": content })
}

/// JSON on one line with a space after `,` and `:`, as Python writes it and models have seen it.
pub(super) fn spaced_json(value: &impl Serialize) -> String {
    write_json(value, SpacedJson).expect("a JSON value has only string keys")
}

/// `generation` blocks only mark what a trainer scores, and are not Jinja.
fn without_training_tags(source: &str) -> String {
    let mut source = source.to_owned();
    for start in ["{% ", "{%- "] {
        for (tag, neutral) in [("generation ", "if true "), ("endgeneration ", "endif ")] {
            source = source.replace(&format!("{start}{tag}"), &format!("{start}{neutral}"));
        }
    }
    source
}

/// Unlike Jinja's own filter, this escapes nothing for HTML.
fn tojson(value: &minijinja::Value, options: Kwargs) -> Result<String, Error> {
    let written = match options.get::<Option<usize>>("indent")? {
        Some(width) => write_json(value, PrettyFormatter::with_indent(&b" ".repeat(width.min(16)))),
        None => write_json(value, SpacedJson),
    };
    written.map_err(|error| Error::new(ErrorKind::InvalidOperation, error.to_string()))
}

fn raise_exception(reason: String) -> Result<String, Error> {
    Err(Error::new(ErrorKind::InvalidOperation, reason))
}

fn strftime_now(format: &str) -> Result<String, Error> {
    jiff::fmt::strtime::format(format, jiff::Timestamp::now())
        .map_err(|error| Error::new(ErrorKind::InvalidOperation, error.to_string()))
}

fn write_json(value: &impl Serialize, formatter: impl Formatter) -> serde_json::Result<String> {
    let mut bytes = Vec::new();
    value.serialize(&mut Serializer::with_formatter(&mut bytes, formatter))?;
    Ok(String::from_utf8(bytes).expect("serde_json writes UTF-8"))
}

struct SpacedJson;

impl Formatter for SpacedJson {
    fn begin_array_value<W: io::Write + ?Sized>(
        &mut self,
        out: &mut W,
        first: bool,
    ) -> io::Result<()> {
        out.write_all(if first { b"" } else { b", " })
    }

    fn begin_object_key<W: io::Write + ?Sized>(
        &mut self,
        out: &mut W,
        first: bool,
    ) -> io::Result<()> {
        self.begin_array_value(out, first)
    }

    fn begin_object_value<W: io::Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }
}
