//! `config.toml`.

use std::fs;

use crate::harness::*;

fn configure(place: &Place, text: &str) {
    fs::create_dir_all(place.store().parent().unwrap()).unwrap();
    place.save("home/config.toml", text);
}

#[test]
fn a_new_thread_takes_the_defaults_unless_the_command_line_differs() {
    let place = Place::new();
    place.script(&one_write("a"));
    configure(&place, "\u{feff}# mine\r\nreplay = '../script'\r\n\r\npolicy = 'rules.toml'\r\n");
    place.save("home/rules.toml", "[[rule]]\ntool = 'write_file'\ndecision = 'deny'");
    assert_eq!(place.json(&["send", "go"]).1["calls"][0]["outcome"], "denied");
    assert_eq!(place.json(&["tools"]).1[3]["decision"], "deny");

    let id = &place.ask("t", &one_write("b"), &["--policy", &place.save("none.toml", "")])[0];
    place.ask("u", &one_write("c"), &["--no-config"]);
    configure(&place, "dir = '/'");
    assert_eq!((place.json(&["approve", id]).0, place.read("b")), (0, Some("hi".into())));
}

#[test]
fn what_is_not_understood_stops_the_program_with_its_line() {
    let place = Place::new();
    for (line, cause) in [
        ("polcy = 'rules.toml'", "unknown key `polcy`"),
        ("expiry = 'soon'", "such as 90s"),
        ("context_size = -1", "--context-size"),
        ("header = 'X-Key: hunter2'", "never stored"),
        ("[policy]", "no [table]"),
        ("policy = ", "line 2"),
    ] {
        configure(&place, &format!("system = 'Be brief'\n{line}\n"));
        let (status, refusal) = place.json(&["tools"]);
        let message = refusal["error"]["message"].as_str().unwrap();
        assert_eq!((status, refusal["error"]["code"].as_str()), (1, Some("invalid-config")));
        assert!(message.contains("config.toml: line 2: ") && message.contains(cause), "{message}");
    }
}
