//! The sequences that a model holds in memory, for the conversations that it had most recently.

mod history;

use std::io;

use countersign::ModelRequest;

use super::engine::{Loaded, Sequence, Token};
use super::kv_cache::ThreadCache;
use super::reply::shared_len;
use super::responder::Prompt;
use history::History;

/// Bytes for all conversations other than the one under way.
const IDLE_MEMORY: u64 = 512 << 20;
const IDLE_CONVERSATIONS: usize = 64;
/// Of those, how many may be a first message from no named thread. Most are never followed up.
const IDLE_OPENINGS: usize = 3;
/// Copying this many tokens in memory costs well under reading one on a CPU.
const COPIES_PER_READ: usize = 256;

pub(super) struct Caches {
    loaded: Loaded,
    /// The one that was used longest ago is first.
    held: Vec<Conversation>,
}

struct Conversation {
    /// The only thread whose text the sequences hold, if they are ever to be saved.
    owner: Option<ThreadCache>,
    history: History,
    /// One for each of the dialect's prompts.
    sequences: Vec<Box<dyn Sequence>>,
}

impl Caches {
    pub(super) fn new(loaded: Loaded) -> Self {
        Self { loaded, held: Vec::new() }
    }

    /// Gives each of the prompts for `request` its conversation's sequence, refilled from another
    /// conversation or from `disk` where that has more of the prompt.
    pub(super) fn pair(
        &mut self,
        request: &ModelRequest,
        prompts: Vec<Vec<Token>>,
        disk: Option<&ThreadCache>,
    ) -> Vec<Prompt<'_>> {
        let history = History::of(request);
        let mut sequences = self.take(&history, disk);
        while sequences.len() < prompts.len() {
            sequences.insert(0, self.loaded.engine.sequence());
        }
        // Counted from the end, so a request without tools leaves the cache for choosing them alone.
        let unused = sequences.len() - prompts.len();
        for (prompt, sequence) in prompts.iter().zip(&mut sequences[unused..]) {
            self.borrow_start(prompt, sequence);
        }
        self.shrink();

        self.held.push(Conversation { owner: disk.cloned(), history, sequences });
        let sequences = &mut self.held.last_mut().expect("it was just pushed").sequences[unused..];
        let pairs = prompts.into_iter().zip(sequences).map(|(tokens, sequence)| {
            if let Some(disk) = disk {
                disk.restore(&self.loaded.identity, &tokens, &mut **sequence);
            }
            Prompt { tokens, sequence: &mut **sequence }
        });
        pairs.collect()
    }

    pub(super) fn save(&self, disk: &ThreadCache) -> io::Result<()> {
        let owned = self.held.iter().filter(|held| held.owner.as_ref() == Some(disk));
        let sequences = owned.flat_map(|held| &held.sequences).map(|sequence| &**sequence);
        let sequences = sequences.filter(|sequence| !sequence.tokens().is_empty());
        disk.save(&self.loaded.identity, &Vec::from_iter(sequences))
    }

    pub(super) fn clear(&mut self) {
        self.held.clear();
    }

    /// Takes out the sequences of the conversation that `history` belongs to; none if it is new.
    fn take(&mut self, history: &History, owner: Option<&ThreadCache>) -> Vec<Box<dyn Sequence>> {
        let mut own = self.held.iter().enumerate().filter(|(_, it)| it.owner.as_ref() == owner);
        let index = match owner {
            Some(_) => own.next().map(|(index, _)| index),
            None => {
                let fits = own.filter_map(|(at, it)| Some((it.history.succeeded_by(history)?, at)));
                fits.max().map(|(_, index)| index)
            }
        };
        index.map(|index| self.held.remove(index).sequences).unwrap_or_default()
    }

    /// Replaces `sequence` with the start of another, if that has enough more of `prompt`.
    fn borrow_start(&self, prompt: &[Token], sequence: &mut Box<dyn Sequence>) {
        let held = shared_len(sequence.tokens(), prompt);
        let others = self.held.iter().flat_map(|conversation| &conversation.sequences);
        let offers = others.map(|other| (shared_len(other.tokens(), prompt), other));
        let offers = offers.filter(|(len, other)| {
            len.saturating_sub(held) * COPIES_PER_READ > other.tokens().len()
        });
        if let Some((len, other)) = offers.max_by_key(|(len, _)| *len) {
            *sequence = other.fork(len);
        }
    }

    /// Brings what is held within its bounds, at the cost of the oldest.
    fn shrink(&mut self) {
        let is_opening = |it: &Conversation| it.owner.is_none() && it.history.is_opening();
        let mut openings = self.held.iter().filter(|it| is_opening(it)).count();
        self.held.retain(|conversation| {
            let goes = openings > IDLE_OPENINGS && is_opening(conversation);
            openings -= usize::from(goes);
            !goes
        });
        self.held.drain(..self.held.len().saturating_sub(IDLE_CONVERSATIONS));

        // A page at a time, so that conversations which do not all fit still keep their starts.
        while self.held.iter().map(Conversation::memory).sum::<u64>() > IDLE_MEMORY {
            let sequences = &mut self.held[0].sequences;
            match sequences.iter_mut().max_by_key(|sequence| sequence.tokens().len()) {
                Some(longest) if longest.tokens().len() > longest.page_len() => {
                    let last = longest.tokens().len() - 1;
                    longest.truncate(last - last % longest.page_len());
                }
                _ => drop(self.held.remove(0)),
            }
        }
    }
}

impl Conversation {
    fn memory(&self) -> u64 {
        self.sequences.iter().map(|sequence| sequence.memory()).sum()
    }
}
