//! Answers to a thread's questions.

use countersign_protocol::{InterruptId, compact};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::strict::from_object;
use crate::calls::gate::parse_exactly;
use crate::{Preview, Scope};

/// The answer to an [`Interrupt`](crate::Interrupt). One that does not fit the interrupt's
/// [kind](crate::InterruptKind) is refused, and the question stays open.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("unevaluatedProperties" = false))]
pub struct Decision {
    #[serde(flatten, deserialize_with = "from_object")]
    pub(crate) kind: DecisionKind,
    /// Also give a grant.
    #[serde(default, deserialize_with = "from_object", skip_serializing_if = "Option::is_none")]
    pub(crate) always: Option<Scope>,
    /// The digest of the preview that was shown for an edit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) previewed: Option<String>,
}

/// A decision with the question that it is for, as one of
/// [several](crate::ChatClient::submit_all).
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Submission {
    /// The id of its card.
    pub id: InterruptId,
    /// The decision.
    pub decision: Decision,
}

impl<I: Into<InterruptId>> From<(I, Decision)> for Submission {
    fn from((id, decision): (I, Decision)) -> Self {
        Self { id: id.into(), decision }
    }
}

/// A stray key is refused, so that `approve` with `arguments` cannot pass for an edit.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) enum DecisionKind {
    Approve {},
    Edit {
        arguments: Value,
    },
    EditJson {
        text: String,
    },
    Deny {
        #[serde(default)]
        reason: String,
    },
    Cancel {},
    Answer {
        value: Value,
    },
    AnswerJson {
        text: String,
    },
    Fail {
        message: String,
    },
}

impl Decision {
    pub(crate) const ALWAYS_NEEDS_APPROVAL: &str =
        "\"always\" goes only with approving a local call";

    /// Lets the call run once, as it was shown.
    pub fn approve() -> Self {
        Self::of(DecisionKind::Approve {})
    }

    /// Lets the call run once, with these arguments in place of all the model's. They are
    /// validated like the model's own, and the model is told of the change.
    pub fn edit(arguments: Value) -> Self {
        Self::of(DecisionKind::Edit { arguments })
    }

    /// Like [`edit`](Self::edit), from JSON that a person typed. Text that cannot be carried
    /// exactly, such as a repeated key, is refused.
    pub fn edit_json(arguments: impl Into<String>) -> Self {
        Self::of(DecisionKind::EditJson { text: arguments.into() })
    }

    /// Declines the call. The model gets the reason word for word, unless it is blank. Given the
    /// id of an approval whose call has not started, it withdraws that approval.
    pub fn deny(reason: impl Into<String>) -> Self {
        Self::of(DecisionKind::Deny { reason: reason.into() })
    }

    /// Dismisses the question without answering it. The rest of the turn goes on.
    pub fn cancel() -> Self {
        Self::of(DecisionKind::Cancel {})
    }

    /// Gives a manual tool's result, or the answer to a tool's or an agent's question.
    ///
    /// The approval of a local call takes exactly `{"approved": true}`, perhaps with
    /// `"editedArgs"`, or `{"approved": false}`, perhaps with a `"reason"`. That of an agent's own
    /// call takes any yes or no that fits the agent's schema, and sends it as it is.
    pub fn answer(value: impl Into<Value>) -> Self {
        Self::of(DecisionKind::Answer { value: value.into() })
    }

    /// Like [`answer`](Self::answer), from JSON that a person typed. Text that cannot be carried
    /// exactly is refused.
    pub fn answer_json(value: impl Into<String>) -> Self {
        Self::of(DecisionKind::AnswerJson { text: value.into() })
    }

    /// Says that a manual tool failed.
    pub fn fail(message: impl Into<String>) -> Self {
        Self::of(DecisionKind::Fail { message: message.into() })
    }

    /// Makes an approval or an edit also give a [`Grant`](crate::Grant), so that later calls do not
    /// ask. It also settles the open questions that it covers. It is refused unless the question
    /// [is grantable](crate::Interrupt::is_grantable).
    #[must_use]
    pub fn always(self, scope: Scope) -> Self {
        Self { always: Some(scope), ..self }
    }

    /// Says that the person saw this [preview](crate::Tool::preview_of) of their edit. Without it,
    /// an edit whose preview differs from the question's is asked about again.
    #[must_use]
    pub fn previewed(self, preview: &Preview) -> Self {
        Self { previewed: Some(preview.sealed_digest()), ..self }
    }

    fn of(kind: DecisionKind) -> Self {
        Self { kind, always: None, previewed: None }
    }
}

impl DecisionKind {
    /// Turns an answer that was typed into its value.
    pub(crate) fn parsed(self) -> Result<Self, String> {
        let Self::AnswerJson { text } = self else { return Ok(self) };
        let answer = parse_exactly(&text).map(|value| Self::Answer { value });
        answer.map_err(|problem| format!("the answer cannot be used: {problem}"))
    }

    /// What it means to an approval: `Approve`, `Edit`, `Deny` or `Cancel`.
    pub(crate) fn for_approval(self) -> Result<Self, String> {
        match self.parsed()? {
            Self::EditJson { text } => parse_exactly(&text)
                .map(|arguments| Self::Edit { arguments })
                .map_err(|problem| format!("the edit cannot be used: {problem}")),
            Self::Answer { value } => Self::from_answer(value).ok_or_else(|| {
                r#"an approval takes {"approved": true} or {"approved": false}"#.into()
            }),
            Self::Fail { .. } => Err("an approval takes approve, edit, deny or cancel".into()),
            plain => Ok(plain),
        }
    }

    /// The `Deny` or `Cancel` that it amounts to, if it says no.
    pub(crate) fn refusal(&self) -> Option<Self> {
        let kind = self.clone().for_approval().ok();
        kind.filter(|kind| matches!(kind, Self::Deny { .. } | Self::Cancel {}))
    }

    /// Anything unclear approves nothing.
    fn from_answer(answer: Value) -> Option<Self> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        struct Answer {
            approved: bool,
            edited_args: Option<Value>,
            reason: Option<String>,
        }
        // Serde would also take an array of the fields, and null for an absent one.
        if answer.as_object()?.values().any(Value::is_null) {
            return None;
        }
        let Answer { approved, edited_args, reason } = compact::from_value(answer).ok()?;
        match (approved, edited_args, reason) {
            (true, None, None) => Some(Self::Approve {}),
            (true, Some(arguments), None) => Some(Self::Edit { arguments }),
            (false, None, reason) => Some(Self::Deny { reason: reason.unwrap_or_default() }),
            _ => None,
        }
    }
}
