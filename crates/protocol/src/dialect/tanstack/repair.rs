//! Makes one valid run of a `chat()` stream.
//!
//! `chat()` passes on `RUN_STARTED` and `RUN_FINISHED` as its model gives them. So a tool that runs
//! on a resume reports before the run starts, and each call to the model finishes the run again.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::warning::{Notice, Warnings};
use crate::{TokenUsage, Warning};

const CLIENT_TOOL: &str = "tanstack:client_tool_execution";

#[derive(Debug, Default)]
pub(crate) struct Repair {
    started: bool,
    /// What came before `RUN_STARTED`.
    early: Vec<Value>,
    /// A `RUN_FINISHED` that may turn out not to be the last.
    finish: Option<Value>,
    /// The usage of those that were not.
    usage: Vec<Value>,
    calls: HashSet<String>,
}

impl Repair {
    /// Pushes to `out` what stands for `event`, which may be held back instead.
    pub(crate) fn push(&mut self, mut event: Value, out: &mut Vec<Value>, warnings: &mut Warnings) {
        match event["type"].as_str().unwrap_or_default() {
            "RUN_STARTED" => {
                self.release_finish(out);
                self.start(event, out);
            }
            "RUN_FINISHED" => {
                self.start_late(&event, out, warnings);
                self.discard_finish();
                if event["outcome"].is_null() {
                    self.finish = Some(event);
                } else {
                    self.hand_over_client_tools(&mut event);
                    self.end(event, out);
                }
            }
            "RUN_ERROR" => {
                if !self.early.is_empty() {
                    self.start_late(&event["metadata"]["tanstack"], out, warnings);
                }
                self.discard_finish();
                self.end(event, out);
            }
            // Tools report between two calls to the model, and also after the last.
            "TOOL_CALL_RESULT" | "CUSTOM" => {
                give_result_its_own_id(&mut event);
                if self.started { out } else { &mut self.early }.push(event);
            }
            kind => {
                if matches!(kind, "TOOL_CALL_START" | "TOOL_CALL_CHUNK") {
                    self.calls.extend(event["toolCallId"].as_str().map(str::to_owned));
                }
                self.discard_finish();
                if self.started || self.early.is_empty() { out } else { &mut self.early }
                    .push(event);
            }
        }
    }

    /// Pushes to `out` whatever was held back, since the stream has ended.
    pub(crate) fn finish(&mut self, out: &mut Vec<Value>, warnings: &mut Warnings) {
        self.drop_early(warnings);
        self.release_finish(out);
    }

    fn start(&mut self, event: Value, out: &mut Vec<Value>) {
        self.started = true;
        self.calls.clear();
        out.push(event);
        out.append(&mut self.early);
    }

    /// A run that ends before its model is called was never started. `ids` may name it.
    fn start_late(&mut self, ids: &Value, out: &mut Vec<Value>, warnings: &mut Warnings) {
        match (&ids["threadId"], &ids["runId"]) {
            _ if self.started => {}
            (thread @ Value::String(_), run @ Value::String(_)) => {
                self.start(json!({ "type": "RUN_STARTED", "threadId": thread, "runId": run }), out);
            }
            _ => self.drop_early(warnings),
        }
    }

    fn drop_early(&mut self, warnings: &mut Warnings) {
        if !std::mem::take(&mut self.early).is_empty() {
            let message = "dropped what the agent's tools reported, since their run never started; \
                           they may have had their effect";
            warnings.push(Warning::new(Notice::DialectRepair, message));
        }
    }

    fn release_finish(&mut self, out: &mut Vec<Value>) {
        if let Some(event) = self.finish.take() {
            self.end(event, out);
        }
    }

    fn discard_finish(&mut self) {
        if let Some(Value::Array(usage)) = self.finish.take().map(|mut event| event["usage"].take())
        {
            usage.into_iter().for_each(|entry| add_usage(&mut self.usage, entry));
        }
    }

    fn end(&mut self, mut event: Value, out: &mut Vec<Value>) {
        let mut total = std::mem::take(&mut self.usage);
        if !total.is_empty() {
            match &mut event["usage"] {
                Value::Array(own) => {
                    own.drain(..).for_each(|entry| add_usage(&mut total, entry));
                    *own = total;
                }
                absent @ Value::Null => *absent = total.into(),
                _malformed => {}
            }
        }
        out.push(event);
    }

    /// `chat()` asks for a client's tool with an interrupt, but also takes a plain tool message. A
    /// call from an earlier run cannot be pending in this one, so its interrupt stays.
    fn hand_over_client_tools(&self, event: &mut Value) {
        let Some(Value::Array(interrupts)) = event.pointer_mut("/outcome/interrupts") else {
            return;
        };
        let raised = interrupts.len();
        interrupts.retain(|interrupt| {
            let call = interrupt["toolCallId"].as_str();
            interrupt["reason"] != CLIENT_TOOL || call.is_none_or(|call| !self.calls.contains(call))
        });
        if interrupts.is_empty() && raised > 0 {
            event["outcome"] = json!({ "type": "success" });
        }
    }
}

/// Every result comes with the id of the assistant message that made the call.
fn give_result_its_own_id(event: &mut Value) {
    if let (Some(message), Some(call)) = (event["messageId"].as_str(), event["toolCallId"].as_str())
    {
        event["messageId"] = format!("{message}-{call}").into();
    }
}

/// A run has one entry for each model. A count that either side lacks is unknown in the sum.
fn add_usage(total: &mut Vec<Value>, entry: Value) {
    // A malformed entry is kept as it is, for the next stage to refuse.
    let is_valid = |usage: &Value| usage.is_object() && TokenUsage::deserialize(usage).is_ok();
    let is_same_model =
        |sum: &Value| ["provider", "model"].iter().all(|&key| sum[key] == entry[key]);
    let sum = total.iter_mut().find(|sum| is_same_model(sum) && is_valid(sum) && is_valid(&entry));
    let Some(Value::Object(sum)) = sum else {
        return total.push(entry);
    };
    sum.retain(|key, count| {
        if let (Some(so_far), Some(more)) = (count.as_u64(), entry[key].as_u64()) {
            *count = so_far.saturating_add(more).into();
        }
        entry.get(key).is_some()
    });
}
