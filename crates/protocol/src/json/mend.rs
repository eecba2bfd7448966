//! Frames that JavaScript reads and `serde_json` refuses.

use serde::de::IgnoredAny;
use serde_json::Value;

use super::Parser;
use crate::warning::{Notice, Warnings};
use crate::{Warning, compact, exact};

impl Parser {
    /// The event, if its only faults are bytes that are not UTF-8 and numbers past any double.
    pub(crate) fn mended_event(&mut self, text: &[u8], warnings: &mut Warnings) -> Option<Value> {
        let lossy = String::from_utf8_lossy(text);
        let mut noted = Vec::new();
        let (mut mended, mut copied) = (String::new(), 0);
        let is_infinite = |number: &&str| {
            let is_well_formed = serde_json::from_slice::<IgnoredAny>(number.as_bytes()).is_ok();
            is_well_formed && compact::parse(number).is_err()
        };
        for number in exact::rounded_numbers(&lossy).filter(is_infinite) {
            let at = number.as_ptr().addr() - lossy.as_ptr().addr();
            mended.extend([&lossy[copied..at], "null"]);
            copied = at + number.len();
        }
        mended.push_str(&lossy[copied..]);
        if copied > 0 {
            let message = "an event has a number that is too large to hold, which was read as null";
            noted.push(Warning::new(Notice::RoundedNumber, message));
        }
        let event = self.event(mended.as_bytes(), warnings).ok()?;
        if lossy.as_bytes() != text {
            // A tool must not get other arguments than the agent wrote.
            if event["type"].as_str()?.starts_with("TOOL_CALL_")
                && event["type"] != "TOOL_CALL_RESULT"
            {
                return None;
            }
            let message =
                "an event has bytes that are not UTF-8, which were read as U+FFFD; send UTF-8";
            noted.push(Warning::new(Notice::NotUtf8, message));
        }
        warnings.extend(noted);
        Some(event)
    }
}
