//! The tools behind a client's gate, under rules that name only the four oldest.

use countersign::protocol::{RunAgentInput, RunWriter};
use countersign::{ChatClient, Decision, Matcher, Permission, Rule};

use super::*;

const REMOTE: Option<&str> = Some("https://agent.example");

fn files() -> (TempDir, Arc<Folder>) {
    let (outer, folder) = folder();
    for path in ["shopping.txt", "private/diary.txt", ".shopping.txt"] {
        folder.write(path, "fig\n", None).unwrap();
    }
    (outer, Arc::new(folder))
}

fn private(rule: Rule) -> Policy {
    Policy::new([Rule::allow("*"), rule.when("path", Matcher::under("private"))]).unwrap()
}

fn judge(policy: &Policy, name: &str, arguments: &Value) -> Permission {
    let (_outer, folder) = files();
    let tools = tools(&folder, None);
    let tool = tools.iter().find(|tool| tool.definition().name == name).unwrap();
    policy.explain(tool, &arguments.to_string(), &[]).unwrap().judgement.permission
}

/// Whether the call asks, and what the model is told once it has been approved.
async fn call(
    destination: Option<&str>,
    policy: Policy,
    name: &'static str,
    arguments: Value,
) -> (bool, String) {
    let (_outer, folder) = files();
    let agent = move |input: RunAgentInput, _| {
        let mut run = RunWriter::new(&input);
        if input.messages.len() == 1 {
            run.call("c", name, &arguments).unwrap();
        }
        futures::stream::iter(run.finish())
    };
    let chat = ChatClient::builder(agent).tools(tools(&folder, destination)).policy(policy);
    let chat = chat.build().unwrap();
    let mut turn = chat.send("go").await.unwrap();
    let question = turn.interrupts().first().map(|question| question.id().clone());
    if let Some(id) = &question {
        turn = chat.resolve(id, Decision::approve()).await.unwrap();
    }
    (question.is_some(), turn.calls()[0].result.clone().unwrap())
}

#[test]
fn a_rule_for_an_older_tool_holds_for_each_tool_that_does_its_work() {
    type Arguments = fn(&str) -> Value;
    let cases: [(_, Arguments, &[_]); 7] = [
        ("append_to_file", |path| json!({"path": path, "text": "x"}), &[WRITE_FILE]),
        (
            "replace_in_file",
            |path| json!({"path": path, "old_text": "fig", "new_text": "x"}),
            &[READ_FILE, WRITE_FILE],
        ),
        (
            "move_file",
            |path| json!({"source": path, "destination": "open.txt"}),
            &[READ_FILE, WRITE_FILE, DELETE_FILE],
        ),
        ("move_file", |path| json!({"source": "a", "destination": path}), &[WRITE_FILE]),
        ("copy_file", |path| json!({"source": path, "destination": "open.txt"}), &[READ_FILE]),
        ("copy_file", |path| json!({"source": "a", "destination": path}), &[WRITE_FILE]),
        ("search_files", |path| json!({"text": "x", "path": path}), &[LIST_FILES]),
    ];
    for (name, arguments, older) in cases {
        let (inside, outside) = (arguments("private/diary.txt"), arguments("shopping.txt"));
        for &tool in older.iter().chain(&["*"]) {
            assert_eq!(judge(&private(Rule::deny(tool)), name, &inside), Permission::Deny);
            assert_eq!(judge(&private(Rule::ask(tool)), name, &inside), Permission::Ask);
            assert_eq!(judge(&private(Rule::deny(tool)), name, &outside), Permission::Allow);
        }
    }
}

#[test]
fn a_move_into_a_folder_is_judged_by_the_path_that_it_gives() {
    let rule = Rule::deny(WRITE_FILE).when("path", Matcher::equals("private/shopping.txt"));
    let moving = json!({"source": "shopping.txt", "destination": "private"});
    assert_eq!(judge(&Policy::new([rule]).unwrap(), "move_file", &moving), Permission::Deny);
}

#[test]
fn a_rule_on_the_destination_holds_when_a_call_names_only_the_folder() {
    for tool in ["move_file", "copy_file"] {
        for (rule, permission) in
            [(Rule::deny(tool), Permission::Deny), (Rule::ask(tool), Permission::Ask)]
        {
            let rule = rule.when("destination", Matcher::glob("*.txt"));
            let policy = Policy::new([Rule::allow("*"), rule]).unwrap();
            let to = |path| {
                judge(&policy, tool, &json!({"source": "shopping.txt", "destination": path}))
            };
            assert_eq!(["private", "private/", "new/"].map(to), [permission; 3]);
            assert_eq!(to("private/shopping.md"), Permission::Allow);
        }
        let rule = Rule::deny(tool).when("destination", Matcher::equals("private"));
        let policy = Policy::new([Rule::allow("*"), rule]).unwrap();
        let into_the_folder = json!({"source": "shopping.txt", "destination": "private"});
        assert_eq!(judge(&policy, tool, &into_the_folder), Permission::Deny);
    }
}

#[test]
fn a_rule_on_the_path_of_a_move_or_a_copy_judges_both_of_its_paths() {
    for tool in ["move_file", "copy_file"] {
        let policy = private(Rule::deny(tool));
        let of = |from, to| judge(&policy, tool, &json!({"source": from, "destination": to}));
        assert_eq!(of("private/diary.txt", "open.txt"), Permission::Deny);
        assert_eq!(of("shopping.txt", "private"), Permission::Deny);
        assert_eq!(of("shopping.txt", "open.txt"), Permission::Allow);
    }
}

#[tokio::test]
async fn a_replacement_that_a_rule_denies_is_told_so_and_not_that_its_text_is_wrong() {
    for tool in [REPLACE_IN_FILE, WRITE_FILE] {
        let arguments = json!({"path": "private/diary.txt", "old_text": "x", "new_text": ""});
        let (asks, told) = call(None, private(Rule::deny(tool)), REPLACE_IN_FILE, arguments).await;
        assert!(!asks && told.contains("A rule declined") && !told.contains("fig"), "{told}");
    }
}

#[test]
fn an_allow_rule_for_an_older_tool_allows_no_other_and_one_on_content_asks() {
    let adding = json!({"path": "shopping.txt", "text": "pass"});
    let allow = Policy::new([Rule::allow(WRITE_FILE)]).unwrap();
    assert_eq!(judge(&allow, "append_to_file", &adding), Permission::Ask);
    for (glob, permission) in [("*password*", Permission::Ask), ("*pass*", Permission::Deny)] {
        let deny = Rule::deny(WRITE_FILE).when("content", Matcher::glob(glob));
        let policy = Policy::new([Rule::allow("*"), deny]).unwrap();
        assert_eq!(judge(&policy, "append_to_file", &adding), permission);
    }
}

#[tokio::test]
async fn a_search_leaves_out_what_a_rule_protects_and_asks_for_a_remote_model() {
    let search = |to, policy| call(to, policy, "search_files", json!({"text": "fig"}));
    let open = "shopping.txt:1: fig";
    let all = format!("{open}\nprivate/diary.txt:1: fig");
    assert_eq!(search(None, Policy::default()).await, (false, all.clone()));
    assert_eq!(search(REMOTE, Policy::default()).await, (true, all));
    for rule in [Rule::deny(READ_FILE), Rule::ask(READ_FILE)] {
        let found = search(None, private(rule)).await.1;
        assert_eq!(found, format!("{open}\n(Files searched by name only: 1.)"));
    }
    for rule in [Rule::ask(LIST_FILES), Rule::deny(SEARCH_FILES)] {
        let partial = format!("{open}\n(Not every folder was searched.)");
        assert_eq!(search(None, private(rule)).await, (false, partial));
    }
}

#[tokio::test]
async fn a_mismatch_is_told_unasked_and_with_a_quote_only_if_the_file_could_be_read_unasked() {
    let replace = |to, policy, path: &str| {
        call(to, policy, "replace_in_file", json!({"path": path, "old_text": "x", "new_text": ""}))
    };
    let (asks, told) = replace(None, Policy::default(), "shopping.txt").await;
    assert!(!asks && told.contains("The file is:\nfig"), "{told}");
    for (to, policy, path) in [
        (REMOTE, Policy::default(), "shopping.txt"),
        (None, Policy::default(), ".shopping.txt"),
        (None, private(Rule::ask(READ_FILE)), "private/diary.txt"),
    ] {
        let (asks, told) = replace(to, policy, path).await;
        assert!(asks && told.contains("does not have old_text") && !told.contains("fig"), "{told}");
    }
}

#[tokio::test]
async fn near_names_go_only_to_a_model_that_could_list_them_unasked() {
    let read = |to, policy, path: &str| call(to, policy, READ_FILE, json!({ "path": path }));
    for (path, near) in [
        ("shoping.txt", "shopping.txt"),
        ("my_shopping_list", "shopping.txt"),
        ("Diary.md", "private/diary.txt"),
    ] {
        let told = read(None, Policy::default(), path).await.1;
        assert!(told.ends_with(&format!("does not exist. Similar names: {near}")), "{told}");
    }
    for (to, policy, path) in [
        (None, Policy::default(), "taxes.txt"),
        (REMOTE, Policy::default(), "shoping.txt"),
        (None, Policy::new([Rule::ask(LIST_FILES)]).unwrap(), "shoping.txt"),
        (None, private(Rule::deny(LIST_FILES)), "diary.txt"),
    ] {
        let told = read(to, policy, path).await.1;
        assert!(told.ends_with("does not exist"), "{told}");
    }
}

#[tokio::test]
async fn a_grant_for_any_move_does_not_cover_one_from_or_to_a_hidden_path() {
    let (_outer, folder) = files();
    let files = Files { folder, destination: None };
    for (source, destination) in [(".shopping.txt", "a"), ("shopping.txt", ".git/")] {
        let arguments = json!({"source": source, "destination": destination});
        let agent = move |input: RunAgentInput, _| {
            let mut run = RunWriter::new(&input);
            run.call("a", "move_file", &json!({"source": "x", "destination": "y"})).unwrap();
            run.call("b", "move_file", &arguments).unwrap();
            futures::stream::iter(run.finish())
        };
        let chat = ChatClient::builder(agent).tool(files.move_file()).build().unwrap();
        let turn = chat.send("go").await.unwrap();
        let always = Decision::approve().always(countersign::Scope::thread());
        let turn = chat.resolve(turn.interrupts()[0].id(), always).await.unwrap();
        assert!(turn.interrupts()[0].message().starts_with(HIDDEN));
    }
}
