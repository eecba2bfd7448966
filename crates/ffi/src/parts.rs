//! An open assistant.

use std::sync::Arc;
use std::time::Duration;

use countersign::protocol::ThreadId;
use countersign::{Bridge, SimulatedClock, Threads};
use countersign_app::{Assistant, Home, Problem};
use futures::TryFutureExt;
use futures::future::join_all;

use crate::model::Foreign;
use crate::progress::ProgressWatch;
use crate::setup::Setup;
use crate::{NativeCallbacks, NativeError, closing};

pub(crate) struct Parts {
    pub(crate) assistant: Assistant,
    pub(crate) threads: Threads,
    pub(crate) progress: ProgressWatch,
    pub(crate) clock: Option<SimulatedClock>,
}

impl Parts {
    pub(crate) async fn open(
        setup: Setup,
        callbacks: Arc<dyn NativeCallbacks>,
    ) -> Result<Self, NativeError> {
        let Setup { home, tools, settings, source, model, connection, clock } = setup;
        let tools = tools.into_iter().map(|tool| tool.into_tool(&callbacks));
        let tools = tools.collect::<Result<Vec<_>, _>>()?;
        let (has_source, options) = (source.is_some(), settings.options(source)?);
        let rest = settings.rest(&options)?;
        let home = Home::open(home)?;

        let assistant = match (has_source, model, connection) {
            #[cfg(feature = "http")]
            (true, None, None) => Assistant::open(&home, options).await?,
            #[cfg(not(feature = "http"))]
            (true, None, None) => Assistant::on_device(&home, options)?,
            (false, Some(info), None) => {
                let name = info.name.clone().unwrap_or_else(|| "the app's model".into());
                let destination = (!info.on_device).then_some(name);
                let bridge = Bridge::new(Foreign { info, callbacks });
                Assistant::with_connection(&home, options, bridge, destination.as_deref())?
            }
            (false, None, Some(info)) => {
                let name = info.identity.clone().unwrap_or_else(|| "the app's agent".into());
                let connection = Foreign { info, callbacks };
                Assistant::with_connection(&home, options, connection, Some(&name))?
            }
            _ => return Err(NativeError::invalid_options("give one source, model or connection")),
        };
        let shared = assistant.clone();
        let configure = move |thread: ThreadId| {
            let (rest, tools) = (rest.clone(), tools.clone());
            shared.builder(thread).map_ok(move |builder| rest(builder).tools(tools))
        };
        // This client stores nothing. It shows a faulty tool now, and not at the first thread.
        configure("unused".into()).await.map_err(Problem::from)?.build()?;
        #[cfg(feature = "mcp")]
        assistant.toolset().start_servers().await;

        let clock = clock.map(|now| SimulatedClock::new(Duration::from_millis(now)));
        let threads = match clock.clone() {
            None => Threads::new(home, configure)?,
            Some(clock) => Threads::with_host(home, configure, clock, |it| drop(tokio::spawn(it))),
        };
        Ok(Self { progress: ProgressWatch::new(assistant.source()), assistant, threads, clock })
    }

    pub(crate) async fn close(&self) {
        let chats = self.threads.clients();
        join_all(chats.iter().map(|chat| closing::close(&self.threads, chat.thread_id()))).await;
        for chat in chats {
            // Without it, the next process only has more to read.
            let _ = self.assistant.save_kv_cache(chat.thread_id()).await;
        }
        #[cfg(feature = "mcp")]
        self.assistant.toolset().servers().shutdown().await;
    }
}
