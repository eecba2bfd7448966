//! The commands that move a thread on and then end: `send`, the four decisions and `resume`.

mod input;
mod options;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use countersign::protocol::{InterruptId, ThreadId};
use countersign::{BoxError, Decision, Error, Interrupt, Journal, Status, StoredThread, Turn};
use countersign_app::{Home, Problem, with_images};
use tokio::runtime::Runtime;

use crate::args::OptionArgs;
use crate::report::{self, Report};
use crate::session::{Preload, Session, Settings};
use crate::terminal::{Mode, Screen, draw_with_commands};
use crate::{names, output, problem};
pub(crate) use options::Command;
use options::{Question, Request, Resume, Send};

pub(crate) fn run(command: Command, runtime: &Runtime) -> Result<ExitCode, BoxError> {
    let _context = runtime.enter();
    let request = Request::from(command);
    let json = request.wants_json();
    let home = match Home::open_default() {
        Ok(home) => home,
        Err(error) => return refuse(&error.into(), None, None, json),
    };
    let mut runner = Runner { runtime, home: &home, json, thread: None };
    let result = match request {
        Request::Send(send) => runner.send(send),
        Request::Decide { question, decision, may_approve } => {
            runner.decide(question, decision, may_approve)
        }
        Request::Resume(resume) => runner.resume(resume),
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
        false => problem::print(&**error),
    }
    Ok(code)
}

struct Runner<'a> {
    runtime: &'a Runtime,
    home: &'a Home,
    json: bool,
    /// Known from an early step on, so that a refusal can report on it.
    thread: Option<ThreadId>,
}

impl<'a> Runner<'a> {
    fn send(&mut self, send: Send) -> Result<ExitCode, BoxError> {
        let thread = self.runtime.block_on(send.chat.thread(self.home))?;
        self.thread = Some(thread.clone());
        // A damaged thread is named now, and not after a model has loaded.
        let stored = self.runtime.block_on(self.home.read(&thread))?.turn();
        let is_running = *stored.status() == Status::Running;
        drop(stored);
        let settings = self.settings(thread, send.chat.options, Preload::All)?;
        let settings = Settings { record: send.chat.record, ..settings };
        let piped = || input::read(&settings.options.limits());
        let leaves_input = send.text != "-" && send.input.is_none();
        let text = match send.text.as_str() {
            _ if leaves_input => send.text,
            "-" => piped()?,
            text => format!("{text}\n\n{}", piped()?).trim_end().to_owned(),
        };
        if text.trim().is_empty() && send.image.is_empty() {
            return Err(Problem::new("invalid-input", "the message is empty; give it text").into());
        }
        let content = with_images(&text, &send.image)?;
        let mut session = self.start(settings)?;
        let chat = session.chat.clone();
        // Holding the thread keeps it from being deleted. But that would also start a call which
        // was just approved from elsewhere, and which this message withdraws.
        if !is_running {
            session.follow(chat.settled())??;
        }
        let result = session.follow_remembering(chat.send(content))?;
        if leaves_input && input::may_be_waiting() {
            // An error here must not end the process before its tools have.
            let _ = session.screen.problem(input::UNREAD);
        }
        self.finish(session, result)
    }

    fn decide(
        &mut self,
        question: Question,
        decision: Decision,
        may_approve: bool,
    ) -> Result<ExitCode, BoxError> {
        let id = InterruptId::from(question.id.trim());
        let found = self.runtime.block_on(self.home.store().thread_of(&id))?;
        let thread = found
            .filter(|found| question.thread.as_ref().is_none_or(|named| named == found))
            .ok_or_else(|| Error::UnknownInterrupt(id.clone()))?;
        self.thread = Some(thread.clone());
        let is_live = self.runtime.block_on(is_live(self.home, &thread, &id, may_approve))?;
        let preload = if is_live { Preload::Nothing } else { Preload::Servers };
        let settings = self.settings(thread.clone(), question.options, preload);
        let mut session = match settings.and_then(|settings| self.start(settings)) {
            // A "no" needs no model, tools or policy.
            Err(cause) if !may_approve => {
                let (store, person, now) = (self.home.store(), names::person(), output::now());
                let declined = StoredThread::decline(store, (&thread, &id), &decision, person, now);
                self.runtime.block_on(declined)?;
                let message =
                    format!("the decision is recorded, but the turn cannot go on: {cause}");
                return Err(Problem::new(&Problem::of(&*cause).code, message).into());
            }
            started => started?,
        };
        let result = session.follow_remembering(session.chat.clone().submit(id, decision))?;
        self.finish(session, result)
    }

    fn resume(&mut self, resume: Resume) -> Result<ExitCode, BoxError> {
        let thread = self.runtime.block_on(names::existing(self.home, resume.thread.as_ref()))?;
        self.thread = Some(thread.clone());
        let was_idle =
            *self.runtime.block_on(self.home.read(&thread))?.turn().status() == Status::Idle;
        let mut session = self.start(self.settings(thread, resume.options, Preload::Servers)?)?;
        let result = session.follow_remembering(session.chat.clone().resume())?;
        if was_idle && result.is_ok() {
            session.screen.aside("The turn is complete.")?;
        }
        self.finish(session, result)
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
            _ if self.json => Mode::Quiet,
            true => Mode::Interactive,
            false => Mode::Plain,
        };
        let mut session = Session::start(self.runtime, self.home, settings, Screen::new(mode))?;
        session.parks_live_questions = mode != Mode::Interactive || !io::stdin().is_terminal();
        Ok(session)
    }

    fn finish(
        &self,
        mut session: Session<'_>,
        mut result: Result<Turn, Error>,
    ) -> Result<ExitCode, BoxError> {
        if let Ok(turn) = &mut result
            && session.has_driven
            && !session.parks_live_questions
        {
            ask_live_questions(&mut session, turn)?;
        }
        // A driver gives the turn again as it leaves, and large arguments should not be held twice.
        let result = result.map(|turn| (!session.has_driven).then_some(turn));
        // Even after a refusal, a decision from elsewhere may have started a tool here.
        let left = session.finish();
        let (answered, left) = (result?, left?);
        let turn = match left.or(answered) {
            Some(turn) => turn,
            None => self.runtime.block_on(self.home.read(&session.thread))?.turn(),
        };

        let thread = session.thread.clone();
        if self.json {
            output::unless_closed(output::json(&Report::of(&thread, &turn)))?;
            session.save_model()?;
            return Ok(report::exit_code(turn.status()));
        }
        for question in turn.interrupts() {
            session.screen.print(&draw_with_commands(&question.card(), None))?;
        }
        report::queued(&turn).try_for_each(|line| session.screen.aside(&line))?;
        session.screen.ending(turn.status())?;
        let name = names::quoted(&thread);
        match turn.status() {
            Status::Failed(_) => {
                session.screen.problem(&format!("To try again: countersign resume --thread {name}"))
            }
            Status::Running => session.screen.aside("Recorded. Another process carries it on."),
            _ if !session.parks_live_questions => session.screen.aside(&format!("Thread: {name}")),
            _ => Ok(()),
        }?;
        session.save_model()?;
        Ok(report::exit_code(turn.status()))
    }
}

/// Whether a running tool asks the question. A closed one is refused here, before anything loads.
async fn is_live(
    home: &Home,
    thread: &ThreadId,
    id: &InterruptId,
    may_approve: bool,
) -> Result<bool, BoxError> {
    // The summary saves reading the thread twice, unless time or a crash can have overtaken it.
    let lasts = |it: &Interrupt| it.id() == id && !it.is_live() && it.expires_at().is_none();
    if home.summary(thread).await?.is_some_and(|summary| summary.interrupts().iter().any(lasts)) {
        return Ok(false);
    }
    let stored = home.read(thread).await?;
    let withdraws = !may_approve && stored.can_withdraw(id);
    Ok(!withdraws && stored.interrupt(id)?.is_live())
}

/// A running tool's question ends with this process, so it cannot be left for later.
fn ask_live_questions(session: &mut Session<'_>, turn: &mut Turn) -> Result<(), BoxError> {
    while let Some(question) = turn.interrupts().iter().find(|question| question.is_live()) {
        *turn = match session.ask(question)? {
            Some(next) => next,
            None => session.follow(session.chat.clone().stop())??,
        };
    }
    Ok(())
}
