//! A journal whose storage is written in JavaScript.

use countersign::protocol::ThreadId;
use countersign::{BoxFuture, BoxStream, Journal, JournalError, Lease, Record, Watchers};
use futures::StreamExt;
use js_sys::Array;
use wasm_bindgen::prelude::*;

use crate::host::{JobGuard, JsHost, settle};
use crate::json;

impl Journal for JsHost {
    fn read<'a>(
        &'a self,
        thread: &'a ThreadId,
        from: u64,
    ) -> BoxFuture<'a, Result<Vec<Record>, JournalError>> {
        Box::pin(async move {
            let texts = settle(self.read(thread.as_str(), from as f64)).await;
            let texts: Array = texts.map_err(JournalError::Storage)?.unchecked_into();
            let records = (from..).zip(texts.iter()).map(|(at, text)| {
                json::read(&text.as_string().unwrap_or_default())
                    .map_err(|error| JournalError::Damaged(format!("record {at}: {error}")))
            });
            records.collect()
        })
    }

    fn append<'a>(
        &'a self,
        thread: &'a ThreadId,
        expected: u64,
        records: Vec<Record>,
    ) -> BoxFuture<'a, Result<(), JournalError>> {
        Box::pin(async move {
            let durable = records.iter().any(Record::must_sync);
            let texts = records.iter().map(json::write).collect();
            let appended = settle(self.append(thread.as_str(), expected as f64, texts, durable));
            let was_first = appended.await.map_err(JournalError::Storage)?.as_bool() == Some(true);
            was_first.then_some(()).ok_or(JournalError::Conflict)
        })
    }

    fn lease<'a>(
        &'a self,
        thread: &'a ThreadId,
    ) -> BoxFuture<'a, Result<Option<Lease>, JournalError>> {
        Box::pin(async move {
            let held = settle(self.lease(thread.as_str())).await.map_err(JournalError::Storage)?;
            Ok(held.is_truthy().then(|| Lease::new(JobGuard(held.unchecked_into()))))
        })
    }

    fn watch(&self, thread: Option<&ThreadId>) -> Option<BoxStream<ThreadId>> {
        let (thread, watchers) = (thread?, Watchers::default());
        let changes = watchers.watch(Some(thread));
        let watcher = JournalWatcher { thread: thread.clone(), watchers };
        let watching = JobGuard(self.watch(thread.as_str(), watcher)?);
        Some(Box::pin(changes.inspect(move |_| {
            let _lives_as_long_as_the_stream = &watching;
        })))
    }

    fn checkpoint<'a>(
        &'a self,
        thread: &'a ThreadId,
    ) -> BoxFuture<'a, Result<Option<String>, JournalError>> {
        Box::pin(async move {
            let text = settle(self.checkpoint(thread.as_str())).await;
            Ok(text.map_err(JournalError::Storage)?.as_string())
        })
    }

    fn save_checkpoint<'a>(
        &'a self,
        thread: &'a ThreadId,
        checkpoint: String,
    ) -> BoxFuture<'a, Result<(), JournalError>> {
        Box::pin(async move {
            let saved = settle(self.save_checkpoint(thread.as_str(), &checkpoint)).await;
            saved.map(drop).map_err(JournalError::Storage)
        })
    }
}

/// Wakes a driver that waits for a decision from another client.
#[wasm_bindgen]
pub struct JournalWatcher {
    thread: ThreadId,
    watchers: Watchers,
}

#[wasm_bindgen]
impl JournalWatcher {
    /// Says that the thread's records have changed.
    pub fn notify(&self) {
        self.watchers.notify(&self.thread);
    }
}
