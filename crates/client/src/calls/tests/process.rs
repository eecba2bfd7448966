//! The least that can drive the calls: a journal, an outbox, and a second process that decides.

use countersign_protocol::Limits;

use super::world::{TOOLS, World, yes_to};
use crate::calls::{CallEntry, Calls, Doubt, Effect, Ledger, Output, Proposed, Settings};
use crate::ids::Ids;
use crate::outbox::{Outbox, Outgoing};
use crate::time::millis;
use crate::{CallResult, Cause, Interrupt, Submission};

#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "nearly all are calls")]
enum Saved {
    NewTurn,
    Call(u64, CallEntry),
}

pub(super) struct Process {
    pub(super) world: World,
    pub(super) crashes: u64,
    seed: u64,
    calls: Calls,
    journal: Vec<Saved>,
    /// It began as a crashed copy, and only winds the calls up.
    is_copy: bool,
    /// What had left a trace when a copy last crashed.
    traces: (usize, [usize; 2]),
    keeps: fn(&CallEntry) -> bool,
}

impl Process {
    pub(super) fn new(seed: u64, keeps: fn(&CallEntry) -> bool) -> Self {
        let mut world = World::new(seed);
        // A pause cannot be replayed without the start before it.
        world.tools_pause = keeps(&CallEntry::Started { call: 0 });
        let (calls, traces) = (replay(seed, &world, &[]), Default::default());
        Self { world, crashes: 0, seed, calls, journal: Vec::new(), is_copy: false, traces, keeps }
    }

    pub(super) fn take_step(&mut self) {
        self.world.let_time_pass();
        self.feed(Calls::handle_timeout);
        let is_running = !self.world.running.is_empty();
        match self.world.rng.u32(..100) {
            0..3 => self.crash(),
            3 => self.change_grants(World::revoke_grants),
            4 => self.change_grants(World::grant_in_another_thread),
            5..7 => self.move_on(|calls| calls.stop(Cause::Stopped)),
            7..12 if !self.calls.is_busy() => self.move_on(Calls::move_on),
            12..20 => self.decide_elsewhere(),
            20..40 if !self.world.ever_asked.is_empty() => self.decide_here(),
            _ if self.world.previewing.is_some() => self.give_previews(),
            40..50 if is_running => {
                let (ticket, inquiry) = self.world.inquiry();
                self.feed(|calls| calls.handle_inquiry(ticket, inquiry));
            }
            _ if is_running => self.end_a_tool(),
            _ if self.calls.is_settled() => self.propose(),
            _ => self.decide_here(),
        }
        self.check();
    }

    fn propose(&mut self) {
        let rng = &mut self.world.rng;
        let batch = Vec::from_iter((0..rng.u32(1..6)).map(|at| {
            let text =
                format!(r#"{{"n":{}{}"#, rng.u8(..5), if rng.u8(..8) == 0 { "" } else { "}" });
            let (id, tool) = (format!("c{at}").into(), rng.choice(TOOLS).unwrap().into());
            (Proposed { id, holder: "m".into(), tool, text, arguments: None }, rng.u8(..12))
        }));
        self.feed(|calls| {
            for (call, fate) in batch {
                if fate == 0 {
                    calls.close(call, CallResult::NotRun { cause: Cause::RunFailed });
                } else {
                    let entered = calls.propose(call);
                    calls.submit(entered, (fate == 1).then_some(Doubt::NotListed));
                }
            }
        });
    }

    fn move_on(&mut self, how: fn(&mut Calls)) {
        how(&mut self.calls);
        self.calls.ledger.begin_turn(&"prompt".into());
        self.act(Some(Saved::NewTurn));
        self.feed(|_| ());
    }

    fn change_grants(&mut self, change: fn(&mut World)) {
        change(&mut self.world);
        self.feed(|_| ());
    }

    fn decide_here(&mut self) {
        let decisions = self.world.choose_decisions(&self.open());
        self.decide(&decisions, false);
        self.feed(|_| ());
    }

    fn decide_elsewhere(&mut self) {
        let (other, known) = (replay(self.seed, &self.world, &self.journal), self.journal.len());
        let holder = std::mem::replace(&mut self.calls, other);
        let decisions = self.world.choose_decisions(&self.open());
        if self.decide(&decisions, true) {
            self.world.witness.saw("relayed");
        }
        self.act(None);
        self.calls = holder;
        for saved in &self.journal[known..] {
            let Saved::Call(at, entry) = saved else { continue };
            self.calls.handle_record(*at, entry).unwrap();
        }
        self.feed(|_| ());
    }

    fn decide(&mut self, decisions: &[Submission], relayed: bool) -> bool {
        let open = self.open();
        self.calls.gate = self.world.gate();
        let check = |it: &Submission| self.calls.check_decision(&it.id, &it.decision, relayed);
        let Ok(checked) = decisions.iter().map(check).collect() else { return false };
        self.calls.decide(checked, relayed);
        self.world.decided(&open, decisions);
        true
    }

    fn give_previews(&mut self) {
        let previews = self.world.take_previews();
        self.feed(|calls| calls.handle_previews(previews).unwrap());
    }

    fn end_a_tool(&mut self) {
        let (call, ending) = self.world.take_ending();
        self.feed(|calls| calls.handle_tool_end(call, ending));
    }

    fn feed(&mut self, input: impl FnOnce(&mut Calls)) {
        self.calls.gate = self.world.gate();
        self.calls.set_time(self.world.now);
        input(&mut self.calls);
        self.calls.deliver_replies();
        self.calls.advance().unwrap();
        self.act(None);
    }

    fn act(&mut self, last: Option<Saved>) {
        let mut outbox = Outbox::<Saved, Effect>::new(self.journal.len() as u64);
        while let Some(output) = self.calls.poll_output() {
            match output {
                Output::Record(entry) => outbox.record(Saved::Call(millis(self.world.now), entry)),
                Output::Effect(effect) => outbox.push(effect),
                Output::Update(update) => self.world.hear(&update),
            }
        }
        last.into_iter().for_each(|last| outbox.record(last));
        while let Some(outgoing) = outbox.poll() {
            match outgoing {
                Outgoing::Effect(effect, saved) => self.world.perform(effect, saved),
                Outgoing::Append { records, .. } => {
                    records.into_iter().for_each(|record| self.append(record));
                    outbox.handle_saved();
                }
            }
            self.crash_a_copy();
        }
    }

    fn append(&mut self, record: Saved) {
        match &record {
            Saved::NewTurn => self.world.witness.moved_on(),
            Saved::Call(_, entry) => self.world.witness.saved(entry),
        }
        if !matches!(&record, Saved::Call(_, entry) if !(self.keeps)(entry)) {
            self.journal.push(record);
        }
    }

    fn crash(&mut self) {
        self.world.crash();
        self.calls = replay(self.seed, &self.world, &self.journal);
        self.feed(|calls| {
            calls.recover();
            calls.expire_questions();
        });
    }

    /// Crashes that leave the same journal, grants and executions behind are one case.
    fn crash_a_copy(&mut self) {
        let traces = (self.journal.len(), self.world.traces());
        if self.is_copy || std::mem::replace(&mut self.traces, traces) == traces {
            return;
        }
        self.crashes += 1;
        let (world, journal) = (self.world.clone(), self.journal.clone());
        let calls = replay(self.seed, &world, &[]);
        let mut copy = Self { world, calls, journal, is_copy: true, ..*self };
        copy.world.tools_pause = false;
        copy.crash();
        copy.wind_up();
    }

    fn wind_up(&mut self) {
        for _ in 0..100 {
            self.check();
            let open = self.open();
            match open.first() {
                _ if self.world.previewing.is_some() => self.give_previews(),
                _ if !self.world.running.is_empty() => self.end_a_tool(),
                Some(asked) => {
                    self.decide(&[(asked.id(), yes_to(asked)).into()], false);
                    self.feed(|_| ());
                }
                None => return,
            }
        }
        self.world.witness.holds(false, 5, "the calls never end");
    }

    fn check(&mut self) {
        let (open, is_busy) = (self.open(), self.world.is_busy());
        let witness = &mut self.world.witness;
        witness.holds(self.calls.is_busy() == is_busy, 5, "it does not say what is at work");
        let is_over = !is_busy && open.is_empty();
        witness.holds(is_over == self.calls.is_settled(), 5, "a call waits on nothing");
        witness.holds(!is_over || witness.has_all_results(), 4, "a call dangles");
        witness.check_questions(open);
        witness.check_grants();
    }

    fn open(&self) -> Vec<Interrupt> {
        self.calls.ledger.interrupts().collect()
    }
}

fn replay(seed: u64, world: &World, journal: &[Saved]) -> Calls {
    let mut ledger = Ledger::default();
    ledger.begin_turn(&"prompt".into());
    for saved in journal {
        match saved {
            Saved::NewTurn => ledger.begin_turn(&"prompt".into()),
            Saved::Call(at, entry) => ledger.apply(*at, entry).unwrap(),
        }
    }
    let (concurrent, expiry) = World::settings(seed);
    let (thread, limits) = ("t".into(), Limits::new());
    let settings = Settings { thread, expiry, person: None, concurrent, limits };
    let ids = Ids::new(world.rng.get_seed(), journal.len() as u64);
    let mut calls = Calls::new(settings, world.gate(), ledger, ids);
    calls.set_time(world.now);
    calls
}
