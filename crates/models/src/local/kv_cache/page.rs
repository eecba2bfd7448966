//! The parts in which a sequence is saved.

use sha2::{Digest, Sha256};

use crate::local::engine::{Sequence, Token};

/// Raised whenever an engine's bytes change their meaning.
const FORMAT: u32 = 2;

pub(super) struct Page<'a> {
    pub(super) sequence: &'a dyn Sequence,
    /// How many tokens precede it.
    pub(super) position: usize,
    /// The [`start`] that it follows.
    pub(super) start: String,
    pub(super) tokens: &'a [Token],
}

pub(super) fn pages<'a>(identity: &str, sequence: &'a dyn Sequence) -> Vec<Page<'a>> {
    let all = sequence.tokens();
    let pages = all.chunks(sequence.page_len()).enumerate().map(|(index, tokens)| {
        let position = index * sequence.page_len();
        Page { sequence, position, start: start(identity, &all[..position]), tokens }
    });
    pages.collect()
}

/// A hash of all that a page depends on besides its own tokens: the model, and the tokens `before`.
pub(super) fn start(identity: &str, before: &[Token]) -> String {
    let hash = Sha256::new_with_prefix(format!("{FORMAT} {identity:?}"));
    format!("{:.32x}", hash.chain_update(bytemuck::cast_slice::<_, u8>(before)).finalize())
}
