//! A scripted agent and recording tools.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use countersign::protocol::{Event, Frame, Message, RunAgentInput, RunWriter};
use countersign::*;
use futures::{FutureExt, StreamExt, stream};
use serde_json::{Value, json};

use crate::clock::Clock;
pub(crate) use crate::flaky::FlakyJournal;

type Script = Box<dyn FnOnce(&RunAgentInput) -> BoxStream<Event> + Send>;

#[derive(Clone, Default)]
pub(crate) struct Harness {
    scripts: Arc<Mutex<VecDeque<Script>>>,
    inputs: Arc<Mutex<Vec<RunAgentInput>>>,
    ran: Arc<Mutex<Vec<Value>>>,
    pub(crate) journal: FlakyJournal,
    pub(crate) clock: Clock,
    identity: Option<String>,
}

impl Connection for Harness {
    fn connect(&self, input: RunAgentInput, _: Cancellation) -> BoxStream<Result<Frame, BoxError>> {
        self.inputs.lock().unwrap().push(input.clone());
        let script = self.scripts.lock().unwrap().pop_front();
        let events =
            script.map_or_else(|| stream::iter(says(&input, "ok")).boxed(), |it| it(&input));
        events.map(IntoFrame::into_frame).boxed()
    }

    fn identity(&self) -> Option<String> {
        self.identity.clone()
    }
}

impl Harness {
    /// Its agent may have tools of its own. The default one stands for a model.
    pub(crate) fn remote() -> Self {
        Self { identity: Some("agent".into()), ..Self::default() }
    }

    /// A client with `pay` and `wipe`, which ask, and `look`, which does not.
    pub(crate) fn chat(&self) -> ChatClient {
        self.chat_with(self.tools())
    }

    pub(crate) fn tools(&self) -> [Tool; 3] {
        [self.tool("pay").needs_approval(), self.tool("wipe").needs_approval(), self.tool("look")]
    }

    /// Like [`chat`](Self::chat), with more settings, and on the test's own clock.
    pub(crate) fn chat_set(&self, set: impl FnOnce(ChatBuilder) -> ChatBuilder) -> ChatClient {
        self.spawn(set(self.builder().tools(self.tools())))
    }

    pub(crate) fn spawn(&self, builder: ChatBuilder) -> ChatClient {
        let (chat, driver) = builder.build_with(self.clock.clone()).unwrap();
        tokio::spawn(driver);
        chat
    }

    pub(crate) async fn stored(&self) -> StoredThread {
        StoredThread::read(&self.journal, &"t".into(), self.clock.now()).await.unwrap()
    }

    pub(crate) async fn records(&self) -> Vec<Record> {
        self.journal.read(&"t".into(), 0).await.unwrap()
    }

    pub(crate) async fn append(&self, records: Vec<Record>) {
        let length = self.records().await.len() as u64;
        self.journal.append(&"t".into(), length, records).await.unwrap();
    }

    /// The records that another process would append for this decision.
    pub(crate) async fn relayed(&self, question: &Interrupt, decision: Decision) -> Vec<Record> {
        let (copy, before) = (Self::default(), self.records().await);
        copy.append(before.clone()).await;
        let _held = copy.journal.lease(&"t".into()).await.unwrap();
        start(self.spawn(copy.builder().tools(copy.tools())).submit(question.id(), decision)).await;
        copy.records().await.split_off(before.len())
    }

    pub(crate) fn chat_with(&self, tools: impl IntoIterator<Item = Tool>) -> ChatClient {
        self.builder().tools(tools).build().unwrap()
    }

    /// The agent plays its scripts in order, and after them says "ok".
    pub(crate) fn builder(&self) -> ChatBuilder {
        ChatClient::builder(self.clone()).thread("t", self.journal.clone())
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
    let text = json!(events).to_string().replace("$run", input.run_id.as_str());
    serde_json::from_str(&text.replace("$thread", input.thread_id.as_str())).unwrap()
}

pub(crate) fn started() -> Value {
    json!({"type": "RUN_STARTED", "threadId": "$thread", "runId": "$run"})
}

pub(crate) fn run(body: impl IntoIterator<Item = Value>, outcome: Value) -> Vec<Value> {
    let mut finished = json!({"type": "RUN_FINISHED", "threadId": "$thread", "runId": "$run"});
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

/// The call `id` with which ADK asks whether its call `about`, to `deploy`, may run.
pub(crate) fn confirms_deploy(id: &str, about: &str) -> Vec<Value> {
    let arguments = json!({"originalFunctionCall": {"id": about, "name": "deploy", "args": {}}});
    call(id, "adk_request_confirmation", &arguments.to_string())
}

pub(crate) fn asks(body: Vec<Value>, interrupts: Value) -> Vec<Value> {
    run(body, json!({"type": "interrupt", "interrupts": interrupts}))
}

pub(crate) fn chunk(message: &str, delta: &str) -> Value {
    json!({"type": "TEXT_MESSAGE_CHUNK", "messageId": message, "delta": delta})
}

pub(crate) fn snapshot(messages: Value) -> Value {
    json!({"type": "MESSAGES_SNAPSHOT", "messages": messages})
}

/// An assistant message with these calls, each an id and a tool.
pub(crate) fn holding(id: &str, calls: &[(&str, &str)]) -> Value {
    let call = |(id, tool): &(&str, &str)| json!({"id": id, "type": "function", "function": {"name": tool, "arguments": "{}"}});
    json!({"id": id, "role": "assistant", "toolCalls": Vec::from_iter(calls.iter().map(call))})
}

pub(crate) fn result_of(call: &str) -> Value {
    json!({"id": format!("r-{call}"), "role": "tool", "toolCallId": call, "content": "done"})
}

pub(crate) fn nested(levels: usize) -> Value {
    (0..levels).fold(json!(0), |inner, _| json!([inner]))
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

/// The one open question.
#[track_caller]
pub(crate) fn asked(turn: &Turn) -> &Interrupt {
    assert_eq!(turn.interrupts().len(), 1, "{turn:#?}");
    &turn.interrupts()[0]
}

#[track_caller]
pub(crate) fn assert_holds(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}

/// Starts a command and gives up on it, once everything that can happen at once has happened.
pub(crate) async fn start<T>(command: impl Future<Output = T>) {
    assert!(command.now_or_never().is_none());
    tokio::time::sleep(std::time::Duration::from_millis(1)).await;
}

pub(crate) fn queued(updates: &mut BoxStream<Update>) -> Vec<Update> {
    std::iter::from_fn(|| updates.next().now_or_never().flatten()).collect()
}

pub(crate) fn notices(updates: &mut BoxStream<Update>) -> Vec<String> {
    let notice = |update| if let Update::Notice(text) = update { Some(text) } else { None };
    queued(updates).into_iter().filter_map(notice).collect()
}
