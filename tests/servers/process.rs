//! Starts llama-server and Ollama on loopback, and makes sure that they end.

#[path = "../../crates/protocol/tests/protocol/skip.rs"]
mod skip;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use countersign_models::LocalModel;
use tempfile::TempDir;

use crate::mock::PATIENCE;

const WEIGHTS: &str = "HuggingFaceTB/SmolLM2-135M-Instruct:Q8_0";
pub(crate) const CONTEXT_SIZE: usize = 1024;

/// A server with one model, which is ended when this is dropped.
pub(crate) struct Process {
    pub(crate) url: String,
    child: Child,
    home: TempDir,
}

impl Process {
    /// `None` if the test is to be skipped.
    pub(crate) fn llama_server() -> Option<Self> {
        let mut command = Command::new(installed("llama-server")?);
        command.env_clear().arg("--model").arg(weights());
        command.args(["--host", "127.0.0.1", "--port", "0", "--threads", "1", "--parallel", "1"]);
        command.args(["--alias", "small", "--ctx-size", &CONTEXT_SIZE.to_string(), "--jinja"]);
        command.arg("--chat-template-file").arg(path("chat.jinja"));
        Some(Self::start(command, TempDir::new().unwrap(), "listening on http://"))
    }

    /// `None` if the test is to be skipped.
    pub(crate) fn ollama() -> Option<Self> {
        Self::ollama_with(&fs::read_to_string(path("chat.gotmpl")).unwrap())
    }

    pub(crate) fn ollama_with(template: &str) -> Option<Self> {
        let (program, home) = (installed("ollama")?, TempDir::new().unwrap());
        let folder = home.path().to_owned();
        let command = |host: &str| {
            let mut command = Command::new(&program);
            command.env_clear().env("HOME", &folder).current_dir(&folder);
            command.env("OLLAMA_HOST", host).env("OLLAMA_NO_CLOUD", "1");
            command
        };
        let mut serve = command("127.0.0.1:0");
        // The size for its OpenAI-compatible API, through which none can be set.
        serve.arg("serve").env("OLLAMA_CONTEXT_LENGTH", "384");
        let server = Self::start(serve, home, "Listening on ");

        let model = format!(
            "FROM {}\nPARAMETER num_thread 1\nTEMPLATE \"\"\"{template}\"\"\"\n",
            weights().display()
        );
        fs::write(folder.join("Modelfile"), model).unwrap();
        let created = command(&server.url).args(["create", "small"]).output().unwrap();
        assert!(created.status.success(), "{}", String::from_utf8_lossy(&created.stderr));
        Some(server)
    }

    /// Waits until the server's log has `words`, and returns what follows them.
    pub(crate) fn await_log(&self, words: &str) -> String {
        let start = Instant::now();
        loop {
            if let Some((_, rest)) = self.log().split_once(words).filter(|it| it.1.contains('\n')) {
                return rest.to_owned();
            }
            assert!(start.elapsed() < PATIENCE, "the server never logged {words:?}");
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    fn start(mut command: Command, home: TempDir, before_address: &str) -> Self {
        let log = File::create(home.path().join("log")).unwrap();
        command.stdin(Stdio::null()).stdout(log.try_clone().unwrap()).stderr(log);
        let mut server = Self { url: String::new(), child: command.spawn().unwrap(), home };
        let said = server.await_log(before_address);
        server.url = format!("http://{}", said.split_whitespace().next().unwrap());
        server
    }

    fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.home.path().join("log")).unwrap_or_default()).into()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Asked rather than killed, so that Ollama ends the process that runs its model.
        #[cfg(unix)]
        let _ = rustix::process::kill_process(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::TERM,
        );
        let start = Instant::now();
        while matches!(self.child.try_wait(), Ok(None)) && start.elapsed() < Duration::from_secs(20)
        {
            std::thread::sleep(Duration::from_millis(50));
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
        if std::thread::panicking() {
            eprintln!("{}", self.log());
        }
    }
}

/// `None` if the test is to be skipped.
pub(crate) fn weights_unless_skipped() -> Option<PathBuf> {
    if std::env::var_os("COUNTERSIGN_SKIP_MODEL").is_none() || std::env::var_os("CI").is_some() {
        return Some(weights());
    }
    skip::skip("a small model", "unset COUNTERSIGN_SKIP_MODEL");
    None
}

/// Downloaded and converted once, into the cache.
fn weights() -> PathBuf {
    LocalModel::fetch(WEIGHTS, |_| {}).unwrap()
}

fn installed(program: &str) -> Option<PathBuf> {
    let path = path(&format!(".programs/{program}/bin/{program}"));
    if path.exists() {
        return Some(path);
    }
    skip::skip(program, "run tests/servers/install");
    None
}

fn path(part: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/servers").join(part)
}
