//! Whether a subagent's events lie between its start and its end.

use std::collections::HashMap;

use countersign::protocol::{Event, Position, SubagentRunId};

use crate::findings::Breach;

#[derive(Debug, Default)]
pub(super) struct Subagents(HashMap<SubagentRunId, SubagentState>);

#[derive(Debug, Clone, Copy)]
enum SubagentState {
    Unannounced(Position),
    Active,
    Ended(Position),
}

impl Subagents {
    pub(super) fn check(&mut self, event: &Event, now: Position, found: &mut Vec<Breach>) {
        match event {
            Event::RunStarted(_) | Event::RunError(_) => self.0.clear(),
            Event::RunFinished(_) => {
                let unannounced = self.0.drain().filter_map(|(id, life)| match life {
                    SubagentState::Unannounced(first) => Some((first, id)),
                    _ => None,
                });
                let mut unannounced = Vec::from_iter(unannounced);
                unannounced.sort();
                found.extend(unannounced.into_iter().map(|(first, id)| {
                    let message = format!("the subagent {:?} was never announced", id.as_str());
                    Breach::new("subagent-unannounced", message).after(first)
                }));
            }
            Event::SubagentStarted(started) => {
                let id = &started.subagent_run_id;
                if let Some(SubagentState::Unannounced(first)) =
                    self.0.insert(id.clone(), SubagentState::Active)
                {
                    let message = format!(
                        "the subagent {:?} is announced after its first event",
                        id.as_str()
                    );
                    let breach = Breach::new("subagent-announced-late", message);
                    found.push(breach.at("/subagentRunId").after(first));
                }
            }
            Event::SubagentFinished(end) => self.end(&end.subagent_run_id, now),
            Event::SubagentError(end) => self.end(&end.subagent_run_id, now),
            _ => {
                let Some(id) = event.tag() else { return };
                match self.0.get(id) {
                    None => drop(self.0.insert(id.clone(), SubagentState::Unannounced(now))),
                    Some(SubagentState::Ended(ended)) => {
                        let message =
                            format!("the subagent {:?} goes on after its end", id.as_str());
                        let breach = Breach::new("subagent-unannounced", message);
                        found.push(breach.at("/subagentRunId").after(*ended));
                    }
                    Some(_) => {}
                }
            }
        }
    }

    fn end(&mut self, id: &SubagentRunId, now: Position) {
        self.0.insert(id.clone(), SubagentState::Ended(now));
    }
}
