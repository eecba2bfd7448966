//! HTTP as far as the checks need it, so that this crate compiles no HTTP stack.

use std::fmt;

use countersign::{BoxError, BoxFuture, BoxStream, Shareable};

/// Sends requests to one endpoint, and repairs nothing in either direction.
pub trait Transport: Shareable {
    /// Posts `body` as `application/json`, with this `Accept` header.
    fn post<'a>(
        &'a self,
        body: Vec<u8>,
        accept: &'a str,
    ) -> BoxFuture<'a, Result<HttpReply, BoxError>>;

    /// Hears the name of the check that the next request is for.
    fn announce(&self, _check: &str) {}
}

/// An HTTP response whose body is still arriving.
#[non_exhaustive]
pub struct HttpReply {
    /// The status code.
    pub status: u16,
    /// The `Content-Type` header.
    pub content_type: Option<String>,
    /// The body, a read at a time. An error breaks the connection off.
    pub body: BoxStream<Result<Vec<u8>, BoxError>>,
}

impl HttpReply {
    /// A reply from its parts.
    pub fn new(
        status: u16,
        content_type: Option<String>,
        body: BoxStream<Result<Vec<u8>, BoxError>>,
    ) -> Self {
        Self { status, content_type, body }
    }
}

impl fmt::Debug for HttpReply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HttpReply").field("status", &self.status).finish_non_exhaustive()
    }
}
