//! What rmcp's errors mean for a person, and for a call.

use countersign_io::client::root_cause;
use rmcp::ServiceError;
use rmcp::service::ClientInitializeError;
use rmcp::transport::DynamicTransportError;
use rmcp::transport::auth::AuthError;

use super::Refusal;
use super::http::HttpError;
use super::sanitizer::{is_unread, too_large};
use crate::config::Transport;
use crate::supervisor::Server;

/// How many characters of a server's error page a message quotes.
const QUOTED: usize = 400;
const CREDENTIALS: &str = r#"put a valid token in its "headers""#;
const OLD_SSE: &str = "the older SSE transport is not supported, so use the server's streamable \
                       HTTP URL, which often ends in /mcp";

pub(crate) fn describe(error: &ServiceError, server: &Server) -> String {
    match error {
        ServiceError::McpError(error) if is_unread(error) => error.message.to_string(),
        ServiceError::McpError(error) => format!("{} (error {})", error.message, error.code.0),
        ServiceError::TransportSend(error) => of_transport(error, server),
        ServiceError::TransportClosed if server.is_shut_down() => {
            "it was removed or shut down during the call".into()
        }
        // A resumed stream ends at an event that is too large, and rmcp does not say why.
        ServiceError::TransportClosed if server.settings.is_remote() => {
            let or_else = too_large(&server.limits);
            format!("the connection closed; after resuming, that can also mean that {or_else}")
        }
        ServiceError::TransportClosed => "the connection closed".into(),
        ServiceError::ResponseTooLarge { .. } => too_large(&server.limits),
        other => other.to_string(),
    }
}

/// Whether it is certain that the server did not act on the request.
pub(crate) fn was_never_run(error: &ServiceError) -> bool {
    matches!(error, ServiceError::TransportSend(error) if is_unreachable(error) || is_denied(error))
}

pub(super) fn of_handshake(error: &ClientInitializeError, server: &Server) -> Refusal {
    use ClientInitializeError as Failed;
    let endpoint = match &server.settings.transport {
        Transport::Http(endpoint) => Some(endpoint),
        Transport::Stdio(_) => None,
    };
    let (mut problem, is_of_handshake) = match (error, endpoint) {
        (Failed::ResponseTooLarge { .. }, _) => (too_large(&server.limits), false),
        (Failed::JsonRpcError(error), _) if is_unread(error) => {
            (error.message.to_string(), endpoint.is_some())
        }
        (Failed::JsonRpcError(error), _) => {
            (format!("it refused the handshake: {}", error.message), true)
        }
        (Failed::ConnectionClosed(_) | Failed::Cancelled | Failed::TransportError { .. }, None) => {
            ("it ended before the handshake; check its command".into(), false)
        }
        (Failed::TransportError { error, .. }, Some(_)) => {
            (of_transport(error, server), !is_unreachable(error) && !is_denied(error))
        }
        (Failed::NoCompatibleProtocolVersion { server_supported, .. }, _) => {
            let versions = Vec::from_iter(server_supported.iter().map(|version| version.as_str()));
            (format!("it speaks only unknown versions of MCP: {}", versions.join(", ")), true)
        }
        _ => ("what it answered is not an MCP handshake".into(), endpoint.is_some()),
    };
    if is_of_handshake && endpoint.is_some_and(|it| it.says_sse || it.url.path().ends_with("/sse"))
    {
        problem = format!("{problem}; {OLD_SSE}");
    }
    Refusal { problem, is_of_handshake }
}

fn of_transport(error: &DynamicTransportError, server: &Server) -> String {
    match error.error.downcast_ref() {
        Some(HttpError::Auth(AuthError::InternalError(problem))) => problem.clone(),
        _ if is_denied(error) && server.needs_sign_in() => "the user has to sign in to it".into(),
        _ if is_denied(error) => format!("it refused access; {CREDENTIALS}"),
        // The outer errors only repeat the URL, which may hold a key.
        Some(HttpError::Client(cause)) if cause.is_connect() => {
            format!(r#"connecting failed: {}; start it, or check its "url""#, root_cause(cause))
        }
        Some(HttpError::Client(cause)) => format!("the request failed: {}", root_cause(cause)),
        Some(HttpError::UnexpectedContentType(_)) => {
            r#"it does not speak MCP; check its "url""#.into()
        }
        _ => {
            // Hidden before the cut, because half a credential would not be recognised as one.
            let mut text = server.secrets().hide(&error.error.to_string());
            if let Some((end, _)) = text.char_indices().nth(QUOTED) {
                text.replace_range(end.., "…");
            }
            Vec::from_iter(text.split_whitespace()).join(" ")
        }
    }
}

fn is_unreachable(error: &DynamicTransportError) -> bool {
    matches!(error.error.downcast_ref(), Some(HttpError::Client(cause)) if cause.is_connect())
}

fn is_denied(error: &DynamicTransportError) -> bool {
    match error.error.downcast_ref() {
        Some(HttpError::Auth(_)) => true,
        Some(HttpError::UnexpectedServerResponse(text)) => {
            text.starts_with("HTTP 401") || text.starts_with("HTTP 403")
        }
        _ => false,
    }
}
