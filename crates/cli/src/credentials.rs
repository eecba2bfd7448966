//! The credentials that a session has seen in addresses and headers, to mask where a body repeats
//! them.
//!
//! A value counts only if its name says that it is secret, or if it is too long to turn up by chance.

mod escapes;
mod index;
mod masked;
mod vocabulary;

use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use base64::prelude::{BASE64_STANDARD, Engine};
use countersign_io::credential::{PathPart, is_named, may_be_named};
use percent_encoding::percent_decode_str;
use url::Url;

use index::Index;
pub(crate) use masked::Masked;

const SHORTEST_UNNAMED: usize = 12;
const SCHEMES: [&str; 3] = ["basic", "bearer", "token"];

/// Its clones share what they know, since any exchange may repeat the credential of another.
#[derive(Clone, Default)]
pub(crate) struct Credentials(Arc<RwLock<Index>>);

impl Credentials {
    pub(crate) fn of(url: &Url) -> Self {
        let credentials = Self::default();
        let query = url.query().unwrap_or_default().split('&').map(name_and_value);
        let path = url.path().split('/').filter(|part| PathPart::of(part) == PathPart::MaybeToken);
        for (_, value) in query.chain(path.map(|part| ("", part))).filter(is_secret) {
            credentials.add(value);
            credentials.add(&value.replace('+', " "));
        }
        if !url.username().is_empty() || url.password().is_some() {
            let pair = format!("{}:{}", url.username(), url.password().unwrap_or_default());
            credentials.add_basic(&Vec::from_iter(percent_decode_str(&pair)));
        }
        credentials
    }

    pub(crate) fn add(&self, value: &str) {
        self.0.write().unwrap_or_else(PoisonError::into_inner).add(value.as_bytes());
    }

    pub(crate) fn note_request_header(&self, name: &str, value: &str) {
        let (name, value) = (name.trim().to_ascii_lowercase(), value.trim());
        if name == "cookie" {
            return value.split(';').for_each(|cookie| self.note_cookie(cookie));
        }
        if !is_secret(&(&name, value)) {
            return;
        }
        let (scheme, token) = value.split_once(' ').unwrap_or_default();
        let (scheme, token) = (scheme.to_ascii_lowercase(), token.trim());
        let has_scheme =
            SCHEMES.contains(&&*scheme) || name == "authorization" && !token.is_empty();
        self.add(if has_scheme { token } else { value });
        if let ("basic", Ok(pair)) = (&*scheme, BASE64_STANDARD.decode(token)) {
            self.add_basic(&pair);
        }
        let members = value.split([';', ',']).filter(|member| member.contains('='));
        members.for_each(|member| self.note_cookie(member));
    }

    pub(crate) fn note_reply_header(&self, name: &str, value: &str) {
        let name = name.to_ascii_lowercase();
        if name == "set-cookie" {
            // Its attributes follow.
            self.note_cookie(value.split(';').next().unwrap_or_default());
        } else if may_be_named(&name)
            && !name.ends_with("-authenticate")
            && value.len() >= SHORTEST_UNNAMED
        {
            self.note_request_header(&name, value);
        }
    }

    /// It grows with each new credential.
    pub(crate) fn count(&self) -> usize {
        self.index().len()
    }

    /// For a report, which may cut a credential anywhere and points into what it quotes: a `*` for
    /// each byte of a credential or of a part of one.
    pub(crate) fn hide(&self, text: &str) -> String {
        let mut hidden = text.as_bytes().to_vec();
        for span in self.index().find_parts(text.as_bytes()) {
            hidden[text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end)]
                .fill(b'*');
        }
        String::from_utf8(hidden).expect("whole characters were replaced")
    }

    fn note_cookie(&self, cookie: &str) {
        let (name, value) = name_and_value(cookie);
        let (name, value) = (name.trim().to_ascii_lowercase(), value.trim().trim_matches('"'));
        if name.contains("sess") || name.ends_with("sid") || is_secret(&(&name, value)) {
            self.add(value);
        }
    }

    fn add_basic(&self, pair: &[u8]) {
        self.add(&BASE64_STANDARD.encode(pair));
        let pair = String::from_utf8_lossy(pair);
        let (user, password) = pair.split_once(':').unwrap_or((&pair, ""));
        // With no password, the user name is the key.
        self.add(if password.is_empty() { user } else { password });
    }

    fn index(&self) -> RwLockReadGuard<'_, Index> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }
}

fn name_and_value(pair: &str) -> (&str, &str) {
    pair.split_once('=').unwrap_or(("", pair))
}

fn is_secret((name, value): &(&str, &str)) -> bool {
    // `is_authenticated=true` and `max_tokens=1000` have such names too.
    let is_setting = value.parse::<bool>().is_ok() || value.parse::<f64>().is_ok();
    is_named(name) || (may_be_named(name) && !is_setting) || value.len() >= SHORTEST_UNNAMED
}

#[cfg(test)]
mod tests;
