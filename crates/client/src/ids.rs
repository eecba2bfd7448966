//! Ids that are short enough to type.

use sha2::{Digest, Sha256};

/// No vowels, so no words; and no digit that looks like a letter.
const ALPHABET: &[u8] = b"23456789bcdfghjkmnpqrstvwxz";
const LENGTH: usize = 10;

/// A stream of ids that depends only on its seed.
pub(crate) struct Ids {
    seed: u64,
    position: u64,
    made: u64,
}

impl Ids {
    /// `position` is the journal's length, so that even the same seed repeats no id in a thread.
    pub(crate) fn new(seed: u64, position: u64) -> Self {
        Self { seed, position, made: 0 }
    }

    pub(crate) fn next<T: From<String>>(&mut self) -> T {
        self.made += 1;
        let digest =
            Sha256::digest([self.seed, self.made, self.position].map(u64::to_le_bytes).concat());
        let letter = |byte: &u8| char::from(ALPHABET[usize::from(*byte) % ALPHABET.len()]);
        digest.iter().take(LENGTH).map(letter).collect::<String>().into()
    }
}
