//! Keeps credentials out of messages, even when a server repeats them.

use percent_encoding::percent_decode_str;
use reqwest::header::HeaderValue;
use url::{Position, Url};

/// How many bytes of a reply an error quotes.
const QUOTED: usize = 400;
/// Hiding every `1` or `en` would only garble the message.
const SHORTEST_SECRET: usize = 4;
/// An excerpt can cut a secret anywhere, so this many of its bytes in a row give it away.
const SHORTEST_PART: usize = 8;

/// The URL without its user name, password, query and fragment.
pub(super) fn url(url: &Url) -> String {
    let place = &url[Position::BeforeHost..Position::AfterPath];
    format!("{}://{place}", url.scheme())
}

/// Everything that was sent and may be a credential.
#[derive(Default)]
pub(super) struct Secrets(Vec<Vec<u8>>);

impl Secrets {
    pub(super) fn add_url(&mut self, url: &Url) {
        let query = url.query().unwrap_or_default().split('&');
        let values = query.map(|pair| pair.split_once('=').map_or(pair, |(_, value)| value));
        // With no password, the user name is the key.
        for secret in values.chain([url.password().unwrap_or(url.username())]) {
            self.add(secret.as_bytes());
            self.add(&Vec::from_iter(percent_decode_str(secret)));
        }
    }

    pub(super) fn add_header(&mut self, value: &HeaderValue) {
        let value = value.as_bytes();
        self.add(value);
        // A server may quote a token without its scheme.
        if let Some(space) = value.iter().position(|&byte| byte == b' ') {
            self.add(&value[space + 1..]);
        }
    }

    fn add(&mut self, secret: &[u8]) {
        if secret.len() >= SHORTEST_SECRET {
            self.0.push(secret.to_vec());
        }
    }

    /// How much of a reply `quote` needs, to recognise a secret that straddles the cut.
    pub(super) fn bytes_needed(&self) -> usize {
        QUOTED + self.0.iter().map(Vec::len).max().unwrap_or(1)
    }

    /// Keeps the length, so that positions in the text still hold.
    pub(super) fn mask(&self, text: &str) -> String {
        let mut masked = text.as_bytes().to_vec();
        for secret in &self.0 {
            let size = secret.len().min(SHORTEST_PART);
            for (at, part) in text.as_bytes().windows(size).enumerate() {
                if secret.windows(size).any(|known| known == part) {
                    masked[at..at + size].fill(b'*');
                }
            }
        }
        String::from_utf8_lossy(&masked).into_owned()
    }

    /// The start of `text` on one line, with no secrets and nothing that a terminal would obey.
    pub(super) fn quote(&self, text: &[u8]) -> String {
        let mut shown = Vec::new();
        let mut hidden_until = 0;
        for (at, &byte) in text.iter().enumerate().take(QUOTED) {
            let here = self.0.iter().filter(|secret| text[at..].starts_with(secret));
            if let Some(length) = here.map(Vec::len).max() {
                if at >= hidden_until {
                    shown.extend(b"[hidden]");
                }
                hidden_until = hidden_until.max(at + length);
            } else if at >= hidden_until {
                shown.push(byte);
            }
        }
        let shown = String::from_utf8_lossy(&shown);
        let words = shown.split(|c: char| c.is_whitespace() || c.is_control());
        let line = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
        if text.len() > QUOTED { line + "…" } else { line }
    }
}
