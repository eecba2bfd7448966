//! Which values of an address or a header to mask, should a body repeat them.
//!
//! Masking `true` because a cookie or a query has it would ruin the recording. So a value counts
//! only if its name says that it is secret, or if it is too long to turn up by chance.

use base64::prelude::{BASE64_STANDARD, Engine};
use countersign_io::credential::{PathPart, is_named, may_be_named};
use countersign_io::{Secrecy, Secrets};
use percent_encoding::percent_decode_str;
use url::Url;

const SHORTEST_UNNAMED: usize = 12;

pub(crate) fn secrets_of(url: &Url) -> Secrets {
    let mut secrets = Secrets::default();
    let query = url.query().unwrap_or_default().split('&');
    let query = query.map(|pair| pair.split_once('=').unwrap_or(("", pair)));
    let path = url.path().split('/').filter(|part| PathPart::of(part) == PathPart::MaybeToken);
    for (_, value) in query.chain(path.map(|part| ("", part))).filter(is_secret) {
        secrets.add_url_part(value, Secrecy::Credential);
    }
    if !url.username().is_empty() || url.password().is_some() {
        // With no password, the user name is the key.
        secrets.add_url_part(url.password().unwrap_or(url.username()), Secrecy::Credential);
        let pair = format!("{}:{}", url.username(), url.password().unwrap_or_default());
        secrets.add(&BASE64_STANDARD.encode(Vec::from_iter(percent_decode_str(&pair))));
    }
    secrets
}

pub(crate) fn note_header(secrets: &mut Secrets, name: &str, value: &str) {
    let value = value.trim();
    if name.eq_ignore_ascii_case("cookie") {
        let cookies = value.split(';').filter_map(|cookie| cookie.split_once('='));
        for (_, value) in cookies.filter(is_secret) {
            secrets.add_url_part(value, Secrecy::Credential);
        }
    } else if is_secret(&(name, value)) {
        secrets.add_header(value.as_bytes());
    }
}

/// Puts a `*` for each byte of a credential, so that the lengths in protobuf still hold.
pub(super) fn mask(secrets: &Secrets, bytes: &mut [u8]) {
    for line in bytes.split_mut(|byte| *byte == b'\n') {
        let (mut masks, mut at) = (Vec::new(), 0);
        for chunk in line.utf8_chunks() {
            let text = chunk.valid();
            if secrets.are_in(text, Secrecy::Credential) {
                masks.push((at..at + text.len(), secrets.mask(text)));
            }
            at += text.len() + chunk.invalid().len();
        }
        for (span, masked) in masks {
            // Masking half of a character changes the length.
            if masked.len() == span.len() {
                line[span].copy_from_slice(masked.as_bytes());
            } else {
                line[span].fill(b'*');
            }
        }
    }
}

fn is_secret((name, value): &(&str, &str)) -> bool {
    // `is_authenticated=true` and `max_tokens=1000` have such names too.
    let is_setting = value.parse::<bool>().is_ok() || value.parse::<f64>().is_ok();
    is_named(name) || (may_be_named(name) && !is_setting) || value.len() >= SHORTEST_UNNAMED
}
