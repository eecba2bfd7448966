//! Keeps out of the journal what could not be read back.

use std::io;

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

/// A record adds a few levels, and serde_json reads at most 128.
const LIMIT: usize = 100;

pub(crate) fn check_depth(value: &impl Serialize) -> Result<(), String> {
    let mut counter = Serializer::with_formatter(io::sink(), Depth(0));
    value
        .serialize(&mut counter)
        .map_err(|_| format!("the nesting is past the limit of {LIMIT} levels"))
}

struct Depth(usize);

impl Formatter for Depth {
    fn begin_array<W: io::Write + ?Sized>(&mut self, _: &mut W) -> io::Result<()> {
        self.0 += 1;
        if self.0 > LIMIT { Err(io::ErrorKind::InvalidData.into()) } else { Ok(()) }
    }

    fn end_array<W: io::Write + ?Sized>(&mut self, _: &mut W) -> io::Result<()> {
        self.0 -= 1;
        Ok(())
    }

    fn begin_object<W: io::Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.begin_array(writer)
    }

    fn end_object<W: io::Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.end_array(writer)
    }
}
