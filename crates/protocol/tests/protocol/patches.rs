//! Patches apply whole or not at all.

use countersign_protocol::Conversation;
use countersign_protocol::event::{StateDelta, StateSnapshot};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::random::{patch, value};
use crate::replay::Replay;

/// The state afterwards, and the warning if the patch was refused.
fn patched(state: &Value, patch: &Value) -> (Value, Option<String>) {
    let mut conversation = Conversation::new();
    conversation.apply(&StateSnapshot::new(state.clone()).into());
    let patch: countersign_protocol::Patch = serde_json::from_value(patch.clone()).unwrap();
    let warning = conversation.apply(&StateDelta::new(patch).into());
    (conversation.state().clone(), warning.map(|warning| warning.to_string()))
}

#[test]
fn half_a_patch_is_never_applied_and_the_run_goes_on() {
    let delta = json!([{"op": "add", "path": "/x", "value": 1}, {"op": "replace", "path": "/y", "value": 2}]);
    let replay = Replay::in_run(&[json!({"type": "STATE_DELTA", "delta": delta})]);
    assert!(replay.complete);
    assert_eq!(replay.conversation.state(), &json!({}));
    assert!(replay.warnings[0].to_string().contains("operation 1 on \"/y\""));
}

#[test]
fn patches_do_what_the_json_patch_crate_does() {
    let mut rng = Rng::with_seed(7);
    let mut applied = 0;
    for _ in 0..20_000 {
        let state = value(&mut rng, 3);
        let patch = patch(&mut rng, &state);
        let mut expected = state.clone();
        let operations: json_patch::Patch = serde_json::from_value(patch.clone()).unwrap();
        let fits = json_patch::patch_unsafe(&mut expected, &operations).is_ok();
        let (actual, warning) = patched(&state, &patch);
        assert_eq!(warning.is_none(), fits, "{patch} on {state}");
        assert_eq!(&actual, if fits { &expected } else { &state }, "{patch} on {state}");
        applied += usize::from(fits);
    }
    assert!((4000..16_000).contains(&applied), "{applied} applied, so one side is barely tested");
}

#[test]
fn a_patch_cannot_blow_the_state_up() {
    let state = json!({"a": ["x".repeat(1 << 20)]});
    let doubling = json!(vec![json!({"op": "copy", "from": "/a", "path": "/a/-"}); 60]);
    let wrap = [
        json!({"op": "add", "path": "/b", "value": {}}),
        json!({"op": "move", "from": "/a", "path": "/b/a"}),
        json!({"op": "move", "from": "/b", "path": "/a"}),
    ];
    let nesting = wrap.iter().cycle().take(3000).cloned().collect();
    for patch in [doubling, nesting] {
        let (after, warning) = patched(&state, &patch);
        assert!(after == state && warning.unwrap().contains("limit"));
    }
}

#[test]
fn an_activity_stays_an_object() {
    let activity = |name: &str, key: &str, value: Value| json!({"type": name, "messageId": "a", "activityType": "plan", key: value});
    let patch = json!([{"op": "remove", "path": "/n"}, {"op": "replace", "path": "", "value": 7}]);
    let replay = Replay::in_run(&[
        activity("ACTIVITY_SNAPSHOT", "content", json!({"n": 1})),
        activity("ACTIVITY_DELTA", "patch", patch),
    ]);
    assert_eq!(replay.messages()[0]["content"], json!({"n": 1}));
    assert_eq!(replay.warning_codes(), ["patch-failed"]);
}
