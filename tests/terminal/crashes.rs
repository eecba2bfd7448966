//! Real processes that are killed or that race. The verdicts hold wherever a kill lands.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use countersign::protocol::{Message, RunAgentInput, RunWriter};
use countersign_http::{Endpoint, Guard, Listener};
use serde_json::{Value, json};

use crate::harness::*;

/// An agent that answers each message with two payments, and the MCP server that makes them.
struct Bank {
    place: Place,
    options: [String; 6],
    broken_requests: Arc<AtomicU64>,
    _runtime: tokio::runtime::Runtime,
}

impl Bank {
    fn new() -> Self {
        let (numbers, broken_requests) = (AtomicU64::new(0), Arc::new(AtomicU64::new(0)));
        let broken = broken_requests.clone();
        let agent = move |input: RunAgentInput, _| {
            broken.fetch_add(u64::from(!has_one_result_each(&input.messages)), Ordering::SeqCst);
            let mut run = RunWriter::new(&input);
            run.text("Well.");
            for _ in (0..2).filter(|_| matches!(input.messages.last(), Some(Message::User(_)))) {
                let n = numbers.fetch_add(1, Ordering::SeqCst);
                run.call(format!("c{n}"), "pay", &json!({ "n": n })).unwrap();
            }
            async_stream::stream! {
                for event in run.finish() {
                    tokio::time::sleep(Duration::from_millis(1)).await;
                    yield event;
                }
            }
        };
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let listener = Listener::bind("127.0.0.1:0".parse().unwrap(), Guard::new());
        let listener = runtime.block_on(listener).unwrap();
        let url = format!("http://{}", listener.address());
        runtime.spawn(listener.serve(Endpoint::new(agent)));

        let place = Place::new();
        let args = json!([place.save("bank.sh", include_str!("bank.sh")), place.file("ledger")]);
        let servers = json!({"mcpServers": {"bank": {"command": "sh", "args": args}}});
        let mcp = place.save("mcp.json", servers.to_string());
        let options = ["--thread", "t", "--agent", &url, "--mcp", &mcp].map(String::from);
        Self { place, options, broken_requests, _runtime: runtime }
    }

    fn send(&self) -> Vec<&str> {
        ["send", "pay"].into_iter().chain(self.options.iter().map(String::as_str)).collect()
    }

    fn payments(&self) -> Vec<u64> {
        let ledger = self.place.read("ledger").unwrap_or_default();
        ledger.lines().map(|line| line.parse().unwrap()).collect()
    }

    /// The open questions, by the payment that each is about.
    fn pending(&self) -> BTreeMap<u64, String> {
        let (status, list) = self.place.json(&["pending"]);
        assert_eq!(status, 0, "{list}");
        let numbers =
            list.as_array().unwrap().iter().map(|it| it["arguments"]["n"].as_u64().unwrap());
        numbers.zip(ids(&list)).collect()
    }
}

fn has_one_result_each(messages: &[Message]) -> bool {
    let (mut calls, mut results) = (Vec::new(), Vec::new());
    for message in messages {
        match message {
            Message::Assistant(reply) => {
                calls.extend(reply.tool_calls.iter().flatten().map(|it| &it.id))
            }
            Message::Tool(result) => results.push(&result.tool_call_id),
            _ => {}
        }
    }
    calls == results
}

#[test]
fn of_eight_racing_approvals_one_wins() {
    let bank = Bank::new();
    for round in 1..=3 {
        assert_eq!(bank.place.json(&bank.send()).0, 3);
        let mut open = bank.pending().into_iter();
        let ((n, id), (_, other)) = (open.next().unwrap(), open.next().unwrap());
        bank.place.json(&["deny", &other]);

        let racers =
            [(); 8].map(|()| bank.place.command(&["approve", &id, "--json"]).spawn().unwrap());
        let mut codes = racers.map(|racer| {
            let turn: Value =
                serde_json::from_slice(&racer.wait_with_output().unwrap().stdout).unwrap();
            turn["error"]["code"].as_str().unwrap_or("won").to_owned()
        });
        codes.sort();
        assert_eq!(codes[..], [&["already-decided"; 7][..], &["won"]].concat());
        assert_eq!((bank.payments().len(), bank.payments().last()), (round, Some(&n)));
        assert_eq!(bank.place.json(&["show"]).1["status"], "idle");
    }
}

#[test]
fn no_consent_is_spent_while_its_server_is_down() {
    let bank = Bank::new();
    bank.place.json(&bank.send());
    let open = bank.pending();
    bank.place.json(&["approve", &open[&1]]);
    bank.place.save("bank.sh", "exit 1");
    for verb in ["approve", "deny"] {
        assert_eq!(bank.place.json(&[verb, &open[&0]]).1["error"]["code"], "tool-unavailable");
    }
    assert_eq!(bank.place.json(&["resume"]).1["error"]["code"], "tool-unavailable");
    bank.place.save("bank.sh", include_str!("bank.sh"));
    assert_eq!((bank.place.json(&["resume"]).0, bank.payments()), (0, vec![1]));
}

/// `COUNTERSIGN_KILLS` sets how many processes are killed.
#[test]
fn kill_9_at_any_moment_breaks_no_promise() {
    let wanted = std::env::var("COUNTERSIGN_KILLS").map_or(30, |kills| kills.parse().unwrap());
    let (bank, mut random) = (Bank::new(), fastrand::Rng::with_seed(9));
    let (mut tried, mut acknowledged) = (HashSet::new(), HashMap::new());
    let mut lifetimes = HashMap::new();
    let mut kills = BTreeMap::<String, u32>::new();
    let mut open = BTreeMap::<u64, String>::new();
    loop {
        let is_killing = kills.values().sum::<u32>() < wanted;
        let question = random.choice(open.clone());
        let status = bank.place.json(&["show"]).1["status"].clone();
        let command = match &question {
            Some((_, id)) => vec![if random.u8(..4) == 0 { "deny" } else { "approve" }, id],
            None if status == "failed" && (random.bool() || !is_killing) => vec!["resume"],
            None if is_killing => bank.send(),
            None => break assert_eq!(status, "idle"),
        };
        let verb = command[0].to_owned();
        tried.extend(question.as_ref().filter(|_| verb == "approve").map(|(n, _)| *n));

        // Kills are spread over the time that this command last took.
        let (began, mut child) = (Instant::now(), bank.place.command(&command).spawn().unwrap());
        let lifetime = lifetimes.get(&verb).filter(|_| is_killing && random.u8(..4) > 0);
        if let Some(lifetime) = lifetime.copied() {
            std::thread::sleep(Duration::mul_f64(lifetime, random.f64()));
            child.kill().unwrap();
        }
        let ended = child.wait_with_output().unwrap();
        match ended.status.code() {
            None => *kills.entry(verb).or_default() += 1,
            Some(status) => {
                // After a crash, a decision is kept even where the turn still needs `resume`.
                let err = String::from_utf8_lossy(&ended.stderr);
                assert!(matches!(status, 0 | 3) || err.contains("countersign resume"), "{ended:?}");
                acknowledged.extend(question.as_ref().map(|(n, _)| (*n, verb.clone())));
                if lifetime.is_none() {
                    lifetimes.insert(verb, began.elapsed());
                }
            }
        }

        let before = std::mem::replace(&mut open, bank.pending());
        for (n, id) in before.iter().filter(|(n, _)| Some(**n) != question.as_ref().map(|it| it.0))
        {
            assert_eq!(open.get(n), Some(id), "a question was lost");
        }
        assert!(!open.keys().any(|n| acknowledged.contains_key(n)), "a decision was lost");
    }

    let payments = bank.payments();
    assert_eq!(HashSet::<&u64>::from_iter(&payments).len(), payments.len(), "a tool ran twice");
    assert!(payments.iter().all(|n| tried.contains(n)), "a tool ran without consent");
    assert_eq!(bank.broken_requests.load(Ordering::SeqCst), 0, "a call dangled in a request");
    let mut outcomes = BTreeMap::<String, u32>::new();
    for call in bank.place.json(&["audit"]).1.as_array().unwrap() {
        let n = call["toolCallId"].as_str().unwrap()[1..].parse().unwrap();
        let outcome = call["outcome"].as_str().expect("a call dangles");
        assert!(outcome == "unknown" || (outcome == "done") == payments.contains(&n), "{call}");
        if let Some(verb) = acknowledged.get(&n) {
            let decision = &call["decisions"].as_array().unwrap().last().unwrap()["decision"];
            assert_eq!(decision, if verb == "deny" { "deny" } else { "allow" }, "{call}");
        }
        *outcomes.entry(outcome.into()).or_default() += 1;
    }
    println!("killed: {kills:?}; outcomes: {outcomes:?}; payments: {}", payments.len());
}
