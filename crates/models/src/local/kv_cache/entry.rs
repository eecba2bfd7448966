//! One saved sequence: the engine's own bytes, then a [`Label`] as JSON, then the label's length.
//!
//! A file is written once, under a new name, and the label comes last. So a reader never takes a
//! half-written file for a whole one, and the checksum stands in for syncing.

use std::fs::{self, DirEntry, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use countersign_io::private;
use serde::{Deserialize, Serialize};

use crate::local::engine::{Sequence, Token};

const EXTENSION: &str = ".kv";
/// Raised whenever an engine's bytes change their meaning.
const FORMAT: u32 = 1;
const LENGTH: u64 = size_of::<u32>() as u64;
/// Above the label of a million tokens.
const LABEL_LIMIT: u64 = 16 << 20;

pub(super) struct Entry {
    path: PathBuf,
    name: String,
    pub(super) size: u64,
    pub(super) saved_at: SystemTime,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Label {
    format: u32,
    identity: String,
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
        let (thread, serial) = name.strip_suffix(EXTENSION)?.split_once('-')?;
        let is_ours = [(thread, 32), (serial, 16)]
            .iter()
            .all(|(hex, len)| hex.len() == *len && hex.bytes().all(|it| it.is_ascii_hexdigit()));
        let about = file.metadata().ok().filter(|about| is_ours && about.is_file())?;
        Some(Self { path: file.path(), name, size: about.len(), saved_at: about.modified().ok()? })
    }

    /// No less than [`write`](Self::write) takes.
    pub(super) fn size_for(identity: &str, sequence: &dyn Sequence) -> u64 {
        let label = 128 + 2 * identity.len() + 12 * sequence.tokens().len();
        sequence.saved_size() + label as u64
    }

    pub(super) fn write(
        folder: &Path,
        prefix: &str,
        identity: &str,
        sequence: &dyn Sequence,
    ) -> io::Result<()> {
        let path = folder.join(format!("{prefix}-{:016x}{EXTENSION}", fastrand::u64(..)));
        let mut file = private::file().read(true).append(true).create_new(true).open(&path)?;
        let written = sequence.save(&path).and_then(|covered| {
            let (tokens, len) = (sequence.tokens()[..covered].to_vec(), file.metadata()?.len());
            let checksum = checksum(&file, len, &tokens)?;
            let label = Label { format: FORMAT, identity: identity.into(), tokens, len, checksum };
            let mut label = serde_json::to_vec(&label)?;
            label.extend((label.len() as u32).to_le_bytes());
            file.write_all(&label)
        });
        written.inspect_err(|_| _ = fs::remove_file(&path))
    }

    pub(super) fn is_of(&self, prefix: &str) -> bool {
        self.name.starts_with(prefix)
    }

    /// Absent unless the file is whole, and from this engine and model.
    pub(super) fn label(&self, identity: &str) -> Option<Label> {
        let (mut file, mut length) = (File::open(&self.path).ok()?, [0; LENGTH as usize]);
        let end = file.seek(SeekFrom::End(-(LENGTH as i64))).ok()?;
        file.read_exact(&mut length).ok()?;
        let length = u64::from(u32::from_le_bytes(length)).min(LABEL_LIMIT);
        let start = file.seek(SeekFrom::Start(end.checked_sub(length)?)).ok()?;
        let label: Label = serde_json::from_reader(BufReader::new(file.take(length))).ok()?;
        (label.format == FORMAT && label.identity == identity && label.len == start)
            .then_some(label)
    }

    pub(super) fn restore(&self, label: &Label, sequence: &mut dyn Sequence) -> io::Result<()> {
        if checksum(&File::open(&self.path)?, label.len, &label.tokens)? != label.checksum {
            self.remove()?;
            return Err(ErrorKind::InvalidData.into());
        }
        sequence.restore(&self.path, &label.tokens)
    }

    pub(super) fn remove(&self) -> io::Result<()> {
        match fs::remove_file(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            result => result,
        }
    }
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
