//! Conversations with a live peer.

mod adapter;
mod answer;
mod consent;
mod endpoint;
mod harder_tools;
mod interrupts;
mod session;
mod tolerance;
mod tools;

use std::time::Duration;

use countersign::protocol::Limits;
use countersign::{Bridge, Connection, Model};
use serde_json::Value;

use crate::{CheckError, Report, Transport};
use consent::Consent;
pub(crate) use session::source_of_reply;
use session::{Peer, Session};

/// Puts a [`Connection`] through the rules, a tool round trip and cancellation.
///
/// ```
/// use countersign::protocol::{Message, RunAgentInput, RunWriter};
/// use serde_json::json;
///
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() {
/// let connection = |input: RunAgentInput, _| {
///     let mut run = RunWriter::new(&input);
///     match (input.messages.last(), input.tools.as_deref()) {
///         (Some(Message::Tool(result)), _) => run.text(result.content.text()),
///         (_, Some([tool, ..])) => run.call("c", &tool.name, &json!({ "topic": "sky" })).unwrap(),
///         _ => run.text("One, two, three"),
///     }
///     futures::stream::iter(run.finish())
/// };
/// countersign_conformance::check_connection(connection).await.assert_passed();
/// # }
/// ```
///
/// For every check to be exercised, what is behind the adapter must act as that closure does.
/// [`Probe`] has other prompts and timeouts.
pub async fn check_connection(connection: impl Connection) -> Report {
    Probe::new().connection(connection).await
}

/// Like [`check_connection`], for a [`Model`] behind a [`Bridge`].
pub async fn check_model(model: impl Model) -> Report {
    check_connection(Bridge::new(model)).await
}

/// Holds conversations with an adapter or an endpoint, each in a new thread, and judges the
/// replies. It needs tokio's timer.
///
/// What the peer does not happen to do is [not exercised](crate::Verdict::NotExercised). No
/// interrupt is resolved unless [`approve`](Self::approve) says so.
#[derive(Debug, Clone)]
#[must_use]
pub struct Probe {
    timeout: Duration,
    prompt: String,
    tool_prompt: String,
    mixed_prompt: Option<String>,
    interrupt_prompt: Option<String>,
    consent: Option<Consent>,
    limits: Limits,
}

impl Default for Probe {
    fn default() -> Self {
        Self {
            timeout: Duration::from_secs(60),
            prompt: "Count from one to twenty in words.".to_owned(),
            tool_prompt: "Call look_up_code for the topic \"sky\", then tell me the code."
                .to_owned(),
            mixed_prompt: None,
            interrupt_prompt: None,
            consent: None,
            limits: Limits::new(),
        }
    }
}

impl Probe {
    /// A probe with the default prompts.
    pub fn new() -> Self {
        Self::default()
    }

    /// How long one reply may take. The default is a minute.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout;
        self
    }

    /// The limits, of which those on a frame and on findings apply.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// The message that should get a plain answer in text.
    pub fn prompt(mut self, text: impl Into<String>) -> Self {
        self.prompt = text.into();
        self
    }

    /// The message that should get a call to the offered tool, `look_up_code {topic: string}`.
    pub fn tool_prompt(mut self, text: impl Into<String>) -> Self {
        self.tool_prompt = text.into();
        self
    }

    /// The message that should make an endpoint call `look_up_code` and a tool of its own in one
    /// step, and then repeat the code. The agent's tool really runs.
    pub fn mixed_prompt(mut self, text: impl Into<String>) -> Self {
        self.mixed_prompt = Some(text.into());
        self
    }

    /// The message that should make an endpoint end with an interrupt.
    pub fn interrupt_prompt(mut self, text: impl Into<String>) -> Self {
        self.interrupt_prompt = Some(text.into());
        self
    }

    /// Also resolves the interrupts that [`interrupt_prompt`](Self::interrupt_prompt) raises with
    /// this payload, and tries to go past them with no answer. The agent may then really act.
    /// A payload that does not fit an interrupt's response schema is not sent.
    pub fn approve(mut self, payload: Value) -> Self {
        self.consent = Some(Consent::Payload(payload));
        self
    }

    /// Like [`approve`](Self::approve), with the plain yes that each interrupt's response schema
    /// takes, or else `{"approved": true}`.
    pub fn approve_with_yes(mut self) -> Self {
        self.consent = Some(Consent::Yes);
        self
    }

    /// Checks an adapter, as [`check_connection`] does.
    pub async fn connection(&self, connection: impl Connection) -> Report {
        let mut session = Session::new(self, Peer::Adapter(&connection));
        session.try_adapter(&connection).await;
        session.into_report("the adapter")
    }

    /// Checks an endpoint, which the report will call `name`.
    ///
    /// # Errors
    /// A plain request is refused, or gets no reply.
    pub async fn endpoint(
        &self,
        name: &str,
        transport: impl Transport,
    ) -> Result<Report, CheckError> {
        let mut session = Session::new(self, Peer::Endpoint(&transport));
        session.try_endpoint(&transport).await?;
        Ok(session.into_report(name))
    }
}
