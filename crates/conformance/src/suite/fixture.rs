//! An official fixture as a scenario.

use std::collections::BTreeMap;

use countersign::BoxError;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::Scenario;
use super::compare::ECHOED_IDS;
use super::scenario::{Action, Client, Expected, Status, Step};
use crate::Script;

/// Ends a faulty stream that has no end, which would otherwise fail for that alone.
const PAST_THE_FAULT: &str = "the client read on past the fault";
/// The one fixture whose fault is that it has no end.
const TRUNCATED: &str = "truncated-run-reported-as-completed";
/// The specification demands the warnings of these fixtures, and only recommends the others.
const MUST_WARN: [&str; 3] = [
    "state-delta-unappliable-warns-and-keeps",
    "era-0-0-39-flattens-content",
    "era-0-0-57-subagent-dropped-with-warning",
];

#[derive(Deserialize)]
#[serde(expecting = "an object with a `stream` and an `expect`")]
struct Fixture {
    description: Option<String>,
    #[serde(default)]
    client: Settings,
    #[serde(default)]
    input: Input,
    stream: Vec<Value>,
    expect: Expectations,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Settings {
    max_protocol_version: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Input {
    messages: Vec<Value>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Expectations {
    outcome: Option<Outcome>,
    run_error: Option<Value>,
    event_types: Option<Vec<String>>,
    event_types_absent: Vec<String>,
    event_paths: BTreeMap<String, Value>,
    event_absent_paths: Vec<String>,
    warnings: Vec<String>,
    no_warnings: bool,
    message_count: Option<u16>,
    request_absent_paths: Vec<String>,
    /// `messages`, `state` and `request` are patterns as they stand.
    #[serde(flatten)]
    rest: Map<String, Value>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Completed,
    Failed,
}

impl Scenario {
    /// Reads one of AG-UI's conformance fixtures, as the case `official/NAME`. The wording of its
    /// errors and warnings is the reference client's own, and is not compared.
    ///
    /// # Errors
    /// The text is no fixture.
    pub fn from_fixture(name: &str, text: &str) -> Result<Self, BoxError> {
        let mut fixture: Fixture = serde_json::from_str(text)?;
        fixture.follow_the_specification(name);
        fixture.echo_the_request();
        let Fixture { description, client, input, mut stream, mut expect } = fixture;

        let mut patterns = expect.take_patterns();
        let is_rejected = expect.outcome == Some(Outcome::Failed);
        let last = stream.last().and_then(|event| event["type"].as_str());
        let ends_in_error = last == Some("RUN_ERROR");
        if is_rejected && name != TRUNCATED && !matches!(last, Some("RUN_FINISHED" | "RUN_ERROR")) {
            stream.push(json!({ "type": "RUN_ERROR", "message": PAST_THE_FAULT }));
            patterns.push(("/errors".into(), json!({ "$none": { "$contains": PAST_THE_FAULT } })));
        }
        let mut warns = expect.no_warnings.then_some(false);
        if MUST_WARN.contains(&name) {
            patterns.push(("/warnings".into(), json!({ "$some": { "$contains": "" } })));
        } else if !expect.warnings.is_empty() {
            warns = Some(true);
        }
        let status = (is_rejected || ends_in_error).then_some(Status::Failed);
        let step = Step {
            action: Action::Send { text: "Play the fixture".into() },
            expect: Expected { status, requests: 1, ..Expected::default() },
            saw: by_pointer(patterns),
            warns,
        };
        let plain = if is_rejected { "must be rejected" } else { "must be accepted" };
        Ok(Self {
            name: format!("official/{name}"),
            description: description.unwrap_or_else(|| format!("The stream {plain}.")),
            requirements: Vec::new(),
            rules: Vec::new(),
            client: Client {
                identity: Some("agent".into()),
                history: input.messages,
                peer_version: client.max_protocol_version,
                ..Client::default()
            },
            unknown_expectation: expect.rest.keys().find(|key| *key != "errorContains").cloned(),
            script: Script::from_json(&json!({ "stream": stream }).to_string())?,
            steps: vec![step],
        })
    }
}

impl Fixture {
    /// A fixture's ids are fixed, and a client may rightly refuse a run that is not its own.
    fn echo_the_request(&mut self) {
        let last_run = self.stream.iter().rfind(|event| event["type"] == "RUN_STARTED");
        let Some(started) = last_run.cloned() else { return };
        for (key, placeholder) in ECHOED_IDS {
            let sent = self.stream.iter_mut().filter_map(|event| event.get_mut(key));
            let expected =
                self.expect.event_paths.iter_mut().filter(|(path, _)| path.ends_with(key));
            for id in sent.chain(expected.map(|(_, id)| id)) {
                if id.is_string() && *id == started[key] {
                    *id = Value::from(placeholder);
                }
            }
        }
    }

    /// Two fixtures pin the reference client's admitted departures from the specification.
    fn follow_the_specification(&mut self, name: &str) {
        let rule = match name {
            "unknown-enum-value-role-fatal" => {
                self.expect = Expectations { warnings: vec!["/role".into()], ..Default::default() };
                self.expect.rest.insert("messages".into(), json!([{ "role": "assistant" }]));
                "An unknown role is stripped, and the message is the assistant's."
            }
            TRUNCATED => {
                (self.expect.outcome, self.expect.no_warnings) = (Some(Outcome::Failed), false);
                "A run with no end is not a success."
            }
            _ => return,
        };
        self.description =
            Some(format!("{rule} The fixture itself admits to expecting otherwise."));
    }
}

impl Expectations {
    fn take_patterns(&mut self) -> Vec<(String, Value)> {
        let pointer = |root: &str, dotted: &str| format!("/{root}/{}", dotted.replace('.', "/"));
        let mut patterns = Vec::new();
        for member in ["messages", "state", "request"] {
            patterns.extend(self.rest.remove(member).map(|it| (format!("/{member}"), it)));
        }
        if let Some(count) = self.message_count {
            patterns.push(("/messages".into(), json!(vec![json!({}); count.into()])));
        }
        if let Some(text) = self.run_error.as_ref().filter(|wanted| **wanted != false) {
            let text = text.as_str().unwrap_or_default();
            patterns.push(("/errors".into(), json!({ "$some": { "$contains": text } })));
        }
        if let Some(types) = &self.event_types {
            let events = types.iter().map(|name| json!({ "type": name }));
            patterns.push(("/events".into(), events.collect()));
        }
        for name in &self.event_types_absent {
            patterns.push(("/events".into(), json!({ "$none": { "type": name } })));
        }
        for (path, value) in &self.event_paths {
            patterns.push((pointer("events", path), json!({ "$equals": value })));
        }
        let of_events = self.event_absent_paths.iter().map(|path| pointer("events", path));
        let of_request = self.request_absent_paths.iter().map(|path| pointer("request", path));
        patterns.extend(of_events.chain(of_request).map(|at| (at, json!({ "$absent": true }))));
        patterns
    }
}

fn by_pointer(patterns: Vec<(String, Value)>) -> BTreeMap<String, Value> {
    let mut grouped: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (pointer, pattern) in patterns {
        grouped.entry(pointer).or_default().push(pattern);
    }
    grouped.into_iter().map(|(pointer, all)| (pointer, json!({ "$all": all }))).collect()
}
