//! Who may start a run.

use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use countersign_io::address::{is_loopback, is_loopback_host};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use url::{Host, Position, Url};

use super::refusal::Refusal;
use crate::SetupError;
use crate::token::Token;

/// Decides which requests get through.
///
/// Any web page can make a browser send requests to loopback, and read the replies if it points
/// its own name there. So a new guard accepts only a loopback `Host`, and no foreign `Origin`.
///
/// ```
/// let guard = countersign_http::Guard::new()
///     .allow_host("agent.example.com")?
///     .allow_origin("http://localhost:5173")?;
/// # Ok::<(), countersign_http::SetupError>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Guard {
    hosts: Vec<Host>,
    origins: Vec<String>,
    own_address: Option<IpAddr>,
    /// Digests have one length, so comparing them does not give away the token's.
    token_digest: Option<[u8; 32]>,
    is_relaying: bool,
}

impl Guard {
    /// A guard that accepts only a loopback `Host` and no foreign `Origin`, and wants no token.
    pub fn new() -> Self {
        Self::default()
    }

    /// Also accepts this name or address as the `Host`, with any port.
    ///
    /// # Errors
    /// It is not a bare host.
    pub fn allow_host(mut self, host: &str) -> Result<Self, SetupError> {
        let parsed = Host::parse(host).ok().filter(|_| !host.contains('*'));
        self.hosts.push(parsed.ok_or_else(|| SetupError::Host(host.to_owned()))?);
        Ok(self)
    }

    /// Lets pages from this origin, such as `http://localhost:5173`, send requests and read the
    /// replies.
    ///
    /// # Errors
    /// It is not exactly one origin.
    pub fn allow_origin(mut self, origin: &str) -> Result<Self, SetupError> {
        let url = Url::parse(origin).ok().filter(|url| {
            let rest = &url[Position::BeforePath..];
            url.has_host() && matches!(rest, "" | "/") && !origin.contains(['*', '@'])
        });
        let url = url.ok_or_else(|| SetupError::Origin(origin.to_owned()))?;
        self.origins.push(url[..Position::BeforePath].to_owned());
        Ok(self)
    }

    /// Requires this bearer token of every request.
    ///
    /// # Errors
    /// It is empty, or a header cannot carry it.
    pub fn token(self, token: &str) -> Result<Self, SetupError> {
        Token::new(token).map(|token| self.require(&token))
    }

    /// Requires the value of this environment variable as the bearer token of every request.
    ///
    /// # Errors
    /// The variable is unset or empty, or a header cannot carry its value.
    pub fn token_from_env(self, variable: &str) -> Result<Self, SetupError> {
        Token::from_env(variable).map(|token| self.require(&token))
    }

    /// For a proxy, behind which a server has its own CORS policy. Pages on loopback are let through
    /// too. Preflights go on to the routes, and no header is added to a reply.
    pub fn relaying(mut self) -> Self {
        self.is_relaying = true;
        self
    }

    /// Puts the guard in front of the routes that `router` has so far. A
    /// [`Listener`](crate::Listener) does this itself.
    pub fn protect<S: Clone + Send + Sync + 'static>(self, router: Router<S>) -> Router<S> {
        router.layer(from_fn_with_state(Arc::new(self), screen))
    }

    pub(super) fn listening_on(mut self, address: SocketAddr) -> Result<Self, SetupError> {
        let ip = address.ip().to_canonical();
        if !ip.is_loopback() && self.token_digest.is_none() {
            return Err(SetupError::TokenRequired(address));
        }
        self.own_address = Some(ip);
        Ok(self)
    }

    fn require(mut self, token: &Token) -> Self {
        self.token_digest = Some(Sha256::digest(token.expose()).into());
        self
    }

    /// Returns the request's origin, if it has one.
    fn check_source(&self, request: &Request) -> Result<Option<HeaderValue>, Refusal> {
        let forbidden = |message| Err(Refusal::new(StatusCode::FORBIDDEN, message));
        let Some(authority) = authority(request) else {
            let message = "the request needs exactly one valid Host header";
            return Err(Refusal::new(StatusCode::BAD_REQUEST, message));
        };
        if !Host::parse(authority.host()).is_ok_and(|host| self.answers_to(&host)) {
            return forbidden(format!(
                "the host {:?} is not allowed; allow it where the server is started",
                authority.host()
            ));
        }
        let origins = request.headers().get_all(header::ORIGIN);
        match origins.iter().find(|origin| !self.trusts(origin, &authority)) {
            Some(origin) => forbidden(format!(
                "the origin {origin:?} is not allowed; allow it where the server is started"
            )),
            None => Ok(origins.iter().next().cloned()),
        }
    }

    fn answers_to(&self, host: &Host) -> bool {
        // A listener on every interface cannot know its addresses. Only names can be rebound, and
        // such a listener has a token.
        let is_own =
            |ip: IpAddr| self.own_address.is_some_and(|own| own == ip || own.is_unspecified());
        match host {
            _ if is_loopback_host(host) || self.hosts.contains(host) => true,
            Host::Ipv4(ip) => is_own((*ip).into()),
            Host::Ipv6(ip) => is_own((*ip).into()),
            Host::Domain(_) => false,
        }
    }

    fn trusts(&self, origin: &HeaderValue, own: &Authority) -> bool {
        let origin = origin.to_str().unwrap_or_default();
        let is_own = matches!(origin.split_once("://"), Some(("http" | "https", at)) if own == at);
        let is_relayed = self.is_relaying && Url::parse(origin).is_ok_and(|url| is_loopback(&url));
        is_own || is_relayed || self.origins.iter().any(|allowed| allowed == origin)
    }

    fn check_token(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let Some(expected) = &self.token_digest else {
            return Ok(());
        };
        let given = headers
            .get(header::AUTHORIZATION)
            .and_then(|value| value.to_str().ok()?.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        match given {
            Some((_, token)) if Sha256::digest(token.trim()).ct_eq(expected).into() => Ok(()),
            _ => Err(Refusal::new(
                StatusCode::UNAUTHORIZED,
                "the bearer token is missing or wrong; send `Authorization: Bearer TOKEN`",
            )),
        }
    }
}

impl fmt::Debug for Guard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Guard")
            .field("hosts", &self.hosts)
            .field("origins", &self.origins)
            .field("needs_token", &self.token_digest.is_some())
            .finish_non_exhaustive()
    }
}

async fn screen(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let origin = match guard.check_source(&request) {
        Ok(origin) => origin,
        Err(refusal) => return refusal.into_response(),
    };
    // A browser sends no credentials with a preflight.
    let permission = origin.as_ref().and(preflight(&request));
    let mut response = match (permission, guard.check_token(request.headers())) {
        (Some(permission), _) if !guard.is_relaying => permission,
        (None, Err(refusal)) => refusal.into_response(),
        _ => next.run(request).await,
    };
    if guard.is_relaying {
        return response;
    }
    let headers = response.headers_mut();
    headers.append(header::VARY, HeaderValue::from_static("origin"));
    if let Some(origin) = origin {
        headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
    }
    response
}

/// Where the request says it is going. HTTP/2 has that in the URI, not in a header.
fn authority(request: &Request) -> Option<Authority> {
    let mut hosts = request.headers().get_all(header::HOST).iter();
    let authority = match (request.uri().authority(), hosts.next(), hosts.next()) {
        (Some(authority), _, None) => authority.clone(),
        (None, Some(host), None) => host.as_bytes().try_into().ok()?,
        _ => return None,
    };
    (!authority.as_str().contains('@')).then_some(authority)
}

/// The answer to a CORS preflight, if the request is one. An allowed origin gets what it asks for.
fn preflight(request: &Request) -> Option<Response> {
    let asked = request.headers();
    let method = asked.get(header::ACCESS_CONTROL_REQUEST_METHOD);
    let method = method.filter(|_| request.method() == Method::OPTIONS)?;
    let mut granted = HeaderMap::new();
    granted.insert(header::ACCESS_CONTROL_ALLOW_METHODS, method.clone());
    granted.insert(header::ACCESS_CONTROL_MAX_AGE, 600.into());
    for names in asked.get_all(header::ACCESS_CONTROL_REQUEST_HEADERS) {
        granted.append(header::ACCESS_CONTROL_ALLOW_HEADERS, names.clone());
    }
    Some((StatusCode::NO_CONTENT, granted).into_response())
}

// Through `Listener` these would bind addresses that other machines can reach.
#[cfg(test)]
mod tests {
    use super::*;

    fn listening(guard: Guard, address: &str) -> Result<Guard, SetupError> {
        guard.listening_on(address.parse().unwrap())
    }

    #[test]
    fn any_address_but_loopback_needs_a_token() {
        for address in ["0.0.0.0:80", "[::]:80", "192.0.2.1:80", "[::ffff:192.0.2.1]:80"] {
            let refused = listening(Guard::new(), address);
            assert!(matches!(refused, Err(SetupError::TokenRequired(_))), "{address}");
            assert!(listening(Guard::new().token("t").unwrap(), address).is_ok());
        }
        for address in ["127.0.0.1:80", "127.8.8.8:80", "[::1]:80", "[::ffff:127.0.0.1]:80"] {
            assert!(listening(Guard::new(), address).is_ok(), "{address}");
        }
    }

    #[test]
    fn a_listener_answers_to_its_own_address_but_to_no_foreign_name() {
        let answers = |address, host| {
            let guard = listening(Guard::new().token("t").unwrap(), address).unwrap();
            guard.answers_to(&Host::parse(host).unwrap())
        };
        assert!(answers("192.0.2.1:80", "192.0.2.1"));
        assert!(!answers("192.0.2.1:80", "192.0.2.2"));
        assert!(answers("0.0.0.0:80", "192.0.2.2"));
        assert!(!answers("0.0.0.0:80", "example.com"));
    }
}
