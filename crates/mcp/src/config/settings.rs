//! How to reach one server.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use countersign_io::Secrets;
use reqwest::header::{HeaderName, HeaderValue};
use serde_json::Value;
use url::Url;

use super::filter::Filter;

pub(crate) struct Settings {
    pub(crate) name: String,
    pub(crate) transport: Transport,
    /// The program and its folder, or the URL's origin. It is stored and shown, so it has no
    /// argument and no path, either of which may be a credential.
    pub(crate) target: String,
    /// The whole entry, less what surely is a credential. Consents cover it.
    pub(crate) revision: Value,
    pub(crate) secrets: Secrets,
    pub(crate) call_timeout: Duration,
    pub(crate) start_timeout: Duration,
    pub(super) env_file: Option<PathBuf>,
    pub(super) filter: Filter,
}

impl Settings {
    /// Whether the two agree even in their credentials.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self.revision == other.revision && self.transport == other.transport
    }

    pub(crate) fn offers(&self, tool: &str) -> bool {
        self.filter.offers(tool)
    }

    pub(crate) fn unmatched_exclusions(&self, tools: &[&str]) -> Vec<&str> {
        self.filter.unmatched_exclusions(tools)
    }

    pub(crate) fn is_remote(&self) -> bool {
        matches!(self.transport, Transport::Http(_))
    }
}

#[derive(PartialEq)]
pub(crate) enum Transport {
    Stdio(Program),
    Http(Endpoint),
}

#[derive(PartialEq)]
pub(crate) struct Program {
    pub(crate) command: String,
    pub(crate) args: Vec<String>,
    /// One with no value is not inherited either.
    pub(crate) env: Vec<(String, Option<String>)>,
    pub(crate) folder: PathBuf,
}

#[derive(PartialEq)]
pub(crate) struct Endpoint {
    pub(crate) url: Url,
    pub(crate) headers: HashMap<HeaderName, HeaderValue>,
    /// Many entries that say `sse` work over streamable HTTP, so this only explains a failure.
    pub(crate) says_sse: bool,
    /// Absent if the entry has credentials of its own, or turns signing in off.
    pub(crate) oauth: Option<Box<OAuthSettings>>,
}

/// How to sign in. Most servers need none of it.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct OAuthSettings {
    pub(crate) client_id: Option<String>,
    pub(crate) client_secret: Option<String>,
    pub(crate) client_metadata_url: Option<String>,
    pub(crate) scopes: Vec<String>,
    /// On this machine.
    pub(crate) redirect: Option<Url>,
    /// Whether the client signs in as itself, with no person.
    pub(crate) is_unattended: bool,
}
