//! A grant with a condition covers what its card said, and nothing that only looks like it.

use countersign::*;
use serde_json::{Value, json};

use super::{grants, propose, runs_unasked};
use crate::harness::*;

fn under(folder: &str) -> Condition {
    Condition::new().when("path", Matcher::under(folder))
}

fn always(condition: Condition) -> Decision {
    Decision::approve().always(Scope::everywhere().only(condition))
}

/// Grants the card's suggestion for the first call, and checks which others then run unasked.
async fn assert_reach(first: Value, covered: &[Value], uncovered: &[Value]) {
    let h = Harness::default();
    let chat = h.chat();
    let turn = propose(&h, &chat, ("pay", &first.to_string())).await;
    decide(&chat, &turn, 0, always(asked(&turn).card().suggestion.unwrap().condition)).await;
    for (calls, expected) in [(covered, true), (uncovered, false)] {
        for call in calls {
            assert_eq!(
                runs_unasked(&h, &chat, ("pay", &call.to_string())).await,
                expected,
                "{call}"
            );
        }
    }
}

async fn suggested(tool: impl Fn(&Harness) -> Tool, arguments: Value) -> Option<String> {
    let h = Harness::default();
    let tool = tool(&h).needs_approval();
    let name = tool.definition().name.clone();
    let turn = propose(&h, &h.chat_with([tool]), (&name, &arguments.to_string())).await;
    asked(&turn).card().suggestion.map(|it| it.text.to_string())
}

#[tokio::test(start_paused = true)]
async fn a_folder_covers_only_paths_that_plainly_lie_in_it() {
    let write = |path: &str| json!({"path": path, "content": "other"});
    let covered = ["notes/b.txt", "notes/deep/é (1).txt", "./notes//b"].map(write);
    let uncovered = [
        "notes/../x",
        "notes/a/../../x",
        "notes/.. /x",
        r"notes\..\x",
        r"notes/..\x",
        "notes-old/a",
        "Notes/a",
        "a",
        "",
        "/notes/a",
        "~/notes/a",
        "C:/notes/a",
        "x/notes/a",
        "notes/%2e%2e/x",
        "notes/$HOME",
        "notes/a;rm x",
        "notes/{..,a}/x",
        "notes/.*/x",
        "notes/a\n/etc/passwd",
        "notes/a\0",
        #[cfg(unix)]
        r"notes/a\b",
    ];
    let mut uncovered = uncovered.map(write).to_vec();
    uncovered.extend([
        json!({"content": "x"}),
        json!({"path": null}),
        json!({"path": {"notes": "a"}}),
        json!({"path": "notes/a", "destination": "/etc/passwd"}),
        json!({"path": "notes/a", "cwd": "/"}),
    ]);
    assert_reach(json!({"path": "notes/a.txt", "content": "x"}), &covered, &uncovered).await;
}

#[tokio::test(start_paused = true)]
async fn every_path_of_a_move_or_a_list_must_lie_in_its_folder() {
    let moving = |from, to| json!({"source": from, "destination": to});
    let uncovered =
        [moving("notes/b", "b"), moving("secret/b", "old/b"), json!({"source": "notes/b"})];
    assert_reach(moving("notes/a", "old/a"), &[moving("notes/b", "old/b")], &uncovered).await;

    let uncovered =
        [json!(["notes/a", "key"]), json!([]), json!([["notes/a"]]), json!(["notes/a", 1])];
    let paths = |paths| json!({"paths": paths});
    let first = paths(json!(["notes/a/1", "notes/b/2"]));
    assert_reach(first, &[paths(json!(["notes/c"]))], &uncovered.map(paths)).await;
}

#[tokio::test(start_paused = true)]
async fn the_start_of_a_command_covers_one_plain_command_in_the_same_place() {
    let run = |command: &str| json!({"command": command, "cwd": "app"});
    let covered = [
        "git status",
        "git status -s --untracked-files=no src/a.rs",
        "git status 'a b' HEAD~1 a..b",
    ];
    let uncovered = [
        "git status; rm -rf ~",
        "git status ; x",
        "git status && x",
        "git status & x",
        "git status | sh",
        "git status $(x)",
        "git status `x`",
        "git status $HOME",
        "git status %PATH%",
        "git status \nx",
        "git status\nx",
        "git status \rx",
        "git status > a",
        "git status < a",
        "git status <(x)",
        "git statusx",
        "git status-x",
        "git status\tx",
        "git",
        "Git status",
        " git status",
        "sudo git status",
        "A=1 git status",
        "git status ../x",
        "git status .''./x",
        "git status -C..",
        "git status /etc",
        "git status ''/etc",
        "git status --output=/etc/x",
        "git status -o/etc/x",
        "git status ~/x",
        "git status C:x",
        "git status *",
        "git status {a,b}",
        "git status !!",
        "git status \\",
        "git status \u{2028}x",
        "git status =sh",
        "git status --output=a",
        "git status --out''put a",
        "git status -exec x",
    ];
    let mut uncovered = uncovered.map(run).to_vec();
    uncovered.extend([
        json!({"command": "git status", "cwd": "/"}),
        json!({"command": "git status"}),
        json!({"command": "git status", "cwd": "app", "env": {"GIT_DIR": "x"}}),
        json!({"command": "git status", "cwd": "app", "content": "x"}),
        json!({"command": ["git status"], "cwd": "app"}),
    ]);
    assert_reach(run("git status --short"), &covered.map(run), &uncovered).await;
}

#[tokio::test(start_paused = true)]
async fn a_card_suggests_a_condition_only_where_one_is_sound() {
    let pay = |h: &Harness| h.tool("pay").target("node (in /home/al/site)");
    for (arguments, text) in [
        (json!({"path": "notes/a", "content": "x"}), r#"path is under "notes", with any content"#),
        (json!({"file_path": "./a/b/c", "mode": 1}), r#"file_path is under "a/b" and mode is 1"#),
        (json!({"path": "/home/al/site/docs/a"}), r#"path is under "/home/al/site/docs""#),
        (json!({"directory": "notes"}), r#"directory is under "notes""#),
        (
            json!({"path": "a/b", "x\u{1b}": "\u{202e}"}),
            r#"path is under "a" and "x\u001b" is "\u202e""#,
        ),
        (
            json!({"cmd": "ls -l", "timeout": 5}),
            r#"cmd is "ls" and any plain words, with any timeout"#,
        ),
    ] {
        assert_eq!(suggested(pay, arguments).await.as_deref(), Some(text));
    }
    let paths = [
        "a",
        "./a",
        "/a",
        "/",
        "",
        "../a/b",
        "a/../b/c",
        "~/a/b",
        ".git/config",
        "/etc/passwd",
        "/home/al/a",
        "/home/al/site/a",
        "/home/al/site/.git/a",
        "a\u{202e}/b",
    ];
    let commands = [
        "bash -c ls",
        "sudo ls",
        "python a.py",
        "env ls",
        "rm build",
        "git",
        "git -c a=b status",
        "git push",
        "npm exec x",
        "git status && x",
        "./ls",
        "A=1 ls",
        "",
    ];
    let others = [
        json!({"n": 5}),
        json!({"source": "notes/a", "destination": "a"}),
        json!({"paths": ["notes/a", "other/a"]}),
        json!({"command": "rm -r .", "path": "notes/a"}),
        json!({"path": "notes/a", "memo": "x".repeat(500)}),
    ];
    let paths = paths.map(|path| json!({"path": path}));
    for arguments in
        paths.into_iter().chain(commands.map(|it| json!({"command": it}))).chain(others)
    {
        assert_eq!(suggested(pay, arguments.clone()).await, None, "{arguments}");
    }
    let listed = suggested(|h| h.tool("list_files"), json!({"path": "notes"})).await;
    assert_eq!(listed.unwrap(), r#"path is under "notes""#);
}

#[tokio::test(start_paused = true)]
async fn nothing_is_suggested_where_a_rule_asks_or_for_an_edit_that_it_would_not_cover() {
    let (h, call) = (Harness::default(), ("pay", r#"{"path":"notes/a"}"#));
    let card = asked(&propose(&h, &h.chat(), call).await).card();
    assert!(card.clone().edited(&json!({"path": "notes/b"}), None).suggestion.is_some());
    assert_eq!(card.edited(&json!({"path": "b"}), None).suggestion, None);
    assert_eq!(
        asked(&propose(&h, &super::ruled(&h, Rule::ask("pay")), call).await).suggestion(),
        None
    );
}

#[tokio::test(start_paused = true)]
async fn a_condition_that_does_not_cover_its_own_call_is_refused() {
    let h = Harness::default();
    let chat = h.chat();
    let turn = propose(&h, &chat, ("pay", r#"{"path":"notes/a"}"#)).await;
    let written = |json| always(serde_json::from_value(json).unwrap());
    for (decision, why) in [
        (always(under("other")), r#"but path is not under "other""#),
        (always(under("notes/..")), "cannot hold \"..\""),
        (always(under("notes").when("to", Matcher::equals(1))), "but to is missing"),
        (written(json!({"path": {"undr": "notes"}})), "unknown key `undr`"),
        (written(json!({"path": {}})), "write a table"),
        (written(json!({"path": {"command": ""}})), "the first words of one command"),
        (
            Decision::edit(json!({"path": "b"})).always(Scope::thread().only(under("notes"))),
            "is not under",
        ),
        (
            Decision::approve().always(Scope::thread().only(under("notes")).exact_arguments()),
            "not both",
        ),
    ] {
        assert_holds(
            &chat.resolve(asked(&turn).id(), decision).await.unwrap_err().to_string(),
            why,
        );
    }
    assert_eq!((grants(&h).await, chat.settled().await.unwrap()), (vec![], turn));
}

#[tokio::test(start_paused = true)]
async fn no_condition_covers_a_sensitive_call() {
    let h = Harness::default();
    let is_secret = |it: Value| it["path"] == "notes/key";
    let chat = h.chat_with([h.tool("pay").needs_approval().sensitive_if(is_secret)]);
    let turn = propose(&h, &chat, ("pay", r#"{"path":"notes/a"}"#)).await;
    decide(&chat, &turn, 0, always(under("notes"))).await;
    let turn = propose(&h, &chat, ("pay", r#"{"path":"notes/key"}"#)).await;
    assert_eq!(asked(&turn).suggestion(), None);
    let refusal = chat.resolve(asked(&turn).id(), always(under("notes"))).await.unwrap_err();
    assert_holds(&refusal.to_string(), "no condition covers a sensitive call");
}

async fn granted_for_notes(h: &Harness) -> Grant {
    let chat = h.chat();
    let turn = propose(h, &chat, ("pay", r#"{"path":"notes/a","content":"x","n":1}"#)).await;
    decide(&chat, &turn, 0, always(under("notes"))).await;
    grants(h).await.remove(0)
}

#[tokio::test(start_paused = true)]
async fn a_grant_its_listing_the_audit_and_the_outlook_show_the_whole_condition() {
    let h = Harness::default();
    let grant = granted_for_notes(&h).await;
    let (id, words) = (grant.id(), r#"path is under "notes" and n is 1, with any content"#);
    let condition = json!({"path": {"under": "notes"}, "n": {"equals": 1}, "content": "any"});
    assert_eq!(grant.to_string(), format!("grant {id} allows pay in every thread when {words}"));
    let info = GrantInfo::from(&grant);
    assert_eq!((json!(info.condition), info.arguments), (condition.clone(), None));
    assert_eq!(info.condition_text.unwrap().as_str(), words);

    assert!(runs_unasked(&h, &h.chat(), ("pay", r#"{"path":"notes/b","n":1}"#)).await);
    let audit = json!(h.stored().await.audit());
    assert_eq!(audit[0]["decisions"][1]["condition"], condition);
    assert_eq!(
        audit[1]["decisions"][0]["by"],
        json!({"kind": "grant", "id": id, "condition": condition})
    );

    let (judgement, unless) =
        Policy::default().outlook(&h.tools()[0], std::slice::from_ref(&grant));
    assert_eq!(judgement.permission, Permission::Ask);
    assert_eq!(unless, [format!("grant {id} allows it when {words}")]);
}

#[tokio::test(start_paused = true)]
async fn a_reader_that_drops_or_misreads_the_condition_allows_nothing() {
    let spoilers: [fn(&mut Value); 2] = [
        |grant| drop(grant.as_object_mut().unwrap().remove("condition")),
        |grant| grant["condition"]["path"]["newer"] = json!(true),
    ];
    for spoil in spoilers {
        let (old, new) = (Harness::default(), Harness::default());
        granted_for_notes(&old).await;
        let mut stored = json!(old.journal.read(&Grant::THREAD.into(), 0).await.unwrap());
        // The released reader takes only format 1.
        assert_eq!(stored[0]["v"], 2);
        spoil(&mut stored[0]["entry"]["granted"]);
        new.journal
            .append(&Grant::THREAD.into(), 0, serde_json::from_value(stored).unwrap())
            .await
            .unwrap();
        assert!(
            !runs_unasked(&new, &new.chat(), ("pay", r#"{"path":"notes/a","content":"x","n":1}"#))
                .await
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_grant_with_a_condition_is_erased_with_the_thread_that_it_was_given_in() {
    let h = Harness::default();
    granted_for_notes(&h).await;
    let record = h.journal.read(&Grant::THREAD.into(), 0).await.unwrap().remove(0);
    let goes =
        |was_given_there| record.revocation_with(&"t".into(), |_| was_given_there, h.clock.now());
    assert_eq!([true, false].map(|it| goes(it).is_some()), [true, false]);
}

#[test]
fn a_rule_can_allow_a_command_by_its_start_but_not_deny_one() {
    let rule = |decision| {
        format!(
            "[[rule]]\ntool = 'sh'\ndecision = '{decision}'\nwhen.line = {{ command = 'git log' }}"
        )
    };
    let (policy, tool) = (
        Policy::from_toml(&rule("allow")).unwrap(),
        Harness::default().tool("sh").needs_approval(),
    );
    let judged = |line| {
        policy.explain(&tool, &json!({"line": line}).to_string(), &[]).unwrap().judgement.permission
    };
    assert_eq!(["git log -3", "git log; x"].map(judged), [Permission::Allow, Permission::Ask]);
    assert_holds(&Policy::from_toml(&rule("deny")).unwrap_err().to_string(), "use `glob`");
}
