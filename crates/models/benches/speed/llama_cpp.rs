//! The baseline: llama.cpp's own benchmark program, built for this CPU.

use std::path::{Path, PathBuf};
use std::process::Command;

use countersign::BoxError;
use serde_json::Value;

use crate::throughput::{Rates, Work};

pub(crate) struct LlamaBench {
    program: PathBuf,
    model: PathBuf,
    threads: usize,
}

impl LlamaBench {
    /// Uses the program that `LLAMA_BENCH` names, or builds one, once, in cargo's target folder.
    pub(crate) fn find_or_build(model: &Path, threads: usize) -> Result<Self, BoxError> {
        let program = match std::env::var_os("LLAMA_BENCH") {
            Some(program) => program.into(),
            None => build(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("llama.cpp"))?,
        };
        Ok(Self { program, model: model.to_owned(), threads })
    }

    /// Times the same work: the prompt from an empty context, and generation after that prompt.
    pub(crate) fn measure(&self, work: &Work) -> Result<Rates, BoxError> {
        Ok(Rates {
            prompt: self.rate(work.prompt, 0, 0)?,
            generation: self.rate(0, work.generated, work.prompt)?,
        })
    }

    fn rate(&self, prompt: u64, generated: u64, depth: u64) -> Result<f64, BoxError> {
        let options =
            format!("-t {} -p {prompt} -n {generated} -d {depth} -r 1 -o json -m", self.threads);
        let output = Command::new(&self.program).args(options.split(' ')).arg(&self.model).output();
        let output =
            output.map_err(|error| format!("cannot run {}: {error}", self.program.display()))?;
        let report: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
        let failure = || format!("llama-bench failed: {}", String::from_utf8_lossy(&output.stderr));
        Ok(report[0]["avg_ts"].as_f64().ok_or_else(failure)?)
    }
}

fn build(folder: &Path) -> Result<PathBuf, BoxError> {
    let program = folder.join("build/bin/llama-bench");
    if !program.exists() {
        println!("Building llama.cpp in {}. This takes some minutes, once.", folder.display());
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/speed/build-llama-cpp.sh");
        if !Command::new("sh").arg(script).arg(folder).status()?.success() {
            return Err(
                "cannot build llama.cpp; set LLAMA_BENCH to a llama-bench of your own".into()
            );
        }
    }
    Ok(program)
}
