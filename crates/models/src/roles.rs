//! What stands in for a missing message, where a chat template insists that roles alternate.

/// The assistant's, between a result and a user message that came before it could reply.
pub(crate) const AFTER_RESULT: &str = "I stopped there.";
/// The user's, where the assistant spoke first.
pub(crate) const OPENING: &str = "Hello.";

/// The text of two messages that become one.
pub(crate) fn join(first: &str, second: &str) -> String {
    let gap = if first.is_empty() || second.is_empty() { "" } else { "\n\n" };
    format!("{first}{gap}{second}")
}
