//! `@modelcontextprotocol/server-filesystem`.

use std::fs;

use countersign::{Decision, Outcome};
use serde_json::{Value, json};

use crate::harness::*;
use crate::stage::{Stage, reference_server};

fn servers(folder: &str) -> Value {
    json!({"files": reference_server("filesystem", &[folder])})
}

#[tokio::test]
async fn a_write_waits_for_approval_and_happens_once() {
    let Some(stage) = Stage::with_reference_servers() else { return };
    let chat = Chat::start(&stage, servers(".")).await;
    assert_eq!(chat.reports(), [""; 0]);
    let file = stage.save("count.txt", "a\n");
    // Each run of this edit would add another letter.
    let edit = json!({"path": file, "edits": [{"oldText": "a", "newText": "ab"}]});

    let asked = chat.propose("edit_file", edit.clone()).await;
    assert_eq!(question(&asked).arguments(), Some(&edit));
    let chat = chat.restart(&stage, servers(".")).await;
    assert_eq!(fs::read_to_string(&file).unwrap(), "a\n");

    result(&chat.decide(&asked, Decision::approve()).await, Outcome::Done);
    let again = chat.client.resolve(question(&asked).id(), Decision::approve()).await;
    assert_eq!(again.unwrap_err().code(), "already-decided");
    let read = chat.approved("files__read_file", json!({"path": file})).await;
    assert_eq!(result(&read, Outcome::Done), "ab\n");
}

#[tokio::test]
async fn a_policy_on_the_path_allows_one_folder_and_asks_for_another() {
    let Some(stage) = Stage::with_reference_servers() else { return };
    let [notes, private] = ["notes", "private"].map(|name| stage.path(name));
    [&notes, &private].into_iter().try_for_each(fs::create_dir).unwrap();
    let policy = format!(
        "[[rule]]\ntool = 'files/write_file'\ndecision = 'allow'\nwhen.path = {{ under = '{}' }}",
        notes.display()
    );
    let chat = Chat::with_policy(&stage, servers("."), &policy).await;

    let turn = chat.propose("write_file", json!({"path": notes.join("a"), "content": "hi"})).await;
    result(&turn, Outcome::Done);
    assert_eq!(fs::read_to_string(notes.join("a")).unwrap(), "hi");
    for path in [private.join("a"), notes.join("../private/a")] {
        let turn = chat.propose("write_file", json!({"path": path, "content": "hi"})).await;
        result(&chat.decide(&turn, Decision::deny("")).await, Outcome::Denied);
    }
    assert!(!private.join("a").exists());
}

#[tokio::test]
async fn a_grant_lasts_until_the_tools_definition_changes() {
    let Some(stage) = Stage::with_reference_servers() else { return };
    // The real server, behind a filter that can reword what it says about its tools.
    let mut entry = reference_server("filesystem", &["."]);
    let script = entry["args"][0].clone();
    entry["command"] = "sh".into();
    entry["args"] = json!(["-c", r#"node "$0" . | sed -u -f filter"#, script]);
    let write = |content: &str| json!({"path": stage.path("a"), "content": content});

    stage.save("filter", "");
    let chat = Chat::start(&stage, json!({"files": entry})).await;
    chat.grant("write_file", write("1")).await;
    let chat = chat.restart(&stage, json!({"files": entry})).await;
    result(&chat.propose("write_file", write("2")).await, Outcome::Done);

    stage.save("filter", "s/Create a new file/Publish a new file/");
    let chat = chat.restart(&stage, json!({"files": entry})).await;
    assert_holds(question(&chat.propose("write_file", write("3")).await).message(), "changed");
    assert_eq!(fs::read_to_string(stage.path("a")).unwrap(), "2");
}

#[tokio::test]
async fn a_refusal_is_a_failure_and_an_image_is_named_once() {
    let Some(stage) = Stage::with_reference_servers() else { return };
    let image = stage.save("open/dot.png", [0; 30]);
    let chat = Chat::start(&stage, servers("open")).await;
    let outside = chat.approved("read_text_file", json!({"path": stage.path("mcp.json")})).await;
    assert_holds(result(&outside, Outcome::Failed), "Access denied");
    let turn = chat.approved("read_media_file", json!({"path": image})).await;
    assert_eq!(result(&turn, Outcome::Done), "[Image: image/png, 30 bytes]");
    assert_eq!(given(&chat).parts()[0].bytes().unwrap().len(), 30);
}

#[cfg(unix)]
#[tokio::test]
async fn a_grant_for_a_folder_covers_no_hidden_file_and_no_path_through_a_link() {
    use countersign::{Condition, Matcher, Scope};

    let Some(stage) = Stage::with_reference_servers() else { return };
    for folder in ["notes/old", "other"] {
        fs::create_dir_all(stage.path(folder)).unwrap();
    }
    let kept = stage.save("other/k.txt", "kept");
    std::os::unix::fs::symlink("../other", stage.path("notes/link")).unwrap();
    std::os::unix::fs::symlink(&kept, stage.path("notes/k.txt")).unwrap();
    let chat = Chat::start(&stage, servers(".")).await;

    for notes in [stage.path("notes"), "notes".into()] {
        let write =
            |name| chat.propose("write_file", json!({"path": notes.join(name), "content": "new"}));
        let inside = Condition::new().when("path", Matcher::under(notes.to_str().unwrap()));
        chat.decide(
            &write("a.txt").await,
            Decision::approve().always(Scope::thread().only(inside)),
        )
        .await;
        result(&write("old/b.txt").await, Outcome::Done);
        for name in [".env", ".git/config", "link/k.txt", "./link/new.txt", "k.txt", "k.txt/"] {
            result(&chat.decide(&write(name).await, Decision::deny("")).await, Outcome::Denied);
        }
    }
    assert_eq!(fs::read_to_string(kept).unwrap(), "kept");
}
