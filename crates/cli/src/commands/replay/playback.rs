//! Passes a recording through the pipeline, and keeps what comes out.

use std::io::{self, Read};

use countersign::protocol::event::StateSnapshot;
use countersign::protocol::recording::{Found, Reader, Unreadable};
use countersign::protocol::{
    Conversation, DecodeError, Event, Frame, Limit, Limits, Pipeline, Renamer, RunAgentInput,
    RunOutcome, Stages, Warning,
};
use serde::Serialize;

use super::report::{Events, Warnings};

const BLOCK: u64 = 64 << 10;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Ending {
    Success,
    Interrupt,
    Cancelled,
    Error,
    Truncated,
    Violation,
}

#[derive(Serialize)]
pub(super) struct Problem {
    code: String,
    pub(super) message: String,
}

pub(super) struct Playback {
    pipeline: Pipeline,
    renamer: Renamer,
    limits: Limits,
    pub(super) conversation: Conversation,
    frames: u64,
    pub(super) delivered: u64,
    /// Kept only if they will be printed.
    pub(super) events: Option<Events>,
    pub(super) warnings: Warnings,
    /// How the stream would end if it ended here.
    pub(super) ending: Ending,
    pub(super) error: Option<Problem>,
}

impl Playback {
    pub(super) fn new(stages: Stages, limits: Limits, keeps_events: bool) -> Self {
        Self {
            pipeline: stages.limits(limits.clone()).pipeline(),
            renamer: Renamer::default(),
            conversation: Conversation::new(),
            frames: 0,
            delivered: 0,
            events: keeps_events.then(|| Events::new(limits.get(Limit::Expansion))),
            limits,
            warnings: Warnings::default(),
            ending: Ending::Truncated,
            error: None,
        }
    }

    pub(super) fn start_from(&mut self, input: RunAgentInput, warnings: Vec<Warning>) {
        // A client brings its own history up to date in silence, and has no sender to warn about.
        self.warnings.extend(warnings.into_iter().filter(|it| it.code() != "retired-shape"));
        self.renamer = Renamer::new(&input);
        input.messages.into_iter().for_each(|message| self.conversation.push(message));
        if let Some(state) = input.state {
            self.conversation.apply(&StateSnapshot::new(state).into());
        }
    }

    pub(super) fn read(&mut self, mut recording: impl Read) -> io::Result<()> {
        let mut reader = Reader::new(self.limits.get(Limit::Frame));
        let (mut block, mut is_cut) = (Vec::new(), false);
        let read = loop {
            block.clear();
            recording.by_ref().take(BLOCK).read_to_end(&mut block)?;
            let mut take = |found: Found<'_>| match found {
                Found::Frame(frame, _) => self.push(Some(frame)),
                Found::Flaw(flaw, line) if flaw.is_fatal && self.ending != Ending::Violation => {
                    self.reject(
                        Ending::Violation,
                        "not-json",
                        format!("line {line}: {}", flaw.message),
                    );
                }
                Found::Cut(..) => is_cut = true,
                _ => {}
            };
            if block.is_empty() {
                break reader.finish(&mut take);
            }
            let read = reader.push(&block, &mut take);
            if read.is_err() || self.ending == Ending::Violation {
                break read;
            }
        };
        self.push(None);
        match read {
            _ if self.ending == Ending::Violation => {}
            Err(error @ Unreadable::TooLarge(_)) => {
                let message = format!("{error} with --limit frame=N");
                self.reject(Ending::Violation, "frame-too-large", message);
            }
            Err(error) => self.reject(Ending::Violation, "unknown-format", error.to_string()),
            Ok(()) if is_cut => {
                self.reject(Ending::Truncated, "truncated", DecodeError::Truncated.to_string());
            }
            Ok(()) if self.ending == Ending::Truncated => {
                let message = "the stream ended before its run did";
                self.reject(Ending::Truncated, "truncated", message.into());
            }
            Ok(()) => {}
        }
        Ok(())
    }

    /// `None` is the end of the stream.
    fn push(&mut self, frame: Option<Frame>) {
        if self.ending == Ending::Violation {
            return;
        }
        let mut refusal = None;
        let deliver = |mut event: Event| {
            if refusal.is_some() {
                return;
            }
            self.warnings.extend(self.renamer.rename(&mut event, &self.conversation));
            match &event {
                Event::RunStarted(_) => (self.ending, self.error) = (Ending::Truncated, None),
                Event::RunFinished(finished) => self.ending = ending_of(finished.outcome.as_ref()),
                Event::RunError(error) => {
                    let code = error.code.clone().unwrap_or_else(|| "run-error".into());
                    (self.ending, self.error) =
                        (Ending::Error, Some(Problem { code, message: error.message.clone() }));
                }
                _ => {}
            }
            let admitted = match &mut self.events {
                Some(events) => (self.conversation.admit(&event, &self.limits))
                    .inspect(|_| refusal = events.keep(&event).err()),
                None => self.conversation.admit_owned(event, &self.limits),
            };
            match admitted {
                Ok(warning) => {
                    self.warnings.extend(warning);
                    self.delivered += 1;
                }
                Err(violation) => refusal = Some(violation.to_string()),
            }
        };
        let verdict = match frame {
            Some(frame) => {
                self.frames += 1;
                self.pipeline.push(frame, deliver)
            }
            None => self.pipeline.finish(deliver),
        };
        self.warnings.extend(self.pipeline.take_warnings());
        let (code, problem) = match (refusal, verdict) {
            (Some(problem), _) => ("limit", problem),
            (None, Err(violation)) => (violation.code(), violation.to_string()),
            (None, Ok(())) => return,
        };
        self.reject(Ending::Violation, code, format!("event {}: {problem}", self.frames));
    }

    fn reject(&mut self, ending: Ending, code: &str, mut message: String) {
        if let Some(earlier) = &self.error {
            message = format!("{message} (the run had already failed: {})", earlier.message);
        }
        (self.ending, self.error) = (ending, Some(Problem { code: code.into(), message }));
    }
}

fn ending_of(outcome: Option<&RunOutcome>) -> Ending {
    match outcome {
        Some(RunOutcome::Interrupt { .. }) => Ending::Interrupt,
        Some(RunOutcome::Cancelled) => Ending::Cancelled,
        _ => Ending::Success,
    }
}
