//! Keeps the credentials that we send out of what a server says back.
//!
//! Data, such as a tool's result, must otherwise stay exact, so it loses only sure credentials. In
//! an error a mistake costs little, so whatever may be secret is hidden.

use std::cmp::Reverse;
use std::iter;

use percent_encoding::percent_decode_str;
use serde_json::Value;
use url::Url;
use url::form_urlencoded::byte_serialize;

use crate::credential::PathPart;

/// What is shown in place of a secret.
pub const HIDDEN: &str = "[hidden]";
/// Hiding every `1` or `on` would garble the text, and so show what was hidden.
const SHORTEST_CREDENTIAL: usize = 4;
const SHORTEST_SETTING: usize = 6;
/// Anything shorter may be part of a word or a number by chance.
const UNMISTAKABLE: usize = 12;
/// An excerpt can cut a secret anywhere, so this many of its bytes in a row give it away.
const SHORTEST_FRAGMENT: usize = 8;

/// Everything that is sent and may be secret. It has no `Debug`, so nothing can print it.
#[derive(Clone, Default)]
pub struct Secrets(Vec<Secret>);

/// How sure it is that a value is secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Secrecy {
    /// It may be.
    Setting,
    /// Its name, its place or its shape says so.
    Credential,
}

#[derive(Clone)]
struct Secret {
    value: String,
    spellings: Vec<String>,
    placeholder: String,
    secrecy: Secrecy,
}

struct Found<'a> {
    start: usize,
    end: usize,
    placeholder: &'a str,
}

impl Secrets {
    /// Adds a credential.
    pub fn add(&mut self, value: &str) {
        self.add_as(value, HIDDEN, Secrecy::Credential);
    }

    /// Adds a value, which `placeholder` will replace.
    pub fn add_as(&mut self, value: &str, placeholder: &str, secrecy: Secrecy) {
        let shortest = match secrecy {
            Secrecy::Setting => SHORTEST_SETTING,
            Secrecy::Credential => SHORTEST_CREDENTIAL,
        };
        if let Some(known) = self.0.iter_mut().find(|known| known.value == value) {
            known.secrecy = known.secrecy.max(secrecy);
        } else if value.len() >= shortest {
            let (spellings, placeholder) = (spellings(value), placeholder.to_owned());
            self.0.push(Secret { value: value.to_owned(), spellings, placeholder, secrecy });
        }
    }

    /// Adds a part of a URL, as it is sent and as a server decodes it.
    pub fn add_url_part(&mut self, part: &str, secrecy: Secrecy) {
        self.add_as(part, HIDDEN, secrecy);
        for encoded in [part, &part.replace('+', " ")] {
            self.add_as(&percent_decode_str(encoded).decode_utf8_lossy(), HIDDEN, secrecy);
        }
    }

    /// Adds the password, the query's values and each part of the path that is not a plain word.
    pub fn add_url(&mut self, url: &Url) {
        let query = url.query().unwrap_or_default().split('&');
        let values = query.map(|pair| pair.split_once('=').map_or(pair, |(_, value)| value));
        let path = url.path().split('/').filter(|part| PathPart::of(part) != PathPart::Word);
        // With no password, the user name is the key.
        for part in values.chain(path).chain([url.password().unwrap_or(url.username())]) {
            self.add_url_part(part, Secrecy::Credential);
        }
    }

    /// Adds a header's value. A server may quote a token without its scheme, or one cookie alone.
    pub fn add_header(&mut self, value: &[u8]) {
        let value = String::from_utf8_lossy(value);
        let cookies = value.split(';').filter_map(|cookie| cookie.split_once('='));
        self.add(&value);
        value.split_once(' ').into_iter().chain(cookies).for_each(|(_, part)| self.add(part));
    }

    /// For an error: hides whatever may be secret.
    pub fn hide(&self, text: &str) -> String {
        replace(text, self.find(text, Secrecy::Setting, true), text.len())
    }

    /// For text that must otherwise stay exact: hides only credentials, and a short one only where
    /// it is a word of its own.
    pub fn hide_in_data(&self, text: &str) -> String {
        replace(text, self.find(text, Secrecy::Credential, false), text.len())
    }

    /// [`hide_in_data`](Self::hide_in_data) for every string and key.
    pub fn hide_in_json(&self, value: &Value) -> Value {
        match value {
            Value::String(text) => self.hide_in_data(text).into(),
            Value::Array(items) => items.iter().map(|item| self.hide_in_json(item)).collect(),
            Value::Object(members) => (members.iter())
                .map(|(key, value)| (self.hide_in_data(key), self.hide_in_json(value)))
                .collect(),
            other => other.clone(),
        }
    }

    /// Whether the data holds a secret that is at least this sure.
    pub fn are_in(&self, text: &str, least: Secrecy) -> bool {
        !self.find(text, least, false).is_empty()
    }

    /// For an error: the first `most` bytes on one line, with no secrets and nothing that a
    /// terminal would obey.
    pub fn quote(&self, text: &[u8], most: usize) -> String {
        let text = String::from_utf8_lossy(&text[..text.len().min(self.bytes_needed(most))]);
        let found = self.find(&text, Secrecy::Setting, true);
        let shown = replace(&text, found, text.floor_char_boundary(most));
        let words = shown.split(|c: char| c.is_whitespace() || c.is_control());
        let line = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
        if text.len() <= most { line } else { line + "…" }
    }

    /// How much of a text [`quote`](Self::quote) needs, to know a secret that straddles the cut.
    pub fn bytes_needed(&self, quoted: usize) -> usize {
        quoted.saturating_add(self.spellings().map(<[u8]>::len).max().unwrap_or(1))
    }

    /// For an excerpt: a `*` for each byte of a secret or of a fragment of one, so that positions
    /// in the text still hold.
    pub fn mask(&self, text: &str) -> String {
        let mut masked = text.as_bytes().to_vec();
        for secret in self.spellings() {
            let size = secret.len().min(SHORTEST_FRAGMENT);
            for (at, part) in text.as_bytes().windows(size).enumerate() {
                if secret.windows(size).any(|known| known == part) {
                    masked[at..at + size].fill(b'*');
                }
            }
        }
        String::from_utf8_lossy(&masked).into_owned()
    }

    fn spellings(&self) -> impl Iterator<Item = &[u8]> {
        self.0.iter().flat_map(|secret| &secret.spellings).map(String::as_bytes)
    }

    /// In an error, a short credential counts even inside a word.
    fn find(&self, text: &str, least: Secrecy, is_error: bool) -> Vec<Found<'_>> {
        let mut found = Vec::<Found<'_>>::new();
        for secret in self.0.iter().filter(|secret| secret.secrecy >= least) {
            let counts_in_words = is_error && secret.secrecy == Secrecy::Credential;
            for spelling in &secret.spellings {
                for start in overlapping_matches(text, spelling) {
                    let end = start + spelling.len();
                    if !counts_in_words && end - start < UNMISTAKABLE && !is_alone(text, start, end)
                    {
                        continue;
                    }
                    match found.last_mut() {
                        Some(last) if last.start < start && start < last.end => {
                            last.end = last.end.max(end);
                        }
                        _ => found.push(Found { start, end, placeholder: &secret.placeholder }),
                    }
                }
            }
        }
        found
    }
}

/// The text up to `cut`, with placeholders for what was found in it.
fn replace(text: &str, mut found: Vec<Found<'_>>, cut: usize) -> String {
    found.sort_by_key(|found| (found.start, Reverse(found.end)));
    let (mut shown, mut done) = (String::with_capacity(cut), 0);
    for Found { start, end, placeholder } in found.into_iter().filter(|found| found.start < cut) {
        if start >= done {
            shown.extend([&text[done..start], placeholder]);
        }
        done = done.max(end);
    }
    shown + &text[done.min(cut)..cut]
}

fn overlapping_matches(text: &str, wanted: &str) -> impl Iterator<Item = usize> {
    iter::successors(text.find(wanted), move |last| {
        let from = text.ceil_char_boundary(last + 1);
        Some(from + text[from..].find(wanted)?)
    })
}

/// An escape such as `\n` or `%3A` ends in a letter or a digit, and still ends a word.
fn is_alone(text: &str, start: usize, end: usize) -> bool {
    let is_apart = match text.as_bytes()[..start] {
        [.., b'\\', _] | [.., b'%', _, _] | [.., b'\\', b'u', _, _, _, _] | [] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
    };
    is_apart && !text[end..].starts_with(|c: char| c.is_ascii_alphanumeric())
}

/// As it is, and as JSON and URLs hold it. Encoders differ in how much they escape.
fn spellings(value: &str) -> Vec<String> {
    let quoted = Value::from(value).to_string();
    let json = &quoted[1..quoted.len() - 1];
    let ascii = json.encode_utf16().map(|unit| match u8::try_from(unit) {
        Ok(byte @ ..0x80) => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    });
    let form = String::from_iter(byte_serialize(value.as_bytes()));
    let url = form.replace('+', "%20");
    let mut spellings = vec![
        value.to_owned(),
        json.to_owned(),
        json.replace('/', r"\/"),
        ascii.collect(),
        url.replace("%21", "!").replace("%7E", "~"),
        url.replace("%2F", "/"),
        url,
        form,
    ];
    spellings.sort();
    spellings.dedup();
    spellings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_hidden_however_a_server_decodes_it_and_wherever_the_cut_is() {
        let mut secrets = Secrets::default();
        secrets.add_url(&"http://localhost/?key=a+b%21".parse().unwrap());
        let said = "a+b%21, a+b!\nor a b! é".as_bytes();
        assert_eq!(secrets.quote(said, 99), "[hidden], [hidden] or [hidden] é");
        assert_eq!(secrets.quote(said, 10), "[hidden], [hidden]…");
        assert_eq!(secrets.quote(said, said.len() - 1), "[hidden], [hidden] or [hidden]…");
    }

    #[test]
    fn a_token_in_the_path_is_hidden_and_the_words_around_it_are_not() {
        let mut secrets = Secrets::default();
        secrets.add_url(&"http://localhost/hunter2/a%2Fb-c/v1beta/completions".parse().unwrap());
        let said = b"no route /hunter2/a%2Fb-c/v1beta/completions for a/b-c";
        let shown = "no route /[hidden]/[hidden]/v1beta/completions for [hidden]";
        assert_eq!(secrets.quote(said, 99), shown);
    }

    #[test]
    fn a_short_credential_is_hidden_in_each_spelling_and_inside_a_word_only_in_an_error() {
        let mut secrets = Secrets::default();
        secrets.add_as("4711", "PIN", Secrecy::Credential);
        secrets.add_as("é a/b", "KEY", Secrecy::Credential);
        let said = r"4711 147110 \n4711 %3A4711 \u00e9 a/b %C3%A9+a%2Fb %C3%A9%20a/b";
        assert_eq!(secrets.hide_in_data(said), r"PIN 147110 \nPIN %3APIN KEY KEY KEY");
        assert_eq!(secrets.hide(said), r"PIN 1PIN0 \nPIN %3APIN KEY KEY KEY");
    }

    #[test]
    fn a_single_cookie_and_a_secret_that_overlaps_itself_are_hidden_whole() {
        let mut secrets = Secrets::default();
        secrets.add_header("id=éaéa; user=hunter2".as_bytes());
        assert_eq!(secrets.hide("no éaéaéa for hunter2"), "no [hidden] for [hidden]");
    }
}
