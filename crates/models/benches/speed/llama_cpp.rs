//! The baseline: llama.cpp's own benchmark program, built for this CPU.

use std::io::{BufRead, BufReader, Lines};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use countersign::BoxError;
use serde_json::Value;

use crate::meter::TIMED_STEPS;
use crate::throughput::PROMPT;

/// A running llama-bench that is held between its tests. So it reads its context only once, and
/// still takes turns with our engine: a shared machine's speed drifts within a minute.
pub(crate) struct LlamaBench {
    process: Child,
    results: Lines<BufReader<ChildStdout>>,
}

impl LlamaBench {
    /// Readies `prompts` tests of reading and then `replies` of generating, all after `depth`
    /// tokens. The first test runs at once.
    pub(crate) fn start(
        model: &str,
        depth: u64,
        prompts: usize,
        replies: usize,
    ) -> Result<Self, BoxError> {
        let list = |size: u64, count| format!("0{}", format!(",{size}").repeat(count));
        // It is held during the delay, which is not timed.
        let options = format!(
            "-t {} -p {} -n {} -d {depth} -r 1 --no-warmup --delay 1 -o jsonl -m",
            candle_core::utils::get_num_threads(),
            list(PROMPT, prompts),
            list(TIMED_STEPS as u64, replies),
        );
        let program = find_or_build()?;
        let mut command = Command::new(&program);
        command.args(options.split(' ')).arg(model).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command
            .spawn()
            .map_err(|error| format!("cannot run {}: {error}", program.display()))?;
        let results = BufReader::new(process.stdout.take().expect("it is piped")).lines();
        Ok(Self { process, results })
    }

    /// Runs the next test, and gives its tokens a second.
    pub(crate) fn next_rate(&mut self) -> Result<f64, BoxError> {
        self.signal("-CONT")?;
        let line = self.results.next().ok_or("llama-bench ended early")??;
        self.signal("-STOP")?;
        Ok(serde_json::from_str::<Value>(&line)?["avg_ts"].as_f64().ok_or("it gave no rate")?)
    }

    fn signal(&self, name: &str) -> Result<(), BoxError> {
        Command::new("kill").args([name, &self.process.id().to_string()]).status()?;
        Ok(())
    }
}

impl Drop for LlamaBench {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}

/// The program that `LLAMA_BENCH` names, or one that is built, once, in cargo's target folder.
pub(crate) fn find_or_build() -> Result<PathBuf, BoxError> {
    match std::env::var_os("LLAMA_BENCH") {
        Some(program) => Ok(program.into()),
        None => build(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("llama.cpp")),
    }
}

fn build(folder: &Path) -> Result<PathBuf, BoxError> {
    let program = folder.join("build/bin/llama-bench");
    if !program.with_file_name("llama-server").exists() {
        println!("Building llama.cpp in {}. This takes some minutes, once.", folder.display());
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/build-llama-cpp");
        if !Command::new("sh").arg(script).arg(folder).status()?.success() {
            return Err(
                "cannot build llama.cpp; set LLAMA_BENCH to a llama-bench of your own".into()
            );
        }
    }
    Ok(program)
}
