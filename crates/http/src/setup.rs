//! Why a client or a server could not be set up.

use std::io;
use std::net::SocketAddr;

/// A setting that cannot be used. It never holds a credential.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// The agent's URL is not an HTTP URL. It is not quoted, since it may hold a password.
    #[error("the agent's URL cannot be used ({0}); write it like https://example.com/agent")]
    Url(String),
    /// The header with this name, or its value, cannot be sent.
    #[error("the header {0:?} cannot be sent; use a plain name, and a value on one line")]
    Header(String),
    /// The environment variable that should hold a token is unset or empty.
    #[error("the environment variable {0} is unset or empty; set it to the bearer token")]
    MissingToken(String),
    /// The token cannot be carried by a header.
    #[error("the bearer token cannot be used; it must be visible ASCII characters, with no spaces")]
    InvalidToken,
    /// This was given as a host to allow, and is not one.
    #[error("{0:?} is not a host; write it like example.com, with no scheme or port")]
    Host(String),
    /// This was given as an origin to allow, and is not one.
    #[error(
        "{0:?} is not an origin; write it like http://localhost:5173, with no path or wildcard"
    )]
    Origin(String),
    /// The address is not loopback, and the guard has no token.
    #[error("other machines can reach {0}; require a bearer token, or listen on 127.0.0.1")]
    TokenRequired(SocketAddr),
    /// The address could not be bound.
    #[error("cannot listen on {0}: {1}; choose another address, or port 0 for any free port")]
    Bind(SocketAddr, io::Error),
    /// TLS could not be set up.
    #[error("cannot set up TLS: {0}; check that the system's root certificates are installed")]
    Tls(String),
}
