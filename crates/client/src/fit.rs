//! The one rule by which a history is made to fit a model's context.

mod counter;
mod outline;
mod result;

use countersign_protocol::Message;

use crate::{BoxError, ModelRequest};
pub use counter::{TokenCounter, TokenEstimate};
use outline::Outline;
use result::Kept;

/// A result is never cut to fewer tokens than this.
const SHORTEST_RESULT: usize = 32;

/// A request that fits, from [`ModelRequest::fit`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Fitted {
    /// What to put to the model.
    pub request: ModelRequest,
    /// What was left out, for the person. Send each as a [`Piece::Notice`](crate::Piece::Notice).
    pub notices: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
enum TooLong {
    #[error(
        "the last message does not fit in the model's context: the prompt would take {needed} \
         tokens, and there is room for {room}. Send a shorter message, or raise the context size"
    )]
    Message { needed: usize, room: usize },
    #[error(
        "the system text and the tools do not fit in the model's context: they take {needed} \
         tokens, and there is room for {room}. Offer fewer tools, shorten the system text, or \
         raise the context size"
    )]
    Preamble { needed: usize, room: usize },
}

impl ModelRequest {
    /// A copy that takes at most `room` tokens. A [`Bridge`](crate::Bridge) makes it for a model
    /// with a [`prompt_limit`](crate::Model::prompt_limit); a model that can count exactly may
    /// call this itself.
    ///
    /// No result keeps more than three quarters of the free room, and one that is shortened says
    /// so. Then the oldest turns go, then more of each result, then the oldest calls of the current
    /// turn. The system text, the last user message and the latest calls always stay, and a call
    /// stays or goes together with its result. An image or a file stays or goes whole.
    ///
    /// # Errors
    /// What must stay does not fit, or `counter` failed.
    pub fn fit(&self, room: usize, counter: &dyn TokenCounter) -> Result<Fitted, BoxError> {
        let outline = Outline::of(&self.messages);
        let bare = outline.instructions().cloned().chain([Message::user("bare", "")]);
        let preamble = counter.request(&self.with_messages(bare.collect()))?;
        if preamble >= room {
            return Err(TooLong::Preamble { needed: preamble, room }.into());
        }

        let mut needed = 0;
        for cut in cuts(&outline, room - preamble, counter) {
            let (messages, notices) = cut.apply(&outline, counter);
            let request = self.with_messages(messages);
            needed = counter.request(&request)?;
            if needed <= room {
                return Ok(Fitted { request, notices });
            }
        }
        Err(TooLong::Message { needed, room }.into())
    }
}

/// What to leave out.
#[derive(Clone, Copy)]
struct Cut {
    turns: usize,
    /// Steps at the start of the current turn.
    steps: usize,
    result_limit: usize,
}

/// Ever deeper cuts, for a context with `free` tokens left for the turns.
fn cuts(outline: &Outline<'_>, free: usize, counter: &dyn TokenCounter) -> Vec<Cut> {
    let mut cut = Cut { turns: 0, steps: 0, result_limit: (free - free / 4).max(SHORTEST_RESULT) };
    let last = outline.current_turn;
    let mut sizes = vec![0; last + 1];
    for (message, place) in outline.placed() {
        sizes[place.turn] += match message {
            Message::Tool(result) => Kept::of(result, cut.result_limit, counter).tokens,
            message => counter::message(counter, message),
        };
    }
    let total: usize = sizes.iter().sum();

    // Dropping a turn voids the model's cache. So turns go in blocks of half the space, counted
    // from the start of the history, and the same cut serves for many requests.
    let mut cuts = Vec::new();
    let (mut before, mut next_block) = (0, 0);
    for (turns, size) in sizes[..last].iter().enumerate() {
        if before >= next_block {
            next_block = before + free / 2;
            if (total - before) / 2 <= free {
                cuts.push(Cut { turns, ..cut });
            }
        }
        before += size;
    }
    // The turn before the current one is often what "it" or "that" refers to.
    cuts.extend(last.checked_sub(1).map(|turns| Cut { turns, ..cut }));
    cut.turns = last;
    cuts.push(cut);
    while cut.result_limit > SHORTEST_RESULT {
        cut.result_limit = (cut.result_limit / 3 * 2).max(SHORTEST_RESULT);
        cuts.push(cut);
    }
    cuts.extend((2..=outline.latest_calls).map(|step| Cut { steps: step - 1, ..cut }));
    cuts
}

impl Cut {
    fn apply(
        self,
        outline: &Outline<'_>,
        counter: &dyn TokenCounter,
    ) -> (Vec<Message>, Vec<String>) {
        let mut notices = Vec::new();
        if self.turns > 0 {
            let turns =
                if self.turns == 1 { "turn".into() } else { format!("{} turns", self.turns) };
            notices.push(format!(
                "The model's context is full, so it no longer sees the first {turns} of this \
                 conversation."
            ));
        }
        if self.steps > 0 {
            let notice = "The model's context is full, so it no longer sees its earlier calls.";
            notices.push(notice.to_owned());
        }

        let mut messages = Vec::new();
        for (message, place) in outline.without(self.turns, self.steps) {
            let Message::Tool(result) = message else {
                messages.push(message.clone());
                continue;
            };
            let kept = Kept::of(result, self.result_limit, counter);
            let tool = place.and_then(|place| outline.latest_tool(place));
            if let Some((tool, extent)) = tool.zip(kept.extent()) {
                notices.push(format!(
                    "The result of {tool} is too long for the model's context, so it sees only \
                     {extent}."
                ));
            }
            messages.push(Message::Tool(kept.into_message()));
        }
        (messages, notices)
    }
}
