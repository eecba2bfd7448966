//! Where the policy comes from.

use std::sync::Arc;

use crate::error::describe;
use crate::portable::shared_fn;
use crate::unwind::guard;
use crate::{BoxError, Policy, Shareable};

shared_fn!(Read = Fn() -> Result<Policy, BoxError>);

#[derive(Clone)]
pub(crate) struct PolicySource(Read);

impl PolicySource {
    pub(crate) fn new(read: impl Fn() -> Result<Policy, BoxError> + Shareable) -> Self {
        Self(Arc::new(read))
    }

    pub(super) fn read(&self) -> Result<Policy, String> {
        let read = guard(|| (self.0)());
        let read = read.map_err(|panic| format!("reading the policy panicked: {panic}"))?;
        read.map_err(|error| describe(&*error))
    }
}
