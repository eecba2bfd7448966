//! Text as editors and shells save it: UTF-8, or UTF-16 with a byte order mark.

use std::fmt;
use std::io::Read;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

const MARK: char = '\u{feff}';

/// Where bytes stop being text, and why.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct NotText {
    /// Counted from 1.
    pub line: usize,
    /// What is wrong there, and what to do.
    pub problem: &'static str,
}

/// How a file is saved. Stored previews hold these names, so they cannot change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    /// UTF-8 with no byte order mark.
    Utf8,
    /// UTF-8 after a byte order mark.
    Utf8WithMark,
    /// Little-endian UTF-16 after a byte order mark.
    Utf16Le,
    /// Big-endian UTF-16 after a byte order mark.
    Utf16Be,
}

/// The text, without its byte order mark.
///
/// # Errors
/// The bytes are not valid in the encoding that their mark names, or in UTF-8 if they have none.
pub fn decode(bytes: &[u8]) -> Result<String, NotText> {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    if is_malformed {
        let problem = "this is not UTF-8, or UTF-16 with a byte order mark; save the file as UTF-8";
        return Err(NotText::at(&text, char::REPLACEMENT_CHARACTER, problem));
    }
    Ok(text.into_owned())
}

/// [`decode`] for JSON, TOML and other formats in which a NUL is never valid.
///
/// # Errors
/// Those of [`decode`], or there is a NUL.
pub fn decode_settings(bytes: &[u8]) -> Result<String, NotText> {
    let text = decode(bytes)?;
    if text.contains('\0') {
        let problem =
            "this has a NUL, as UTF-16 with no byte order mark does; save the file as UTF-8";
        return Err(NotText::at(&text, '\0', problem));
    }
    Ok(text)
}

/// The stream as UTF-8 if it begins with the byte order mark of UTF-16, and otherwise as it is.
pub fn transcoded(stream: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(stream)
}

impl NotText {
    fn at(text: &str, bad: char, problem: &'static str) -> Self {
        let line = 1 + text.chars().take_while(|&c| c != bad).filter(|&c| c == '\n').count();
        Self { line, problem }
    }
}

impl fmt::Display for NotText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.problem)
    }
}

impl std::error::Error for NotText {}

impl Encoding {
    /// The encoding in which [`decode`] reads these bytes.
    pub fn of(bytes: &[u8]) -> Self {
        match encoding_rs::Encoding::for_bom(bytes) {
            None => Self::Utf8,
            Some((marked, _)) if marked == UTF_16LE => Self::Utf16Le,
            Some((marked, _)) if marked == UTF_16BE => Self::Utf16Be,
            Some(_) => Self::Utf8WithMark,
        }
    }

    /// The text without the mark that this encoding writes itself.
    pub fn unmarked(self, text: &str) -> &str {
        text.strip_prefix(MARK).filter(|_| self != Self::Utf8).unwrap_or(text)
    }

    /// The bytes of a file with this text. `encoding_rs` writes no UTF-16.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let marked = || format!("{MARK}{}", self.unmarked(text));
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8WithMark => marked().into(),
            Self::Utf16Le => marked().encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => marked().encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }

    /// Its name for a person, or `None` for plain UTF-8, which needs no mention.
    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::Utf8 => None,
            Self::Utf8WithMark => Some("UTF-8 with a byte order mark"),
            Self::Utf16Le | Self::Utf16Be => Some("UTF-16"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Encoding::*;
    use super::*;

    #[test]
    fn each_encoding_reads_what_it_writes_and_names_the_line_of_a_bad_byte() {
        for encoding in [Utf8, Utf8WithMark, Utf16Le, Utf16Be] {
            let mut bytes = encoding.encode("a😀\n");
            assert_eq!((Encoding::of(&bytes), &*decode(&bytes).unwrap()), (encoding, "a😀\n"));
            bytes.push(0xE9);
            assert_eq!(decode(&bytes).unwrap_err().line, 2);
        }
    }

    #[test]
    fn settings_in_utf16_with_no_mark_are_refused_for_that_reason() {
        for encoding in [Utf16Le, Utf16Be] {
            for text in ["a = 1", "a = 'é'"] {
                let error = decode_settings(&encoding.encode(text)[2..]).unwrap_err();
                assert!(error.problem.contains("byte order mark"), "{error}");
            }
        }
    }
}
