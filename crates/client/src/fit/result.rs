//! Shortens one result. Its text is cut, and each of its media stays or goes whole.

use std::borrow::Cow;

use countersign_protocol::message::ToolMessage;
use countersign_protocol::{Content, ContentPart};

use super::TokenCounter;
use crate::ResultMetadata;

/// More than text averages, so a huge result need not be counted whole to be cut.
const BYTES_PER_TOKEN: usize = 16;

/// As much of a result as a number of tokens hold.
pub(super) struct Kept<'a> {
    result: &'a ToolMessage,
    text: Cow<'a, str>,
    bytes: usize,
    media: Vec<&'a ContentPart>,
    lost_media: usize,
    pub(super) tokens: usize,
}

impl<'a> Kept<'a> {
    pub(super) fn of(result: &'a ToolMessage, limit: usize, counter: &dyn TokenCounter) -> Self {
        // A failure may hold its text only as its error.
        let text = match (result.content.described_by(|_| None), &result.error) {
            (text, Some(error)) if text.is_empty() => error.into(),
            (text, _) => text,
        };
        let mut media = Vec::from_iter(result.content.media());
        let (all, mut used) = (media.len(), 0);
        // The text is sure of a quarter of the room.
        let room = if all == 0 { 0 } else { limit - head(&text, limit / 4, counter).1.min(limit) };
        media.retain(|part| {
            let with_it = used + counter.media(part);
            used = if with_it <= room { with_it } else { used };
            with_it <= room
        });
        let (bytes, tokens) = head(&text, limit - used, counter);
        Self { result, text, bytes, lost_media: all - media.len(), media, tokens: used + tokens }
    }

    /// What the model sees, in words for the person, unless that is all of it.
    pub(super) fn extent(&self) -> Option<String> {
        let (bytes, all, files) = (self.bytes, self.text.len(), self.media.len());
        let text = (bytes < all).then(|| format!("the first {bytes} of {all} bytes"));
        let media = (self.lost_media > 0)
            .then(|| format!("{files} of its {} files", files + self.lost_media));
        text.into_iter().chain(media).reduce(|text, media| format!("{text} and {media}"))
    }

    pub(super) fn into_message(self) -> ToolMessage {
        if self.extent().is_none() {
            return self.result.clone();
        }
        let lost = [(self.text.len() - self.bytes, "bytes"), (self.lost_media, "files")];
        let mut text = self.text[..self.bytes].to_owned();
        for (count, unit) in lost.into_iter().filter(|(count, _)| *count > 0) {
            text.push_str(&format!("\n[Shortened: {count} more {unit} are not shown.]"));
        }

        let mut result = self.result.clone();
        if let Some(error) = &mut result.error {
            error.clone_from(&text);
        }
        // An edited call has a second copy of its result there.
        let mut facts = ResultMetadata::of(&result);
        if let Some((copy, metadata)) = facts.result.as_mut().zip(result.metadata.as_mut()) {
            copy.clone_from(&text);
            metadata.extend(facts.to_object().into_iter().flatten());
        }
        result.content = match self.media.is_empty() {
            true => text.into(),
            false => {
                let parts = [ContentPart::text(text)].into_iter();
                Content::Parts(parts.chain(self.media.into_iter().cloned()).collect())
            }
        };
        result
    }
}

/// The length, in bytes and in tokens, of about as much of `text` as `limit` tokens hold.
fn head(text: &str, limit: usize, counter: &dyn TokenCounter) -> (usize, usize) {
    let mut bytes = text.floor_char_boundary(limit.saturating_mul(BYTES_PER_TOKEN));
    loop {
        let tokens = counter.text(&text[..bytes]);
        if tokens <= limit || bytes == 0 {
            return (bytes, tokens);
        }
        bytes = text.floor_char_boundary((bytes as u64 * limit as u64 / tokens as u64) as usize);
    }
}
