//! A reply through `countersign proxy` against the same reply with no proxy, and the proxy's memory
//! against the length of the reply. The proxy judges and saves throughout, and in the timed
//! replies it also looks for a credential to mask.

use std::fs;
use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, ExitCode, Stdio};
use std::time::Duration;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::routing::post;
use countersign_http::{Guard, Listener};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::time::{Instant, sleep_until};

const MOST_TIME: f64 = 1.05;
const MOST_MEMORY_GROWTH: f64 = 1.1;
const TOKENS: u64 = 2000;
/// A thousand tokens a second, which few models reach.
const PACE_MICROSECONDS: u64 = 1000;

struct Proxy {
    url: String,
    process: Child,
    _saved: TempDir,
}

#[tokio::main]
async fn main() -> ExitCode {
    // `cargo test --all-targets` runs this too, without optimisation and without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    let listener = Listener::bind("127.0.0.1:0".parse().unwrap(), Guard::new()).await.unwrap();
    let agent = format!("http://{}", listener.address());
    tokio::spawn(listener.serve(Router::new().route("/", post(reply))));
    let mut meets_targets = true;

    println!("{TOKENS} tokens          direct      proxied   ratio");
    let proxy = Proxy::start(&agent);
    for (name, pace, rounds) in [("1 ms apart", PACE_MICROSECONDS, 5), ("unpaced", 0, 31)] {
        let mut times = [Vec::new(), Vec::new()];
        for _ in 0..rounds {
            for (url, times) in [&agent, &proxy.url].into_iter().zip(&mut times) {
                times.push(milliseconds(url, TOKENS, 1, pace).await);
            }
        }
        let [direct, proxied] = times.map(|mut times| {
            times.sort_by(f64::total_cmp);
            times[rounds / 2]
        });
        println!("{name:<14} {direct:>9.2} ms {proxied:>9.2} ms {:>7.3}", proxied / direct);
        meets_targets &= pace == 0 || proxied <= direct * MOST_TIME;
    }

    let (small, large) = (peak_kib(&agent, 20).await, peak_kib(&agent, 500).await);
    match small.zip(large) {
        Some((small, large)) => {
            println!(
                "\npeak memory of the proxy: {small} KiB after 20 MB, {large} KiB after 500 MB"
            );
            meets_targets &= large <= small * MOST_MEMORY_GROWTH;
        }
        None => println!("SKIPPED: peak memory is read from Linux's /proc"),
    }
    if meets_targets { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

impl Proxy {
    fn start(agent: &str) -> Self {
        let saved = tempfile::tempdir().unwrap();
        let mut process = Command::new(env!("CARGO_BIN_EXE_countersign"))
            .args(["proxy", agent, "--listen", "127.0.0.1:0", "--save"])
            .arg(saved.path())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut log = BufReader::new(process.stderr.take().unwrap()).lines().map(Result::unwrap);
        let url = log.next().unwrap().strip_prefix("Listening on ").unwrap().to_owned();
        // A proxy that had stopped judging would be fast for no good reason.
        let is_expected = |line: &str| line.starts_with("Forwarding") || line.contains(": passed");
        std::thread::spawn(move || {
            if let Some(line) = log.find(|line| !is_expected(line)) {
                eprintln!("the proxy said: {line}");
                std::process::exit(1);
            }
        });
        Self { url, process, _saved: saved }
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Each token is an event and a write of its own. It is due at a fixed time, as a model's is.
async fn reply(request: Bytes) -> ([(&'static str, &'static str); 1], Body) {
    let request: Value = serde_json::from_slice(&request).unwrap();
    let [tokens, words, pace] =
        ["tokens", "words", "pace"].map(|name| request["forwardedProps"][name].as_u64().unwrap());
    let frame = |event: Value| Ok::<_, io::Error>(Bytes::from(format!("data: {event}\n\n")));
    let (thread, run) = (request["threadId"].clone(), request["runId"].clone());
    let delta = "word ".repeat(words as usize);
    let frames = async_stream::stream! {
        let began = Instant::now();
        yield frame(json!({ "type": "RUN_STARTED", "threadId": thread, "runId": run, "protocolVersion": "1.0" }));
        yield frame(json!({ "type": "TEXT_MESSAGE_START", "messageId": "m" }));
        for token in 1..=tokens {
            match pace {
                0 => tokio::task::yield_now().await,
                _ => sleep_until(began + Duration::from_micros(pace * token)).await,
            }
            yield frame(json!({ "type": "TEXT_MESSAGE_CONTENT", "messageId": "m", "delta": delta }));
        }
        yield frame(json!({ "type": "TEXT_MESSAGE_END", "messageId": "m" }));
        yield frame(json!({ "type": "RUN_FINISHED", "threadId": thread, "runId": run }));
    };
    ([("content-type", "text/event-stream")], Body::from_stream(frames))
}

/// From the request to the reply's last byte.
async fn milliseconds(url: &str, tokens: u64, words: u64, pace: u64) -> f64 {
    let http = countersign_io::client::builder(&url.parse().unwrap()).unwrap().build().unwrap();
    let id = fastrand::u64(..).to_string();
    let workload = json!({ "tokens": tokens, "words": words, "pace": pace });
    let body = json!({ "threadId": id, "runId": id, "protocolVersion": "1.0", "messages": [], "forwardedProps": workload });
    let request = http.post(url).header("content-type", "application/json");
    let mut request = request.header("accept", "text/event-stream").body(body.to_string());
    if tokens == TOKENS {
        request = request.bearer_auth("a-token-of-the-usual-length-0123456789");
    }

    let began = Instant::now();
    let (mut reply, mut length) = (request.send().await.unwrap(), 0);
    while let Some(bytes) = reply.chunk().await.unwrap() {
        length += bytes.len() as u64;
    }
    assert!(length > tokens * words * 5);
    began.elapsed().as_secs_f64() * 1000.0
}

/// The most memory that a new proxy has held once a reply with this much text has passed.
async fn peak_kib(agent: &str, megabytes: u64) -> Option<f64> {
    let proxy = Proxy::start(agent);
    milliseconds(&proxy.url, megabytes * 200, 1000, 0).await;
    let status = fs::read_to_string(format!("/proc/{}/status", proxy.process.id())).ok()?;
    status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
}
