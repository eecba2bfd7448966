//! Makes a conversation fit the model's context: the client's rule, with exact counts.

use countersign::protocol::ContentPart;
use countersign::{BoxError, ModelRequest, TokenCounter};

use super::engine::{Token, Vocabulary};
use super::reply_error::ReplyError;
use super::responder::Dialect;
use super::transcript::Transcript;
use crate::media::left_out;

/// A conversation whose prompts fit.
pub(super) struct Fitted {
    pub(super) transcript: Transcript,
    pub(super) prompts: Vec<Vec<Token>>,
    pub(super) notices: Vec<String>,
}

/// Counts the longest of the prompts that a dialect makes.
pub(super) struct Counter<'a> {
    pub(super) vocabulary: &'a Vocabulary,
    pub(super) dialect: &'a dyn Dialect,
    pub(super) thinking: bool,
}

impl Counter<'_> {
    pub(super) fn fit(&self, whole: &ModelRequest, room: usize) -> Result<Fitted, ReplyError> {
        let fitted = whole.fit(room, self).map_err(ReplyError::Unfit)?;
        let transcript = Transcript::new(&fitted.request, self.thinking)?;
        let prompts = self.dialect.prompts(&transcript, &whole.tools)?;
        Ok(Fitted { transcript, prompts, notices: fitted.notices })
    }
}

impl TokenCounter for Counter<'_> {
    fn text(&self, text: &str) -> usize {
        self.vocabulary.tokenize_plain(text).len()
    }

    fn media(&self, part: &ContentPart) -> usize {
        self.text(&left_out(part))
    }

    fn request(&self, request: &ModelRequest) -> Result<usize, BoxError> {
        let prompts =
            self.dialect.prompts(&Transcript::new(request, self.thinking)?, &request.tools)?;
        Ok(prompts.iter().map(Vec::len).max().unwrap_or(0))
    }
}
