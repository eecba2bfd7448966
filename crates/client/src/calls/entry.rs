//! The records of a call's life. Users store these, so their JSON can be added to and never changed.

use std::ops::Not;
use std::sync::Arc;

use countersign_protocol::{InterruptId, MessageId, ToolCallId};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::gate::{Consent, Fingerprint};
use crate::{CallResult, Condition, Grant, Inquiry, Judgement, Outcome, Preview, Reply};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum CallEntry {
    Proposed(Proposed),
    /// What the policy made of the call. The record that follows says with what effect.
    Judged {
        call: usize,
        /// The tool's qualified name.
        tool: String,
        target: Option<String>,
        judgement: Judgement,
    },
    /// The latest call had already been denied in this turn.
    Repeated,
    /// The call is to be asked about, under this id, once its tool has given a preview.
    Previewing {
        call: usize,
        id: InterruptId,
        doubt: Option<Doubt>,
    },
    /// The call waits for a person.
    Asked {
        call: usize,
        question: Question,
        arguments: Arc<Value>,
        fingerprint: Fingerprint,
    },
    /// A person closed a question. The record that follows says with what effect.
    Decided {
        id: InterruptId,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        person: Option<String>,
        /// The id of the grant that came with it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        grant: Option<String>,
        /// That grant, so that a crash before it is saved among the grants cannot lose it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        given: Option<Box<Grant>>,
        /// It was made without the lease, for the holder to act on.
        #[serde(default, skip_serializing_if = "Not::not")]
        relayed: bool,
        /// They sent a message or stopped the turn, and gave no answer.
        #[serde(default, skip_serializing_if = "Not::not")]
        implied: bool,
    },
    /// Nobody answered in time. The record that follows says with what effect.
    Lapsed {
        id: InterruptId,
    },
    /// Someone without the lease saw the clock at this time, in Unix milliseconds. The open
    /// questions that were due by then have expired, whatever the clock says later.
    Overdue {
        by: u64,
    },
    /// The call may run, with other arguments if a person edited them.
    Allowed {
        call: usize,
        consent: Consent,
        edited: Option<Arc<Value>>,
    },
    Started {
        call: usize,
    },
    /// The call waits for the application to supply its result.
    Delegated {
        call: usize,
        question: Question,
    },
    /// The tool returned for now, and goes on once its questions have replies.
    Paused {
        call: usize,
        state: Value,
    },
    /// A tool that is running or paused asks the person something.
    Inquired {
        call: usize,
        question: Question,
        inquiry: Inquiry,
    },
    Replied {
        call: usize,
        id: InterruptId,
        reply: Reply,
    },
    Ended {
        call: usize,
        result: CallResult,
    },
    /// Format 1's `Ended`, with the result as the model was told it.
    Answered {
        call: usize,
        outcome: Outcome,
        content: String,
    },
}

impl CallEntry {
    /// The names of the variants in JSON.
    pub(crate) const KINDS: &[&str] = &[
        "proposed",
        "judged",
        "repeated",
        "previewing",
        "asked",
        "decided",
        "lapsed",
        "overdue",
        "allowed",
        "started",
        "delegated",
        "paused",
        "inquired",
        "replied",
        "ended",
        "answered",
    ];
}

/// A call as the agent made it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Proposed {
    pub(crate) id: ToolCallId,
    /// The assistant message that holds it.
    pub(crate) holder: MessageId,
    pub(crate) tool: String,
    /// The arguments as the model wrote them.
    pub(crate) text: String,
    /// The arguments as the tool would get them, if they are valid.
    pub(crate) arguments: Option<Arc<Value>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Question {
    pub(crate) id: InterruptId,
    pub(crate) message: String,
    /// In Unix milliseconds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) expires: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) server: Option<String>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(crate) grantable: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) suggestion: Option<Condition>,
    /// No grant settles a question that has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) doubt: Option<Doubt>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) preview: Option<Arc<Preview>>,
    /// The part of the message that the tool worded, if any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) wording: Option<Fingerprint>,
}

/// Why a person is asked, whatever the policy says.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Doubt {
    /// The agent asks approval too, and one question serves both.
    AgentAsksApproval,
    AgentAsks,
    NotListed,
    MayHaveRun,
    ToolChanged,
    PreviewChanged,
}
