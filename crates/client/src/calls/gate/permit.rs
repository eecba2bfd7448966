//! The right to start a tool once.

use std::sync::Arc;
use std::time::Duration;

use countersign_protocol::{ThreadId, ToolCallId};
use serde_json::Value;

use super::Proposal;
use crate::outbox::Saved;
use crate::{Preview, Resumed, Tool};

/// A call that passed the gate, and waits for its `started` record to be durable.
pub(crate) struct Clearance {
    proposal: Proposal,
    ids: (ThreadId, ToolCallId),
    preview: Option<Arc<Preview>>,
    resumed: Option<Resumed>,
}

impl Clearance {
    pub(super) fn new(
        proposal: Proposal,
        ids: (ThreadId, ToolCallId),
        preview: Option<Arc<Preview>>,
    ) -> Self {
        Self { proposal, ids, preview, resumed: None }
    }

    pub(crate) fn resuming(self, resumed: Option<Resumed>) -> Self {
        Self { resumed, ..self }
    }

    pub(crate) fn timeout(&self) -> Duration {
        self.proposal.tool.timeout
    }

    pub(crate) fn into_permit(self, _proof: Saved) -> Permit {
        Permit(self)
    }
}

/// The right to start one tool with one set of arguments. It cannot be cloned, and
/// [`Tool::start`] consumes it.
pub(crate) struct Permit(Clearance);

impl Permit {
    pub(crate) fn preview(&self) -> Option<Arc<Preview>> {
        self.0.preview.clone()
    }

    pub(crate) fn spend(self) -> (Arc<Tool>, (ThreadId, ToolCallId), Value, Option<Resumed>) {
        let Clearance { proposal, ids, resumed, .. } = self.0;
        (proposal.tool, ids, Arc::unwrap_or_clone(proposal.arguments), resumed)
    }
}
