//! A scripted agent, recording tools, and a journal that can fail.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use countersign::protocol::{Event, Message, RunAgentInput, RunWriter, ThreadId};
use countersign::*;
use futures::{FutureExt, StreamExt, stream};
use serde_json::{Value, json};

type Script = Box<dyn FnOnce(&RunAgentInput) -> BoxStream<Event> + Send>;

#[derive(Clone, Default)]
pub(crate) struct Harness {
    scripts: Arc<Mutex<VecDeque<Script>>>,
    inputs: Arc<Mutex<Vec<RunAgentInput>>>,
    ran: Arc<Mutex<Vec<Value>>>,
    pub(crate) journal: FlakyJournal,
}

impl Harness {
    /// A client with `pay` and `wipe`, which ask, and `look`, which does not.
    pub(crate) fn chat(&self) -> ChatClient {
        let tools = [
            self.tool("pay").needs_approval(),
            self.tool("wipe").needs_approval(),
            self.tool("look"),
        ];
        self.builder().tools(tools).build().unwrap()
    }

    pub(crate) fn chat_with(&self, tools: impl IntoIterator<Item = Tool>) -> ChatClient {
        self.builder().tools(tools).build().unwrap()
    }

    /// The agent plays its scripts in order, and after them says "ok".
    pub(crate) fn builder(&self) -> ChatBuilder {
        let this = self.clone();
        let connection = move |input: RunAgentInput, _| {
            this.inputs.lock().unwrap().push(input.clone());
            let script = this.scripts.lock().unwrap().pop_front();
            script.map_or_else(|| stream::iter(says(&input, "ok")).boxed(), |script| script(&input))
        };
        ChatClient::builder(connection).thread("t", self.journal.clone())
    }

    /// Records its call. With `"hang": true`, it never returns.
    pub(crate) fn tool(&self, name: &'static str) -> Tool {
        let this = self.clone();
        let schema = json!({"type": "object", "properties": {"n": {"type": "integer"}}});
        Tool::from_schema(name, "A tool", schema, move |arguments, _| {
            this.record(json!({ name: arguments }));
            async move {
                if arguments["hang"] == true {
                    std::future::pending::<()>().await;
                }
                Ok(format!("{name} {}", arguments["n"]))
            }
        })
    }

    pub(crate) fn record(&self, call: Value) {
        self.ran.lock().unwrap().push(call);
    }

    pub(crate) fn ran(&self) -> Value {
        self.ran.lock().unwrap().clone().into()
    }

    pub(crate) fn streams(
        &self,
        script: impl FnOnce(&RunAgentInput) -> BoxStream<Event> + Send + 'static,
    ) -> &Self {
        self.scripts.lock().unwrap().push_back(Box::new(script));
        self
    }

    /// The next stream, in which `$run` stands for the requested run's id.
    pub(crate) fn plays(&self, events: Vec<Value>) -> &Self {
        self.streams(move |input| stream::iter(typed(input, &events)).boxed())
    }

    pub(crate) fn plays_then_hangs(&self, events: Vec<Value>) -> &Self {
        self.streams(move |input| {
            stream::iter(typed(input, &events)).chain(stream::pending()).boxed()
        })
    }

    /// The next run proposes these calls, as `c1`, `c2` and so on.
    pub(crate) fn proposes(&self, calls: &[(&str, &str)]) -> &Self {
        let ids = Vec::from_iter((1..=calls.len()).map(|n| format!("c{n}")));
        let events =
            ids.iter().zip(calls).flat_map(|(id, (tool, arguments))| call(id, tool, arguments));
        self.plays(run(events, json!({"type": "success", "pendingToolCallIds": ids})))
    }

    pub(crate) fn requests(&self) -> usize {
        self.inputs.lock().unwrap().len()
    }

    pub(crate) fn input(&self) -> RunAgentInput {
        self.inputs.lock().unwrap().last().unwrap().clone()
    }

    /// The last request's messages, a line each.
    pub(crate) fn sent(&self) -> Vec<String> {
        outline(&self.input().messages)
    }

    pub(crate) fn resume(&self) -> Value {
        json!(self.input().resume)
    }
}

pub(crate) fn outline(messages: &[Message]) -> Vec<String> {
    let line = |message: &Message| match message {
        Message::Tool(result) => format!("{} = {}", result.tool_call_id, message.text()),
        _ => {
            let calls = message.tool_calls().iter();
            let calls =
                calls.map(|c| format!("[{} {} {}]", c.id, c.function.name, c.function.arguments));
            format!(
                "{}: {}{}",
                json!(message)["role"].as_str().unwrap(),
                message.text(),
                String::from_iter(calls)
            )
        }
    };
    messages.iter().map(line).collect()
}

fn says(input: &RunAgentInput, text: &str) -> Vec<Event> {
    let mut run = RunWriter::new(input);
    run.text(text);
    run.finish()
}

pub(crate) fn typed(input: &RunAgentInput, events: &[Value]) -> Vec<Event> {
    serde_json::from_str(&json!(events).to_string().replace("$run", input.run_id.as_str())).unwrap()
}

pub(crate) fn started() -> Value {
    json!({"type": "RUN_STARTED", "threadId": "t", "runId": "$run"})
}

pub(crate) fn run(body: impl IntoIterator<Item = Value>, outcome: Value) -> Vec<Value> {
    let mut finished = json!({"type": "RUN_FINISHED", "threadId": "t", "runId": "$run"});
    if !outcome.is_null() {
        finished["outcome"] = outcome;
    }
    [started()].into_iter().chain(body).chain([finished]).collect()
}

pub(crate) fn call(id: &str, tool: &str, arguments: &str) -> Vec<Value> {
    vec![
        json!({"type": "TOOL_CALL_START", "toolCallId": id, "toolCallName": tool, "parentMessageId": "m-$run"}),
        json!({"type": "TOOL_CALL_ARGS", "toolCallId": id, "delta": arguments}),
        json!({"type": "TOOL_CALL_END", "toolCallId": id}),
    ]
}

pub(crate) fn run_error(message: &str) -> Value {
    json!({"type": "RUN_ERROR", "message": message})
}

pub(crate) fn outcomes(turn: &Turn) -> Vec<Outcome> {
    turn.calls().iter().filter_map(|call| call.outcome).collect()
}

pub(crate) fn failure(turn: &Turn) -> (FailureKind, String) {
    match turn.status() {
        Status::Failed(failure) => (failure.kind(), failure.to_string()),
        other => panic!("the turn is {other:?}"),
    }
}

pub(crate) async fn decide(chat: &ChatClient, turn: &Turn, at: usize, decision: Decision) -> Turn {
    chat.resolve(turn.interrupts()[at].id(), decision).await.unwrap()
}

/// Starts a command and gives up on it, once everything that can happen at once has happened.
pub(crate) async fn start<T>(command: impl Future<Output = T>) {
    assert!(command.now_or_never().is_none());
    tokio::time::sleep(std::time::Duration::from_millis(1)).await;
}

pub(crate) fn queued(updates: &mut BoxStream<Update>) -> Vec<Update> {
    std::iter::from_fn(|| updates.next().now_or_never().flatten()).collect()
}

/// Stores its records as JSON, and fails any append whose JSON holds the chosen text.
#[derive(Clone, Default)]
pub(crate) struct FlakyJournal {
    inner: MemoryJournal,
    failing: Arc<Mutex<Option<&'static str>>>,
}

impl FlakyJournal {
    pub(crate) fn fail_on(&self, text: Option<&'static str>) {
        *self.failing.lock().unwrap() = text;
    }
}

impl Journal for FlakyJournal {
    fn read<'a>(
        &'a self,
        thread: &'a ThreadId,
        from: u64,
    ) -> BoxFuture<'a, Result<Vec<Record>, JournalError>> {
        self.inner.read(thread, from)
    }

    fn append<'a>(
        &'a self,
        thread: &'a ThreadId,
        expected: u64,
        records: Vec<Record>,
    ) -> BoxFuture<'a, Result<(), JournalError>> {
        let stored = serde_json::to_string(&records).unwrap();
        if self.failing.lock().unwrap().is_some_and(|text| stored.contains(text)) {
            return Box::pin(async { Err(JournalError::Storage("the disk is full".into())) });
        }
        self.inner.append(thread, expected, serde_json::from_str(&stored).unwrap())
    }

    fn lease<'a>(
        &'a self,
        thread: &'a ThreadId,
    ) -> BoxFuture<'a, Result<Option<Lease>, JournalError>> {
        self.inner.lease(thread)
    }
}
