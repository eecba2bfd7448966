//! What has changed since JavaScript last looked.
//!
//! A delta goes over as it is, once the thread has applied it. Any other change makes the view
//! stale, and JavaScript then asks the thread for a new one. So only the thread decides what an
//! event means.

use countersign::Update;
use countersign::protocol::{Event, MessageId, Patch, ToolCallId};
use serde::Serialize;

#[derive(Default, Serialize)]
pub(crate) struct Changes {
    /// The view is out of date, and `edits` no longer apply to it.
    stale: bool,
    /// The same for the shared state and `patches`.
    #[serde(skip)]
    stale_state: bool,
    edits: Vec<Edit>,
    patches: Vec<Patch>,
    notices: Vec<Notice>,
    events: Vec<Event>,
}

#[derive(Serialize)]
#[serde(tag = "to", rename_all = "lowercase")]
enum Edit {
    Text { id: MessageId, delta: String },
    Arguments { id: ToolCallId, delta: String },
    Activity { id: MessageId, kind: String, patch: Patch },
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Notice {
    #[serde(rename = "notice")]
    Plain {
        message: String,
    },
    Warning {
        code: &'static str,
        message: String,
    },
    Progress {
        call: usize,
        message: String,
    },
}

impl Changes {
    pub(crate) fn note(&mut self, update: Update, wants_events: bool) {
        match update {
            Update::Event(event) => {
                if wants_events {
                    self.events.push(event.clone());
                }
                self.note_event(event);
            }
            Update::Notice(message) => self.notices.push(Notice::Plain { message }),
            Update::Progress { call, text, .. } => {
                self.notices.push(Notice::Progress { call, message: text });
            }
            Update::Warning(warning) => {
                let (code, message) = (warning.code(), warning.to_string());
                // The thread skipped the event before this, which is already noted.
                if matches!(code, "patch-failed" | "missing-target" | "wrong-target") {
                    self.outdate_state();
                }
                self.notices.push(Notice::Warning { code, message });
            }
            _ => self.outdate(),
        }
    }

    /// Takes all that is noted. What is stale stays so.
    pub(crate) fn take(&mut self) -> Self {
        let next = Self { stale: self.stale, stale_state: self.stale_state, ..Self::default() };
        std::mem::replace(self, next)
    }

    /// Forgets what a new view holds anyway, and says whether that view must have the state.
    pub(crate) fn renew(&mut self) -> bool {
        self.stale = false;
        self.edits.clear();
        std::mem::take(&mut self.stale_state)
    }

    pub(crate) fn outdate_state(&mut self) {
        self.stale_state = true;
        self.patches.clear();
        self.outdate();
    }

    fn outdate(&mut self) {
        self.stale = true;
        self.edits.clear();
    }

    fn note_event(&mut self, event: Event) {
        match event {
            Event::TextMessageContent(e) if e.metadata.is_none() => {
                self.edit(Edit::Text { id: e.message_id, delta: e.delta });
            }
            Event::ReasoningMessageContent(e) if e.metadata.is_none() => {
                self.edit(Edit::Text { id: e.message_id, delta: e.delta });
            }
            Event::ToolCallArgs(e) if e.metadata.is_none() => {
                self.edit(Edit::Arguments { id: e.tool_call_id, delta: e.delta });
            }
            Event::ActivityDelta(e) if e.metadata.is_none() => {
                self.edit(Edit::Activity {
                    id: e.message_id,
                    kind: e.activity_type,
                    patch: e.patch,
                });
            }
            Event::StateDelta(_) if self.stale_state => {}
            Event::StateDelta(e) => self.patches.push(e.delta),
            Event::StateSnapshot(_) => self.outdate_state(),
            Event::TextMessageEnd(e) if e.metadata.is_none() => {}
            Event::ToolCallEnd(e) if e.metadata.is_none() => {}
            Event::Raw(_) | Event::Custom(_) => {}
            _ => self.outdate(),
        }
    }

    fn edit(&mut self, edit: Edit) {
        match (self.edits.last_mut(), edit) {
            _ if self.stale => {}
            (Some(Edit::Text { id: last, delta: text }), Edit::Text { id, delta })
                if *last == id =>
            {
                text.push_str(&delta);
            }
            (Some(Edit::Arguments { id: last, delta: text }), Edit::Arguments { id, delta })
                if *last == id =>
            {
                text.push_str(&delta);
            }
            (_, edit) => self.edits.push(edit),
        }
    }
}
