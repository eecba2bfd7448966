//! Keeps credentials out of messages, even when a server repeats them.

use url::{Position, Url, form_urlencoded};

/// How many characters of a server's words an error quotes.
const QUOTED: usize = 600;
/// Hiding every `1` or `en` would only garble the message.
const SHORTEST_SECRET: usize = 4;

/// Everything that is sent and may be a credential. It has no `Debug`, so nothing can print it.
#[derive(Clone, Default)]
pub(super) struct Secrets(Vec<String>);

impl Secrets {
    pub(super) fn add_url(&mut self, url: &Url) {
        let query = url.query().unwrap_or_default().split('&');
        let values = query.map(|pair| pair.split_once('=').map_or(pair, |(_, value)| value));
        // With no password, the user name is the key.
        for secret in values.chain([url.password().unwrap_or(url.username())]) {
            self.add(secret);
            form_urlencoded::parse(secret.as_bytes()).for_each(|(decoded, _)| self.add(&decoded));
        }
    }

    pub(super) fn add(&mut self, secret: &str) {
        if secret.len() >= SHORTEST_SECRET {
            self.0.push(secret.to_owned());
            // One secret may hold another.
            self.0.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        }
    }

    /// The start of `text` on one line, with no secrets and nothing that a terminal would obey.
    pub(super) fn quote(&self, text: &str) -> String {
        let text = self.0.iter().fold(text.to_owned(), |text, it| text.replace(it, "[hidden]"));
        let words = text.split(|c: char| c.is_whitespace() || c.is_control());
        let line = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
        match line.char_indices().nth(QUOTED) {
            Some((end, _)) => format!("{}…", &line[..end]),
            None => line,
        }
    }
}

/// The URL without its user name, password, query and fragment.
pub(super) fn public(url: &Url) -> String {
    let place = &url[Position::BeforeHost..Position::AfterPath];
    format!("{}://{}", url.scheme(), place.trim_end_matches('/'))
}
