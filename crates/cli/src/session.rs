//! One open thread, and the screen that follows it.

mod switch;

use std::collections::{HashMap, VecDeque};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::pin::pin;
use std::sync::Arc;

use countersign::protocol::{Event, InterruptId, ThreadId};
use countersign::{
    BoxError, BoxStream, CallPart, ChatBuilder, ChatClient, Connection, Error, Interrupt, Recorder,
    Status, Turn, Update,
};
use countersign_app::{Assistant, Home, Options, Replaced, StoredOptions};
use futures::{FutureExt, StreamExt};
use tokio::runtime::Runtime;
use tokio::task::unconstrained;
use tokio::time::{MissedTickBehavior, interval};

use crate::args::OptionArgs;
use crate::terminal::{self, Draft, FRAME, Keyboard, Live, Prompt, Reply, Screen, call};
use crate::{first_run, log, names, output};

/// What a session starts from.
pub(crate) struct Settings {
    pub(crate) thread: ThreadId,
    pub(crate) stored: StoredOptions,
    /// Those of the command line, over the stored ones.
    pub(crate) options: Options,
    pub(crate) record: Option<PathBuf>,
    pub(crate) preload: Preload,
    /// Whether Ctrl-C stops the turn. If not, it ends the program.
    pub(crate) catches_ctrl_c: bool,
}

/// What is made ready before the thread opens.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Preload {
    /// The model too, so that one which cannot be loaded stops the command before it stores anything.
    All,
    /// The MCP servers.
    Servers,
    /// Another process runs the tool.
    Nothing,
}

impl Settings {
    pub(crate) async fn new(
        home: &Home,
        thread: ThreadId,
        given: OptionArgs,
        preload: Preload,
    ) -> Result<Self, BoxError> {
        let stored = StoredOptions::read(home, &thread).await?;
        let options = given.over_stored(&stored).await?;
        Ok(Self { thread, stored, options, record: None, preload, catches_ctrl_c: true })
    }
}

pub(crate) struct Session<'a> {
    pub(crate) runtime: &'a Runtime,
    pub(crate) thread: ThreadId,
    pub(crate) assistant: Assistant,
    pub(crate) chat: ChatClient,
    pub(crate) screen: Screen,
    /// Whether a running tool's question is answered from another process.
    pub(crate) parks_live_questions: bool,
    /// Whether this process has held the thread's lease.
    pub(crate) has_driven: bool,
    /// Whether a result's preview can point to `/result`.
    pub(crate) has_slash_commands: bool,
    stored: StoredOptions,
    recording: Option<(PathBuf, File)>,
    preload: Preload,
    catches_ctrl_c: bool,
    updates: BoxStream<Update>,
    /// Updates that came while a question was on the screen.
    unseen: VecDeque<Update>,
    drafts: HashMap<InterruptId, Draft>,
}

impl<'a> Session<'a> {
    pub(crate) fn start(
        runtime: &'a Runtime,
        home: &Home,
        settings: Settings,
        mut screen: Screen,
    ) -> Result<Self, BoxError> {
        let Settings { thread, stored, options, record, preload, catches_ctrl_c } = settings;
        let assistant = runtime.block_on(Assistant::open(home, options))?;
        let (source, toolset) = (assistant.source(), assistant.toolset());
        source.on_progress(terminal::loading_bar());
        if preload == Preload::All {
            let notice = runtime.block_on(first_run::notice(assistant.options()));
            notice.iter().try_for_each(|line| output::note(line))?;
            runtime.block_on(source.load_model())?;
        }
        // A recording that cannot be played is named before any file is made.
        let connection = assistant.connection(&thread)?;
        let recording = record.map(|path| new_file(&path).map(|file| (path, file))).transpose()?;
        let builder = builder(&assistant, &thread, connection, recording.as_ref())?;
        if preload != Preload::Nothing {
            for problem in runtime.block_on(terminal::start_servers(toolset)) {
                screen.problem(&format!("warning: {problem}"))?;
            }
        }
        tracing::info!(
            thread = ?thread.as_str(),
            source = ?source.label(),
            tools = toolset.tools().len(),
            rules = toolset.policy().rules().len(),
            "ready"
        );
        let chat = builder.build()?;
        Ok(Self {
            runtime,
            thread,
            assistant,
            updates: chat.updates(),
            chat,
            screen,
            parks_live_questions: false,
            has_driven: false,
            has_slash_commands: false,
            stored,
            recording,
            preload,
            catches_ctrl_c,
            unseen: VecDeque::new(),
            drafts: HashMap::new(),
        })
    }

    /// Shows what a command leads to, until it returns. Ctrl-C stops the turn. An error of the
    /// output ends the program, so it is given only once no tool is at work.
    pub(crate) fn follow<T>(&mut self, command: impl Future<Output = T>) -> io::Result<T> {
        let (result, shown) = self.watch(command);
        if shown.is_err() {
            drop(self.watch(self.chat.clone().release()));
        }
        shown.map(|()| result)
    }

    /// Follows a command under this session's options. They are stored first, so that a crash
    /// cannot leave a question without them, and are taken back if the command is refused.
    pub(crate) fn follow_remembering(
        &mut self,
        command: impl Future<Output = Result<Turn, Error>>,
    ) -> Result<Result<Turn, Error>, BoxError> {
        let replaced = self.remember_options()?;
        let result = self.follow(command)?;
        // After a failure of the journal, part of the command may stand.
        if let (Some(replaced), Err(refusal)) = (replaced, &result)
            && !matches!(refusal, Error::Journal(_))
        {
            self.runtime.block_on(self.stored.restore(replaced))?;
        }
        Ok(result)
    }

    /// Stores this session's options, and if they are new, warns of what follows from them.
    pub(crate) fn remember_options(&mut self) -> Result<Option<Replaced>, BoxError> {
        let (stored, assistant, chat) =
            (self.stored.clone(), self.assistant.clone(), self.chat.clone());
        let Some(replaced) = self.follow(stored.replace(&assistant, &chat))?? else {
            return Ok(None);
        };
        if let Some(place) = &replaced.new_destination {
            let what = "this thread's earlier messages, with all that its tools have read";
            self.screen.problem(&format!("warning: {what}, now go to {place}"))?;
        }
        if self.preload != Preload::Nothing {
            let toolset = assistant.toolset();
            for warning in toolset.policy().warnings(&toolset.tools()) {
                self.screen.problem(&format!("warning: {warning}"))?;
            }
        }
        Ok(Some(replaced))
    }

    fn watch<T>(&mut self, command: impl Future<Output = T>) -> (T, io::Result<()>) {
        let mut first_error = None;
        let mut note = |shown: io::Result<()>| first_error = first_error.take().or(shown.err());
        let mut frames = interval(FRAME);
        frames.set_missed_tick_behavior(MissedTickBehavior::Delay);
        // A command that ends at once shows no spinner.
        frames.reset();
        let result = self.runtime.block_on(async {
            let mut command = pin!(command);
            let mut ctrl_c = pin!(ctrl_c(self.catches_ctrl_c).fuse());
            let result = loop {
                tokio::select! {
                    biased;
                    result = &mut command => break result,
                    () = &mut ctrl_c => drop(self.chat.stop().await),
                    _ = frames.tick(), if self.screen.is_interactive() => {
                        let rows = vec![self.screen.activity("")];
                        note(self.screen.draw(Live { rows, cursor: None }));
                    }
                    update = self.next_update() => note(self.show(&update).await),
                }
            };
            while let Some(update) = self.waiting_update() {
                note(self.show(&update).await);
            }
            result
        });
        note(self.screen.settle());
        (result, first_error.map_or(Ok(()), Err))
    }

    /// The thread's next update, or the next thing that goes wrong with an MCP server.
    pub(crate) async fn next_update(&mut self) -> Update {
        if let Some(update) = self.unseen.pop_front() {
            return update;
        }
        tokio::select! {
            biased;
            Some(update) = self.updates.next() => update,
            report = self.assistant.toolset().servers().next_report() => {
                Update::Notice(format!("warning: {report}"))
            }
        }
    }

    /// An update that has come already.
    pub(crate) fn waiting_update(&mut self) -> Option<Update> {
        self.unseen.pop_front().or_else(|| unconstrained(self.updates.next()).now_or_never()?)
    }

    /// Puts the first of these open questions to the person, who may decide others with it.
    pub(crate) fn prompt(
        &mut self,
        keyboard: &mut Keyboard,
        questions: &[Interrupt],
    ) -> Result<Reply, BoxError> {
        self.warm_up()?;
        let Self { runtime, screen, assistant, updates, unseen, drafts, .. } = self;
        let mut prompt =
            Prompt { keyboard, screen, tools: &assistant.toolset().tools(), questions };
        let reply = runtime.block_on(async {
            tokio::select! {
                biased;
                reply = prompt.ask(drafts) => reply,
                () = closed(questions[0].id(), updates, unseen) => Ok(Reply::Closed),
            }
        })?;
        screen.settle()?;
        if let Reply::Closed = reply {
            screen.note("That question was closed elsewhere, or has expired.")?;
        }
        Ok(reply)
    }

    /// Puts a question to the person and acts on the reply. `None` means that they want to leave.
    pub(crate) fn ask(&mut self, question: &Interrupt) -> Result<Option<Turn>, BoxError> {
        let chat = self.chat.clone();
        let reply = self.prompt(&mut Keyboard::new()?, std::slice::from_ref(question))?;
        let result = match reply {
            Reply::Decided(decisions) => self.follow(chat.resolve_all(decisions))?,
            Reply::Closed | Reply::Command(_) => self.follow(chat.settled())?,
            Reply::Stop => self.follow(chat.stop())?,
            Reply::Leave => return Ok(None),
        };
        self.recover(result).map(Some)
    }

    /// Shows a refusal, and gives the turn as it stands.
    fn recover(&mut self, result: Result<Turn, Error>) -> Result<Turn, BoxError> {
        result.or_else(|refusal| {
            self.screen.problem(&refusal.to_string())?;
            Ok(self.follow(self.chat.clone().settled())??)
        })
    }

    /// Waits for what is at work, and gives the turn as it was left, if this process drove it.
    pub(crate) fn finish(&mut self) -> Result<Option<Turn>, BoxError> {
        let turn = self.follow(self.chat.clone().release());
        self.runtime.block_on(self.assistant.toolset().servers().shutdown());
        Ok(turn??)
    }

    /// Lets the model read what it can while the person types or decides.
    pub(crate) fn warm_up(&self) -> Result<(), BoxError> {
        Ok(self.runtime.block_on(self.assistant.warm_up(&self.thread, &self.chat))?)
    }

    /// Comes last, after all output. It only saves time, so its failure is just a warning.
    pub(crate) fn save_model(&mut self) -> Result<(), BoxError> {
        let (home, thread) = (self.assistant.home(), &self.thread);
        let saved = self.runtime.block_on(async {
            tokio::select! {
                biased;
                saved = self.assistant.save_kv_cache(thread) => saved,
                // A thread that was deleted during the save must not leave part of it behind.
                () = ctrl_c(self.catches_ctrl_c) => match names::existing(home, Some(thread)).await {
                    Ok(_) => Ok(()),
                    Err(_) => home.forget_kv_cache(thread),
                },
            }
        });
        if let Err(error) = saved {
            self.screen.problem(&format!(
                "warning: cannot save what the model has read: {error}; the next command will be \
                 slower. --kv-cache 0 turns saving off"
            ))?;
        }
        Ok(())
    }

    pub(crate) async fn show(&mut self, update: &Update) -> io::Result<()> {
        log::update(&self.thread, update);
        match update {
            Update::Status(_) => self.has_driven = true,
            Update::Closed(id) => drop(self.drafts.remove(id)),
            Update::Asked(question) if question.is_live() && self.parks_live_questions => {
                let card = terminal::draw_with_commands(&question.card(), None);
                let card = console::strip_ansi_codes(&card);
                self.screen.print_error(&format!("{card}\nThis command waits for that answer."))?;
            }
            _ => {}
        }
        self.screen.show(update)?;
        match update {
            Update::CallAnswered(call) => self.preview(|it| it.number == Some(call.number)).await,
            Update::Event(Event::ToolCallResult(result)) => {
                self.preview(|it| it.number.is_none() && it.id == result.tool_call_id).await
            }
            _ => Ok(()),
        }
    }

    /// An update has a result only as the model is told it, and the call's part has all of it.
    async fn preview(&mut self, is_it: impl Fn(&CallPart) -> bool) -> io::Result<()> {
        if !self.screen.is_interactive() {
            return Ok(());
        }
        let Ok(thread) = self.chat.snapshot().await else { return Ok(()) };
        let found = (1..).zip(call::calls(&thread.parts)).filter(|(_, call)| is_it(call)).last();
        let Some((number, call)) = found else { return Ok(()) };
        self.screen.result(call, self.has_slash_commands.then_some(number))
    }
}

fn builder(
    assistant: &Assistant,
    thread: &ThreadId,
    mut connection: Arc<dyn Connection>,
    recording: Option<&(PathBuf, File)>,
) -> io::Result<ChatBuilder> {
    if let Some((path, file)) = recording {
        connection = Arc::new(Recorder::new(connection, file.try_clone()?));
        assistant.toolset().reserve(path);
    }
    Ok(names::person()
        .into_iter()
        .fold(assistant.builder_with(thread, connection), ChatBuilder::person))
}

/// Ends when the question is closed or the turn fails. It keeps the updates to be shown later.
async fn closed(id: &InterruptId, updates: &mut BoxStream<Update>, unseen: &mut VecDeque<Update>) {
    while let Some(update) = updates.next().await {
        let ends_it = match &update {
            Update::Closed(closed) => closed == id,
            update => matches!(update, Update::Status(Status::Failed(_))),
        };
        unseen.push_back(update);
        if ends_it {
            return;
        }
    }
}

fn new_file(path: &Path) -> Result<File, String> {
    let file = countersign_io::private::file().create_new(true).open(path);
    file.map_err(|error| format!("cannot record to {}: {error}; name a new file", path.display()))
}

async fn ctrl_c(is_caught: bool) {
    if !is_caught || tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}
