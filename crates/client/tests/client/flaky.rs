//! A journal that can fail.

use std::sync::{Arc, Mutex};

use countersign::protocol::ThreadId;
use countersign::{BoxFuture, Journal, JournalError, Lease, MemoryJournal, Record};

type Hook = (&'static str, Box<dyn Fn() + Send>);

/// Stores its records as JSON, and fails any append whose JSON holds the chosen text.
#[derive(Clone, Default)]
pub(crate) struct FlakyJournal {
    inner: MemoryJournal,
    failing: Arc<Mutex<Option<&'static str>>>,
    rival: Arc<Mutex<Vec<Record>>>,
    meanwhile: Arc<Mutex<Option<Hook>>>,
}

impl FlakyJournal {
    pub(crate) fn fail_on(&self, text: Option<&'static str>) {
        *self.failing.lock().unwrap() = text;
    }

    /// Does this during any append whose JSON holds the text.
    pub(crate) fn during(&self, text: &'static str, act: impl Fn() + Send + 'static) {
        *self.meanwhile.lock().unwrap() = Some((text, Box::new(act)));
    }

    /// These records get in just before the next append, which then conflicts.
    pub(crate) fn race_with(&self, records: Vec<Record>) {
        *self.rival.lock().unwrap() = records;
    }
}

impl Journal for FlakyJournal {
    fn read<'a>(
        &'a self,
        thread: &'a ThreadId,
        from: u64,
    ) -> BoxFuture<'a, Result<Vec<Record>, JournalError>> {
        self.inner.read(thread, from)
    }

    fn append<'a>(
        &'a self,
        thread: &'a ThreadId,
        expected: u64,
        records: Vec<Record>,
    ) -> BoxFuture<'a, Result<(), JournalError>> {
        let stored = serde_json::to_string(&records).unwrap();
        if self.failing.lock().unwrap().is_some_and(|text| stored.contains(text)) {
            return Box::pin(async { Err(JournalError::Storage("the disk is full".into())) });
        }
        let meanwhile = self.meanwhile.lock().unwrap();
        meanwhile.iter().filter(|(text, _)| stored.contains(text)).for_each(|(_, act)| act());
        let rival = std::mem::take(&mut *self.rival.lock().unwrap());
        Box::pin(async move {
            if !rival.is_empty() {
                self.inner.append(thread, expected, rival).await?;
            }
            self.inner.append(thread, expected, serde_json::from_str(&stored).unwrap()).await
        })
    }

    fn lease<'a>(
        &'a self,
        thread: &'a ThreadId,
    ) -> BoxFuture<'a, Result<Option<Lease>, JournalError>> {
        self.inner.lease(thread)
    }
}
