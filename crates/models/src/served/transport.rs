//! The HTTP client: where it may connect, and whom it trusts.

use std::error::Error;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::Arc;
use std::time::Duration;

use countersign::BoxError;
use reqwest::redirect::Policy;
use rustls::{ClientConfig, RootCertStore};
use rustls_platform_verifier::BuilderVerifierExt;
use url::{Host, Url};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) fn client(url: &Url) -> Result<reqwest::Client, BoxError> {
    let mut builder = reqwest::Client::builder()
        .user_agent(concat!("countersign/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(CONNECT_TIMEOUT)
        .tls_backend_preconfigured(tls(url)?)
        // The conversation goes only where the person sent it.
        .redirect(Policy::none())
        // Servers close a connection that idles while a person decides.
        .pool_max_idle_per_host(0);
    if is_loopback(url) {
        builder = builder.no_proxy();
        if let Some(name) = url.domain() {
            // Port 0 stands for the URL's own.
            let here = [(Ipv4Addr::LOCALHOST, 0).into(), (Ipv6Addr::LOCALHOST, 0).into()];
            builder = builder.resolve_to_addrs(name, &here);
        }
    }
    Ok(builder.build()?)
}

pub(super) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => IpAddr::V6(address).to_canonical().is_loopback(),
        // RFC 6761 reserves `localhost` and every name under it.
        Some(Host::Domain(name)) => {
            name.trim_end_matches('.').rsplit('.').next() == Some("localhost")
        }
        None => false,
    }
}

/// The first cause of all. The error's own text says little, and has the URL with its query.
pub(super) fn cause(error: reqwest::Error) -> String {
    let error: &dyn Error = &error.without_url();
    std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error).to_string()
}

fn tls(url: &Url) -> Result<ClientConfig, rustls::Error> {
    // Named here, not installed for the process, whose default is the application's to choose.
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but needs no cmake")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let builder =
        ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    // Reading the system's certificates takes time, and a container may have none.
    let builder = match url.scheme() {
        "http" if is_loopback(url) => builder.with_root_certificates(RootCertStore::empty()),
        "http" => (builder.clone().with_platform_verifier())
            .unwrap_or_else(|_| builder.with_root_certificates(RootCertStore::empty())),
        _ => builder.with_platform_verifier()?,
    };
    Ok(builder.with_no_client_auth())
}
