//! How runs and subagents end.

use serde::{Deserialize, Deserializer, Serialize, de::Error};

use crate::record::{not_null, record};
use crate::{InterruptId, Object, SubagentRunId, ToolCallId};

/// How a run ended, when it did not fail.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum RunOutcome {
    /// The agent did all that it could. It may have left calls for the consumer.
    Success {
        /// The calls that have no result yet. Absent does not mean that there are none.
        #[serde(default, deserialize_with = "not_null", skip_serializing_if = "Option::is_none")]
        pending_tool_call_ids: Option<Vec<ToolCallId>>,
    },
    /// The agent stopped to ask.
    Interrupt {
        /// Its questions, of which there is at least one.
        #[serde(deserialize_with = "at_least_one")]
        interrupts: Vec<Interrupt>,
    },
    /// The run was stopped on purpose.
    Cancelled,
}

fn at_least_one<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Interrupt>, D::Error> {
    let interrupts = Vec::deserialize(deserializer)?;
    if interrupts.is_empty() {
        return Err(D::Error::invalid_length(0, &"at least one interrupt"));
    }
    Ok(interrupts)
}

/// How a subagent's invocation ended, when it did not fail.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum SubagentOutcome {
    /// It did its work.
    Success,
    /// It waits for outside input.
    Suspended {
        /// The interrupts that it raised.
        #[serde(default, deserialize_with = "not_null", skip_serializing_if = "Option::is_none")]
        interrupt_ids: Option<Vec<InterruptId>>,
    },
}

record! {
    /// A question with which an agent ended its run.
    Interrupt {
        /// Unique in the run.
        id: InterruptId,
        /// Why the agent asks, in its own vocabulary.
        reason: String,
    }
    optional {
        /// The question, for a person.
        message: String,
        /// The call that it is about.
        tool_call_id: ToolCallId,
        /// The JSON Schema of the answer.
        response_schema: Object,
        /// When it can no longer be answered; by convention in ISO 8601.
        expires_at: String,
        /// The subagent that asks.
        subagent_run_id: SubagentRunId,
        /// Free-form details.
        metadata: Object,
    }
}

record! {
    /// The tokens that one model used in a run. An absent count is unknown, not zero.
    TokenUsage {}
    optional {
        /// Who serves the model.
        provider: String,
        /// The model.
        model: String,
        /// All prompt tokens, cached ones included.
        input_tokens: u64,
        /// All generated tokens, reasoning included.
        output_tokens: u64,
        /// Input plus output.
        total_tokens: u64,
        /// The part of the output that was reasoning.
        reasoning_tokens: u64,
        /// The part of the input that came from a cache.
        cached_input_tokens: u64,
        /// The part of the input that was written to a cache.
        cache_write_input_tokens: u64,
    }
}
