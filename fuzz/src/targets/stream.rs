//! What holds of a stream of events in any format, from its bytes to its conversation.

use countersign_protocol::{
    Conversation, DecodeError, Decoder, Dialect, Event, Format, Frame, Inspector, Limit, Limits,
    Message, Observation, Pipeline, Position, Stages, Warning,
};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::input::{choices, cut};
use crate::random::{every_event, valid_stream};

const UNKNOWN: &str = "unknown-event";

type Decoded = (Vec<Frame>, Result<(), DecodeError>);

/// The start of a valid stream, or a few events in no order.
pub(super) fn sample(rng: &mut Rng, format: Format) -> Vec<u8> {
    let mut events = if rng.bool() {
        valid_stream(rng.u64(..))
    } else {
        let mut events = every_event(rng);
        rng.shuffle(&mut events[1..]);
        events.truncate(3);
        events
    };
    events.truncate(rng.usize(2..30));
    let typed = |event| serde_json::from_value(event).expect("a generated event is valid");
    encode(format, &Vec::from_iter(events.into_iter().map(typed)))
}

/// The frames and the ending, which must not depend on the reads, whatever the limit.
pub(super) fn frames(format: Format, input: &[u8]) -> Decoded {
    let mut rng = choices(input);
    let (reads, limit) = (cut(&mut rng, input), rng.usize(..200));
    let limited = |reads| decode(Decoder::new(format).limit(limit), reads);
    assert_eq!(limited(&reads), limited(&[input]), "under a limit of {limit}");
    let whole = decode(Decoder::new(format), &[input]);
    assert_eq!(decode(Decoder::new(format), &reads), whole);
    whole
}

/// Says whether the pipeline accepted the frames.
pub(super) fn check(frames: &[Frame]) -> bool {
    let (events, refusal) = verify(Pipeline::new(), frames);
    let unchanged = || |event: Value, out: &mut Vec<Value>| out.push(event);
    let slowly = verify(Stages::new().raw_middleware(unchanged).pipeline(), frames);
    assert_eq!((&events, refusal), (&slowly.0, slowly.1), "the fast and slow paths differ");

    let (seen, mut faults) = inspect(frames);
    // On two kinds of event, only the inspector enforces the owner.
    faults.retain(|&code| refusal.is_some() || code != "wrong-owner");
    // The inspector reports as faults some slips that the pipeline mends.
    let warnings = warnings(frames);
    let mended = |warning: &Warning| match warning.code() {
        "run-mismatch" => Some("run-mismatch"),
        "reused-id" => Some("reused-id"),
        "not-utf8" | "rounded-number" => Some("not-json"),
        _ => None,
    };
    let is_mended = warnings.iter().filter_map(mended).any(|code| faults.contains(&code));
    // The inspector has no limits, and reads a misspelt type as what was meant.
    if refusal != Some("limit") && !faults.contains(&UNKNOWN) && !is_mended {
        assert_eq!(refusal.is_some(), !faults.is_empty(), "{refusal:?}, but inspected {faults:?}");
        assert!(refusal.is_some() || seen == events, "the inspector saw other events");
    }
    // The inspector goes on after a fault, so its events try the conversation in any order.
    reduce(&seen);
    // Once an empty owner is dropped, its steps can clash with the agent's own.
    if !warnings.iter().any(|it| it.code() == "empty-id" && it.pointer() == Some("/subagentRunId"))
    {
        survive_each_codec(&events);
    }
    let (repaired, _) = verify(Stages::new().dialect(Dialect::TanStack).pipeline(), frames);
    reduce(&repaired);
    refusal.is_none() && !events.is_empty()
}

fn encode(format: Format, events: &[Event]) -> Vec<u8> {
    let mut bytes = Vec::new();
    events.iter().for_each(|event| format.encode(event, &mut bytes));
    bytes
}

fn decode(mut decoder: Decoder, reads: &[&[u8]]) -> Decoded {
    let mut frames = Vec::new();
    let pushed = reads.iter().try_for_each(|read| decoder.push(read, |frame| frames.push(frame)));
    let ending = pushed.and_then(|()| decoder.finish(|frame| frames.push(frame)));
    (frames, ending)
}

fn verify(mut pipeline: Pipeline, frames: &[Frame]) -> (Vec<Event>, Option<&'static str>) {
    let mut events = Vec::new();
    let mut keep = |event| events.push(event);
    let pushed = frames.iter().try_for_each(|frame| pipeline.push(frame.clone(), &mut keep));
    let refusal = pushed.and_then(|()| pipeline.finish(keep)).err();
    (events, refusal.map(|violation| violation.code()))
}

fn warnings(frames: &[Frame]) -> Vec<Warning> {
    let mut pipeline = Pipeline::new();
    let _ = frames.iter().try_for_each(|frame| pipeline.push(frame.clone(), drop));
    pipeline.take_warnings()
}

fn inspect(frames: &[Frame]) -> (Vec<Event>, Vec<&'static str>) {
    let (mut inspector, mut events, mut faults) = (Inspector::new(), Vec::new(), Vec::new());
    for (frame, n) in frames.iter().zip(1..) {
        inspector.push(frame, Position::new(n, n), |seen| match seen {
            Observation::Event(event) => events.push(event),
            Observation::Violation(violation, _) => faults.push(violation.code()),
            Observation::Warning(warning) if warning.code() == UNKNOWN => faults.push(UNKNOWN),
            _ => {}
        });
    }
    (events, faults)
}

fn survive_each_codec(events: &[Event]) {
    let relay = |format, events: &[Event]| {
        let (frames, ending) = decode(Decoder::new(format), &[&encode(format, events)]);
        let (relayed, refusal) = verify(Pipeline::new(), &frames);
        assert_eq!((ending, refusal, relayed.len()), (Ok(()), None, events.len()), "{format:?}");
        relayed
    };
    assert_eq!(relay(Format::Sse, events), events);
    assert_eq!(relay(Format::Ndjson, events), events);
    // Protobuf has only doubles, and no empty list, so the first trip may change an event.
    let once = relay(Format::Protobuf, events);
    assert_eq!(relay(Format::Protobuf, &once), once);
}

fn reduce(events: &[Event]) {
    let limits = Limits::new().with(Limit::State, 1 << 18).with(Limit::History, 1 << 18);
    let mut conversation = Conversation::new();
    for event in events {
        let Event::StateDelta(delta) = event else {
            let _ = conversation.admit(event, &limits);
            continue;
        };
        let mut expected = conversation.state().clone();
        let operations: json_patch::Patch =
            serde_json::from_value(json!(delta.delta)).expect("a patch is well formed");
        match conversation.admit(event, &limits) {
            Ok(None) => json_patch::patch(&mut expected, &operations).expect("ours applied it"),
            Ok(Some(_)) => assert!(json_patch::patch(&mut expected, &operations).is_err()),
            Err(_) => {}
        }
        assert_eq!(conversation.state(), &expected);
    }
    for (at, message) in conversation.messages().iter().enumerate() {
        assert_eq!(conversation.position(message.id()), Some(at));
        let stored: Message = serde_json::from_value(json!(message)).expect("it can be read back");
        assert_eq!(&stored, message);
    }
}
