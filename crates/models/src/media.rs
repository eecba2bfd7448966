//! What becomes of media that a model cannot take.

use countersign::protocol::{ContentPart, Message};

/// A document that the person has just attached. A reply without it would be of no use, so the
/// turn fails. Later turns go on without it.
#[derive(Debug, thiserror::Error)]
#[error("this model cannot read the attachment ({0}); attach its text, or choose another model")]
pub(crate) struct Unreadable(String);

impl Unreadable {
    pub(crate) fn new(document: &ContentPart) -> Self {
        Self(document.description())
    }
}

/// The documents that are not text in the last message, if that is the person's.
pub(crate) fn attached_documents(messages: &[Message]) -> impl Iterator<Item = &ContentPart> {
    let last = messages.iter().rfind(|it| matches!(it, Message::User(_) | Message::Tool(_)));
    let content = match last {
        Some(Message::User(user)) => Some(user.content.media()),
        _ => None,
    };
    content.into_iter().flatten().filter(|part| matches!(part, ContentPart::Document(_)))
}

/// Stands in the text, so that the model does not make up what it cannot see.
pub(crate) fn left_out(part: &ContentPart) -> String {
    format!("[An attachment was left out, because you cannot be shown it. {}]", part.description())
}
