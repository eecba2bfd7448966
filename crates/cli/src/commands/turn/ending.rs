//! The end of each of these commands: it lets go of the thread, and reports.

use std::io;
use std::process::ExitCode;

use countersign::{BoxError, Error, Snapshot, Status, Turn};

use super::{Form, List, Runner};
use crate::report::{self, Report};
use crate::session::Session;
use crate::{names, output};

impl Runner<'_> {
    pub(super) fn finish(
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
        // A queued message may begin another turn, which must not cost this one its output.
        let output = result.as_ref().ok().and_then(Turn::output).cloned();
        // A driver gives the turn again as it leaves, and large arguments should not be held twice.
        let result = result.map(|turn| (!session.has_driven).then_some(turn));
        // Even after a refusal, a decision from elsewhere may have started a tool here.
        let left = session.finish();
        let (answered, left) = (result?, left?);
        let thread = session.thread.clone();
        let turn = match left.or(answered) {
            Some(turn) => turn,
            None => self.read(&thread)?.turn(),
        };
        let output = output.as_ref().or(turn.output());
        let whole = self.list.map(|_| self.read(&thread)).transpose()?.map(|it| it.snapshot());

        if self.form == Form::Report {
            let report = self.with_list(Report::of(&thread, &turn), whole.as_ref());
            output::unless_closed(output::json(&report.with_output(output)))?;
        } else {
            self.tell(&mut session, &turn, whole.as_ref())?;
            if let Some(output) = output.filter(|_| self.form == Form::Output) {
                output::unless_closed(output::json(output))?;
            }
        }
        session.save_model()?;
        Ok(match turn.status() {
            // That ending was another command's.
            Status::Cancelled | Status::Failed(_) if !self.runs_agent => ExitCode::SUCCESS,
            status => report::exit_code(status),
        })
    }

    pub(super) fn with_list<'a>(
        &self,
        report: Report<'a>,
        whole: Option<&'a Snapshot>,
    ) -> Report<'a> {
        match self.list.zip(whole) {
            Some((List::Branches, whole)) => report.with_branches(&whole.branches),
            Some((List::Queue, whole)) => report.with_queue(&whole.queue),
            None => report,
        }
    }

    /// Says how the turn stands, and what to do next.
    fn tell(
        &self,
        session: &mut Session<'_>,
        turn: &Turn,
        whole: Option<&Snapshot>,
    ) -> io::Result<()> {
        let (name, is_at_terminal) =
            (names::quoted(&session.thread), !session.parks_live_questions);
        let screen = &mut session.screen;
        for card in turn.interrupts().iter().map(|it| report::card(&it.card(), None)) {
            match self.form {
                Form::Text => screen.print(&card)?,
                _ => screen.print_error(&console::strip_ansi_codes(&card))?,
            }
        }
        let mut lines = Vec::from_iter(report::allowed(turn));
        if let Some((List::Queue, whole)) = self.list.zip(whole) {
            lines.extend(whole.queue.iter().map(report::queued));
        }
        match (turn.status(), self.list.zip(whole)) {
            (Status::Running, _) => lines.push("Recorded. Another process carries it on.".into()),
            (Status::Cancelled, _) => lines.push("Stopped.".into()),
            _ if !is_at_terminal => {}
            (_, Some((List::Branches, whole))) => {
                lines.push(format!("Thread: {name}{}", report::on_branch(&whole.branches)));
            }
            _ => lines.push(format!("Thread: {name}")),
        }
        for line in lines {
            match self.form {
                Form::Text => screen.aside(&line)?,
                _ => screen.problem(&line)?,
            }
        }
        if let Status::Failed(failure) = turn.status() {
            let again = report::command_to_try_again(failure);
            screen.problem(&format!("The turn failed: {failure}"))?;
            screen.problem(&format!("To try again: countersign {again} --thread {name}"))?;
        }
        screen.settle()?;
        let usage = turn.usage().iter().filter(|_| self.runs_agent);
        usage.filter_map(report::tokens).try_for_each(|line| output::note(&line))
    }
}

/// A running tool's question ends with this process, so it cannot be left for later.
fn ask_live_questions(session: &mut Session<'_>, turn: &mut Turn) -> Result<(), BoxError> {
    loop {
        if *turn.status() == Status::Idle {
            // The turn of a queued message may have begun, and its tools may ask too.
            let latest = session.follow(session.chat.clone().settled())??;
            if latest.interrupts().iter().any(|question| question.is_live()) {
                *turn = latest;
            }
        }
        let Some(question) = turn.interrupts().iter().find(|question| question.is_live()) else {
            return Ok(());
        };
        *turn = match session.ask(question)? {
            Some(next) => next,
            None => session.follow(session.chat.clone().stop())??,
        };
    }
}
