//! The scenarios in `spec/`, run on our client.

pub(crate) mod format;
mod settings;

use std::collections::BTreeSet;
use std::fs;
use std::time::Duration;

use countersign::protocol::{InterruptId, Message};
use countersign::{
    ChatClient, Command, Decision, Error, Interrupt, MemoryJournal, Scope, Snapshot, Status, Turn,
};
use countersign_conformance::ScriptedAgent;
use futures::FutureExt;
use serde_json::json;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep};

use crate::spec_path;
use format::{Action, Client, Observed, Prompt, Scenario};
use settings::{Clock, Executions, Identified};

fn scenarios() -> Vec<(String, Scenario)> {
    let read = |entry: std::io::Result<fs::DirEntry>| {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let scenario = serde_json::from_slice(&fs::read(&path).unwrap());
        let scenario = scenario.unwrap_or_else(|error| panic!("{name}: {error}"));
        (name, scenario)
    };
    fs::read_dir(spec_path("scenarios")).unwrap().map(read).collect()
}

#[tokio::test(start_paused = true)]
async fn our_client_passes_every_scenario() {
    fastrand::seed(1);
    let scenarios = scenarios();
    assert!(scenarios.len() >= 40);
    let mut failures = Vec::new();
    for (name, scenario) in scenarios {
        let about = scenario.description.clone();
        failures.extend(run(scenario).await.err().map(|how| format!("{name} ({about})\n{how}")));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn every_requirement_has_a_scenario() {
    let text = fs::read_to_string(spec_path("local-approvals.md")).unwrap();
    let written: BTreeSet<u32> =
        text.lines().filter_map(|line| line.split_once(". ")?.0.parse().ok()).collect();
    let tested = scenarios().into_iter().flat_map(|(_, scenario)| scenario.requirements);
    assert_eq!(BTreeSet::from_iter(tested), written);
}

async fn run(scenario: Scenario) -> Result<(), String> {
    let mut bench = Bench {
        agent: scenario.script.into(),
        journal: MemoryJournal::new(),
        clock: Clock(Instant::now()),
        settings: scenario.client,
        thread: "thread".to_owned(),
        ran: Executions::default(),
        prompts: Vec::new(),
    };
    let (mut chat, mut driver) = bench.open();
    for (step, number) in scenario.steps.into_iter().zip(1..) {
        let requests_before = bench.agent.requests().len();
        match &step.action {
            Action::Wait { ms } => sleep(Duration::from_millis(*ms)).await,
            Action::Restart { client, thread } => {
                driver.abort();
                assert!(driver.await.unwrap_err().is_cancelled());
                bench.settings = client.clone().unwrap_or(bench.settings);
                bench.thread = thread.clone().unwrap_or(bench.thread);
                (chat, driver) = bench.open();
            }
            _ => {}
        }
        let command = tokio::spawn(command(chat.clone(), step.action, bench.prompts.clone()));
        // The paused clock moves only once no task has anything left to do.
        sleep(Duration::from_millis(1)).await;

        let Snapshot { turn, queue, .. } =
            chat.snapshot().await.map_err(|error| error.to_string())?;
        let refusal = command.now_or_never().and_then(|joined| joined.unwrap().err());
        let observed = Observed {
            refused: refusal.map(|error| error.code().to_owned()),
            status: status(&turn).to_owned(),
            prompts: bench.number(turn.interrupts(), &step.expect.prompts),
            executions: std::mem::take(&mut bench.ran.lock().unwrap()),
            requests: bench.agent.requests().len() - requests_before,
            queue: queue.iter().map(|queued| queued.content.text().into_owned()).collect(),
        };
        let is_scripts =
            |why: &str| why.contains("the script expects") || why.contains("no run left");
        let is_unscripted =
            matches!(turn.status(), Status::Failed(why) if is_scripts(&why.to_string()));
        if observed != step.expect || is_unscripted {
            let (expected, observed, status) = (json!(step.expect), json!(observed), turn.status());
            return Err(format!(
                "step {number}: expected {expected}\nobserved {observed}\n{status:?}"
            ));
        }
    }
    driver.abort();
    match bench.agent.remaining() {
        0 => Ok(()),
        runs => Err(format!("{runs} runs were never asked for")),
    }
}

/// What outlasts a restart.
struct Bench {
    agent: ScriptedAgent,
    journal: MemoryJournal,
    clock: Clock,
    settings: Client,
    thread: String,
    ran: Executions,
    prompts: Vec<InterruptId>,
}

impl Bench {
    fn open(&self) -> (ChatClient, JoinHandle<()>) {
        let builder =
            ChatClient::builder(Identified(self.agent.clone(), self.settings.identity.clone()));
        let builder = builder.thread(self.thread.as_str(), self.journal.clone());
        let builder = settings::apply(&self.settings, builder, &self.ran);
        let (chat, driver) = builder.build_with(self.clock).unwrap();
        (chat, tokio::spawn(driver))
    }

    /// The open prompts, with those details that `expected` gives.
    fn number(&mut self, open: &[Interrupt], expected: &[Prompt]) -> Vec<Prompt> {
        let describe = |(index, asked): (usize, &Interrupt)| {
            if !self.prompts.contains(asked.id()) {
                self.prompts.push(asked.id().clone());
            }
            let gives = |has: fn(&Prompt) -> bool| expected.get(index).is_none_or(has);
            Prompt {
                prompt: self.prompts.iter().position(|id| id == asked.id()).unwrap(),
                kind: json!(asked.kind()).as_str().unwrap().to_owned(),
                tool: asked.tool().map(str::to_owned).filter(|_| gives(|p| p.tool.is_some())),
                arguments: asked.arguments().cloned().filter(|_| gives(|p| p.arguments.is_some())),
                remote: gives(|p| p.remote.is_some()).then_some(asked.is_remote()),
                grantable: gives(|p| p.grantable.is_some()).then_some(asked.is_grantable()),
            }
        };
        open.iter().enumerate().map(describe).collect()
    }
}

async fn command(
    chat: ChatClient,
    action: Action,
    prompts: Vec<InterruptId>,
) -> Result<Turn, Error> {
    let decisions = match action {
        Action::Send { text } => return chat.send(text).await,
        Action::Regenerate => return chat.regenerate().await,
        Action::Rewrite { message, text } => {
            let messages = chat.snapshot().await?.messages;
            let mut own = messages.iter().filter(|it| matches!(it, Message::User(_)));
            return chat.edit(own.nth(message).unwrap().id(), text).await;
        }
        Action::Switch { branch } => return chat.switch_branch(branch).await,
        Action::Enqueue { text } => {
            return chat.execute(Command::Enqueue { content: text.into() }).await;
        }
        Action::Withdraw { message } => {
            let message = chat.snapshot().await?.queue.remove(message).id;
            return chat.execute(Command::Withdraw { message }).await;
        }
        Action::Stop => return chat.stop().await,
        Action::Retry => return chat.retry().await,
        Action::Wait { .. } | Action::Restart { .. } => return chat.settled().await,
        Action::Together { decisions } => decisions,
        one => vec![one],
    };
    let decisions = decisions.into_iter().map(decision);
    chat.resolve_all(decisions.map(|(prompt, decision)| (&prompts[prompt], decision))).await
}

fn decision(action: Action) -> (usize, Decision) {
    match action {
        Action::Approve { prompt, always: None } => (prompt, Decision::approve()),
        Action::Approve { prompt, always: Some(always) } => {
            let scope = if always.for_good { Scope::everywhere() } else { Scope::thread() };
            let scope = if always.exact_arguments { scope.exact_arguments() } else { scope };
            let scope = match always.condition {
                Some(condition) => scope.only(serde_json::from_value(json!(condition)).unwrap()),
                None => scope,
            };
            (prompt, Decision::approve().always(scope))
        }
        Action::Edit { prompt, arguments } => (prompt, Decision::edit(arguments)),
        Action::Deny { prompt, reason } => (prompt, Decision::deny(reason)),
        Action::Cancel { prompt } => (prompt, Decision::cancel()),
        Action::Answer { prompt, value } => (prompt, Decision::answer(value)),
        _ => panic!("only decisions go together"),
    }
}

fn status(turn: &Turn) -> &'static str {
    match turn.status() {
        Status::Idle => "idle",
        Status::Running => "running",
        Status::Waiting => "waiting",
        Status::Cancelled => "cancelled",
        _ => "failed",
    }
}
