//! KV caches on disk, so that a new process need not read a conversation again.

mod entry;

use std::fs;
use std::io::{self, ErrorKind};
use std::path::PathBuf;

use countersign::protocol::ThreadId;
use countersign_io::private;
use sha2::{Digest, Sha256};

use super::engine::{Sequence, Token};
use super::reply::shared_len;
use entry::Entry;

/// Loading this many tokens from disk costs well under reading one on a CPU.
const LOADS_PER_READ: usize = 32;

/// A folder in which a [`LocalModel`](super::LocalModel) keeps what it has read, between processes.
///
/// **The files hold the conversation**, so only their owner can read them, and
/// [`forget`](Self::forget) belongs wherever a thread is deleted. They can be deleted at any time.
/// One that is damaged, or from another model or engine, is not used.
///
/// ```no_run
/// # fn main() -> Result<(), countersign::BoxError> {
/// use countersign::protocol::ThreadId;
/// use countersign_models::{DEFAULT_MODEL, KvCache, LocalModel};
///
/// let (cache, thread) = (KvCache::new("kv-cache"), ThreadId::from("shopping"));
/// let model = LocalModel::load(DEFAULT_MODEL, |_| {})?.kv_cache(cache.clone(), &thread);
/// // Chat, and before the process ends:
/// model.save()?;
/// // When the thread is deleted:
/// cache.forget(&thread)?;
/// # Ok(())
/// # }
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KvCache {
    folder: PathBuf,
    limit: u64,
}

/// A cache as one thread uses it.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct ThreadCache {
    cache: KvCache,
    /// How the names of the thread's files begin. A thread's own name may be no file name.
    prefix: String,
}

impl KvCache {
    /// A cache in `folder`, which is made when something is first saved.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), limit: 2 << 30 }
    }

    /// Sets the most bytes that the files of all threads may take together. The default is 2 GiB.
    /// The files that were saved longest ago make room, and what is larger than this is not saved.
    #[must_use]
    pub fn limit(mut self, bytes: u64) -> Self {
        self.limit = bytes;
        self
    }

    /// Deletes all that was saved for `thread`, by any model.
    pub fn forget(&self, thread: &ThreadId) -> io::Result<()> {
        self.remove(&prefix(thread))
    }

    pub(super) fn for_thread(self, thread: &ThreadId) -> ThreadCache {
        ThreadCache { cache: self, prefix: prefix(thread) }
    }

    fn remove(&self, prefix: &str) -> io::Result<()> {
        self.entries()?.iter().filter(|entry| entry.is_of(prefix)).try_for_each(Entry::remove)
    }

    /// The oldest first.
    fn entries(&self) -> io::Result<Vec<Entry>> {
        let files = match fs::read_dir(&self.folder) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(Vec::new());
            }
            files => files?.collect::<io::Result<Vec<_>>>()?,
        };
        let mut entries: Vec<_> = files.iter().filter_map(Entry::found).collect();
        entries.sort_by_key(|entry| entry.saved_at);
        Ok(entries)
    }

    fn shrink_to(&self, bytes: u64) -> io::Result<()> {
        let entries = self.entries()?;
        let mut total: u64 = entries.iter().map(|entry| entry.size).sum();
        for entry in entries {
            if total > bytes {
                entry.remove()?;
                total -= entry.size;
            }
        }
        Ok(())
    }
}

impl ThreadCache {
    /// Fills `sequence` from the file that has the most of `prompt`, if that is worth it, and
    /// returns whether it did. The file may be another thread's, as all begin with the same tools,
    /// so the caller cuts the sequence back to the prompt.
    pub(super) fn restore(
        &self,
        identity: &str,
        prompt: &[Token],
        sequence: &mut dyn Sequence,
    ) -> bool {
        let held = shared_len(sequence.tokens(), prompt);
        if (prompt.len() - held) * LOADS_PER_READ <= held {
            return false;
        }
        let entries = self.cache.entries().unwrap_or_default();
        let offers = entries.iter().filter_map(|entry| {
            let label = entry.label(identity)?;
            let gain = shared_len(&label.tokens, prompt).saturating_sub(held);
            (gain * LOADS_PER_READ > label.tokens.len()).then_some((gain, entry, label))
        });
        let mut offers: Vec<_> = offers.collect();
        offers.sort_by_key(|(gain, entry, _)| (*gain, u64::MAX - entry.size));
        offers.iter().rev().any(|(_, entry, label)| entry.restore(label, sequence).is_ok())
    }

    /// Makes `sequences` all that the thread has. With none, it keeps what it had.
    pub(super) fn save(&self, identity: &str, sequences: &[&dyn Sequence]) -> io::Result<()> {
        let Self { cache, prefix } = self;
        if !sequences.is_empty() {
            cache.remove(prefix)?;
        }
        let mut room = cache.limit;
        for &sequence in sequences {
            let size = Entry::size_for(identity, sequence);
            if let Some(left) = room.checked_sub(size) {
                room = left;
                cache.shrink_to(cache.limit - size)?;
                private::make_folder(&cache.folder)?;
                Entry::write(&cache.folder, prefix, identity, sequence)?;
            }
        }
        // Another process may have been saving too, or the limit may have been lowered.
        cache.shrink_to(cache.limit)
    }
}

fn prefix(thread: &ThreadId) -> String {
    format!("{:.32x}", Sha256::digest(thread.as_str()))
}
