//! Where the browser comes back to: a listener on this machine.

use std::io;
use std::net::{IpAddr, Ipv4Addr};

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use url::{Host, Url};

const DEFAULT: &str = "http://127.0.0.1:0/callback";
const LONGEST_REQUEST: u64 = 64 << 10;
const ARRIVED: (&str, &str) = ("200 OK", "You can close this tab and go back to the program.");
const STRAY: (&str, &str) = ("404 Not Found", "This is not the sign-in that is awaited here.");

pub(super) struct Redirect {
    pub(super) url: Url,
    listener: TcpListener,
}

impl Redirect {
    pub(super) async fn listen(wanted: Option<&Url>) -> Result<Self, String> {
        let mut url = wanted.cloned().unwrap_or_else(|| DEFAULT.parse().expect("it is a URL"));
        let address = match url.host() {
            Some(Host::Ipv4(address)) => IpAddr::from(address),
            Some(Host::Ipv6(address)) => address.into(),
            _ => Ipv4Addr::LOCALHOST.into(),
        };
        let port = url.port_or_known_default().unwrap_or_default();
        let problem =
            |error| format!("port {port} cannot be listened on: {error}; end what uses it");
        let listener = TcpListener::bind((address, port)).await.map_err(problem)?;
        let _ = url.set_port(Some(listener.local_addr().map_err(problem)?.port()));
        Ok(Self { url, listener })
    }

    /// The address of the first visit that has this `state`. Any page can make a browser come here,
    /// and a browser opens connections that it never uses, so the others change nothing.
    pub(super) async fn arrival(&self, state: &str) -> io::Result<Url> {
        let mut visits = FuturesUnordered::new();
        loop {
            tokio::select! {
                accepted = self.listener.accept() => visits.push(self.visit(accepted?.0, state)),
                Some(visit) = visits.next() => if let Some(url) = visit {
                    return Ok(url);
                },
            }
        }
    }

    async fn visit(&self, mut stream: TcpStream, state: &str) -> Option<Url> {
        let mut lines = BufReader::new((&mut stream).take(LONGEST_REQUEST)).lines();
        let request = lines.next_line().await.ok()??;
        // Closing with headers unread would reset the connection, and lose the page.
        while !lines.next_line().await.ok()??.is_empty() {}
        let url =
            request.strip_prefix("GET ").and_then(|it| self.url.join(it.split(' ').next()?).ok());
        let url = url.filter(|url| parameter(url, "state").is_some_and(|its| its == state));
        let (status, page) = if url.is_some() { ARRIVED } else { STRAY };
        let response = format!(
            "HTTP/1.1 {status}\r\ncontent-type: text/plain\r\ncontent-length: {}\r\n\
             cache-control: no-store\r\nconnection: close\r\n\r\n{page}",
            page.len()
        );
        let _ = stream.write_all(response.as_bytes()).await;
        url
    }
}

pub(super) fn parameter(url: &Url, name: &str) -> Option<String> {
    url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
}
