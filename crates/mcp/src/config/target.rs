//! A server's command or URL, as consents store and show it.
//!
//! It is the text of the file, less credentials. Whatever that leaves out is covered by a digest,
//! so a consent still ends when a variable points the command somewhere else.

use countersign_io::credential;
use serde_json::json;
use url::Url;

use super::Program;
use crate::names::digest;
use crate::secrets::{HIDDEN, Secrets};

pub(super) fn of_program(written: &[&str], program: &Program, secrets: &mut Secrets) -> String {
    let mut shown = Vec::new();
    let mut previous = "";
    for word in written {
        let follows_flag = previous.starts_with('-') && !previous.contains('=');
        shown.push(
            if follows_flag && credential::may_be_named(previous) && !word.starts_with('-') {
                hide(word, secrets)
            } else {
                without_credentials(word, secrets)
            },
        );
        previous = word;
    }
    let folder = program.folder.display().to_string();
    let is_whole = shown[0] == program.command && shown[1..] == program.args;
    let words = Vec::from_iter(shown.iter().map(|word| quote(word)));
    let text = format!("{} (in {folder})", words.join(" "));
    if is_whole { text } else { seal(&text, &json!([program.command, program.args]).to_string()) }
}

pub(super) fn of_url(written: &str, url: &Url, secrets: &mut Secrets) -> String {
    let shown = without_credentials(written, secrets);
    // Errors quote the URL as it is sent.
    secrets.add_credential(url.query().unwrap_or_default());
    if Url::parse(&shown).as_ref() == Ok(url) { shown } else { seal(&shown, url.as_str()) }
}

fn seal(shown: &str, whole: &str) -> String {
    format!("{shown} #{}", digest(whole, 16))
}

/// A word may be a connection string or JSON, so all that follows a credential's name is hidden.
fn without_credentials(word: &str, secrets: &mut Secrets) -> String {
    let word = without_url_credentials(word, secrets);
    let mut values = word.match_indices(['=', ':']).map(|(at, _)| at + 1).filter(|&start| {
        let before = word[..start - 1].trim_end_matches(['"', '\'', ' ']);
        let head = before.trim_end_matches(|c: char| c.is_alphanumeric() || "_-.".contains(c));
        let is_host = word[..start].ends_with(':') && (head.ends_with("//") || head.ends_with('@'));
        let is_variable = head.ends_with("${");
        !is_host && !is_variable && credential::may_be_named(&before[head.len()..])
    });
    let Some(first) = values.next() else { return word };
    for start in [first].into_iter().chain(values) {
        let mut parts = word[start..].split([';', '&', ',', '"', '\'', ' ']);
        let value = parts.find(|part| !matches!(*part, "" | "Basic" | "Bearer"));
        secrets.add_credential(value.unwrap_or_default());
    }
    word[..first].to_owned() + &hide(&word[first..], secrets)
}

fn without_url_credentials(word: &str, secrets: &mut Secrets) -> String {
    let Some((scheme, rest)) = word.split_once("://") else { return word.to_owned() };
    let (place, query) = match rest.split_once('?') {
        Some((place, query)) => (place, format!("?{}", hide(query, secrets))),
        None => (rest, String::new()),
    };
    let authority = place.split('/').next().unwrap_or_default();
    match authority.rfind('@') {
        Some(at) => format!("{scheme}://{}{}{query}", hide(&place[..at], secrets), &place[at..]),
        None => format!("{scheme}://{place}{query}"),
    }
}

/// A variable's name gives nothing away, and says more than a mask.
fn hide(text: &str, secrets: &mut Secrets) -> String {
    secrets.add_credential(text.trim());
    let name = text.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
    if name.is_some_and(|name| !name.contains(['}', '-'])) { text } else { HIDDEN }.to_owned()
}

/// Keeps `a b` as one argument apart from `a` and `b` as two.
fn quote(word: &str) -> String {
    if word.is_empty() || word.contains(|c: char| c.is_whitespace() || c == '"') {
        json!(word).to_string()
    } else {
        word.to_owned()
    }
}
