//! The one object that JavaScript holds.

use std::cell::RefCell;
use std::future::poll_fn;
use std::pin::pin;
use std::rc::Rc;
use std::sync::Arc;

use countersign::protocol::{Content, ThreadId};
use countersign::{
    BoxFuture, CancelGuard, Cancellation, ChatClient, Error, Grant, Journal, MemoryJournal,
    StoredThread,
};
use futures::future::{Either, select};
use js_sys::Promise;
use serde_json::Value;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use crate::feed::Feed;
use crate::refusal::Refusal;
use crate::settings::Settings;
use crate::surroundings::{Surroundings, now};
use crate::{decision, json, view};

/// A thread's client. Each promise gives JSON text, or is rejected with `[code, message]`.
#[wasm_bindgen]
pub struct Core {
    /// Absent once it is closed.
    open: RefCell<Option<(Handle, CancelGuard)>>,
    closed: Cancellation,
    feed: Rc<Feed>,
    driver: Promise,
}

#[derive(Clone)]
struct Handle {
    client: ChatClient,
    journal: Arc<dyn Journal>,
    thread: ThreadId,
}

#[wasm_bindgen]
impl Core {
    /// Starts the driver.
    ///
    /// # Errors
    /// A setting, a tool or a rule is invalid.
    #[wasm_bindgen(constructor)]
    pub fn new(settings: &str, js: Surroundings) -> Result<Self, JsValue> {
        let settings: Settings = json::read(settings)
            .map_err(|why| Refusal::new("invalid-input", format!("an option is wrong: {why}")))?;
        let (thread, wants_events) = (settings.thread_id.clone(), settings.wants_events);
        let (builder, journal): (_, Arc<dyn Journal>) = if settings.has_journal {
            (settings.into_builder(&js, js.clone())?, Arc::new(js.clone()))
        } else {
            let memory = MemoryJournal::new();
            (settings.into_builder(&js, memory.clone())?, Arc::new(memory))
        };
        let (client, mut driver) = builder.build_with(js.clone()).map_err(Refusal::from)?;

        let feed = Rc::new(Feed::new(&client, wants_events));
        let fed = feed.clone();
        let driver = future_to_promise(poll_fn(move |cx| {
            let ended = driver.as_mut().poll(cx);
            if fed.drain() {
                js.changed();
            }
            ended.map(|()| Ok(JsValue::UNDEFINED))
        }));
        let (closed, guard) = Cancellation::new();
        let open = Some((Handle { client, journal, thread }, guard)).into();
        Ok(Self { open, closed, feed, driver })
    }

    /// The changes since the last time.
    pub fn changes(&self) -> String {
        json::write(&self.feed.changes.borrow_mut().take())
    }

    /// The thread as this client drives it. The state is left out if the changes account for it,
    /// unless `whole` is set.
    pub fn view(&self, whole: bool) -> Promise {
        let feed = self.feed.clone();
        self.start(async move |Handle { client, .. }| {
            let (snapshot, with_state) = feed.snapshot(&client, whole).await?;
            Ok(view::thread(&snapshot, with_state))
        })
    }

    /// The thread as its journal has it, for a client that does not drive it.
    #[wasm_bindgen(js_name = storedView)]
    pub fn stored_view(&self) -> Promise {
        self.feed.forget();
        self.start(async |handle| Ok(view::thread(&handle.stored().await?.snapshot(), true)))
    }

    /// Sends a message, whose content is JSON.
    pub fn send(&self, content: String) -> Promise {
        self.start(async move |Handle { client, .. }| {
            let content: Content = json::read(&content).map_err(Error::InvalidInput)?;
            done(client.send(content).await)
        })
    }

    /// Decides a question, whoever drives the thread.
    pub fn decide(
        &self,
        id: String,
        choice: String,
        text: String,
        always: Option<String>,
        exact_arguments: bool,
    ) -> Promise {
        self.start(async move |Handle { client, .. }| {
            let mut decision = decision::read(&choice, text)?;
            if let Some(reach) = always {
                decision = decision.always(decision::scope(&reach, exact_arguments)?);
            }
            done(client.submit(id, decision).await)
        })
    }

    /// Ends the turn.
    pub fn stop(&self) -> Promise {
        self.start(async |handle| done(handle.client.stop().await))
    }

    /// Carries on a turn that failed or was stopped.
    pub fn retry(&self) -> Promise {
        self.start(async |handle| done(handle.client.retry().await))
    }

    /// Gives up the lease, once nothing is at work.
    pub fn release(&self) -> Promise {
        self.start(async |handle| done(handle.client.release().await))
    }

    /// Replaces the shared state.
    #[wasm_bindgen(js_name = setState)]
    pub fn set_state(&self, state: String) -> Promise {
        let feed = self.feed.clone();
        self.start(async move |Handle { client, .. }| {
            let state: Value = json::read(&state).map_err(Error::InvalidInput)?;
            json::check_numbers(&state).map_err(Error::InvalidInput)?;
            let set = client.set_state(state).await;
            feed.changes.borrow_mut().outdate_state();
            done(set)
        })
    }

    /// The life of each call.
    pub fn audit(&self) -> Promise {
        self.start(async |handle| Ok(json::write(&handle.stored().await?.audit())))
    }

    /// The journal's grants.
    pub fn grants(&self) -> Promise {
        self.start(async |Handle { journal, .. }| {
            let grants = Grant::list(&*journal).await?;
            Ok(json::write(&Value::from_iter(grants.iter().map(view::grant))))
        })
    }

    /// Ends a grant.
    pub fn revoke(&self, id: String) -> Promise {
        self.start(async move |Handle { journal, .. }| {
            let grants = Grant::list(&*journal).await?;
            let Some(grant) = grants.iter().find(|grant| grant.id() == id) else {
                let problem = format!("no grant has the id {id:?}; list them with grants()");
                return Err(Refusal::new("unknown-grant", problem));
            };
            done(grant.revoke(&*journal, now()).await.map_err(Error::from))
        })
    }

    /// Cancels what is running, and settles when the driver has ended.
    pub fn close(&self) -> Promise {
        drop(self.open.take());
        self.driver.clone()
    }
}

impl Core {
    fn start(
        &self,
        work: impl AsyncFnOnce(Handle) -> Result<String, Refusal> + 'static,
    ) -> Promise {
        let Some(handle) = self.open.borrow().as_ref().map(|(handle, _)| handle.clone()) else {
            return Promise::reject(&Refusal::closed().into());
        };
        until_closed(Box::pin(async move { work(handle).await }), self.closed.clone())
    }
}

impl Handle {
    async fn stored(&self) -> Result<StoredThread, Refusal> {
        Ok(StoredThread::read(&*self.journal, &self.thread, now()).await?)
    }
}

/// The driver ends with its last handle, so closing must drop the work that holds one.
fn until_closed(
    work: BoxFuture<'static, Result<String, Refusal>>,
    closed: Cancellation,
) -> Promise {
    future_to_promise(async move {
        match select(work, pin!(closed.cancelled())).await {
            Either::Left((result, _)) => Ok(result?.into()),
            Either::Right(_) => Err(Refusal::closed().into()),
        }
    })
}

fn done<T>(result: Result<T, Error>) -> Result<String, Refusal> {
    Ok(result.map(|_| String::new())?)
}
