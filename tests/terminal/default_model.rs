//! The main job, with the real default model.

use std::time::Duration;
use std::{env, fs};

use crate::harness::*;
use crate::mcp::stage::skip::skip;

/// The first run downloads the model.
const LOADING: Duration = Duration::from_secs(3600);

/// What the assistant said: the lines that are neither the person's nor the program's.
fn words(shown: &str) -> String {
    let said = shown
        .lines()
        .skip(1)
        .filter(|line| !line.trim_start().starts_with(['>', '✓', '✗', '!', '←']));
    Vec::from_iter(said).join(" ").trim().to_owned()
}

#[test]
fn a_person_chats_approves_denies_and_stops() {
    if env::var_os("COUNTERSIGN_LARGE_MODEL").is_none() && env::var_os("CI").is_none() {
        return skip("the default model", "set COUNTERSIGN_LARGE_MODEL=1 to download 1.9 GB");
    }
    let place = Place::new();
    fs::write(place.file("taxes.txt"), "keep").unwrap();
    let mut terminal = place.terminal(&[], &[]);
    terminal.prompt_within(LOADING);

    let card = terminal.enter("Create a file named hello.txt containing the text: Good morning");
    assert!(card.contains("┌ write_file") && card.ends_with(CHOICES), "{card}");
    assert!(
        card.contains(r#"path: "hello.txt""#) && card.contains(r#"content: "Good morning""#),
        "{card}"
    );
    assert_eq!(fs::read_dir(place.file("")).unwrap().count(), 1);
    let reply = terminal.enter("y");
    assert_eq!(place.read("hello.txt").as_deref(), Some("Good morning"));
    assert!(reply.ends_with('>') && !words(&reply).is_empty(), "{reply}");

    let card = terminal.enter("Delete taxes.txt");
    assert!(card.contains("└ Delete taxes.txt?"), "{card}");
    terminal.enter("n");
    let reply = terminal.enter("I still need it");
    assert_eq!(place.read("taxes.txt").as_deref(), Some("keep"));
    assert!(reply.ends_with('>') && words(&reply).split(' ').count() > 2, "{reply}");
    assert!(!reply.contains("failed") && !reply.contains("tool_call"), "{reply}");

    let reply = terminal.enter("What is the capital of France?");
    assert!(reply.ends_with('>') && words(&reply).contains("Paris"), "{reply}");
    assert!(!reply.contains(['✓', '✗', '┌']), "{reply}");

    terminal.press("Tell me a very long story about a dragon.\r");
    terminal.until(" · Esc stops");
    terminal.press("\x03");
    assert!(terminal.prompt().contains("Stopped."));
    assert!(words(&terminal.enter("What is the capital of Japan?")).contains("Tokyo"));

    terminal.press("\x04");
    assert_eq!(terminal.exit_status(), 0);

    goes_on_from_its_cache_until_the_thread_is_deleted(&place);
}

fn goes_on_from_its_cache_until_the_thread_is_deleted(place: &Place) {
    let recording = place.save("recording", "");
    fs::remove_file(&recording).unwrap();
    let (_, report) = place.json(&["send", "-c", "--record", &recording, "And of Italy?"]);
    assert!(report["text"].as_str().unwrap().contains("Rome"), "{report}");
    let (_, replayed) = place.json(&["replay", &recording]);
    let usage = &replayed["events"].as_array().unwrap().last().unwrap()["usage"][0];
    let [all, cached] =
        ["inputTokens", "cachedInputTokens"].map(|key| usage[key].as_u64().unwrap());
    assert!(all > 1000 && all - cached < 100, "{usage}");

    let files = || place.store().with_file_name("kv-cache").read_dir().unwrap().count();
    assert_ne!(files(), 0);
    assert_eq!(place.json(&["threads", "delete", report["thread"].as_str().unwrap()]).0, 0);
    assert_eq!(files(), 0);
}
