//! A chat with a served model and one tool, which asks.

use std::sync::{Arc, Mutex};

use countersign::protocol::{
    Content, ContentPart, DataSource, MediaPart, Message, PartSource, TextPart, ToolDefinition,
};
use countersign::{
    BoxStream, Bridge, Cancellation, ChatClient, Decision, Model, ModelRequest, Piece, Status,
    Tool, Turn, Update,
};
use countersign_models::{ServedModel, Server};
use futures::{FutureExt, StreamExt};
use serde_json::{Value, json};

use crate::mock::Mock;

pub(crate) fn openai(mock: &Mock) -> ServedModel {
    Server::openai(&format!("{}/v1", mock.url)).unwrap().model("small")
}

pub(crate) fn ollama(mock: &Mock) -> ServedModel {
    Server::ollama(&mock.url).unwrap().model("small")
}

pub(crate) struct Chat {
    pub(crate) client: ChatClient,
    pub(crate) updates: BoxStream<Update>,
    paid: Arc<Mutex<Vec<Value>>>,
}

impl Chat {
    /// With `pay`, which takes a whole number `n`.
    pub(crate) fn new(model: ServedModel) -> Self {
        let n = json!({ "n": { "type": "integer" } });
        Self::with_schema(model, json!({ "type": "object", "properties": n, "required": ["n"] }))
    }

    pub(crate) fn with_schema(model: ServedModel, schema: Value) -> Self {
        let paid = Arc::<Mutex<Vec<Value>>>::default();
        let ledger = paid.clone();
        let pay = Tool::from_schema("pay", "Pays", schema, move |arguments: Value, _| {
            ledger.lock().unwrap().push(arguments);
            async { Ok("receipt 981") }
        });
        Self { paid, ..Self::with_tools(model, [pay.needs_approval()]) }
    }

    pub(crate) fn with_tools(model: ServedModel, tools: impl IntoIterator<Item = Tool>) -> Self {
        let client = ChatClient::builder(Bridge::new(model)).tools(tools).build().unwrap();
        Self { updates: client.updates(), client, paid: Arc::default() }
    }

    pub(crate) async fn send(&self, content: impl Into<Content>) -> Turn {
        self.client.send(content).await.unwrap()
    }

    /// Sends a message, and approves whatever is asked.
    pub(crate) async fn send_and_approve(&self, text: &str) -> Turn {
        let before = self.paid();
        let mut turn = self.send(text).await;
        assert_eq!(self.paid(), before, "nothing runs before its approval");
        while let Some(interrupt) = turn.interrupts().first() {
            turn = self.client.resolve(interrupt.id(), Decision::approve()).await.unwrap();
        }
        turn
    }

    /// The arguments of each call that ran.
    pub(crate) fn paid(&self) -> Value {
        json!(*self.paid.lock().unwrap())
    }

    /// The updates that have not been taken yet.
    pub(crate) fn queued(&mut self) -> impl Iterator<Item = Update> {
        std::iter::from_fn(|| self.updates.next().now_or_never().flatten())
    }

    /// The queued notices, a line each.
    pub(crate) fn notices(&mut self) -> String {
        let notices = self.queued().filter_map(|update| match update {
            Update::Notice(notice) => Some(notice),
            _ => None,
        });
        Vec::from_iter(notices).join("\n")
    }
}

#[track_caller]
pub(crate) fn failure(turn: &Turn) -> String {
    match turn.status() {
        Status::Failed(failure) => failure.to_string(),
        _ => panic!("the turn should have failed: {turn:?}"),
    }
}

#[track_caller]
pub(crate) fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "{words:?} is not in {text:?}");
}

pub(crate) fn roles(body: &Value) -> String {
    let messages = body["messages"].as_array().unwrap().iter();
    Vec::from_iter(messages.map(|it| it["role"].as_str().unwrap())).join(" ")
}

pub(crate) fn picture() -> Vec<ContentPart> {
    let image = MediaPart::new(PartSource::Data(DataSource::new("iVBORw==", "image/png")));
    vec![ContentPart::Text(TextPart::new("Look")), ContentPart::Image(image)]
}

/// A delta with one call, or a part of one. `hints` has any `index` and `id`.
pub(crate) fn call(mut hints: Value, name: &str, arguments: impl Into<Value>) -> Value {
    hints["function"] = json!({ "name": name, "arguments": arguments.into() });
    json!({ "tool_calls": [hints] })
}

pub(crate) fn pdf() -> ContentPart {
    ContentPart::file("application/pdf", "%PDF-").named("a.pdf")
}

pub(crate) fn receipt() -> Value {
    let properties = json!({ "receipt": { "type": "integer", "minimum": 0, "maximum": 999 } });
    json!({ "type": "object", "properties": properties, "required": ["receipt"] })
}

pub(crate) fn asking(text: &str) -> ModelRequest {
    ModelRequest::new(vec![Message::user("u", text)], Vec::new())
}

/// A request with `pay`, whose answer must be a [`receipt`].
pub(crate) fn paying(text: &str) -> ModelRequest {
    let n = json!({ "type": "object", "properties": { "n": { "type": "integer" } } });
    let mut request = asking(text).output_schema(receipt());
    request.tools.push(ToolDefinition::new("pay", "Pays").parameters(n));
    request
}

pub(crate) async fn pieces(model: &impl Model, request: ModelRequest) -> Vec<Piece> {
    let (cancellation, _guard) = Cancellation::new();
    model.generate(request, cancellation).map(Result::unwrap).collect().await
}

pub(crate) fn text(pieces: &[Piece]) -> String {
    pieces
        .iter()
        .filter_map(|it| if let Piece::Text(text) = it { Some(&**text) } else { None })
        .collect()
}
