//! All that is around the calls in a simulation: the tools, the person, the grants and the clock.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use countersign_protocol::InterruptId;
use fastrand::Rng;
use futures::FutureExt;
use serde_json::{Value, json};

use super::grants::{Promised, Reach};
use super::witness::{ALLOWED, DENIED, Witness};
use crate::calls::gate::{Fingerprint, Gate, Permit};
use crate::calls::{Effect, Previewed, Ticket};
use crate::grant::{Grants, ThreadMark};
use crate::outbox::Saved;
use crate::tool::Ending;
use crate::view::DecisionKind;
use crate::*;

pub(crate) const TOOLS: [&str; 9] =
    ["pay", "pay", "pay", "save", "save", "look", "look", "pick", "missing"];

#[derive(Clone)]
pub(crate) struct World {
    pub(crate) rng: Rng,
    pub(crate) now: Duration,
    /// How each running tool will end.
    pub(crate) running: BTreeMap<usize, Ending>,
    pub(crate) previewing: Option<Vec<(usize, Fingerprint)>>,
    /// What previews describe.
    previewed: u8,
    grants: Grants,
    pub(crate) ever_asked: Vec<InterruptId>,
    pub(crate) witness: Witness,
    pub(crate) tools_pause: bool,
}

impl World {
    pub(crate) fn new(seed: u64) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            now: Duration::ZERO,
            running: BTreeMap::new(),
            previewing: None,
            previewed: 0,
            grants: Grants::empty(),
            ever_asked: Vec::new(),
            witness: Witness::new(seed, Self::settings(seed).0),
            tools_pause: true,
        }
    }

    /// Whether tools run at the same time, and when questions expire.
    pub(crate) fn settings(seed: u64) -> (bool, Option<Duration>) {
        (seed.is_multiple_of(4), seed.is_multiple_of(3).then_some(Duration::from_secs(90)))
    }

    pub(crate) fn gate(&self) -> Gate {
        let mut gate = GATE.with(Gate::clone);
        gate.grants = Arc::new(self.grants.clone());
        gate
    }

    pub(crate) fn let_time_pass(&mut self) {
        self.now += Duration::from_millis(self.rng.u64(..2000));
        if self.rng.u32(..50) == 0 {
            self.now += Duration::from_secs(100);
        }
        self.previewed ^= u8::from(self.rng.u32(..6) == 0);
    }

    pub(crate) fn crash(&mut self) {
        self.running.clear();
        (self.previewing, self.witness.unsaved) = (None, None);
    }

    /// What has left a trace outside the journal.
    pub(crate) fn traces(&self) -> [usize; 2] {
        [self.grants.held.len(), self.witness.effects]
    }

    /// Whether a preview is being looked up, or a tool runs that asks nothing.
    pub(crate) fn is_busy(&self) -> bool {
        self.previewing.is_some()
            || !self.running.keys().all(|call| self.witness.is_asking_live(*call))
    }

    pub(crate) fn perform(&mut self, effect: Effect, saved: Saved) {
        match effect {
            Effect::StartTool(call, clearance) => {
                self.start_tool(call, clearance.into_permit(saved, || GATE.with(Gate::clone)))
            }
            Effect::CancelTool(call) => drop(self.running.remove(&call)),
            Effect::StartPreviews(calls) => {
                let calls = calls.into_iter().map(|(at, it)| (at, it.fingerprint().clone()));
                self.previewing = Some(calls.collect());
            }
            Effect::CancelPreviews => self.previewing = None,
            Effect::Reply(..) => self.witness.saw("replied"),
            Effect::Grant(grant) => self.grants.add(*grant),
            Effect::Revoke(id) => self.grants.revoke(id),
        }
    }

    pub(crate) fn hear(&mut self, update: &Update) {
        if let Update::Asked(asked) = update {
            self.ever_asked.push(asked.id().clone());
        }
    }

    pub(crate) fn take_previews(&mut self) -> Vec<Previewed> {
        let preview = Some(Arc::new(Preview::new().state([self.previewed])));
        self.witness.latest_preview.clone_from(&preview);
        let previewed =
            |(call, fingerprint)| Previewed { call, fingerprint, preview: preview.clone() };
        self.previewing.take().unwrap().into_iter().map(previewed).collect()
    }

    pub(crate) fn take_ending(&mut self) -> (usize, Ending) {
        let call = self.rng.choice(self.running.keys().copied()).unwrap();
        (call, self.running.remove(&call).unwrap())
    }

    pub(crate) fn inquiry(&mut self) -> (Ticket, Inquiry) {
        let call = self.rng.choice(self.running.keys().copied()).unwrap();
        (Ticket { call, serial: self.rng.u64(..) }, Inquiry::url("Now", "u"))
    }

    /// Mostly one, and never two for one question.
    pub(crate) fn choose_decisions(&mut self, open: &[Interrupt]) -> Vec<Submission> {
        let count = if self.rng.u32(..4) == 0 { 3 } else { 1 };
        let chosen = BTreeMap::from_iter((0..count).map(|_| self.choose_decision(open)));
        chosen.into_iter().map(Submission::from).collect()
    }

    /// Tells the witness of decisions that were taken while these questions were open.
    pub(crate) fn decided(&mut self, open: &[Interrupt], decisions: &[Submission]) {
        decisions.iter().for_each(|it| self.decided_one(open, &it.id, &it.decision));
        if decisions.len() > 1 {
            self.witness.saw("batch");
        }
    }

    pub(crate) fn revoke_grants(&mut self) {
        self.grants.held.clone().into_iter().for_each(|it| self.grants.revoke(it.id().into()));
        self.witness.grants.clear();
    }

    pub(super) fn grant_in_another_thread(&mut self) {
        let (tool, arguments) = (self.rng.choice(["pay", "save"]).unwrap(), json!({"n": 1}));
        let reach = self.rng.choice([Reach::Exact, Reach::AtMost(2)]).unwrap();
        let call = self.gate().admit(tool, arguments.clone().into()).unwrap();
        let (id, thread) =
            (self.rng.u64(..).to_string(), ThreadMark { id: "u".into(), first_prompt: None });
        self.grants.add(
            Grant::new(id, self.now, (call.tool(), &arguments), reach.scope(), thread).unwrap(),
        );
        self.witness.grants.push(Promised { tool: tool.into(), reach, arguments, call: None });
    }

    fn choose_decision(&mut self, open: &[Interrupt]) -> (InterruptId, Decision) {
        let open = self.rng.choice(open).filter(|_| self.rng.u32(..8) > 0);
        let id = open.map(Interrupt::id).or(self.rng.choice(&self.ever_asked));
        let decision = match self.rng.u32(..14) {
            0..4 => Decision::approve(),
            4..7 => Decision::approve().always(Reach::choose(&mut self.rng).scope()),
            7 => Decision::edit(json!({"n": self.rng.u32(100..)})),
            8 => Decision::edit(json!({"n": self.rng.choice([json!("five"), json!(DENIED)])})),
            9 | 10 => Decision::deny("no"),
            11 => Decision::cancel(),
            _ => Decision::answer(json!({"approved": "false"})),
        };
        (id.cloned().unwrap_or_else(|| "never".into()), decision)
    }

    fn decided_one(&mut self, open: &[Interrupt], id: &InterruptId, decision: &Decision) {
        let Some(asked) = open.iter().find(|asked| asked.id() == id) else {
            let says_no = [Decision::deny("no"), Decision::cancel()].contains(decision);
            let is_in_time = says_no && !self.witness.has_started(id);
            self.witness.holds(is_in_time, 3, "a closed question was decided again");
            return self.witness.saw("withdrawn");
        };
        let always = decision.always.as_ref().map(Reach::of);
        match &decision.kind {
            _ if asked.kind() != InterruptKind::ToolApproval || asked.is_remote() => {}
            DecisionKind::Approve {} => {
                self.witness.consent(id, asked.arguments().unwrap().clone(), always)
            }
            DecisionKind::Edit { arguments } => self.witness.consent(id, arguments.clone(), always),
            _ => {}
        }
    }

    fn start_tool(&mut self, call: usize, permit: Permit) {
        let signals = futures::channel::mpsc::unbounded().0;
        let ending = Tool::start(permit, Cancellation::new().0, signals).now_or_never().unwrap();
        let Ending::Returned(got) = ending else { panic!("the tools only echo") };
        let (arguments, is_resumed): (Value, bool) = serde_json::from_str(&got.text()).unwrap();
        self.witness.execution(call, &arguments, is_resumed, self.running.len());
        let ending = match self.rng.u32(..10) {
            0 => Ending::Failed("oops".into()),
            1 => Ending::Unknown("the server left".into()),
            2 if self.tools_pause => {
                Ending::Paused(InputRequired::new(json!(call), vec![Inquiry::url("Go", "u")]))
            }
            _ => Ending::Returned(got),
        };
        self.running.insert(call, ending);
    }
}

/// The answer that lets a question's call go on, which is what would run it a second time.
pub(crate) fn yes_to(question: &Interrupt) -> Decision {
    match question.kind() {
        InterruptKind::ToolResult | InterruptKind::Agent => Decision::answer(1),
        _ => Decision::approve(),
    }
}

thread_local! {
    static GATE: Gate = {
        let schema = json!({"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]});
        let echo = |name| {
            Tool::from_schema(name, "", schema.clone(), |got, context| async move {
                Ok((got, context.resumed.is_some()))
            })
        };
        let save = echo("save").needs_approval().preview(|_: Value| async { Ok(Preview::new()) });
        let tools = vec![echo("pay").needs_approval(), save, echo("look"), Tool::manual("pick", "", schema.clone())];
        let mut gate = Gate::new(tools).unwrap();
        gate.policy = Policy::new([
            Rule::allow("pay").when("n", Matcher::equals(ALLOWED)),
            Rule::deny("*").when("n", Matcher::equals(DENIED)),
        ]).unwrap();
        gate
    };
}
