//! Either end of an HTTP connection, by hand, so that a test says when each byte is sent.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

/// Only there to turn a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(120);

pub(crate) struct Agent(TcpListener);

pub(crate) struct Wire(BufReader<TcpStream>);

impl Agent {
    pub(crate) fn new() -> Self {
        Self(TcpListener::bind("127.0.0.1:0").unwrap())
    }

    pub(crate) fn address(&self) -> String {
        self.0.local_addr().unwrap().to_string()
    }

    /// The next request's head and body, and its connection.
    pub(crate) fn accept(&self) -> (String, Vec<u8>, Wire) {
        let mut wire = Wire::new(self.0.accept().unwrap().0);
        let head = wire.head();
        let body = wire.body(&head);
        (head, body, wire)
    }

    pub(crate) fn has_no_request(&self) -> bool {
        self.0.set_nonblocking(true).unwrap();
        self.0.accept().is_err()
    }
}

impl Wire {
    fn new(stream: TcpStream) -> Self {
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        Self(BufReader::new(stream))
    }

    /// `start` is the method and the path.
    pub(crate) fn request(url: &str, start: &str, headers: &[&str], body: &[u8]) -> Self {
        let address = url.strip_prefix("http://").unwrap();
        let mut wire = Self::new(TcpStream::connect(address).unwrap());
        let mut head = format!("{start} HTTP/1.1\r\nContent-Length: {}\r\n", body.len());
        if !headers.iter().any(|header| header.starts_with("Host:")) {
            head += &format!("Host: {address}\r\n");
        }
        head.extend(headers.iter().flat_map(|header| [header, "\r\n"]));
        wire.send(&[head.as_bytes(), b"\r\n", body].concat());
        wire
    }

    pub(crate) fn send(&mut self, bytes: &[u8]) {
        self.0.get_mut().write_all(bytes).unwrap();
    }

    /// Begins a reply whose body comes in chunks.
    pub(crate) fn reply(&mut self, status: u16, headers: &[&str]) {
        let headers = String::from_iter(headers.iter().flat_map(|header| [header, "\r\n"]));
        let head = format!("HTTP/1.1 {status} X\r\n{headers}Transfer-Encoding: chunked\r\n\r\n");
        self.send(head.as_bytes());
    }

    /// An empty chunk ends the body.
    pub(crate) fn send_chunk(&mut self, bytes: &[u8]) {
        self.send(&[format!("{:x}\r\n", bytes.len()).as_bytes(), bytes, b"\r\n"].concat());
    }

    /// In lower case.
    pub(crate) fn head(&mut self) -> String {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            assert_ne!(self.0.read_line(&mut head).unwrap(), 0, "{head}");
        }
        head.to_lowercase()
    }

    /// A body of the length that `head` declares.
    pub(crate) fn body(&mut self, head: &str) -> Vec<u8> {
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
        self.exactly(length.map_or(0, |length| length.parse().unwrap()))
    }

    /// Waits for exactly these bytes, in any number of chunks.
    #[track_caller]
    pub(crate) fn expect(&mut self, bytes: &[u8]) {
        let mut got = Vec::new();
        while let Some(chunk) = self.chunk() {
            got.extend(chunk);
            if got.len() >= bytes.len() {
                return assert_eq!(got, bytes);
            }
        }
        panic!("the connection broke after {got:?}");
    }

    /// Whether the other end hangs up with nothing more to say.
    pub(crate) fn is_cut(&mut self) -> bool {
        self.chunk().is_none()
    }

    fn chunk(&mut self) -> Option<Vec<u8>> {
        let mut size = String::new();
        self.0.read_line(&mut size).unwrap();
        let mut chunk = self.exactly(usize::from_str_radix(size.trim(), 16).ok()? + 2);
        chunk.truncate(chunk.len() - 2);
        Some(chunk)
    }

    fn exactly(&mut self, length: usize) -> Vec<u8> {
        let mut bytes = vec![0; length];
        self.0.read_exact(&mut bytes).unwrap();
        bytes
    }
}
