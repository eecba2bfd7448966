//! A connection as a route.

use std::convert::Infallible;
use std::fmt;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::Request;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, VARY};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, post};
use countersign::Connection;
use countersign::protocol::event::RunError;
use countersign::protocol::{Event, Format, Limits, RunId, Stages};
use futures::{Stream, StreamExt};
use tokio::time::timeout;

use super::failures::Failures;
use super::notices::Notices;
use super::refusal::Refusal;
use super::{relay, request};

const KEEP_ALIVE: &[u8] = b": keep-alive\n\n";

/// A [`Connection`] as an AG-UI endpoint. To serve a model, wrap it in a
/// [`Bridge`](countersign::Bridge).
///
/// Whatever the connection does, the client gets a valid stream: an error, a panic, an early end
/// or an invalid event becomes a `RUN_ERROR`. The connection is polled only as fast as the client
/// reads, and is cancelled when the client leaves.
///
/// A failure's text may quote a URL, a path or another server's reply, so the client gets its code
/// and a plain message. The rest goes to `tracing` and to [`on_failure`](Self::on_failure).
///
/// An endpoint does not check who is asking. Serve it with a [`Listener`](crate::Listener), or put
/// a [`Guard`](crate::Guard) in front of it:
///
/// ```
/// use countersign_http::{Endpoint, Guard};
///
/// fn app(agent: impl countersign::Connection) -> axum::Router {
///     let routes = axum::Router::new().route("/agent", Endpoint::new(agent).into_route());
///     Guard::new().protect(routes)
/// }
/// ```
#[derive(Clone)]
#[must_use]
pub struct Endpoint {
    connection: Arc<dyn Connection>,
    limits: Limits,
    stages: Option<Stages>,
    keep_alive: Duration,
    failures: Failures,
}

impl Endpoint {
    /// An endpoint whose runs come from `connection`.
    pub fn new(connection: impl Connection) -> Self {
        Self {
            connection: Arc::new(connection),
            limits: Limits::new(),
            stages: None,
            keep_alive: Duration::from_secs(15),
            failures: Failures::default(),
        }
    }

    /// Sets the limits on a request's body and on the connection's events.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Sets the middleware, dialect and peer version for the connection, whose inputs are then
    /// [prepared](Stages::prepare) too. Their limits give way to the endpoint's own.
    pub fn stages(mut self, stages: Stages) -> Self {
        self.stages = Some(stages);
        self
    }

    /// How long an SSE stream may be silent before it gets a comment line. Fifteen seconds by
    /// default, and zero means never. The protobuf format has no such filler.
    pub fn keep_alive(mut self, interval: Duration) -> Self {
        self.keep_alive = interval;
        self
    }

    /// Calls `hook` with each failure in full, and the id of the run that was asked for.
    pub fn on_failure(mut self, hook: impl Fn(&RunId, &RunError) + Send + Sync + 'static) -> Self {
        self.failures.hook = Some(Arc::new(hook));
        self
    }

    /// Lets clients see in full the failures that `filter` accepts, such as those with a code of
    /// your own. By default they see none.
    pub fn reveal_errors(
        mut self,
        filter: impl Fn(&RunError) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.failures.reveals = Some(Arc::new(filter));
        self
    }

    /// The route, which takes `POST`.
    pub fn into_route<S: Clone + Send + Sync + 'static>(self) -> MethodRouter<S> {
        post(|request: Request| self.respond(request))
    }

    async fn respond(self, request: Request) -> Result<Response, Refusal> {
        let format = request::reply_format(request.headers());
        let mut notices = Notices::new(format);
        let mut input = request::input(request, &self.limits, &mut notices).await?;
        // An endpoint remembers no run, so only its client can name the one that a resume answers.
        for warning in self.stages.iter().flat_map(|stages| stages.prepare(&mut input, None)) {
            tracing::warn!("in the input for the agent: {warning}");
        }
        let pipeline = self.stages.unwrap_or_default().limits(self.limits).pipeline();
        let events = relay::run(self.connection, input, pipeline, self.failures, notices);
        let headers = [
            (CONTENT_TYPE.as_str(), format.media_type()),
            (CACHE_CONTROL.as_str(), "no-store"),
            (VARY.as_str(), "accept"),
            // Otherwise nginx holds events back until its buffer is full.
            ("x-accel-buffering", "no"),
        ];
        let body = encode(events, format, self.keep_alive).map(Ok::<_, Infallible>);
        Ok((headers, Body::from_stream(body)).into_response())
    }
}

/// A router with the endpoint at `/`.
impl From<Endpoint> for Router {
    fn from(endpoint: Endpoint) -> Self {
        Self::new().route("/", endpoint.into_route())
    }
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Endpoint")
            .field("limits", &self.limits)
            .field("stages", &self.stages)
            .field("keep_alive", &self.keep_alive)
            .finish_non_exhaustive()
    }
}

fn encode(
    events: impl Stream<Item = Event>,
    format: Format,
    keep_alive: Duration,
) -> impl Stream<Item = Vec<u8>> {
    async_stream::stream! {
        let mut events = pin!(events);
        loop {
            let next = if format == Format::Sse && !keep_alive.is_zero() {
                timeout(keep_alive, events.next()).await
            } else {
                Ok(events.next().await)
            };
            let mut bytes = Vec::new();
            match next {
                Ok(Some(event)) => format.encode(&event, &mut bytes),
                Ok(None) => break,
                Err(_) => bytes.extend(KEEP_ALIVE),
            }
            yield bytes;
        }
    }
}
