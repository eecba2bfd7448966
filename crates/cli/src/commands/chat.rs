//! `countersign chat`.

mod attach;
mod branches;
mod complete;
mod composer;
mod events;
mod mcp;
mod model;
mod queue;
mod recap;
mod slash;
mod threads;
mod tools;

use std::io;
use std::process::ExitCode;

use countersign::protocol::{Content, ContentPart, MessageId};
use countersign::{BoxError, ChatClient, Error, Interrupt, Status, Subscription, Turn};
use countersign_app::{History, Home};
use futures::future::LocalBoxFuture;
use tokio::runtime::Runtime;

use crate::args::ChatArgs;
use crate::session::{Preload, Session, Settings};
use crate::terminal::{Keyboard, Mode, Reply, Screen};
use crate::{names, problem};
use composer::Composer;
use events::Event;
use slash::Typed;

pub(crate) fn run(args: ChatArgs, runtime: &Runtime) -> Result<ExitCode, BoxError> {
    let _context = runtime.enter();
    let home = Home::open_default()?;
    let thread = runtime.block_on(args.thread(&home))?;
    // A damaged thread is named now, and not after a model has loaded.
    runtime.block_on(home.read(&thread))?;
    let keyboard = Keyboard::new()?;
    let at_terminal = keyboard.is_terminal();
    let composer = Composer::new(at_terminal.then(|| History::of(&home, &thread)));
    let settings = runtime.block_on(Settings::new(&home, thread, args.options, Preload::All))?;
    let settings = Settings { record: args.record, catches_ctrl_c: at_terminal, ..settings };
    let screen = Screen::new(if at_terminal { Mode::Interactive } else { Mode::Plain });
    let mut session = Session::start(runtime, &home, settings, screen)?;
    session.has_slash_commands = true;

    let talked = Open::of(&session).and_then(|open| {
        let mut chat = Chat { session, open, keyboard, composer, is_leaving: false, failed: false };
        // A tool that is running gets to end. Any further error would hide the first.
        chat.talk().inspect_err(|_| drop(chat.finish()))?;
        chat.leave()
    });
    problem::conclude(talked, false)
}

struct Chat<'a> {
    session: Session<'a>,
    open: Open,
    keyboard: Keyboard,
    composer: Composer,
    /// The chat ends as soon as nothing is at work.
    is_leaving: bool,
    failed: bool,
}

/// The thread that is open, and what the chat is doing with it.
struct Open {
    view: Subscription,
    phase: Phase,
    /// The status that the screen has got to.
    status: Status,
    /// The messages that were queued, and have not been printed as sent.
    queued: Vec<MessageId>,
    /// The next turn to begin is not a queued message's.
    expects_own_turn: bool,
    /// The attachments of a message that has been given to the client, in case it is refused.
    sending: Vec<ContentPart>,
}

#[allow(clippy::large_enum_variant, reason = "a chat has one")]
enum Phase {
    Idle,
    Working(LocalBoxFuture<'static, Result<Turn, Error>>),
    /// A question is open, and is shown once no message is being written.
    Asking(Turn),
}

impl Open {
    fn of(session: &Session<'_>) -> Result<Self, BoxError> {
        let view = session.runtime.block_on(session.chat.subscribe())?;
        Ok(Self {
            status: view.snapshot.turn.status().clone(),
            queued: view.snapshot.queue.iter().map(|queued| queued.id.clone()).collect(),
            view,
            phase: Phase::Idle,
            expects_own_turn: false,
            sending: Vec::new(),
        })
    }

    fn is_stored(&self) -> bool {
        !self.view.snapshot.messages.is_empty()
    }
}

impl Chat<'_> {
    fn talk(&mut self) -> Result<(), BoxError> {
        if self.keyboard.is_terminal() {
            self.greet()?;
            self.session.screen.note("Esc stops a reply, Ctrl-D leaves, /help says more.")?;
            self.recap()?;
        }
        let turn = self.session.follow(self.session.chat.clone().settled())??;
        if self.open.is_stored() {
            self.session.remember_options()?;
        }
        // With nobody to ask, what waits from before is left for someone who can answer it.
        if self.keyboard.is_terminal() {
            self.settle(Ok(turn))?;
        }
        while !self.is_leaving || matches!(self.open.phase, Phase::Working(_)) {
            match self.next_event()? {
                Event::Line(line) => self.take(&line)?,
                Event::Settled(result) => self.settle(result)?,
                Event::Ask(turn) => self.ask(&turn)?,
                Event::Leave => self.is_leaving = true,
            }
        }
        Ok(())
    }

    fn take(&mut self, line: &str) -> Result<(), BoxError> {
        let done = match (self.composer.editing.take(), Typed::parse(line)) {
            (Some(message), _) => self.send_edit(message, line.trim()),
            (_, Typed::Message("")) if self.composer.attachments.is_empty() => self.send_held(),
            (_, Typed::Message(text)) => return self.send(text),
            (_, Typed::Command(name, argument)) => self.run_command(name, argument),
        };
        match done {
            Err(error) if !error.is::<io::Error>() => self.refuse(&*error),
            done => done,
        }
    }

    fn send(&mut self, text: &str) -> Result<(), BoxError> {
        if self.is_busy() {
            let content = self.composer.message(text);
            return match self.enqueue(content) {
                Ok(()) => {
                    self.composer.attachments.clear();
                    Ok(())
                }
                Err(error) => self.refuse(&*error),
            };
        }
        let content = self.take_message(text);
        self.echo(&content)?;
        self.begin_turn(|chat| async move { chat.send(content).await })
    }

    /// The text with the attachments, which come back if the client refuses it.
    fn take_message(&mut self, text: &str) -> Content {
        let content = self.composer.message(text);
        self.open.sending = std::mem::take(&mut self.composer.attachments);
        content
    }

    /// Starts a turn under this session's options.
    fn begin_turn<F>(&mut self, command: impl FnOnce(ChatClient) -> F) -> Result<(), BoxError>
    where
        F: Future<Output = Result<Turn, Error>> + 'static,
    {
        self.session.remember_options()?;
        self.open.expects_own_turn = true;
        self.begin(command);
        Ok(())
    }

    fn begin<F>(&mut self, command: impl FnOnce(ChatClient) -> F)
    where
        F: Future<Output = Result<Turn, Error>> + 'static,
    {
        let chat = self.session.chat.clone();
        let command = command(chat.clone());
        self.open.phase = Phase::Working(Box::pin(async move {
            let turn = command.await?;
            // Queued messages follow a turn that is complete.
            if *turn.status() == Status::Idle { chat.settled().await } else { Ok(turn) }
        }));
    }

    fn settle(&mut self, result: Result<Turn, Error>) -> Result<(), BoxError> {
        let files = std::mem::take(&mut self.open.sending);
        self.open.expects_own_turn = false;
        let turn = match result {
            Ok(turn) => turn,
            Err(refusal) => {
                self.composer.attachments.splice(..0, files);
                self.refuse(&refusal)?;
                self.session.follow(self.session.chat.clone().settled())??
            }
        };
        if !turn.interrupts().is_empty() {
            self.open.phase = Phase::Asking(turn);
            return Ok(());
        }
        self.session.screen.ending(turn.status())?;
        if matches!(turn.status(), Status::Failed(_)) {
            self.failed = true;
            if self.keyboard.is_terminal() {
                self.session.screen.aside("/retry carries it on.")?;
            }
        }
        Ok(())
    }

    fn ask(&mut self, turn: &Turn) -> Result<(), BoxError> {
        match self.session.prompt(&mut self.keyboard, turn.interrupts())? {
            Reply::Decided(decisions) => {
                self.begin(|chat| async move { chat.resolve_all(decisions).await })
            }
            Reply::Command(line) => match Typed::parse(&line) {
                Typed::Command(..) => self.take(&line)?,
                Typed::Message(_) => {
                    self.session.screen.note("Answer this first. Nothing was sent.")?
                }
            },
            Reply::Closed => self.begin(|chat| async move { chat.settled().await }),
            Reply::Stop => self.begin(|chat| async move { chat.stop().await }),
            Reply::Leave => self.is_leaving = true,
        }
        Ok(())
    }

    /// After a command that was typed at a card, the question may still be open.
    fn return_to_question(&mut self) {
        let is_free = !self.is_busy() && self.composer.editing.is_none();
        if is_free && self.keyboard.is_terminal() && !self.open.view.snapshot.cards.is_empty() {
            self.begin(|chat| async move { chat.settled().await });
        }
    }

    fn refuse(&mut self, error: &(dyn std::error::Error + 'static)) -> Result<(), BoxError> {
        self.failed = true;
        Ok(self.session.screen.problem(&problem::of(error).message)?)
    }

    fn is_busy(&self) -> bool {
        !matches!(self.open.phase, Phase::Idle)
    }

    fn wait<T>(&self, future: impl Future<Output = T>) -> T {
        self.session.runtime.block_on(future)
    }

    /// Gives the turn as it was left, if this process drove it.
    fn finish(&mut self) -> Result<Option<Turn>, BoxError> {
        let erased = self.session.screen.erase();
        self.keyboard.release();
        let client = self.session.chat.clone();
        // A running tool's question cannot outlast the process.
        if let Ok(thread) = self.wait(client.snapshot())
            && thread.turn.interrupts().iter().any(Interrupt::is_live)
        {
            let _ = self.session.follow(client.stop());
        }
        let turn = self.session.finish()?;
        Ok(erased.map(|()| turn)?)
    }

    fn leave(&mut self) -> Result<ExitCode, BoxError> {
        let waits = self.finish()?.is_some_and(|turn| !turn.interrupts().is_empty());
        let again = format!("countersign --thread {}", names::quoted(&self.session.thread));
        if waits {
            let text = format!("A question still waits. To answer it: {again}");
            self.session.screen.print_error(&countersign::safe_prose(&text))?;
        } else if self.open.is_stored() && self.keyboard.is_terminal() {
            self.session.screen.aside(&format!("To come back: {again}"))?;
        }
        self.session.save_model()?;
        // A script has only the exit status to go by. A person has already seen each failure.
        let failed = self.failed && !self.keyboard.is_terminal();
        Ok(if failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}
