//! The requests of streamable HTTP. rmcp's own client parses an answer before we could sanitize it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use futures::StreamExt;
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderName, HeaderValue};
use reqwest::{Response, StatusCode};
use rmcp::model::{ClientJsonRpcMessage, JsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::transport::common::http_header::{
    EVENT_STREAM_MIME_TYPE, HEADER_LAST_EVENT_ID, HEADER_SESSION_ID, JSON_MIME_TYPE,
};
use rmcp::transport::streamable_http_client::{
    StreamableHttpClient, StreamableHttpError, StreamableHttpPostResponse as Posted,
};

use super::events::{self, Events};
use crate::lock;
use crate::session::sanitizer::Sanitizer;

/// How much is read of a page that is no message.
const PAGE_BYTES: usize = 64 << 10;

pub(in crate::session) type HttpError = StreamableHttpError<reqwest::Error>;
type Headers = HashMap<HeaderName, HeaderValue>;

/// Credentials are among the headers, so rmcp never passes it a token.
#[derive(Clone)]
pub(in crate::session) struct Client {
    pub(super) http: reqwest::Client,
    pub(super) sanitizer: Sanitizer,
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
        let response = request.json(&message).send().await?;
        match (response.status(), message) {
            (StatusCode::NOT_FOUND, _) if session.is_some() => Err(HttpError::SessionExpired),
            (StatusCode::UNAUTHORIZED, _) => Err(error_page(response).await),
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
        let response = request.send().await?;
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
        self.http.delete_session(url, session, None, headers).await
    }
}

impl Client {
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
