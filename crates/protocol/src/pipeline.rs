//! The one way from a connection to the application.

use crate::{Event, Violation, expand::Expander, verify::Verifier};

/// One item of a connection's stream.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Frame {
    /// An event that is already typed.
    Event(Event),
}

impl<E: Into<Event>> From<E> for Frame {
    fn from(event: E) -> Self {
        Self::Event(event.into())
    }
}

/// Turns the frames of one stream into verified events: it expands chunks, then checks the order.
#[derive(Debug, Default)]
pub struct Pipeline {
    expander: Expander,
    verifier: Verifier,
    rejected: Option<Violation>,
}

impl Pipeline {
    /// A pipeline for a new stream.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives `deliver` each event that the frame stands for.
    ///
    /// # Errors
    /// The frame breaks the protocol. The stream is then rejected, and so is every later frame.
    pub fn push(&mut self, frame: Frame, mut deliver: impl FnMut(Event)) -> Result<(), Violation> {
        if let Some(violation) = &self.rejected {
            return Err(violation.clone());
        }
        let Frame::Event(event) = frame;
        self.expander
            .expand(event, &mut |event| {
                self.verifier.check(&event)?;
                deliver(event);
                Ok(())
            })
            .inspect_err(|violation| self.rejected = Some(violation.clone()))
    }

    /// Whether the stream may end here. If it ends anywhere else, it was truncated.
    pub fn is_complete(&self) -> bool {
        self.rejected.is_none() && self.verifier.is_between_runs()
    }
}
