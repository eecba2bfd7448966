//! Makes a peer's text harmless in a terminal, a log and XML.

use std::fmt::Write;

const LONGEST_MESSAGE: usize = 500;

/// One line, with JSON's escapes for whatever would move the cursor, reorder text or not show.
pub(crate) fn line(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let is_hidden = matches!(
            c,
            '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}'
                | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
        );
        if c.is_control() || is_hidden {
            let _ = write!(shown, "\\u{:04x}", u32::from(c));
        } else {
            shown.push(c);
        }
    }
    shown
}

/// Like [`line`], and cut short, since an id or a body can be of any length.
pub(crate) fn message(text: &str) -> String {
    match text.char_indices().nth(LONGEST_MESSAGE) {
        Some((end, _)) => line(&text[..end]) + "…",
        None => line(text),
    }
}
