//! `countersign chat`.

use std::io;
use std::process::ExitCode;

use countersign::{BoxError, Interrupt, Part, Role, Status, Turn};
use countersign_app::{History, Home};
use tokio::runtime::Runtime;

use crate::args::ChatArgs;
use crate::session::{Preload, Session, Settings};
use crate::terminal::{Keyboard, Line, Mode, Screen, transcript};
use crate::{names, problem};

const HELP: &str = "\
/retry   carry on a turn that failed or was stopped
/exit    leave, as Ctrl-D does; a question that waits is kept
Ctrl-C stops a reply and keeps the chat. Up and Down recall earlier messages.";

/// How many of the person's latest messages are shown again, with what followed them.
const RECAP_TURNS: usize = 3;

pub(crate) fn run(args: ChatArgs, runtime: &Runtime) -> Result<ExitCode, BoxError> {
    let _context = runtime.enter();
    let home = Home::open_default()?;
    let thread = runtime.block_on(args.thread(&home))?;
    let earlier = runtime.block_on(home.read(&thread))?.snapshot().parts;
    let keyboard = Keyboard::new(Some(History::of(&home, &thread)))?;
    let at_terminal = keyboard.is_terminal();
    let settings = runtime.block_on(Settings::new(&home, thread, args.options, Preload::All))?;
    let settings = Settings { record: args.record, catches_ctrl_c: at_terminal, ..settings };
    let screen = Screen::new(if at_terminal { Mode::Interactive } else { Mode::Plain });
    let session = Session::start(runtime, &home, settings, screen)?;

    let mut chat = Chat { session, keyboard, is_stored: !earlier.is_empty(), failed: false };
    let talked = chat.talk(&earlier).inspect_err(|_| chat.abandon());
    problem::conclude(talked.and_then(|()| chat.leave()), false)
}

struct Chat<'a> {
    session: Session<'a>,
    keyboard: Keyboard,
    is_stored: bool,
    failed: bool,
}

impl Chat<'_> {
    fn talk(&mut self, earlier: &[Part]) -> Result<(), BoxError> {
        let client = self.session.chat.clone();
        if self.keyboard.is_terminal() {
            self.greet(earlier)?;
        }
        let turn = self.session.follow(client.settled())??;
        if self.is_stored {
            self.session.remember_options()?;
        }
        // With nobody to ask, what waits from before is left for someone who can answer it.
        if self.keyboard.is_terminal() && !self.answer_questions(turn)? {
            return Ok(());
        }
        let limits = self.session.assistant.options().limits();
        loop {
            self.session.warm_up()?;
            let line = match self.keyboard.message(&limits)? {
                // Nobody would read the reply.
                Line::Text(_) if self.session.screen.is_closed() => {
                    return Err(io::Error::from(io::ErrorKind::BrokenPipe).into());
                }
                Line::Text(line) => line,
                Line::Interrupted => continue,
                Line::Ended => return Ok(()),
            };
            let result = match line.trim() {
                "" => continue,
                "/exit" | "/quit" => return Ok(()),
                "/help" => {
                    self.session.screen.aside(HELP)?;
                    continue;
                }
                "/retry" => self.session.follow(client.retry())?,
                text => {
                    self.session.remember_options()?;
                    self.is_stored = true;
                    self.session.follow(client.send(text))?
                }
            };
            let turn = self.session.recover(result)?;
            if !self.answer_questions(turn)? {
                return Ok(());
            }
        }
    }

    fn greet(&mut self, earlier: &[Part]) -> Result<(), BoxError> {
        let Session { assistant, thread, screen, .. } = &mut self.session;
        let toolset = assistant.toolset();
        let mut lines =
            vec![format!("Thread: {thread}"), format!("Model: {}", assistant.source().label())];
        lines.extend(toolset.folder().map(|folder| format!("Files: {}", folder.display())));
        if toolset.has_mcp_file() {
            lines.push(format!("MCP tools: {}", toolset.servers().toolbox().tools().len()));
        }
        lines.extend(toolset.policy_path().map(|path| format!("Policy: {}", path.display())));
        lines.push("Ctrl-C stops a reply, Ctrl-D leaves, /help says more.".into());
        screen.aside(&lines.join("\n"))?;

        let is_said = |at: &usize| matches!(earlier[*at], Part::Text { role: Role::User, .. });
        let mut starts = (0..earlier.len()).filter(is_said);
        let start = starts.nth_back(RECAP_TURNS - 1).unwrap_or(0);
        if start > 0 {
            screen.aside("`countersign show` has the earlier messages.")?;
        }
        if !earlier.is_empty() {
            screen.print(&format!("\n{}", transcript(&earlier[start..])))?;
        }
        Ok(())
    }

    /// Returns whether the chat goes on.
    fn answer_questions(&mut self, mut turn: Turn) -> Result<bool, BoxError> {
        while let Some(question) = turn.interrupts().first() {
            let more = turn.interrupts().len() - 1;
            match self.session.ask(&mut self.keyboard, question, more)? {
                Some(next) => turn = next,
                // A running tool's question cannot outlast the process.
                None if turn.interrupts().iter().any(Interrupt::is_live) => {
                    let client = self.session.chat.clone();
                    return Ok(self.session.follow(client.stop())?.map(|_| false)?);
                }
                None => return Ok(false),
            }
        }
        self.session.screen.ending(turn.status())?;
        if matches!(turn.status(), Status::Failed(_)) {
            self.failed = true;
            if self.keyboard.is_terminal() {
                self.session.screen.aside("/retry carries it on.")?;
            }
        }
        Ok(true)
    }

    /// After an error, lets a tool that is running end. Any further error would hide the first.
    fn abandon(&mut self) {
        let client = self.session.chat.clone();
        // A tool that waits for an answer would never get it.
        if let Ok(thread) = self.session.runtime.block_on(client.snapshot())
            && thread.turn.interrupts().iter().any(Interrupt::is_live)
        {
            let _ = self.session.follow(client.stop());
        }
        let _ = self.session.finish();
    }

    fn leave(&mut self) -> Result<ExitCode, BoxError> {
        let waits = self.session.finish()?.is_some_and(|turn| !turn.interrupts().is_empty());
        let again = format!("countersign --thread {}", names::quoted(&self.session.thread));
        if waits {
            self.session
                .screen
                .problem(&format!("A question still waits. To answer it: {again}"))?;
        } else if self.is_stored && self.keyboard.is_terminal() {
            self.session.screen.aside(&format!("To come back: {again}"))?;
        }
        self.session.save_model()?;
        // A script has only the exit status to go by. A person has already seen each failure.
        let failed = self.failed && !self.keyboard.is_terminal();
        Ok(if failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}
