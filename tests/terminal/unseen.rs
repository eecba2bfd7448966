//! A file that is refused for a character that cannot be seen.

use crate::harness::*;

#[test]
fn the_message_names_the_character_and_its_place_in_every_kind_of_file() {
    let json = "{\n  \"a\u{200b}\":\u{a0}1}";
    let in_json = "2: column 8 has a no-break space (U+00A0), which cannot be seen";
    let policy = "# \u{200d}\n[[rule]]\nto\u{200b}ol = 'a'\ndecision = 'deny'";
    let servers = "{\"mcpServers\":\n\u{200b}{}}";
    let cases: [(&[&str], &str, &str); 7] = [
        (&["policy", "--policy"], policy, "3: column 3 has a zero-width space (U+200B)"),
        (&["policy", "--mcp"], servers, "2: column 1 has a zero-width space (U+200B)"),
        (&["send", "hi", "--replay", "../script", "--state"], json, in_json),
        (&["send", "hi", "--replay", "../script", "--schema"], json, in_json),
        (
            &["send", "hi", "--replay"],
            "data: {}\n\n\u{feff}data: {}\n\n",
            "3: column 1 has a byte order",
        ),
        (&["replay", "-", "--input"], json, "line 2, column 8 has a no-break space"),
        (&["serve", "--script"], json, in_json),
    ];
    for (command, text, words) in cases {
        let place = Place::new();
        place.script(&[run(&[])]);
        let refused = place.pipe(&[command, &[&place.save("file", text)]].concat(), "");
        assert!(refused.status != 0 && refused.err.contains(words), "{command:?}: {}", refused.err);
    }

    let place = Place::new();
    std::fs::create_dir(place.file("../home")).unwrap();
    place.save("home/config.toml", "\n\u{feff}policy = 'rules.toml'");
    let refused = place.pipe(&["policy"], "");
    assert!(refused.err.contains("line 2: column 1 has a byte order mark"), "{}", refused.err);
}
