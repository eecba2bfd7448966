//! Passes each request to the one agent, and its reply back as it comes.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::rejection::BytesRejection;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::header::CONNECTION;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use countersign::BoxError;
use countersign::protocol::{Limit, Limits};
use countersign_io::client;
use futures::Stream;
use url::Url;

use super::tap::{Session, Tap, header, say};

/// These are about one connection, and not about the message.
const HOP_BY_HOP: [&str; 10] = [
    "connection",
    "expect",
    "host",
    "keep-alive",
    "proxy-authenticate",
    "proxy-authorization",
    "proxy-connection",
    "te",
    "transfer-encoding",
    "upgrade",
];
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Lets the last bytes leave before the client's connection is broken as the agent's was.
const BEFORE_ABORT: Duration = Duration::from_millis(20);

pub(super) struct Relay {
    http: reqwest::Client,
    url: Url,
    session: Arc<Session>,
    limits: Limits,
}

impl Relay {
    pub(super) fn new(url: Url, session: Arc<Session>, limits: Limits) -> Result<Self, BoxError> {
        let http = client::builder(&url)?.connect_timeout(CONNECT_TIMEOUT).build()?;
        Ok(Self { http, url, session, limits })
    }

    pub(super) fn into_routes(self) -> Router {
        let body_limit = DefaultBodyLimit::max(self.limits.get(Limit::Body));
        Router::new().fallback(relay).layer(body_limit).with_state(Arc::new(self))
    }

    /// Any other address would mean something else to the agent, such as to stop a run.
    fn is_for_agent(&self, uri: &Uri) -> bool {
        ["/", self.url.path()].contains(&uri.path())
            && uri.query().is_none_or(|query| Some(query) == self.url.query())
    }
}

async fn relay(
    State(relay): State<Arc<Relay>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Result<Bytes, BytesRejection>,
) -> Response {
    relay.session.note_request(&headers);
    if !relay.is_for_agent(&uri) {
        let why = "it forwards only / and the agent's own path, with no query but that of its URL";
        return refuse(StatusCode::NOT_FOUND, why);
    }
    let body = match body {
        Ok(body) => body,
        Err(refusal) if refusal.status() == StatusCode::PAYLOAD_TOO_LARGE => {
            return refuse(refusal.status(), &relay.limits.explain(Limit::Body, "the body"));
        }
        Err(refusal) => return refusal.into_response(),
    };
    let mut tap = (method == Method::POST).then(|| relay.session.tap(&headers, &body));
    let request = relay.http.request(method.clone(), relay.url.clone());
    let mut reply = match request.headers(end_to_end(headers)).body(body).send().await {
        Ok(reply) => reply,
        Err(error) => {
            let why =
                format!("the agent gave no reply: {}", client::root_cause(&error.without_url()));
            tap.iter_mut().for_each(|tap| tap.abandon(&why));
            return refuse(StatusCode::BAD_GATEWAY, &why);
        }
    };
    let (status, length) = (reply.status(), reply.content_length());
    let headers = end_to_end(std::mem::take(reply.headers_mut()));
    relay.session.note_reply(&headers);
    match &mut tap {
        Some(tap) => tap.head(status, &headers),
        None => say(&format!("{method}: passed on unjudged, and answered with HTTP {status}")),
    }
    // With a length of zero, nothing asks for the body.
    tap.take_if(|_| length == Some(0)).into_iter().for_each(Tap::end);
    (status, headers, Body::from_stream(pass_on(reply, length, tap))).into_response()
}

/// A client that hangs up drops this, which hangs up on the agent.
fn pass_on(
    mut reply: reqwest::Response,
    mut left: Option<u64>,
    mut tap: Option<Tap>,
) -> impl Stream<Item = io::Result<Bytes>> {
    async_stream::stream! {
        loop {
            let read = reply.chunk().await;
            if let (Ok(Some(bytes)), Some(tap)) = (&read, &mut tap) {
                tap.push(bytes);
                left = left.map(|left| left.saturating_sub(bytes.len() as u64));
            }
            // After the last byte of a declared length, this is not polled again.
            let is_over = left == Some(0) || !matches!(read, Ok(Some(_)));
            tap.take_if(|_| is_over).into_iter().for_each(Tap::end);
            match read {
                Ok(Some(bytes)) => yield Ok(bytes),
                Ok(None) => break,
                Err(_) => {
                    tokio::time::sleep(BEFORE_ABORT).await;
                    yield Err(io::ErrorKind::ConnectionAborted.into());
                    break;
                }
            }
        }
    }
}

fn end_to_end(mut headers: HeaderMap) -> HeaderMap {
    let named = header(&headers, CONNECTION).unwrap_or_default();
    for name in named.split(',').map(str::trim).chain(HOP_BY_HOP) {
        headers.remove(name);
    }
    headers
}

fn refuse(status: StatusCode, why: &str) -> Response {
    say(&format!("The proxy answered HTTP {status}: {why}"));
    (status, format!("countersign proxy: {why}\n")).into_response()
}
