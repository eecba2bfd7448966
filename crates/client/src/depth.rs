//! Limits on nesting, which keep out of the journal what could not be read back.

use std::io;

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

/// A record adds a few levels, and serde_json reads at most 128.
const STORED: usize = 100;
const ARGUMENTS: usize = 64;

/// For an event, a message or the shared state.
pub(crate) fn check_depth(value: &impl Serialize) -> Result<(), String> {
    within(value, STORED)
}

/// For a call's arguments, or an answer to a question.
pub(crate) fn check_argument_depth(value: &impl Serialize) -> Result<(), String> {
    within(value, ARGUMENTS)
}

fn within(value: &impl Serialize, limit: usize) -> Result<(), String> {
    let mut counter = Serializer::with_formatter(io::sink(), LevelsLeft(limit));
    value.serialize(&mut counter).map_err(|_| {
        format!("the nesting is past the limit of {limit} levels, which cannot be raised")
    })
}

struct LevelsLeft(usize);

impl Formatter for LevelsLeft {
    fn begin_array<W: io::Write + ?Sized>(&mut self, _: &mut W) -> io::Result<()> {
        self.0 = self.0.checked_sub(1).ok_or(io::ErrorKind::InvalidData)?;
        Ok(())
    }

    fn end_array<W: io::Write + ?Sized>(&mut self, _: &mut W) -> io::Result<()> {
        self.0 += 1;
        Ok(())
    }

    fn begin_object<W: io::Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.begin_array(writer)
    }

    fn end_object<W: io::Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.end_array(writer)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn nested(levels: usize) -> Value {
        let wrap = |inner, level| {
            if level % 2 == 0 { json!([inner]) } else { json!({"a": inner, "b": []}) }
        };
        (0..levels).fold(json!(0), wrap)
    }

    #[test]
    fn each_limit_is_inclusive() {
        assert!(check_argument_depth(&nested(64)).is_ok() && check_depth(&nested(100)).is_ok());
        assert!(check_argument_depth(&nested(65)).unwrap_err().contains("limit of 64"));
        assert!(check_depth(&nested(101)).unwrap_err().contains("limit of 100"));
    }
}
