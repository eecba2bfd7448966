//! HTTP URLs, and which of them are this machine.

use url::{Host, Position, Url};

use crate::HIDDEN;
use crate::credential::PathPart;

/// Reads an `http` or `https` URL.
///
/// # Errors
/// Why it is none. That does not quote it, since it may hold a password.
pub fn parse(text: &str) -> Result<Url, String> {
    match Url::parse(text) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(url),
        Ok(_) | Err(url::ParseError::RelativeUrlWithoutBase) => {
            Err("it does not start with http:// or https://".to_owned())
        }
        Err(error) => Err(error.to_string()),
    }
}

/// The URL without its user name, password, query and fragment.
pub fn public(url: &Url) -> String {
    format!("{}://{}", url.scheme(), &url[Position::BeforeHost..Position::AfterPath])
}

/// Leaves what a thread may store of a URL, and returns whether that took out anything that may be
/// a credential. A query is as often a key as a password is.
pub fn strip_credentials(text: &mut String) -> bool {
    let Ok(mut whole) = Url::parse(text) else { return false };
    whole.set_fragment(None);
    let mut url = whole.clone();
    let _ = (url.set_username(""), url.set_password(None));
    url.set_query(None);
    let kept = |part| if PathPart::of(part) == PathPart::MaybeToken { HIDDEN } else { part };
    url.set_path(&Vec::from_iter(whole.path().split('/').map(kept)).join("/"));
    *text = url.to_string();
    url != whole
}

/// Whether the URL names this machine.
pub fn is_loopback(url: &Url) -> bool {
    url.host().is_some_and(|host| is_loopback_host(&host))
}

/// Whether the host is this machine.
pub fn is_loopback_host(host: &Host<impl AsRef<str>>) -> bool {
    match host {
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.to_canonical().is_loopback(),
        // RFC 6761 reserves `localhost` and every name under it.
        Host::Domain(name) => {
            let name = name.as_ref();
            name.strip_suffix('.').unwrap_or(name).rsplit('.').next() == Some("localhost")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_words_and_routes_are_stored_of_a_path() {
        for path in [
            "/",
            "/v1",
            "/api/chat/",
            "/v1beta/openai",
            "/ag-ui",
            "/a1/weather_agent",
            "/agents/weatherAgent",
            "/agent2",
            "/agents/agent_1/run",
        ] {
            let mut url = format!("https://host{path}#part");
            assert_eq!((strip_credentials(&mut url), url), (false, format!("https://host{path}")));
        }
        for token in [
            "hunter2",
            "open-sesame",
            "agent-secret",
            "SESAME",
            "abcdefghijklmnop",
            "agent_83117",
            "xKq7UiPz",
            "xKqUiPz",
        ] {
            let mut url = format!("https://host/{token}/v1");
            assert!(strip_credentials(&mut url), "{token}");
            assert_eq!(url, "https://host/[hidden]/v1");
        }
    }

    #[test]
    fn loopback_is_known_in_each_of_its_spellings() {
        let is_here = |host| is_loopback(&parse(&format!("http://{host}/")).unwrap());
        for host in ["127.9.9.9", "[::1]", "[::ffff:127.0.0.1]", "LOCALHOST.", "a.localhost"] {
            assert!(is_here(host), "{host}");
        }
        for host in ["0.0.0.0", "[::ffff:192.0.2.1]", "localhost.example", "mylocalhost"] {
            assert!(!is_here(host), "{host}");
        }
    }
}
