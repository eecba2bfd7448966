//! Times a reply of 2,000 tokens at 1,000 a second, through the program and through `curl`.
//!
//! `cargo bench -p countersign-cli --bench servers`

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;

const TOKENS: u32 = 2000;
const INTERVAL: Duration = Duration::from_millis(1);
const ROUNDS: usize = 5;
const TARGET: f64 = 1.05;
const WORD: &str = " token";

fn main() -> io::Result<ExitCode> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let url = format!("http://{}", listener.local_addr()?);
    std::thread::spawn(move || listener.incoming().try_for_each(|socket| serve(socket?)));

    println!("{:<10} {:>9} {:>12} {:>7}  target {TARGET}", "", "curl", "countersign", "ratio");
    let mut is_met = true;
    for (option, base, path) in
        [("--openai", "/v1", "/chat/completions"), ("--ollama", "", "/api/chat")]
    {
        let (mut curl_times, mut our_times) = (Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            let mut curl = Command::new("curl");
            curl.args(["--silent", "--no-buffer", "--noproxy", "*", "--data", "{}"]);
            curl_times.push(time(curl.arg(format!("{url}{base}{path}")))?);

            let (home, folder) = (tempfile::tempdir()?, tempfile::tempdir()?);
            let mut ours = Command::new(env!("CARGO_BIN_EXE_countersign"));
            ours.env("COUNTERSIGN_HOME", home.path()).current_dir(&folder);
            ours.args(["send", "Go on", "--model", "mock", option]);
            our_times.push(time(ours.arg(format!("{url}{base}")))?);
        }
        let (curl, ours) = (median(curl_times), median(our_times));
        println!("{option:<10} {curl:>7.3} s {ours:>10.3} s {:>7.3}", ours / curl);
        is_met &= ours / curl < TARGET;
    }
    Ok(if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// From the start of the process to its end, in seconds. It must print every token.
fn time(command: &mut Command) -> io::Result<f64> {
    let start = Instant::now();
    let output = command.stdin(Stdio::null()).output()?;
    let seconds = start.elapsed().as_secs_f64();
    let printed = String::from_utf8_lossy(&output.stdout).matches(WORD.trim()).count();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && printed == TOKENS as usize, "{printed} tokens; {errors}");
    Ok(seconds)
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// Sends each token at its time, in the API that the path names.
fn serve(mut socket: TcpStream) -> io::Result<()> {
    let (mut request, mut head) = (BufReader::new(&socket), String::new());
    while request.read_line(&mut head)? > "\r\n".len() {}
    let head = head.to_ascii_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    request.read_exact(&mut vec![0; length.unwrap_or(0)])?;

    // The program asks where the model runs, and is told what a local Ollama would say.
    if !head.lines().next().is_some_and(|line| line.contains("/chat")) {
        let facts = json!({ "details": {}, "models": [{ "name": "mock" }] });
        return write!(socket, "HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n{facts}");
    }
    let frame = if head.starts_with("post /api/chat") { ollama_line } else { openai_event };
    let token = frame(WORD, None);
    socket.set_nodelay(true)?;
    socket.write_all(b"HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n")?;
    let start = Instant::now();
    for sent in 1..=TOKENS {
        std::thread::sleep((INTERVAL * sent).saturating_sub(start.elapsed()));
        socket.write_all(token.as_bytes())?;
    }
    socket.write_all(frame("", Some("stop")).as_bytes())
}

fn openai_event(text: &str, ending: Option<&str>) -> String {
    let choice = json!({ "index": 0, "delta": { "content": text }, "finish_reason": ending });
    let chunk = json!({
        "id": "chatcmpl-0123456789abcdef0123456789abcdef", "object": "chat.completion.chunk",
        "created": 1_700_000_000, "model": "mock", "choices": [choice],
    });
    format!("data: {chunk}\n\n{}", ending.map_or("", |_| "data: [DONE]\n\n"))
}

fn ollama_line(text: &str, ending: Option<&str>) -> String {
    let line = json!({
        "model": "mock", "created_at": "2026-01-01T00:00:00.000000000Z",
        "message": { "role": "assistant", "content": text },
        "done": ending.is_some(), "done_reason": ending,
    });
    format!("{line}\n")
}
