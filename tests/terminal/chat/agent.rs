//! An agent on loopback that says nothing until the test tells it to.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};

use serde_json::{Value, json};

pub(super) struct Agent(TcpListener);

/// A run that has started.
pub(super) struct Run {
    pub(super) input: Value,
    stream: TcpStream,
}

impl Agent {
    pub(super) fn new() -> Self {
        Self(TcpListener::bind("127.0.0.1:0").unwrap())
    }

    pub(super) fn url(&self) -> String {
        format!("http://{}", self.0.local_addr().unwrap())
    }

    /// Waits for the next request.
    pub(super) fn run(&self) -> Run {
        let mut stream = self.0.accept().unwrap().0;
        let mut reader = BufReader::new(&stream);
        let head = reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        let length =
            |line: String| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok();
        let length = head.filter_map(length).last().unwrap();
        let input = serde_json::from_reader(reader.take(length)).unwrap();
        let head =
            "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\nconnection: close\r\n\r\n";
        stream.write_all(head.as_bytes()).unwrap();
        let mut run = Run { input, stream };
        run.bracket("RUN_STARTED");
        run
    }
}

impl Run {
    pub(super) fn send(&mut self, event: &Value) {
        self.stream.write_all(format!("data: {event}\n\n").as_bytes()).unwrap();
    }

    pub(super) fn say(&mut self, delta: &str) {
        self.send(&crate::harness::text(&format!("m-{}", self.input["runId"]), delta));
    }

    pub(super) fn finish(mut self) {
        self.bracket("RUN_FINISHED");
    }

    pub(super) fn last_message(&self) -> &Value {
        &self.input["messages"].as_array().unwrap().last().unwrap()["content"]
    }

    fn bracket(&mut self, kind: &str) {
        let (thread, run) = (&self.input["threadId"], &self.input["runId"]);
        self.send(&json!({"type": kind, "threadId": thread, "runId": run}));
    }
}
