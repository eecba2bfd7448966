//! Many threads on one journal.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use countersign::protocol::ThreadId;
use countersign::*;
use futures::{FutureExt, StreamExt};
use serde_json::json;

use crate::clock::let_pass;
use crate::counting::CountingJournal;
use crate::harness::*;
use crate::schemas::validator;

const PAY: (&str, &str) = ("pay", r#"{"n":5}"#);

/// One process. Its threads get the harness's agent and tools, and then `set`.
fn threads_with(
    h: &Harness,
    journal: impl Journal,
    set: impl Fn(ChatBuilder) -> Result<ChatBuilder, BoxError> + Send + Sync + 'static,
) -> Threads {
    let (agent, spawn) = (h.clone(), |driver| drop(tokio::spawn(driver)));
    let configure = move |_| std::future::ready(set(agent.builder().tools(agent.tools())));
    Threads::with_host(journal, configure, h.clock.clone(), spawn)
}

fn threads(h: &Harness, journal: &CountingJournal) -> Threads {
    threads_with(h, journal.clone(), Ok)
}

async fn say(threads: &Threads, text: &str) -> ThreadId {
    let chat = threads.create().await.unwrap();
    start(chat.send(text)).await;
    chat.thread_id().clone()
}

fn outline(list: &[ThreadInfo]) -> Vec<String> {
    list.iter().map(|it| format!("{}: {} {}", it.title, it.status.name(), it.cards.len())).collect()
}

async fn told(changes: &mut BoxStream<ThreadsUpdate>) -> Vec<String> {
    let_pass(1).await;
    let updates = std::iter::from_fn(|| changes.next().now_or_never().flatten());
    let line = |update| {
        validator("ThreadsUpdate").validate(&json!(update)).unwrap();
        match update {
            ThreadsUpdate::List(list) => format!("{:?}", outline(&list)),
            ThreadsUpdate::Changed(info) => outline(&[info]).remove(0),
            _ => "deleted".into(),
        }
    };
    updates.map(line).collect()
}

#[tokio::test(start_paused = true)]
async fn threads_are_listed_with_their_questions_and_none_is_read() {
    let (h, journal) = (Harness::default(), CountingJournal::default());
    let threads = threads(&h, &journal);
    let first = say(&threads, "  Hello\nthere ").await;
    h.proposes(&[PAY, PAY]).plays_then_hangs(vec![started()]).plays(vec![run_error("boom")]);
    for text in ["Pay", "Think", "Fail"] {
        say(&threads, text).await;
    }
    threads.create().await.unwrap();

    journal.take_counts();
    let list = threads.list().await.unwrap();
    let expected =
        [": idle 0", "Fail: failed 0", "Think: running 0", "Pay: waiting 2", "Hello there: idle 0"];
    assert_eq!(
        (outline(&list), journal.take_counts()),
        (expected.map(String::from).into(), (0, 0))
    );
    assert_eq!((&list[4].id, list[4].messages), (&first, 2));
    assert!(list[4].updated_at.starts_with("2030-01-01T00:00:00"), "{}", list[4].updated_at);
}

#[tokio::test(start_paused = true)]
async fn a_list_shows_what_a_crash_or_the_clock_has_done_and_a_damaged_thread_costs_no_other() {
    let (h, journal) = (Harness::default(), CountingJournal::default());
    let before = threads_with(&h, journal.clone(), |it| Ok(it.expiry(Duration::from_secs(60))));
    h.proposes(&[PAY]).plays_then_hangs(vec![started()]);
    for text in ["Pay", "Think"] {
        say(&before, text).await;
    }
    drop(before);
    let_pass(1).await;
    let stray = serde_json::from_value(json!({"v": 1, "at": 0, "entry": {"started": {"call": 0}}}));
    journal.append(&"bad".into(), 0, vec![stray.unwrap()]).await.unwrap();

    let mut changes = threads(&h, &journal).changes().await.unwrap();
    assert_eq!(
        told(&mut changes).await,
        [r#"[": failed 0", "Think: failed 0", "Pay: waiting 1"]"#]
    );
    let_pass(60).await;
    assert_eq!(told(&mut changes).await, ["Pay: failed 0"]);
    let list = threads(&h, &journal).list().await.unwrap();
    assert!(
        list[1..].iter().all(|it| it.updated_at.starts_with("2030-01-01T00:00:00")),
        "{list:?}"
    );
}

#[tokio::test(start_paused = true)]
async fn a_sidebar_follows_every_change_whoever_makes_it() {
    let (h, journal) = (Harness::default(), CountingJournal::default());
    let (here, elsewhere) = (threads(h.proposes(&[PAY]), &journal), threads(&h, &journal));
    let mut changes = here.changes().await.unwrap();
    assert_eq!(told(&mut changes).await, ["[]"]);

    let id = say(&elsewhere, "Pay").await;
    assert_eq!(told(&mut changes).await, ["Pay: waiting 1"]);
    assert_eq!(here.rename(&id, "Mine").await, Err(Error::InUse(id.clone())));
    assert_eq!(here.delete(&id).await, Err(Error::InUse(id.clone())));

    let card = here.list().await.unwrap().remove(0).cards.remove(0);
    let yes = Decision::approve().always(Scope::thread());
    here.open(&id).await.unwrap().submit(card.id, yes).await.unwrap();
    assert_eq!(told(&mut changes).await, ["Pay: idle 0"]);
    assert_eq!(h.ran(), json!([{"pay": {"n": 5}}]));

    elsewhere.close(&id).await;
    elsewhere.rename(&id, " Bills ").await.unwrap();
    assert_eq!(told(&mut changes).await, ["Bills: idle 0"]);
    here.rename(&id, "").await.unwrap();
    assert_eq!(told(&mut changes).await, ["Pay: idle 0"]);

    assert_eq!(here.grants().await.unwrap().len(), 1);
    here.delete(&id).await.unwrap();
    assert_eq!(told(&mut changes).await, ["deleted"]);
    assert_eq!(here.grants().await.unwrap(), []);
}

#[tokio::test(start_paused = true)]
async fn waiting_threads_read_nothing_until_a_decision_comes_for_one() {
    let (h, journal) = (Harness::default(), CountingJournal::default());
    let threads =
        threads_with(&h, journal.clone(), |it| Ok(it.expiry(Duration::from_secs(86_400))));
    for _ in 0..20 {
        h.proposes(&[PAY]);
        say(&threads, "Pay").await;
    }
    journal.take_counts();
    let_pass(3600).await;
    assert_eq!(journal.take_counts(), (0, 0));

    let ThreadInfo { id, cards, .. } = threads.list().await.unwrap().remove(7);
    let decline = async |decision| {
        StoredThread::decline(
            &journal.inner,
            (&id, &cards[0].id),
            &decision,
            Some("ada".into()),
            h.clock.now(),
        )
        .await
    };
    assert_eq!(decline(Decision::approve()).await.unwrap_err().code(), "invalid-decision");
    decline(Decision::deny("No")).await.unwrap();
    let_pass(1).await;
    assert!(journal.take_counts().0 < 10);
    assert_eq!(outline(&threads.list().await.unwrap())[..2], ["Pay: idle 0", "Pay: waiting 1"]);
    assert_eq!(json!(threads.audit(&id).await.unwrap())[0]["decisions"][1]["by"]["name"], "ada");
}

#[tokio::test(start_paused = true)]
async fn declining_without_a_client_withdraws_an_approval_and_its_grant() {
    let h = Harness::default();
    let chat = h.proposes(&[("wipe", "{}"), PAY]).chat();
    let turn = chat.send("Go").await.unwrap();
    decide(&chat, &turn, 1, Decision::approve().always(Scope::everywhere())).await;
    chat.release().await.unwrap();

    let place = (&"t".into(), turn.interrupts()[1].id());
    StoredThread::decline(&h.journal, place, &Decision::cancel(), None, h.clock.now())
        .await
        .unwrap();
    assert_eq!(Grant::list(&h.journal).await.unwrap(), []);
    decide(&chat, &turn, 0, Decision::approve()).await;
    assert_eq!(h.ran(), json!([{"wipe": {}}]));
}

#[tokio::test(start_paused = true)]
async fn a_thread_goes_on_with_no_handle_and_its_tool_knows_it() {
    let (h, journal) = (Harness::default(), CountingJournal::default());
    let slow = Tool::from_schema("slow", "", json!({}), |_, context| async move {
        tokio::time::sleep(Duration::from_secs(5)).await;
        Ok(context.thread_id)
    });
    let threads =
        threads_with(h.proposes(&[("slow", "{}")]), journal, move |it| Ok(it.tool(slow.clone())));
    let id = say(&threads, "Slow").await;
    say(&threads, "Quick").await;
    assert_eq!(outline(&threads.list().await.unwrap()), ["Quick: idle 0", "Slow: running 0"]);
    threads.close_all().await;
    assert_eq!(threads.audit(&id).await.unwrap()[0].result.as_deref(), Some(id.as_str()));
}

#[tokio::test(start_paused = true)]
async fn the_model_tools_policy_and_instructions_change_between_turns() {
    let (h, next, is_changed) =
        (Harness::default(), Harness::default(), Arc::new(Mutex::new(false)));
    let (changed, other) = (is_changed.clone(), next.clone());
    let threads = threads_with(h.proposes(&[PAY]), MemoryJournal::new(), move |same| {
        let policy = Policy::new([Rule::deny("wipe")])?;
        let tools = [other.tool("pay").target("new bank"), other.tool("wipe")];
        let new = other.builder().tools(tools).policy(policy).instructions("Be brief");
        Ok(if *changed.lock().unwrap() { new } else { same })
    });
    let chat = threads.create().await.unwrap();
    let mut subscription = chat.subscribe().await.unwrap();
    let turn = chat.send("Pay").await.unwrap();

    *is_changed.lock().unwrap() = true;
    threads.reconfigure(chat.thread_id()).await.unwrap();
    let turn = decide(&chat, &turn, 0, Decision::approve()).await;
    assert_eq!(asked(&turn).target(), Some("new bank"));
    next.proposes(&[("wipe", "{}")]);
    let turn = decide(&chat, &turn, 0, Decision::approve()).await;
    assert_eq!(outcomes(&turn), [Outcome::Done, Outcome::Denied]);
    assert_eq!((h.requests(), h.ran(), &*next.sent()[0]), (1, json!([]), "system: Be brief"));

    let truth = chat.snapshot().await.unwrap();
    threads.close(chat.thread_id()).await;
    while let Some(numbered) = subscription.updates.next().await {
        subscription.snapshot.apply(&numbered.update).unwrap();
    }
    assert_eq!((subscription.snapshot, chat.settled().await), (truth, Err(Error::NoDriver)));
}

#[tokio::test(start_paused = true)]
async fn new_settings_wait_for_the_run_that_is_under_way() {
    let h = Harness::default();
    let chat = h.plays_then_hangs(vec![started()]).chat();
    start(chat.send("Go")).await;
    let mut change = Box::pin(chat.reconfigure(h.builder().instructions("New")));
    start(&mut change).await;
    assert!((&mut change).now_or_never().is_none());
    chat.stop().await.unwrap();
    assert_eq!(change.await, Ok(()));
}

#[tokio::test(start_paused = true)]
async fn deleting_a_running_thread_ends_it_and_no_old_handle_brings_it_back() {
    let (h, journal) = (Harness::default(), CountingJournal::default());
    let threads = threads(h.proposes(&[("look", r#"{"hang":true}"#)]), &journal);
    let id = say(&threads, "Hang").await;
    let chat = threads.open(&id).await.unwrap();
    let (waiter, deleted) = futures::join!(chat.settled(), threads.delete(&id));
    assert_eq!((waiter, deleted), (Err(Error::Deleted(id.clone())), Ok(())));
    assert_eq!(chat.send("Again").await, Err(Error::NoDriver));
    assert_eq!(threads.list().await.unwrap(), []);

    for id in [id, Grant::THREAD.into()] {
        let unknown = Err(Error::UnknownThread(id.clone()));
        assert_eq!(threads.open(&id).await.map(drop), unknown);
        assert_eq!(threads.rename(&id, "x").await, unknown);
        assert_eq!(threads.delete(&id).await, unknown);
    }
}

#[tokio::test(start_paused = true)]
async fn every_command_can_come_as_json_and_its_answer_fits_the_schema() {
    let (h, journal) = (Harness::default(), CountingJournal::default());
    let threads = threads(h.proposes(&[PAY]), &journal);
    let (commands, answers) = (validator("ThreadsCommand"), validator("Answer"));
    let ask = async |command: serde_json::Value| {
        commands.validate(&command).unwrap();
        let answer =
            threads.execute(ThreadsCommand::from_json(&command.to_string()).unwrap()).await;
        answer.map_or_else(
            |error| json!(error)["code"].clone(),
            |answer| {
                answers.validate(&json!(answer)).unwrap();
                json!(answer)["value"].clone()
            },
        )
    };
    let thread = ask(json!({"type": "create"})).await;
    let tell = |command| ask(json!({"type": "thread", "thread": thread, "command": command}));
    let turn = tell(json!({"type": "send", "content": "Pay the CAFÉ"})).await;
    let decision = json!({"type": "approve", "always": {"everywhere": true}});
    let submit = json!({"type": "submit", "id": turn["interrupts"][0]["id"], "decision": decision});
    assert_eq!(tell(submit.clone()).await["status"], "idle");
    assert_eq!(tell(submit).await, "already-decided");
    tell(json!({"type": "rename", "title": "Bills"})).await;

    for (text, count) in [("café", 1), ("bill", 1), ("OK", 1), ("pay 5", 0)] {
        let found = ask(json!({"type": "search", "text": text})).await;
        assert_eq!(found.as_array().unwrap().len(), count, "{text}");
    }
    assert_eq!(ask(json!({"type": "audit", "thread": thread})).await[0]["ran"], json!({"n": 5}));
    let revoke = json!({"type": "revoke", "grant": ask(json!({"type": "grants"})).await[0]["id"]});
    assert_eq!(
        [ask(revoke.clone()).await, ask(revoke).await],
        [json!(null), json!("unknown-grant")]
    );
    ask(json!({"type": "close", "thread": thread})).await;
    ask(json!({"type": "delete", "thread": thread})).await;
    assert_eq!(ask(json!({"type": "list"})).await, json!([]));
}

#[tokio::test(start_paused = true)]
async fn a_journal_with_only_the_required_methods_holds_threads_and_says_what_it_lacks() {
    let h = Harness::default();
    let id = say(&threads_with(&h, h.journal.clone(), Ok), "Hello").await;
    let threads = threads_with(&h, h.journal.clone(), Ok);
    assert_eq!(threads.open(&id).await.unwrap().snapshot().await.unwrap().title, "Hello");
    assert_holds(&threads.list().await.unwrap_err().to_string(), "has no `list`");

    let broken = threads_with(&h, h.journal.clone(), |_| Err("no model".into()));
    assert_eq!(broken.open(&id).await.map(drop), Err(Error::Setup("no model".into())));
}

#[tokio::test(start_paused = true)]
async fn a_command_that_races_a_close_is_carried_out_whole() {
    for closes_first in [true, false] {
        let h = Harness::default();
        let threads = threads(h.proposes(&[PAY]), &CountingJournal::default());
        let thread = say(&threads, "Pay").await;
        let id = threads.list().await.unwrap()[0].cards[0].id.clone();
        let command = Command::Submit { id, decision: Decision::approve() };
        let close = ThreadsCommand::Close { thread: thread.clone() };
        let mut commands = [ThreadsCommand::Thread { thread, command }, close];
        commands.rotate_left(closes_first.into());
        let answers = futures::future::join_all(commands.map(|it| threads.execute(it))).await;
        assert!(answers.iter().all(Result::is_ok), "{answers:?}");
        assert_eq!(outline(&threads.list().await.unwrap()), ["Pay: idle 0"]);
        assert_eq!(h.ran(), json!([{"pay": {"n": 5}}]));
    }
}

#[tokio::test(start_paused = true)]
async fn a_sidebar_learns_that_a_holder_died_even_with_a_decision_left_for_it() {
    let (h, journal) = (Harness::default(), CountingJournal::default());
    let threads = threads(h.proposes(&[PAY]), &journal);
    let id = say(&threads, "Pay").await;
    threads.close(&id).await;
    let mut changes = threads.changes().await.unwrap();
    let frozen_holder = journal.lease(&id).await.unwrap();
    let card = threads.list().await.unwrap()[0].cards[0].id.clone();
    threads.open(&id).await.unwrap().submit(card, Decision::approve()).await.unwrap();
    let_pass(30).await;
    assert_eq!(told(&mut changes).await, [r#"["Pay: waiting 1"]"#, "Pay: running 0"]);

    drop(frozen_holder);
    let_pass(5).await;
    assert_eq!((told(&mut changes).await, h.ran()), (vec!["Pay: failed 0".into()], json!([])));
}

#[tokio::test(start_paused = true)]
async fn a_thread_with_a_chosen_id_is_made_once() {
    let (h, journal) = (Harness::default(), CountingJournal::default());
    let (threads, id) = (threads(&h, &journal), ThreadId::from("shopping"));
    threads.open_or_create(&id).await.unwrap().rename("Food").await.unwrap();
    assert_eq!(Vec::from_iter(threads.clients().iter().map(ChatClient::thread_id)), [&id]);
    threads.close_all().await;
    assert!(threads.clients().is_empty());

    threads.open_or_create(&id).await.unwrap();
    assert_eq!(outline(&threads.list().await.unwrap()), ["Food: idle 0"]);
    let refusal = threads.open_or_create(&Grant::THREAD.into()).await.unwrap_err();
    assert_eq!(refusal.code(), "invalid-input");
}
