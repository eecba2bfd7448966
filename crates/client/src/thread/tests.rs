//! Drives a thread with random events, decisions, stops and crashes, and checks the five promises
//! after every step.

mod agent;
mod promises;

use std::collections::{BTreeMap, VecDeque};

use countersign_protocol::{Event, InterruptId};
use fastrand::Rng;
use futures::FutureExt;
use serde_json::json;

use super::*;
use crate::{Cancellation, Decision, InterruptKind, Tool};
use promises::Witness;

const SEEDS: u64 = 250;
const STEPS: usize = 60;

#[test]
fn no_schedule_breaks_a_promise() {
    let mut seen = promises::Coverage::new();
    for seed in 0..SEEDS {
        let mut simulation = Simulation::new(seed, |_| true);
        simulation.run();
        seen.extend(simulation.witness.coverage);
    }
    let expected =
        "Cancelled Denied Done Failed Idle NotRun Running Unknown Waiting edited resumed";
    assert_eq!(Vec::from_iter(seen).join(" "), expected, "the schedules reach too little");
}

#[test]
#[should_panic = "promise"]
fn the_simulation_notices_a_journal_that_drops_started_records() {
    for seed in 0..SEEDS {
        Simulation::new(seed, |entry| !matches!(entry, Entry::Started { .. })).run();
    }
}

struct Simulation {
    rng: Rng,
    config: Arc<Config>,
    thread: Thread,
    now: Duration,
    journal: Vec<Record>,
    keeps: fn(&Entry) -> bool,
    stream: Option<VecDeque<Event>>,
    /// What each running tool will return.
    running: BTreeMap<usize, Result<String, String>>,
    ever_asked: Vec<InterruptId>,
    witness: Witness,
}

impl Simulation {
    fn new(seed: u64, keeps: fn(&Entry) -> bool) -> Self {
        let schema =
            json!({"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]});
        let echo = |name| Tool::from_schema(name, "", schema.clone(), |got, _| async { Ok(got) });
        let tools = vec![
            echo("pay").needs_approval(),
            echo("look"),
            Tool::manual("pick", "", schema.clone()),
        ];
        let config = Arc::new(Config {
            gate: Gate::new(tools).unwrap(),
            run_limit: 6,
            concurrent_tools: seed.is_multiple_of(4),
            ..Config::new("t".into())
        });
        Self {
            rng: Rng::with_seed(seed),
            thread: Thread::restore(config.clone(), &[], seed, Duration::ZERO).unwrap(),
            witness: Witness::new(seed, config.concurrent_tools),
            config,
            now: Duration::ZERO,
            journal: Vec::new(),
            keeps,
            stream: None,
            running: BTreeMap::new(),
            ever_asked: Vec::new(),
        }
    }

    fn run(&mut self) {
        for _ in 0..STEPS {
            let may_close_questions = self.step();
            self.act();
            let busy = self.stream.is_some() || !self.running.is_empty();
            self.witness.check(&self.thread, busy, may_close_questions);
            if !busy {
                let restored =
                    Thread::restore(self.config.clone(), &self.journal, 0, self.now).unwrap();
                self.witness.check_restored(&self.thread, &restored);
            }
        }
    }

    /// Returns whether the step was one that may close a local question.
    fn step(&mut self) -> bool {
        self.now += Duration::from_millis(self.rng.u64(..2000));
        self.thread.handle_timeout(self.now);
        self.act();
        let now = self.now;
        match self.rng.u32(..100) {
            0..3 => self.crash(),
            3..5 => self.now += Duration::from_secs(100),
            5..7 => {
                self.thread.stop(now);
                return true;
            }
            7..12 => drop(self.thread.retry(now)),
            12..20 => return self.thread.send(now, "hello".into()).is_ok(),
            20..50 if !self.ever_asked.is_empty() => return self.decide(),
            _ if self.stream.is_some() => (0..self.rng.u32(1..12)).for_each(|_| self.read()),
            _ => match self.rng.choice(self.running.keys().copied()) {
                Some(call) => {
                    self.thread.handle_tool_result(now, call, self.running.remove(&call).unwrap())
                }
                None if self.thread.status() == Status::Waiting => return self.decide(),
                None => return self.thread.send(now, "again".into()).is_ok(),
            },
        }
        false
    }

    fn read(&mut self) {
        let Some(stream) = &mut self.stream else { return };
        match stream.pop_front() {
            Some(event) => self.thread.handle_frame(self.now, event.into()),
            None => self.thread.handle_stream_end(self.now, Ok(())),
        }
        self.act();
    }

    fn decide(&mut self) -> bool {
        let turn = self.thread.turn();
        let open = self.rng.choice(turn.interrupts()).filter(|_| self.rng.u32(..8) > 0);
        let id = open.map(|asked| asked.id()).or(self.rng.choice(&self.ever_asked));
        let id = id.cloned().unwrap_or_else(|| "never".into());
        let asked = turn.interrupts().iter().find(|asked| *asked.id() == id);

        let edit = json!({"n": self.rng.u32(100..)});
        let (decision, consented) = match self.rng.u32(..10) {
            0..4 => (Decision::approve(), asked.and_then(|asked| asked.arguments().cloned())),
            4 => (Decision::edit(edit.clone()), Some(edit)),
            5 => (Decision::edit(json!({"n": "five"})), None),
            6 => (Decision::deny("no"), None),
            7 => (Decision::cancel(), None),
            _ => (Decision::answer(json!({"approved": "false"})), None),
        };
        let accepted = self.thread.resolve(self.now, &id, decision).is_ok();
        self.witness.holds(asked.is_some() || !accepted, 3, "a closed question was decided again");
        let local =
            asked.filter(|asked| asked.kind() == InterruptKind::ToolApproval && !asked.is_remote());
        if let (true, Some(_), Some(arguments)) = (accepted, local, consented) {
            self.witness.consent(&id, arguments);
        }
        accepted
    }

    /// Carries out the actions. Any of them may be where the process dies.
    fn act(&mut self) {
        while let Some(action) = self.thread.poll_action() {
            if !matches!(action, Action::Notify(_)) && self.rng.u32(..60) == 0 {
                self.crash();
                continue;
            }
            match action {
                Action::Append { expected, records } => {
                    self.witness.holds(
                        expected == self.journal.len() as u64,
                        4,
                        "an append is misplaced",
                    );
                    let stored: Vec<Record> =
                        serde_json::from_str(&json!(records).to_string()).unwrap();
                    self.witness.saved(&stored);
                    // A stand-in keeps the positions of the records that follow.
                    let filler = || Record::new(0, Entry::Events(Vec::new()));
                    self.journal.extend(
                        stored
                            .into_iter()
                            .map(|r| if (self.keeps)(&r.entry) { r } else { filler() }),
                    );
                    self.thread.handle_saved();
                }
                Action::StartRun(input) => {
                    self.witness.request(&input);
                    self.stream = Some(agent::stream(&mut self.rng, &input));
                }
                Action::EndRun => self.stream = None,
                Action::StartTool(call, permit) => {
                    let result = Tool::start(permit, Cancellation::new().0).now_or_never().unwrap();
                    self.witness.execution(call, result.as_deref().unwrap(), self.running.len());
                    self.running.insert(
                        call,
                        if self.rng.u32(..5) == 0 { Err("oops".into()) } else { result },
                    );
                }
                Action::CancelTool(call) => drop(self.running.remove(&call)),
                Action::Notify(Update::Asked(asked)) => self.ever_asked.push(asked.id().clone()),
                Action::Notify(_) => {}
            }
        }
    }

    fn crash(&mut self) {
        self.stream = None;
        self.running.clear();
        self.witness.crashed();
        self.thread =
            Thread::restore(self.config.clone(), &self.journal, self.rng.u64(..), self.now)
                .unwrap();
    }
}
