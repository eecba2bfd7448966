//! Calls that a model wrote as text, because the server did not recognise them.

use countersign::protocol::ToolDefinition;

use super::calls::Fragment;
use super::raw::Raw;
use crate::markup::{CALL_END, CALL_START};

/// Holds back the end of an answer for as long as it may be nothing but calls: from a tag that
/// starts a line outside a code block, or from JSON that starts the answer.
pub(super) struct Recovery<'a> {
    tools: &'a [ToolDefinition],
    held: String,
    is_holding_to_the_end: bool,
    /// What was let through of the current line.
    line: String,
    has_words: bool,
    in_code_block: bool,
}

impl<'a> Recovery<'a> {
    pub(super) fn new(tools: &'a [ToolDefinition]) -> Self {
        Self {
            tools,
            held: String::new(),
            is_holding_to_the_end: false,
            line: String::new(),
            has_words: false,
            in_code_block: false,
        }
    }

    /// Returns the text that is now known to be words.
    pub(super) fn push(&mut self, text: &str) -> String {
        let mut words = String::new();
        for part in text.split_inclusive('\n') {
            self.held.push_str(part);
            if self.is_holding_to_the_end {
                continue;
            }
            if self.line.is_empty() && !self.in_code_block {
                let start = self.held.trim_start();
                self.is_holding_to_the_end = start.starts_with(CALL_START)
                    || !self.has_words && start.starts_with(['{', '[']);
                if self.is_holding_to_the_end || CALL_START.starts_with(start) {
                    continue;
                }
            }
            self.has_words = true;
            self.line.push_str(&self.held);
            words.push_str(&std::mem::take(&mut self.held));
            if self.line.ends_with('\n') {
                let line = self.line.trim_start();
                self.in_code_block ^= line.starts_with("```") || line.starts_with("~~~");
                self.line.clear();
            }
        }
        words
    }

    /// The calls in what was held, if it is nothing else.
    pub(super) fn calls(&self) -> Option<Vec<Fragment>> {
        let mut rest = self.held.trim();
        if !rest.starts_with(CALL_START) {
            // With no tag to say so, JSON is a call only if it names a tool and gives arguments.
            let (value, "") = Raw::split(rest)? else { return None };
            let is_call = |call: &Fragment| {
                !call.arguments.is_empty() && self.tools.iter().any(|tool| tool.name == call.name)
            };
            return named(value).filter(|calls| calls.iter().all(is_call));
        }
        let mut calls = Vec::new();
        while !rest.is_empty() {
            let (value, after) = Raw::split(rest.strip_prefix(CALL_START)?)?;
            calls.extend(named(value)?);
            rest = after.trim_start().strip_prefix(CALL_END)?.trim_start();
        }
        Some(calls)
    }

    pub(super) fn into_held(self) -> String {
        self.held
    }
}

/// One call, or a list of them.
fn named(value: Raw<'_>) -> Option<Vec<Fragment>> {
    let values = if value.text().starts_with('[') { value.items() } else { vec![value] };
    let calls = Vec::from_iter(values.into_iter().map(Fragment::of));
    (!calls.is_empty() && calls.iter().all(|call| !call.name.is_empty())).then_some(calls)
}
