//! Keeps its own account of the branches and the queue, as lists of turns.

use std::collections::{BTreeSet, HashMap};

use countersign_protocol::{Message, MessageId, RunAgentInput};
use serde_json::Value;

use crate::calls::CallEntry;
use crate::calls::gate::Signer;
use crate::calls::tests::witness::Witness;
use crate::journal::{Entry, Return};
use crate::{Part, Queued, Snapshot};

#[derive(Clone)]
pub(super) struct Lineage {
    branches: Vec<Vec<Turn>>,
    current: usize,
    queue: Vec<Queued>,
    calls: Vec<Call>,
    /// For each turn's message, how many calls had been made when it was first sent.
    first_calls: HashMap<MessageId, usize>,
}

#[derive(Clone)]
struct Turn {
    prompt: MessageId,
    text: String,
    calls: Vec<usize>,
}

#[derive(Clone)]
struct Call {
    tool: String,
    arguments: Option<Value>,
    by_person: bool,
    has_started: bool,
}

impl Lineage {
    pub(super) fn new() -> Self {
        let (current, queue, calls, first_calls) = Default::default();
        Self { branches: vec![Vec::new()], current, queue, calls, first_calls }
    }

    pub(super) fn on_branch(&self) -> BTreeSet<usize> {
        self.turns().iter().flat_map(|turn| &turn.calls).copied().collect()
    }

    pub(super) fn saved(&mut self, entry: &Entry, witness: &mut Witness) {
        match entry {
            Entry::Said(message) => self.begin_turn(message.id(), &message.text()),
            Entry::Queued(queued) => self.queue.push(queued.clone()),
            Entry::Withdrawn { id } => self.queue.retain(|queued| queued.id != *id),
            Entry::Dequeued => {
                let queued = self.queue.remove(0);
                self.begin_turn(&queued.id, &queued.content.text());
                witness.saw("dequeued");
            }
            Entry::Returned { how, .. } => {
                witness.holds(witness.has_all_results(), 4, "a branch was left with a call open");
                self.go_back(how, witness);
            }
            Entry::Call(CallEntry::Proposed(call)) => {
                self.branches[self.current].last_mut().unwrap().calls.push(self.calls.len());
                let (tool, arguments) = (call.tool.clone(), call.arguments.as_deref().cloned());
                self.calls.push(Call { tool, arguments, by_person: false, has_started: false });
            }
            Entry::Call(CallEntry::Allowed { call, consent, edited }) => {
                let call = &mut self.calls[*call];
                call.by_person = consent.by == Signer::Person;
                call.arguments = edited.as_deref().cloned().or(call.arguments.take());
            }
            Entry::Call(CallEntry::Started { call }) => self.start(*call, witness),
            _ => {}
        }
    }

    pub(super) fn request(&self, input: &RunAgentInput, witness: &Witness) {
        let is_on_branch = |text: &str| self.turns().iter().any(|turn| turn.text == text);
        let mut prompts = input.messages.iter().filter(|it| matches!(it, Message::User(_)));
        let all_are = prompts.all(|it| is_on_branch(&it.text()));
        witness.holds(all_are, 2, "a request has a message of another branch, or a queued one");
    }

    pub(super) fn check(&self, snapshot: &Snapshot, witness: &Witness) {
        let number = |part: &Part| if let Part::Call(call) = part { call.number } else { None };
        let shown = BTreeSet::from_iter(snapshot.parts.iter().filter_map(number));
        witness.holds(shown == self.on_branch(), 4, "a call is shown on the wrong branch");
        witness.holds(snapshot.queue == self.queue, 4, "a queued message is lost");
        let current = snapshot.branches.iter().position(|branch| branch.current);
        let is_right =
            current == Some(self.current) && snapshot.branches.len() == self.branches.len();
        witness.holds(is_right, 4, "a branch is lost");
    }

    fn turns(&self) -> &[Turn] {
        &self.branches[self.current]
    }

    fn begin_turn(&mut self, prompt: &MessageId, text: &str) {
        self.first_calls.entry(prompt.clone()).or_insert(self.calls.len());
        let turn = Turn { prompt: prompt.clone(), text: text.into(), calls: Vec::new() };
        self.branches[self.current].push(turn);
    }

    fn go_back(&mut self, how: &Return, witness: &mut Witness) {
        match how {
            Return::Branch { message, edit } => {
                let at = self.turns().iter().position(|turn| turn.prompt == *message).unwrap();
                let text =
                    edit.as_ref().map_or(self.turns()[at].text.clone(), |it| it.text().into());
                self.branches.push(self.turns()[..at].to_vec());
                self.current = self.branches.len() - 1;
                self.begin_turn(message, &text);
                witness.saw(if edit.is_some() { "reworded" } else { "regenerated" });
            }
            Return::Switch { branch } => {
                self.current = *branch;
                witness.saw("switched");
            }
            Return::Undo => {
                let undone = self.branches[self.current].pop().unwrap();
                witness.holds(undone.calls.is_empty(), 4, "a turn was taken back with its calls");
                witness.saw("undone");
            }
        }
    }

    /// `pay` and `save` are the tools that ask.
    fn start(&mut self, at: usize, witness: &mut Witness) {
        let (call, on_branch) = (&self.calls[at], self.on_branch());
        let has_run =
            |other: &usize| self.calls[*other].has_started && self.calls[*other].tool == call.tool;
        let is_same =
            |other: &usize| has_run(other) && self.calls[*other].arguments == call.arguments;
        let mut aside = (0..at).filter(|other| !on_branch.contains(other));
        let turn = self.turns().iter().find(|turn| turn.calls.contains(&at)).unwrap();
        let is_made_up_for = |other| on_branch.range(other..turn.calls[0].max(other)).any(is_same);
        let repeats = aside.any(|other| {
            is_same(&other) && !is_made_up_for(other)
                || has_run(&other) && other >= self.first_calls[&turn.prompt]
        });
        if repeats && ["pay", "save"].contains(&&*call.tool) {
            witness.holds(call.by_person, 3, "a call of another branch was repeated unasked");
            witness.saw("repeated");
        }
        self.calls[at].has_started = true;
    }
}
