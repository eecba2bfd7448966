//! A driver as a child process.

use std::io::{self, Write};
use std::process::Stdio;
use std::time::Duration;

use countersign::{BoxError, BoxFuture, safe_json};
use countersign_conformance::Driver;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};

const LONGEST_LINE: u64 = 16 << 20;
/// How long a driver that has closed its output is given to end, so that we can say how it did.
const TIME_TO_END: Duration = Duration::from_millis(500);

pub(super) struct Process {
    program: String,
    arguments: Vec<String>,
    trace: bool,
    running: Option<Running>,
}

struct Running {
    child: Child,
    #[cfg(unix)]
    group: Option<rustix::process::Pid>,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Process {
    pub(super) fn new(command: &str, trace: bool) -> Result<Self, BoxError> {
        let words = shell_words::split(command).map_err(|error| format!("--client: {error}"))?;
        let mut words = words.into_iter();
        let program = words.next().ok_or("--client is empty; give the command of a driver")?;
        Ok(Self { program, arguments: words.collect(), trace, running: None })
    }

    fn spawn(&self) -> io::Result<Running> {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
        #[cfg(unix)]
        command.process_group(0);
        let mut child = command.kill_on_drop(true).spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        Ok(Running {
            #[cfg(unix)]
            group: child.id().and_then(|id| rustix::process::Pid::from_raw(id.try_into().ok()?)),
            child,
            input,
            output: BufReader::new(output),
        })
    }
}

impl Driver for Process {
    fn start(&mut self) -> BoxFuture<'_, Result<String, BoxError>> {
        Box::pin(async move {
            self.running = None;
            let running = self.spawn().map_err(|error| format!("{}: {error}", self.program))?;
            self.running.insert(running).read(self.trace).await
        })
    }

    fn exchange(&mut self, line: String) -> BoxFuture<'_, Result<String, BoxError>> {
        Box::pin(async move {
            let running = self.running.as_mut().ok_or("it is not running")?;
            if self.trace {
                trace(">", &line);
            }
            if running.input.write_all((line + "\n").as_bytes()).await.is_err() {
                return Err(running.ending("input").await);
            }
            running.read(self.trace).await
        })
    }
}

impl Running {
    /// The next line that opens an object. Build tools print others, such as their banners.
    async fn read(&mut self, traced: bool) -> Result<String, BoxError> {
        loop {
            let mut bytes = Vec::new();
            match (&mut self.output).take(LONGEST_LINE).read_until(b'\n', &mut bytes).await? {
                0 => return Err(self.ending("output").await),
                length if length as u64 == LONGEST_LINE => {
                    return Err(format!("it wrote a line of {} MiB", LONGEST_LINE >> 20).into());
                }
                _ => {}
            }
            let text = String::from_utf8_lossy(&bytes);
            let line = text.trim_start_matches('\u{feff}').trim();
            if traced {
                trace("<", line);
            }
            if line.starts_with('{') {
                let is_utf8 = str::from_utf8(&bytes).is_ok();
                return if is_utf8 { Ok(line.to_owned()) } else { Err("it wrote no UTF-8".into()) };
            }
        }
    }

    async fn ending(&mut self, pipe: &str) -> BoxError {
        match tokio::time::timeout(TIME_TO_END, self.child.wait()).await {
            Ok(Ok(status)) => format!("it ended ({status})").into(),
            _ => format!("it closed its standard {pipe}").into(),
        }
    }
}

/// `npx`, `gradle` and the like leave the driver itself to a child of theirs.
#[cfg(unix)]
impl Drop for Running {
    fn drop(&mut self) {
        use rustix::process::{Signal, kill_process_group};
        // It fails only when nobody is left.
        let _ = self.group.map(|group| kill_process_group(group, Signal::KILL));
    }
}

/// A driver is in a group of its own, so no signal that ends us reaches it.
#[cfg(unix)]
pub(super) fn interruption() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hangup = signal(SignalKind::hangup())?;
    let mut quit = signal(SignalKind::quit())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = hangup.recv() => {}
            _ = quit.recv() => {}
        }
    })
}

#[cfg(windows)]
pub(super) fn interruption() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}

pub(super) fn trace(mark: &str, line: &str) {
    let _ = writeln!(io::stderr(), "{mark} {}", safe_json(line));
}
