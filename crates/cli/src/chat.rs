//! `countersign chat`.

mod card;
#[allow(dead_code, reason = "the prompt does not use it yet")]
mod form;
mod keyboard;
mod prompt;
mod screen;
mod type_ahead;

use std::collections::HashMap;
use std::fs::File;
use std::path::PathBuf;
use std::pin::pin;
use std::process::ExitCode;
use std::sync::Arc;
use std::{env, io};

use countersign::protocol::{Message, ToolDefinition};
use countersign::{
    BoxError, BoxStream, ChatClient, Connection, Error, ModelRequest, Recorder, Status, Turn,
    Update,
};
use countersign_models::LocalModel;
use futures::{FutureExt, StreamExt};
use tokio::runtime::Runtime;

use crate::cli::ChatOptions;
use crate::files::{self, Folder};
use crate::source::Source;
use keyboard::{Keyboard, Line};
use prompt::{Prompt, Reply};
use screen::Screen;

const HELP: &str = "\
/retry   carry on a turn that failed or was stopped
/exit    leave, as Ctrl-D does
Ctrl-C stops a reply and keeps the chat. Up and Down recall earlier messages.";

pub(crate) fn run(options: &ChatOptions, runtime: &Runtime) -> Result<ExitCode, BoxError> {
    let _context = runtime.enter();
    let home = home();
    let folder =
        Folder::open(&options.dir, home.iter().chain(&options.record)).map_err(|error| {
            format!(
                "cannot use the folder {}: {error}; give --dir a folder that exists",
                options.dir.display()
            )
        })?;
    let folder = Arc::new(folder);
    let source = Source::open(&options.source)?;
    let tools = files::tools(&folder, source.is_local);
    let definitions = tools.iter().map(|tool| tool.definition().clone()).collect();

    let mut builder = ChatClient::builder(recorded(source.connection, options)?);
    if let Some(text) = &options.system {
        builder = builder.instructions(text);
    }
    let chat = builder.tools(tools).stages(options.dialect.stages()).build()?;

    let keyboard = Keyboard::new(home.map(|home| home.join("history")))?;
    let mut screen = Screen::new(keyboard.is_terminal());
    if keyboard.is_terminal() {
        let (model, files) = (&source.label, folder.path().display());
        screen.aside(&format!(
            "Model: {model}\nFiles: {files}\nCtrl-C stops a reply, Ctrl-D leaves, /help says more."
        ))?;
    }
    let warmer =
        source.model.map(|model| Warmer { model, system: options.system.clone(), definitions });
    Session {
        runtime,
        updates: chat.updates(),
        chat,
        keyboard,
        screen,
        folder,
        warmer,
        failed: false,
    }
    .run()
}

fn home() -> Option<PathBuf> {
    let chosen = env::var_os("COUNTERSIGN_HOME").filter(|home| !home.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(dirs::data_dir()?.join("countersign")))
}

fn recorded(
    connection: Arc<dyn Connection>,
    options: &ChatOptions,
) -> Result<Arc<dyn Connection>, BoxError> {
    let Some(path) = &options.record else { return Ok(connection) };
    let mut private = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut private, 0o600);
    let file = private.write(true).create_new(true).open(path);
    let file = file.map_err(|error| {
        format!("cannot record to {}: {error}; name a new file", path.display())
    })?;
    Ok(Arc::new(Recorder::new(connection, file)))
}

/// Lets the model read what it can while the person types.
struct Warmer {
    model: LocalModel,
    system: Option<String>,
    definitions: Vec<ToolDefinition>,
}

impl Warmer {
    fn read(&self, history: Vec<Message>) {
        let system = self.system.iter().map(|text| Message::system("system", text));
        self.model
            .warm_up(&ModelRequest::new(system.chain(history).collect(), self.definitions.clone()));
    }
}

struct Session<'a> {
    runtime: &'a Runtime,
    chat: ChatClient,
    updates: BoxStream<Update>,
    keyboard: Keyboard,
    screen: Screen,
    folder: Arc<Folder>,
    warmer: Option<Warmer>,
    failed: bool,
}

impl Session<'_> {
    fn run(mut self) -> Result<ExitCode, BoxError> {
        let chat = self.chat.clone();
        loop {
            if let Some(warmer) = &self.warmer {
                warmer.read(self.runtime.block_on(chat.snapshot())?.messages);
            }
            let line = match self.keyboard.message()? {
                Line::Text(line) => line,
                Line::Interrupted => continue,
                Line::Ended => break,
            };
            let turn = match line.trim() {
                "" => continue,
                "/exit" | "/quit" => break,
                "/help" => {
                    self.screen.aside(HELP)?;
                    continue;
                }
                "/retry" => self.follow(chat.retry())?,
                text => self.follow(chat.send(text))?,
            };
            if !self.answer_questions(turn)? {
                break;
            }
        }
        // A script has only the exit status to go by. A person has already seen each failure.
        Ok(if self.failed && !self.keyboard.is_terminal() {
            ExitCode::FAILURE
        } else {
            ExitCode::SUCCESS
        })
    }

    /// Returns whether the chat goes on.
    fn answer_questions(&mut self, mut turn: Turn) -> Result<bool, BoxError> {
        let chat = self.chat.clone();
        let mut drafts = HashMap::new();
        while let Some(question) = turn.interrupts().first() {
            let draft = drafts.entry(question.id().clone()).or_default();
            let mut prompt = Prompt {
                keyboard: &mut self.keyboard,
                screen: &mut self.screen,
                folder: &self.folder,
                draft,
            };
            turn = match prompt.ask(question, turn.interrupts().len() - 1)? {
                Reply::Decided(decision) => self.follow(chat.resolve(question.id(), decision))?,
                Reply::Stop => self.follow(chat.stop())?,
                Reply::Leave => return self.follow(chat.stop()).map(|_| false),
            };
        }
        self.failed |= matches!(turn.status(), Status::Failed(_));
        Ok(true)
    }

    /// Shows what a command leads to, until the thread settles or Ctrl-C stops it.
    fn follow(
        &mut self,
        command: impl Future<Output = Result<Turn, Error>>,
    ) -> Result<Turn, BoxError> {
        let Self { runtime, chat, updates, screen, keyboard, .. } = self;
        let result = runtime.block_on(async {
            let (mut command, mut ctrl_c) = (pin!(command), pin!(keyboard.ctrl_c()));
            loop {
                tokio::select! {
                    biased;
                    () = &mut ctrl_c => break io::Result::Ok(chat.stop().await),
                    result = &mut command => break Ok(result),
                    Some(update) = updates.next() => screen.show(&update)?,
                }
            }
        })?;
        let refusal = result.as_ref().err().map(Error::to_string);
        let turn = result.or_else(|_| runtime.block_on(chat.settled()))?;
        while let Some(Some(update)) = updates.next().now_or_never() {
            screen.show(&update)?;
        }
        screen.settle()?;
        refusal.map_or(Ok(()), |refusal| screen.problem(&refusal))?;
        Ok(turn)
    }
}
