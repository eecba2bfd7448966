//! A journal whose storage is written in JavaScript.

use countersign::protocol::ThreadId;
use countersign::{BoxFuture, Journal, JournalError, Lease, Record};
use js_sys::Array;
use wasm_bindgen::JsCast;

use crate::json;
use crate::surroundings::{Owned, Surroundings, settle};

impl Journal for Surroundings {
    fn read<'a>(
        &'a self,
        thread: &'a ThreadId,
        from: u64,
    ) -> BoxFuture<'a, Result<Vec<Record>, JournalError>> {
        Box::pin(async move {
            let texts = settle(self.read(thread.as_str(), from as f64)).await;
            let texts: Array = texts.map_err(JournalError::Storage)?.unchecked_into();
            let records = (from..).zip(texts.iter()).map(|(at, text)| {
                serde_json::from_slice(text.as_string().unwrap_or_default().as_bytes())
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
            Ok(held.is_truthy().then(|| Lease::new(Owned(held.unchecked_into()))))
        })
    }
}
