//! Streamable HTTP: where it may connect, whom it trusts, and what it may repeat.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use reqwest::StatusCode;
use reqwest::redirect::{Attempt, Policy};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::common::client_side_sse::ExponentialBackoff;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rustls::{ClientConfig, RootCertStore};
use rustls_platform_verifier::BuilderVerifierExt;
use url::{Host, Url};

use crate::config::Endpoint;

/// No redirect is followed, since that would send a call twice. The first is noted in `moved`.
pub(super) fn transport(
    endpoint: &Endpoint,
    url: &Url,
    moved: Arc<OnceLock<Url>>,
) -> Result<StreamableHttpClientTransport<reqwest::Client>, String> {
    let mut config = StreamableHttpClientTransportConfig::with_uri(url.as_str())
        .custom_headers(endpoint.headers.clone())
        // rmcp would send the request again.
        .reinit_on_expired_session(false);
    // Resuming a broken stream only reads on from its last event. By default it never gives up.
    let mut resuming = ExponentialBackoff::default();
    resuming.base_duration = Duration::from_millis(250);
    resuming.max_times = Some(3);
    config.retry_config = Arc::new(resuming);
    let client = client(url, moved).map_err(|error| format!("TLS cannot be set up: {error}"))?;
    Ok(StreamableHttpClientTransport::with_client(client, config))
}

fn client(url: &Url, moved: Arc<OnceLock<Url>>) -> Result<reqwest::Client, countersign::BoxError> {
    let builder = reqwest::Client::builder()
        .user_agent(concat!("countersign/", env!("CARGO_PKG_VERSION")))
        .tls_backend_preconfigured(tls(url)?)
        .redirect(Policy::custom(move |attempt| {
            let _ = move_of(&attempt).map(|url| moved.set(url));
            attempt.stop()
        }))
        .referer(false)
        .retry(reqwest::retry::never())
        // A call on a connection that the server is just closing would have an unknown outcome.
        .pool_max_idle_per_host(0);
    Ok(if is_loopback(url) { builder.no_proxy() } else { builder }.build()?)
}

/// Headers and arguments never go to another origin.
fn move_of(attempt: &Attempt<'_>) -> Option<Url> {
    let keeps_the_body =
        matches!(attempt.status(), StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT);
    let same_origin = attempt.previous().first().map(Url::origin) == Some(attempt.url().origin());
    (keeps_the_body && same_origin).then(|| attempt.url().clone())
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        Some(Host::Domain(name)) => name.rsplit('.').next() == Some("localhost"),
        None => false,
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
