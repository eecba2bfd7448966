//! Keeps a model from making the same call twice in one turn, which small models do endlessly.

use countersign::Piece;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::reply::Listener;
use super::transcript::{Call, Turn};

/// Passes calls on as they are written. Only a call to a tool that was already used is held back,
/// until its arguments show whether it is a repeat.
pub(super) struct RepeatFilter<'a> {
    listener: &'a dyn Listener,
    made: Vec<(String, Value)>,
    /// Whether a call to another tool empties `made`.
    forgets: bool,
    open: Option<OpenCall>,
    passed_any: bool,
    saw_repeat: bool,
}

struct OpenCall {
    name: String,
    arguments: String,
    held: bool,
}

impl<'a> RepeatFilter<'a> {
    /// Any call of `turn` counts.
    pub(super) fn new(turn: &Turn, listener: &'a dyn Listener) -> Self {
        Self::after(turn.calls(), listener)
    }

    /// A call stops counting once another tool is used, which may have changed what it would give.
    pub(super) fn unless_outdated(turn: &Turn, listener: &'a dyn Listener) -> Self {
        let calls: Vec<_> = turn.calls().collect();
        let latest = calls.chunk_by(|a, b| a.name == b.name).next_back().unwrap_or_default();
        Self { forgets: true, ..Self::after(latest.iter().copied(), listener) }
    }

    fn after<'c>(calls: impl Iterator<Item = &'c Call>, listener: &'a dyn Listener) -> Self {
        let made = calls.map(|call| (call.name.clone(), call.arguments.clone())).collect();
        Self { listener, made, forgets: false, open: None, passed_any: false, saw_repeat: false }
    }

    pub(super) fn saw_repeat(&self) -> bool {
        self.saw_repeat
    }

    /// Returns false at a repeat, which means that the model has nothing new to do.
    pub(super) fn pass(&mut self, piece: Piece) -> bool {
        match (&piece, &mut self.open) {
            (Piece::Call(name), open) => {
                self.made.retain(|(made, _)| !self.forgets || made == name);
                let held = self.made.iter().any(|(made, _)| made == name);
                *open = Some(OpenCall { name: name.clone(), arguments: String::new(), held });
            }
            (Piece::Arguments(more), Some(open)) => open.arguments.push_str(more),
            _ => {}
        }
        let Some(open) = &self.open else { return true };
        if !open.held {
            self.listener.hear(piece);
            self.passed_any = true;
        }
        if serde_json::from_str::<IgnoredAny>(&open.arguments).is_ok() {
            // Two numbers that round to the same are not the same.
            let call = (open.name.clone(), crate::arguments::parse(&open.arguments).into());
            if self.made.contains(&call) {
                (self.open, self.saw_repeat) = (None, true);
                return false;
            }
            self.made.push(call);
            self.release();
        }
        true
    }

    /// Passes on a call that was cut off, as it is. Returns whether any call was passed on.
    pub(super) fn finish(mut self) -> bool {
        self.release();
        self.passed_any
    }

    fn release(&mut self) {
        if let Some(OpenCall { name, arguments, held: true }) = self.open.take() {
            self.listener.hear(Piece::Call(name));
            self.listener.hear(Piece::Arguments(arguments));
            self.passed_any = true;
        }
    }
}
