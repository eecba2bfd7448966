//! A file as it is now: its text, and all about it that a replacement keeps.

use std::fs::{File, Metadata};
use std::io::{self, Read};

use countersign_io::text::{self, Encoding};

use super::attributes;

const READ_LIMIT: u64 = 1 << 20;

pub(super) struct Existing {
    pub(super) file: File,
    pub(super) metadata: Metadata,
    pub(super) contents: Contents,
    pub(super) encoding: Encoding,
}

pub(super) enum Contents {
    /// With no byte order mark.
    Text(String),
    NotText,
    TooLarge,
}

impl Existing {
    pub(super) fn read(file: File) -> io::Result<Self> {
        let (metadata, mut bytes) = (file.metadata()?, Vec::new());
        (&file).take(READ_LIMIT + 1).read_to_end(&mut bytes)?;
        let (contents, encoding) = match text::decode(&bytes) {
            _ if bytes.len() as u64 > READ_LIMIT => (Contents::TooLarge, Encoding::of(&bytes)),
            Ok(text) => (Contents::Text(text), Encoding::of(&bytes)),
            Err(_) => (Contents::NotText, Encoding::Utf8),
        };
        Ok(Self { file, metadata, contents, encoding })
    }

    /// The error follows the file's name. Text with a NUL is UTF-16 that lacks its mark, or binary.
    pub(super) fn text(&self) -> Result<&str, &'static str> {
        match &self.contents {
            Contents::Text(text) if !text.contains('\0') => Ok(text),
            Contents::TooLarge => Err("is larger than the limit of 1 MiB"),
            _ => Err("is not text in UTF-8, or in UTF-16 with a byte order mark"),
        }
    }

    /// What a replacement cannot keep, each as a sentence.
    pub(super) fn losses(&self) -> io::Result<Vec<String>> {
        attributes::losses(&self.file, &self.metadata)
    }
}
