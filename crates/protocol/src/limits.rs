//! How much a peer may make us hold.

pub(crate) mod footprint;
mod meter;

use std::sync::OnceLock;

use crate::violation::Fault;
use crate::{Decoder, Violation};
pub(crate) use meter::Meter;

static ADVICE: OnceLock<fn(Limit) -> String> = OnceLock::new();

/// One of the [`Limits`]. Those on memory count an estimate of what the parsed data takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// The bytes of one frame. To raise it, also give it to [`Decoder::limit`].
    Frame,
    /// The memory, once parsed, of one frame or body, or of the arguments of a run's open calls.
    Expansion,
    /// The bytes of one id, which every later chunk of its item repeats.
    Id,
    /// The bytes of one call's arguments.
    Arguments,
    /// The calls of one run that have no result.
    OpenCalls,
    /// The memory of the shared state.
    State,
    /// The messages of a conversation.
    Messages,
    /// The memory of a conversation's messages, steps and subagents.
    History,
    /// The memory of the updates that one of a client's subscribers has not read.
    Updates,
    /// The bytes of a request's body at an endpoint.
    Body,
    /// The bytes of one message from an MCP server, and so of a tool's result. It may take
    /// twelve times as much memory once parsed.
    McpResult,
    /// The pages of an MCP server's list of tools.
    McpPages,
    /// The different findings of one rule that a checker reports. It only counts the rest.
    Findings,
    /// The bytes of the results that a thread's local tools have given. Past it, none starts.
    Results,
    /// The bytes of one message that the program reads from its standard input.
    Input,
}

impl Limit {
    /// Every limit.
    pub const ALL: &[Self] = &[
        Self::Frame,
        Self::Expansion,
        Self::Id,
        Self::Arguments,
        Self::OpenCalls,
        Self::State,
        Self::Messages,
        Self::History,
        Self::Updates,
        Self::Body,
        Self::McpResult,
        Self::McpPages,
        Self::Findings,
        Self::Results,
        Self::Input,
    ];

    /// Its name in messages and on the command line, such as `open-calls`.
    pub fn name(self) -> &'static str {
        self.name_and_default().0
    }

    /// How to raise it, as the end of a message.
    pub fn advice(self) -> String {
        match ADVICE.get() {
            Some(advise) => advise(self),
            None => format!("raise it with Limit::{self:?}"),
        }
    }

    /// Words each limit's [`advice`](Self::advice) for this program's users, who may have a flag or
    /// a setting for it. Only the first call counts.
    pub fn advise_with(advise: fn(Self) -> String) {
        ADVICE.get_or_init(|| advise);
    }

    fn name_and_default(self) -> (&'static str, usize) {
        match self {
            Self::Frame => ("frame", Decoder::DEFAULT_LIMIT),
            Self::Expansion => ("expansion", 192 << 20),
            Self::Id => ("id", 16 << 10),
            Self::Arguments => ("arguments", 16 << 20),
            Self::OpenCalls => ("open-calls", 10_000),
            Self::State => ("state", 192 << 20),
            Self::Messages => ("messages", 100_000),
            Self::History => ("history", 64 << 20),
            Self::Updates => ("updates", 256 << 20),
            Self::Body => ("body", 16 << 20),
            Self::McpResult => ("mcp-result", 16 << 20),
            Self::McpPages => ("mcp-pages", 1000),
            Self::Findings => ("findings", 100),
            Self::Results => ("results", 32 << 20),
            Self::Input => ("input", 16 << 20),
        }
    }

    fn is_a_count(self) -> bool {
        matches!(self, Self::OpenCalls | Self::Messages | Self::McpPages | Self::Findings)
    }
}

/// How much a peer may make us hold. The defaults are far above real use.
///
/// A [`Pipeline`](crate::Pipeline) enforces those on one frame or run, and
/// [`Conversation::admit`](crate::Conversation::admit) those on what accumulates. The others are
/// for the crates that speak HTTP or MCP or check streams, each of which takes a `Limits`.
///
/// ```
/// use countersign_protocol::{Conversation, Limit, Limits, event::StateSnapshot};
///
/// let limits = Limits::new().with(Limit::State, 1000);
/// let snapshot = StateSnapshot::new("x".repeat(2000));
/// let refusal = Conversation::new().admit(&snapshot.into(), &limits).unwrap_err();
/// assert_eq!(refusal.code(), "limit");
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Limits([usize; Limit::ALL.len()]);

impl Limits {
    /// The defaults.
    pub fn new() -> Self {
        Self(std::array::from_fn(|at| Limit::ALL[at].name_and_default().1))
    }

    /// Sets one limit, in bytes or as a count.
    #[must_use]
    pub fn with(mut self, limit: Limit, most: usize) -> Self {
        self.0[limit as usize] = most;
        self
    }

    /// The value of one limit.
    pub fn get(&self, limit: Limit) -> usize {
        self.0[limit as usize]
    }

    /// Says that `what` would pass this limit, and how to raise it.
    pub fn explain(&self, limit: Limit, what: &str) -> String {
        let (name, most) = (limit.name(), self.get(limit));
        let unit = if limit.is_a_count() { "" } else { " bytes" };
        format!("{what} would pass the {name} limit of {most}{unit}; {}", limit.advice())
    }

    /// Whether this JSON stays within [`Limit::Expansion`] once it is parsed. It is not parsed here.
    pub fn admits_json(&self, json: &[u8]) -> bool {
        footprint::of_json(json) <= self.get(Limit::Expansion)
    }

    pub(crate) fn check(&self, limit: Limit, amount: usize, what: &str) -> Result<(), Violation> {
        if amount > self.get(limit) { Err(self.refusal(limit, what)) } else { Ok(()) }
    }

    #[cold]
    pub(crate) fn refusal(&self, limit: Limit, what: &str) -> Violation {
        Violation::new(Fault::Limit, self.explain(limit, what))
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::new()
    }
}
