//! Going on with another thread or another model.

use std::collections::{HashMap, VecDeque};
use std::mem::replace;
use std::sync::Arc;

use countersign::BoxError;
use countersign::protocol::ThreadId;
use countersign_app::{Assistant, Options, Problem, SourceOptions, StoredOptions};

use super::{Session, builder, ctrl_c};
use crate::terminal::{self, Mode, Screen};

impl Session<'_> {
    /// A session for another thread, with the options that it has stored, or else with these. It
    /// shows nothing until this one [hands over](Self::hand_over).
    pub(crate) fn beside(
        &mut self,
        thread: ThreadId,
        stored: StoredOptions,
    ) -> Result<Self, BoxError> {
        let assistant = match stored.get()? {
            Some(its) if its != self.assistant.options().without_secrets() => {
                self.assistant_with(its)?
            }
            _ => self.assistant.clone(),
        };
        let connection = assistant.connection(&thread)?;
        let chat = builder(&assistant, &thread, connection, self.recording.as_ref())?.build()?;
        Ok(Self {
            thread,
            assistant,
            updates: chat.updates(),
            chat,
            screen: Screen::new(Mode::Quiet),
            has_driven: false,
            stored,
            recording: None,
            unseen: VecDeque::new(),
            drafts: HashMap::new(),
            ..*self
        })
    }

    /// Lets go of the thread. MCP servers that `next` does not share end when this is dropped.
    pub(crate) fn hand_over(mut self, next: &mut Self) -> Result<(), BoxError> {
        let released = self.follow(self.chat.clone().release());
        let saved = self.save_model();
        next.screen = replace(&mut self.screen, Screen::new(Mode::Quiet));
        next.recording = self.recording.take();
        released??;
        saved
    }

    /// If the model cannot be loaded, nothing changes.
    pub(crate) fn change_source(&mut self, source: SourceOptions) -> Result<(), BoxError> {
        let stored =
            self.runtime.block_on(StoredOptions::read(self.assistant.home(), &self.thread))?;
        let mut given = Options::default();
        given.source = source;
        let assistant = self.assistant_with(given.over(self.assistant.options())?)?;
        let connection = assistant.connection(&self.thread)?;
        let builder = builder(&assistant, &self.thread, connection, self.recording.as_ref())?;
        self.runtime.block_on(self.chat.reconfigure(builder))?;
        (self.assistant, self.stored) = (assistant, stored);
        Ok(())
    }

    /// Waits for something to load, unless Ctrl-C comes first.
    pub(crate) fn load<T>(
        &self,
        work: impl Future<Output = Result<T, Problem>>,
    ) -> Result<T, BoxError> {
        self.runtime.block_on(async {
            tokio::select! {
                loaded = work => Ok(loaded?),
                () = ctrl_c(self.catches_ctrl_c) => Err("Loading was stopped.".into()),
            }
        })
    }

    fn assistant_with(&mut self, options: Options) -> Result<Assistant, BoxError> {
        // A download that was given up goes on, and must draw no more.
        let is_wanted = Arc::new(());
        let (wanted, mut bar) = (Arc::downgrade(&is_wanted), terminal::loading_bar());
        let (assistant, problems) = self.load(async {
            let assistant = self.assistant.with_options(options).await?;
            assistant.source().on_progress(move |step| bar(wanted.upgrade().and(step)));
            assistant.source().load_model().await?;
            let problems = terminal::start_servers(assistant.toolset()).await;
            Ok((assistant, problems))
        })?;
        problems.iter().try_for_each(|it| self.screen.problem(&format!("warning: {it}")))?;
        Ok(assistant)
    }
}
