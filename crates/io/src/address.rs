//! HTTP URLs, and which of them are this machine.

use url::{Host, Position, Url};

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
