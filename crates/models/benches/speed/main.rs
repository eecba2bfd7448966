//! The in-process model's memory, cache reuse and speed, the last beside llama.cpp's.
//!
//! `cargo bench --profile dev -p countersign-models --bench speed [-- MODEL]`
//!
//! It fails if a target is missed. `docs/performance.md` describes the method.

mod chat;
mod llama_cpp;
mod meter;
mod throughput;

use std::process::ExitCode;
use std::time::Instant;

use countersign::BoxError;
use countersign_models::{DEFAULT_MODEL, LocalModel, Progress};

use llama_cpp::LlamaBench;

const PROMPT_TARGET: f64 = 0.6;
const GENERATION_TARGET: f64 = 0.45;
const PEAK_TARGET_GB: f64 = 2.5;
const ROUNDS: usize = 3;

fn main() -> Result<ExitCode, BoxError> {
    let (flags, names): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|arg| arg.starts_with("--"));
    // `cargo test --all-targets` runs this too, without the flag.
    if !flags.iter().any(|flag| flag == "--bench") {
        return Ok(ExitCode::SUCCESS);
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let met = runtime.block_on(run(names.first().map_or(DEFAULT_MODEL, String::as_str)))?;
    Ok(if met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

async fn run(name: &str) -> Result<bool, BoxError> {
    let mut loading = None;
    let model = LocalModel::load(name, |progress| {
        if let Progress::Loading { path, .. } = progress {
            loading.get_or_insert((path, Instant::now()));
        }
    })?;
    let (file, started) = loading.ok_or("loading reported no file")?;
    let threads = candle_core::utils::barrier_pool().n_workers() + 1;
    println!("{}\n{threads} threads, loaded in {:.1?}\n", file.display(), started.elapsed());
    let baseline = LlamaBench::find_or_build(&file, threads)?;

    let mut met = true;
    let mut report = |line: String, ok: bool| {
        println!("{:8}{line}", if ok { "ok" } else { "MISSED" });
        met &= ok;
    };

    let chat = chat::measure(&model).await?;
    match peak_resident_gb() {
        Some(peak) => report(
            format!(
                "Peak memory in a chat of {} tokens: {peak:.2} GB (target: under {PEAK_TARGET_GB})",
                chat.tokens
            ),
            peak < PEAK_TARGET_GB,
        ),
        None => println!("Peak memory is measured only on Linux."),
    }
    let chat::Resumption { prompt, read, new } = chat.after_approval;
    report(
        format!(
            "After an approval: read {read} of {prompt} prompt tokens (target: at most the {new} new)"
        ),
        read <= new,
    );

    // The engines take turns, so that a change in the machine's load reaches both.
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for round in 0..ROUNDS {
        let (work, rates) = throughput::measure(&model, round).await?;
        let other = baseline.measure(&work)?;
        println!("        Round {}: {work}; {rates} against llama.cpp's {other}", round + 1);
        ours.push(rates);
        theirs.push(other);
    }
    let (ours, theirs) = (throughput::median(&ours), throughput::median(&theirs));
    for (what, ours, theirs, target) in [
        ("Prompt", ours.prompt, theirs.prompt, PROMPT_TARGET),
        ("Generation", ours.generation, theirs.generation, GENERATION_TARGET),
    ] {
        let ratio = ours / theirs;
        let line = format!(
            "{what}: {ours:.1} tokens/s, {ratio:.2} of llama.cpp's {theirs:.1} (target: {target})"
        );
        report(line, ratio >= target);
    }
    Ok(met)
}

/// The most memory that this process has had resident, loading included.
fn peak_resident_gb() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? * 1024.0 / 1e9)
}
