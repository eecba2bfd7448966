//! An agent for the tests of an application.

use std::collections::VecDeque;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use countersign::protocol::{Decoder, Event, Frame, RunAgentInput, RunWriter};
use countersign::{BoxError, BoxStream, Cancellation, Connection};
use futures::{StreamExt, stream};
use serde_json::{Value, json};

use crate::Script;
use crate::script::{End, Run};

type Frames = BoxStream<Result<Frame, BoxError>>;
type Reply = Box<dyn FnOnce(&RunAgentInput) -> Frames + Send>;

/// A [`Connection`] that answers each request with its next run, and keeps the requests. Its clones
/// share both. A request after the last run fails.
///
/// ```
/// use countersign::{ChatClient, Decision, Tool};
/// use countersign_conformance::ScriptedAgent;
/// use serde_json::json;
///
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() -> Result<(), countersign::BoxError> {
/// let agent = ScriptedAgent::new().calls([("pay", json!({ "n": 5 }))]).says("Not paid.");
/// let pay = Tool::from_schema("pay", "Pays", json!({}), |_, _| async { Ok("paid") });
/// let chat = ChatClient::builder(agent.clone()).tool(pay.needs_approval()).build()?;
///
/// let turn = chat.send("Pay five").await?;
/// let turn = chat.resolve(turn.interrupts()[0].id(), Decision::deny("Too much")).await?;
///
/// assert_eq!(turn.text(), "Not paid.");
/// assert!(agent.requests()[1].messages[2].text().contains("Too much"));
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct ScriptedAgent(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    replies: VecDeque<Reply>,
    requests: Vec<RunAgentInput>,
}

impl ScriptedAgent {
    /// An agent with no runs yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a run that says this, a word at a time.
    pub fn says(self, text: impl Into<String>) -> Self {
        let text = text.into();
        self.writes(move |_, mut run| {
            text.split_inclusive(' ').for_each(|word| run.text(word));
            run.finish()
        })
    }

    /// Adds a run that calls these tools with these arguments.
    pub fn calls<S: Into<String>>(self, calls: impl IntoIterator<Item = (S, Value)>) -> Self {
        let calls: Vec<(String, _)> =
            calls.into_iter().map(|(tool, with)| (tool.into(), with)).collect();
        self.writes(move |_, mut run| {
            for (tool, arguments) in calls {
                run.start_call(tool);
                run.arguments(arguments.to_string()).expect("a call was just started");
            }
            run.finish()
        })
    }

    /// Adds a run that ends in `RUN_ERROR`.
    pub fn fails(self, message: impl Into<String>) -> Self {
        let message = message.into();
        self.writes(move |_, run| run.fail(message))
    }

    /// Adds a run that says this and then never ends, to test stopping.
    pub fn stalls(self, text: impl Into<String>) -> Self {
        let text = text.into();
        self.then(move |input| {
            let mut run = RunWriter::new(input);
            run.text(text);
            Box::pin(frames(run.drain()).chain(stream::pending()))
        })
    }

    /// Adds any run, written from its request.
    pub fn writes(
        self,
        write: impl FnOnce(&RunAgentInput, RunWriter) -> Vec<Event> + Send + 'static,
    ) -> Self {
        self.then(move |input| frames(write(input, RunWriter::new(input))))
    }

    /// The requests so far.
    pub fn requests(&self) -> Vec<RunAgentInput> {
        self.state().requests.clone()
    }

    /// How many runs have not been asked for.
    pub fn remaining(&self) -> usize {
        self.state().replies.len()
    }

    fn then(self, reply: impl FnOnce(&RunAgentInput) -> Frames + Send + 'static) -> Self {
        self.state().replies.push_back(Box::new(reply));
        self
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A request that does not match its run's `expect` fails, with the difference. Pauses and HTTP
/// settings are ignored.
impl From<Script> for ScriptedAgent {
    fn from(script: Script) -> Self {
        let add = |agent: Self, run: Run| agent.then(move |input| play(&run, input));
        script.runs.into_iter().fold(Self::new(), add)
    }
}

impl Connection for ScriptedAgent {
    fn connect(&self, input: RunAgentInput, _: Cancellation) -> Frames {
        let reply = {
            let mut state = self.state();
            state.requests.push(input.clone());
            state.replies.pop_front()
        };
        match reply {
            Some(reply) => reply(&input),
            None => failure("the scripted agent has no run left for this request; add one"),
        }
    }
}

impl fmt::Debug for ScriptedAgent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ScriptedAgent")
            .field("remaining", &self.remaining())
            .finish_non_exhaustive()
    }
}

fn play(run: &Run, input: &RunAgentInput) -> Frames {
    if let Some((_, how)) = run.mismatch(&json!(input)) {
        return failure(format!("the request is not what the script expects: {how}"));
    }
    let (mut decoder, mut frames) = (Decoder::new(run.wire_format()), Vec::new());
    let pushed = decoder.push(&run.writes(input).concat(), |frame| frames.push(Ok(frame)));
    let rest: Frames =
        match (pushed.and_then(|()| decoder.finish(|frame| frames.push(Ok(frame)))), run.end) {
            (_, End::Hang) => Box::pin(stream::pending()),
            (_, End::Abort) => failure("the script breaks the connection"),
            (Err(error), End::Close) => failure(error),
            (Ok(()), End::Close) => Box::pin(stream::empty()),
        };
    Box::pin(stream::iter(frames).chain(rest))
}

fn frames(events: Vec<Event>) -> Frames {
    Box::pin(stream::iter(events).map(|event| Ok(event.into())))
}

fn failure(error: impl Into<BoxError>) -> Frames {
    Box::pin(stream::iter([Err(error.into())]))
}
