//! A remote agent as a connection.

mod builder;
mod error;
mod error_frames;
mod exchange;
mod naming;
mod raw;
mod result_parts;

use std::fmt;
use std::pin::pin;
use std::sync::Arc;

use countersign::protocol::{Frame, RunAgentInput};
use countersign::{BoxError, BoxStream, Cancellation, Connection};
use countersign_io::address;
use futures::StreamExt;

pub use builder::RemoteAgentBuilder;
pub use error::RequestError;
pub use raw::RawReply;

use crate::SetupError;
use exchange::Target;

/// An AG-UI endpoint as a [`Connection`]. Its runs must be polled in a tokio runtime.
///
/// Each run is one `POST`. A request is repeated only when no connection could be made, since an
/// agent that got it twice might act twice. The exception is a request with images or files from
/// tools that gets status 400, 413 or 422: it is sent once more, with those described in words.
/// Failures are [`RequestError`]s.
///
/// ```
/// use countersign_http::RemoteAgent;
///
/// let agent = RemoteAgent::builder("http://localhost:8000/agent")
///     .header("X-Team", "decks")
///     .protobuf(true)
///     .build()?;
/// assert!(agent.is_loopback());
/// # Ok::<(), countersign_http::SetupError>(())
/// ```
#[derive(Clone)]
pub struct RemoteAgent(Arc<Target>);

impl RemoteAgent {
    /// The agent at `url`, with the default settings.
    ///
    /// # Errors
    /// As for [`RemoteAgentBuilder::build`].
    pub fn new(url: impl Into<String>) -> Result<Self, SetupError> {
        Self::builder(url).build()
    }

    /// Starts on the settings for the agent at `url`. A user name and password in the URL are sent
    /// as basic authentication.
    pub fn builder(url: impl Into<String>) -> RemoteAgentBuilder {
        RemoteAgentBuilder::new(url.into())
    }

    /// Whether the URL names this machine. Requests to such a URL never leave it: they use no
    /// proxy, no name server and no redirect to elsewhere. The agent itself may still call a
    /// model on another machine.
    pub fn is_loopback(&self) -> bool {
        address::is_loopback(&self.0.url)
    }
}

impl Connection for RemoteAgent {
    fn connect(
        &self,
        input: RunAgentInput,
        cancellation: Cancellation,
    ) -> BoxStream<Result<Frame, BoxError>> {
        let target = self.0.clone();
        // The exchange lives inside the stream so that cancelling drops it, which hangs up.
        Box::pin(async_stream::stream! {
            let mut frames = pin!(target.run(input).take_until(cancellation.cancelled()));
            while let Some(frame) = frames.next().await {
                yield frame.map_err(BoxError::from);
            }
        })
    }

    fn identity(&self) -> Option<String> {
        Some(naming::identity(&self.0.url))
    }
}

/// Shows the URL without what may be a credential: its user name, password and query, and any part
/// of its path that is not a plain word.
impl fmt::Display for RemoteAgent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&naming::shown(&self.0.url, &self.0.secrets))
    }
}

impl fmt::Debug for RemoteAgent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "RemoteAgent({self})")
    }
}
