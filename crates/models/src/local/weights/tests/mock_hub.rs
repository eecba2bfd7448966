//! A hub on loopback that can be told to misbehave.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

use parking_lot::Mutex;
use percent_encoding::percent_decode_str;
use serde_json::json;
use sha2::{Digest, Sha256};

pub(super) const COMMIT: &str = "c0ffee0123456789c0ffee0123456789c0ffee01";

#[derive(Clone)]
pub(super) struct MockHub {
    pub(super) url: String,
    pub(super) state: Arc<Mutex<State>>,
}

#[derive(Default)]
pub(super) struct State {
    /// By repository, then path. Any other repository is refused.
    pub(super) files: BTreeMap<String, BTreeMap<String, Vec<u8>>>,
    /// Each spoils one download, in order.
    pub(super) faults: VecDeque<Fault>,
    pub(super) ignores_ranges: bool,
    /// Lists one file on each page, with links as a mirror passes them on.
    pub(super) pages: bool,
    /// Refuses whoever lacks this `Authorization`.
    pub(super) wants: Option<String>,
    /// Lists asterisks for checksums, and refuses downloads, to whoever lacks this `Authorization`.
    pub(super) gate: Option<String>,
    /// Listed as the size of all weights.
    pub(super) claimed_size: Option<u64>,
    pub(super) requests: Vec<Request>,
}

pub(super) enum Fault {
    HangUpAfter(usize),
    StallAfter(usize),
    FlipAByte,
    Status(u16),
    RedirectTo(String),
}

#[derive(Clone, Debug)]
pub(super) struct Request {
    pub(super) path: String,
    pub(super) start: usize,
    pub(super) authorization: Option<String>,
}

impl MockHub {
    pub(super) fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let hub = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            state: Arc::default(),
        };
        let server = hub.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let server = server.clone();
                thread::spawn(move || server.answer(stream));
            }
        });
        hub
    }

    pub(super) fn put(&self, repository: &str, path: &str, bytes: &[u8]) {
        let mut state = self.state.lock();
        state
            .files
            .entry(repository.to_owned())
            .or_default()
            .insert(path.to_owned(), bytes.to_vec());
    }

    pub(super) fn downloads(&self) -> Vec<Request> {
        let state = self.state.lock();
        state
            .requests
            .iter()
            .filter(|request| request.path.contains("/resolve/"))
            .cloned()
            .collect()
    }

    fn answer(&self, mut stream: TcpStream) -> io::Result<()> {
        let request = read_request(&stream);
        let mut state = self.state.lock();
        state.requests.push(request.clone());
        if state.wants.is_some() && state.wants != request.authorization {
            return write_head(&mut stream, 401, "", 0);
        }

        let is_barred = state.gate.is_some() && state.gate != request.authorization;
        if let Some(rest) = request.path.strip_prefix("/api/models/") {
            let revision = rest.strip_suffix("/revision/main");
            let tree = rest.split_once(&format!("/tree/{COMMIT}")).map(|(name, _)| name);
            let Some(files) = revision.or(tree).and_then(|name| state.files.get(name)) else {
                return write_head(&mut stream, 403, "", 0);
            };
            if revision.is_some() {
                let answer = json!({"sha": COMMIT}).to_string();
                write_head(&mut stream, 200, "", answer.len())?;
                return stream.write_all(answer.as_bytes());
            }
            let first = rest.split_once("cursor=").map_or(0, |(_, at)| at.parse().unwrap());
            let end = if state.pages { first + 1 } else { files.len() };
            let link = format!("link: <{}/behind?cursor={end}>; rel=\"next\"\r\n", self.url);
            let listing =
                listing(files.iter().take(end).skip(first), is_barred, state.claimed_size);
            write_head(
                &mut stream,
                200,
                if end < files.len() { &link } else { "" },
                listing.len(),
            )?;
            return stream.write_all(listing.as_bytes());
        }

        if is_barred {
            return write_head(&mut stream, 401, "", 0);
        }
        let (repository, path) =
            request.path[1..].split_once(&format!("/resolve/{COMMIT}/")).unwrap();
        let start = if state.ignores_ranges { 0 } else { request.start };
        let mut body = state.files[repository][path][start..].to_vec();
        let (len, fault) = (body.len(), state.faults.pop_front());
        drop(state);
        match &fault {
            Some(Fault::Status(status)) => return write_head(&mut stream, *status, "", 0),
            Some(Fault::RedirectTo(url)) => {
                return write_head(
                    &mut stream,
                    302,
                    &format!("location: {url}{}\r\n", request.path),
                    0,
                );
            }
            Some(Fault::HangUpAfter(count) | Fault::StallAfter(count)) => body.truncate(*count),
            Some(Fault::FlipAByte) => body[len / 2] ^= 1,
            None => {}
        }
        write_head(&mut stream, if start > 0 { 206 } else { 200 }, "", len)?;
        stream.write_all(&body)?;
        if let Some(Fault::StallAfter(_)) = fault {
            // Silent until the client gives up.
            io::copy(&mut stream, &mut io::sink())?;
        }
        Ok(())
    }
}

pub(super) fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// As on the real hub, only weights come with a SHA-256.
fn listing<'a>(
    files: impl Iterator<Item = (&'a String, &'a Vec<u8>)>,
    hides_checksums: bool,
    claimed_size: Option<u64>,
) -> String {
    let entries = files.map(|(path, bytes)| {
        let (is_large, hash) = (!path.contains(".j"), sha256(bytes));
        let checksum = if hides_checksums { "*".repeat(64) } else { hash.clone() };
        let lfs = is_large.then(|| json!({"oid": checksum}));
        let size = claimed_size.filter(|_| is_large).unwrap_or(bytes.len() as u64);
        json!({"type": "file", "oid": hash[..40], "path": path, "size": size, "lfs": lfs})
    });
    json!(entries.collect::<Vec<_>>()).to_string()
}

fn read_request(stream: &TcpStream) -> Request {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    let lines: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let header = |prefix| lines.iter().find_map(|line| line.strip_prefix(prefix));
    Request {
        path: percent_decode_str(lines[0].split(' ').nth(1).unwrap())
            .decode_utf8_lossy()
            .into_owned(),
        start: header("range: bytes=")
            .map_or(0, |range| range.trim_end_matches('-').parse().unwrap()),
        authorization: header("authorization: ").map(str::to_owned),
    }
}

fn write_head(stream: &mut TcpStream, status: u16, headers: &str, len: usize) -> io::Result<()> {
    write!(
        stream,
        "HTTP/1.1 {status} \r\n{headers}content-length: {len}\r\nconnection: close\r\n\r\n"
    )
}
