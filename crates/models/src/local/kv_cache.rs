//! KV caches on disk, so that a new process need not read a conversation again.

mod entry;
mod page;

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use countersign::protocol::ThreadId;
use countersign_io::private;
use sha2::{Digest, Sha256};

use super::engine::{Sequence, Token};
use super::reply::shared_len;
use entry::{Entry, Label};
use page::Page;

/// Loading this many tokens from disk costs well under reading one on a CPU.
const LOADS_PER_READ: usize = 32;

/// A folder in which a [`LocalModel`](super::LocalModel) keeps what it has read, between processes.
///
/// **The files hold the conversation**, so only their owner can read them, and
/// [`forget`](Self::forget) belongs wherever a thread is deleted. They can be deleted at any time.
/// One that is damaged, or from another model or engine, is not used.
///
/// With the default engine, a save writes only the pages of 64 tokens that no file has yet.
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
    /// The threads that were saved longest ago make room, and what is larger than this is not saved.
    #[must_use]
    pub fn limit(mut self, bytes: u64) -> Self {
        self.limit = bytes;
        self
    }

    /// Deletes all that was saved for `thread`, by any model.
    pub fn forget(&self, thread: &ThreadId) -> io::Result<()> {
        let prefix = prefix(thread);
        self.entries()?.iter().filter(|entry| entry.thread == prefix).try_for_each(Entry::remove)
    }

    pub(super) fn for_thread(self, thread: &ThreadId) -> ThreadCache {
        ThreadCache { cache: self, prefix: prefix(thread) }
    }

    fn entries(&self) -> io::Result<Vec<Entry>> {
        let files = match fs::read_dir(&self.folder) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(Vec::new());
            }
            files => files?.collect::<io::Result<Vec<_>>>()?,
        };
        Ok(files.iter().filter_map(Entry::found).collect())
    }

    fn shrink_to(&self, bytes: u64) -> io::Result<()> {
        let mut links = BTreeMap::<_, Vec<_>>::new();
        for entry in self.entries()? {
            links.entry(entry.serial.clone()).or_default().push(entry);
        }
        let files = links
            .values()
            .filter_map(|links| Some((links.iter().find_map(Entry::age_and_size)?, links)));
        let mut files: Vec<_> = files.collect();
        files.sort_by_key(|((used_at, _), _)| *used_at);
        let mut total: u64 = files.iter().map(|((_, size), _)| size).sum();
        for ((_, size), links) in files {
            if total > bytes {
                links.iter().try_for_each(Entry::remove)?;
                total -= size;
            }
        }
        Ok(())
    }
}

impl ThreadCache {
    /// Adds to `sequence` as much of `prompt` as was saved, where that is worth it. The pages may be
    /// another thread's, as all begin with the same tools.
    pub(super) fn restore(&self, identity: &str, prompt: &[Token], sequence: &mut dyn Sequence) {
        let entries = self.cache.entries().unwrap_or_default();
        while restore_page(&entries, identity, prompt, sequence) {
            // The rest of the page may be another thread's text.
            sequence.truncate(shared_len(sequence.tokens(), prompt));
        }
    }

    /// Makes `sequences` all that the thread has. With none, it keeps what it had.
    pub(super) fn save(&self, identity: &str, sequences: &[&dyn Sequence]) -> io::Result<()> {
        let Self { cache, prefix } = self;
        if !sequences.is_empty() {
            let missing = self.keep_only(self.pages_that_fit(identity, sequences))?;
            let size: u64 = missing.iter().map(|(page, _)| Entry::size_for(page)).sum();
            cache.shrink_to(cache.limit - size)?;
            for (page, used_at) in missing {
                private::make_folder(&cache.folder)?;
                Entry::write(&cache.folder, prefix, &page, used_at)?;
            }
        }
        // Another process may have been saving too, or the limit may have been lowered.
        cache.shrink_to(cache.limit)
    }

    fn pages_that_fit<'a>(&self, identity: &str, sequences: &[&'a dyn Sequence]) -> Vec<Page<'a>> {
        let (mut fitting, mut room) = (Vec::<Page<'a>>::new(), self.cache.limit);
        for &sequence in sequences {
            let mut pages = page::pages(identity, sequence);
            pages.retain(|page| {
                !fitting.iter().any(|it| it.start == page.start && it.tokens == page.tokens)
            });
            if let Some(left) = room.checked_sub(pages.iter().map(Entry::size_for).sum()) {
                room = left;
                fitting.extend(pages);
            }
        }
        fitting
    }

    /// Leaves the thread with those of `pages` that any thread has saved. Returns the others, each
    /// with the time that its file is to have.
    fn keep_only<'a>(&self, pages: Vec<Page<'a>>) -> io::Result<Vec<(Page<'a>, SystemTime)>> {
        let mut entries = self.cache.entries()?;
        entries.sort_by_key(|entry| entry.thread != self.prefix);
        let (mut kept, mut missing, now) = (HashSet::new(), Vec::new(), SystemTime::now());
        for (index, page) in (0..).zip(pages) {
            // A page is of no use without those before it, so the later ones count as older.
            let used_at = now - Duration::from_micros(index);
            let saved = following(&entries, &page.start).find(|(_, it)| it.tokens == page.tokens);
            match saved {
                Some((entry, _)) if entry.keep_for(&self.prefix, used_at).is_ok() => {
                    kept.insert(&entry.serial);
                }
                _ => missing.push((page, used_at)),
            }
        }
        let own = entries.iter().filter(|entry| entry.thread == self.prefix);
        own.filter(|entry| !kept.contains(&entry.serial)).try_for_each(Entry::remove)?;
        Ok(missing)
    }
}

/// Restores the page that takes `sequence` furthest into `prompt`, and returns whether one did.
fn restore_page(
    entries: &[Entry],
    identity: &str,
    prompt: &[Token],
    sequence: &mut dyn Sequence,
) -> bool {
    let (held, page_len) = (shared_len(sequence.tokens(), prompt), sequence.page_len());
    let position = held - held % page_len;
    let start = page::start(identity, &prompt[..position]);
    let offers = following(entries, &start).filter_map(|(entry, label)| {
        let shared = shared_len(&label.tokens, &prompt[position..]);
        let gain = (position + shared).saturating_sub(held);
        // A whole page may lead on to others.
        let is_worth_it = shared == page_len || gain * LOADS_PER_READ > label.tokens.len();
        is_worth_it.then_some((gain, entry, label))
    });
    let mut offers: Vec<_> = offers.collect();
    offers.sort_by_key(|(gain, _, label)| (*gain, usize::MAX - label.tokens.len()));
    offers.iter().rev().any(|(_, entry, label)| {
        let restored = entry.restore(label, position, sequence);
        if restored.as_ref().is_err_and(|error| error.kind() == ErrorKind::InvalidData) {
            // Under all its names, or the next save would link to it again.
            entries.iter().filter(|it| it.serial == entry.serial).for_each(|it| _ = it.remove());
        }
        restored.is_ok()
    })
}

/// The whole files whose pages follow `start`, each once.
fn following<'a>(
    entries: &'a [Entry],
    start: &str,
) -> impl Iterator<Item = (&'a Entry, Label)> + use<'a> {
    let (start, mut seen) = (start.to_owned(), HashSet::new());
    let files = entries.iter().filter(move |it| it.start == start && seen.insert(&it.serial));
    files.filter_map(|entry| Some((entry, entry.label()?)))
}

fn prefix(thread: &ThreadId) -> String {
    format!("{:.32x}", Sha256::digest(thread.as_str()))
}
