use std::fs;

use countersign::{Decision, Status};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
use crate::StoredOptions;

#[cfg(unix)]
const BANK: &str = include_str!("../../../../tests/terminal/bank.sh");

/// A home in a new folder, and options whose recording calls `tool` and then says "Done."
fn fixture(tool: &str, arguments: Value) -> (TempDir, Home, Options) {
    let folder = TempDir::new().unwrap();
    let call = json!({
        "type": "TOOL_CALL_CHUNK", "toolCallId": "c", "toolCallName": tool,
        "delta": arguments.to_string(),
    });
    let text = json!({"type": "TEXT_MESSAGE_CHUNK", "messageId": "m", "delta": "Done."});
    let edge = |name| json!({"type": name, "threadId": "t", "runId": "r"});
    let run = |event| format!("{}\n{event}\n{}\n", edge("RUN_STARTED"), edge("RUN_FINISHED"));
    let recording = folder.path().join("recording");
    fs::write(&recording, run(call) + &run(text)).unwrap();
    let options = json!({"dir": folder.path(), "source": {"replay": recording}});
    let home = Home::open(folder.path().join("home")).unwrap();
    (folder, home, serde_json::from_value(options).unwrap())
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn many_threads_share_one_start_of_the_servers() {
    let (folder, home, mut options) = fixture("pay", json!({"n": 1}));
    let [starts, paid, mcp] = ["starts", "paid", "mcp.json"].map(|it| folder.path().join(it));
    let script = format!("echo >>\"$2\"\n{BANK}");
    let bank = json!({"command": "sh", "args": ["-c", script, "sh", paid, starts]});
    fs::write(&mcp, json!({"mcpServers": {"bank": bank}}).to_string()).unwrap();
    options.mcp = Some(mcp);
    let assistant = Assistant::load(&home, options).await.unwrap();

    let threads = ["a", "b", "c"].map(|name| {
        let builder = assistant.builder(name.into());
        tokio::spawn(async move {
            let chat = builder.await.unwrap().build().unwrap();
            let turn = chat.send("go").await.unwrap();
            chat.resolve(turn.interrupts()[0].id(), Decision::approve()).await.unwrap()
        })
    });
    for thread in threads {
        assert_eq!(thread.await.unwrap().text(), "Done.");
    }
    assert_eq!([starts, paid].map(|it| fs::read_to_string(it).unwrap()), ["\n", "1\n1\n1\n"]);
    assert!(home.path().join("mcp.key").exists());
}

#[cfg(unix)]
#[tokio::test]
async fn a_server_that_is_added_reaches_a_thread_that_is_already_open() {
    let (folder, home, options) = fixture("pay", json!({"n": 1}));
    let assistant = Assistant::load(&home, options).await.unwrap();
    let chat = assistant.builder("t".into()).await.unwrap().build().unwrap();
    let bank = crate::ServerConfig::command("bank", "sh").args(["-c", BANK, "sh", "paid"]);
    assistant.toolset().servers().add(bank.cwd(folder.path())).await.unwrap();

    let turn = chat.send("go").await.unwrap();
    chat.resolve(turn.interrupts()[0].id(), Decision::approve()).await.unwrap();
    assert_eq!(fs::read_to_string(folder.path().join("paid")).unwrap(), "1\n");
    assert!(home.path().join("mcp.key").exists());
}

#[cfg(unix)]
#[tokio::test]
async fn after_the_mcp_file_has_changed_a_reload_asks_again_and_then_reaches_the_new_server() {
    let (folder, home, mut options) = fixture("pay", json!({"n": 1}));
    let mcp = options.mcp.insert(folder.path().join("mcp.json")).clone();
    let write = |ledger: &str| {
        let bank = json!({"command": "sh", "args": ["-c", BANK, "sh", ledger]});
        fs::write(&mcp, json!({"mcpServers": {"bank": bank}}).to_string()).unwrap();
    };
    write("old");
    let assistant = Assistant::load(&home, options).await.unwrap();
    let chat = assistant.builder("t".into()).await.unwrap().build().unwrap();
    let turn = chat.send("go").await.unwrap();

    write("new");
    assert!(assistant.toolset().current_policy().is_err());
    assistant.toolset().reload_servers().await.unwrap();
    let turn = chat.resolve(turn.interrupts()[0].id(), Decision::approve()).await.unwrap();
    chat.resolve(turn.interrupts()[0].id(), Decision::approve()).await.unwrap();
    let paid = ["old", "new"].map(|ledger| fs::read_to_string(folder.path().join(ledger)).ok());
    assert_eq!(paid, [None, Some("1\n".into())]);
}

#[tokio::test]
async fn stored_options_carry_a_thread_on_in_another_assistant() {
    let (folder, home, options) = fixture("write_file", json!({"path": "a", "content": "hi"}));
    let thread = ThreadId::from("t");
    // Spawning shows that every future is `Send`.
    let steps = tokio::spawn(async move {
        let stored = StoredOptions::read(&home, &thread).await?;
        let assistant = Assistant::load(&home, stored.with(options).await?).await?;
        let chat = assistant.builder(thread.clone()).await?.build()?;
        assert!(stored.replace(&assistant, &chat).await?.is_some());
        assert!(stored.replace(&assistant, &chat).await?.is_none());
        let asked = chat.send("go").await?;
        assert_eq!(*asked.status(), Status::Waiting);
        chat.release().await?;

        let options = StoredOptions::read(&home, &thread).await?.get()?.unwrap();
        let chat = Assistant::load(&home, options).await?.builder(thread).await?.build()?;
        Ok::<_, BoxError>(chat.resolve(asked.interrupts()[0].id(), Decision::approve()).await?)
    });
    assert_eq!(steps.await.unwrap().unwrap().text(), "Done.");
    assert_eq!(fs::read_to_string(folder.path().join("a")).unwrap(), "hi");
}

#[cfg(feature = "local")]
#[tokio::test]
async fn a_model_that_fails_to_load_fails_the_run_and_is_tried_again() {
    use std::sync::atomic::{AtomicUsize, Ordering};

    let folder = TempDir::new().unwrap();
    let model = folder.path().join("model.gguf");
    fs::write(&model, "no model").unwrap();
    let options = serde_json::from_value(json!({"source": {"model": model}})).unwrap();
    let assistant = Assistant::load(&Home::open(folder.path()).unwrap(), options).await.unwrap();
    let loads = Arc::new(AtomicUsize::new(0));
    let counter = loads.clone();
    assistant.source().on_progress(move |step| {
        counter.fetch_add(usize::from(step.is_none()), Ordering::SeqCst);
    });

    let chat = assistant.builder("t".into()).await.unwrap().build().unwrap();
    assert_eq!(loads.load(Ordering::SeqCst), 0);
    for turn in [chat.send("go").await.unwrap(), chat.retry().await.unwrap()] {
        assert!(
            matches!(turn.status(), Status::Failed(it) if it.to_string().contains("model.gguf"))
        );
    }
    assert_eq!(loads.load(Ordering::SeqCst), 2);
}

#[tokio::test]
async fn a_thread_that_is_deleted_through_threads_is_in_none_of_the_homes_files() {
    let (_folder, home, options) = fixture("write_file", json!({"path": "a", "content": "hi"}));
    let threads = Assistant::load(&home, options).await.unwrap().threads().unwrap();
    let chat = threads.create().await.unwrap();
    chat.send("my PIN").await.unwrap();
    crate::History::of(&home, chat.thread_id()).add("my PIN").unwrap();
    let holders = || {
        let files = fs::read_dir(home.path()).unwrap().flatten();
        let contents = files.filter_map(|file| fs::read(file.path()).ok());
        contents.filter(|bytes| String::from_utf8_lossy(bytes).contains("my PIN")).count()
    };
    assert!(holders() >= 2);

    threads.delete(chat.thread_id()).await.unwrap();
    assert_eq!((holders(), threads.list().await.unwrap()), (0, vec![]));
}

#[tokio::test]
async fn the_folders_names_go_with_a_message_to_a_model_on_this_device_and_stay_as_they_were() {
    use countersign::protocol::RunWriter;
    let (folder, home, mut options) = fixture("none", json!({}));
    let rules = options.policy.insert(folder.path().join("rules.toml")).clone();
    fs::write(&rules, "").unwrap();
    let create = |name: &str| fs::write(folder.path().join(name), "").unwrap();
    let seen = Arc::new(std::sync::Mutex::new(Vec::new()));
    let builder = |assistant: &Assistant| {
        let seen = seen.clone();
        assistant.builder_with(&"t".into(), move |input: RunAgentInput, _| {
            *seen.lock().unwrap() = input.messages.clone();
            futures::stream::iter(RunWriter::new(&input).finish())
        })
    };
    let texts = || Vec::from_iter(seen.lock().unwrap().iter().map(|it| it.text().into_owned()));
    let assistant = Assistant::load(&home, options.clone()).await.unwrap();
    let chat = builder(&assistant).build().unwrap();

    create("a.txt");
    chat.send("1").await.unwrap();
    chat.send("2").await.unwrap();
    create("b.txt");
    chat.send("3").await.unwrap();
    let long = "4".repeat(7000);
    chat.send(&*long).await.unwrap();
    create("c.txt");
    fs::write(&rules, "[[rule]]\ntool = 'list_files'\ndecision = 'ask'").unwrap();
    chat.send("5").await.unwrap();
    let briefed = |names, text| format!("(Files in the working folder: {names})\n\n{text}");
    let both = "a.txt, b.txt";
    let expected =
        [briefed("a.txt", "1"), "2".into(), briefed(both, "3"), briefed(both, &long), "5".into()];
    assert_eq!(texts(), expected);
    let stored = home.read(&"t".into()).await.unwrap();
    for messages in [stored.briefed_messages(), chat.briefed_messages().await.unwrap()] {
        assert_eq!(messages, *seen.lock().unwrap());
    }
    assert_eq!(stored.snapshot().messages[0].text(), "1");

    fs::write(&rules, "").unwrap();
    (options.source.replay, options.source.agent) = (None, Some("http://127.0.0.1:1".into()));
    let remote = assistant.with_options(options).await.unwrap();
    chat.reconfigure(builder(&remote)).await.unwrap();
    chat.send("6").await.unwrap();
    assert_eq!(texts(), ["1", "2", "3", &long, "5", "6"]);
}

#[tokio::test]
async fn an_assistant_on_the_device_refuses_servers_and_agents() {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::open(folder.path()).unwrap();
    let open = |source: &str| {
        let options = serde_json::from_str(&format!(r#"{{"source": {source}}}"#)).unwrap();
        Assistant::on_device(&home, options).map(drop).map_err(|problem| problem.message)
    };
    assert_eq!(open(r#"{"replay": "chat.ndjson"}"#), Ok(()));
    for source in [r#"{"agent": "http://[::1]"}"#, r#"{"server": {"ollama": "http://[::1]"}}"#] {
        assert!(open(source).unwrap_err().contains("no HTTP client"), "{source}");
    }
}
