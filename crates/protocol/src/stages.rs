//! The settings that every stream of one connection shares.

use std::{fmt, sync::Arc};

use serde_json::Value;

use crate::middleware::{Factory, MaybeSend, MaybeSync};
use crate::warning::Warnings;
use crate::{
    Dialect, Event, Limits, Message, Middleware, PROTOCOL_VERSION, Pipeline, RunAgentInput, RunId,
    Version, Warning, downgrade,
};

/// The optional stages of the pipeline: middleware, a dialect, and the peer's version. It is cheap
/// to clone, and the default is plain AG-UI 1.0.
///
/// ```
/// use countersign_protocol::{Event, Stages};
///
/// let stages = Stages::new().middleware(|| {
///     |event: Event, out: &mut Vec<Event>| {
///         if !matches!(event, Event::Raw(_)) {
///             out.push(event);
///         }
///     }
/// });
/// let pipeline = stages.pipeline();
/// ```
#[derive(Clone, Default)]
pub struct Stages {
    pub(crate) raw: Vec<Factory<Value>>,
    pub(crate) typed: Vec<Factory<Event>>,
    pub(crate) dialect: Option<Dialect>,
    pub(crate) peer: Option<Version>,
    pub(crate) limits: Limits,
}

impl Stages {
    /// No middleware, no dialect, and a current peer.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds middleware that sees typed events, after all raw middleware. `make` is called once for
    /// each stream.
    #[must_use]
    pub fn middleware<M: Middleware<Event>>(
        mut self,
        make: impl Fn() -> M + MaybeSend + MaybeSync + 'static,
    ) -> Self {
        self.typed.push(Arc::new(make));
        self
    }

    /// Adds middleware that sees each event as JSON, before unknown material is dropped. `make` is
    /// called once for each stream. It slows decoding, so prefer [`middleware`](Self::middleware).
    #[must_use]
    pub fn raw_middleware<M: Middleware<Value>>(
        mut self,
        make: impl Fn() -> M + MaybeSend + MaybeSync + 'static,
    ) -> Self {
        self.raw.push(Arc::new(make));
        self
    }

    /// Repairs the streams of a producer that is known to break the rules.
    #[must_use]
    pub fn dialect(mut self, dialect: Dialect) -> Self {
        self.dialect = Some(dialect);
        self
    }

    /// Says that the peer speaks at most this version, so that it gets nothing newer.
    #[must_use]
    pub fn peer_version(mut self, version: Version) -> Self {
        self.peer = Some(version);
        self
    }

    /// Sets the limits on one frame and on one run.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// A pipeline for a new stream.
    pub fn pipeline(&self) -> Pipeline {
        Pipeline::with(self)
    }

    /// Makes an input ready to send: it declares our version, removes activity messages, adds what
    /// the dialect wants, and downgrades for an old peer.
    ///
    /// `interrupted_run` is the run whose interrupts the input's `resume` answers.
    #[must_use = "a lossy downgrade must be reported"]
    pub fn prepare(
        &self,
        input: &mut RunAgentInput,
        interrupted_run: Option<&RunId>,
    ) -> Vec<Warning> {
        let mut warnings = Warnings::default();
        input.protocol_version = Some(PROTOCOL_VERSION.to_owned());
        input.messages.retain(|message| !matches!(message, Message::Activity(_)));
        if let Some(dialect) = self.dialect {
            dialect.prepare(input, interrupted_run);
        }
        if let Some(peer) = self.peer {
            downgrade::input(input, peer, &mut warnings);
        }
        warnings.take()
    }
}

impl fmt::Debug for Stages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stages")
            .field("middleware", &(self.raw.len() + self.typed.len()))
            .field("dialect", &self.dialect)
            .field("peer", &self.peer)
            .field("limits", &self.limits)
            .finish()
    }
}
