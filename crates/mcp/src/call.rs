//! One `tools/call`. It is sent once, and what becomes of it is never guessed.

mod rounds;

use std::time::Duration;

use countersign::protocol::{Content, ContentPart};
use countersign::{BoxError, OutcomeUnknown, ToolContext};
use futures::StreamExt;
use futures::stream::FuturesUnordered;
use rmcp::model::{
    CallToolRequest, CallToolRequestParams, CancelledNotificationParam, ClientRequest, ErrorData,
    ProgressNotificationParam, RequestId, ServerResult,
};
use rmcp::service::PeerRequestOptions;
use rmcp::{Peer, RoleClient, ServiceError};
use serde_json::{Value, json};
use tokio::runtime::Handle;
use tokio::time::Instant;

use crate::listing::{Action, Listed};
use crate::session::{
    CallEvent, Question, SessionHandle, describe, is_unread, unread_error, verbatim, was_never_run,
};
use crate::supervisor::{Ready, Server};
use crate::{elicitation, numbers, resources, result};

/// How long a result waits for the new list of tools, when the call changed it.
const CATCHING_UP: Duration = Duration::from_secs(5);
/// rmcp makes this error up when a call's stream breaks and its session turns out to be gone.
const LOST_SESSION: &str = "Session expired (HTTP 404)";
const REFUSED: &str = "asked a question that was refused";
const UNDELIVERED: &str = "it did not take the answer to its question";

pub(crate) async fn run(
    server: &Server,
    tool: &Listed,
    arguments: Value,
    context: ToolContext,
) -> Result<Content, BoxError> {
    let began = Instant::now();
    let name = &server.settings.name;
    let unknown = |what: &str| -> BoxError {
        OutcomeUnknown::new(format!("the server {name:?} {}", server.secrets().hide(what))).into()
    };
    let not_sent = |why: &str| match context.resumed {
        None => format!("the call was not sent to the server {name:?}: {why}").into(),
        // It may have done a part of its work in an earlier round.
        Some(_) => unknown(&format!("began the call, and was not sent its next round: {why}")),
    };

    let mut params = CallToolRequestParams::new(tool.name.clone());
    params.arguments = arguments.as_object().cloned();
    if let Some(resumed) = &context.resumed {
        rounds::resume(resumed, &mut params, &server.key).await?;
    }
    let Ready { link, listing } = server.prepare().await.map_err(|why| not_sent(&why))?;
    // The consent is for the tool as it was, and a server that started again may have changed it.
    if !listing.tools.contains(tool) {
        return Err(not_sent("the tool has changed since it was proposed; call it again"));
    }

    let unread = |why: String| {
        format!("the server {name:?} did not give that: {}", server.secrets().hide(&why))
    };
    match tool.action {
        Action::CallTool => {}
        Action::ListResources => {
            let resources = resources::list(&link.peer, server).await.map_err(unread)?;
            return Ok(Vec::from([ContentPart::json(json!(resources).to_string())]).into());
        }
        Action::ReadResource => {
            let uri = arguments["uri"].as_str().unwrap_or_default();
            return Ok(resources::read(&link.peer, server, uri).await.map_err(unread)?);
        }
    }

    let changes = link.listener.changes();
    let response = exchange(&link, params, &context, server).await;
    if response.is_ok() && link.listener.changes() != changes {
        // The model's next request should have the new tools, but not at the cost of this result.
        server.catch_up(CATCHING_UP.min(context.timeout.saturating_sub(began.elapsed()) / 2)).await;
    }

    let secrets = &server.secrets();
    match response.map(|result| verbatim::restore(json!(result))) {
        Ok(result) => match result["resultType"].as_str().unwrap_or("complete") {
            "complete" => Ok(result::read(&result, secrets)?),
            "input_required" if rounds::would_only_repeat(&result) => {
                Err(unknown("wants the call again, with no question and no state to go on from"))
            }
            "input_required" => {
                Err(rounds::of_result(&result, server).map_err(|why| secrets.hide(&why))?.into())
            }
            other => Err(unknown(&format!("gave a result of the unknown type {other:?}"))),
        },
        Err(ServiceError::McpError(error))
            if error.message != LOST_SESSION && !is_unread(&error) =>
        {
            match rounds::of_error(&error, secrets) {
                Some(round) => Err(round.into()),
                None => Err(secrets.hide(&refusal(name, &error)).into()),
            }
        }
        Err(error) if was_never_run(&error) => {
            server.show_need_to_sign_in();
            Err(not_sent(&secrets.hide(&describe(&error, server))))
        }
        Err(error) => Err(unknown(&format!("gave no result: {}", describe(&error, server)))),
    }
}

/// Sends the request, and passes on progress and questions until it is answered.
async fn exchange(
    link: &SessionHandle,
    params: CallToolRequestParams,
    context: &ToolContext,
    server: &Server,
) -> Result<ServerResult, ServiceError> {
    let (mut heard, listening) = link.listener.listen();
    let request = ClientRequest::CallToolRequest(CallToolRequest::new(params));
    let mut sent =
        link.peer.send_cancellable_request(request, PeerRequestOptions::default()).await?;
    listening.identify(sent.id.clone());
    let mut pending = Pending { peer: link.peer.clone(), id: Some(sent.id.clone()) };
    let (mut questions, mut asked) = (FuturesUnordered::new(), Vec::new());
    let response = loop {
        tokio::select! {
            // What was said before the result is shown before it.
            biased;
            Some(heard) = heard.recv() => match heard {
                CallEvent::Question(question) => {
                    asked.push(question.id.clone());
                    questions.push(ask(question, context, server));
                }
                CallEvent::Progress(progress) if progress.progress_token == sent.progress_token => {
                    context.progress(server.secrets().hide_in_data(&progress_text(&progress)));
                }
                CallEvent::Notice(notice) => context.progress(server.secrets().hide(&notice)),
                CallEvent::Refusal(why) => server.report(REFUSED, why),
                // The server still waits for the answer, so the call is cancelled.
                CallEvent::Undelivered(id) if asked.contains(&id) => {
                    return Err(ServiceError::McpError(unread_error(UNDELIVERED)));
                }
                CallEvent::Progress(_) | CallEvent::Undelivered(_) => {}
            },
            response = &mut sent.rx => break response,
            Some(()) = questions.next() => {}
        }
    };
    pending.id = None;
    listening.finish();
    response.unwrap_or(Err(ServiceError::TransportClosed))
}

async fn ask(question: Question, context: &ToolContext, server: &Server) {
    let Question { params, mut answer, .. } = question;
    let response = match elicitation::inquiry(&params, &server.secrets()) {
        Ok(inquiry) => tokio::select! {
            () = answer.closed() => return,
            reply = context.ask(inquiry) => {
                Ok(elicitation::response(&reply, elicitation::is_form(&params)))
            }
        },
        Err(problem) => {
            server.report(REFUSED, &problem);
            Err(problem)
        }
    };
    let _ = answer.send(response);
}

fn progress_text(progress: &ProgressNotificationParam) -> String {
    let count = match progress.total {
        Some(total) => format!("{} of {total}", progress.progress),
        None => progress.progress.to_string(),
    };
    progress.message.as_ref().map_or(count.clone(), |message| format!("{message} ({count})"))
}

fn refusal(server: &str, error: &ErrorData) -> String {
    let details = error.data.as_ref().map(|data| format!(" {}", numbers::to_json(data)));
    let details = details.unwrap_or_default();
    format!(
        "the server {server:?} answered with error {}: {}{details}",
        error.code.0, error.message
    )
}

/// Tells the server to stop, if the call is dropped: it timed out, or the person stopped it.
struct Pending {
    peer: Peer<RoleClient>,
    id: Option<RequestId>,
}

impl Drop for Pending {
    fn drop(&mut self) {
        if let (Some(id), Ok(runtime)) = (self.id.take(), Handle::try_current()) {
            let peer = self.peer.clone();
            let notice = CancelledNotificationParam::new(Some(id), None);
            runtime.spawn(async move { peer.notify_cancelled(notice).await });
        }
    }
}
