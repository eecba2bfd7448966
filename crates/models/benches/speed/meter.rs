//! A model that notes what each of its replies cost.

use std::sync::Arc;
use std::time::{Duration, Instant};

use countersign::{BoxError, BoxStream, Cancellation, Model, ModelRequest, Piece};
use countersign_models::LocalModel;
use futures::{StreamExt, TryStreamExt};
use parking_lot::Mutex;

pub(crate) const TIMED_STEPS: usize = 16;

#[derive(Clone)]
pub(crate) struct Meter {
    model: LocalModel,
    last: Arc<Mutex<Option<Cost>>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Cost {
    pub(crate) prompt: u64,
    /// Prompt tokens that were not in the cache.
    pub(crate) read: u64,
    pub(crate) until_first_piece: Duration,
    /// The mean time between the last [`TIMED_STEPS`] pieces of words or arguments.
    pub(crate) step: Option<Duration>,
}

impl Meter {
    pub(crate) fn new(model: LocalModel) -> Self {
        Self { model, last: Arc::default() }
    }

    /// The cost of the latest reply.
    pub(crate) fn last(&self) -> Result<Cost, BoxError> {
        Ok(self.last.lock().take().ok_or("the model did not finish a reply")?)
    }

    /// The pieces of a reply to `request`, and their cost.
    pub(crate) async fn reply(
        &self,
        request: ModelRequest,
    ) -> Result<(Vec<Piece>, Cost), BoxError> {
        let (cancellation, _guard) = Cancellation::new();
        Ok((self.generate(request, cancellation).try_collect().await?, self.last()?))
    }
}

impl Model for Meter {
    fn generate(
        &self,
        request: ModelRequest,
        cancellation: Cancellation,
    ) -> BoxStream<Result<Piece, BoxError>> {
        let (last, started, mut first) = (Arc::clone(&self.last), Instant::now(), None);
        let mut steps = Vec::new();
        Box::pin(self.model.generate(request, cancellation).inspect(move |piece| {
            let until_first_piece = *first.get_or_insert(started.elapsed());
            if let Ok(Piece::Text(_) | Piece::Arguments(_)) = piece {
                steps.push(Instant::now());
            }
            if let Ok(Piece::Usage(usage)) = piece {
                let prompt = usage.input_tokens.unwrap_or(0);
                *last.lock() = Some(Cost {
                    prompt,
                    read: prompt - usage.cached_input_tokens.unwrap_or(0),
                    until_first_piece,
                    step: steps
                        .last_chunk::<{ TIMED_STEPS + 1 }>()
                        .map(|timed| (timed[TIMED_STEPS] - timed[0]) / TIMED_STEPS as u32),
                });
            }
        }))
    }
}
