//! The one object that JavaScript holds.

use std::cell::RefCell;
use std::future::poll_fn;
use std::pin::pin;
use std::rc::Rc;

use countersign::protocol::{Message, ThreadId};
use countersign::{
    BoxFuture, CancelGuard, Cancellation, Change, ChatBuilder, ChatClient, Error, Grant, GrantInfo,
    Host, Snapshot, StoredThread,
};
use futures::future::{Either, select};
use js_sys::Promise;
use serde::Deserialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use crate::error::CodedError;
use crate::host::JsHost;
use crate::rules::Rules;
use crate::settings::Settings;
use crate::updates::{self, Updates};
use crate::{command, json};

/// A thread's client. Each promise gives JSON text, or is rejected with `[code, message]`.
#[wasm_bindgen]
pub struct Core {
    /// Absent once it is closed.
    open: RefCell<Option<(ChatClient, CancelGuard)>>,
    closed: Cancellation,
    /// Settles when the driver has ended.
    ended: Promise,
    js: JsHost,
    rules: Rules,
    updates: Rc<RefCell<Updates>>,
}

/// The options that cannot change.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ThreadOptions {
    thread_id: ThreadId,
    #[serde(deserialize_with = "json::strict_items")]
    messages: Vec<Message>,
}

#[wasm_bindgen]
impl Core {
    /// Starts the driver, with no tools yet.
    ///
    /// # Errors
    /// An option is invalid.
    #[wasm_bindgen(constructor)]
    pub fn new(thread: &str, settings: &str, js: JsHost) -> Result<Self, JsValue> {
        let ThreadOptions { thread_id, messages } =
            json::read(thread).map_err(CodedError::option)?;
        let rules = Rules::new();
        let builder = builder(settings, &rules, &js)?.messages(messages);
        let built = builder.thread(thread_id, js.clone()).build_with(js.clone());
        let (client, mut driver) = built.map_err(CodedError::from)?;

        let updates = Rc::new(RefCell::new(Updates::new(client.updates())));
        let (published, host) = (updates.clone(), js.clone());
        let ended = future_to_promise(poll_fn(move |cx| {
            let ended = driver.as_mut().poll(cx);
            if published.borrow_mut().poll() {
                host.changed();
            }
            ended.map(|()| Ok(JsValue::UNDEFINED))
        }));
        let (closed, guard) = Cancellation::new();
        Ok(Self { open: Some((client, guard)).into(), closed, ended, js, rules, updates })
    }

    /// Replaces the settings, once no run or tool is at work.
    ///
    /// # Errors
    /// One is invalid.
    pub fn reconfigure(&self, settings: &str) -> Result<Promise, JsValue> {
        let builder = builder(settings, &self.rules, &self.js)?;
        Ok(self.spawn(async move |client, _| done(client.reconfigure(builder).await)))
    }

    /// Replaces the tools and the policy, and gives the policy's warnings.
    ///
    /// # Errors
    /// A tool or a rule is invalid.
    #[wasm_bindgen(js_name = setRules)]
    pub fn set_rules(&self, rules: &str) -> Result<Vec<String>, JsValue> {
        Ok(self.rules.replace(rules, &self.js)?)
    }

    /// Lets no call start until the rules are set again.
    pub fn halt(&self, problem: String) {
        self.rules.halt(problem);
    }

    /// Says whether the updates are to include each event.
    #[wasm_bindgen(js_name = wantEvents)]
    pub fn want_events(&self, wanted: bool) {
        self.updates.borrow_mut().wants_events = wanted;
    }

    /// Carries out a command.
    pub fn execute(&self, command: String) -> Promise {
        self.spawn(async move |client, _| done(client.execute(command::read(&command)?).await))
    }

    /// Takes the lease, and gives the change to a whole snapshot. The updates lead on from that.
    pub fn subscribe(&self) -> Promise {
        let updates = self.updates.clone();
        updates.borrow_mut().unsubscribe();
        self.spawn(async move |client, _| {
            let subscription = client.subscribe().await?;
            updates.borrow_mut().subscription = Some(subscription.updates);
            Ok(replace_with(subscription.snapshot))
        })
    }

    /// Gives the change to the thread as its journal has it, and ends the subscription.
    #[wasm_bindgen(js_name = readStored)]
    pub fn read_stored(&self) -> Promise {
        self.updates.borrow_mut().unsubscribe();
        self.spawn(async |client, js| Ok(replace_with(stored(&client, &js).await?.snapshot())))
    }

    /// The changes, events and notices since the last time.
    #[wasm_bindgen(js_name = takeUpdates)]
    pub fn take_updates(&self) -> String {
        self.updates.borrow_mut().take()
    }

    /// Gives up the lease, once nothing is at work.
    pub fn release(&self) -> Promise {
        self.spawn(async |client, _| done(client.release().await))
    }

    /// The life of each call.
    pub fn audit(&self) -> Promise {
        self.spawn(async |client, js| Ok(json::write(&stored(&client, &js).await?.audit())))
    }

    /// The journal's grants.
    pub fn grants(&self) -> Promise {
        self.spawn(async |_, js| {
            let grants = Grant::list(&js).await?;
            Ok(json::write(&Vec::from_iter(grants.iter().map(GrantInfo::from))))
        })
    }

    /// Ends a grant.
    pub fn revoke(&self, id: String) -> Promise {
        self.spawn(async move |_, js| {
            let grants = Grant::list(&js).await?;
            let grant = grants.iter().find(|grant| grant.id() == id);
            let revoked = grant.ok_or(Error::UnknownGrant(id))?.revoke(&js, js.now()).await;
            done(revoked.map_err(Error::from))
        })
    }

    /// Cancels what is running, and settles when the driver has ended.
    pub fn close(&self) -> Promise {
        drop(self.open.take());
        self.ended.clone()
    }
}

impl Core {
    /// Work starts in the order of these calls, so requests reach the driver in that order.
    fn spawn(
        &self,
        work: impl AsyncFnOnce(ChatClient, JsHost) -> Result<String, Error> + 'static,
    ) -> Promise {
        let Some(client) = self.open.borrow().as_ref().map(|(client, _)| client.clone()) else {
            return Promise::reject(&CodedError::closed().into());
        };
        let js = self.js.clone();
        until_closed(Box::pin(async move { work(client, js).await }), self.closed.clone())
    }
}

fn builder(settings: &str, rules: &Rules, js: &JsHost) -> Result<ChatBuilder, CodedError> {
    Ok(rules.attach(Settings::read(settings)?.attach(ChatClient::builder(js.clone()))))
}

async fn stored(client: &ChatClient, js: &JsHost) -> Result<StoredThread, Error> {
    Ok(StoredThread::read(js, client.thread_id(), js.now()).await?)
}

fn replace_with(snapshot: Snapshot) -> String {
    updates::write(&Change::Snapshot { snapshot: snapshot.into() })
}

/// The driver ends with its last handle, so closing must drop the work that holds one.
fn until_closed(work: BoxFuture<'static, Result<String, Error>>, closed: Cancellation) -> Promise {
    future_to_promise(async move {
        match select(work, pin!(closed.cancelled())).await {
            Either::Left((result, _)) => Ok(result.map_err(CodedError::from)?.into()),
            Either::Right(_) => Err(CodedError::closed().into()),
        }
    })
}

fn done<T>(result: Result<T, Error>) -> Result<String, Error> {
    result.map(|_| String::new())
}
