//! Keeps credentials out of messages, even when a server repeats them.

use std::cmp::Reverse;

pub(crate) const HIDDEN: &str = "[hidden]";
/// Hiding every `1` or `true` would only garble a message.
const SHORTEST: usize = 6;

/// Values that may be credentials, longest first, each with what stands in for it.
#[derive(Default)]
pub(crate) struct Secrets(Vec<(String, String)>);

impl Secrets {
    pub(crate) fn add(&mut self, value: &str, stand_in: &str) {
        if value.len() >= SHORTEST {
            self.0.push((value.to_owned(), stand_in.to_owned()));
            self.0.sort_by_key(|(value, _)| Reverse(value.len()));
        }
    }

    pub(crate) fn add_variable(&mut self, name: &str, value: &str) {
        self.add(value, &format!("${{{name}}}"));
    }

    pub(crate) fn add_setting(&mut self, name: &str, value: &str) {
        if names_a_credential(name) {
            self.add_variable(name, value);
        }
    }

    pub(crate) fn add_header(&mut self, value: &str) {
        // A server may quote a token without its scheme.
        self.add(value.split_once(' ').map_or(value, |(_, token)| token), HIDDEN);
    }

    pub(crate) fn hide(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, (value, stand_in)| text.replace(value, stand_in))
    }
}

pub(crate) fn names_a_credential(name: &str) -> bool {
    let name = name.to_lowercase();
    ["auth", "bearer", "credential", "key", "passw", "secret", "token"]
        .iter()
        .any(|word| name.contains(word))
}
