//! Answers to a thread's questions.

use serde::Deserialize;
use serde_json::Value;

/// The answer to an [`Interrupt`](crate::Interrupt). One that does not fit the interrupt's
/// [kind](crate::InterruptKind) is refused, and the question stays open.
#[derive(Debug, Clone, PartialEq)]
pub struct Decision(pub(crate) Choice);

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Choice {
    Approve,
    Edit(Value),
    EditJson(String),
    Deny(String),
    Cancel,
    Answer(Value),
    Fail(String),
}

impl Decision {
    /// Lets the call run once, as it was shown.
    pub fn approve() -> Self {
        Self(Choice::Approve)
    }

    /// Lets the call run once, with these arguments in place of all the model's. They are
    /// validated like the model's own, and the model is told of the change.
    pub fn edit(arguments: Value) -> Self {
        Self(Choice::Edit(arguments))
    }

    /// Like [`edit`](Self::edit), from JSON that a person typed. Text that cannot be carried
    /// exactly, such as a repeated key, is refused.
    pub fn edit_json(arguments: impl Into<String>) -> Self {
        Self(Choice::EditJson(arguments.into()))
    }

    /// Declines the call. The model gets the reason word for word, unless it is blank.
    pub fn deny(reason: impl Into<String>) -> Self {
        Self(Choice::Deny(reason.into()))
    }

    /// Dismisses the question without answering it. The rest of the turn goes on.
    pub fn cancel() -> Self {
        Self(Choice::Cancel)
    }

    /// Gives a manual tool's result, or the answer to an agent's question.
    ///
    /// An approval takes exactly `{"approved": true}`, perhaps with `"editedArgs"`, or
    /// `{"approved": false}`, perhaps with a `"reason"`.
    pub fn answer(value: impl Into<Value>) -> Self {
        Self(Choice::Answer(value.into()))
    }

    /// Says that a manual tool failed.
    pub fn fail(message: impl Into<String>) -> Self {
        Self(Choice::Fail(message.into()))
    }
}

impl Choice {
    /// Reads an answer to an approval. Anything unclear approves nothing.
    pub(crate) fn from_answer(answer: Value) -> Option<Self> {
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
        let Answer {
            approved,
            edited_args,
            reason,
        } = serde_json::from_value(answer).ok()?;
        match (approved, edited_args, reason) {
            (true, None, None) => Some(Self::Approve),
            (true, Some(arguments), None) => Some(Self::Edit(arguments)),
            (false, None, reason) => Some(Self::Deny(reason.unwrap_or_default())),
            _ => None,
        }
    }
}
