//! Every frame of a stream with all that it breaks, where findings would fold the repeats.

use countersign::protocol::Event;

use crate::findings::Breach;

#[derive(Debug, Default)]
pub(crate) struct Trace {
    pub(crate) frames: Vec<TracedFrame>,
    /// What was found since the last frame.
    pub(crate) loose: Vec<Breach>,
}

#[derive(Debug)]
pub(crate) struct TracedFrame {
    pub(crate) text: String,
    pub(crate) line: u64,
    pub(crate) name: Option<&'static str>,
    /// The events that it stands for.
    pub(crate) events: Vec<Event>,
    /// Its own, and those of the framing before it.
    pub(crate) breaches: Vec<Breach>,
}

impl Trace {
    pub(super) fn note(&mut self, breach: &Breach) {
        if self.loose.last() != Some(breach) {
            self.loose.push(breach.clone());
        }
    }

    pub(super) fn end_frame(
        &mut self,
        text: &[u8],
        line: u64,
        name: Option<&'static str>,
        events: Vec<Event>,
    ) {
        let (text, breaches) =
            (String::from_utf8_lossy(text).into(), std::mem::take(&mut self.loose));
        self.frames.push(TracedFrame { text, line, name, events, breaches });
    }
}
