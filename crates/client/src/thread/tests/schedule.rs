//! What happens next: the person, the agent, the tools and the clock take turns at random.

use std::time::Duration;

use countersign_protocol::Content;
use serde_json::json;

use super::answers::marked;
use super::process::Process;
use crate::calls::tests::world::yes_to;
use crate::thread::Thread;
use crate::*;

impl Process {
    pub(super) fn take_step(&mut self) {
        self.world.let_time_pass();
        self.feed(&|this| this.thread.handle_timeout(this.world.now));
        let is_running = !self.world.running.is_empty();
        let grantable = self.thread.interrupts().iter().filter(|it| it.is_grantable()).count();
        match self.world.rng.u32(..115) {
            100..110 => self.go_back(),
            110..114 => self.enqueue(),
            114.. => self.withdraw(),
            0..3 => self.crash(),
            3..5 => self.world.revoke_grants(),
            5..7 => self.feed(&|this| this.thread.stop(this.world.now)),
            7..12 => drop(self.feed(&|this| this.thread.retry(this.world.now))),
            12..18 => self.send(),
            18..32 if grantable > 1 => self.grant_and_revoke(),
            18..45 if !self.world.ever_asked.is_empty() => self.decide_here(),
            _ if self.stream.is_some() => (0..self.world.rng.u32(1..12)).for_each(|_| self.read()),
            _ if self.world.previewing.is_some() => self.give_previews(),
            45..55 if is_running => self.inquire(),
            _ if is_running => self.end_a_tool(),
            95.. => self.save_checkpoint(),
            _ if self.thread.status() == Status::Waiting => self.decide_here(),
            _ => self.send(),
        }
        self.check();
    }

    /// Retries and agrees to everything, which is what would run a call a second time.
    pub(super) fn wind_up(&mut self) {
        for _ in 0..100 {
            match self.thread.status() {
                Status::Idle => return,
                Status::Failed(failure) if failure.kind() == FailureKind::InvalidOutput => return,
                Status::Running if self.stream.is_some() => (0..3).for_each(|_| self.read()),
                Status::Running if self.world.previewing.is_some() => self.give_previews(),
                Status::Running => self.end_a_tool(),
                Status::Waiting => {
                    let asked = self.thread.interrupts().remove(0);
                    self.feed(&|this| {
                        this.decide(&[(asked.id(), yes_to(&asked)).into()], Thread::resolve)
                    });
                }
                _ => self.feed(&|this| this.thread.retry(this.world.now)).unwrap(),
            }
            self.check();
        }
        self.world.witness.holds(false, 5, "the turn never ends");
    }

    /// Returns whether the decisions were taken.
    pub(super) fn decide(
        &mut self,
        decisions: &[Submission],
        how: fn(&mut Thread, Duration, &[Submission]) -> Result<(), Error>,
    ) -> bool {
        let open = self.thread.interrupts();
        let is_taken = how(&mut self.thread, self.world.now, decisions).is_ok();
        if is_taken {
            self.world.decided(&open, decisions);
        }
        is_taken
    }

    fn decide_here(&mut self) {
        let open = self.thread.interrupts();
        let decisions =
            match open.iter().find(|it| it.is_remote()).filter(|_| self.world.rng.bool()) {
                Some(asked) => vec![(asked.id(), marked(asked, self.world.rng.u64(..))).into()],
                None => self.world.choose_decisions(&open),
            };
        self.feed(&|this| this.decide(&decisions, Thread::resolve));
    }

    /// A call that a grant has settled waits only briefly, so chance seldom revokes the grant then.
    fn grant_and_revoke(&mut self) {
        let open = self.thread.interrupts();
        let asked = open.iter().rfind(|it| it.is_grantable()).unwrap();
        let always = [(asked.id(), Decision::approve().always(Scope::thread())).into()];
        self.feed(&|this| this.decide(&always, Thread::resolve));
        self.world.revoke_grants();
    }

    fn send(&mut self) {
        let (text, schema) =
            (self.new_text(), (self.world.rng.u32(..6) == 0).then(|| json!(false)));
        drop(self.feed(&|this| this.thread.send(this.world.now, text.clone(), schema.clone())));
    }

    fn enqueue(&mut self) {
        let text = self.new_text();
        self.feed(&|this| this.thread.enqueue(this.world.now, text.clone())).unwrap();
    }

    fn withdraw(&mut self) {
        if let Some(queued) = self.world.rng.choice(self.thread.snapshot().queue) {
            self.feed(&|this| this.thread.withdraw(this.world.now, &queued.id)).unwrap();
        }
    }

    fn go_back(&mut self) {
        let message =
            self.world.rng.choice(self.thread.snapshot().messages).map(|it| it.id().clone());
        let text = self.new_text();
        let plan = match (self.world.rng.u32(..6), message) {
            (0, Some(message)) => self.thread.plan_regenerate(Some(&message)).ok(),
            (1 | 2, Some(message)) => self.thread.plan_edit(&message, &text).ok(),
            (3, _) => self.thread.plan_switch(self.world.rng.usize(1..4)).ok().flatten(),
            _ => self.thread.plan_regenerate(None).ok(),
        };
        let Some(to) = plan else { return };
        let line = self.fold(to.length as usize).line();
        drop(self.feed(&|this| this.thread.go_back(this.world.now, to.clone(), line.clone())));
    }

    fn new_text(&mut self) -> Content {
        format!("hello {}", self.world.rng.u32(..)).into()
    }

    fn read(&mut self) {
        let Some(stream) = &mut self.stream else { return };
        let next = stream.pop_front();
        self.feed(&|this| match next.clone() {
            Some(event) => this.thread.handle_frame(this.world.now, event.into()),
            None => this.thread.handle_stream_end(this.world.now, Ok(())),
        });
    }

    fn give_previews(&mut self) {
        let previews = self.world.take_previews();
        self.feed(&|this| this.thread.handle_previews(this.world.now, previews.clone()));
    }

    fn inquire(&mut self) {
        let (ticket, inquiry) = self.world.inquiry();
        self.feed(&|this| {
            this.thread
                .handle_tool(this.world.now, |it| it.handle_inquiry(ticket, inquiry.clone()));
        });
    }

    fn end_a_tool(&mut self) {
        let (call, ending) = self.world.take_ending();
        self.feed(&|this| {
            this.thread.handle_tool(this.world.now, |it| it.handle_tool_end(call, ending.clone()));
        });
    }
}
