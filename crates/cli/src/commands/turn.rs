//! The commands that move a thread on and then end.

mod branches;
mod decide;
mod ending;
mod grant;
mod message;
mod options;
mod queue;
mod send;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use countersign::protocol::ThreadId;
use countersign::{BoxError, Error, Status, StoredThread, Turn};
use countersign_app::Home;
use tokio::runtime::Runtime;

use crate::args::OptionArgs;
use crate::report::Report;
use crate::session::{Preload, Session, Settings};
use crate::terminal::{Mode, Screen};
use crate::{names, output, problem};
pub(crate) use options::Command;
use options::{Common, Target};

pub(crate) fn run(command: Command, runtime: &Runtime) -> Result<ExitCode, BoxError> {
    let _context = runtime.enter();
    let json = command.wants_json();
    let home = match Home::open_default() {
        Ok(home) => home,
        Err(error) => return refuse(&error.into(), None, None, json),
    };
    let form = if json { Form::Report } else { Form::Text };
    let mut runner =
        Runner { runtime, home: &home, form, list: None, runs_agent: true, thread: None };
    let result = match command {
        Command::Send(send) => runner.send(send),
        Command::Approve(approve) => runner.approve(approve),
        Command::Deny(deny) => runner.deny(deny),
        Command::Answer(answer) => runner.answer(answer),
        Command::Cancel(questions) => runner.cancel(questions),
        Command::Resume(common) => runner.resume(common),
        Command::Regenerate(regenerate) => runner.regenerate(regenerate),
        Command::Edit(edit) => runner.edit(edit),
        Command::Branches(branches) => runner.branches(branches),
        Command::Queue(queue) => runner.queue(queue),
    };
    result.or_else(|error| {
        let thread = runner.thread.as_ref();
        let stored = thread.and_then(|thread| runtime.block_on(home.read(thread)).ok());
        let turn = stored.filter(|stored| stored.runs() > 0).map(|stored| stored.turn());
        refuse(&error, thread, turn.as_ref(), json)
    })
}

fn refuse(
    error: &BoxError,
    thread: Option<&ThreadId>,
    turn: Option<&Turn>,
    json: bool,
) -> Result<ExitCode, BoxError> {
    let problem = problem::of(&**error);
    let code = problem::exit_code(&problem);
    match json {
        true => output::json(&Report::refused(thread, turn, problem))?,
        // The client's notice has just said so.
        false if matches!(error.downcast_ref(), Some(Error::InvalidOutput(_))) => {}
        false => problem::print(&**error),
    }
    Ok(code)
}

struct Runner<'a> {
    runtime: &'a Runtime,
    home: &'a Home,
    form: Form,
    list: Option<List>,
    /// A command that only moves a message or changes the branch has used no tokens.
    runs_agent: bool,
    /// Known from an early step on, so that a refusal can report on it.
    thread: Option<ThreadId>,
}

/// What standard output gets.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// The turn as it happens.
    Text,
    /// The report, as JSON.
    Report,
    /// Only the answer that fits the turn's schema.
    Output,
}

/// What a report has besides the turn.
#[derive(Clone, Copy, PartialEq)]
enum List {
    Branches,
    Queue,
}

impl<'a> Runner<'a> {
    fn resume(&mut self, Common { target, options }: Common) -> Result<ExitCode, BoxError> {
        let (thread, stored) = self.existing(&target)?;
        self.expect_output(stored.schema().is_some());
        let is_over = *stored.turn().status() == Status::Idle && stored.snapshot().queue.is_empty();
        drop(stored);
        let mut session = self.start(self.settings(thread, options, Preload::Servers)?)?;
        let result = session.follow_remembering(session.chat.clone().resume())?;
        if is_over && result.is_ok() {
            session.screen.aside("The turn is complete.")?;
        }
        self.finish(session, result)
    }

    /// The thread that is named, or else the most recently used one.
    fn existing(&mut self, target: &Target) -> Result<(ThreadId, StoredThread), BoxError> {
        let thread = self.runtime.block_on(names::existing(self.home, target.thread.as_ref()))?;
        self.thread = Some(thread.clone());
        let stored = self.read(&thread)?;
        Ok((thread, stored))
    }

    fn read(&self, thread: &ThreadId) -> Result<StoredThread, BoxError> {
        Ok(self.runtime.block_on(self.home.read(thread))?)
    }

    fn expect_output(&mut self, has_schema: bool) {
        if has_schema && self.form == Form::Text {
            self.form = Form::Output;
        }
    }

    fn settings(
        &self,
        thread: ThreadId,
        given: OptionArgs,
        preload: Preload,
    ) -> Result<Settings, BoxError> {
        self.runtime.block_on(Settings::new(self.home, thread, given, preload))
    }

    fn start(&self, settings: Settings) -> Result<Session<'a>, BoxError> {
        let mode = match io::stdout().is_terminal() {
            _ if self.form != Form::Text => Mode::Quiet,
            true => Mode::Interactive,
            false => Mode::Plain,
        };
        let mut session = Session::start(self.runtime, self.home, settings, Screen::new(mode))?;
        session.parks_live_questions = mode != Mode::Interactive || !io::stdin().is_terminal();
        Ok(session)
    }
}
