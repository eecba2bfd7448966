//! Undoes a `Content-Encoding` on the copy that is judged and saved, a read at a time.

use std::io::{self, Write};

use brotli_decompressor::DecompressorWriter;
use flate2::write::{MultiGzDecoder, ZlibDecoder};

const BROTLI_BUFFER: usize = 32 << 10;

/// Writes what it decodes to `W`.
pub(crate) enum Decoder<W: Write> {
    Plain(W),
    Gzip(Box<MultiGzDecoder<W>>),
    Deflate(Box<ZlibDecoder<W>>),
    Brotli(Box<DecompressorWriter<W>>),
}

impl<W: Write> Decoder<W> {
    /// Gives `out` back if the coding is unknown.
    pub(crate) fn new(coding: Option<&str>, out: W) -> Result<Self, W> {
        Ok(match &*coding.unwrap_or_default().trim().to_ascii_lowercase() {
            "" | "identity" | "none" => Self::Plain(out),
            "gzip" | "x-gzip" => Self::Gzip(MultiGzDecoder::new(out).into()),
            "deflate" => Self::Deflate(ZlibDecoder::new(out).into()),
            "br" => Self::Brotli(DecompressorWriter::new(out, BROTLI_BUFFER).into()),
            _ => return Err(out),
        })
    }

    pub(crate) fn push(&mut self, bytes: &[u8]) -> io::Result<()> {
        let decoder: &mut dyn Write = match self {
            Self::Plain(out) => out,
            Self::Gzip(decoder) => decoder,
            Self::Deflate(decoder) => decoder,
            Self::Brotli(decoder) => decoder,
        };
        decoder.write_all(bytes)?;
        decoder.flush()
    }

    pub(crate) fn out(&mut self) -> &mut W {
        match self {
            Self::Plain(out) => out,
            Self::Gzip(decoder) => decoder.get_mut(),
            Self::Deflate(decoder) => decoder.get_mut(),
            Self::Brotli(decoder) => decoder.get_mut(),
        }
    }
}
