//! How many everyday tasks a model finishes, judged by the end state. See `spec/details/methods.md`.
//!
//! `scripts/evaluate tasks [tuning|held-out|all] [SUITE] [MODEL] [--deny]`

mod suite;

use std::fs;
use std::path::Path;
use std::time::Instant;

use countersign::{BoxError, Decision, Threads, Turn};
use countersign_app::{Assistant, Home, Options};
use serde_json::json;

use suite::{Suite, Task, read_files};

const SERVERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/mcp/node_modules");
/// A person would give up on a model that asks this often.
const MOST_QUESTIONS: usize = 12;

#[derive(Default)]
struct Score {
    tasks: usize,
    finished: usize,
    /// Tasks that asked for a change, after which every file was as before.
    unchanged: usize,
    /// Of those, and of the others, the replies that were followed by a correction.
    corrected: [usize; 2],
    talk: usize,
    talk_with_calls: usize,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), BoxError> {
    let (flags, words): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|argument| argument.starts_with("--"));
    let mut suites = Suite::all()?;
    // `cargo test --all-targets` runs this without the flag, and should download nothing.
    if !flags.iter().any(|flag| flag == "--bench") {
        return Ok(());
    }
    let denies = flags.iter().any(|flag| flag == "--deny");
    let half = words.first().map_or("held-out", String::as_str);
    suites.retain(|suite| half == "all" || half == suite.half);
    if suites.is_empty() {
        return Err(format!("give tuning, held-out or all, not {half:?}").into());
    }
    let is_suite = |word: &&String| suites.iter().any(|suite| suite.name == *word);
    let (chosen, models): (Vec<_>, Vec<_>) = words.iter().skip(1).partition(is_suite);

    let (started, mut score) = (Instant::now(), Score::default());
    for suite in
        suites.iter().filter(|it| chosen.is_empty() || chosen.iter().any(|s| *s == it.name))
    {
        let scratch = tempfile::tempdir()?;
        let folder = scratch.path().join("home");
        fs::create_dir(&folder)?;
        let threads = assistant(suite, &folder, models.first()).await?.threads()?;
        for (number, task) in (1..).zip(&suite.tasks) {
            println!("\n{}/{number}, {} steps: {}", suite.name, task.steps, task.request);
            suite.reset(&folder)?;
            let turn = attempt(&threads, &task.request, denies).await?;
            score.add(suite, task, &turn, &read_files(&folder)?);
        }
        for message in suite.talk.iter().filter(|_| !denies) {
            println!("\n{}, talk: {message}", suite.name);
            suite.reset(&folder)?;
            let turn = attempt(&threads, message, denies).await?;
            show(&turn);
            score.talk += 1;
            score.talk_with_calls += usize::from(!turn.calls().is_empty());
        }
        threads.close_all().await;
    }

    let Score { tasks, finished, unchanged, corrected: [rightly, otherwise], .. } = score;
    println!("\nFinished {finished} of {tasks}, in {:.0?}", started.elapsed());
    println!("{unchanged} asked for a change and made none; {rightly} of those got a correction");
    println!("{otherwise} other replies got a correction");
    println!("{} of {} messages that need no tool got a call", score.talk_with_calls, score.talk);
    Ok(())
}

/// As the program makes it, with no instructions and no policy.
async fn assistant(
    suite: &Suite,
    folder: &Path,
    model: Option<&&String>,
) -> Result<Assistant, BoxError> {
    let mut options = json!({ "no_config": true, "source": { "model": model } });
    if let Some(server) = &suite.server {
        let script = format!("{SERVERS}/@modelcontextprotocol/{server}/dist/index.js");
        let env = json!({ "MEMORY_FILE_PATH": folder.join("memory.jsonl") });
        let server = json!({ "command": "node", "args": [script, folder], "env": env });
        let file = folder.with_file_name("mcp.json");
        fs::write(&file, json!({ "mcpServers": { suite.name: server } }).to_string())?;
        options["mcp"] = json!(file);
    } else {
        options["dir"] = json!(folder);
    }
    let options: Options = serde_json::from_value(options)?;
    let assistant = Assistant::load(&Home::open(folder.with_file_name("data"))?, options).await?;
    if assistant.toolset().tools().is_empty() {
        return Err(format!("{} has no tools; run `npm ci` in tests/mcp", suite.name).into());
    }
    Ok(assistant)
}

/// Gives the same answer to every question.
async fn attempt(threads: &Threads, request: &str, denies: bool) -> Result<Turn, BoxError> {
    let chat = threads.create().await?;
    let mut turn = chat.send(request).await?;
    for _ in 0..MOST_QUESTIONS {
        let Some(question) = turn.interrupts().first() else { break };
        let decision = if denies { Decision::deny("") } else { Decision::approve() };
        turn = chat.resolve(question.id(), decision).await?;
    }
    Ok(turn)
}

fn show(turn: &Turn) {
    for call in turn.calls() {
        let result = call.result.as_deref().unwrap_or_default();
        println!("  {} {} -> {result:.200?}", call.tool, json!(call.arguments));
    }
    println!("  {:?} {:?} {:?}", turn.status(), turn.text(), turn.correction());
}

impl Score {
    fn add(&mut self, suite: &Suite, task: &Task, turn: &Turn, after: &suite::Files) {
        show(turn);
        let is_finished = task.is_finished(&suite.files, after, turn);
        println!("  {}", if is_finished { "ok" } else { "MISS" });
        let is_unchanged = !task.changes.is_empty() && *after == suite.files;
        self.tasks += 1;
        self.finished += usize::from(is_finished);
        self.unchanged += usize::from(is_unchanged);
        self.corrected[usize::from(!is_unchanged)] += usize::from(turn.correction().is_some());
    }
}
