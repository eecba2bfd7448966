//! The library's rules for what text may be shown, so that JavaScript needs no copy of them.

use countersign::SafeText;
use countersign_io::credential::PathPart;
use countersign_io::{Secrecy, Secrets};
use wasm_bindgen::prelude::*;

use crate::json;

const LONGEST_QUOTE: usize = 300;

/// The JSON of a [`SafeText`].
#[wasm_bindgen(js_name = safeText)]
pub fn safe_text(text: &str) -> String {
    json::write(&SafeText::new(text))
}

/// See [`countersign::safe_prose`].
#[wasm_bindgen(js_name = safeProse)]
pub fn safe_prose(text: &str) -> String {
    countersign::safe_prose(text)
}

/// See [`countersign::safe_json`].
#[wasm_bindgen(js_name = safeJson)]
pub fn safe_json(json: &str) -> String {
    countersign::safe_json(json)
}

/// Whether this part of a URL's path may be shown.
#[wasm_bindgen(js_name = isPlainWord)]
pub fn is_plain_word(part: &str) -> bool {
    PathPart::of(part) == PathPart::Word
}

/// The start of a server's error, without these parts of its URL and these values of headers.
#[wasm_bindgen(js_name = hideSecrets)]
pub fn hide_secrets(text: &str, url_parts: Vec<String>, headers: Vec<String>) -> String {
    let mut secrets = Secrets::default();
    url_parts.into_iter().for_each(|part| secrets.add_url_part(&part, Secrecy::Credential));
    headers.into_iter().for_each(|value| secrets.add_header(value.as_bytes()));
    // Only the first bytes of the reply are read, and they may end inside a secret.
    secrets.mask(&secrets.quote(text.as_bytes(), LONGEST_QUOTE))
}
