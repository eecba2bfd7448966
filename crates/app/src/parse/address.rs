//! A server's URL, as a thread may remember it.

use std::env;
use std::net::{Ipv4Addr, Ipv6Addr};

use url::{Host, Url};

/// As the URL of Ollama, this means the one in that variable, or else Ollama's usual one.
pub const OLLAMA_HOST: &str = "$OLLAMA_HOST";
const OLLAMA_PORT: u16 = 11434;

/// The base URL of an OpenAI-compatible server. With no path, it gets `/v1`.
pub(crate) fn openai_url(text: &str) -> Result<String, String> {
    let mut url =
        checked(text).map_err(|why| format!("{why}. Write it like http://127.0.0.1:8080/v1"))?;
    // Nearly every server has the API there, and few at the root.
    if url.path() == "/" {
        url.set_path("/v1");
    }
    Ok(url.into())
}

/// The URL of Ollama, or [`OLLAMA_HOST`].
pub(crate) fn ollama_url(text: &str) -> Result<String, String> {
    if text == OLLAMA_HOST {
        return ollama_host(&env::var("OLLAMA_HOST").unwrap_or_default());
    }
    checked(text).map(String::from).map_err(|why| {
        format!(
            "{why}. Write it like http://127.0.0.1:11434. With no URL, put --ollama after any message"
        )
    })
}

/// Ollama's own variable, which may lack its scheme, host or port, and is often where to listen.
fn ollama_host(value: &str) -> Result<String, String> {
    let value = value.trim().trim_matches(['"', '\'']);
    let text = if value.contains("://") {
        value.to_owned()
    } else {
        let (place, path) = value.split_once('/').unwrap_or((value, ""));
        let (host, port) = match place.rsplit_once(':') {
            _ if place.parse::<Ipv6Addr>().is_ok() => (format!("[{place}]"), None),
            Some((host, port)) if !place.ends_with(']') => (host.to_owned(), Some(port.to_owned())),
            _ => (place.to_owned(), None),
        };
        let host = if host.is_empty() { "127.0.0.1" } else { &host };
        format!("http://{host}:{}/{path}", port.unwrap_or(OLLAMA_PORT.to_string()))
    };
    checked(&text).map(String::from).map_err(|why| format!("OLLAMA_HOST cannot be used: {why}"))
}

fn checked(text: &str) -> Result<Url, String> {
    let mut url = match Url::parse(text) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => url,
        Ok(_) | Err(url::ParseError::RelativeUrlWithoutBase) => {
            return Err("the URL does not start with http:// or https://".into());
        }
        Err(error) => return Err(format!("the URL is not valid ({error})")),
    };
    if !url.username().is_empty() || url.password().is_some() || url.query().is_some() {
        return Err("the URL is saved with the thread, so it can have no user name, password or \
                    query; put a key in COUNTERSIGN_API_KEY"
            .into());
    }
    url.set_fragment(None);
    // A server that says it listens everywhere is reached on loopback.
    let here = match url.host() {
        Some(Host::Ipv4(Ipv4Addr::UNSPECIFIED)) => Ipv4Addr::LOCALHOST.into(),
        Some(Host::Ipv6(Ipv6Addr::UNSPECIFIED)) => Ipv6Addr::LOCALHOST.into(),
        _ => return Ok(url),
    };
    url.set_ip_host(here).expect("an HTTP URL has a host");
    Ok(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ollama_host_is_read_as_ollama_reads_it() {
        let cases = [
            ("", "http://127.0.0.1:11434/"),
            ("0.0.0.0", "http://127.0.0.1:11434/"),
            (":7", "http://127.0.0.1:7/"),
            ("::", "http://[::1]:11434/"),
            ("[::1]", "http://[::1]:11434/"),
            ("[::1]:7", "http://[::1]:7/"),
            (" \"box.example/llm\" ", "http://box.example:11434/llm"),
            ("https://box.example", "https://box.example/"),
        ];
        for (value, url) in cases {
            assert_eq!(ollama_host(value).as_deref(), Ok(url), "{value}");
        }
        assert!(!ollama_host("me:sesame@localhost").unwrap_err().contains("sesame"));
    }
}
