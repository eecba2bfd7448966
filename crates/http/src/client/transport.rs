//! The HTTP client: where it may connect, and whom it trusts.

use std::net::{Ipv4Addr, Ipv6Addr};
use std::sync::Arc;
use std::time::Duration;

use reqwest::StatusCode;
use reqwest::header::HeaderMap;
use reqwest::redirect::{Action, Attempt, Policy};
use rustls::{ClientConfig, RootCertStore};
use rustls_platform_verifier::BuilderVerifierExt;
use url::Url;

use crate::cause::with_causes;
use crate::{SetupError, loopback};

const MAX_REDIRECTS: usize = 5;

pub(super) fn client(
    url: &Url,
    headers: HeaderMap,
    connect_timeout: Duration,
) -> Result<reqwest::Client, SetupError> {
    let mut builder = reqwest::Client::builder()
        .user_agent(concat!("countersign/", env!("CARGO_PKG_VERSION")))
        .default_headers(headers)
        .connect_timeout(connect_timeout)
        .tls_backend_preconfigured(tls(url).map_err(|error| SetupError::Tls(error.to_string()))?)
        .redirect(Policy::custom(follow_within_origin))
        .referer(false)
        // A server may close an idle connection just as a request goes out on it. Nobody could
        // then say whether the request was acted on, so each run gets a connection of its own.
        .pool_max_idle_per_host(0);
    if is_loopback(url) {
        builder = builder.no_proxy();
        if let Some(name) = url.domain() {
            // Port 0 stands for the URL's own.
            let here = [(Ipv4Addr::LOCALHOST, 0).into(), (Ipv6Addr::LOCALHOST, 0).into()];
            builder = builder.resolve_to_addrs(name, &here);
        }
    }
    builder.build().map_err(|error| SetupError::Tls(with_causes(&error)))
}

pub(super) fn is_loopback(url: &Url) -> bool {
    url.host().is_some_and(|host| loopback::is_loopback(&host))
}

/// The conversation is as private as the credentials, so nothing at all goes to another origin.
fn follow_within_origin(attempt: Attempt<'_>) -> Action {
    let keeps_the_body =
        matches!(attempt.status(), StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT);
    let visited = attempt.previous();
    let same_origin = visited.first().map(Url::origin) == Some(attempt.url().origin());
    if keeps_the_body && same_origin && visited.len() <= MAX_REDIRECTS {
        attempt.follow()
    } else {
        attempt.stop()
    }
}

fn tls(url: &Url) -> Result<ClientConfig, rustls::Error> {
    // Named here, not installed for the process, whose default is the application's to choose.
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but needs no cmake")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let builder =
        ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    let builder = match builder.clone().with_platform_verifier() {
        Ok(builder) => builder,
        // Plain HTTP must work in a container that has no certificates.
        Err(_) if url.scheme() == "http" => builder.with_root_certificates(RootCertStore::empty()),
        Err(error) => return Err(error),
    };
    Ok(builder.with_no_client_auth())
}
