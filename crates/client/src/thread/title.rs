//! The few words that stand for a thread or a message in a list.

use std::borrow::Cow;

use countersign_protocol::message::UserMessage;
use countersign_protocol::{Content, ContentPart, Message};

use crate::safe_prose;

/// How many characters of a message stand for it.
pub(super) const TITLE_LENGTH: usize = 80;

pub(super) fn title_of(message: &Message) -> String {
    as_title(&typed(message), TITLE_LENGTH)
}

/// What the person typed, without the text of any file that they attached.
pub(super) fn typed(message: &Message) -> Cow<'_, str> {
    let Message::User(UserMessage { content: Content::Parts(parts), .. }) = message else {
        return message.text();
    };
    let typed = parts.iter().filter_map(|part| match part {
        ContentPart::Text(typed) if part.name().is_none() => Some(typed.text.as_str()),
        _ => None,
    });
    String::from_iter(typed).into()
}

/// One line of at most so many characters, which is safe to draw as text.
pub(super) fn as_title(text: &str, length: usize) -> String {
    let spaced = text.split_whitespace().flat_map(|word| [" ", word]).skip(1);
    safe_prose(&String::from_iter(spaced.flat_map(str::chars).take(length)))
}
