//! Made-up tools that stand for an answer in words.
//!
//! A small model picks the tool whose description is nearest to the request, and hardly ever "none
//! of them". So each kind of request that needs no tool gets a tool to be near to.

use std::collections::BTreeSet;

use countersign::protocol::ToolDefinition;

use crate::local::engine::{Token, Vocabulary};

/// The names of the stand-ins.
pub(super) struct StandIns {
    pub(super) answer: &'static str,
    pub(super) chat: &'static str,
    pub(super) report: &'static str,
}

impl StandIns {
    /// The choice is read from a name's first token, so no real tool may start the same way.
    pub(super) fn beside(tools: &[ToolDefinition]) -> Self {
        let unused = |names: [&'static str; 3]| {
            let is_free = |name: &&str| !tools.iter().any(|tool| tool.name.starts_with(&name[..4]));
            names.into_iter().find(is_free).unwrap_or(names[0])
        };
        Self {
            answer: unused(["answer", "explain", "recall"]),
            chat: unused(["chat", "talk", "converse"]),
            report: unused(["tell_result", "report_result", "finish"]),
        }
    }

    pub(super) fn signatures(&self) -> [String; 3] {
        [
            (self.answer, "Answer from general knowledge: facts, definitions, arithmetic, advice."),
            (self.chat, "Make small talk, or make up a joke, poem or story."),
            (self.report, "Tell the user the result, when nothing is left to do."),
        ]
        .map(|(name, description)| format!("{name}(text: string): {description}"))
    }

    /// How many times likelier a real tool is than a stand-in, by the logits for a name's start.
    pub(super) fn odds_of_call(
        &self,
        tools: &[ToolDefinition],
        logits: &[f32],
        vocabulary: &Vocabulary,
    ) -> f64 {
        let first = |name: &str| vocabulary.tokenize_plain(name).first().copied();
        let real: BTreeSet<_> = tools.iter().filter_map(|tool| first(&tool.name)).collect();
        let made_up: BTreeSet<_> =
            [self.answer, self.chat, self.report].into_iter().filter_map(first).collect();
        let weight = |token: &Token| f64::from(logits[*token as usize]).exp();
        real.iter().map(weight).sum::<f64>() / made_up.difference(&real).map(weight).sum::<f64>()
    }
}
