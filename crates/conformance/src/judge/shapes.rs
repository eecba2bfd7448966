//! What the inspector says about one frame, in a checker's words.

use std::cell::OnceCell;

use countersign::protocol::{Frame, Inspector, Position, Violation, Warning};
use serde_json::Value;

use crate::findings::Breach;

const UNKNOWN: [&str; 3] = ["unknown-event", "unknown-property", "unknown-member"];

pub(super) struct FrameFaults<'a> {
    frame: &'a Frame,
    /// The names of the request's own unknown fields, which an echo of it may repeat.
    foreign_fields: &'a [String],
    json: OnceCell<Value>,
    /// Its type, once the inspector has said.
    pub(super) name: Option<&'static str>,
    breaches: Vec<Breach>,
    /// They make one finding, since a foreign object brings many at once.
    unknown_fields: Vec<String>,
    /// Part of what the frame meant was lost.
    pub(super) is_damaged: bool,
    pub(super) is_out_of_order: bool,
}

impl<'a> FrameFaults<'a> {
    pub(super) fn new(frame: &'a Frame, foreign_fields: &'a [String]) -> Self {
        let (json, breaches, unknown_fields) = Default::default();
        Self {
            frame,
            foreign_fields,
            name: None,
            json,
            breaches,
            unknown_fields,
            is_damaged: false,
            is_out_of_order: false,
        }
    }

    pub(super) fn violation(&mut self, violation: &Violation, earlier: Option<Position>) {
        let (code, pointer) = (violation.code(), violation.pointer());
        let mut message = violation.to_string();
        if matches!(code, "not-json" | "not-protobuf" | "missing-field" | "malformed") {
            self.is_damaged = true;
            // A faulty encoder spoils every event alike. Without the text, they make one finding.
            if code == "not-json" {
                message = "a frame is not JSON".to_owned() + &parser_complaint(&message);
            } else if pointer == Some("") && self.json().is_string() {
                message = "an event is a JSON string; serialise it once, as an object".to_owned();
            }
        } else {
            self.is_out_of_order = true;
            // What follows the semicolon is advice, which the rule's fix gives in full.
            let advice = message.rfind("; ").filter(|_| code != "run-mismatch");
            message.truncate(advice.unwrap_or(message.len()));
        }
        let rule = if code == "malformed" && self.is_null(pointer) { "null-field" } else { code };
        let pointer = pointer.map(str::to_owned);
        self.breaches.push(Breach { pointer, earlier, ..Breach::new(rule, message) });
    }

    /// A consumer's warning says what it dropped. A producer needs to hear what it sent.
    pub(super) fn warning(&mut self, warning: &Warning) {
        let (code, pointer) = (warning.code(), warning.pointer());
        self.is_damaged |= code == "unknown-member";
        let name = || self.name();
        let breach = match (code, pointer) {
            ("unknown-event", _) if self.json()["type"].is_string() => {
                Breach::new(code, format!("{:?} is no event type of AG-UI 1.0", name())).at("/type")
            }
            ("unknown-property", Some(at)) if self.is_echo(at) => return,
            ("unknown-property", Some(at)) => return self.unknown_fields.push(at.to_owned()),
            ("unknown-member", Some(at)) => {
                Breach::new(code, format!("{}: {at} is of a kind that AG-UI 1.0 lacks", name()))
                    .at(at)
            }
            ("retired-shape", Some(at)) if self.is_null(pointer) => {
                Breach::new("null-field", format!("{}: {at} is null", name())).at(at)
            }
            ("empty-id", Some(at)) => {
                Breach::new(code, format!("{}: {at} is empty", name())).at(at)
            }
            ("end-sentinel", _) => Breach::new(code, "[DONE] is no AG-UI event"),
            ("newer-version" | "unreadable-version", Some(at)) => {
                let problem =
                    if code == "newer-version" { "later than 1.0" } else { "not MAJOR.MINOR" };
                let declared = &self.json()["protocolVersion"];
                Breach::new(code, format!("the version {declared} is {problem}")).at(at)
            }
            _ => Breach {
                pointer: pointer.map(str::to_owned),
                ..Breach::new(code, warning.to_string())
            },
        };
        self.breaches.push(breach);
    }

    /// In a run of a later version, what is unknown may be an addition.
    pub(super) fn into_breaches(mut self, run_is_newer: bool) -> Vec<Breach> {
        if let Some(first) = self.unknown_fields.first() {
            let (name, fields) = (self.name(), self.unknown_fields.join(", "));
            let message = format!("{name} has {fields}, which AG-UI 1.0 does not define");
            self.breaches.push(Breach::new("unknown-property", message).at(first));
        }
        for breach in &mut self.breaches {
            if run_is_newer && UNKNOWN.contains(&breach.rule) {
                breach.rule = "newer-version";
            }
        }
        self.breaches
    }

    fn is_echo(&self, pointer: &str) -> bool {
        let name = pointer.rsplit('/').next().unwrap_or_default();
        (pointer.starts_with("/input/") || pointer.starts_with("/messages/"))
            && self.foreign_fields.iter().any(|field| field == name)
    }

    fn name(&self) -> &str {
        self.name.or_else(|| self.json()["type"].as_str()).unwrap_or("an event")
    }

    fn json(&self) -> &Value {
        self.json.get_or_init(|| Inspector::json(self.frame).unwrap_or_default())
    }

    fn is_null(&self, pointer: Option<&str>) -> bool {
        let field = pointer.filter(|pointer| !pointer.is_empty());
        field.and_then(|pointer| self.json().pointer(pointer)).is_some_and(Value::is_null)
    }
}

/// What the parser says in a `not-json` violation, without its column.
fn parser_complaint(message: &str) -> String {
    if let Some(hidden) = message.strip_prefix("a frame is not JSON:") {
        return format!(":{hidden}");
    }
    let complaint = message.split_once('(').and_then(|(_, rest)| rest.split_once(" at line "));
    complaint.map(|(complaint, _)| format!(": {complaint}")).unwrap_or_default()
}
