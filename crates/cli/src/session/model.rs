//! What a model in this process reads ahead, and keeps for the next process.

use countersign::protocol::{Message, ThreadId};
use countersign::{BoxError, ModelRequest, Status};
use countersign_models::{KvCache, LocalModel};
use futures::channel::oneshot;

use super::{Plan, Session, ctrl_c};
use crate::home::Home;

pub(super) fn saved(home: &Home, plan: &Plan) -> Option<(KvCache, ThreadId)> {
    let cache = match plan.setup.kv_cache {
        Some(0) => return None,
        Some(limit) => home.kv_cache().limit(limit as u64),
        None => home.kv_cache(),
    };
    Some((cache, plan.thread.clone()))
}

impl Session<'_> {
    /// Lets the model read what it can while the person types or decides.
    pub(crate) fn warm_up(&self) -> Result<(), BoxError> {
        if let Some(model) = self.source.model.get() {
            self.read_ahead(model, self.runtime.block_on(self.chat.snapshot())?.messages);
        }
        Ok(())
    }

    /// Comes last, after all output. It only saves time, so its failure is just a warning.
    pub(crate) fn save_model(&mut self) -> Result<(), BoxError> {
        if let Err(error) = self.try_to_save() {
            self.screen.problem(&format!(
                "warning: cannot save what the model has read: {error}; the next command will be \
                 slower. --kv-cache 0 turns saving off"
            ))?;
        }
        Ok(())
    }

    fn try_to_save(&mut self) -> Result<(), BoxError> {
        let (home, thread) = (self.home, self.plan.thread.clone());
        if self.plan.setup.kv_cache == Some(0) {
            return Ok(home.forget_kv_cache(&thread)?);
        }
        let Some(model) = self.source.model.get().cloned() else { return Ok(()) };
        let stored = self.runtime.block_on(home.read(&thread))?.snapshot();
        if stored.messages.is_empty() {
            return Ok(());
        }
        if *stored.turn.status() == Status::Waiting {
            self.read_ahead(&model, stored.messages);
        }

        // On a thread of its own, so that Ctrl-C need not wait for it.
        let (sender, saved) = oneshot::channel();
        std::thread::spawn(move || sender.send(model.save()).is_ok());
        let saved = self.runtime.block_on(async {
            tokio::select! {
                saved = saved => saved.unwrap_or(Ok(())),
                () = ctrl_c(self.plan.catches_ctrl_c) => Ok(()),
            }
        });
        // The lease was given up, so the thread may have been deleted meanwhile.
        if self.runtime.block_on(home.existing(Some(&thread))).is_err() {
            home.forget_kv_cache(&thread)?;
        }
        Ok(saved?)
    }

    fn read_ahead(&self, model: &LocalModel, messages: Vec<Message>) {
        let system = self.plan.setup.system.iter().map(|text| Message::system("system", text));
        let tools = self.kit.tools().iter().map(|tool| tool.definition().clone()).collect();
        model.warm_up(&ModelRequest::new(system.chain(messages).collect(), tools));
    }
}
