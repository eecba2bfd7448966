//! What a list of threads shows of one, which saves reading it.

use serde::{Deserialize, Serialize};

use crate::{Interrupt, Status};

/// A thread as it stood after one [append](crate::Record::summary). A journal may store it as JSON
/// to [list](crate::Journal::list) its threads. The records are the truth, so it is safe to lose.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub(crate) title: String,
    /// In Unix milliseconds.
    pub(crate) updated: u64,
    #[serde(flatten)]
    pub(crate) status: Status,
    pub(crate) messages: usize,
    pub(crate) interrupts: Vec<Interrupt>,
    /// When the first question expires, in Unix milliseconds.
    pub(crate) until: Option<u64>,
}

impl Summary {
    /// The questions that were open. None can open without another append.
    pub fn interrupts(&self) -> &[Interrupt] {
        &self.interrupts
    }

    /// Whether it holds only as long as the process that wrote it.
    pub(crate) fn is_at_work(&self) -> bool {
        self.status == Status::Running || self.interrupts.iter().any(Interrupt::is_live)
    }
}
