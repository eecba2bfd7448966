//! The sequences that a model holds, one for each of its dialect's prompts.

use std::io;

use super::engine::{Loaded, Sequence, Token};
use super::kv_cache::ThreadCache;
use super::reply::shared_len;
use super::responder::Prompt;

pub(super) struct Caches {
    loaded: Loaded,
    held: Vec<CachedSequence>,
}

struct CachedSequence {
    sequence: Box<dyn Sequence>,
    /// The only thread whose text the sequence may hold, if it is ever to be saved.
    owner: Option<ThreadCache>,
}

impl Caches {
    pub(super) fn new(loaded: Loaded) -> Self {
        Self { loaded, held: Vec::new() }
    }

    /// Gives each prompt its sequence, refilled from `disk` where that has more of the prompt.
    pub(super) fn pair(
        &mut self,
        prompts: Vec<Vec<Token>>,
        disk: Option<&ThreadCache>,
    ) -> Vec<Prompt<'_>> {
        while self.held.len() < prompts.len() {
            self.held
                .insert(0, CachedSequence { sequence: self.loaded.engine.sequence(), owner: None });
        }
        // Counted from the end, so a request without tools leaves the cache for choosing them alone.
        let unused = self.held.len() - prompts.len();
        let pairs = prompts.into_iter().zip(&mut self.held[unused..]);
        let identity = &self.loaded.identity;
        let pairs = pairs.map(|(tokens, CachedSequence { sequence, owner })| {
            let restored = disk.is_some_and(|it| it.restore(identity, &tokens, &mut **sequence));
            if restored || owner.as_ref() != disk {
                sequence.truncate(shared_len(sequence.tokens(), &tokens));
                *owner = disk.cloned();
            }
            Prompt { tokens, sequence: &mut **sequence }
        });
        pairs.collect()
    }

    pub(super) fn save(&self, disk: &ThreadCache) -> io::Result<()> {
        let owned = self.held.iter().filter(|held| held.owner.as_ref() == Some(disk));
        let sequences = owned.map(|held| &*held.sequence).filter(|it| !it.tokens().is_empty());
        disk.save(&self.loaded.identity, &Vec::from_iter(sequences))
    }

    pub(super) fn clear(&mut self) {
        self.held.clear();
    }
}
