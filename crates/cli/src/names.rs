//! The names of threads, and of the person.

use std::env;

use countersign::protocol::ThreadId;
use countersign::{BoxError, Grant};
use countersign_app::{Home, Problem};

/// The thread with this name, or with none, the most recently used one.
pub(crate) async fn existing(home: &Home, name: Option<&ThreadId>) -> Result<ThreadId, BoxError> {
    let mut threads = home.store().threads().await?.into_iter().map(|entry| entry.id);
    Ok(threads.find(|id| name.is_none_or(|name| name == id)).ok_or_else(|| unknown(name))?)
}

pub(crate) fn unknown(name: Option<&ThreadId>) -> Problem {
    let message = name
        .map_or("there is no thread yet; `chat` or `send` starts one".into(), |name| {
            format!("there is no thread {:?}; `countersign threads` lists them", name.as_str())
        });
    Problem::new("unknown-thread", message)
}

pub(crate) fn parse(name: &str) -> Result<ThreadId, &'static str> {
    match name {
        Grant::THREAD => Err("the store keeps that name for its grants"),
        _ if name.trim().is_empty() => Err("a thread's name cannot be blank"),
        _ => Ok(name.into()),
    }
}

/// No vowels, so no words.
pub(crate) fn random() -> ThreadId {
    const LETTERS: &[u8] = b"bcdfghjkmnpqrstvwxz";
    let letter = |_| char::from(LETTERS[fastrand::usize(..LETTERS.len())]);
    format!("chat-{}", String::from_iter((0..9).map(letter))).into()
}

/// The name as a word of a shell command.
pub(crate) fn quoted(thread: &ThreadId) -> String {
    let name = thread.as_str();
    match name.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c)) {
        true => name.to_owned(),
        false => format!("'{}'", name.replace('\'', r"'\''")),
    }
}

/// Who the audit says has decided.
pub(crate) fn person() -> Option<String> {
    ["USER", "LOGNAME", "USERNAME"].iter().find_map(|variable| env::var(variable).ok())
}
