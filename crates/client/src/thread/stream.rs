//! Reading a run's stream, and telling its endings apart.

use std::time::Duration;

use countersign_protocol::event::Custom;
use countersign_protocol::{
    Dialect, Event, Frame, Pipeline, Renamer, RunAgentInput, RunOutcome, Violation, Warning,
};
use serde_json::Value;

use super::signs::Signs;
use super::{Effect, Thread};
use crate::bridge::NOTICE_EVENT;
use crate::depth::{check_argument_depth, check_depth};
use crate::journal::Entry;
use crate::unwind::guard;
use crate::{Cause, Failure, FailureKind, Update};

/// How long a stream may stay open after its run has ended.
const TIME_TO_CLOSE: Duration = Duration::from_secs(30);

pub(super) struct Reader {
    pipeline: Pipeline,
    signs: Signs,
    renamer: Renamer,
    heard: bool,
    opened: Duration,
    /// That of the latest `RUN_FINISHED`, if the turn wants an output.
    result: Option<Value>,
    /// How the latest run ended, and when. More may follow, so it counts only once the stream ends.
    ending: Option<(Result<RunOutcome, Failure>, Duration)>,
}

impl Reader {
    pub(super) fn deadline(&self) -> Option<Duration> {
        self.ending.as_ref().map(|(_, at)| at.saturating_add(TIME_TO_CLOSE))
    }
}

impl Thread {
    pub(super) fn open_stream(&mut self, input: RunAgentInput) {
        match guard(|| self.config.stages.pipeline()) {
            Ok(pipeline) => {
                self.reader = Some(Reader {
                    pipeline,
                    signs: Signs::new(&input),
                    renamer: Renamer::new(&input),
                    heard: false,
                    opened: self.now,
                    result: None,
                    ending: None,
                });
                self.outbox.push(Effect::StartRun(Box::new(input)));
            }
            Err(panic) => self.fail_in_middleware(&panic),
        }
    }

    pub(crate) fn handle_frame(&mut self, now: Duration, frame: Frame) {
        self.read(now, Some(frame));
    }

    pub(crate) fn handle_stream_end(&mut self, now: Duration, end: Result<(), String>) {
        self.read(now, None);
        let Some(reader) = &mut self.reader else { return };
        if let Err(problem) = end {
            return self
                .fail_run(FailureKind::Connection, format!("the connection failed: {problem}"));
        }
        match reader.ending.take() {
            Some((Ok(outcome), _)) => {
                let (result, signs) = (reader.result.take(), std::mem::take(&mut reader.signs));
                self.hand_over(outcome, result, &signs);
            }
            Some((Err(failure), _)) => {
                self.check_refusal(&failure);
                self.fail_run(failure.kind(), failure.to_string());
            }
            None => {
                let message = "the stream ended before its run did; retry";
                self.fail_run(FailureKind::Truncated, message.into());
            }
        }
    }

    /// Passes a frame through the pipeline, or with `None` the end of the stream.
    fn read(&mut self, now: Duration, frame: Option<Frame>) {
        let Some(mut reader) = self.reader.take() else { return };
        self.now = now;
        let is_first = frame.is_some() && !std::mem::replace(&mut reader.heard, true);
        let mut refusal = None;
        let deliver = |mut event: Event| {
            if refusal.is_some() {
                return;
            }
            let reused = reader.renamer.rename(&mut event, &self.state.conversation);
            self.warn(reused);
            if !is_shallow_delta(&event)
                && let Err(problem) = check_depth(&event)
            {
                let message = format!("an event cannot be stored: {problem}");
                refusal = Some((FailureKind::Violation, message));
                return;
            }
            match &event {
                Event::RunStarted(_) => reader.ending = None,
                Event::RunFinished(finished) => {
                    reader.result =
                        self.state.turn.schema.as_ref().and_then(|_| finished.result.clone());
                    let success = RunOutcome::Success { pending_tool_call_ids: None };
                    reader.ending = Some((Ok(finished.outcome.clone().unwrap_or(success)), now));
                }
                Event::RunError(error) => {
                    let message = match Dialect::advice(error) {
                        Some(advice) => format!("{} ({advice})", error.message),
                        None => error.message.clone(),
                    };
                    reader.ending = Some((Err(Failure::new(FailureKind::RunError, message)), now));
                }
                _ => {}
            }
            let noted = reader.signs.note(&event, &self.state.conversation, &self.config.limits);
            refusal = match noted {
                Ok(()) => self.take_event(event).err().as_ref().map(failure_for),
                Err(problem) => Some((FailureKind::Limit, problem)),
            };
        };
        let verdict = guard(|| match frame {
            Some(frame) => reader.pipeline.push(frame, deliver),
            None => reader.pipeline.finish(deliver),
        });
        self.warn(reader.pipeline.take_warnings());
        // Only an error as the first event says that the agent did not take up the request.
        if is_first && !matches!(reader.ending, Some((Err(_), _))) && !self.state.agent.is_empty() {
            self.commit(Entry::ResumeHeard);
        }
        self.unsaved.plan_save(now, now.saturating_sub(reader.opened));
        self.save_stream_if_due();
        self.reader = Some(reader);
        if let Some((kind, message)) = refusal {
            return self.fail_run(kind, message);
        }
        match verdict {
            Ok(Ok(())) => {}
            Ok(Err(violation)) => {
                let (kind, message) = failure_for(&violation);
                self.fail_run(kind, message);
            }
            Err(panic) => self.fail_in_middleware(&panic),
        }
    }

    fn fail_in_middleware(&mut self, panic: &str) {
        self.fail_run(FailureKind::Connection, format!("middleware panicked: {panic}"));
    }

    pub(super) fn warn(&mut self, warnings: impl IntoIterator<Item = Warning>) {
        warnings.into_iter().for_each(|warning| self.notify(Update::Warning(warning)));
    }

    pub(super) fn save_stream_if_due(&mut self) {
        if self.unsaved.due.is_some_and(|due| due <= self.now) {
            self.record_unsaved();
        }
    }

    pub(super) fn check_stream_closed(&mut self) {
        if self.reader.as_ref().and_then(Reader::deadline).is_some_and(|at| at <= self.now) {
            let message =
                "the stream stayed open after its run ended; the connection must close it";
            self.fail_run(FailureKind::Connection, message.into());
        }
    }

    pub(super) fn fail_run(&mut self, kind: FailureKind, mut message: String) {
        if let Some(Reader { ending: Some((Err(first), _)), .. }) = &self.reader {
            message = format!("{first} (and then {message})");
            self.check_refusal(&first.clone());
        }
        self.abandon_run(Cause::RunFailed);
        let message = self.state.agent.with_resend_warning(&message);
        self.commit(Entry::Failed(Failure::new(kind, message)));
        // One that is asked again may be past its deadline by now.
        self.expire_questions();
        self.announce();
    }

    /// An error with no reply before it may mean that the agent would not take its answers.
    fn check_refusal(&mut self, error: &Failure) {
        if self.reader.as_ref().is_some_and(|reader| !reader.signs.has_replied) {
            self.ask_again(&error.to_string());
        }
    }

    pub(super) fn close_stream(&mut self) {
        if self.reader.take().is_some() {
            self.outbox.push(Effect::EndRun);
        }
        self.suspend();
        self.commit(Entry::RunEnded);
    }

    fn take_event(&mut self, event: Event) -> Result<(), Violation> {
        let keep = self.unsaved.plan(&event, &self.state.conversation);
        let warning = self.state.admit(&event, &self.config.limits)?;
        let closes = matches!(event, Event::TextMessageEnd(_) | Event::ToolCallResult(_));
        let notice = match &event {
            Event::Custom(Custom { name, value, .. }) if name == NOTICE_EVENT => {
                value.as_str().map(str::to_owned)
            }
            _ => None,
        };
        self.outbox.push(self.unsaved.keep(event, keep));
        if closes || self.unsaved.is_full() {
            self.record_unsaved();
        }
        self.warn(warning);
        if let Some(notice) = notice {
            self.notify(Update::Notice(notice));
        }
        Ok(())
    }
}

fn failure_for(violation: &Violation) -> (FailureKind, String) {
    match violation.code() {
        "limit" => (FailureKind::Limit, violation.to_string()),
        _ => (FailureKind::Violation, format!("the agent broke the protocol: {violation}")),
    }
}

/// Nearly all events are these, and what is kept of them has no depth to check.
fn is_shallow_delta(event: &Event) -> bool {
    match event {
        Event::TextMessageContent(delta) => delta.metadata.is_none(),
        Event::ReasoningMessageContent(delta) => delta.metadata.is_none(),
        Event::ToolCallArgs(delta) => delta.metadata.is_none(),
        Event::StateDelta(delta) => {
            (delta.metadata.is_none() && delta.raw_event.is_none())
                && delta.delta.values().all(|value| check_argument_depth(value).is_ok())
        }
        _ => false,
    }
}
