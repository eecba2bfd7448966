//! `countersign proxy`, between two ends that are played by hand.

use std::io::Write;

use countersign::protocol::{Format, RunAgentInput, RunWriter};
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use serde_json::{Value, json};

use crate::program::{Folder, Ran, Serving};
use crate::wire::{Agent, Wire};

const JSON: &str = "Content-Type: application/json";
const ACCEPT: &str = "Accept: application/vnd.ag-ui.event+proto, text/event-stream";
const SSE: &str = "Content-Type: text/event-stream";

struct Rig {
    folder: Folder,
    agent: Agent,
    proxy: Serving,
}

impl Rig {
    fn new() -> Self {
        Self::at("http://AGENT/run", &[])
    }

    fn at(url: &str, options: &[&str]) -> Self {
        let (folder, agent) = (Folder::with(&[]), Agent::new());
        let url = url.replace("AGENT", &agent.address());
        let words = [&["proxy", &url, "--save", "saved", "--json"], options].concat();
        Self { proxy: folder.listen(&words), folder, agent }
    }

    /// Both ends of a reply that has begun.
    fn begin(&self, request: &Value, status: u16, headers: &[&str]) -> (Wire, Wire) {
        let body = format!("{request:#}").into_bytes();
        let mut client = Wire::request(&self.proxy.url, "POST /", &[JSON, ACCEPT], &body);
        let (_, got, mut agent) = self.agent.accept();
        assert_eq!(got, body);
        agent.reply(status, headers);
        let head = client.head();
        assert!(head.starts_with(&format!("http/1.1 {status}")), "{head}");
        assert!(headers.iter().all(|header| head.contains(&header.to_lowercase())), "{head}");
        (client, agent)
    }

    /// No write is made until the client has the one before it.
    fn exchange(&self, request: &Value, status: u16, headers: &[&str], writes: &[Vec<u8>]) {
        let (mut client, mut agent) = self.begin(request, status, headers);
        for bytes in writes.iter().chain([&Vec::new()]) {
            agent.send_chunk(bytes);
            client.expect(bytes);
        }
    }
}

fn request(run: &str, messages: &[Value]) -> Value {
    let first = json!({ "id": "u", "role": "user", "content": "Hi" });
    let messages = [&[first], messages].concat();
    let tools = [json!({ "name": "pay", "description": "Pays" })];
    json!({ "threadId": "t", "runId": run, "protocolVersion": "1.0", "messages": messages, "tools": tools })
}

/// The frames of a run that says this.
fn frames(request: &Value, format: Format, text: &str) -> Vec<Vec<u8>> {
    let input: RunAgentInput = serde_json::from_value(request.clone()).unwrap();
    let mut run = RunWriter::new(&input);
    run.text(text);
    let encode = |event| {
        let mut bytes = Vec::new();
        format.encode(&event, &mut bytes);
        bytes
    };
    run.finish().into_iter().map(encode).collect()
}

fn outcomes(ran: &Ran) -> Vec<String> {
    let cases = ran.json()["cases"].as_array().unwrap().clone();
    cases.iter().map(|case| case["outcome"].as_str().unwrap().to_owned()).collect()
}

/// Compresses each write, and flushes it.
fn compressed<W: Write>(
    mut encoder: W,
    out: fn(&mut W) -> &mut Vec<u8>,
    writes: &[Vec<u8>],
) -> Vec<Vec<u8>> {
    let compress = |bytes: &Vec<u8>| {
        encoder.write_all(bytes).and_then(|()| encoder.flush()).unwrap();
        std::mem::take(out(&mut encoder))
    };
    writes.iter().map(compress).collect()
}

/// Brotli's blocks of stored bytes.
fn brotli(writes: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let block = |(index, bytes): (usize, &Vec<u8>)| {
        // The first block follows one bit for the size of the window.
        let header = ((((bytes.len() as u32) - 1) << 3) | (1 << 19)) << u32::from(index == 0);
        [&header.to_le_bytes()[..3], bytes].concat()
    };
    writes.iter().enumerate().map(block).chain([vec![3]]).collect()
}

#[test]
fn every_encoding_passes_unchanged_as_it_comes_and_is_judged_and_saved() {
    let rig = Rig::new();
    let level = Compression::default();
    for (run, coding) in ["identity", "protobuf", "gzip", "deflate", "br"].into_iter().enumerate() {
        let request = request(&run.to_string(), &[]);
        let sse = frames(&request, Format::Sse, "Café");
        let header = format!("Content-Encoding: {coding}");
        let (headers, writes) = match coding {
            "identity" => {
                (vec![SSE, "X-Trace: 7"], sse.concat().chunks(7).map(Vec::from).collect())
            }
            "protobuf" => (
                vec!["Content-Type: application/vnd.ag-ui.event+proto"],
                frames(&request, Format::Protobuf, "Café"),
            ),
            "gzip" => {
                let encoder = GzEncoder::new(Vec::new(), level);
                (vec![SSE, &header], compressed(encoder, GzEncoder::get_mut, &sse))
            }
            "deflate" => {
                let encoder = ZlibEncoder::new(Vec::new(), level);
                (vec![SSE, &header], compressed(encoder, ZlibEncoder::get_mut, &sse))
            }
            _ => (vec![SSE, &header], brotli(&sse)),
        };
        rig.exchange(&request, 200, &headers, &writes);
    }
    let ran = rig.proxy.interrupt();
    assert_eq!((ran.code, ran.json()["events"].as_u64()), (0, Some(25)), "{ran:?}");
    assert_eq!(outcomes(&ran), ["passed"; 5]);
    assert_eq!(outcomes(&rig.folder.run(&["check", "saved", "--json"])), ["passed"; 5]);
    for name in ["saved/0002", "saved/0005"] {
        let (reply, request) = (format!("{name}.http"), format!("{name}.request.json"));
        let replayed = rig.folder.run(&["replay", &reply, "--input", &request]);
        assert!(replayed.out.starts_with("user: Hi\nassistant: Café\n"), "{replayed:?}");
    }
}

#[test]
fn findings_on_both_sides_are_printed_while_the_reply_is_open() {
    let mut rig = Rig::new();
    let mut faulty = request("r", &[]);
    faulty["extra"] = true.into();
    let (mut client, mut agent) = rig.begin(&faulty, 200, &[SSE]);
    rig.proxy.wait_for("error[request-unknown-material]");
    let orphan = b"data: {\"type\":\"TEXT_MESSAGE_END\",\"messageId\":\"m\"}\n\n";
    for bytes in [&frames(&faulty, Format::Sse, "")[0][..], orphan] {
        agent.send_chunk(bytes);
        client.expect(bytes);
    }
    rig.proxy.wait_for("error[not-open]");
    let ran = rig.proxy.interrupt();
    assert_eq!((ran.code, ran.rules().join(" ")), (1, "request-unknown-material not-open".into()));
    assert!(ran.err.contains("the proxy was stopped before the run ended"), "{ran:?}");
}

#[test]
fn a_request_is_judged_by_the_reply_before_it_unless_it_goes_back() {
    let rig = Rig::new();
    let calling = |run: &str| {
        let events = [
            json!({ "type": "RUN_STARTED", "threadId": "t", "runId": run, "protocolVersion": "1.0" }),
            json!({ "type": "TOOL_CALL_CHUNK", "toolCallId": "c", "toolCallName": "pay", "delta": "{}" }),
            json!({ "type": "RUN_FINISHED", "threadId": "t", "runId": run, "outcome": { "type": "success", "pendingToolCallIds": ["c"] } }),
        ];
        events.map(|event| format!("data: {event}\n\n").into_bytes())
    };
    // It joins a thread that has an open interrupt, and then regenerates.
    let mut resuming = request("1", &[]);
    resuming["resume"] = json!([{ "interruptId": "earlier", "status": "cancelled" }]);
    rig.exchange(&resuming, 200, &[SSE], &calling("1"));
    rig.exchange(&request("2", &[]), 200, &[SSE], &calling("2"));
    let ignoring = request("3", &[json!({ "id": "v", "role": "user", "content": "Well?" })]);
    rig.exchange(&ignoring, 200, &[SSE], &frames(&ignoring, Format::Sse, "Well"));
    let ran = rig.proxy.interrupt();
    assert_eq!(outcomes(&ran), ["passed", "passed", "failed"]);
    assert_eq!(ran.rules(), ["call-unanswered"]);
}

#[test]
fn a_side_that_hangs_up_is_passed_on_and_only_the_agent_is_blamed_for_it() {
    let mut rig = Rig::new();
    for run in ["agent", "client"] {
        let request = request(run, &[]);
        let (mut client, mut agent) = rig.begin(&request, 200, &[SSE]);
        let started = &frames(&request, Format::Sse, "")[0];
        agent.send_chunk(started);
        if run == "agent" {
            drop(agent);
            client.expect(started);
            assert!(client.is_cut());
        } else {
            client.expect(started);
            drop(client);
            assert!(agent.is_cut());
        }
    }
    rig.proxy.wait_for("the client hung up before the run ended");
    let ran = rig.proxy.interrupt();
    assert_eq!(outcomes(&ran), ["failed", "not-judged"]);
    assert_eq!(ran.rules(), ["truncated"]);
}

#[test]
fn a_cut_run_of_a_declared_length_is_the_agents_fault() {
    let rig = Rig::new();
    for (run, length) in [("1", 1), ("2", 0)] {
        let request = request(run, &[]);
        let body = frames(&request, Format::Sse, "")[..length].concat();
        let sent = request.to_string();
        let mut client = Wire::request(&rig.proxy.url, "POST /", &[JSON, ACCEPT], sent.as_bytes());
        let head = format!("HTTP/1.1 200 OK\r\n{SSE}\r\nContent-Length: {}\r\n\r\n", body.len());
        rig.agent.accept().2.send(&[head.as_bytes(), &body].concat());
        let head = client.head();
        assert_eq!(client.body(&head), body);
    }
    assert_eq!(rig.proxy.interrupt().rules(), ["truncated"; 2]);
}

#[test]
fn what_cannot_be_read_is_passed_on_and_never_counts_as_passed() {
    let rig = Rig::new();
    let junk = [b"no events".to_vec()];
    rig.exchange(&request("1", &[]), 500, &["Content-Type: text/plain"], &junk);
    rig.exchange(&request("2", &[]), 307, &["Location: /elsewhere"], &[]);
    rig.exchange(&request("3", &[]), 200, &[SSE, "Content-Encoding: zstd"], &junk);
    rig.exchange(&request("4", &[]), 200, &[SSE, "Content-Encoding: deflate"], &junk);
    let body = request("5", &[]).to_string();
    let mut client = Wire::request(&rig.proxy.url, "POST /", &[JSON, ACCEPT], body.as_bytes());
    drop(rig.agent.accept());
    assert!(client.head().starts_with("http/1.1 502"));
    let ran = rig.proxy.interrupt();
    assert_eq!((ran.code, outcomes(&ran)), (2, vec!["not-judged".to_owned(); 5]), "{ran:?}");
}

#[test]
fn a_preflight_is_answered_by_the_agent() {
    let rig = Rig::at("http://AGENT/run", &["--allow-origin", "https://app.example"]);
    for origin in ["origin: http://localhost:5173", "origin: https://app.example"] {
        let headers = [origin, "Access-Control-Request-Method: POST"];
        let mut client = Wire::request(&rig.proxy.url, "OPTIONS /run", &headers, b"");
        let (head, _, mut agent) = rig.agent.accept();
        assert!(head.starts_with("options /run ") && head.contains(origin), "{head}");
        agent.send(b"HTTP/1.1 204 No Content\r\nAccess-Control-Max-Age: 5\r\n\r\n");
        let head = client.head();
        assert!(head.contains("max-age: 5") && !head.contains("allow-origin"), "{head}");
    }
    let ran = rig.proxy.interrupt();
    assert!(ran.code == 2 && ran.err.contains("nothing was judged"), "{ran:?}");
}

#[test]
fn nothing_is_forwarded_from_a_foreign_page_or_to_another_address() {
    let rig = Rig::new();
    let other = Agent::new();
    for (start, header, status) in [
        ("POST /", "Origin: https://other.example", 403),
        ("POST /", "Host: other.example", 403),
        ("POST /run/stop", JSON, 404),
        ("POST /?agent=other", JSON, 404),
        (&format!("POST http://{}/admin", other.address()), JSON, 404),
    ] {
        let head = Wire::request(&rig.proxy.url, start, &[header], b"").head();
        assert!(head.starts_with(&format!("http/1.1 {status}")), "{start} {header}: {head}");
    }
    assert!(rig.agent.has_no_request() && other.has_no_request());
}

#[test]
fn credentials_reach_the_agent_and_are_neither_saved_nor_shown() {
    let url = "http://me:s3cr3t-word@AGENT/s3cr3t-in-the-path?key=s3cr3t-key&stream=true";
    let rig = Rig::at(url, &[]);
    let mut request = request("r", &[]);
    request["forwardedProps"] = json!({ "token": "s3cr3t-header", "dark": true });
    let headers = [JSON, ACCEPT, "X-Api-Key: s3cr3t-header", "Cookie: dark=true; id=s3cr3t-cookie"];
    let mut client =
        Wire::request(&rig.proxy.url, "POST /", &headers, request.to_string().as_bytes());
    let (head, _, mut agent) = rig.agent.accept();
    let basic = "bWU6czNjcjN0LXdvcmQ=";
    for sent in ["path?key=s3cr3t-key", "s3cr3t-header", "s3cr3t-cookie", &basic.to_lowercase()] {
        assert!(head.contains(sent), "{head}");
    }
    let echo =
        format!("s3cr3t-word s3cr3t-in-the-path s3cr3t-key s3cr3t-header s3cr3t-cookie {basic}");
    let event =
        format!("data: {}\n\n", json!({ "type": "RUN_ERROR", "message": "No", &echo: true }));
    agent.reply(200, &[SSE, "Set-Cookie: s3cr3t-new"]);
    assert!(client.head().contains("s3cr3t-new"));
    for bytes in event.as_bytes().chunks(5).chain([&[][..]]) {
        agent.send_chunk(bytes);
        client.expect(bytes);
    }
    let ran = rig.proxy.interrupt();
    assert_eq!(ran.rules(), ["unknown-property"]);
    let saved = ["saved/0001.http", "saved/0001.request.json"].map(|name| rig.folder.read(name));
    assert!(saved.iter().all(|text| text.contains("****") && text.contains(":true")), "{saved:?}");
    for text in saved.iter().chain([&ran.out, &ran.err]) {
        assert!(!text.contains("s3cr3t") && !text.contains(basic), "{text}");
    }
}

#[test]
fn a_credential_with_a_slash_or_a_tilde_is_hidden_in_a_pointer() {
    let rig = Rig::at("http://AGENT/run?key=hush/hush~hush/hush", &[]);
    let event = json!({ "type": "RUN_ERROR", "message": "No", "hush/hush~hush/hush": true });
    rig.exchange(&request("r", &[]), 200, &[SSE], &[format!("data: {event}\n\n").into_bytes()]);
    let ran = rig.proxy.interrupt();
    assert_eq!(ran.json()["findings"][0]["pointer"], format!("/{}", "*".repeat(22)));
    assert!(!ran.out.contains("hush") && !ran.err.contains("hush"), "{ran:?}");
}

#[test]
fn a_cookie_is_masked_in_the_exchanges_before_and_after_its_own() {
    let rig = Rig::new();
    let text = "first-s3cr3t and third-s3cr3t";
    for (run, header) in [
        ("1", "Set-Cookie: id=first-s3cr3t; Path=/"),
        ("2", "X-Trace: 7"),
        ("3", "Set-Cookie: id=third-s3cr3t"),
    ] {
        let mut request = request(run, &[]);
        request["forwardedProps"] = json!({ "echo": text });
        rig.exchange(&request, 200, &[SSE, header], &frames(&request, Format::Sse, text));
    }
    assert_eq!(outcomes(&rig.proxy.interrupt()), ["passed"; 3]);
    for name in ["0001", "0002", "0003"] {
        for extension in ["http", "request.json"] {
            let saved = rig.folder.read(&format!("saved/{name}.{extension}"));
            assert!(saved.contains("************ and ***********1"), "{saved}");
        }
    }
}

#[test]
fn a_masked_session_is_judged_as_the_real_one_was() {
    let url = "http://AGENT/run?key=true&token=assistant&secret=event-stream&pwd=12345678&api_key=thread-of-ours";
    let rig = Rig::at(url, &[]);
    let protobuf = "Content-Type: application/vnd.ag-ui.event+proto";
    for (run, header, format) in [("1", SSE, Format::Sse), ("2", protobuf, Format::Protobuf)] {
        let mut request = request(run, &[]);
        request["threadId"] = "thread-of-ours".into();
        request["state"] = json!({ "on": true, "pin": 12_345_678 });
        rig.exchange(&request, 200, &[header], &frames(&request, format, "It is 12345678"));
    }
    assert_eq!(outcomes(&rig.proxy.interrupt()), ["passed"; 2]);
    let again = rig.folder.run(&["check", "saved", "--json", "--deny", "warnings"]);
    assert_eq!(outcomes(&again), ["passed"; 2], "{again:?}");
    let saved = rig.folder.read("saved/0001.request.json") + &rig.folder.read("saved/0001.http");
    assert!(!saved.contains("12345678") && !saved.contains("of-ours"), "{saved}");
}
