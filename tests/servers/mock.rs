//! A model server on loopback that plays a script.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};

/// Only there to turn a hang into a failure.
pub(crate) const PATIENCE: Duration = Duration::from_secs(180);

pub(crate) struct Mock {
    pub(crate) url: String,
    requests: Arc<Mutex<Vec<Request>>>,
    hang_ups: Receiver<()>,
}

#[derive(Clone)]
pub(crate) struct Request {
    /// The request line and the headers.
    pub(crate) head: String,
    pub(crate) body: Value,
}

#[derive(Clone)]
pub(crate) struct Response {
    status: u16,
    headers: String,
    chunks: Vec<Vec<u8>>,
    ending: Ending,
}

#[derive(Clone, Copy)]
pub(crate) enum Ending {
    Clean,
    /// The connection closes in the middle of the body.
    Broken,
    /// Nothing more comes, until the client hangs up.
    Stalled,
}

impl Mock {
    /// Gives these responses in turn, whatever is asked.
    pub(crate) fn playing(script: impl IntoIterator<Item = Response>) -> Self {
        let mut script = Vec::from_iter(script).into_iter();
        Self::answering(move |_| {
            script.next().unwrap_or(Response::error(500, "the script is over"))
        })
    }

    /// Gives these replies in turn, and asks `facts` about any path but that of a chat.
    pub(crate) fn with_facts(
        facts: impl Fn(&str) -> Option<Value> + Send + 'static,
        replies: impl IntoIterator<Item = Response>,
    ) -> Self {
        let mut replies = Vec::from_iter(replies).into_iter();
        Self::answering(move |request| match facts(request.path()) {
            _ if request.is_chat() => replies.next().unwrap_or(Response::error(500, "no reply")),
            Some(fact) => Response::raw(200, fact.to_string()),
            None => Response::error(404, "no such path"),
        })
    }

    pub(crate) fn chats(&self) -> Vec<Request> {
        self.requests().into_iter().filter(Request::is_chat).collect()
    }

    pub(crate) fn answering(mut answer: impl FnMut(&Request) -> Response + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::<Mutex<Vec<_>>>::default();
        let (hung_up, hang_ups) = mpsc::channel();
        let seen = requests.clone();
        std::thread::spawn(move || {
            for mut socket in listener.incoming().map_while(Result::ok) {
                let Ok(request) = Request::read(&socket) else { continue };
                let (response, hung_up) = (answer(&request), hung_up.clone());
                seen.lock().unwrap().push(request);
                std::thread::spawn(move || {
                    if response.write(&mut socket).is_err() {
                        let _ = hung_up.send(());
                    }
                });
            }
        });
        Self { url, requests, hang_ups }
    }

    pub(crate) fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    pub(crate) fn body(&self, request: usize) -> Value {
        self.requests()[request].body.clone()
    }

    pub(crate) fn await_hang_up(&self) {
        self.hang_ups.recv_timeout(PATIENCE).expect("the client should hang up");
    }
}

impl Request {
    pub(crate) fn path(&self) -> &str {
        self.head.split(' ').nth(1).unwrap()
    }

    pub(crate) fn is_chat(&self) -> bool {
        self.path().contains("/chat")
    }

    fn read(socket: &TcpStream) -> io::Result<Self> {
        let (mut reader, mut head) = (BufReader::new(socket), String::new());
        while !head.ends_with("\r\n\r\n") {
            if reader.read_line(&mut head)? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
        let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
        reader.read_exact(&mut body)?;
        Ok(Self { head, body: serde_json::from_slice(&body).unwrap_or_default() })
    }
}

impl Response {
    pub(crate) fn raw(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self { status, headers: String::new(), chunks: vec![body.into()], ending: Ending::Clean }
    }

    pub(crate) fn error(status: u16, message: &str) -> Self {
        Self::raw(status, json!({ "error": { "message": message } }).to_string())
    }

    /// These values as server-sent events, and nothing after them.
    pub(crate) fn events(values: impl IntoIterator<Item = Value>) -> Self {
        let events = values.into_iter().map(|value| format!("data: {value}\n\n").into_bytes());
        Self { chunks: events.collect(), ..Self::raw(200, "") }
    }

    /// A whole reply as OpenAI streams it.
    pub(crate) fn deltas(deltas: impl IntoIterator<Item = Value>, finish_reason: &str) -> Self {
        let end =
            json!({ "choices": [{ "index": 0, "delta": {}, "finish_reason": finish_reason }] });
        Self::events(deltas.into_iter().map(delta).chain([end])).then("data: [DONE]\n\n")
    }

    pub(crate) fn words(chunks: &[&str]) -> Self {
        Self::deltas(chunks.iter().map(|text| json!({ "content": text })), "stop")
    }

    /// These messages as Ollama streams them, and nothing after them.
    pub(crate) fn lines(messages: impl IntoIterator<Item = Value>) -> Self {
        let line = |message| format!("{}\n", json!({ "message": message, "done": false }));
        Self {
            chunks: messages.into_iter().map(|it| line(it).into()).collect(),
            ..Self::raw(200, "")
        }
    }

    /// Ollama's last line.
    pub(crate) fn done(self, prompt_tokens: u64) -> Self {
        let counts = format!(r#""prompt_eval_count":{prompt_tokens},"eval_count":3"#);
        self.then(&format!("{{\"done\":true,\"done_reason\":\"stop\",{counts}}}\n"))
    }

    pub(crate) fn then(mut self, text: &str) -> Self {
        self.chunks.push(text.into());
        self
    }

    pub(crate) fn header(mut self, name: &str, value: &str) -> Self {
        self.headers += &format!("{name}: {value}\r\n");
        self
    }

    pub(crate) fn ending(self, ending: Ending) -> Self {
        Self { ending, ..self }
    }

    pub(crate) fn bytewise(self) -> Self {
        Self { chunks: self.chunks.concat().into_iter().map(|byte| vec![byte]).collect(), ..self }
    }

    fn write(&self, socket: &mut TcpStream) -> io::Result<()> {
        let Self { status, headers, .. } = self;
        write!(socket, "HTTP/1.1 {status} \r\n{headers}transfer-encoding: chunked\r\n\r\n")?;
        for chunk in self.chunks.iter().filter(|chunk| !chunk.is_empty()) {
            let size = format!("{:x}\r\n", chunk.len());
            socket.write_all(&[size.as_bytes(), chunk, b"\r\n"].concat())?;
        }
        match self.ending {
            Ending::Clean => socket.write_all(b"0\r\n\r\n"),
            Ending::Broken => Ok(()),
            Ending::Stalled => socket.read_exact(&mut [0]),
        }
    }
}

pub(crate) fn delta(delta: Value) -> Value {
    json!({ "choices": [{ "index": 0, "delta": delta, "finish_reason": null }] })
}
