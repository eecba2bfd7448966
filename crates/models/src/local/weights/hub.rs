//! What we ask of a Hugging Face hub: a repository's latest commit, its list of files, and a file.
//!
//! The `hf-hub` crate neither resumes a download, nor checks its SHA-256, nor notices a stall.

use std::io::Read;
use std::sync::Arc;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use ureq::config::RedirectAuthHeaders;
use ureq::http::{Response, StatusCode};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use super::name::{self, HubName};
use super::settings::Settings;
use crate::local::LoadError;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.');
const MOST_PAGES: usize = 100;

/// One repository on the hub, at its latest commit.
pub(super) struct Hub<'a> {
    agent: Agent,
    settings: &'a Settings,
    repository: String,
    token: Option<String>,
    pub(super) commit: String,
    pub(super) files: Vec<RemoteFile>,
}

#[derive(Deserialize)]
struct Revision {
    sha: String,
}

#[derive(Deserialize)]
pub(super) struct RemoteFile {
    pub(super) path: String,
    #[serde(default)]
    pub(super) size: u64,
    /// Git's hash of the file.
    #[serde(default)]
    oid: String,
    lfs: Option<LargeFile>,
}

#[derive(Deserialize)]
struct LargeFile {
    oid: String,
}

impl<'a> Hub<'a> {
    pub(super) fn open(settings: &'a Settings, name: &HubName) -> Result<Self, LoadError> {
        let mut hub = Self::new(settings, name);
        let url = format!("{}/revision/main", hub.api());
        let revision: Revision = json(&url, &mut hub.request(&url, 0)?, "a commit")?;
        if !is_hash(&revision.sha) {
            return Err(LoadError::network(&url, "the answer is not a commit"));
        }
        hub.commit = revision.sha;
        hub.files = hub.list()?;
        // A gated repository lists its files to anyone, with asterisks in place of their hashes.
        if hub.token.is_none()
            && hub.files.iter().any(|file| hub.hash(file).is_err())
            && let Some(saved) = settings.saved_token()
        {
            hub.token = Some(saved);
            hub.files = hub.list()?;
        }
        Ok(hub)
    }

    fn new(settings: &'a Settings, name: &HubName) -> Self {
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds anywhere")]
        let cryptography = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(cryptography);
        let patience = Some(settings.patience);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .proxy(settings.proxy.clone())
            .user_agent(concat!("countersign/", env!("CARGO_PKG_VERSION")))
            .accept_encoding("identity")
            // Large files redirect to other hosts, which must not see the token.
            .redirect_auth_headers(RedirectAuthHeaders::SameHost)
            .timeout_resolve(patience)
            .timeout_connect(patience)
            .timeout_per_write(patience)
            .timeout_per_read(patience);
        let repository = format!("{}/{}", name.owner, name.repository);
        let (agent, token) = (config.build().into(), settings.token.clone());
        Self { agent, settings, repository, token, commit: String::new(), files: Vec::new() }
    }

    fn api(&self) -> String {
        format!("{}/api/models/{}", self.settings.endpoint, self.repository)
    }

    fn list(&self) -> Result<Vec<RemoteFile>, LoadError> {
        let tree = format!("{}/tree/{}", self.api(), self.commit);
        let (mut files, mut url) = (Vec::new(), format!("{tree}?recursive=true"));
        for _ in 0..MOST_PAGES {
            let mut response = self.request(&url, 0)?;
            let page: Vec<RemoteFile> = json(&url, &mut response, "a list of files")?;
            files.extend(page.into_iter().filter(RemoteFile::stays_in_its_folder));
            match next_query(&response) {
                Some(query) => url = format!("{tree}?{query}"),
                None => return Ok(files),
            }
        }
        Err(LoadError::network(&tree, format!("its list passes the limit of {MOST_PAGES} pages")))
    }

    pub(super) fn file(&self, path: &str) -> Option<&RemoteFile> {
        self.files.iter().find(|file| file.path == path)
    }

    /// The name of the file's blob in the cache.
    pub(super) fn hash<'f>(&self, file: &'f RemoteFile) -> Result<&'f str, LoadError> {
        match file.sha256().unwrap_or(&file.oid) {
            hash if is_hash(hash) => Ok(hash),
            hash if hash.starts_with('*') => Err(LoadError::Gated {
                url: format!("{}/{}", self.settings.endpoint, self.repository),
            }),
            _ => Err(LoadError::network(&self.url(file), "the hub lists no hash for it")),
        }
    }

    pub(super) fn url(&self, file: &RemoteFile) -> String {
        let path = utf8_percent_encode(&file.path, ESCAPED);
        format!("{}/{}/resolve/{}/{path}", self.settings.endpoint, self.repository, self.commit)
    }

    /// Asks for `file` from byte `start` on. Returns where the stream really starts, since a
    /// server is free to send the whole file instead.
    pub(super) fn read(
        &self,
        file: &RemoteFile,
        start: u64,
    ) -> Result<(u64, impl Read), LoadError> {
        let response = self.request(&self.url(file), start)?;
        let start = if response.status() == StatusCode::PARTIAL_CONTENT { start } else { 0 };
        Ok((start, response.into_body().into_reader()))
    }

    /// A saved token is sent only where none will not do. One that has expired would otherwise get
    /// public models refused too.
    fn request(&self, url: &str, start: u64) -> Result<Response<Body>, LoadError> {
        let answer = self.request_as(self.token.as_deref(), url, start);
        if matches!(answer, Err(LoadError::Refused { .. }))
            && self.token.is_none()
            && let Some(saved) = self.settings.saved_token()
        {
            return self.request_as(Some(&saved), url, start);
        }
        answer
    }

    fn request_as(
        &self,
        token: Option<&str>,
        url: &str,
        start: u64,
    ) -> Result<Response<Body>, LoadError> {
        let mut request = self.agent.get(url);
        if let Some(token) = token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        if start > 0 {
            request = request.header("range", format!("bytes={start}-"));
        }
        request.call().map_err(|error| match error {
            ureq::Error::StatusCode(status @ (401 | 403 | 404 | 410 | 451)) => {
                LoadError::Refused { url: url.to_owned(), status }
            }
            ureq::Error::StatusCode(429) => LoadError::network(
                url,
                "the hub has had too many requests (HTTP 429). Wait some minutes, or set HF_TOKEN",
            ),
            ureq::Error::Io(error) => LoadError::network(url, error),
            error => LoadError::network(url, error),
        })
    }
}

fn json<T: DeserializeOwned>(
    url: &str,
    response: &mut Response<Body>,
    expected: &str,
) -> Result<T, LoadError> {
    let body = response.body_mut().read_to_vec().map_err(|error| LoadError::network(url, error))?;
    serde_json::from_slice(&body)
        .map_err(|_| LoadError::network(url, format_args!("the answer is not {expected}")))
}

/// A SHA-1 or a SHA-256, and so safe as part of a URL and of a path.
fn is_hash(text: &str) -> bool {
    matches!(text.len(), 40 | 64) && text.bytes().all(|it| matches!(it, b'0'..=b'9' | b'a'..=b'f'))
}

/// Only the query of the next page is taken, since a mirror passes on links to the hub behind it.
fn next_query(response: &Response<Body>) -> Option<&str> {
    let headers = response.headers().get_all("link").into_iter();
    let links = headers.filter_map(|links| links.to_str().ok()).flat_map(|links| links.split('<'));
    let (url, _) =
        links.filter_map(|link| link.split_once('>')).find(|(_, about)| about.contains("next"))?;
    Some(url.split_once('?')?.1)
}

impl RemoteFile {
    pub(super) fn flat_name(&self) -> String {
        name::flatten(&self.path)
    }

    fn stays_in_its_folder(&self) -> bool {
        let is_name = |part: &str| !matches!(part, "" | "." | "..") && !part.contains(['\\', ':']);
        self.path.split('/').all(is_name)
    }

    /// The hub gives a SHA-256 for every large file, and none for small text files.
    pub(super) fn sha256(&self) -> Option<&str> {
        self.lfs.as_ref().map(|lfs| lfs.oid.as_str())
    }
}
