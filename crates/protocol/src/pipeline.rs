//! The one way from a connection to the application.

use std::fmt;

use serde_json::Value;

use crate::dialect::Repair;
use crate::json::rounding;
use crate::limits::Meter;
use crate::middleware::Chain;
use crate::retired::Translator;
use crate::warning::Warnings;
use crate::{Dialect, Event, Position, Stages, Version, Violation, Warning};
use crate::{
    downgrade, enforce, expand::Expander, json, protobuf, slips, verify::Verifier, version,
};

/// One item of a connection's stream.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "a box would cost an allocation for each event")]
pub enum Frame {
    /// An event that is already typed.
    Event(Event),
    /// The JSON text of one event, not yet decoded.
    Json(Vec<u8>),
    /// The protobuf bytes of one event, without the length that framed them.
    Protobuf(Vec<u8>),
}

impl<E: Into<Event>> From<E> for Frame {
    fn from(event: E) -> Self {
        Self::Event(event.into())
    }
}

/// Turns the frames of one stream into verified events.
///
/// It translates retired shapes, repairs a dialect, runs middleware, drops unknown material,
/// expands chunks and checks the order. [`Stages`] makes one with the optional stages.
pub struct Pipeline {
    parser: json::Parser,
    translator: Translator,
    repair: Option<Repair>,
    raw: Chain<Value>,
    typed: Chain<Event>,
    peer: Option<Version>,
    expander: Expander,
    verifier: Verifier,
    meter: Meter,
    warnings: Warnings,
    rejected: Option<Violation>,
}

type Deliver<'a> = dyn FnMut(Event) + 'a;

impl Pipeline {
    /// A pipeline for a new stream, with none of the optional [`Stages`].
    pub fn new() -> Self {
        Self::with(&Stages::new())
    }

    pub(crate) fn with(stages: &Stages) -> Self {
        Self {
            parser: json::Parser::default(),
            translator: Translator::default(),
            repair: stages.dialect.map(Dialect::repair),
            raw: Chain::new(&stages.raw),
            typed: Chain::new(&stages.typed),
            peer: stages.peer,
            expander: Expander::default(),
            verifier: Verifier::default(),
            meter: Meter::new(stages.limits.clone()),
            warnings: Warnings::default(),
            rejected: None,
        }
    }

    /// Gives `deliver` each event that the frame stands for.
    ///
    /// # Errors
    /// The frame breaks the protocol or passes a limit. The stream is then rejected, and so is
    /// every later frame.
    pub fn push(&mut self, frame: Frame, mut deliver: impl FnMut(Event)) -> Result<(), Violation> {
        self.unless_rejected(|this| this.meter.frame(&frame))?;
        // An event is large, and handing it through stages that leave it alone takes a fifth of the time.
        if let Frame::Json(text) = &frame
            && self.leaves_deltas_alone()
            && let Some(delta) = json::bare_delta(text)
        {
            self.unless_rejected(|this| check(&delta, &mut this.verifier, &mut this.meter, false))?;
            deliver(delta);
            return Ok(());
        }
        self.unless_rejected(|this| this.accept_frame(frame, &mut deliver))
    }

    /// Ends the stream, and gives `deliver` the events that a dialect or middleware held back. Then
    /// ask [`is_complete`](Self::is_complete): truncation is an ending of its own, not a violation.
    ///
    /// # Errors
    /// One of those events breaks the protocol, or the stream was already rejected.
    pub fn finish(&mut self, mut deliver: impl FnMut(Event)) -> Result<(), Violation> {
        self.unless_rejected(|this| {
            let mut held = Vec::new();
            if let Some(repair) = &mut this.repair {
                repair.finish(&mut held, &mut this.warnings);
            }
            this.accept_repaired(held, true, &mut deliver)?;
            let held = this.typed.run(Vec::new(), true);
            held.into_iter().try_for_each(|event| this.verify(event, &mut deliver))
        })
    }

    /// Whether the stream may end here. If it ends anywhere else, it was truncated.
    pub fn is_complete(&self) -> bool {
        self.rejected.is_none() && self.verifier.is_between_runs()
    }

    /// Takes the warnings since the last time. A stream gives the same warning once, and at most 20
    /// with one code.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        self.warnings.take()
    }

    fn unless_rejected(
        &mut self,
        step: impl FnOnce(&mut Self) -> Result<(), Violation>,
    ) -> Result<(), Violation> {
        if let Some(violation) = &self.rejected {
            return Err(violation.clone());
        }
        step(self).inspect_err(|violation| self.rejected = Some(violation.clone()))
    }

    fn leaves_deltas_alone(&self) -> bool {
        let has_middleware = !self.raw.is_empty() || !self.typed.is_empty();
        !has_middleware && self.repair.is_none() && self.peer.is_none() && self.expander.is_idle()
    }

    fn accept_frame(&mut self, frame: Frame, deliver: &mut Deliver<'_>) -> Result<(), Violation> {
        let direct = self.repair.is_none() && self.raw.is_empty();
        let value = match frame {
            Frame::Event(event) if direct => return self.accept_typed(event, deliver),
            Frame::Event(event) => json::to_value(&event),
            Frame::Json(text) => {
                if direct && let Some(event) = json::exact_event(&text) {
                    if rounding::can_affect(&event) {
                        rounding::in_text("an event", &text, &mut self.warnings);
                    }
                    return self.accept_typed(event, deliver);
                }
                if json::is_sentinel(&text, &mut self.warnings) {
                    return Ok(());
                }
                match self.parser.event(&text, &mut self.warnings) {
                    Ok(value) => {
                        rounding::in_text("an event", &text, &mut self.warnings);
                        value
                    }
                    Err(fault) => {
                        self.parser.mended_event(&text, &mut self.warnings).ok_or(fault)?
                    }
                }
            }
            Frame::Protobuf(bytes) => match protobuf::decode(&bytes, &mut self.warnings)? {
                Some(value) => value,
                None => return Ok(()),
            },
        };
        self.accept_raw(value, deliver)
    }

    fn accept_raw(&mut self, mut event: Value, deliver: &mut Deliver<'_>) -> Result<(), Violation> {
        let run = self.verifier.active_run();
        self.translator.event(&mut event, run, &mut self.warnings);
        let mut events = Vec::with_capacity(1);
        match &mut self.repair {
            Some(repair) => repair.push(event, &mut events, &mut self.warnings),
            None => events.push(event),
        }
        self.accept_repaired(events, false, deliver)
    }

    fn accept_repaired(
        &mut self,
        events: Vec<Value>,
        last: bool,
        deliver: &mut Deliver<'_>,
    ) -> Result<(), Violation> {
        for event in self.raw.run(events, last) {
            if let Some(event) = enforce::event(event, &mut self.warnings)? {
                self.accept_typed(event, deliver)?;
            }
        }
        Ok(())
    }

    fn accept_typed(&mut self, event: Event, deliver: &mut Deliver<'_>) -> Result<(), Violation> {
        if self.typed.is_empty() {
            return self.verify(event, deliver);
        }
        let events = self.typed.run(vec![event], false);
        events.into_iter().try_for_each(|event| self.verify(event, deliver))
    }

    fn verify(&mut self, mut event: Event, deliver: &mut Deliver<'_>) -> Result<(), Violation> {
        enforce::typed(&event)?;
        if let Event::RunStarted(started) = &event
            && let Some(warning) = started.protocol_version.as_deref().and_then(version::judge)
        {
            self.warnings.push(warning);
        }
        if let Event::RunFinished(finished) = &mut event {
            self.warnings.extend(self.verifier.correct_run_id(finished));
        }
        if let Some(peer) = self.peer {
            match downgrade::event(event, peer, &mut self.warnings) {
                Some(downgraded) => event = downgraded,
                None => return Ok(()),
            }
        }
        slips::drop_empty_ids(&mut event, &mut self.warnings);
        slips::drop_repeated_interrupts(&mut event, &mut self.warnings);
        self.expander.drop_empty_id(&mut event, &mut self.warnings);
        self.expander.expand(event, Position::default(), &mut |mut event| {
            check(&event, &mut self.verifier, &mut self.meter, self.repair.is_some())?;
            slips::drop_empty_owners(&mut event, &mut self.warnings);
            deliver(event);
            Ok(())
        })
    }
}

/// What every event passes before it is delivered.
fn check(
    event: &Event,
    verifier: &mut Verifier,
    meter: &mut Meter,
    has_dialect: bool,
) -> Result<(), Violation> {
    verifier.check(event, Position::default()).map_err(|violation| {
        match Dialect::hint(&violation, event).filter(|_| !has_dialect) {
            Some(hint) => violation.with_hint(hint),
            None => violation,
        }
    })?;
    meter.event(event)
}

impl Default for Pipeline {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pipeline")
            .field("verifier", &self.verifier)
            .field("rejected", &self.rejected)
            .finish_non_exhaustive()
    }
}
