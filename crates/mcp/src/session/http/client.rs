//! The requests of streamable HTTP. rmcp's own client parses an answer before we could sanitize it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use futures::StreamExt;
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderName, HeaderValue};
use reqwest::{RequestBuilder, Response, StatusCode};
use rmcp::model::{
    ClientJsonRpcMessage, ClientRequest, JsonRpcMessage, RequestId, ServerJsonRpcMessage,
};
use rmcp::transport::auth::AuthError;
use rmcp::transport::common::http_header::{
    EVENT_STREAM_MIME_TYPE, HEADER_LAST_EVENT_ID, HEADER_SESSION_ID, JSON_MIME_TYPE,
};
use rmcp::transport::streamable_http_client::{
    StreamableHttpClient, StreamableHttpError, StreamableHttpPostResponse as Posted,
};

use super::events::{self, Events};
use crate::lock;
use crate::oauth::{Account, Challenge};
use crate::session::sanitizer::Sanitizer;

/// How much is read of a page that is no message.
const PAGE_BYTES: usize = 64 << 10;
const RENEWED: &str = "it refused its token, which has now been renewed; call it again";

pub(in crate::session) type HttpError = StreamableHttpError<reqwest::Error>;
type Headers = HashMap<HeaderName, HeaderValue>;

/// Credentials are among the headers or in the account, so rmcp never passes it a token. rmcp's own
/// client for OAuth would send a call again after a 401.
#[derive(Clone)]
pub(in crate::session) struct Client {
    pub(super) http: reqwest::Client,
    pub(super) sanitizer: Sanitizer,
    pub(super) account: Option<Arc<Account>>,
    /// The id of the last event before one that was too large. Resuming there would never end.
    pub(super) stuck_at: Arc<Mutex<Option<String>>>,
}

impl StreamableHttpClient for Client {
    type Error = reqwest::Error;

    async fn post_message(
        &self,
        url: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        _token: Option<String>,
        headers: Headers,
    ) -> Result<Posted, HttpError> {
        let mut request = (self.http.post(&*url).headers(headers.into_iter().collect()))
            .header(ACCEPT, format!("{JSON_MIME_TYPE}, {EVENT_STREAM_MIME_TYPE}"));
        if let Some(session) = &session {
            request = request.header(HEADER_SESSION_ID, &**session);
        }
        let is_call = matches!(&message, JsonRpcMessage::Request(it)
            if matches!(it.request, ClientRequest::CallToolRequest(_)));
        let response = self.send(request.json(&message), !is_call).await?;
        match (response.status(), message) {
            (StatusCode::NOT_FOUND, _) if session.is_some() => Err(HttpError::SessionExpired),
            (StatusCode::UNAUTHORIZED, _) => Err(error_page(response).await),
            _ if Challenge::of(&response).is_some() => Err(error_page(response).await),
            (StatusCode::ACCEPTED | StatusCode::NO_CONTENT, _) => Ok(Posted::Accepted),
            (_, JsonRpcMessage::Request(request)) => self.answer(response, request.id).await,
            (status, _) if status.is_success() => Ok(Posted::Accepted),
            _ => Err(error_page(response).await),
        }
    }

    async fn get_stream(
        &self,
        url: Arc<str>,
        session: Option<Arc<str>>,
        last_event: Option<String>,
        _token: Option<String>,
        headers: Headers,
    ) -> Result<Events, HttpError> {
        if last_event.is_some() && *lock(&self.stuck_at) == last_event {
            return Err(HttpError::UnexpectedEndOfStream);
        }
        let mut request = (self.http.get(&*url).headers(headers.into_iter().collect()))
            .header(ACCEPT, format!("{EVENT_STREAM_MIME_TYPE}, {JSON_MIME_TYPE}"));
        if let Some(session) = &session {
            request = request.header(HEADER_SESSION_ID, &**session);
        }
        if let Some(last_event) = &last_event {
            request = request.header(HEADER_LAST_EVENT_ID, last_event);
        }
        // A refusal here is no reason to sign in, since the stream is optional.
        let response = authorized(request, self.token().await?).send().await?;
        match (response.status(), media_type(&response)) {
            (StatusCode::METHOD_NOT_ALLOWED, _) => return Err(HttpError::ServerDoesNotSupportSse),
            (StatusCode::NOT_FOUND, _) if session.is_some() => {
                return Err(HttpError::SessionExpired);
            }
            (status, _) if !status.is_success() => return Err(error_page(response).await),
            (_, kind) if kind != EVENT_STREAM_MIME_TYPE => {
                return Err(HttpError::UnexpectedContentType(Some(kind)));
            }
            _ => {}
        }
        let (stuck_at, mut last_event) = (self.stuck_at.clone(), last_event);
        let events = events::of(response, &self.sanitizer).inspect(move |item| match item {
            Ok(event) if event.id.is_some() => last_event.clone_from(&event.id),
            Err(error) if events::is_too_large(error) => *lock(&stuck_at) = last_event.take(),
            _ => {}
        });
        Ok(events.boxed())
    }

    async fn delete_session(
        &self,
        url: Arc<str>,
        session: Arc<str>,
        _token: Option<String>,
        headers: Headers,
    ) -> Result<(), HttpError> {
        self.http.delete_session(url, session, self.token().await?, headers).await
    }
}

impl Client {
    /// If the token is refused and a new one can be had, the request is sent again if it `may_repeat`.
    async fn send(&self, request: RequestBuilder, may_repeat: bool) -> Result<Response, HttpError> {
        let Some(account) = &self.account else { return Ok(request.send().await?) };
        let (again, token) = (request.try_clone().filter(|_| may_repeat), self.token().await?);
        let mut response = authorized(request, token.clone()).send().await?;
        if let Some(challenge) = Challenge::of(&response).filter(|it| !it.is_for_more_scope)
            && let Some(new) = account.replace(token, challenge).await.map_err(no_token)?
        {
            let Some(again) = again else { return Err(no_token(RENEWED.into())) };
            response = again.bearer_auth(new).send().await?;
        }
        account.note(&response).await;
        Ok(response)
    }

    async fn token(&self) -> Result<Option<String>, HttpError> {
        let Some(account) = &self.account else { return Ok(None) };
        account.token().await.map_err(no_token)
    }

    async fn answer(&self, response: Response, id: RequestId) -> Result<Posted, HttpError> {
        let header = |name: &str| Some(response.headers().get(name)?.to_str().ok()?.to_owned());
        let (status, session) = (response.status(), header(HEADER_SESSION_ID));
        let kind = media_type(&response);
        match (kind.as_str(), status.is_success()) {
            (JSON_MIME_TYPE, _) => {}
            (EVENT_STREAM_MIME_TYPE, true) => {
                return Ok(Posted::Sse(events::answering(id, response, &self.sanitizer), session));
            }
            (_, true) => return Err(HttpError::UnexpectedContentType(Some(kind))),
            (_, false) => return Err(error_page(response).await),
        }
        let body = read_bounded(response, self.sanitizer.most_bytes()).await?;
        let text = match body.len() > self.sanitizer.most_bytes() {
            true => self.sanitizer.overflow(&id),
            false => self.sanitizer.sanitize(&body),
        };
        match serde_json::from_str::<ServerJsonRpcMessage>(&text) {
            // An error without the request's id does not say what became of the request.
            Ok(JsonRpcMessage::Error(error)) if error.id.as_ref() == Some(&id) => {
                Ok(Posted::Json(JsonRpcMessage::Error(error), session))
            }
            Ok(JsonRpcMessage::Response(answer)) if status.is_success() || answer.id == id => {
                Ok(Posted::Json(JsonRpcMessage::Response(answer), session))
            }
            _ => Err(unexpected(status, &body)),
        }
    }
}

fn authorized(request: RequestBuilder, token: Option<String>) -> RequestBuilder {
    token.into_iter().fold(request, RequestBuilder::bearer_auth)
}

/// The server has not acted on the request.
fn no_token(problem: String) -> HttpError {
    HttpError::Auth(AuthError::InternalError(problem))
}

fn media_type(response: &Response) -> String {
    let header = response.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
    header.unwrap_or_default().split(';').next().unwrap_or_default().trim().to_ascii_lowercase()
}

/// The body, or a start of it that is longer than `most_bytes`.
async fn read_bounded(mut response: Response, most_bytes: usize) -> reqwest::Result<Vec<u8>> {
    let mut body = Vec::new();
    while body.len() <= most_bytes
        && let Some(chunk) = response.chunk().await?
    {
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

async fn error_page(response: Response) -> HttpError {
    let status = response.status();
    unexpected(status, &read_bounded(response, PAGE_BYTES).await.unwrap_or_default())
}

fn unexpected(status: StatusCode, body: &[u8]) -> HttpError {
    let start = String::from_utf8_lossy(&body[..body.len().min(PAGE_BYTES)]);
    HttpError::UnexpectedServerResponse(format!("HTTP {status}: {start}").into())
}
