//! The HTTP client: where it may connect, and whom it trusts.

use std::error::Error;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::sync::Arc;

use reqwest::redirect::{Attempt, Policy};
use reqwest::{ClientBuilder, StatusCode};
use rustls::{ClientConfig, RootCertStore};
use rustls_platform_verifier::BuilderVerifierExt;
use url::Url;

use crate::address::is_loopback;

/// How many redirects a client that follows any may follow.
pub const MOST_REDIRECTS: usize = 5;

/// A client for the origin of `url`, which follows no redirect and repeats no request. If that is
/// this machine, it uses no proxy and no name server.
///
/// # Errors
/// The URL is `https`, and the system has no root certificates.
pub fn builder(url: &Url) -> Result<ClientBuilder, rustls::Error> {
    let mut builder = reqwest::Client::builder()
        .user_agent(concat!("countersign/", env!("CARGO_PKG_VERSION")))
        .tls_backend_preconfigured(tls(url)?)
        .redirect(Policy::none())
        .referer(false)
        .retry(reqwest::retry::never())
        // A server may close an idle connection just as a request goes out on it. Nobody could
        // then say whether the request was acted on, so each gets a connection of its own.
        .pool_max_idle_per_host(0);
    if is_loopback(url) {
        builder = builder.no_proxy();
        if let Some(name) = url.domain() {
            // Port 0 stands for the URL's own.
            let here = [(Ipv4Addr::LOCALHOST, 0).into(), (Ipv6Addr::LOCALHOST, 0).into()];
            builder = builder.resolve_to_addrs(name, &here);
        }
    }
    Ok(builder)
}

/// Whether a redirect keeps the request's body and its origin. A conversation is as private as the
/// credentials, so nothing at all goes to another origin.
pub fn stays_in_origin(attempt: &Attempt<'_>) -> bool {
    matches!(attempt.status(), StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT)
        && attempt.previous().first().map(Url::origin) == Some(attempt.url().origin())
}

/// The first cause of all. The errors around it say little, and may have the URL with its query.
pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    let causes = std::iter::successors(Some(error), |&cause| cause.source());
    causes.last().unwrap_or(error).to_string()
}

fn tls(url: &Url) -> Result<ClientConfig, rustls::Error> {
    // Named here, not installed for the process, whose default is the application's to choose.
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but needs no cmake")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let builder =
        ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    // Reading the system's certificates takes time, and a container may have none. Plain HTTP
    // needs them only for a proxy.
    let builder = match url.scheme() {
        "http" if is_loopback(url) => builder.with_root_certificates(RootCertStore::empty()),
        "http" => (builder.clone().with_platform_verifier())
            .unwrap_or_else(|_| builder.with_root_certificates(RootCertStore::empty())),
        _ => builder.with_platform_verifier()?,
    };
    Ok(builder.with_no_client_auth())
}
