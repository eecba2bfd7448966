//! A thread's changes, as the few edits that a binding has to know.
//!
//! The changes are applied here, JSON patches included. What streams crosses as its delta, and a
//! message or a part only when it changes.

use countersign::protocol::Message;
use countersign::{Change, Part, Snapshot, Splice, Subscription, Update};
use futures::{StreamExt, stream};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::feed::{BATCH_SIZE, Batches};
use crate::json;

/// An edit to a snapshot. `message` and `part` are positions in its `messages` and `parts`.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub(crate) enum Edit<'a> {
    /// Replace it.
    Whole { snapshot: &'a Snapshot },
    /// Add `delta` to the message's `content`, the part's `text` and `turn.text`.
    Text { message: usize, part: usize, delta: &'a str },
    /// Add `delta` to the message's `content` and the part's `text`.
    Reasoning { message: usize, part: usize, delta: &'a str },
    /// Add `delta` to the arguments of the message's call. Any `arguments` replace the part's.
    Arguments {
        message: usize,
        call: usize,
        part: usize,
        delta: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        arguments: Option<&'a Value>,
    },
    /// Splice `messages`.
    Messages { at: usize, remove: usize, insert: &'a [Message] },
    /// Splice `parts`.
    Parts { at: usize, remove: usize, insert: &'a [Part] },
    /// Replace `state`.
    State { state: &'a Value },
    /// Replace all but `messages`, `parts` and `state`.
    Rest { snapshot: &'a Snapshot },
}

pub(crate) fn batches(subscription: Subscription) -> Batches {
    let Subscription { mut snapshot, updates } = subscription;
    let first = vec![json(&Edit::Whole { snapshot: &snapshot })];
    let later = updates.ready_chunks(BATCH_SIZE).map(move |updates| {
        let mut editor = Editor::new(&mut snapshot);
        updates.iter().for_each(|it| editor.apply(&it.update));
        editor.finish()
    });
    Box::pin(stream::iter([first]).chain(later))
}

/// What crosses whole is written once, however often a batch changes it.
struct Editor<'a> {
    snapshot: &'a mut Snapshot,
    edits: Vec<String>,
    /// The message and the part of an activity that has been patched.
    activity: Option<(usize, usize)>,
    has_new_state: bool,
    has_new_rest: bool,
}

impl<'a> Editor<'a> {
    fn new(snapshot: &'a mut Snapshot) -> Self {
        Self { snapshot, edits: vec![], activity: None, has_new_state: false, has_new_rest: false }
    }

    fn apply(&mut self, update: &Update) {
        let Update::Change(change) = update else { return };
        let activity = match *change {
            Change::Activity { message, part, .. } => Some((message, part)),
            _ => None,
        };
        self.move_to(activity);
        self.snapshot.apply(update).expect("a subscription's updates fit its snapshot");
        let edit = match *change {
            Change::Snapshot { ref snapshot } => Edit::Whole { snapshot },
            Change::Text { message, part, ref delta } => Edit::Text { message, part, delta },
            Change::Reasoning { message, part, ref delta } => {
                Edit::Reasoning { message, part, delta }
            }
            Change::Arguments { message, call, part, ref delta, ref arguments } => {
                Edit::Arguments { message, call, part, delta, arguments: arguments.as_deref() }
            }
            Change::Messages(Splice { at, remove, ref insert }) => {
                Edit::Messages { at, remove, insert }
            }
            Change::Parts(Splice { at, remove, ref insert }) => Edit::Parts { at, remove, insert },
            Change::Activity { .. } => return,
            Change::State { .. } | Change::StatePatch { .. } => {
                self.has_new_state = true;
                return;
            }
            _ => {
                self.has_new_rest = true;
                return;
            }
        };
        self.edits.push(json(&edit));
    }

    /// Writes a patched activity before any other change can move it.
    fn move_to(&mut self, activity: Option<(usize, usize)>) {
        let left = std::mem::replace(&mut self.activity, activity);
        if let Some((message, part)) = left.filter(|_| left != activity) {
            let insert = &self.snapshot.messages[message..=message];
            self.edits.push(json(&Edit::Messages { at: message, remove: 1, insert }));
            let insert = &self.snapshot.parts[part..=part];
            self.edits.push(json(&Edit::Parts { at: part, remove: 1, insert }));
        }
    }

    fn finish(mut self) -> Vec<String> {
        self.move_to(None);
        let Self { snapshot, mut edits, has_new_state, has_new_rest, .. } = self;
        if has_new_state {
            edits.push(json(&Edit::State { state: &snapshot.state }));
        }
        if has_new_rest {
            let Snapshot { messages, parts, state, .. } = snapshot;
            let kept = (std::mem::take(messages), std::mem::take(parts), state.take());
            edits.push(json(&Edit::Rest { snapshot }));
            (snapshot.messages, snapshot.parts, snapshot.state) = kept;
        }
        edits
    }
}
