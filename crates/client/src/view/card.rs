//! A question made ready to draw.

use countersign_protocol::InterruptId;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Condition, Interrupt, InterruptKind, LineKind, Preview, SafeText, safe_json};

/// A question made ready to draw. Nothing on it is shortened, and no character on it is hidden.
/// Draw all of it, since the consent covers all of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Card {
    /// The id to decide it by.
    pub id: InterruptId,
    /// Who asks, and for what.
    pub kind: InterruptKind,
    /// The tool's name, or that the agent asks.
    pub title: SafeText,
    /// The server whose tool it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub server: Option<SafeText>,
    /// What the tool acts on, such as a folder or an account.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<SafeText>,
    /// Exactly what the tool would get. Absent if the question is about no call.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arguments: Option<Vec<CardArgument>>,
    /// What the tool says that the call would do, such as a diff.
    pub preview: Vec<CardLine>,
    /// The question itself.
    pub question: SafeText,
    /// The JSON Schema that an answer must fit. Its titles and descriptions are safe to draw; its
    /// keys and values are exact, as the answer needs them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub form: Option<Value>,
    /// A page that the person is asked to visit. Never open it unasked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<SafeText>,
    /// When it can no longer be answered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<SafeText>,
    /// Whether the agent acts on the answer, and not this client.
    pub remote: bool,
    /// The decisions that it takes.
    pub choices: Vec<Choice>,
    /// A condition to offer with "always", made from the call. There is none unless one is sound.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<Suggestion>,
}

/// The condition that a [`Card`] suggests for a grant.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Suggestion {
    /// To send back as the scope's condition.
    pub condition: Condition,
    /// All of it in words, to draw after "when": `path is under "notes", with any content`.
    pub text: SafeText,
}

/// One argument on a [`Card`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CardArgument {
    /// Its name, in quotes unless it is a plain word. Absent if the arguments are not an object,
    /// as an agent's own may not be.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Its value.
    pub value: ArgumentValue,
}

/// The value of a [`CardArgument`]. Draw each kind in its own way, so that `"5"` is not `5`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum ArgumentValue {
    /// A string with no line break.
    Text {
        /// The string.
        text: SafeText,
    },
    /// A string with line breaks.
    Lines {
        /// Its lines.
        lines: Vec<SafeText>,
        /// Whether a line break follows the last one.
        ends_with_break: bool,
    },
    /// Any other value.
    Json {
        /// Its JSON on one line, with hidden characters as escapes.
        json: String,
    },
}

/// One line of a [`Card`]'s preview.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CardLine {
    /// How to draw it.
    pub kind: LineKind,
    /// Its text.
    pub text: SafeText,
}

/// A kind of [`Decision`](crate::Decision) that a [`Card`] takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Choice {
    /// Let the call run once, or accept what a tool asks.
    Approve,
    /// Approve, and give a grant.
    Always,
    /// Let the call run with other arguments.
    Edit,
    /// Give an answer, or a manual tool's result.
    Answer,
    /// Say that a manual tool failed.
    Fail,
    /// Say no.
    Deny,
    /// Dismiss the question.
    Cancel,
}

impl Card {
    pub(super) fn of(question: &Interrupt) -> Self {
        let is_approval = question.kind == InterruptKind::ToolApproval;
        Self {
            id: question.id.clone(),
            kind: question.kind,
            title: SafeText::new(question.tool().unwrap_or("The agent asks")),
            server: question.server().map(SafeText::new),
            target: question.target().map(SafeText::new),
            arguments: question.arguments().map(arguments),
            preview: lines(question.preview()),
            question: SafeText::new(&question.message),
            form: question.response_schema().filter(|_| !is_approval).map(with_safe_labels),
            url: question.url().map(SafeText::new),
            expires_at: question.expires_at().map(SafeText::new),
            remote: question.remote,
            choices: choices(question),
            suggestion: question.suggestion().map(|condition| Suggestion {
                condition: condition.clone(),
                text: SafeText::new(&condition.to_string()),
            }),
        }
    }

    /// The card with an edit's arguments and [preview](crate::Tool::preview_of) in place of its own.
    /// Its question is a plain one, as the first may have named the old arguments.
    #[must_use]
    pub fn edited(self, edit: &Value, preview: Option<&Preview>) -> Self {
        let question = SafeText::new("Run it as edited?");
        let suggestion = self.suggestion.filter(|it| it.condition.check(edit).is_ok());
        Self {
            arguments: Some(arguments(edit)),
            preview: lines(preview),
            question,
            suggestion,
            ..self
        }
    }
}

fn arguments(arguments: &Value) -> Vec<CardArgument> {
    let json = |value: &Value| safe_json(&value.to_string());
    let Value::Object(members) = arguments else {
        let value = ArgumentValue::Json { json: json(arguments) };
        return vec![CardArgument { name: None, value }];
    };
    let argument = |(name, value): (&String, &Value)| {
        let is_word =
            !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let name = if is_word { name.clone() } else { json(&name.as_str().into()) };
        let value = match value {
            Value::String(text) if text.contains('\n') => ArgumentValue::Lines {
                lines: text.split_terminator('\n').map(SafeText::new).collect(),
                ends_with_break: text.ends_with('\n'),
            },
            Value::String(text) => ArgumentValue::Text { text: SafeText::new(text) },
            other => ArgumentValue::Json { json: json(other) },
        };
        CardArgument { name: Some(name), value }
    };
    members.iter().map(argument).collect()
}

fn lines(preview: Option<&Preview>) -> Vec<CardLine> {
    let lines = preview.into_iter().flat_map(Preview::lines);
    lines.map(|line| CardLine { kind: line.kind, text: SafeText::new(&line.text) }).collect()
}

fn with_safe_labels(schema: &Value) -> Value {
    let label = |text: &Value| text.as_str().map(|text| SafeText::new(text).as_str().into());
    let member = |(key, value): (&String, &Value)| {
        let safe = match (key.as_str(), value) {
            ("title" | "description", _) => label(value),
            ("enumNames", Value::Array(names)) => names.iter().map(label).collect(),
            ("const" | "default" | "enum", _) => Some(value.clone()),
            ("properties", Value::Object(fields)) => {
                Some(fields.iter().map(|(name, it)| (name, with_safe_labels(it))).collect())
            }
            _ => None,
        };
        (key.clone(), safe.unwrap_or_else(|| with_safe_labels(value)))
    };
    match schema {
        Value::Object(members) => members.iter().map(member).collect(),
        Value::Array(items) => items.iter().map(with_safe_labels).collect(),
        other => other.clone(),
    }
}

fn choices(question: &Interrupt) -> Vec<Choice> {
    use Choice::{Always, Answer, Approve, Cancel, Deny, Edit, Fail};
    let schema = question.response_schema();
    let needs_values = schema.is_some_and(|schema| schema["required"][0].is_string());
    let yes = match question.kind {
        InterruptKind::ToolApproval => {
            vec![(Approve, true), (Always, question.grantable), (Edit, question.takes_edits())]
        }
        InterruptKind::ToolResult => vec![(Answer, true), (Fail, !question.remote)],
        InterruptKind::Elicitation => vec![(Approve, !needs_values), (Answer, schema.is_some())],
        InterruptKind::Agent => vec![(Approve, question.yes_or_no), (Answer, true)],
    };
    let no = [(Deny, question.kind != InterruptKind::Agent || question.yes_or_no), (Cancel, true)];
    yes.into_iter().chain(no).filter_map(|(choice, is_open)| is_open.then_some(choice)).collect()
}
