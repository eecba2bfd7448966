//! The two requests that we make of a Hugging Face hub: list a repository, and read a file.

use std::io::Read;
use std::sync::Arc;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use ureq::config::RedirectAuthHeaders;
use ureq::http::{Response, StatusCode};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use super::name::{self, HubName};
use super::settings::Settings;
use crate::local::LoadError;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.');
const MOST_PAGES: usize = 100;

/// One repository on the hub.
pub(super) struct Hub<'a> {
    agent: Agent,
    settings: &'a Settings,
    repository: String,
}

#[derive(Deserialize)]
pub(super) struct RemoteFile {
    pub(super) path: String,
    #[serde(default)]
    pub(super) size: u64,
    lfs: Option<LargeFile>,
}

#[derive(Deserialize)]
struct LargeFile {
    oid: String,
}

impl<'a> Hub<'a> {
    pub(super) fn new(settings: &'a Settings, name: &HubName) -> Self {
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
        Self { agent: config.build().into(), settings, repository }
    }

    pub(super) fn list(&self) -> Result<Vec<RemoteFile>, LoadError> {
        let Self { settings, repository, .. } = self;
        let tree = format!("{}/api/models/{repository}/tree/main", settings.endpoint);
        let (mut files, mut url) = (Vec::new(), format!("{tree}?recursive=true"));
        for _ in 0..MOST_PAGES {
            let mut response = self.request(&url, 0)?;
            let body = response.body_mut().read_to_vec();
            let page: Vec<RemoteFile> =
                serde_json::from_slice(&body.map_err(|error| LoadError::network(&url, error))?)
                    .map_err(|_| LoadError::network(&url, "the answer is not a list of files"))?;
            files.extend(page);
            match next_query(&response) {
                Some(query) => url = format!("{tree}?{query}"),
                None => return Ok(files),
            }
        }
        Err(LoadError::network(&tree, format!("its list passes the limit of {MOST_PAGES} pages")))
    }

    pub(super) fn url(&self, file: &RemoteFile) -> String {
        let path = utf8_percent_encode(&file.path, ESCAPED);
        format!("{}/{}/resolve/main/{path}", self.settings.endpoint, self.repository)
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
        let answer = self.request_as(self.settings.token.as_deref(), url, start);
        if matches!(answer, Err(LoadError::Refused { .. }))
            && self.settings.token.is_none()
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

    /// The hub gives a SHA-256 for every large file, and none for small text files.
    pub(super) fn sha256(&self) -> Option<&str> {
        self.lfs.as_ref().map(|lfs| lfs.oid.as_str())
    }
}
