//! Keeps the file's credentials out of what a server says.
//!
//! Unlike an error's excerpt, a result must otherwise stay whole and exact. So this weighs how sure
//! each credential is, and puts its variable's name in its place.

use std::cmp::Reverse;
use std::path::Path;

use countersign_io::credential;
use serde_json::Value;

pub(crate) const HIDDEN: &str = "[hidden]";
/// Hiding every `1` or `true` would only garble a message.
const SHORTEST: usize = 6;
/// A password such as `postgres` is also a word, and a result may be data that is written back.
const SHORTEST_IN_DATA: usize = 12;

/// Values that may be credentials, longest first.
#[derive(Default)]
pub(crate) struct Secrets(Vec<Secret>);

struct Secret {
    value: String,
    stand_in: String,
    /// Its name or its place says that it is a credential.
    is_named: bool,
}

impl Secrets {
    /// Adds text that stands where a credential does, with the variables in it.
    pub(crate) fn add_credential(&mut self, text: &str) {
        for secret in self.0.iter_mut().filter(|secret| text.contains(&secret.stand_in)) {
            secret.is_named |= secret.stand_in != HIDDEN;
        }
        if !text.contains("${") {
            self.add(text, HIDDEN, true);
        }
    }

    pub(crate) fn add_variable(&mut self, name: &str, value: &str) {
        self.add(value, &format!("${{{name}}}"), credential::may_be_named(name));
    }

    pub(crate) fn add_setting(&mut self, name: &str, value: &str) {
        if credential::may_be_named(name) {
            self.add_variable(name, value);
        }
    }

    pub(crate) fn add_header(&mut self, name: &str, value: &str) {
        // A server may quote a token without its scheme.
        let token = value.split_once(' ').map_or(value, |(_, token)| token);
        self.add(token, HIDDEN, credential::may_be_named(name));
    }

    /// For an error: hides whatever may be a credential.
    pub(crate) fn hide(&self, text: &str) -> String {
        replace(text, self.0.iter())
    }

    /// For text that must otherwise stay exact: hides only what surely is one, and is not a path.
    pub(crate) fn hide_in_data(&self, text: &str) -> String {
        let is_sure = |Secret { value, is_named, .. }: &&Secret| {
            *is_named && value.len() >= SHORTEST_IN_DATA && !Path::new(value).exists()
        };
        replace(text, self.0.iter().filter(is_sure))
    }

    fn add(&mut self, value: &str, stand_in: &str, is_named: bool) {
        if value.len() >= SHORTEST {
            self.0.push(Secret { value: value.into(), stand_in: stand_in.into(), is_named });
            self.0.sort_by_key(|secret| Reverse(secret.value.len()));
        }
    }
}

/// As it is, and as JSON holds it. Some servers also escape each slash.
fn spellings(value: &str) -> Vec<String> {
    let quoted = Value::from(value).to_string();
    let escaped = &quoted[1..quoted.len() - 1];
    let mut spellings = vec![escaped.replace('/', r"\/"), escaped.to_owned(), value.to_owned()];
    spellings.dedup();
    spellings
}

fn replace<'a>(text: &str, secrets: impl Iterator<Item = &'a Secret>) -> String {
    let mut text = text.to_owned();
    for Secret { value, stand_in, .. } in secrets {
        for spelling in spellings(value) {
            text = text.replace(&spelling, stand_in);
        }
    }
    text
}
