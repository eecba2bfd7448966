//! One saved page: the engine's own bytes, then a [`Label`] as JSON, then the label's length.
//!
//! A file is written once, under a new name, and the label comes last. So a reader never takes a
//! half-written file for a whole one, and the checksum stands in for syncing.
//!
//! The name is `THREAD-START-SERIAL.kv`. Threads that have the same page each have a hard link to
//! one file, so the system deletes it with the last of them. Those names differ only in `THREAD`.

use std::fs::{self, DirEntry, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use countersign_io::private;
use serde::{Deserialize, Serialize};

use super::page::Page;
use crate::local::engine::{Sequence, Token};

const EXTENSION: &str = ".kv";
const LENGTH: u64 = size_of::<u32>() as u64;
/// Above the label of a million tokens.
const LABEL_LIMIT: u64 = 16 << 20;

pub(super) struct Entry {
    path: PathBuf,
    pub(super) thread: String,
    /// The page's [`start`](Page::start). It is empty in the name of a file of the first format,
    /// which is only ever deleted.
    pub(super) start: String,
    /// The same for all links to one file.
    pub(super) serial: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Label {
    start: String,
    pub(super) tokens: Vec<Token>,
    /// The length of the engine's bytes.
    len: u64,
    /// Of those bytes and the tokens.
    checksum: u32,
}

impl Entry {
    /// Any other file in the folder is left alone.
    pub(super) fn found(file: &DirEntry) -> Option<Self> {
        let name = file.file_name().into_string().ok()?;
        let (thread, rest) = name.strip_suffix(EXTENSION)?.split_once('-')?;
        let (start, serial) = rest.split_once('-').unwrap_or(("", rest));
        let is_ours = matches!((thread.len(), start.len(), serial.len()), (32, 0 | 32, 16))
            && [thread, start, serial].concat().bytes().all(|it| it.is_ascii_hexdigit());
        (is_ours && file.file_type().ok()?.is_file()).then(|| Self {
            path: file.path(),
            thread: thread.to_owned(),
            start: start.to_owned(),
            serial: serial.to_owned(),
        })
    }

    /// No less than [`write`](Self::write) takes.
    pub(super) fn size_for(page: &Page<'_>) -> u64 {
        page.sequence.saved_size(page.position) + 128 + 12 * page.tokens.len() as u64
    }

    pub(super) fn write(
        folder: &Path,
        thread: &str,
        page: &Page<'_>,
        used_at: SystemTime,
    ) -> io::Result<()> {
        let serial = format!("{:016x}", fastrand::u64(..));
        let path = folder.join(name(thread, &page.start, &serial));
        let mut file = private::file().read(true).append(true).create_new(true).open(&path)?;
        let written = page.sequence.save(page.position, &path).and_then(|covered| {
            let (tokens, len) = (page.tokens[..covered].to_vec(), file.metadata()?.len());
            let checksum = checksum(&file, len, &tokens)?;
            let label = Label { start: page.start.clone(), tokens, len, checksum };
            let mut label = serde_json::to_vec(&label)?;
            label.extend((label.len() as u32).to_le_bytes());
            file.write_all(&label)
        });
        // Without this, the file only makes room out of turn.
        _ = file.set_modified(used_at);
        written.inspect_err(|_| _ = fs::remove_file(&path))
    }

    /// Makes the file `thread`'s too, without writing it again.
    pub(super) fn keep_for(&self, thread: &str, used_at: SystemTime) -> io::Result<()> {
        File::options().write(true).open(&self.path)?.set_modified(used_at)?;
        if self.thread == thread {
            return Ok(());
        }
        fs::hard_link(&self.path, self.path.with_file_name(name(thread, &self.start, &self.serial)))
    }

    /// When it was last saved or kept, and its size. Absent if it has gone.
    pub(super) fn age_and_size(&self) -> Option<(SystemTime, u64)> {
        let about = self.path.metadata().ok()?;
        Some((about.modified().ok()?, about.len()))
    }

    /// Absent unless the file is whole, and is what its name says.
    pub(super) fn label(&self) -> Option<Label> {
        let (mut file, mut length) = (File::open(&self.path).ok()?, [0; LENGTH as usize]);
        let end = file.seek(SeekFrom::End(-(LENGTH as i64))).ok()?;
        file.read_exact(&mut length).ok()?;
        let length = u64::from(u32::from_le_bytes(length)).min(LABEL_LIMIT);
        let start = file.seek(SeekFrom::Start(end.checked_sub(length)?)).ok()?;
        let label: Label = serde_json::from_reader(BufReader::new(file.take(length))).ok()?;
        (label.start == self.start && label.len == start).then_some(label)
    }

    /// Puts the page at `position` in `sequence`. A damaged one is [`ErrorKind::InvalidData`].
    pub(super) fn restore(
        &self,
        label: &Label,
        position: usize,
        sequence: &mut dyn Sequence,
    ) -> io::Result<()> {
        if checksum(&File::open(&self.path)?, label.len, &label.tokens)? != label.checksum {
            return Err(ErrorKind::InvalidData.into());
        }
        sequence.truncate(position);
        sequence.restore(&self.path, &label.tokens)
    }

    pub(super) fn remove(&self) -> io::Result<()> {
        match fs::remove_file(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            result => result,
        }
    }
}

fn name(thread: &str, start: &str, serial: &str) -> String {
    format!("{thread}-{start}-{serial}{EXTENSION}")
}

/// Reads `file` from where it stands.
fn checksum(file: &File, len: u64, tokens: &[Token]) -> io::Result<u32> {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(bytemuck::cast_slice(tokens));
    let mut bytes = BufReader::with_capacity(1 << 18, file.take(len));
    loop {
        let chunk = bytes.fill_buf()?;
        if chunk.is_empty() {
            return Ok(hasher.finalize());
        }
        hasher.update(chunk);
        let read = chunk.len();
        bytes.consume(read);
    }
}
