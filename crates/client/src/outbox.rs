//! Holds each effect back until the records before it are durable.

use std::collections::VecDeque;

/// Proof that every record so far is durable. Only an [`Outbox`] can make one.
pub(crate) struct Saved(());

pub(crate) enum Outgoing<R, E> {
    /// Append these to a journal of `expected` records, then call [`Outbox::handle_saved`].
    Append {
        expected: u64,
        records: Vec<R>,
    },
    Effect(E, Saved),
}

pub(crate) struct Outbox<R, E> {
    saved: u64,
    saving: u64,
    records: Vec<R>,
    effects: VecDeque<E>,
}

impl<R, E> Outbox<R, E> {
    pub(crate) fn new(saved: u64) -> Self {
        Self { saved, saving: 0, records: Vec::new(), effects: VecDeque::new() }
    }

    /// How many records the journal is known to hold.
    pub(crate) fn saved(&self) -> u64 {
        self.saved
    }

    pub(crate) fn record(&mut self, record: R) {
        self.records.push(record);
    }

    pub(crate) fn push(&mut self, effect: E) {
        self.effects.push_back(effect);
    }

    pub(crate) fn handle_saved(&mut self) {
        self.saved += std::mem::take(&mut self.saving);
    }

    /// Another process has appended a record.
    pub(crate) fn handle_foreign_record(&mut self) {
        self.saved += 1;
    }

    pub(crate) fn poll(&mut self) -> Option<Outgoing<R, E>> {
        if self.saving > 0 {
            return None;
        }
        if self.records.is_empty() {
            return Some(Outgoing::Effect(self.effects.pop_front()?, Saved(())));
        }
        let records = std::mem::take(&mut self.records);
        self.saving = records.len() as u64;
        Some(Outgoing::Append { expected: self.saved, records })
    }
}
