//! Makes a conversation fit the model's context, and says what that cost.

use super::engine::{Token, Vocabulary};
use super::reply_error::ReplyError;
use super::responder::Prompts;
use super::transcript::{Transcript, Turn};

/// A result is never cut to fewer tokens than this.
const SHORTEST_RESULT: usize = 32;
/// More than text averages, so a huge result need not be tokenised whole to be cut.
const BYTES_PER_TOKEN: usize = 16;
/// About what a template adds to a message.
const MESSAGE_OVERHEAD: usize = 5;

/// A conversation whose prompts fit.
pub(super) struct Fitted {
    pub(super) transcript: Transcript,
    pub(super) prompts: Vec<Vec<Token>>,
    pub(super) notices: Vec<String>,
}

/// What to leave out.
#[derive(Clone, Copy)]
struct Cut {
    turns: usize,
    /// Steps at the start of the current turn.
    steps: usize,
    result_limit: usize,
}

/// Cuts `whole` until no prompt is longer than `room`: first the oldest turns, then the ends of
/// results, then the oldest steps of the current turn. The system text, the last user message and
/// the latest calls always stay.
pub(super) fn fit(
    whole: Transcript,
    room: usize,
    vocabulary: &Vocabulary,
    prompts: &dyn Fn(&Transcript) -> Prompts,
) -> Result<Fitted, ReplyError> {
    let longest = |prompts: &[Vec<Token>]| prompts.iter().map(Vec::len).max().unwrap_or(0);
    let empty_turn = Turn { request: Some(String::new()), steps: Vec::new() };
    let bare =
        Transcript { system: whole.system.clone(), turns: vec![empty_turn], lost_media: false };
    let preamble = longest(&prompts(&bare)?);
    if preamble >= room {
        return Err(ReplyError::PreambleTooLong { needed: preamble, room });
    }

    let mut needed = 0;
    for cut in cuts(&whole, room - preamble, vocabulary) {
        let (transcript, notices) = cut.apply(&whole, vocabulary);
        let prompts = prompts(&transcript)?;
        needed = longest(&prompts);
        if needed <= room {
            return Ok(Fitted { transcript, prompts, notices });
        }
    }
    Err(ReplyError::MessageTooLong { needed, room })
}

/// Ever deeper cuts, for a context with `free` tokens left for the turns.
fn cuts(whole: &Transcript, free: usize, vocabulary: &Vocabulary) -> Vec<Cut> {
    let mut cut = Cut { turns: 0, steps: 0, result_limit: (free * 3 / 4).max(SHORTEST_RESULT) };
    let sizes: Vec<_> =
        whole.turns.iter().map(|turn| size(turn, cut.result_limit, vocabulary)).collect();
    let (total, last) = (sizes.iter().sum::<usize>(), sizes.len() - 1);

    // Dropping a turn voids the KV cache. So turns go in blocks of half the space, counted from
    // the start of the history, and the same cut serves for many requests.
    let mut cuts = Vec::new();
    let (mut before, mut next_block) = (0, 0);
    for (turns, size) in sizes[..last].iter().enumerate() {
        if before >= next_block {
            next_block = before + free / 2;
            if total - before <= free * 2 {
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
        cut.result_limit = (cut.result_limit * 2 / 3).max(SHORTEST_RESULT);
        cuts.push(cut);
    }
    cuts.extend((1..whole.current().steps.len()).map(|steps| Cut { steps, ..cut }));
    cuts
}

impl Cut {
    fn apply(self, whole: &Transcript, vocabulary: &Vocabulary) -> (Transcript, Vec<String>) {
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

        let mut turns = whole.turns[self.turns..].to_vec();
        let current = turns.last_mut().expect("the current turn is never cut");
        current.steps.drain(..self.steps);
        for call in current.latest_calls() {
            let (kept, all) =
                (head(&call.result, self.result_limit, vocabulary).0, call.result.len());
            if kept < all {
                notices.push(format!(
                    "The result of {} is too long for the model's context, so it sees only the \
                     first {kept} of {all} bytes.",
                    call.name
                ));
            }
        }
        for call in
            turns.iter_mut().flat_map(|turn| &mut turn.steps).flat_map(|step| &mut step.calls)
        {
            let (kept, all) =
                (head(&call.result, self.result_limit, vocabulary).0, call.result.len());
            if kept < all {
                call.result.truncate(kept);
                call.result
                    .push_str(&format!("\n[Shortened: {} more bytes are not shown.]", all - kept));
            }
        }
        (Transcript { system: whole.system.clone(), turns, lost_media: whole.lost_media }, notices)
    }
}

/// Roughly the tokens that `turn` takes in a prompt.
fn size(turn: &Turn, result_limit: usize, vocabulary: &Vocabulary) -> usize {
    let count = |text: &str| vocabulary.tokenize_plain(text).len() + MESSAGE_OVERHEAD;
    let words = turn.request.iter().chain(turn.steps.iter().map(|step| &step.text));
    let calls = turn.calls().map(|call| {
        count(&call.arguments.to_string()) + head(&call.result, result_limit, vocabulary).1
    });
    words.map(|text| count(text)).chain(calls).sum()
}

/// The length, in bytes and in tokens, of as much of `text` as `limit` tokens hold.
fn head(text: &str, limit: usize, vocabulary: &Vocabulary) -> (usize, usize) {
    let start = &text[..text.floor_char_boundary(limit * BYTES_PER_TOKEN)];
    let tokens = vocabulary.tokenize_plain(start);
    if tokens.len() <= limit {
        return (start.len(), tokens.len());
    }
    let bytes = tokens[..limit].iter().map(|&token| vocabulary.bytes(token).len()).sum();
    (start.floor_char_boundary(bytes), limit)
}
