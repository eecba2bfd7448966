//! What a client must be able to do for a scenario to apply to it.

use std::collections::BTreeSet;

use super::Scenario;
use super::scenario::{Action, Client};

type Features = BTreeSet<&'static str>;

impl Scenario {
    /// Each feature is named after the setting or the step that uses it.
    pub(super) fn features(&self) -> Features {
        let mut features = Features::new();
        features.extend(self.script.runs.iter().any(|run| run.uses_crlf()).then_some("crlf"));
        of_client(&self.client, &mut features);
        self.steps.iter().for_each(|step| of_action(&step.action, &mut features));
        features
    }
}

fn of_client(client: &Client, features: &mut Features) {
    let settings = [
        ("tools", !client.tools.is_empty()),
        ("policy", !client.policy.is_empty()),
        ("expiryMs", client.expiry_ms.is_some()),
        ("runLimit", client.run_limit.is_some()),
        ("protobuf", client.protobuf),
        ("history", !client.history.is_empty()),
        ("peerVersion", client.peer_version.is_some()),
    ];
    let of_tools = client.tools.iter().flat_map(|tool| {
        [
            ("needsApproval", tool.needs_approval),
            ("target", tool.target.is_some()),
            ("preview", tool.preview.is_some()),
            ("timeoutMs", tool.timeout_ms.is_some()),
            ("manual", tool.manual),
        ]
    });
    features.extend(of_tools.chain(settings).filter_map(|(name, is_set)| is_set.then_some(name)));
}

fn of_action(action: &Action<usize>, features: &mut Features) {
    let name = match action {
        Action::Send { .. } => return,
        Action::Approve { always, .. } => {
            features.extend(always.as_ref().map(|_| "always"));
            "approve"
        }
        Action::Edit { .. } => "edit",
        Action::Deny { .. } => "deny",
        Action::Cancel { .. } => "cancel",
        Action::Answer { .. } => "answer",
        Action::Together { decisions } => {
            decisions.iter().for_each(|decision| of_action(decision, features));
            "together"
        }
        Action::Regenerate => "regenerate",
        Action::Rewrite { .. } => "rewrite",
        Action::Switch { .. } => "switch",
        Action::Enqueue { .. } => "enqueue",
        Action::Withdraw { .. } => "withdraw",
        Action::Stop => "stop",
        Action::Retry => "retry",
        Action::Wait { .. } => "wait",
        Action::Restart { client, .. } => {
            client.iter().for_each(|client| of_client(client, features));
            "restart"
        }
    };
    features.insert(name);
}
