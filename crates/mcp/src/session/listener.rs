//! What a server says unasked: progress, changes to its tools, and questions.

use std::sync::{Arc, Mutex};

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

use crate::{elicitation, lock};

/// Progress beyond this much unread is dropped.
const BACKLOG: usize = 256;

/// Something for a call in flight. Progress goes to all of them, and each knows its own token.
pub(crate) enum Heard {
    Progress(ProgressNotificationParam),
    Question(Question),
}

pub(crate) struct Question {
    pub(crate) params: Value,
    /// It closes if the server withdraws the question.
    pub(crate) answer: oneshot::Sender<Result<Value, String>>,
}

#[derive(Default)]
pub(crate) struct Listener {
    /// The calls in flight, oldest first. One that is just being sent has no id yet.
    calls: Mutex<Vec<(Option<RequestId>, mpsc::Sender<Heard>)>>,
    changes: watch::Sender<u64>,
    closed: watch::Sender<bool>,
}

impl Listener {
    /// Listens for a call that is about to be sent. The function tells of its id, once it has one.
    pub(crate) fn listen(&self) -> (mpsc::Receiver<Heard>, impl FnOnce(RequestId) + use<'_>) {
        let (sender, heard) = mpsc::channel(BACKLOG);
        let mut calls = lock(&self.calls);
        calls.retain(|(_, call)| !call.is_closed());
        calls.push((None, sender.clone()));
        let identify = move |id| {
            let mut calls = lock(&self.calls);
            if let Some(call) = calls.iter_mut().find(|(_, call)| call.same_channel(&sender)) {
                call.0 = Some(id);
            }
        };
        (heard, identify)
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

    fn hear(&self, notification: &ServerNotification) {
        match notification {
            ServerNotification::ToolListChangedNotification(_) => {
                self.changes.send_modify(|changes| *changes += 1);
            }
            ServerNotification::ProgressNotification(progress) => {
                for (_, call) in &*lock(&self.calls) {
                    let _ = call.try_send(Heard::Progress(progress.params.clone()));
                }
            }
            _ => {}
        }
    }

    /// HTTP says which call a question belongs to. Over stdio, the latest call is the best guess.
    fn asker(&self, origin: Option<&InboundStreamOrigin>) -> Option<mpsc::Sender<Heard>> {
        let fits = |id: &Option<RequestId>| match (origin, id) {
            (Some(InboundStreamOrigin::OutboundRequest(origin)), Some(id)) => origin == id,
            _ => true,
        };
        let calls = lock(&self.calls);
        calls.iter().rfind(|(id, call)| fits(id) && !call.is_closed()).map(|(_, call)| call.clone())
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
        self.transport.send(message)
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleClient>> {
        let message = self.transport.receive().await;
        match &message {
            Some(JsonRpcMessage::Notification(sent)) => self.listener.hear(&sent.notification),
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
        let question = Question { params: request["params"].take(), answer };
        let asking = async {
            let call = self.0.asker(context.extensions.get())?;
            call.send(Heard::Question(question)).await.ok()?;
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
