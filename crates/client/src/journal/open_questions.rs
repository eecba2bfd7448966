//! A note of what a thread waits for, which saves reading it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Interrupt;

/// The questions that were open after some [append](crate::Journal::append_noting). The records are
/// the truth: where this is missing or out of date, read a [`StoredThread`](crate::StoredThread).
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct OpenQuestions {
    pub(crate) interrupts: Vec<Interrupt>,
    /// When the first of them expires, in Unix milliseconds.
    pub(crate) until: Option<u64>,
}

impl OpenQuestions {
    /// Whether there were none. None can open without another append.
    pub fn is_empty(&self) -> bool {
        self.interrupts.is_empty()
    }

    /// The questions, unless by `now` since the Unix epoch one may have expired, or ended with its
    /// process.
    pub fn still_open(self, now: Duration) -> Option<Vec<Interrupt>> {
        let in_time = self.until.is_none_or(|until| crate::time::millis(now) < until);
        (in_time && !self.interrupts.iter().any(Interrupt::is_live)).then_some(self.interrupts)
    }
}
