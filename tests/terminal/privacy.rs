//! What leaves the machine, and what stays out of the store.

use std::fs;

use serde_json::json;

use crate::harness::{Place, ids, run, text};
use crate::peer::{Peer, stored};

#[test]
fn an_agent_on_loopback_gets_a_file_only_when_the_person_allows_it() {
    let agent = Peer::agent(|_, number| match number {
        0 => vec![json!({
            "type": "TOOL_CALL_CHUNK", "toolCallId": "c", "toolCallName": "read_file",
            "delta": r#"{"path": "a.txt"}"#,
        })],
        _ => vec![text("m", "Read")],
    });
    let place = Place::new();
    fs::write(place.file("a.txt"), "the private text").unwrap();
    let (status, turn) = place.json(&["send", "go", "--agent", &format!("{}/ag-ui", agent.url)]);
    assert_eq!((status, agent.requests().len()), (3, 1), "{turn}");

    assert_eq!(place.json(&["approve", &ids(&turn["interrupts"])[0]]).0, 0);
    assert!(agent.last_request().to_string().contains("the private text"));
}

#[test]
fn an_encrypted_value_goes_back_only_to_the_agent_that_gave_it() {
    let sealing = |path: &str, number: usize| {
        let (id, value) = (format!("m{number}{path}"), format!("sealed by {path}"));
        let sealed = json!({
            "type": "REASONING_ENCRYPTED_VALUE", "subtype": "message", "entityId": id,
            "encryptedValue": value,
        });
        vec![text(&id, "Hi"), sealed]
    };
    let (one, other) = (Peer::agent(sealing), Peer::agent(sealing));
    for (second, [a, b]) in [(&other, ["/a", "/b"]), (&one, ["/agent1", "/agent2"])] {
        let place = Place::new();
        let send = |agent: &Peer, path: &str, options: &[&str]| {
            let url = format!("{}{path}", agent.url);
            let send = ["send", "hi", "--thread", "t", "--agent", &url];
            assert_eq!(place.json(&[&send, options].concat()).0, 0);
            [a, b].map(|giver| {
                agent.last_request().to_string().contains(&format!("sealed by {giver}"))
            })
        };
        send(&one, a, &[]);
        assert_eq!(send(second, b, &[]), [false, false]);
        assert_eq!(send(&one, a, &["--record", "a.sse"]), [true, false]);
        assert_eq!(send(second, b, &[]), [false, true]);
    }
}

#[test]
fn moving_a_thread_to_an_agent_on_loopback_warns_once() {
    let (agent, place) = (Peer::agent(|_, n| vec![text(&format!("m{n}"), "Hi")]), Place::new());
    let script = place.script(&[run(&[text("first", "Hello")])]);
    assert_eq!(place.json(&["send", "hi", "--thread", "t", "--replay", &script]).0, 0);
    let moved = place.pipe(&["send", "hi", "--thread", "t", "--agent", &agent.url], "");
    assert!(moved.err.contains(&format!("now go to {}", agent.url)), "{moved:?}");
    assert_eq!(place.pipe(&["send", "hi", "--thread", "t", "--system", "Be brief"], "").err, "");
}

#[test]
fn a_token_in_an_agents_path_is_in_no_output_and_no_file() {
    let agent =
        Peer::agent(|path, _| vec![json!({"type": "RUN_ERROR", "message": format!("no {path}")})]);
    let (place, url) = (Place::new(), format!("{}/hunter2/run", agent.url));
    let mut send = place.command(&["send", "hi", "--agent", &url, "--record", "run.sse"]);
    let sent = send.env("RUST_LOG", "trace").output().unwrap();
    let mut seen = String::from_utf8([sent.stdout, sent.stderr].concat()).unwrap();
    assert!(seen.contains("no /[hidden]/run"), "{seen}");

    let refused = place.json(&["resume"]).1;
    assert_eq!(refused["error"]["code"], "credentials-needed");
    let checked = place.pipe(&["check", &url], "");
    assert!(checked.out.contains("/[hidden]/run"), "{checked:?}");
    seen += &format!("{refused} {checked:?} {} {}", stored(&place), place.read("run.sse").unwrap());
    assert!(!seen.contains("hunter2"));
}

#[test]
fn a_number_in_an_agents_state_is_not_rounded_in_silence() {
    let agent = Peer::agent(|_, _| vec![json!({"type": "STATE_SNAPSHOT", "snapshot": ["$wide"]})]);
    let sent = Place::new().pipe(&["send", "hi", "--agent", &agent.url], "");
    assert!(sent.err.contains("\"18446744073709551617\", which was rounded"), "{sent:?}");
}

#[test]
fn a_folder_cannot_stand_in_for_the_default_model() {
    let place = Place::new();
    fs::create_dir_all(place.file(countersign_models::DEFAULT_MODEL)).unwrap();
    let sent = place.command_with_no_model(&["send", "hi"]).output().unwrap();
    assert!(String::from_utf8_lossy(&sent.stderr).contains("not in the cache"), "{sent:?}");
}
