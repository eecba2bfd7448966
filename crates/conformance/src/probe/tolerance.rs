//! Valid requests that servers often turn away.

use countersign::protocol::{Event, PROTOCOL_VERSION, ResumeEntry, ResumeStatus, RunAgentInput};
use serde_json::{Value, json};

use super::answer::{Answer, Ending};
use super::session::{Session, first_request};
use crate::Transport;
use crate::findings::Breach;

const MINIMAL: &str = "optional fields may be absent";
const UNKNOWN: &str = "unknown fields are tolerated";
const NEWER: &str = "a later minor version is served";
const PART: &str = "an unusable content part is skipped";
const STRAY: &str = "a stray resume entry is ignored";
const PROTOBUF: &str = "protobuf keeps the rules";
pub(super) const CHECKS: [&str; 6] = [MINIMAL, UNKNOWN, NEWER, PART, STRAY, PROTOBUF];

const LATER_VERSION: &str = "1.999";

impl Session<'_> {
    pub(super) async fn try_tolerance(&mut self, transport: &dyn Transport) {
        let prompt = &self.probe.prompt;

        let full = first_request(prompt);
        let minimal = RunAgentInput::new(full.thread_id, full.run_id, full.messages);
        let answer = self.ask(MINIMAL, minimal.protocol_version(PROTOCOL_VERSION)).await;
        self.expect_served(
            MINIMAL,
            &answer,
            "optional-input-required",
            "a request with no optional fields",
        );

        let add_fields = |body: &mut Value| {
            body["futureField"] = true.into();
            body["messages"][0]["futureField"] = true.into();
        };
        let answer = self.ask_altered(transport, UNKNOWN, add_fields, false).await;
        self.expect_served(
            UNKNOWN,
            &answer,
            "unknown-input-refused",
            "a request with unknown fields",
        );

        let answer = self.ask(NEWER, first_request(prompt).protocol_version(LATER_VERSION)).await;
        let is_echo = |event: &Event| matches!(event, Event::RunStarted(run) if run.protocol_version.as_deref() == Some(LATER_VERSION));
        if answer.events.iter().any(is_echo) {
            let message = format!("RUN_STARTED repeats the request's version {LATER_VERSION}");
            self.fail(NEWER, &Breach::new("version-echoed", message));
        } else {
            self.expect_served(
                NEWER,
                &answer,
                "newer-minor-refused",
                "a request in a later minor version",
            );
        }

        let add_part = |body: &mut Value| {
            let source = json!({ "type": "file", "value": "file-0", "provider": "countersign" });
            let parts = [
                json!({ "type": "text", "text": prompt }),
                json!({ "type": "document", "source": source }),
            ];
            body["messages"][0]["content"] = json!(parts);
        };
        let answer = self.ask_altered(transport, PART, add_part, false).await;
        self.expect_served(
            PART,
            &answer,
            "unusable-part-refused",
            "a request with another provider's file",
        );

        let stray = ResumeEntry::new("never-raised", ResumeStatus::Cancelled);
        let answer = self.ask(STRAY, first_request(prompt).resume([stray])).await;
        self.expect_served(
            STRAY,
            &answer,
            "stray-resume-refused",
            "a request with a stray resume entry",
        );

        let answer = self.ask_altered(transport, PROTOBUF, |_| {}, true).await;
        match answer.ending() {
            _ if answer.is_protobuf => self.judged(PROTOBUF, &answer.errors),
            Ending::Finished(_) => self.skip(PROTOBUF, "the endpoint answers in SSE, as it may"),
            Ending::Rejected(why) | Ending::Unknown(why) => self.skip(PROTOBUF, &why),
        }
    }

    async fn ask_altered(
        &mut self,
        transport: &dyn Transport,
        name: &str,
        alter: impl FnOnce(&mut Value),
        admits_protobuf: bool,
    ) -> Answer {
        let input = first_request(&self.probe.prompt);
        let mut body = json!(input);
        alter(&mut body);
        self.post(transport, name, input, body.to_string().into_bytes(), admits_protobuf).await
    }
}
