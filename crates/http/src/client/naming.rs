//! Names for an agent that give away nothing of its URL's credentials.

use countersign_io::Secrets;
use countersign_io::credential::{self, PathPart};
use sha2::{Digest, Sha256};
use url::Url;

/// A part of a URL that is this long is taken to be generated, and so beyond guessing.
const SHORTEST_GENERATED: usize = 20;

/// The origin and the path, with `[hidden]` for whatever in the path may be a token.
pub(super) fn shown(url: &Url, secrets: &Secrets) -> String {
    url.origin().ascii_serialization() + &secrets.hide(url.path())
}

/// Differs between the agents of one server, and stays the same when a password changes.
pub(super) fn identity(url: &Url) -> String {
    let mut identity = url.origin().ascii_serialization();
    for part in url.path().split('/').filter(|part| !part.is_empty()) {
        identity += "/";
        identity +=
            &if PathPart::of(part) == PathPart::Word { part.into() } else { fingerprint(part) };
    }
    for pair in url.query().unwrap_or_default().split('&').filter(|pair| !pair.is_empty()) {
        if !pair.split_once('=').is_some_and(|(name, _)| credential::may_be_named(name)) {
            identity += "?";
            identity += &fingerprint(pair);
        }
    }
    identity
}

/// A short part gets one byte, which so many guesses share that it confirms none of them.
fn fingerprint(part: &str) -> String {
    let digits = if part.len() < SHORTEST_GENERATED { 2 } else { 12 };
    format!("~{:.digits$x}", Sha256::digest(part))
}
