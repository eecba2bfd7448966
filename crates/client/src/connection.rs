//! The adapter trait for anything that speaks AG-UI.

use std::sync::Arc;

use countersign_protocol::{Event, Frame, RunAgentInput};
use futures::{Stream, StreamExt};

use crate::{BoxError, BoxStream, Cancellation, MaybeSend, Shareable};

/// A source of runs. It needs to know nothing about approvals.
///
/// A closure that takes the same two arguments and returns a stream of events is a connection:
///
/// ```
/// use countersign::protocol::{RunAgentInput, RunWriter};
///
/// let connection = |input: RunAgentInput, _cancellation| {
///     async_stream::stream! {
///         let mut run = RunWriter::new(&input);
///         run.text("Hello");
///         for event in run.finish() {
///             yield event;
///         }
///     }
/// };
/// countersign::ChatClient::builder(connection);
/// ```
pub trait Connection: Shareable {
    /// Starts the run that `input` asks for. The run must echo `input.run_id`, and the stream must
    /// end after the run's last event.
    fn connect(
        &self,
        input: RunAgentInput,
        cancellation: Cancellation,
    ) -> BoxStream<Result<Frame, BoxError>>;

    /// Tells this agent from others that the thread may be sent to. An `encryptedValue` goes back
    /// only to a connection with the identity of the one that gave it. The identity is stored, so
    /// it must hold no secret. A wrapper should pass it on.
    ///
    /// An agent with an identity may have tools of its own, so its call to a tool that the client
    /// lacks is left to it, or put to the person. From any other connection, and from a
    /// [`Bridge`](crate::Bridge) wherever that runs, such a call gets an error for the model.
    fn identity(&self) -> Option<String> {
        None
    }

    /// The name of the model that answers, to record with each answer. With none, the name comes
    /// from the usage that a run reports. A wrapper should pass it on.
    fn model(&self) -> Option<String> {
        None
    }
}

impl<F, S> Connection for F
where
    F: Fn(RunAgentInput, Cancellation) -> S + Shareable,
    S: Stream<Item: IntoFrame> + MaybeSend + 'static,
{
    fn connect(
        &self,
        input: RunAgentInput,
        cancellation: Cancellation,
    ) -> BoxStream<Result<Frame, BoxError>> {
        Box::pin(self(input, cancellation).map(IntoFrame::into_frame))
    }
}

impl<C: Connection + ?Sized> Connection for Arc<C> {
    fn connect(
        &self,
        input: RunAgentInput,
        cancellation: Cancellation,
    ) -> BoxStream<Result<Frame, BoxError>> {
        (**self).connect(input, cancellation)
    }

    fn identity(&self) -> Option<String> {
        (**self).identity()
    }

    fn model(&self) -> Option<String> {
        (**self).model()
    }
}

/// What the stream of a closure that is a [`Connection`] may yield: an event, a frame, or a
/// `Result` of either.
pub trait IntoFrame: 'static {
    /// Converts it.
    ///
    /// # Errors
    /// The item is itself an error.
    fn into_frame(self) -> Result<Frame, BoxError>;
}

impl IntoFrame for Event {
    fn into_frame(self) -> Result<Frame, BoxError> {
        Ok(self.into())
    }
}

impl IntoFrame for Frame {
    fn into_frame(self) -> Result<Frame, BoxError> {
        Ok(self)
    }
}

impl<T: Into<Frame> + 'static, E: Into<BoxError> + 'static> IntoFrame for Result<T, E> {
    fn into_frame(self) -> Result<Frame, BoxError> {
        self.map(Into::into).map_err(Into::into)
    }
}
