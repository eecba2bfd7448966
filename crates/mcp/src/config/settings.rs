//! How to reach one server.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use reqwest::header::{HeaderName, HeaderValue};
use url::Url;

use crate::secrets::Secrets;

pub(crate) struct Settings {
    pub(crate) name: String,
    pub(crate) transport: Transport,
    /// The command or URL, fit to be stored and shown.
    pub(crate) target: String,
    pub(crate) secrets: Secrets,
    pub(crate) call_timeout: Duration,
    pub(crate) start_timeout: Duration,
    pub(super) included: Option<Vec<String>>,
    pub(super) excluded: Vec<String>,
}

impl Settings {
    pub(crate) fn offers(&self, tool: &str) -> bool {
        let lists = |names: &Vec<String>| names.iter().any(|name| name == tool);
        self.included.as_ref().is_none_or(lists) && !lists(&self.excluded)
    }

    pub(crate) fn is_remote(&self) -> bool {
        matches!(self.transport, Transport::Http(_))
    }
}

pub(crate) enum Transport {
    Stdio(Program),
    Http(Endpoint),
}

pub(crate) struct Program {
    pub(crate) command: String,
    pub(crate) args: Vec<String>,
    pub(crate) env: Vec<(String, String)>,
    pub(crate) folder: PathBuf,
}

pub(crate) struct Endpoint {
    pub(crate) url: Url,
    pub(crate) headers: HashMap<HeaderName, HeaderValue>,
    /// Many entries that say `sse` work over streamable HTTP, so this only explains a failure.
    pub(crate) says_sse: bool,
}
