//! What JavaScript does for the client.

use std::time::Duration;

use countersign::{BoxFuture, Host};
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::{JournalWatcher, RunSink, RunningCall};

// An exception that passed through Rust would skip its destructors. So whatever reaches the
// application's code is declared with `catch`, or is a promise, and fails with a string.
#[wasm_bindgen]
extern "C" {
    /// See `js/host.ts`. A list of threads has only the part in `js/journal-host.ts`.
    #[derive(Clone)]
    pub type JsHost;

    #[wasm_bindgen(method, js_name = now)]
    fn clock(this: &JsHost) -> f64;
    #[wasm_bindgen(method, js_name = sleep)]
    fn start_timer(this: &JsHost, milliseconds: f64) -> Job;
    #[wasm_bindgen(method)]
    pub(crate) fn changed(this: &JsHost);
    #[wasm_bindgen(method, js_name = identity)]
    pub(crate) fn connection_identity(this: &JsHost) -> Option<String>;
    #[wasm_bindgen(method, js_name = model)]
    pub(crate) fn connection_model(this: &JsHost) -> Option<String>;
    #[wasm_bindgen(method)]
    pub(crate) fn connect(this: &JsHost, input: &str, sink: RunSink) -> Job;

    #[wasm_bindgen(method, catch)]
    pub(crate) fn complete(this: &JsHost, tool: &str, json: &str) -> Result<String, JsValue>;
    #[wasm_bindgen(method, catch)]
    pub(crate) fn asks(this: &JsHost, tool: &str, json: &str) -> Result<bool, JsValue>;
    #[wasm_bindgen(method)]
    pub(crate) fn lookup(this: &JsHost, tool: &str, json: &str) -> Option<Promise>;
    #[wasm_bindgen(method, catch)]
    pub(crate) fn question(this: &JsHost, tool: &str, json: &str) -> Result<String, JsValue>;
    #[wasm_bindgen(method)]
    pub(crate) fn preview(this: &JsHost, tool: &str, json: &str) -> Job;
    #[wasm_bindgen(method)]
    pub(crate) fn execute(this: &JsHost, tool: &str, json: &str, call: RunningCall) -> Job;

    #[wasm_bindgen(method)]
    pub(crate) fn read(this: &JsHost, thread: &str, from: f64) -> Promise;
    #[wasm_bindgen(method)]
    pub(crate) fn append(
        this: &JsHost,
        thread: &str,
        expected: f64,
        records: Vec<String>,
        durable: bool,
    ) -> Promise;
    #[wasm_bindgen(method)]
    pub(crate) fn lease(this: &JsHost, thread: &str) -> Promise;
    #[wasm_bindgen(method)]
    pub(crate) fn watch(this: &JsHost, thread: &str, watcher: JournalWatcher) -> Option<Job>;
    #[wasm_bindgen(method)]
    pub(crate) fn checkpoint(this: &JsHost, thread: &str) -> Promise;
    #[wasm_bindgen(method, js_name = saveCheckpoint)]
    pub(crate) fn save_checkpoint(this: &JsHost, thread: &str, checkpoint: &str) -> Promise;

    /// Work that goes on in JavaScript.
    pub(crate) type Job;

    #[wasm_bindgen(method, getter)]
    fn done(this: &Job) -> Promise;
    #[wasm_bindgen(method)]
    fn cancel(this: &Job);
}

/// Cancels its job when it is dropped, as a Rust future would be.
pub(crate) struct JobGuard(pub(crate) Job);

impl JobGuard {
    pub(crate) async fn done(self) -> Result<JsValue, String> {
        settle(self.0.done()).await
    }
}

impl Drop for JobGuard {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

pub(crate) async fn settle(promise: Promise) -> Result<JsValue, String> {
    JsFuture::from(promise).await.map_err(reason)
}

pub(crate) fn reason(thrown: JsValue) -> String {
    thrown.as_string().unwrap_or_else(|| "it threw something that cannot be shown".into())
}

impl Host for JsHost {
    fn now(&self) -> Duration {
        Duration::from_millis(self.clock() as u64)
    }

    fn sleep(&self, duration: Duration) -> BoxFuture<'static, ()> {
        let timer = JobGuard(self.start_timer((duration.as_secs_f64() * 1000.0).ceil()));
        Box::pin(async move { drop(timer.done().await) })
    }

    fn random(&self) -> u64 {
        let half = || (js_sys::Math::random() * f64::from(u32::MAX)) as u64;
        half() << 32 | half()
    }
}
