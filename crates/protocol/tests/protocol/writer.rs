//! The run writer, and approvals that an agent raises.

use countersign_protocol::{
    Approval, Event, Frame, Interrupt, Pipeline, ResumeEntry, ResumeStatus, RunAgentInput,
    RunWriter, TokenUsage,
};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::random::{patch, text, value};
use crate::replay::Replay;

fn input() -> RunAgentInput {
    RunAgentInput::new("t", "r", [])
}

fn replay(events: Vec<Event>) -> Replay {
    Replay::default().feed(Pipeline::new(), events.into_iter().map(Frame::from).collect())
}

pub(crate) fn random_run(seed: u64) -> Vec<Event> {
    let rng = &mut Rng::with_seed(seed);
    // Ids that collide with each other, and with those that the writer makes.
    let id = |rng: &mut Rng| format!("r-{}", rng.u8(..5));
    let (mut run, mut events) = (RunWriter::new(&input()), Vec::new());
    for _ in 0..rng.usize(..25) {
        match rng.usize(..12) {
            0 => run.text(text(rng)),
            1 => run.reasoning(text(rng)),
            2 => drop(run.call(id(rng), "look", &value(rng, 1))),
            3 => drop(run.start_call("look")),
            4 => drop(run.arguments(text(rng))),
            5 => run.result(id(rng), text(rng)),
            6 => run.custom("x.y", value(rng, 1)),
            7 => run.usage(TokenUsage::new().input_tokens(rng.u64(..) >> rng.u32(..20))),
            8 => run.state(value(rng, 1)),
            9 => run.patch_state(serde_json::from_value(patch(rng, &json!({}))).unwrap()),
            10 => run.step(id(rng)),
            _ => events.extend(run.drain()),
        }
    }
    events.extend(match rng.usize(..5) {
        0 => run.finish(),
        1 => run.cancel(),
        2 => run.fail(text(rng)),
        3 => run.request_approval(id(rng), text(rng)),
        _ => run.interrupt((0..rng.u8(..3)).map(|_| Interrupt::new(id(rng), "why"))),
    });
    events
}

#[test]
fn whatever_the_writer_emits_the_pipeline_accepts() {
    for seed in 0..2000 {
        let replay = replay(random_run(seed));
        assert!(replay.complete, "seed {seed}: {replay:?}");
        assert!(replay.warning_codes().iter().all(|code| *code == "patch-failed"), "seed {seed}");
        assert!(replay.events.iter().all(|event| json!(event)["delta"] != ""), "seed {seed}");
    }
}

#[test]
fn a_stop_in_mid_text_closes_the_message_and_cancels() {
    let mut run = RunWriter::new(&input());
    run.text("Sending");
    let replay = replay(run.cancel());
    assert_eq!(replay.types()[3..], ["TEXT_MESSAGE_END", "RUN_FINISHED"]);
    assert_eq!(json!(replay.events[4])["outcome"], json!({"type": "cancelled"}));
}

#[test]
fn success_lists_the_calls_that_have_no_result() {
    let mut run = RunWriter::new(&input());
    for id in ["c3", "c1", "c2"] {
        run.call(id, "look", &json!({})).unwrap();
    }
    run.result("c1", "seen");
    assert_eq!(json!(run.finish().last())["outcome"]["pendingToolCallIds"], json!(["c3", "c2"]));
}

#[test]
fn an_approval_request_names_its_call_and_describes_both_answers() {
    let mut run = RunWriter::new(&input());
    let call = run.start_call("wipe");
    let replay = replay(run.request_approval(&call, "Wipe?"));
    assert!(replay.complete);
    let interrupt = &json!(replay.events.last())["outcome"]["interrupts"][0];
    let asked = json!([interrupt["reason"], interrupt["toolCallId"], interrupt["message"]]);
    assert_eq!(asked, json!(["tool_call", call, "Wipe?"]));
    let schema = jsonschema::validator_for(&interrupt["responseSchema"]).unwrap();
    for (payload, valid) in [
        (json!({"approved": true}), true),
        (json!({"approved": true, "editedArgs": {"n": 1}}), true),
        (json!({"approved": false}), true),
        (json!({"approved": false, "reason": "no"}), true),
        (json!({"approved": "false"}), false),
        (json!({"approved": true, "editedArgs": []}), false),
        (json!({}), false),
    ] {
        assert_eq!(schema.is_valid(&payload), valid, "{payload}");
    }
}

fn answer(status: ResumeStatus, payload: Value) -> ResumeEntry {
    ResumeEntry::new(Interrupt::tool_approval("c", "").id, status).payload(payload)
}

#[test]
fn an_answer_is_read_for_its_own_call_only() {
    let read = |payload| input().resume([answer(ResumeStatus::Resolved, payload)]).approval("c");
    let plain = read(json!({"approved": true}));
    assert!(matches!(plain, Approval::Approved { edited_arguments: None, .. }));
    let edited = read(json!({"approved": true, "editedArgs": {"n": 5}}));
    assert!(
        matches!(edited, Approval::Approved { edited_arguments: Some(edit), .. } if json!(edit) == json!({"n": 5}))
    );
    let denied = read(json!({"approved": false, "reason": "too much"}));
    assert!(
        matches!(denied, Approval::Denied { reason: Some(reason), .. } if reason == "too much")
    );
    let yes = answer(ResumeStatus::Resolved, json!({"approved": true}));
    assert_eq!(input().resume([yes]).approval("other"), Approval::Unanswered);
}

#[test]
fn nothing_unclear_is_an_approval() {
    for payload in [
        json!({}),
        json!(null),
        json!(true),
        json!({"approved": "true"}),
        json!({"approved": 1}),
        json!({"approved": true, "editedArgs": "{}"}),
        json!({"approved": true, "edited_args": {"n": 5}}),
    ] {
        let input = input().resume([answer(ResumeStatus::Resolved, payload)]);
        assert_eq!(input.approval("c"), Approval::Unclear, "{input:?}");
    }
    let cancelled = answer(ResumeStatus::Cancelled, json!({"approved": true}));
    assert_eq!(input().resume([cancelled]).approval("c"), Approval::Cancelled);
    let both = [true, false].map(|yes| answer(ResumeStatus::Resolved, json!({"approved": yes})));
    assert_eq!(input().resume(both).approval("c"), Approval::Unclear);
}
