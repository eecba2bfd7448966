//! Keeps what a driver has reported, so that a later reply cannot take it back.

use super::lines::{Observation, Refusal};
use super::scenario::Execution;

#[derive(Default)]
pub(super) struct Reported {
    /// Every execution that any reply of the case had.
    pub(super) executions: Vec<Execution>,
    /// Those that the latest reply had.
    listed: Vec<Execution>,
    latest: Option<Observation>,
}

impl Reported {
    /// The reply, with what earlier ones had and it lacks. A refusal lasts until the next command.
    pub(super) fn complete(&mut self, mut reply: Observation, is_look: bool) -> Observation {
        let same = self.listed.iter().zip(&reply.executions).take_while(|(a, b)| a == b).count();
        self.executions.extend_from_slice(&reply.executions[same..]);
        self.listed = std::mem::replace(&mut reply.executions, self.executions.clone());
        if let Some(earlier) = self.latest.take() {
            keep_longer(&mut reply.errors, earlier.errors);
            keep_longer(&mut reply.warnings, earlier.warnings);
            if let Some(events) = earlier.events {
                keep_longer(reply.events.get_or_insert_default(), events);
            }
            if is_look && matches!(reply.refused, None | Some(Refusal::Plain(false))) {
                reply.refused = earlier.refused;
            }
        }
        self.latest.insert(reply).clone()
    }
}

fn keep_longer<T>(list: &mut Vec<T>, earlier: Vec<T>) {
    if earlier.len() > list.len() {
        *list = earlier;
    }
}
