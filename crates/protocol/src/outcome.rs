//! How runs and subagents end.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::Value;

use crate::record::record;
use crate::shape::{Flaw, Reader, Shape, deserialize_by_shape};
use crate::{InterruptId, Object, SubagentRunId, ToolCallId};

/// How a run ended, when it did not fail.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "lowercase", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum RunOutcome {
    /// The agent did all that it could. It may have left calls for the consumer.
    Success {
        /// The calls that have no result yet. Absent does not mean that there are none.
        #[serde(skip_serializing_if = "Option::is_none")]
        pending_tool_call_ids: Option<Vec<ToolCallId>>,
    },
    /// The agent stopped to ask.
    Interrupt {
        /// Its questions, of which there is at least one.
        interrupts: Vec<Interrupt>,
    },
    /// The run was stopped on purpose.
    Cancelled,
}

deserialize_by_shape!(RunOutcome, SubagentOutcome);

impl Shape for RunOutcome {
    fn read(value: Value, reader: &mut Reader) -> Result<Self, Flaw> {
        let mut object = reader.object(value)?;
        let outcome = match reader.required::<String>(&mut object, "type")?.as_str() {
            "success" => Self::Success {
                pending_tool_call_ids: reader.optional(&mut object, "pendingToolCallIds")?,
            },
            "interrupt" => {
                let interrupts: Vec<_> = reader.required(&mut object, "interrupts")?;
                if interrupts.is_empty() {
                    return Err(reader.malformed("lists no interrupt; list one, or end in success"));
                }
                Self::Interrupt { interrupts }
            }
            "cancelled" => Self::Cancelled,
            other => return Err(Flaw::unknown(other)),
        };
        reader.strip(object);
        Ok(outcome)
    }
}

/// How a subagent's invocation ended, when it did not fail.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "lowercase", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum SubagentOutcome {
    /// It did its work.
    Success,
    /// It waits for outside input.
    Suspended {
        /// The interrupts that it raised.
        #[serde(skip_serializing_if = "Option::is_none")]
        interrupt_ids: Option<Vec<InterruptId>>,
    },
}

impl Shape for SubagentOutcome {
    fn read(value: Value, reader: &mut Reader) -> Result<Self, Flaw> {
        let mut object = reader.object(value)?;
        let outcome = match reader.required::<String>(&mut object, "type")?.as_str() {
            "success" => Self::Success,
            "suspended" => {
                Self::Suspended { interrupt_ids: reader.optional(&mut object, "interruptIds")? }
            }
            other => return Err(Flaw::unknown(other)),
        };
        reader.strip(object);
        Ok(outcome)
    }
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

impl TokenUsage {
    /// Sums reports by provider and model. A count that one of them lacks is unknown, and so is
    /// its sum.
    pub fn totals<'a>(reports: impl IntoIterator<Item = &'a Self>) -> Vec<Self> {
        let mut totals: Vec<Self> = Vec::new();
        let mut places = HashMap::new();
        for usage in reports {
            let at = *places.entry((&usage.provider, &usage.model)).or_insert(totals.len());
            let mut usage = usage.clone();
            let Some(total) = totals.get_mut(at) else {
                totals.push(usage);
                continue;
            };
            for (sum, count) in total.counts_mut().into_iter().zip(usage.counts_mut()) {
                *sum = sum.zip(*count).map(|(sum, count)| sum.saturating_add(count));
            }
        }
        totals
    }

    pub(crate) fn counts_mut(&mut self) -> [&mut Option<u64>; 6] {
        [
            &mut self.input_tokens,
            &mut self.output_tokens,
            &mut self.total_tokens,
            &mut self.reasoning_tokens,
            &mut self.cached_input_tokens,
            &mut self.cache_write_input_tokens,
        ]
    }
}
