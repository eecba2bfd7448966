//! A connection that is made only when a run needs it.

use std::sync::Arc;

use countersign::protocol::{Frame, RunAgentInput};
use countersign::{BoxError, BoxFuture, BoxStream, Cancellation, Connection};
use futures::future::Shared;
use futures::{FutureExt, TryFutureExt};

pub(super) struct Deferred(Shared<BoxFuture<'static, Result<Arc<dyn Connection>, String>>>);

impl Deferred {
    pub(super) fn new(
        make: impl Future<Output = Result<Arc<dyn Connection>, BoxError>> + Send + 'static,
    ) -> Self {
        Self(make.map_err(|error| error.to_string()).boxed().shared())
    }
}

impl Connection for Deferred {
    fn connect(
        &self,
        input: RunAgentInput,
        cancellation: Cancellation,
    ) -> BoxStream<Result<Frame, BoxError>> {
        let made = self.0.clone().map_err(BoxError::from);
        Box::pin(made.map_ok(|made| made.connect(input, cancellation)).try_flatten_stream())
    }
}
