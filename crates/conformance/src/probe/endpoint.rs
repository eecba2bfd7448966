//! The checks of an endpoint, from its first plain run on.

use std::time::Duration;

use countersign::protocol::Event;
use serde_json::json;

use super::answer::{Answer, Ending};
use super::session::{Session, first_request};
use super::{harder_tools, interrupts, tolerance, tools};
use crate::findings::Breach;
use crate::{CheckError, Transport};

const HEADERS: &str = "headers and framing";
const RULES: &str = "a plain run keeps the rules";
const ECHO: &str = "ids are echoed";
const STREAMS: &str = "events are streamed";
const NOT_JSON: &str = "a body that is not JSON is refused";
const MALFORMED: &str = "a malformed request is refused";

const FRAMING_RULES: [&str; 6] = [
    "http-status",
    "content-type",
    "sse-line-ending",
    "sse-one-event",
    "end-sentinel",
    "stream-not-closed",
];
const ECHO_RULES: [&str; 3] = ["thread-mismatch", "run-not-echoed", "run-mismatch"];

/// Events that arrive further apart than this were not sent in one piece.
const SPREAD: Duration = Duration::from_millis(100);
/// A reply that comes sooner than this had no time to stream.
const WAIT: Duration = Duration::from_millis(500);

impl Session<'_> {
    pub(super) async fn try_endpoint(
        &mut self,
        transport: &dyn Transport,
    ) -> Result<(), CheckError> {
        let plain = self.ask(RULES, first_request(&self.probe.prompt)).await;
        if let Some(failure) = &plain.failure
            && (plain.errors.is_empty() || plain.events.is_empty())
        {
            return Err(failure.clone());
        }
        self.judge_plain(&plain);
        self.judge_streaming(&plain);

        let mut malformed = json!(first_request(&self.probe.prompt));
        malformed["runId"] = 7.into();
        self.try_bad_request(transport, NOT_JSON, br#"{"threadId": "#.to_vec()).await;
        self.try_bad_request(transport, MALFORMED, malformed.to_string().into_bytes()).await;

        // When even a plain run fails, the failure of another says nothing about its request.
        if let Ending::Rejected(why) | Ending::Unknown(why) = plain.ending() {
            self.warn(RULES, &Breach::new("run-failed", format!("a plain request failed: {why}")));
            for name in
                [&tolerance::CHECKS[..], &tools::CHECKS, &harder_tools::CHECKS, &interrupts::CHECKS]
                    .concat()
            {
                self.skip(name, "a plain request failed");
            }
            return Ok(());
        }
        self.try_tolerance(transport).await;
        let alone = self.try_tool("run-failed").await;
        self.try_harder_tools(alone).await;
        self.try_interrupts(plain).await;
        Ok(())
    }

    fn judge_plain(&mut self, plain: &Answer) {
        let errors = plain.errors.iter().copied();
        let (framing, rest): (Vec<_>, Vec<_>) =
            errors.partition(|rule| FRAMING_RULES.contains(rule));
        let (echo, rest): (Vec<_>, Vec<_>) =
            rest.into_iter().partition(|rule| ECHO_RULES.contains(rule));
        self.judged(HEADERS, &framing);
        self.judged(RULES, &rest);
        let has_ids = plain.events.iter().any(|event| matches!(event, Event::RunStarted(_)));
        if !echo.is_empty() || (has_ids && !rest.contains(&"missing-field")) {
            self.judged(ECHO, &echo);
        } else {
            self.skip(ECHO, "no run started with readable ids");
        }
    }

    fn judge_streaming(&mut self, plain: &Answer) {
        match plain.arrivals {
            Some((first, last)) if last - first >= SPREAD => self.judged(STREAMS, &[]),
            Some((first, _)) if first >= WAIT && plain.events.len() > 2 => {
                let message = format!("nothing came for {first:.1?}, and then every event at once");
                self.fail(STREAMS, &Breach::new("not-streamed", message));
            }
            _ => self.skip(STREAMS, "the run was too short to tell"),
        }
    }

    async fn try_bad_request(&mut self, transport: &dyn Transport, name: &str, body: Vec<u8>) {
        let answer = self.unjudged().post(transport, name, first_request(""), body, false).await;
        let has_error_status = answer.errors.contains(&"http-status");
        let problem = match (&answer.failure, answer.ending()) {
            (Some(CheckError::Refused(400.., _)), Ending::Rejected(_)) => {
                return self.judged(name, &[]);
            }
            (Some(CheckError::Refused(..)), Ending::Unknown(why) | Ending::Rejected(why))
                if answer.events.is_empty() && answer.errors.is_empty() =>
            {
                return self.skip(name, &why);
            }
            (Some(CheckError::NoReply(_)), _) if answer.events.is_empty() => "no reply",
            _ if has_error_status => "a stream of events",
            (_, Ending::Rejected(_)) => "the status 200 and RUN_ERROR",
            _ => "the status 200",
        };
        let what = if name == NOT_JSON { "a body that is not JSON" } else { "a number as runId" };
        self.fail(name, &Breach::new("bad-input-accepted", format!("{what} got {problem}")));
    }
}
