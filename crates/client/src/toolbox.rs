//! Tools that come and go.

use std::sync::{Arc, Mutex};

use countersign_protocol::Context;

use crate::calls::gate::Offer;
use crate::portable::lock;
use crate::{Error, Tool};

/// A set of tools that can change while clients use it, as an MCP server's do. Its clones share the
/// set.
///
/// A call is judged against the tools as they are when it is proposed, and again just before it
/// starts. Where a client has a [tool of its own](crate::ChatBuilder::tool) of the same name, that
/// one is offered, and of two toolboxes' tools the first's.
#[derive(Clone, Default)]
pub struct Toolbox(Arc<Mutex<Offer>>);

impl Toolbox {
    /// An empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces all the tools. Those that are invalid are left out, each with an error.
    #[must_use]
    pub fn replace(&self, tools: impl IntoIterator<Item = Tool>) -> Vec<Error> {
        let (mut offer, errors) = Offer::new(tools);
        let mut held = lock(&self.0);
        offer.context = held.context.clone();
        *held = offer;
        errors
    }

    /// Replaces the facts that go to the agent along with the tools, such as advice on using them.
    pub fn set_context(&self, context: impl IntoIterator<Item = Context>) {
        let context = context.into_iter().collect();
        lock(&self.0).context = context;
    }

    /// The tools as they are now.
    pub fn tools(&self) -> Vec<Tool> {
        self.offer().iter().map(|(tool, _)| Tool::clone(tool)).collect()
    }

    pub(crate) fn offer(&self) -> Offer {
        lock(&self.0).clone()
    }
}

impl std::fmt::Debug for Toolbox {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Toolbox").field(&self.tools()).finish()
    }
}
