//! What a consumer sends to start a run.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{InterruptId, Message, Object, RunId, ThreadId, record::record};

record! {
    /// The request for one run.
    RunAgentInput {
        /// The conversation.
        thread_id: ThreadId,
        /// The run that is asked for. The producer echoes it.
        run_id: RunId,
        /// The whole history, in order.
        messages: Vec<Message>,
    }
    optional {
        /// The version that the consumer speaks.
        protocol_version: String,
        /// The run that launched this one.
        parent_run_id: RunId,
        /// The shared state. Absent means `{}`.
        state: Value,
        /// The tools that the consumer can run.
        tools: Vec<ToolDefinition>,
        /// Facts for the model.
        context: Vec<Context>,
        /// Data for the producer, to which the protocol gives no meaning.
        forwarded_props: Value,
        /// One answer for each interrupt of the previous run.
        resume: Vec<ResumeEntry>,
    }
}

record! {
    /// A tool, as it is described to a model.
    ToolDefinition {
        /// What the model calls it by.
        name: String,
        /// What it does.
        description: String,
    }
    optional {
        /// The JSON Schema of its arguments.
        parameters: Value,
        /// Free-form details.
        metadata: Object,
    }
}

record! {
    /// A fact for the model.
    Context {
        /// What the value is.
        description: String,
        /// The value.
        value: String,
    }
}

record! {
    /// The answer to an agent's [`Interrupt`](crate::Interrupt).
    ResumeEntry {
        /// The interrupt that this answers.
        interrupt_id: InterruptId,
        /// Whether it was answered or abandoned.
        status: ResumeStatus,
    }
    optional {
        /// The answer.
        payload: Value,
        /// Details about the answer.
        metadata: Object,
    }
}

/// How an interrupt was closed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ResumeStatus {
    /// It was answered.
    Resolved,
    /// It was abandoned.
    Cancelled,
}
