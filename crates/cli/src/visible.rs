//! Makes untrusted text safe to print, and hidden characters visible.

use std::fmt::Write;

use serde::Serialize;
use unicode_general_category::{GeneralCategory, get_general_category};

/// For reading: it cannot move the cursor, restyle the terminal or reorder the line.
pub(crate) fn prose(text: &str) -> String {
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    marked(text, |c| (c.is_control() && !matches!(c, '\n' | '\t')) || reorders(c))
}

/// For consent: one line, on which two different texts never look alike for lack of ink.
pub(crate) fn exact(text: &str) -> String {
    let body = text.trim_end_matches(' ');
    marked(body, |c| is_hidden(c) || c == '⟨') + &"⟨SP⟩".repeat(text.len() - body.len())
}

/// JSON on one line, with hidden characters as `\u` escapes, so it still parses to the same value.
pub(crate) fn json(value: &impl Serialize) -> String {
    let mut out = String::new();
    for c in serde_json::to_string(value).expect("our values have only string keys").chars() {
        if !is_hidden(c) {
            out.push(c);
            continue;
        }
        for unit in c.encode_utf16(&mut [0; 2]) {
            let _ = write!(out, "\\u{unit:04x}");
        }
    }
    out
}

/// Where a line of so many columns ends: after the last space that fits, or else within the word.
pub(crate) fn break_at(text: &str, room: usize) -> usize {
    let mut column = 0;
    for (at, c) in text.char_indices() {
        column += console::measure_text_width(c.encode_utf8(&mut [0; 4]));
        if column > room && at > 0 {
            return text[..at].rfind(' ').map_or(at, |space| space + 1);
        }
    }
    text.len()
}

fn marked(text: &str, needs_mark: impl Fn(char) -> bool) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            _ if !needs_mark(c) => out.push(c),
            '\t' => out.push_str("⟨TAB⟩"),
            '\n' => out.push_str("⟨LF⟩"),
            '\r' => out.push_str("⟨CR⟩"),
            '\u{1b}' => out.push_str("⟨ESC⟩"),
            _ => drop(write!(out, "⟨U+{:04X}⟩", u32::from(c))),
        }
    }
    out
}

fn is_hidden(c: char) -> bool {
    use GeneralCategory as G;
    if c.is_ascii() {
        return c.is_ascii_control();
    }
    // Letters, marks and symbols that draw nothing: fillers, variation selectors, blank Braille.
    let blank = matches!(
        c,
        '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}' | '\u{2800}'
            | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{ffa0}' | '\u{1d159}' | '\u{e0100}'..='\u{e01ef}'
    );
    blank
        || matches!(
            get_general_category(c),
            G::Control
                | G::Format
                | G::PrivateUse
                | G::Unassigned
                | G::SpaceSeparator
                | G::LineSeparator
                | G::ParagraphSeparator
        )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_keeps_lines_and_emoji_and_marks_what_would_drive_the_terminal() {
        assert_eq!(prose("a\n\tb 👩‍🔬 ❤️"), "a\n\tb 👩‍🔬 ❤️");
        assert_eq!(
            prose("bad\r\u{1b}[2Kgood\u{9b}\u{202e}"),
            "bad⟨CR⟩⟨ESC⟩[2Kgood⟨U+009B⟩⟨U+202E⟩"
        );
    }

    #[test]
    fn exact_text_marks_everything_that_cannot_be_seen() {
        assert_eq!(exact("café 日本 \\n"), "café 日本 \\n");
        assert_eq!(
            exact("a\u{a0}\u{200b}\u{3164}\u{e0041}\t\n  "),
            "a⟨U+00A0⟩⟨U+200B⟩⟨U+3164⟩⟨U+E0041⟩⟨TAB⟩⟨LF⟩⟨SP⟩⟨SP⟩"
        );
        assert_ne!(exact("⟨CR⟩"), exact("\r"));
    }

    #[test]
    fn json_hides_nothing_and_means_the_same() {
        let value = serde_json::json!({"k\u{202e}": "é\u{7f}\u{e0041}\n"});
        assert_eq!(json(&value), r#"{"k\u202e":"é\u007f\udb40\udc41\n"}"#);
        assert_eq!(serde_json::from_str::<serde_json::Value>(&json(&value)).unwrap(), value);
    }
}
