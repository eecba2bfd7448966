//! Stands in for the driver, the journal and a second process.

use std::collections::VecDeque;
use std::sync::Arc;

use countersign_protocol::Event;

use super::agent;
use super::answers::Answers;
use super::lineage::Lineage;
use crate::calls::CallEntry;
use crate::calls::tests::world::World;
use crate::journal::Entry;
use crate::outbox::Outgoing;
use crate::thread::{Config, Effect, Fold, Peer, Thread};
use crate::*;

pub(super) struct Process {
    pub(super) world: World,
    pub(super) thread: Thread,
    pub(super) stream: Option<VecDeque<Event>>,
    lineage: Lineage,
    answers: Answers,
    pub(super) crashes: u64,
    /// It began as a crashed copy, and only winds the turn up.
    is_copy: bool,
    is_remote: bool,
    /// What had left a trace when a copy last crashed.
    traces: (usize, [usize; 2]),
    config: Arc<Config>,
    journal: Vec<Record>,
    checkpoint: Option<Arc<str>>,
    keeps: fn(&Entry) -> bool,
}

impl Process {
    pub(super) fn new(seed: u64, keeps: fn(&Entry) -> bool) -> Self {
        let (concurrent_tools, expiry) = World::settings(seed);
        let config = Config { run_limit: 6, concurrent_tools, expiry, ..Config::new("t".into()) };
        let (config, mut world) = (Arc::new(config), World::new(seed));
        // A pause cannot be replayed without the start before it.
        world.tools_pause = keeps(&CallEntry::Started { call: 0 }.into());
        Self {
            thread: Thread::new(config.clone(), Fold::default(), seed, world.now),
            world,
            stream: None,
            lineage: Lineage::new(),
            answers: Answers::default(),
            crashes: 0,
            is_copy: false,
            is_remote: seed % 8 < 4,
            traces: Default::default(),
            config,
            journal: Vec::new(),
            checkpoint: None,
            keeps,
        }
    }

    /// Gives the thread an input, as the driver does. A second process may decide first.
    pub(super) fn feed<T>(&mut self, input: &dyn Fn(&mut Self) -> T) -> T {
        loop {
            self.thread.configure(&self.config, self.world.gate(), self.peer());
            let (was_asking, savepoint) = (self.thread.takes_decisions(), self.thread.savepoint());
            let decisions = &self.journal[self.thread.saved() as usize..];
            self.thread.absorb(self.world.now, decisions).unwrap();
            if was_asking && !self.is_copy && self.world.rng.u32(..6) == 0 {
                self.decide_elsewhere();
            }
            let result = input(self);
            self.thread.advance();
            if self.act() {
                // The driver looks again soon, if a decision came and nothing raced with it.
                if self.thread.saved() < self.journal.len() as u64 {
                    self.feed(&|_| ());
                }
                return result;
            }
            self.world.witness.holds(was_asking, 4, "an append is misplaced");
            if self.world.witness.unsaved.take().is_some() {
                self.world.witness.saw("outrun");
            }
            let fold = self.fold(savepoint.saved as usize);
            self.thread.rewind(savepoint, fold);
        }
    }

    pub(super) fn check(&mut self) {
        let is_busy = self.stream.is_some() || self.world.is_busy();
        self.world.witness.check(&self.thread, is_busy);
        if !self.is_copy {
            self.lineage.check(&self.thread.snapshot(), &self.world.witness);
        }
        if !is_busy && self.world.running.is_empty() && !self.is_copy {
            self.world.witness.check_restored(&self.thread, &self.restored());
        }
    }

    pub(super) fn save_checkpoint(&mut self) {
        if !self.thread.is_at_work() && self.world.tools_pause {
            self.checkpoint = Some(self.thread.checkpoint().unwrap().into());
            self.world.witness.saw("checkpoint");
        }
    }

    pub(super) fn crash(&mut self) {
        self.world.crash();
        self.stream = None;
        self.thread = self.restored();
        self.thread.advance();
        self.act();
        self.check();
    }

    /// Half the schedules have an agent with tools of its own, and half a model.
    fn peer(&self) -> Peer {
        Peer { identity: self.is_remote.then(|| "agent".into()), model: None }
    }

    fn restored(&self) -> Thread {
        let mut thread = self.replayed(self.world.rng.get_seed());
        thread.recover();
        thread
    }

    fn replayed(&self, seed: u64) -> Thread {
        let fold = self.fold(self.journal.len());
        let mut thread = Thread::new(self.config.clone(), fold, seed, self.world.now);
        thread.configure(&self.config, self.world.gate(), self.peer());
        thread
    }

    pub(super) fn fold(&self, length: usize) -> Fold {
        let read = |text: &str| Fold::from_checkpoint(&self.config.id, text).unwrap();
        let is_usable = |fold: &Fold| {
            self.journal.get(fold.length as usize..length).is_some_and(|later| fold.can_take(later))
        };
        let start = self.checkpoint.as_deref().map(read).filter(is_usable).unwrap_or_default();
        let later = &self.journal[start.length as usize..length];
        start.with(later).unwrap()
    }

    fn decide_elsewhere(&mut self) {
        let seed = self.world.rng.u64(..);
        let other = self.replayed(seed);
        let holder = std::mem::replace(&mut self.thread, other);
        let decisions = self.world.choose_decisions(&self.thread.interrupts());
        if self.decide(&decisions, |thread, _, decisions| thread.relay(decisions)) {
            self.world.witness.saw("relayed");
            self.act();
        }
        self.thread = holder;
    }

    /// Returns false if an append lost a race.
    fn act(&mut self) -> bool {
        while let Some(action) = self.thread.poll_action() {
            match action {
                Outgoing::Append { expected, .. } if expected != self.journal.len() as u64 => {
                    return false;
                }
                Outgoing::Append { records, .. } => self.append(&records),
                Outgoing::Effect(Effect::StartRun(input), _) => {
                    let left = &self.thread.state.turn.left_to_agent;
                    self.world.witness.request(&input, &self.lineage.on_branch(), left);
                    self.answers.request(&input, &mut self.world.witness);
                    self.lineage.request(&input, &self.world.witness);
                    self.stream = Some(match self.is_copy {
                        true => agent::calm_stream(&input),
                        false => agent::stream(&mut self.world.rng, &input),
                    });
                }
                Outgoing::Effect(Effect::EndRun, _) => self.stream = None,
                Outgoing::Effect(Effect::Call(effect), saved) => self.world.perform(effect, saved),
                Outgoing::Effect(Effect::Notify(update), _) => self.world.hear(&update),
                Outgoing::Effect(Effect::NotifyShared(_) | Effect::TurnOver(_), _) => {}
            }
            self.crash_a_copy();
        }
        true
    }

    fn append(&mut self, records: &[Record]) {
        let json = serde_json::to_string(records).unwrap();
        for mut record in serde_json::from_str::<Vec<Record>>(&json).unwrap() {
            match &record.entry {
                Entry::Call(entry) => self.world.witness.saved(entry),
                Entry::Expired { id } => {
                    self.world.witness.saved(&CallEntry::Lapsed { id: id.clone() })
                }
                Entry::Said(_) | Entry::Cancelled => self.world.witness.moved_on(),
                _ => self.world.witness.save_consent(),
            }
            self.lineage.saved(&record.entry, &mut self.world.witness);
            self.answers.saved(&record.entry, &mut self.world.witness);
            // A stand-in keeps the positions of the records that follow.
            if !(self.keeps)(&record.entry) {
                record.entry = Entry::Events(Vec::new());
            }
            self.journal.push(record);
        }
        self.thread.handle_saved();
    }

    /// Called after each append and each effect, and so also before the next. Crashes that leave
    /// the same journal, grants and executions behind are one case.
    fn crash_a_copy(&mut self) {
        let traces = (self.journal.len(), self.world.traces());
        if self.is_copy || std::mem::replace(&mut self.traces, traces) == traces {
            return;
        }
        self.crashes += 1;
        let mut copy = Self {
            world: self.world.clone(),
            thread: Thread::new(self.config.clone(), Fold::default(), 0, self.world.now),
            stream: None,
            lineage: self.lineage.clone(),
            answers: self.answers.clone(),
            is_copy: true,
            config: self.config.clone(),
            journal: self.journal.clone(),
            checkpoint: self.checkpoint.clone(),
            ..*self
        };
        copy.world.tools_pause = false;
        copy.crash();
        copy.wind_up();
    }
}
