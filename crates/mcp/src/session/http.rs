//! Streamable HTTP: what it may repeat, and where it may be sent on to.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use countersign::BoxError;
use countersign_io::client;
use reqwest::redirect::Policy;
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::common::client_side_sse::ExponentialBackoff;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use url::Url;

use crate::config::Endpoint;

/// No redirect is followed, since that would send a call twice. The first is noted in `moved`.
pub(super) fn transport(
    endpoint: &Endpoint,
    url: &Url,
    most_bytes: usize,
    moved: Arc<OnceLock<Url>>,
) -> Result<StreamableHttpClientTransport<reqwest::Client>, String> {
    let mut config = StreamableHttpClientTransportConfig::with_uri(url.as_str())
        .custom_headers(endpoint.headers.clone())
        .max_json_response_size(most_bytes)
        .max_sse_event_size(most_bytes)
        // rmcp would send the request again.
        .reinit_on_expired_session(false);
    // Resuming a broken stream only reads on from its last event. By default it never gives up.
    let mut resuming = ExponentialBackoff::default();
    resuming.base_duration = Duration::from_millis(250);
    resuming.max_times = Some(3);
    config.retry_config = Arc::new(resuming);
    let client =
        noting_moves(url, moved).map_err(|error| format!("TLS cannot be set up: {error}"))?;
    Ok(StreamableHttpClientTransport::with_client(client, config))
}

fn noting_moves(url: &Url, moved: Arc<OnceLock<Url>>) -> Result<reqwest::Client, BoxError> {
    let note = Policy::custom(move |attempt| {
        if client::stays_in_origin(&attempt) {
            let _ = moved.set(attempt.url().clone());
        }
        attempt.stop()
    });
    Ok(client::builder(url)?.redirect(note).build()?)
}
