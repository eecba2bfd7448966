//! A server that answers with the exact bytes that it is given.

use std::sync::{Arc, Mutex};

use countersign::protocol::Format;
use countersign_http::RemoteAgent;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

use crate::agents::{encoded, greeting};

pub(crate) struct Scripted {
    pub(crate) url: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Scripted {
    /// Gives each connection the next reply, or else the last, and hangs up.
    pub(crate) async fn replying(replies: impl Into<Vec<Vec<u8>>>) -> Self {
        let replies = replies.into();
        let (listener, url) = listen().await;
        let requests = Arc::<Mutex<Vec<String>>>::default();
        let seen = requests.clone();
        tokio::spawn(async move {
            for reply in replies.iter().chain(replies.last().into_iter().cycle()) {
                let (mut stream, request) = accept(&listener).await;
                seen.lock().unwrap().push(request);
                // The client may hang up on a reply that it has seen enough of.
                let _ = stream.write_all(reply).await;
            }
        });
        Self { url, requests }
    }

    pub(crate) fn agent(&self) -> RemoteAgent {
        RemoteAgent::new(&self.url).unwrap()
    }

    pub(crate) fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

pub(crate) async fn listen() -> (TcpListener, String) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    (listener, url)
}

/// The next connection, and the whole of its request.
pub(crate) async fn accept(listener: &TcpListener) -> (TcpStream, String) {
    let mut stream = BufReader::new(listener.accept().await.unwrap().0);
    let mut request = String::new();
    while !request.ends_with("\r\n\r\n") {
        assert_ne!(stream.read_line(&mut request).await.unwrap(), 0);
    }
    let length = request.lines().find_map(|line| line.strip_prefix("content-length: "));
    let mut body = (&mut stream).take(length.unwrap().parse().unwrap());
    body.read_to_string(&mut request).await.unwrap();
    (stream.into_inner(), request)
}

/// A reply whose body ends when the connection does, unless `headers` say otherwise.
pub(crate) fn reply(status: u16, headers: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let head = format!("HTTP/1.1 {status} Scripted\r\n{headers}\r\n\r\n");
    [head.as_bytes(), body.as_ref()].concat()
}

pub(crate) const SSE: &str = "content-type: text/event-stream";

pub(crate) fn greeting_reply() -> Vec<u8> {
    reply(200, SSE, encoded(Format::Sse, &greeting()))
}
