//! The right to start a tool once.

use std::sync::Arc;
use std::time::Duration;

use countersign_protocol::{ThreadId, ToolCallId};
use serde_json::Value;

use super::Gate;
use super::recheck::{Passed, Recheck};
use crate::outbox::Saved;
use crate::{Preview, Resumed, Shareable, Tool};

/// A call that passed the gate, and waits for its `started` record to be durable.
pub(crate) struct Clearance {
    passed: Passed,
    ids: (ThreadId, ToolCallId),
    preview: Option<Arc<Preview>>,
    resumed: Option<Resumed>,
}

impl Clearance {
    pub(super) fn new(
        passed: Passed,
        ids: (ThreadId, ToolCallId),
        preview: Option<Arc<Preview>>,
    ) -> Self {
        Self { passed, ids, preview, resumed: None }
    }

    pub(crate) fn resuming(self, resumed: Option<Resumed>) -> Self {
        Self { resumed, ..self }
    }

    pub(crate) fn timeout(&self) -> Duration {
        self.passed.proposal.tool.timeout
    }

    /// `gate_now` gives the tools and the policy as they are whenever it is called.
    pub(crate) fn into_permit(
        self,
        _proof: Saved,
        gate_now: impl Fn() -> Gate + Shareable,
    ) -> Permit {
        let Self { passed, ids, preview, resumed } = self;
        let (tool, arguments) = (passed.proposal.tool.clone(), passed.proposal.arguments.clone());
        let recheck = Recheck::new(passed, gate_now);
        Permit(Start { tool, arguments, ids, preview, resumed, recheck })
    }
}

/// The right to start one tool with one set of arguments. It cannot be cloned, and
/// [`Tool::start`] consumes it.
pub(crate) struct Permit(Start);

/// What a [`Permit`] was for.
pub(crate) struct Start {
    pub(crate) tool: Arc<Tool>,
    pub(crate) arguments: Arc<Value>,
    pub(crate) ids: (ThreadId, ToolCallId),
    pub(crate) preview: Option<Arc<Preview>>,
    pub(crate) resumed: Option<Resumed>,
    pub(crate) recheck: Recheck,
}

impl Permit {
    pub(crate) fn spend(self) -> Start {
        self.0
    }
}
