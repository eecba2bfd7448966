//! Makes a peer's text harmless in a terminal, a log and XML.

use countersign::safe_json;

const LONGEST_MESSAGE: usize = 500;

/// One line, with hidden characters as escapes. It is cut short, since an id or a body can be of any length.
pub(crate) fn message(text: &str) -> String {
    match text.char_indices().nth(LONGEST_MESSAGE) {
        Some((end, _)) => safe_json(&text[..end]) + "…",
        None => safe_json(text),
    }
}
