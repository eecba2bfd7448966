//! A connection that is made only when a run needs it.

use std::sync::Arc;

use countersign::protocol::{Frame, RunAgentInput};
use countersign::{BoxError, BoxStream, Cancellation, Connection};
use futures::TryFutureExt;
use tokio::sync::OnceCell;

/// If making it fails, so does that run, and the next one tries again.
pub(crate) struct Deferred<F> {
    make: Arc<F>,
    model: Option<String>,
    /// Absent if each run makes its own.
    made: Option<Arc<OnceCell<Arc<dyn Connection>>>>,
}

impl<F> Deferred<F> {
    /// `model` is the name of its model, if that is known already.
    pub(crate) fn new(model: Option<String>, make: F) -> Self {
        Self { make: Arc::new(make), model, made: Some(Arc::default()) }
    }

    /// Makes a connection for each run, and so holds none between runs.
    #[cfg(feature = "local")]
    pub(crate) fn for_each_run(model: Option<String>, make: F) -> Self {
        Self { make: Arc::new(make), model, made: None }
    }
}

impl<F, Making> Connection for Deferred<F>
where
    F: Fn() -> Making + Send + Sync + 'static,
    Making: Future<Output = Result<Arc<dyn Connection>, BoxError>> + Send + 'static,
{
    fn model(&self) -> Option<String> {
        self.model.clone().or_else(|| self.made.as_ref()?.get()?.model())
    }

    fn connect(
        &self,
        input: RunAgentInput,
        cancellation: Cancellation,
    ) -> BoxStream<Result<Frame, BoxError>> {
        let (make, made) = (self.make.clone(), self.made.clone().unwrap_or_default());
        let stream = async move {
            let connection = made.get_or_try_init(&*make).await?;
            Ok(connection.connect(input, cancellation))
        };
        Box::pin(stream.try_flatten_stream())
    }
}
