//! Messages in an order that strict templates take, such as Mistral's and Gemma's.

use super::prompt::PromptMessage;
use crate::roles::{AFTER_RESULT, OPENING, join};

/// Whether the user speaks first, and then only after the assistant has answered in words.
pub(super) fn alternates(messages: &[PromptMessage<'_>]) -> bool {
    let roles = || messages.iter().map(|it| it.role);
    ["system"].into_iter().chain(roles()).zip(roles()).all(|(a, b)| mend(a, b).is_none())
}

pub(super) fn alternating(messages: Vec<PromptMessage<'_>>) -> Vec<PromptMessage<'_>> {
    let mut ordered: Vec<PromptMessage<'_>> = Vec::new();
    for mut next in messages {
        match mend(ordered.last().map_or("system", |it| it.role), next.role) {
            Some(Mend::Insert(role, text)) => ordered.push(PromptMessage::new(role, text.into())),
            Some(Mend::Join) => {
                let last = ordered.pop().unwrap_or_default();
                next.text = join(&last.text, &next.text);
                next.media.splice(..0, last.media);
            }
            None => {}
        }
        ordered.push(next);
    }
    ordered
}

enum Mend {
    Insert(&'static str, &'static str),
    Join,
}

fn mend(before: &str, role: &str) -> Option<Mend> {
    match (before, role) {
        ("system", "assistant") => Some(Mend::Insert("user", OPENING)),
        // The person wrote on past a question.
        ("tool", "user") => Some(Mend::Insert("assistant", AFTER_RESULT)),
        // A run failed or was stopped.
        ("user", "user") | ("assistant", "assistant") => Some(Mend::Join),
        _ => None,
    }
}
