//! A journal's threads, without opening them. Each promise is like those of [`Core`](crate::Core).

use std::future::ready;

use countersign::{Host, ThreadInfo, Threads};
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use crate::error::CodedError;
use crate::host::JsHost;
use crate::json;

/// Gives a [`ThreadInfo`], or `null` if there is no such thread.
#[wasm_bindgen(js_name = threadInfo)]
pub fn thread_info(js: JsHost, id: String) -> Promise {
    future_to_promise(async move {
        Ok(json::write(&ThreadInfo::read(&js, id.into(), js.now()).await).into())
    })
}

/// Gives a title to a thread that no client drives.
#[wasm_bindgen(js_name = renameThread)]
pub fn rename_thread(js: JsHost, id: String, title: String) -> Promise {
    let configure = |_| ready(Err("a thread is opened by JavaScript".into()));
    let threads = Threads::with_host(js.clone(), configure, js, drop);
    future_to_promise(async move {
        threads.rename(&id.into(), &title).await.map_err(CodedError::from)?;
        Ok(JsValue::UNDEFINED)
    })
}
