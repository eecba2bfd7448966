//! What was dropped, stripped or skipped while the run went on.

use std::collections::HashMap;
use std::fmt;

use serde::{Deserialize, Serialize};

/// Something that a developer should know about. The run goes on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub struct Warning {
    #[serde(rename = "code")]
    notice: Notice,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pointer: Option<String>,
    message: String,
}

impl Warning {
    pub(crate) fn new(notice: Notice, message: impl Into<String>) -> Self {
        Self { notice, pointer: None, message: message.into() }
    }

    pub(crate) fn at(mut self, pointer: impl Into<String>) -> Self {
        self.pointer = Some(pointer.into());
        self
    }

    /// A stable name for the kind of warning, such as `unknown-event`.
    pub fn code(&self) -> &'static str {
        match self.notice {
            Notice::UnknownEvent => "unknown-event",
            Notice::UnknownProperty => "unknown-property",
            Notice::UnknownMember => "unknown-member",
            Notice::RetiredShape => "retired-shape",
            Notice::Sentinel => "end-sentinel",
            Notice::SplitCharacter => "split-character",
            Notice::RoundedNumber => "rounded-number",
            Notice::NewerVersion => "newer-version",
            Notice::UnreadableVersion => "unreadable-version",
            Notice::LossyDowngrade => "lossy-downgrade",
            Notice::DialectRepair => "dialect-repair",
            Notice::RunMismatch => "run-mismatch",
            Notice::EmptyId => "empty-id",
            Notice::ReusedId => "reused-id",
            Notice::NotUtf8 => "not-utf8",
            Notice::PatchFailed => "patch-failed",
            Notice::MissingTarget => "missing-target",
            Notice::WrongTarget => "wrong-target",
        }
    }

    /// The JSON Pointer to the place in the event or input, if the warning is about one place.
    pub fn pointer(&self) -> Option<&str> {
        self.pointer.as_deref()
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message.fmt(f)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schemars", schemars(inline))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Notice {
    UnknownEvent,
    UnknownProperty,
    UnknownMember,
    RetiredShape,
    #[serde(rename = "end-sentinel")]
    Sentinel,
    SplitCharacter,
    RoundedNumber,
    NewerVersion,
    UnreadableVersion,
    LossyDowngrade,
    DialectRepair,
    RunMismatch,
    EmptyId,
    ReusedId,
    NotUtf8,
    PatchFailed,
    MissingTarget,
    WrongTarget,
}

/// The warnings of one stream or input: each text once, and a bounded number for each code.
#[derive(Debug, Default)]
pub(crate) struct Warnings {
    pending: Vec<Warning>,
    given: HashMap<Notice, Vec<String>>,
}

impl Warnings {
    pub(crate) const PER_CODE: usize = 20;

    pub(crate) fn push(&mut self, mut warning: Warning) {
        let given = self.given.entry(warning.notice).or_default();
        if given.len() == Self::PER_CODE || given.contains(&warning.message) {
            return;
        }
        given.push(warning.message.clone());
        if given.len() == Self::PER_CODE {
            warning.message += " (later warnings of this kind are left out)";
        }
        self.pending.push(warning);
    }

    pub(crate) fn extend(&mut self, warnings: impl IntoIterator<Item = Warning>) {
        warnings.into_iter().for_each(|warning| self.push(warning));
    }

    pub(crate) fn take(&mut self) -> Vec<Warning> {
        std::mem::take(&mut self.pending)
    }
}
