//! Catches a change that comes after the gate has passed a call, while its start is being saved.

use std::fmt;
use std::sync::Arc;

use super::{Fingerprint, Gate, Proposal, Signer};
use crate::portable::shared_fn;
use crate::{Permission, Policy, Shareable, Tool};

shared_fn!(GateNow = Fn() -> Gate);

/// A call as it was passed, and a way to see the tools and the policy as they are now.
#[derive(Clone)]
pub(crate) struct Recheck {
    passed: Arc<Passed>,
    gate_now: GateNow,
}

pub(super) struct Passed {
    pub(super) proposal: Proposal,
    pub(super) policy: Policy,
    pub(super) signer: Signer,
}

impl Recheck {
    pub(super) fn new(passed: Passed, gate_now: impl Fn() -> Gate + Shareable) -> Self {
        Self { passed: Arc::new(passed), gate_now: Arc::new(gate_now) }
    }

    /// The policy that the call was passed under.
    pub(crate) fn policy(&self) -> &Policy {
        &self.passed.policy
    }

    pub(crate) fn run(&self) -> Result<(), String> {
        let Passed { proposal, policy, signer } = &*self.passed;
        let (then, arguments, gate) = (&proposal.tool, &proposal.arguments, (self.gate_now)());
        if let Some(fault) = gate.policy_fault {
            return Err(fault);
        }
        let is_same = |now: &&Arc<Tool>| {
            Arc::ptr_eq(now, then) || Fingerprint::of(now, arguments) == proposal.fingerprint
        };
        let now = gate.offered(&then.definition.name).map(|(tool, _)| tool).filter(is_same);
        let now = now.ok_or("the tool changed just as the call was to start")?;
        if Arc::ptr_eq(now, then) && gate.policy.is(policy) {
            return Ok(());
        }
        let most = match signer {
            Signer::Person => Permission::Ask,
            Signer::Rule => policy.judge(then, arguments, []).permission,
        };
        match gate.policy.judge(now, arguments, []).permission > most {
            true => Err("the policy became stricter just as the call was to start".into()),
            false => Ok(()),
        }
    }
}

impl fmt::Debug for Recheck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recheck").finish_non_exhaustive()
    }
}
