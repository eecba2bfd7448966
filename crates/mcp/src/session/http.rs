//! Streamable HTTP: what it may repeat, and where it may be sent on to.

mod client;
mod events;
mod sse;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use countersign::BoxError;
use countersign_io::client::{builder, stays_in_origin};
use reqwest::redirect::Policy;
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::common::client_side_sse::ExponentialBackoff;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use url::Url;

use super::sanitizer::Sanitizer;
use crate::config::Endpoint;
use crate::oauth::Account;
use client::Client;
pub(super) use client::HttpError;

/// The protocol sets these, whatever the configuration says.
const OWN_HEADERS: [&str; 4] = ["accept", "content-type", "last-event-id", "mcp-session-id"];

/// No redirect is followed, since that would send a call twice. The first is noted in `moved`.
pub(super) fn transport(
    endpoint: &Endpoint,
    url: &Url,
    sanitizer: Sanitizer,
    moved: Arc<OnceLock<Url>>,
    account: Option<Arc<Account>>,
) -> Result<StreamableHttpClientTransport<Client>, String> {
    let mut headers = endpoint.headers.clone();
    headers.retain(|name, _| !OWN_HEADERS.contains(&name.as_str()));
    let mut config = StreamableHttpClientTransportConfig::with_uri(url.as_str())
        .custom_headers(headers)
        // rmcp would send the request again.
        .reinit_on_expired_session(false);
    // Resuming a broken stream only reads on from its last event. By default it never gives up.
    let mut resuming = ExponentialBackoff::default();
    resuming.base_duration = Duration::from_millis(250);
    resuming.max_times = Some(3);
    config.retry_config = Arc::new(resuming);
    let http = client_recording_redirects(url, moved)
        .map_err(|error| format!("TLS cannot be set up: {error}"))?;
    Ok(StreamableHttpClientTransport::with_client(
        Client { http, sanitizer, account, stuck_at: Arc::default() },
        config,
    ))
}

fn client_recording_redirects(
    url: &Url,
    moved: Arc<OnceLock<Url>>,
) -> Result<reqwest::Client, BoxError> {
    let note = Policy::custom(move |attempt| {
        if stays_in_origin(&attempt) {
            let _ = moved.set(attempt.url().clone());
        }
        attempt.stop()
    });
    Ok(builder(url)?.redirect(note).build()?)
}
