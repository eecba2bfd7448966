//! What a model in this process reads ahead, and keeps on disk for the next process.

use countersign::protocol::{Message, ThreadId};
use countersign::{ChatClient, ModelRequest, Status};
use countersign_models::{KvCache, LocalModel};

use super::Assistant;
use crate::home::Home;
use crate::problem::Problem;
use crate::source::detached;

impl Home {
    /// Deletes what a model in this process has saved of `thread`.
    pub fn forget_kv_cache(&self, thread: &ThreadId) -> Result<(), Problem> {
        let folder = self.kv_cache_folder();
        KvCache::new(&folder).forget(thread).map_err(|error| {
            let message = format!(
                "cannot delete the model's cache of thread {:?}: {error}; delete {} yourself",
                thread.as_str(),
                folder.display()
            );
            Problem::new("journal", message)
        })
    }
}

impl Assistant {
    /// Lets a model in this process read `thread`, whose client is `chat`, in the background. Call
    /// it when the person starts to type or to decide. It does nothing until the model is loaded.
    pub async fn warm_up(&self, thread: &ThreadId, chat: &ChatClient) -> Result<(), Problem> {
        if let Some(model) = self.loaded_model(thread) {
            let messages = chat.briefed_messages().await.map_err(|error| Problem::of(&error))?;
            self.read_ahead(&model, messages);
        }
        Ok(())
    }

    /// Saves what a model in this process has read of `thread`, so that the next process need not
    /// read it again. With a [`kv_cache`](crate::Options::kv_cache) of 0, it deletes what was saved.
    pub async fn save_kv_cache(&self, thread: &ThreadId) -> Result<(), Problem> {
        let home = self.home();
        if self.kv_cache().is_none() {
            return home.forget_kv_cache(thread);
        }
        let Some(model) = self.loaded_model(thread) else { return Ok(()) };
        let stored = home.read(thread).await?;
        let messages = stored.briefed_messages();
        if messages.is_empty() {
            return Ok(());
        }
        if *stored.turn().status() == Status::Waiting {
            self.read_ahead(&model, messages);
        }
        let saved = detached(move || Ok(model.save()?)).await;
        // Saving takes no lease, so the thread may have been deleted meanwhile.
        if !home.store().threads().await.is_ok_and(|all| all.iter().any(|it| it.id == *thread)) {
            home.forget_kv_cache(thread)?;
        }
        Ok(saved?)
    }

    pub(super) fn kv_cache(&self) -> Option<KvCache> {
        let cache = KvCache::new(self.home().kv_cache_folder());
        match self.options().kv_cache {
            Some(0) => None,
            Some(limit) => Some(cache.limit(limit as u64)),
            None => Some(cache),
        }
    }

    fn loaded_model(&self, thread: &ThreadId) -> Option<LocalModel> {
        let model = self.source().local_model()?.loaded()?;
        Some(match self.kv_cache() {
            Some(cache) => model.kv_cache(cache, thread),
            None => model,
        })
    }

    fn read_ahead(&self, model: &LocalModel, messages: Vec<Message>) {
        let system = self.options().system.iter().map(|text| Message::system("system", text));
        let tools = self.toolset().tools().iter().map(|tool| tool.definition().clone()).collect();
        model.warm_up(&ModelRequest::new(system.chain(messages).collect(), tools));
    }
}
