//! What a server says unasked: progress, changes to its tools, and questions.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex, OnceLock};

use futures::future::select_all;
use rmcp::model::{
    ClientConfig, ClientResult, CustomResult, ErrorCode, ErrorData, Implementation, JsonRpcMessage,
    ProgressNotificationParam, ProtocolVersion, RequestId, ServerNotification, ServerRequest,
};
use rmcp::service::{
    InboundStreamOrigin, NotificationContext, RequestContext, RxJsonRpcMessage, TxJsonRpcMessage,
};
use rmcp::transport::Transport;
use rmcp::{RoleClient, Service};
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot, watch};

use super::verbatim;
use crate::{elicitation, lock};

/// Progress beyond this much unread is dropped.
const BACKLOG: usize = 256;
const WAITS: &str = "The server has a question, which waits until only one of its calls is left";
const UNCLEAR: &str = "several of its calls were running, and it did not say which one asks";

/// Something for a call in flight. Progress goes to all of them, and each knows its own token.
pub(crate) enum CallEvent {
    Progress(ProgressNotificationParam),
    Question(Question),
    /// What the person should know while the call goes on.
    Notice(String),
    /// Why a question was put to nobody.
    Refusal(&'static str),
    /// The server did not take our answer to this request of its own.
    Undelivered(RequestId),
}

pub(crate) struct Question {
    pub(crate) id: RequestId,
    pub(crate) params: Value,
    /// It closes if the server withdraws the question.
    pub(crate) answer: oneshot::Sender<Result<Value, String>>,
}

/// A call in flight.
pub(crate) struct Call {
    /// One that is just being sent has none yet.
    id: OnceLock<RequestId>,
    sender: mpsc::Sender<CallEvent>,
    is_answered: AtomicBool,
}

impl Call {
    pub(crate) fn identify(&self, id: RequestId) {
        let _ = self.id.set(id);
    }

    /// Says that the server has answered the call, and so has no question about it.
    pub(crate) fn finish(&self) {
        self.is_answered.store(true, SeqCst);
    }
}

#[derive(Default)]
pub(crate) struct Listener {
    calls: Mutex<Vec<Arc<Call>>>,
    /// Held while a question waits to learn its call.
    waiting: tokio::sync::Mutex<()>,
    changes: watch::Sender<u64>,
    closed: watch::Sender<bool>,
}

impl Listener {
    /// Listens for a call that is about to be sent.
    pub(crate) fn listen(&self) -> (mpsc::Receiver<CallEvent>, Arc<Call>) {
        let (sender, heard) = mpsc::channel(BACKLOG);
        let call = Arc::new(Call { id: OnceLock::new(), sender, is_answered: false.into() });
        let mut calls = lock(&self.calls);
        calls.retain(|call| !call.sender.is_closed());
        calls.push(call.clone());
        (heard, call)
    }

    /// How many times the server has said that its tools changed.
    pub(crate) fn changes(&self) -> u64 {
        *self.changes.borrow()
    }

    pub(super) async fn changed_since(&self, changes: u64) {
        let _ = self.changes.subscribe().wait_for(|&now| now != changes).await;
    }

    pub(super) fn is_closed(&self) -> bool {
        *self.closed.borrow()
    }

    pub(super) async fn closed(&self) {
        let _ = self.closed.subscribe().wait_for(|&closed| closed).await;
    }

    pub(super) fn tap<T>(self: &Arc<Self>, transport: T) -> Tap<T> {
        Tap { transport, listener: self.clone() }
    }

    fn handle_in_order(&self, notification: &ServerNotification) {
        match notification {
            // A server's first resource brings the tools that read resources.
            ServerNotification::ToolListChangedNotification(_)
            | ServerNotification::ResourceListChangedNotification(_) => {
                self.changes.send_modify(|changes| *changes += 1);
            }
            ServerNotification::ProgressNotification(progress) => {
                self.tell_all(|| CallEvent::Progress(progress.params.clone()));
            }
            _ => {}
        }
    }

    fn tell_all(&self, news: impl Fn() -> CallEvent) {
        for call in &*lock(&self.calls) {
            let _ = call.sender.try_send(news());
        }
    }

    /// The call that a question belongs to. HTTP usually says, and stdio never does. But a call
    /// that asks cannot end without its answer, so it is the one left when the others have ended.
    async fn asking_call(
        &self,
        origin: Option<&InboundStreamOrigin>,
    ) -> Result<Option<Arc<Call>>, &'static str> {
        let mut calls = lock(&self.calls).clone();
        calls.retain(|call| !call.sender.is_closed());
        if let Some(InboundStreamOrigin::OutboundRequest(origin)) = origin {
            let named = calls.iter().find(|call| call.id.get() == Some(origin));
            if let Some(call) = named {
                return Ok(Some(call.clone()));
            }
            calls.retain(|call| call.id.get().is_none());
        }
        if calls.len() > 1 {
            // Two questions could wait for each other.
            let _waiting = self.waiting.try_lock().map_err(|_| UNCLEAR)?;
            self.tell_all(|| CallEvent::Notice(WAITS.into()));
            while calls.len() > 1 {
                let ends = calls.iter().map(|call| Box::pin(call.sender.closed()));
                let ended = select_all(ends).await.1;
                // One that timed out or was stopped may have been the one that asked.
                if !calls.swap_remove(ended).is_answered.load(SeqCst) {
                    return Err(UNCLEAR);
                }
            }
        }
        Ok(calls.pop())
    }
}

/// Shows notifications to the listener as they arrive. rmcp hands each to a task of its own, so a
/// result could overtake the progress or the change that came before it.
pub(super) struct Tap<T> {
    transport: T,
    listener: Arc<Listener>,
}

impl<T: Transport<RoleClient>> Transport<RoleClient> for Tap<T> {
    type Error = T::Error;

    fn send(
        &mut self,
        message: TxJsonRpcMessage<RoleClient>,
    ) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        let answered = match &message {
            JsonRpcMessage::Response(response) => Some(response.id.clone()),
            JsonRpcMessage::Error(error) => error.id.clone(),
            _ => None,
        };
        let (sending, listener) = (self.transport.send(message), self.listener.clone());
        async move {
            let sent = sending.await;
            if let (Err(_), Some(id)) = (&sent, answered) {
                listener.tell_all(|| CallEvent::Undelivered(id.clone()));
            }
            sent
        }
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleClient>> {
        let message = self.transport.receive().await;
        match &message {
            Some(JsonRpcMessage::Notification(sent)) => {
                self.listener.handle_in_order(&sent.notification)
            }
            Some(JsonRpcMessage::Error(sent)) if sent.id.is_none() => {
                let notice =
                    format!("The server sent an error for no call: {}", sent.error.message);
                self.listener.tell_all(|| CallEvent::Notice(notice.clone()));
            }
            Some(_) => {}
            None => drop(self.listener.closed.send_replace(true)),
        }
        message
    }

    async fn close(&mut self) -> Result<(), T::Error> {
        self.transport.close().await
    }
}

/// Answers the server's requests. It offers elicitation, and neither sampling nor roots.
pub(super) struct Handler(pub(super) Arc<Listener>);

impl Service<RoleClient> for Handler {
    async fn handle_request(
        &self,
        request: ServerRequest,
        context: RequestContext<RoleClient>,
    ) -> Result<ClientResult, ErrorData> {
        let mut request = json!(request);
        match request["method"].as_str().unwrap_or_default() {
            "ping" => return Ok(ClientResult::empty(())),
            elicitation::METHOD => {}
            other => {
                let problem = format!("{other} is not supported");
                return Err(ErrorData::new(ErrorCode::METHOD_NOT_FOUND, problem, None));
            }
        }
        let (answer, answered) = oneshot::channel();
        let params = verbatim::restore(request["params"].take());
        let question = Question { id: context.id.clone(), params, answer };
        let asking = async {
            let call = match self.0.asking_call(context.extensions.get()).await {
                Ok(call) => call?,
                Err(why) => {
                    self.0.tell_all(|| CallEvent::Refusal(why));
                    return Some(Err(why.to_owned()));
                }
            };
            call.sender.send(CallEvent::Question(question)).await.ok()?;
            answered.await.ok()
        };
        // With no call to belong to, or once that is over, nobody can be asked.
        let answer = context.ct.run_until_cancelled(asking).await.flatten();
        match answer.unwrap_or_else(|| Ok(json!({"action": "cancel"}))) {
            Ok(response) => Ok(ClientResult::CustomResult(CustomResult(response))),
            Err(problem) => Err(ErrorData::invalid_params(problem, None)),
        }
    }

    async fn handle_notification(
        &self,
        _: ServerNotification,
        _: NotificationContext<RoleClient>,
    ) -> Result<(), ErrorData> {
        Ok(())
    }

    fn get_info(&self) -> ClientConfig {
        let capabilities = serde_json::from_value(json!({"elicitation": {"form": {}, "url": {}}}));
        let us = Implementation::new("countersign", env!("CARGO_PKG_VERSION"));
        ClientConfig::new(capabilities.expect("these are valid capabilities"), us)
            .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE)
    }
}
