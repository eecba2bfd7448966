//! The pipeline's stages, made to go on after a fault.

mod order;
mod repair;

use serde_json::Value;

use crate::expand::Expander;
use crate::retired::Translator;
use crate::warning::Warnings;
use crate::{Event, Frame, Violation, Warning, enforce, json, protobuf, slips, version};
use order::Order;

/// Where a frame is in its stream.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Position {
    /// Which frame it is, from 1.
    pub event: u64,
    /// The line on which it begins, from 1, or 0 if the stream has no lines.
    pub line: u64,
}

impl Position {
    /// A position from its parts.
    pub fn new(event: u64, line: u64) -> Self {
        Self { event, line }
    }
}

/// What an [`Inspector`] made of a frame.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "a box would cost an allocation for each event")]
pub enum Observation {
    /// The frame's `type`, or the one that it evidently meant. It comes before the frame's events.
    Type(&'static str),
    /// An event that the frame stands for. After a violation it may be out of order, or have
    /// stand-ins for malformed fields, so it is not for an application.
    Event(Event),
    /// Something that a consumer drops or translates.
    Warning(Warning),
    /// A broken rule, and the earlier frame that this one conflicts with.
    Violation(Violation, Option<Position>),
}

type Observe<'a> = dyn FnMut(Observation) + 'a;

/// Judges a stream by the very rules of a [`Pipeline`](crate::Pipeline), but goes on after a fault.
/// What merely follows from a fault that it has reported is not reported again.
///
/// ```
/// use countersign_protocol::event::{RunStarted, TextMessageContent};
/// use countersign_protocol::{Frame, Inspector, Observation, Position};
///
/// let orphan = || Frame::from(TextMessageContent::new("m", "Hi"));
/// let mut inspector = Inspector::new();
/// let mut codes = Vec::new();
/// for (frame, n) in [RunStarted::new("t", "r").into(), orphan(), orphan()].iter().zip(1..) {
///     inspector.push(frame, Position::new(n, n), |seen| {
///         if let Observation::Violation(violation, _) = seen {
///             codes.push(violation.code());
///         }
///     });
/// }
/// assert_eq!(codes, ["not-open"]);
/// ```
#[derive(Debug, Default)]
pub struct Inspector {
    parser: json::Parser,
    translator: Translator,
    expander: Expander,
    order: Order,
}

impl Inspector {
    /// An inspector for a new stream.
    pub fn new() -> Self {
        Self::default()
    }

    /// Judges the frame that is `at` this place in the stream.
    pub fn push(&mut self, frame: &Frame, at: Position, mut observe: impl FnMut(Observation)) {
        let exact = match frame {
            Frame::Event(event) => enforce::typed(event).is_ok().then(|| event.clone()),
            Frame::Json(text) => json::exact_event(text),
            Frame::Protobuf(_) => None,
        };
        let Some(mut event) = exact.or_else(|| self.read_slowly(frame, at, &mut observe)) else {
            return;
        };
        observe(Observation::Type(event.name()));
        if let Event::RunStarted(started) = &event
            && let Some(warning) = started.protocol_version.as_deref().and_then(version::judge)
        {
            observe(Observation::Warning(warning));
        }
        let mut warnings = Warnings::default();
        slips::drop_empty_ids(&mut event, &mut warnings);
        self.expander.drop_empty_id(&mut event, &mut warnings);
        let expanded = self.expander.expand(event, at, &mut |mut event| {
            self.order.check(&event, at, &mut observe);
            slips::drop_empty_owners(&mut event, &mut warnings);
            observe(Observation::Event(event));
            Ok(())
        });
        warnings.take().into_iter().for_each(|warning| observe(Observation::Warning(warning)));
        if let Err(violation) = expanded {
            self.order.tell(violation, &mut observe);
        }
    }

    /// Whether the stream may end here.
    pub fn is_complete(&self) -> bool {
        self.order.is_complete()
    }

    /// The frame as JSON, with nothing dropped, if it can be read at all.
    pub fn json(frame: &Frame) -> Option<Value> {
        parse(frame, &mut json::Parser::default(), &mut Warnings::default()).ok()?
    }

    fn read_slowly(
        &mut self,
        frame: &Frame,
        at: Position,
        observe: &mut Observe<'_>,
    ) -> Option<Event> {
        let mut warnings = Warnings::default();
        let mut parsed = parse(frame, &mut self.parser, &mut warnings);
        if let Ok(Some(event)) = &mut parsed {
            self.translator.event(event, self.order.active_run(), &mut warnings);
        }
        warnings.take().into_iter().for_each(|warning| observe(Observation::Warning(warning)));
        let lost = match parsed {
            Ok(event) => match repair::read(event?, observe) {
                Ok(event) => return Some(event),
                Err(name) => name?,
            },
            Err(violation) => {
                observe(Observation::Violation(violation, None));
                let Frame::Json(text) = frame else { return None };
                repair::type_named_in(text)?
            }
        };
        observe(Observation::Type(lost));
        self.order.lose(lost, at);
        None
    }
}

fn parse(
    frame: &Frame,
    parser: &mut json::Parser,
    warnings: &mut Warnings,
) -> Result<Option<Value>, Violation> {
    match frame {
        Frame::Event(event) => Ok(Some(json::to_value(event))),
        Frame::Json(text) if json::is_sentinel(text, warnings) => Ok(None),
        Frame::Json(text) => parser.event(text, warnings).map(Some),
        Frame::Protobuf(bytes) => protobuf::decode(bytes, warnings),
    }
}
