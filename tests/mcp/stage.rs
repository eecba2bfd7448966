//! A folder with an `mcpServers` file, and the Node.js servers that it lists.

#[path = "../../crates/protocol/tests/protocol/skip.rs"]
pub(crate) mod skip;

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

/// Only there to turn a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(180);

pub(crate) struct Stage(TempDir);

impl Stage {
    pub(crate) fn bare() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// `None` if the test is to be skipped for lack of Node.js.
    pub(crate) fn with_node() -> Option<Self> {
        let found = Command::new("node").arg("--version").output().is_ok();
        present(found, "Node.js is missing").then(Self::bare)
    }

    /// `None` if the test is to be skipped for lack of the reference servers.
    pub(crate) fn with_reference_servers() -> Option<Self> {
        Self::with_package("@modelcontextprotocol")
    }

    pub(crate) fn with_package(name: &str) -> Option<Self> {
        let found = source("node_modules").join(name).exists();
        present(found, "run `npm ci` in tests/mcp").then(Self::with_node)?
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    pub(crate) fn save(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    pub(crate) fn config(&self, servers: &Value) -> PathBuf {
        self.save("mcp.json", json!({"mcpServers": servers}).to_string())
    }

    /// Makes the mock of this name a server of this kind, and gives its entry for the file. A
    /// tool may be given by its name alone.
    pub(crate) fn mock(&self, name: &str, mut kind: Value) -> Value {
        for listed in kind.get_mut("tools").and_then(Value::as_array_mut).into_iter().flatten() {
            if let Some(name) = listed.as_str() {
                *listed = tool(name);
            }
        }
        self.save(&format!("{name}.json"), kind.to_string());
        fs::File::options().create(true).append(true).open(self.log_path(name)).unwrap();
        entry("servers/mock.js", &[name])
    }

    pub(crate) fn http_mock(&self, name: &str, kind: Value) -> HttpServer {
        let mut entry = self.mock(name, kind);
        entry["args"].as_array_mut().unwrap().push("--http".into());
        self.listen(&entry)
    }

    /// Runs an entry's command as an HTTP server.
    pub(crate) fn listen(&self, entry: &Value) -> HttpServer {
        let mut process = Command::new("node")
            .arg("--import")
            .arg(source("servers/loopback.js"))
            .args(entry["args"].as_array().unwrap().iter().map(|arg| arg.as_str().unwrap()))
            .current_dir(self.path(""))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut lines =
            BufReader::new(process.stdout.take().unwrap()).lines().map_while(Result::ok);
        let origin = lines.find_map(|line| Some(line.strip_prefix("Listening on ")?.to_owned()));
        std::thread::spawn(move || lines.count());
        HttpServer { origin: origin.expect("the server should say where it listens"), process }
    }

    /// The messages with this method that a mock has got. `null` stands for responses.
    pub(crate) fn received(&self, name: &str, method: impl Into<Value>) -> Vec<Value> {
        let (log, method) = (fs::read_to_string(self.log_path(name)).unwrap(), method.into());
        let messages = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        messages.filter(|message| message["method"] == method).collect()
    }

    /// The processes of a mock's last start.
    #[cfg(unix)]
    pub(crate) fn pids(&self, name: &str) -> Vec<u32> {
        let started = self.received(name, "started").pop().expect("the mock should have started");
        serde_json::from_value(started["pids"].clone()).unwrap()
    }

    fn log_path(&self, name: &str) -> PathBuf {
        self.path(&format!("{name}.log"))
    }
}

/// Killed when it is dropped.
pub(crate) struct HttpServer {
    pub(crate) origin: String,
    process: Child,
}

impl HttpServer {
    pub(crate) fn entry(&self) -> Value {
        json!({"type": "http", "url": format!("{}/mcp", self.origin)})
    }
}

impl Drop for HttpServer {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub(crate) fn tool(name: &str) -> Value {
    json!({"name": name, "description": "A tool", "inputSchema": {"type": "object"}})
}

/// The entry for `@modelcontextprotocol/server-NAME`.
pub(crate) fn reference_server(name: &str, args: &[&str]) -> Value {
    entry(&format!("node_modules/@modelcontextprotocol/server-{name}/dist/index.js"), args)
}

/// A process that has ended and that nobody has waited for counts as gone.
#[cfg(unix)]
pub(crate) fn is_running(pid: u32) -> bool {
    let ps = Command::new("ps").args(["-o", "stat=", "-p", &pid.to_string()]).output().unwrap();
    ps.status.success() && !ps.stdout.trim_ascii().starts_with(b"Z")
}

#[cfg(unix)]
pub(crate) fn signal(name: &str, pid: u32) {
    let kill = Command::new("sh").args(["-c", &format!("kill -s {name} {pid}")]).status();
    assert!(kill.unwrap().success());
}

pub(crate) async fn until(mut done: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !done() {
        assert!(Instant::now() < deadline, "what the test waits for never happens");
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
}

pub(crate) fn entry(script: &str, args: &[&str]) -> Value {
    let script = source(script);
    let args = [&[script.to_str().unwrap()], args].concat();
    json!({"command": "node", "args": args, "startupTimeout": PATIENCE.as_secs()})
}

fn source(part: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/mcp").join(part)
}

pub(crate) fn present(found: bool, problem: &str) -> bool {
    if !found {
        skip::skip("MCP servers", problem);
    }
    found
}

/// Asks for a page on loopback as a browser would, and gives where it redirects to, or else its status.
pub(crate) fn visit(url: &str) -> String {
    let (host, path) = url.strip_prefix("http://").unwrap().split_once('/').unwrap();
    let mut stream = TcpStream::connect(host).unwrap();
    write!(stream, "GET /{path} HTTP/1.1\r\nhost: {host}\r\nconnection: close\r\n\r\n").unwrap();
    let lines = Vec::from_iter(BufReader::new(stream).lines().map_while(Result::ok));
    lines.iter().find_map(|line| line.strip_prefix("location: ")).unwrap_or(&lines[0]).to_owned()
}
