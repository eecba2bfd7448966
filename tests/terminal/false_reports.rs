//! A reply that claims a change which no call made is corrected wherever it is shown.

use serde_json::json;

use crate::harness::*;

const NOTHING_CHANGED: &str = "No tool changed anything in this turn.";

#[test]
fn a_claim_after_only_a_listing_is_corrected_in_each_form_of_output() {
    let place = Place::new();
    let claim =
        json!({"type": "TEXT_MESSAGE_CHUNK", "messageId": "m", "delta": "The file was renamed."});
    let runs = [propose("c", "list_files", &json!({})), claim].map(|event| {
        let mut events = run(&[event]);
        events[0]["metadata"] = json!({"countersign.bridge": true});
        events
    });
    let script = place.script(&runs);
    let send = |thread| ["send", "Rename a.txt to b.txt", "--replay", &script, "--thread", thread];

    let plain = place.pipe(&send("plain"), "");
    assert!(
        plain.err.contains(NOTHING_CHANGED) && !plain.out.contains(NOTHING_CHANGED),
        "{plain:?}"
    );
    let correction = json!({"code": "nothing-changed", "message": NOTHING_CHANGED, "calls": []});
    assert_eq!(place.json(&send("json")).1["correction"], correction);
    let chat = place.pipe(&["chat", "--replay", &script], "Rename a.txt to b.txt\n");
    assert!(chat.err.contains(NOTHING_CHANGED), "{chat:?}");
    let shown = place.pipe(&["show", "plain"], "");
    assert!(shown.out.contains(&format!("renamed.\n! {NOTHING_CHANGED}")), "{shown:?}");
}
