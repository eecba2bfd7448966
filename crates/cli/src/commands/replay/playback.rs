//! Passes a recording through the pipeline, and keeps what comes out.

use std::io::{self, Read};

use countersign::protocol::event::StateSnapshot;
use countersign::protocol::{
    Conversation, DecodeError, Decoder, Event, Format, Frame, Limit, Limits, Pipeline,
    RunAgentInput, RunOutcome, Stages, Warning,
};
use countersign_io::text::Encoding;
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
        self.warnings.extend(warnings);
        input.messages.into_iter().for_each(|message| self.conversation.push(message));
        if let Some(state) = input.state {
            self.conversation.apply(&StateSnapshot::new(state).into());
        }
    }

    pub(super) fn read(&mut self, mut recording: impl Read) -> io::Result<()> {
        let mut block = Vec::new();
        recording.by_ref().take(BLOCK).read_to_end(&mut block)?;
        let Some(format) =
            Format::recognize(&block).or(block.trim_ascii().is_empty().then_some(Format::Sse))
        else {
            let message = match Encoding::of(&block) {
                Encoding::Utf16Le | Encoding::Utf16Be => {
                    "the recording is UTF-16; save it as UTF-8"
                }
                _ => "the recording is not SSE, NDJSON or protobuf; give the stream's body alone",
            };
            self.reject(Ending::Violation, "unknown-format", message.into());
            return Ok(());
        };
        let mut decoder = Decoder::new(format).limit(self.limits.get(Limit::Frame));
        let mut decoded = Ok(());
        while !block.is_empty() && decoded.is_ok() && self.ending != Ending::Violation {
            decoded = decoder.push(&block, |frame| self.push(Some(frame)));
            block.clear();
            recording.by_ref().take(BLOCK).read_to_end(&mut block)?;
        }
        let decoded = decoded.and_then(|()| decoder.finish(|frame| self.push(Some(frame))));
        self.push(None);
        match decoded {
            _ if self.ending == Ending::Violation => {}
            Err(error @ DecodeError::Truncated) => {
                self.reject(Ending::Truncated, error.code(), error.to_string())
            }
            Err(error) => self.reject(
                Ending::Violation,
                error.code(),
                format!("{error} with --limit frame=N"),
            ),
            Ok(()) if self.ending == Ending::Truncated => {
                self.reject(
                    Ending::Truncated,
                    "truncated",
                    "the stream ended before its run did".into(),
                );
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
        let deliver = |event: Event| {
            if refusal.is_some() {
                return;
            }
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
