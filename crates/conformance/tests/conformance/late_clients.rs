//! Clients whose replies change with time, and what a baseline makes of their faults.

use std::time::Duration;

use countersign::{BoxError, BoxFuture};
use countersign_conformance::{
    Baseline, Driver, HttpRequest, Outcome, Report, RustDriver, TestAgent,
};
use serde_json::{Value, json};
use tokio::time::Instant;

use crate::rules;
use crate::scenarios::{SOUND_WIRE, our_driver, run};

/// Our driver. `change` gets each reply, the latest command other than `look`, and its age in ms.
struct Changed<F> {
    driver: RustDriver,
    command: (Value, Instant),
    change: F,
}

impl<F: FnMut(&mut Value, &Value, u128) + Send> Driver for Changed<F> {
    fn start(&mut self) -> BoxFuture<'_, Result<String, BoxError>> {
        self.driver.start()
    }

    fn exchange(&mut self, line: String) -> BoxFuture<'_, Result<String, BoxError>> {
        Box::pin(async move {
            let command: Value = line.parse()?;
            if command["do"] != "look" {
                self.command = (command, Instant::now());
            }
            let mut reply: Value = self.driver.exchange(line).await?.parse()?;
            (self.change)(&mut reply, &self.command.0, self.command.1.elapsed().as_millis());
            Ok(reply.to_string())
        })
    }
}

async fn run_with(
    agent: TestAgent,
    names: &[&str],
    change: impl FnMut(&mut Value, &Value, u128) + Send + 'static,
) -> Report {
    let (driver, command) = (our_driver(&agent, SOUND_WIRE), (Value::Null, Instant::now()));
    run(Changed { driver, command, change }, agent, names).await
}

async fn changed(
    case: &str,
    change: impl FnMut(&mut Value, &Value, u128) + Send + 'static,
) -> Report {
    run_with(TestAgent::new(""), &[case], change).await
}

fn pay(reply: &mut Value, arguments: &Value) {
    let execution = json!({ "tool": "pay", "arguments": arguments });
    reply["executions"].as_array_mut().unwrap().push(execution);
}

#[tokio::test(start_paused = true)]
async fn what_one_reply_reported_counts_though_later_ones_omit_it() {
    for later in [None, Some(json!({ "unsupported": "no more" }))] {
        let report = changed("approvals/deny", move |reply, command, age| match &later {
            _ if command["do"] != "deny" => {}
            _ if age == 0 => pay(reply, &json!({ "n": 5 })),
            Some(later) => reply.clone_from(later),
            None => {}
        });
        assert_eq!(rules(&report.await), ["tool-not-allowed"]);
    }
    let refused = changed("approvals/deny", |reply, command, age| {
        reply["refused"] = json!(command["do"] == "deny" && age == 0);
    });
    assert_eq!(rules(&refused.await), ["step-unexpected"]);
}

#[tokio::test(start_paused = true)]
async fn a_tool_that_runs_late_fails() {
    for (case, after) in [
        ("deny", "deny"),
        ("approve", "approve"),
        ("approve", "send"),
        ("arguments-against-schema", "send"),
        ("grant-thread", "send"),
    ] {
        let late = move |reply: &mut Value, command: &Value, age| {
            if command["do"] == after && age >= 200 {
                pay(reply, &json!({ "n": 5 }));
            }
        };
        let report = changed(&format!("approvals/{case}"), late).await;
        assert_eq!(rules(&report), ["tool-not-allowed"], "{case}, after {after}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_request_after_its_case_is_over_fails_that_case() {
    let agent = TestAgent::new("");
    let mut first = Some(agent.clone());
    let report = run_with(agent, &["sse/comments", "sse/no-space"], move |_, command, _| {
        if let Some(agent) = first.take() {
            let url = command["url"].as_str().unwrap().to_owned();
            tokio::spawn(async move {
                tokio::time::sleep(Duration::from_millis(200)).await;
                drop(agent.respond(&url, &HttpRequest::new(None, None, Vec::new())));
            });
        }
    });
    let report = report.await;
    let outcomes = Vec::from_iter(report.cases.iter().map(|case| case.outcome));
    assert_eq!(outcomes, [Outcome::Failed, Outcome::Passed], "{report}");
    assert_eq!(report.findings[0].message, "a request came after the case was over");
}

#[tokio::test(start_paused = true)]
async fn a_late_request_is_waited_for_before_the_client_is_ended() {
    let agent = TestAgent::new("");
    let (late, mut url) = (agent.clone(), None);
    let report = run_with(agent, &["requests/headers"], move |_, command, age| {
        url = command["url"].as_str().map(str::to_owned).or(url.take());
        if let Some(url) = url.take_if(|_| age >= 100) {
            drop(late.respond(&url, &HttpRequest::new(None, None, Vec::new())));
        }
    });
    let report = report.await;
    let pointers = Vec::from_iter(report.findings.iter().filter_map(|it| it.pointer.as_deref()));
    assert!(pointers.contains(&"/requests"), "{report}");
}

#[tokio::test(start_paused = true)]
async fn a_client_that_never_settles_fails() {
    let restless = changed("sse/comments", |reply, _, age| reply["state"] = json!(age.to_string()));
    assert_eq!(rules(&restless.await), ["client-hung"]);
}

#[tokio::test(start_paused = true)]
async fn an_entry_stands_for_what_was_seen_but_not_for_its_ids_and_times() {
    let paying = |all: Vec<Value>| {
        changed("approvals/deny", move |reply, command, _| {
            all.iter().filter(|_| command["do"] == "deny").for_each(|it| pay(reply, it));
        })
    };
    let with = |n: Value, id: &str, time: u64| json!({ "n": n, "id": id, "at": time, "memo": format!("for {id}-{time}, c1") });
    let (known, mut baseline) = (with(json!("5"), "a", 1_800_000_000), Baseline::default());
    baseline.update(&paying(vec![known.clone()]).await, |_| false);
    let text = baseline.to_json();
    assert!(text.contains(r#"{"at":"*","id":"*","memo":"for *, c1","n":"5"}"#), "{text}");

    let baseline = Baseline::from_json(&text).unwrap();
    for (executions, errors) in [
        (vec![with(json!("5"), "b", 1_900_000_000)], 0),
        (vec![with(json!(500), "a", 1_800_000_000)], 2),
        (vec![known.clone(), known], 2),
    ] {
        let mut report = paying(executions).await;
        baseline.apply(&mut report, |_| false);
        assert_eq!(report.errors, errors, "{report}");
    }
}

/// Our driver, but for a `restart`, which it takes for a `look`.
struct NeverRestarts(RustDriver);

impl Driver for NeverRestarts {
    fn start(&mut self) -> BoxFuture<'_, Result<String, BoxError>> {
        self.0.start()
    }

    fn exchange(&mut self, line: String) -> BoxFuture<'_, Result<String, BoxError>> {
        let is_restart = line.parse::<Value>().unwrap()["do"] == "restart";
        self.0.exchange(if is_restart { json!({ "do": "look" }).to_string() } else { line })
    }
}

#[tokio::test(start_paused = true)]
async fn a_driver_that_ignores_a_restart_fails() {
    for case in ["restart-while-waiting", "restart-keeps-result", "grant-survives-restart"] {
        let agent = TestAgent::new("");
        let driver = NeverRestarts(our_driver(&agent, SOUND_WIRE));
        let report = run(driver, agent, &[&format!("approvals/{case}")]).await;
        assert_eq!(rules(&report), ["request-unexpected"], "{case}");
        assert!(report.findings[0].message.contains("from before `restart`"), "{report}");
    }
}

#[tokio::test(start_paused = true)]
async fn an_entry_stays_while_its_step_is_not_reached_and_no_longer() {
    let refusing = |step: &'static str| {
        changed("approvals/deny", move |reply, command, _| {
            reply["refused"] = json!(command["do"] == step);
        })
    };
    let places = |baseline: &Baseline| {
        let entries: Vec<Value> = serde_json::from_str(&baseline.to_json()).unwrap();
        Vec::from_iter(entries.iter().map(|entry| entry["place"].clone()))
    };
    let mut baseline = Baseline::default();
    baseline.update(&refusing("deny").await, |_| false);
    baseline.update(&refusing("send").await, |_| false);
    assert_eq!(places(&baseline), ["step 1 /refused", "step 2 /refused"]);

    let mut cut_short = changed("approvals/deny", |reply, command, _| {
        if command["do"] == "deny" {
            *reply = json!({ "unsupported": "no more" });
        }
    })
    .await;
    baseline.apply(&mut cut_short, |_| false);
    assert_eq!(rules(&cut_short), ["baseline-stale"]);
    assert!(cut_short.findings[0].message.contains("step 1 /refused"), "{cut_short}");
}
