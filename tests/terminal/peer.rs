//! An agent or a model server on loopback, which keeps what it is sent.

use std::fs;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::routing::{get, post};
use countersign::protocol::{RunAgentInput, RunWriter};
use countersign_http::{Endpoint, Guard, Listener};
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use crate::harness::{Place, run};

pub(crate) struct Peer {
    pub(crate) url: String,
    requests: Arc<Mutex<Vec<Value>>>,
    _runtime: Runtime,
}

impl Peer {
    /// Answers at any path, with the events that `reply` gives for the path and the request's number.
    pub(crate) fn agent(reply: fn(&str, usize) -> Vec<Value>) -> Self {
        Self::new(move |path, number, input| {
            let mut events = run(&reply(path, number));
            for event in events.iter_mut().filter(|event| event["runId"].is_string()) {
                (event["threadId"], event["runId"]) =
                    (input["threadId"].clone(), input["runId"].clone());
            }
            events
        })
    }

    /// An OpenAI-compatible server, whose every model says its own name and uses 12 and 3 tokens.
    pub(crate) fn models() -> Self {
        Self::new(|_, _, request| {
            let delta = json!({"content": format!("I am {}", request["model"].as_str().unwrap())});
            vec![json!({
                "choices": [{"index": 0, "delta": delta, "finish_reason": "stop"}],
                "usage": {"prompt_tokens": 12, "completion_tokens": 3, "total_tokens": 15},
            })]
        })
    }

    pub(crate) fn requests(&self) -> Vec<Value> {
        self.requests.lock().unwrap().clone()
    }

    pub(crate) fn last_request(&self) -> Value {
        self.requests().pop().unwrap()
    }

    fn new(
        reply: impl Fn(&str, usize, &Value) -> Vec<Value> + Copy + Send + Sync + 'static,
    ) -> Self {
        let requests = Arc::<Mutex<Vec<Value>>>::default();
        let seen = requests.clone();
        let respond = move |uri: axum::http::Uri, body: String| async move {
            let request: Value = serde_json::from_str(&body).unwrap();
            let mut seen = seen.lock().unwrap();
            let events = reply(uri.path(), seen.len(), &request);
            seen.push(request);
            let lines = String::from_iter(events.iter().map(|event| format!("data: {event}\n\n")));
            // A `Value` cannot hold this number.
            let lines = lines.replace("\"$wide\"", "18446744073709551617");
            ([("content-type", "text/event-stream")], lines)
        };
        Self::serve(Router::new().fallback(post(respond)), requests)
    }

    /// An Ollama with `plain`, which takes no tools, `far:cloud`, and `handy:latest`.
    pub(crate) fn ollama() -> Self {
        let names = ["plain", "far:cloud", "handy:latest"];
        let tags = async move || json!({"models": names.map(|it| json!({"name": it}))}).to_string();
        let show = async move |body: String| {
            let capabilities = match names.iter().find(|name| body.contains(*name)) {
                Some(&"plain") => json!(["completion"]),
                Some(_) => json!(["completion", "tools"]),
                None => return Err(axum::http::StatusCode::NOT_FOUND),
            };
            Ok(json!({"capabilities": capabilities}).to_string())
        };
        let routes = Router::new().route("/api/tags", get(tags)).route("/api/show", post(show));
        Self::serve(routes, Arc::default())
    }

    /// An agent that keeps every rule at `/`, and an Ollama with any model. Both say "Hello".
    pub(crate) fn greeter() -> Self {
        let agent = Endpoint::new(|input: RunAgentInput, _| {
            let mut run = RunWriter::new(&input);
            run.text("Hello");
            futures::stream::iter(run.finish())
        });
        let show = async || json!({"capabilities": ["completion", "tools"]}).to_string();
        let chat = async || json!({"message": {"content": "Hello"}, "done": true}).to_string();
        let ollama = Router::new().route("/api/show", post(show)).route("/api/chat", post(chat));
        Self::serve(ollama.route("/", agent.into_route()), Arc::default())
    }

    fn serve(routes: Router, requests: Arc<Mutex<Vec<Value>>>) -> Self {
        let runtime = Runtime::new().unwrap();
        let listener = Listener::bind("127.0.0.1:0".parse().unwrap(), Guard::new());
        let listener = runtime.block_on(listener).unwrap();
        let url = format!("http://{}", listener.address());
        runtime.spawn(listener.serve(routes));
        Self { url, requests, _runtime: runtime }
    }
}

/// All the files of the home, as text.
pub(crate) fn stored(place: &Place) -> String {
    let files = fs::read_dir(place.store().parent().unwrap()).unwrap().flatten();
    let bytes = Vec::from_iter(files.filter_map(|file| fs::read(file.path()).ok())).concat();
    String::from_utf8_lossy(&bytes).into()
}
