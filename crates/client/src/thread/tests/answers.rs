//! An answer to the agent goes out once, unless the person retries a run that never began.

use std::collections::HashMap;

use countersign_protocol::RunAgentInput;
use serde_json::{Value, json};

use crate::calls::tests::witness::Witness;
use crate::journal::Entry;
use crate::{Decision, Interrupt};

const MARK: &str = "mark-";

/// What has become of each answer that went out, by the mark in it.
#[derive(Clone, Default)]
pub(super) struct Answers(HashMap<String, Stage>);

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Sent,
    Retried,
    Heard,
    /// The agent took it as a tool message, which is now part of the history.
    Kept,
}

/// A yes that can be told from every other.
pub(super) fn marked(question: &Interrupt, number: u64) -> Decision {
    let mut answer = json!({"payload": format!("{MARK}{number}-")});
    let schema = question.response_schema().unwrap_or(&Value::Null);
    answer[schema["required"][0].as_str().unwrap_or("approved")] = true.into();
    Decision::answer(answer)
}

impl Answers {
    pub(super) fn request(&mut self, input: &RunAgentInput, witness: &mut Witness) {
        let mut results = marks(&json!(input.messages));
        results.retain(|mark| self.0.get(mark) != Some(&Stage::Kept));
        let channels = [
            ("resumed", marks(&json!(input.resume))),
            ("commanded", marks(&json!(input.forwarded_props))),
            ("confirmed", results),
        ];
        for (channel, marks) in channels {
            for mark in marks {
                let before = self.0.insert(mark, Stage::Sent);
                witness.holds(
                    before.is_none_or(|it| it == Stage::Retried),
                    3,
                    "an answer went twice",
                );
                witness.saw(channel);
            }
        }
    }

    pub(super) fn saved(&mut self, entry: &Entry, witness: &mut Witness) {
        let unheard = self.0.values_mut().filter(|it| matches!(it, Stage::Sent | Stage::Retried));
        match entry {
            Entry::Retried => unheard.for_each(|stage| *stage = Stage::Retried),
            Entry::ResumeHeard => unheard.for_each(|stage| *stage = Stage::Heard),
            Entry::CallAnswered(_) | Entry::Restated(_) => {
                self.0.extend(marks(&json!(entry)).into_iter().map(|mark| (mark, Stage::Kept)));
            }
            Entry::AskedAgain { .. } => witness.saw("refused"),
            Entry::PromptReleased => witness.saw("released"),
            Entry::LeftToAgent(_) => witness.saw("left"),
            _ => {}
        }
    }
}

fn marks(value: &Value) -> Vec<String> {
    let text = value.to_string();
    text.split(MARK).skip(1).filter_map(|rest| Some(rest.split_once('-')?.0.to_owned())).collect()
}
