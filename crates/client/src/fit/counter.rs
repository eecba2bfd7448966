//! How many tokens a request takes.

use countersign_protocol::{ContentPart, Message};

use crate::{BoxError, ModelRequest};

/// About what a template adds to a message, a call or a tool.
const OVERHEAD: usize = 5;
/// About what a model makes of a picture.
const MEDIA: usize = 768;
/// A document or a recording counts as one picture for each so much base64, up to a few. Size says
/// little, and too low a guess only costs a request that a server finds too long.
const BYTES_PER_PICTURE: usize = 128 << 10;
const MOST_PICTURES: usize = 4;

/// Counts tokens for [`ModelRequest::fit`].
pub trait TokenCounter {
    /// The tokens in `text`.
    fn text(&self, text: &str) -> usize;

    /// The tokens in an image, a sound or a file that is not text. By default, a guess: 768 for an
    /// image, and up to four times that for another part, by its size.
    fn media(&self, part: &ContentPart) -> usize {
        let bytes = part.base64().filter(|_| !matches!(part, ContentPart::Image(_))).map(str::len);
        MEDIA * bytes.unwrap_or(0).div_ceil(BYTES_PER_PICTURE).clamp(1, MOST_PICTURES)
    }

    /// The tokens in the whole prompt. By default, the sum of its texts and a little for each.
    ///
    /// # Errors
    /// No prompt can be made of `request`.
    fn request(&self, request: &ModelRequest) -> Result<usize, BoxError> {
        let tools = request.tools.iter().map(|tool| {
            let schema = tool.parameters.as_ref().map_or(0, |it| self.text(&it.to_string()));
            OVERHEAD + self.text(&tool.name) + self.text(&tool.description) + schema
        });
        Ok(request.messages.iter().map(|it| message(self, it)).chain(tools).sum())
    }
}

/// A [`TokenCounter`] for a model whose tokenizer is not at hand. It takes four letters for a
/// token, and fewer where they are digits, signs or not ASCII.
#[derive(Debug, Clone, Copy, Default)]
pub struct TokenEstimate;

impl TokenCounter for TokenEstimate {
    fn text(&self, text: &str) -> usize {
        let mut previous = '\0';
        let quarters = text.chars().map(|this| match std::mem::replace(&mut previous, this) {
            _ if !this.is_ascii() => (this.len_utf8() - 1) * 2,
            _ if this.is_ascii_digit() => 3,
            same if same == this => 1,
            _ if this.is_ascii_punctuation() => 3,
            _ => 1,
        });
        quarters.sum::<usize>().div_ceil(4)
    }
}

pub(super) fn message(counter: &(impl TokenCounter + ?Sized), message: &Message) -> usize {
    let mut media = 0;
    let mut weigh = |part| {
        media += counter.media(part);
        None
    };
    let text = match message {
        // Templates leave out the reasoning of finished turns, and it is often the bulk of them.
        Message::Reasoning(_) | Message::Activity(_) => return 0,
        Message::User(user) => user.content.described_by(&mut weigh),
        Message::Tool(result) => result.content.described_by(&mut weigh),
        _ => message.text(),
    };
    let calls = message.tool_calls().iter().map(|call| {
        OVERHEAD + counter.text(&call.function.name) + counter.text(&call.function.arguments)
    });
    OVERHEAD + counter.text(&text) + media + calls.sum::<usize>()
}
