//! A model in this process, which is loaded once for all threads.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use countersign::protocol::ThreadId;
use countersign::{BoxError, Bridge, Connection};
use countersign_models::{DEFAULT_MODEL, KvCache, LocalModel, Progress, short_name};
use futures::channel::oneshot;
use serde_json::Value;

use super::{Deferred, Kind, Source, with};
use crate::options::{ServerOptions, SourceOptions};
use crate::problem::Problem;

type OnProgress = Box<dyn FnMut(Option<Progress>) + Send>;

pub(crate) struct LazyModel {
    name: String,
    tuning: ServerOptions,
    thinking: bool,
    /// It is locked while the model loads, so that a second load waits for the first.
    on_progress: Mutex<OnProgress>,
    loaded: Mutex<Option<LocalModel>>,
}

impl Source {
    /// Tells `show` of each step in downloading and loading a model in this process, and gives it
    /// `None` when that has ended, well or not. Set it before the model starts to load.
    pub fn on_progress(&self, show: impl FnMut(Option<Progress>) + Send + 'static) {
        if let Some(model) = self.local_model() {
            *model.on_progress.lock().unwrap_or_else(PoisonError::into_inner) = Box::new(show);
        }
    }

    /// Loads a model in this process now, and not when a run first needs it. That takes minutes if
    /// there is a download. For any other source, it does nothing.
    pub async fn load_model(&self) -> Result<(), Problem> {
        if let Some(model) = self.local_model() {
            model.clone().load().await?;
        }
        Ok(())
    }

    /// Frees the memory of a model in this process, once any reply under way has ended. The next
    /// run loads it again. [Save](crate::Assistant::save_kv_cache) what it has read first.
    pub fn unload_model(&self) {
        if let Some(model) = self.local_model() {
            model.slot().take();
        }
    }

    pub(crate) fn local_model(&self) -> Option<&Arc<LazyModel>> {
        let Kind::Local(model) = &self.kind else { return None };
        Some(model)
    }

    pub(super) fn local(options: &SourceOptions) -> Result<Self, Problem> {
        let model = LazyModel {
            name: options.model.as_deref().unwrap_or(DEFAULT_MODEL).to_owned(),
            tuning: options.server.clone(),
            thinking: thinking(&options.server)?,
            on_progress: Mutex::new(Box::new(drop)),
            loaded: Mutex::default(),
        };
        let label = format!("{}, on this device", model.name);
        Ok(Self { kind: Kind::Local(Arc::new(model)), label })
    }
}

impl LazyModel {
    pub(crate) fn loaded(&self) -> Option<LocalModel> {
        self.slot().clone()
    }

    fn slot(&self) -> MutexGuard<'_, Option<LocalModel>> {
        self.loaded.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// With a `cache`, it goes on from what was saved for that thread.
    pub(crate) fn connection(
        self: &Arc<Self>,
        cache: Option<(KvCache, ThreadId)>,
    ) -> Arc<dyn Connection> {
        let model = self.clone();
        Arc::new(Deferred::for_each_run(Some(short_name(&self.name).to_owned()), move || {
            let (model, cache) = (model.clone(), cache.clone());
            async move {
                let model = model.load().await?;
                let model = with(model, cache, |it, (cache, thread)| it.kv_cache(cache, &thread));
                Ok(Arc::new(Bridge::new(model)) as Arc<dyn Connection>)
            }
        }))
    }

    async fn load(self: Arc<Self>) -> Result<LocalModel, BoxError> {
        match self.loaded() {
            Some(model) => Ok(model),
            None => detached(move || self.load_blocking()).await,
        }
    }

    fn load_blocking(&self) -> Result<LocalModel, BoxError> {
        let mut show = self.on_progress.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(model) = self.loaded() {
            return Ok(model);
        }
        let model = LocalModel::load(&self.name, |step| show(Some(step)));
        show(None);
        let ServerOptions { context_size, reply_limit, temperature, seed, .. } = self.tuning;
        let mut model =
            with(model?.thinking(self.thinking), context_size, LocalModel::context_size);
        model = with(model, reply_limit, LocalModel::reply_limit);
        model = with(model, temperature.map(|it| it as f32), LocalModel::temperature);
        model = with(model, seed, LocalModel::seed);
        Ok(self.slot().insert(model).clone())
    }
}

/// The option has the name that Ollama gives it.
fn thinking(options: &ServerOptions) -> Result<bool, Problem> {
    match options.model_option.iter().rfind(|(name, _)| name == "think") {
        Some((_, Value::Bool(thinking))) => Ok(*thinking),
        None | Some((_, Value::Null)) => Ok(false),
        Some(_) => Err(Problem::cannot_start(
            "a model on this device takes only think=true or think=false as its --model-option",
        )),
    }
}

/// Does blocking work on a thread of its own. A runtime waits for its own blocking tasks before it
/// ends, so those would hold up a program that was asked to quit.
pub(crate) async fn detached<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, BoxError> + Send + 'static,
) -> Result<T, BoxError> {
    let (sender, result) = oneshot::channel();
    std::thread::Builder::new().spawn(move || drop(sender.send(work())))?;
    result.await?
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn thinking_is_off_unless_asked_for() {
        let read = |options: Value| {
            thinking(&serde_json::from_value(json!({ "model_option": options })).unwrap()).ok()
        };
        assert_eq!(read(json!([])), Some(false));
        assert_eq!(read(json!([["think", true]])), Some(true));
        assert_eq!(read(json!([["think", true], ["think", false]])), Some(false));
        assert_eq!(read(json!([["think", "high"]])), None);
    }
}
