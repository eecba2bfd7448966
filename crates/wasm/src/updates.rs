//! The updates that JavaScript has not taken yet.

use countersign::{BoxStream, Change, Numbered, Update};
use countersign_protocol::compact;
use futures::{FutureExt, StreamExt};

use crate::json;

pub(crate) struct Updates {
    /// Events and notices come from here, since a subscription has no events and needs the lease.
    listener: BoxStream<Update>,
    heard: Vec<Update>,
    pub(crate) wants_events: bool,
    /// Absent while JavaScript shows the thread as its journal has it.
    pub(crate) subscription: Option<BoxStream<Numbered>>,
    changes: Vec<Change>,
}

impl Updates {
    pub(crate) fn new(listener: BoxStream<Update>) -> Self {
        let (heard, changes) = (Vec::new(), Vec::new());
        Self { listener, heard, wants_events: false, subscription: None, changes }
    }

    /// Whether the driver has published anything since the last time.
    pub(crate) fn poll(&mut self) -> bool {
        let mut any = false;
        for update in ready(&mut self.listener) {
            any = true;
            match update {
                Update::Event(_) if self.wants_events => self.heard.push(update),
                Update::Notice(_) | Update::Progress { .. } | Update::Warning(_) => {
                    self.heard.push(update);
                }
                _ => {}
            }
        }
        // One change is enough to tell. The rest stay in their queue, where deltas are joined.
        if self.changes.is_empty() {
            self.changes.extend(self.subscription.iter_mut().flat_map(ready_changes).next());
        }
        any || !self.changes.is_empty()
    }

    pub(crate) fn unsubscribe(&mut self) {
        self.subscription = None;
        self.changes.clear();
    }

    /// The JSON of `{ changes, updates }`.
    pub(crate) fn take(&mut self) -> String {
        self.poll();
        let later = self.subscription.iter_mut().flat_map(ready_changes);
        let changes = Vec::from_iter(self.changes.drain(..).chain(later).map(|it| write(&it)));
        let updates = json::write(&std::mem::take(&mut self.heard));
        format!(r#"{{"changes":[{}],"updates":{updates}}}"#, changes.join(","))
    }
}

/// An agent's own call can hold a number that JavaScript would round. Its question then has the
/// arguments as text.
pub(crate) fn write(change: &Change) -> String {
    let (interrupts, pointer) = match change {
        Change::Interrupts(splice) => (&splice.insert[..], "/insert"),
        Change::Snapshot { snapshot } => (snapshot.turn.interrupts(), "/snapshot/turn/interrupts"),
        _ => return json::write(change),
    };
    let mut written = None;
    for (at, interrupt) in interrupts.iter().enumerate() {
        if let Some(arguments) = interrupt.arguments()
            && json::check_numbers(arguments).is_err()
        {
            let shown = written.get_or_insert_with(|| {
                compact::to_value(change).expect("the client keeps out what is nested too deeply")
            });
            let shown = shown.pointer_mut(pointer).expect("the change has its interrupts there");
            shown[at]["arguments"] = arguments.to_string().into();
        }
    }
    written.as_ref().map_or_else(|| json::write(change), json::write)
}

fn ready<T>(stream: &mut BoxStream<T>) -> impl Iterator<Item = T> {
    std::iter::from_fn(|| stream.next().now_or_never().flatten())
}

fn ready_changes(subscription: &mut BoxStream<Numbered>) -> impl Iterator<Item = Change> {
    ready(subscription).filter_map(|numbered| match numbered.update {
        Update::Change(change) => Some(change),
        _ => None,
    })
}
