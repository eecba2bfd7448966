//! What the store costs: `cargo bench --bench store`. Counting syncs needs `strace`.
//!
//! Name parts after `--` to run only those: `pending`, `opening`, `syncs`, and on Unix
//! `snapshots` and `waiting`.

#[cfg(unix)]
mod snapshots;
#[cfg(unix)]
#[allow(dead_code, reason = "the other benchmark uses more of it")]
#[path = "../streams/usage.rs"]
mod usage;
#[cfg(unix)]
mod waiting;

use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use countersign::protocol::{Message, RunAgentInput, RunWriter};
use countersign::{BoxError, ChatBuilder, ChatClient, Tool};
use countersign_sqlite::SqliteJournal;
use serde_json::{Value, json};

const PROGRAM: &str = env!("CARGO_BIN_EXE_countersign");
const ROUNDS: usize = 31;
/// A turn here has a question, a call, its result and an answer.
const MESSAGES_IN_A_TURN: usize = 4;

#[tokio::main]
async fn main() -> Result<ExitCode, BoxError> {
    let arguments = Vec::from_iter(std::env::args().skip(1).filter(|it| it != "--bench"));
    #[cfg(unix)]
    if let [role, home, url] = &arguments[..]
        && role == "send"
    {
        return snapshots::send(home.as_ref(), url).map(|()| ExitCode::SUCCESS);
    }
    let (root, mut met) = (tempfile::tempdir()?, true);
    let all = ["pending", "opening", "syncs", "snapshots", "waiting"].map(String::from);
    for part in if arguments.is_empty() { &all[..] } else { &arguments } {
        let folder = &root.path().join(part);
        met &= match part.as_str() {
            "pending" => pending(folder).await?,
            "opening" => opening(folder).await?,
            "syncs" => syncs(folder)?,
            #[cfg(unix)]
            "snapshots" => snapshots::measure(folder).await?,
            #[cfg(unix)]
            "waiting" => waiting::measure(folder).await?,
            _ => {
                return Err(format!(
                    "there is no part {part:?} on this system; use one of {all:?}"
                )
                .into());
            }
        };
    }
    Ok(if met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

async fn opening(folder: &Path) -> Result<bool, BoxError> {
    let (small, large) = (folder.join("small"), folder.join("large"));
    let sizes = (grow(&small, 1000).await?, grow(&large, 10_000).await?);
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        times[0].push(open(&small).await?);
        times[1].push(open(&large).await?);
    }
    let [short, long] = times.map(median);
    let detail = format!("{long:.1?} over {short:.1?}");
    let met =
        report("opening 10,000 messages over 1,000", long.div_duration_f64(short), 14.0, &detail);
    let detail = format!("{} over {} bytes", sizes.1, sizes.0);
    Ok(met
        & report("the store at 10,000 over 1,000", sizes.1 as f64 / sizes.0 as f64, 14.0, &detail))
}

async fn pending(home: &Path) -> Result<bool, BoxError> {
    let store = SqliteJournal::open(home.join("store.db"))?;
    for thread in 0..1000 {
        client(&store, &format!("thread {thread}"), true)?.send("Pay").await?;
    }
    drop(store);
    let commands: [&[&str]; 3] = [&["--version"], &["pending", "--json"], &["pending"]];
    let mut times = commands.map(|_| Vec::new());
    for _ in 0..ROUNDS {
        for (arguments, times) in commands.iter().zip(&mut times) {
            let began = Instant::now();
            program(home).args(*arguments).stdout(Stdio::null()).status()?;
            times.push(began.elapsed());
        }
    }
    let listed = program(home).args(commands[1]).output()?.stdout;
    assert_eq!(serde_json::from_slice::<Vec<Value>>(&listed)?.len(), 1000);
    let [bare, json, cards] = times.map(median);
    let over_bare = |what, time: Duration| {
        let what = format!("{what}, 1,000 waiting threads, over a bare start");
        report(&what, time.div_duration_f64(bare), 10.0, &format!("{time:.1?} over {bare:.1?}"))
    };
    Ok(over_bare("pending --json", json) & over_bare("pending", cards))
}

/// Gives the store's size, with its log folded in.
async fn grow(home: &Path, messages: usize) -> Result<u64, BoxError> {
    let path = home.join("store.db");
    let chat = client(&SqliteJournal::open(&path)?, "long", false)?;
    for turn in 0..messages / MESSAGES_IN_A_TURN {
        chat.send(format!("Pay invoice {turn}, and tell me when that is done.")).await?;
    }
    assert_eq!(chat.snapshot().await?.messages.len(), messages);
    chat.release().await?;
    rusqlite::Connection::open(&path)?.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?;
    Ok(path.metadata()?.len())
}

async fn open(home: &Path) -> Result<Duration, BoxError> {
    let began = Instant::now();
    let chat = client(&SqliteJournal::open(home.join("store.db"))?, "long", false)?;
    chat.snapshot().await?;
    let time = began.elapsed();
    chat.release().await?;
    Ok(time)
}

/// Counts the syncs of `send` and `approve`, less those of the file that the tool writes.
fn syncs(folder: &Path) -> Result<bool, BoxError> {
    let (home, work, trace) = (folder.join("home"), folder.join("work"), folder.join("trace"));
    fs::create_dir_all(&work)?;
    let run = |body: Value| {
        let bracket = |kind| json!({"type": kind, "threadId": "t", "runId": "r"});
        format!("{}\n{body}\n{}\n", bracket("RUN_STARTED"), bracket("RUN_FINISHED"))
    };
    let arguments = json!({"path": "a", "content": "b"}).to_string();
    let call = json!({"type": "TOOL_CALL_CHUNK", "toolCallId": "c", "toolCallName": "write_file", "delta": arguments});
    let answer = json!({"type": "TEXT_MESSAGE_CHUNK", "messageId": "m", "delta": "Done."});
    fs::write(folder.join("script"), run(call) + &run(answer))?;
    program(&home).arg("pending").output()?;

    let traced = |arguments: &[&str]| -> Result<Value, BoxError> {
        let mut strace = Command::new("strace");
        strace.args([
            "-fyA",
            "-e",
            "trace=fsync,fdatasync,sync_file_range,msync,syncfs,sync",
            "-o",
        ]);
        strace.arg(&trace).arg(PROGRAM).args(arguments).arg("--json");
        let output = strace.env("COUNTERSIGN_HOME", &home).current_dir(&work).output();
        let output = output.map_err(|error| format!("syncs were not counted: strace: {error}"))?;
        Ok(serde_json::from_slice(&output.stdout)?)
    };
    let waiting = traced(&["send", "go", "--replay", "../script"])?;
    let done = traced(&["approve", waiting["interrupts"][0]["id"].as_str().unwrap_or_default()])?;
    assert_eq!(done["calls"][0]["outcome"], "done");
    let (trace, work) = (fs::read_to_string(trace)?, work.to_string_lossy());
    let count = trace.lines().filter(|line| line.contains('(') && !line.contains(&*work)).count();
    Ok(report("syncs for a turn with one approved call", count as f64, 18.0, "by strace"))
}

fn client(store: &SqliteJournal, thread: &str, asks: bool) -> Result<ChatClient, BoxError> {
    Ok(builder(asks).thread(thread, store.clone()).build()?)
}

fn builder(asks: bool) -> ChatBuilder {
    let agent = |input: RunAgentInput, _| {
        let (mut run, n) = (RunWriter::new(&input), input.messages.len());
        match input.messages.last() {
            Some(Message::Tool(_)) => run.text("The invoice is paid, and the receipt is filed."),
            _ => drop(run.call(format!("call {n}"), "pay", &json!({ "n": n }))),
        }
        futures::stream::iter(run.finish())
    };
    let pay =
        Tool::from_schema("pay", "Pay", json!({"type": "object"}), |_, _| async { Ok("paid") });
    let pay = if asks { pay.needs_approval() } else { pay };
    ChatClient::builder(agent).tool(pay)
}

fn program(home: &Path) -> Command {
    let mut command = Command::new(PROGRAM);
    command.env("COUNTERSIGN_HOME", home);
    command
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

fn report(what: &str, figure: f64, limit: f64, detail: &str) -> bool {
    let verdict = if figure <= limit { "within" } else { "MISSES" };
    println!("{what}: {figure:.1} ({detail}), {verdict} {limit}");
    figure <= limit
}
