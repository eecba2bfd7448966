//! Keeps a model from making the same call twice in one turn, which small models do endlessly.

use countersign::Piece;
use serde_json::Value;

use crate::local::reply::Listener;
use crate::local::transcript::Turn;

/// Passes calls on as they are written. Only a call to a tool that was already used is held back,
/// until its arguments show whether it is a repeat.
pub(super) struct RepeatFilter<'a> {
    listener: &'a dyn Listener,
    made: Vec<(String, Value)>,
    open: Option<OpenCall>,
    passed_any: bool,
}

struct OpenCall {
    name: String,
    arguments: String,
    held: bool,
}

impl<'a> RepeatFilter<'a> {
    pub(super) fn new(turn: &Turn, listener: &'a dyn Listener) -> Self {
        let made = turn.calls().map(|call| (call.name.clone(), call.arguments.clone())).collect();
        Self { listener, made, open: None, passed_any: false }
    }

    /// Returns false at a repeat, which means that the model has nothing new to do.
    pub(super) fn pass(&mut self, piece: Piece) -> bool {
        match (&piece, &mut self.open) {
            (Piece::Call(name), open) => {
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
        if let Ok(arguments) = serde_json::from_str(&open.arguments) {
            let call = (open.name.clone(), arguments);
            if self.made.contains(&call) {
                self.open = None;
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
