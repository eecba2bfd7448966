//! Middleware, and downgrades for an old peer.

use countersign_protocol::event::Custom;
use countersign_protocol::{Event, Message, Middleware, Pipeline, RunAgentInput, Stages, Version};
use serde_json::{Value, json};

use crate::replay::{Replay, run, sse_frames, text};

fn through(stages: &Stages, events: &[Value]) -> Replay {
    Replay::default().feed(stages.pipeline(), sse_frames(&run(events)))
}

/// Holds every event back until the next one.
struct Lag<T>(Option<T>);

impl<T: Send + 'static> Middleware<T> for Lag<T> {
    fn handle(&mut self, event: T, out: &mut Vec<T>) {
        out.extend(self.0.replace(event));
    }

    fn finish(&mut self, out: &mut Vec<T>) {
        out.extend(self.0.take());
    }
}

#[test]
fn raw_middleware_sees_unknown_material_after_retired_shapes_are_gone() {
    let stages = Stages::new().raw_middleware(|| {
        |event: Value, out: &mut Vec<Value>| match event["type"].as_str() {
            Some("SAY") => out.push(text("m", &event.to_string())),
            _ => out.push(event),
        }
    });
    let replay = through(&stages, &[json!({"type": "SAY", "rawEvent": null})]);
    assert_eq!(replay.messages()[0]["content"], r#"{"type":"SAY"}"#);
    assert_eq!(replay.warning_codes(), ["retired-shape"]);
}

#[test]
fn each_stream_gets_middleware_of_its_own() {
    let stages = Stages::new().middleware(|| {
        let mut seen = 0;
        move |event: Event, out: &mut Vec<Event>| {
            seen += 1;
            if matches!(event, Event::RunFinished(_)) {
                out.push(Custom::new("x.seen", seen).into());
            }
            out.push(event);
        }
    });
    for _ in 0..2 {
        assert_eq!(json!(through(&stages, &[]).events[1])["value"], 2);
    }
}

#[test]
fn what_middleware_held_back_comes_out_in_order_at_the_end() {
    let raw = Stages::new().raw_middleware(|| Lag(None)).raw_middleware(|| Lag(None));
    let replay = through(&raw.middleware(|| Lag(None)), &[text("m", "hi")]);
    assert!(replay.complete);
    assert_eq!(replay.events, Replay::in_run(&[text("m", "hi")]).events);
}

#[test]
fn what_middleware_makes_is_still_checked() {
    let twice =
        Stages::new().middleware(|| |e: Event, out: &mut Vec<Event>| out.extend([e.clone(), e]));
    assert_eq!(through(&twice, &[]).code(), Some("nested-run"));
}

#[test]
fn an_input_is_downgraded_only_as_far_as_the_peer_needs() {
    let messages = json!([
        {"id": "u", "role": "user", "content": [{"type": "text", "text": "a"}, {"type": "text", "text": "b"}]},
        {"id": "p", "role": "activity", "activityType": "plan", "content": {}},
        {"id": "a", "role": "assistant", "subagentRunId": "s"},
    ]);
    let prepared = |peer: &str| {
        let history: Vec<Message> = serde_json::from_value(messages.clone()).unwrap();
        let mut input = RunAgentInput::new("t", "r", history);
        assert_eq!(Stages::new().peer_version(peer.parse().unwrap()).prepare(&mut input, None), []);
        (input.protocol_version, json!(input.messages))
    };
    assert_eq!(prepared("1.0"), (Some("1.0".into()), json!([messages[0], messages[2]])));
    assert_eq!(prepared("0.0.57"), (None, json!([messages[0], {"id": "a", "role": "assistant"}])));
    let flat = json!([{"id": "u", "role": "user", "content": "ab"}, {"id": "a", "role": "assistant", "content": ""}]);
    assert_eq!(prepared("0.0.39"), (None, flat));
}

#[test]
fn a_peer_from_before_1_0_gets_the_text_of_a_result_and_the_loss_is_reported() {
    let image = json!({"type": "image", "source": {"type": "url", "value": "https://a.test/x"}});
    let parts = json!([{"type": "text", "text": "a"}, image]);
    let result = json!([{"id": "t", "role": "tool", "toolCallId": "c", "content": parts}]);
    for (peer, content, warnings) in [("1.0", &parts, 0), ("0.0.59", &json!("a"), 1)] {
        let history: Vec<Message> = serde_json::from_value(result.clone()).unwrap();
        let mut input = RunAgentInput::new("t", "r", history);
        let warned = Stages::new().peer_version(peer.parse().unwrap()).prepare(&mut input, None);
        assert_eq!((&json!(input.messages)[0]["content"], warned.len()), (content, warnings));
    }
}

#[test]
fn versions_compare_as_numbers() {
    let version = |text: &str| text.parse::<Version>();
    assert!(version("1.10").unwrap() > version("1.9").unwrap());
    assert!(["1", "1.x", "+1.0", "1.0.0.0", ""].into_iter().all(|text| version(text).is_err()));
}

#[test]
fn settings_can_be_shared_and_pipelines_sent_between_threads() {
    let stages = Stages::new().middleware(|| Lag(None));
    let pipeline: Pipeline =
        std::thread::scope(|scope| scope.spawn(|| stages.pipeline()).join().unwrap());
    assert!(!pipeline.is_complete());
}
