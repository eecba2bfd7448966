//! Requests and replies as they are, for a tool that judges an endpoint.

use std::fmt;

use countersign::{BoxError, BoxStream};
use reqwest::header::CONTENT_TYPE;

use super::exchange::Reply;
use super::{RemoteAgent, RequestError};

/// A reply of any status, with its body undecoded.
#[non_exhaustive]
pub struct RawReply {
    /// The status code.
    pub status: u16,
    /// The `Content-Type` header.
    pub content_type: Option<String>,
    /// Every header, with its name in lower case.
    pub headers: Vec<(String, String)>,
    /// The body, a read at a time.
    pub body: BoxStream<Result<Vec<u8>, BoxError>>,
}

impl RemoteAgent {
    /// Posts any body with this `Accept` header, under the agent's credentials and timeouts.
    ///
    /// # Errors
    /// No reply came.
    pub async fn post(&self, body: Vec<u8>, accept: &str) -> Result<RawReply, RequestError> {
        let target = self.0.clone();
        let response = target.send(body, Some(accept)).await?;
        let status = response.status().as_u16();
        let content_type = response.headers().get(CONTENT_TYPE);
        let content_type =
            content_type.map(|value| String::from_utf8_lossy(value.as_bytes()).into());
        let headers = Vec::from_iter(response.headers().iter().map(|(name, value)| {
            (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into())
        }));
        let body = async_stream::try_stream! {
            let mut reply = Reply::new(&target, response);
            while let Some(bytes) = reply.read().await? {
                yield bytes.as_ref().to_vec();
            }
        };
        Ok(RawReply { status, content_type, headers, body: Box::pin(body) })
    }

    /// The text with a `*` for each byte of a credential that the agent may have repeated in it,
    /// even in part.
    pub fn redact(&self, text: &str) -> String {
        self.0.secrets.mask(text)
    }
}

impl fmt::Debug for RawReply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RawReply").field("status", &self.status).finish_non_exhaustive()
    }
}
