//! The in-process model's speed beside llama.cpp's own programs, its cache reuse and its memory.
//!
//! `scripts/bench-model` runs it. It fails if a target is missed.
//! `spec/details/methods.md` describes the method.

mod approval;
mod card;
mod llama_cpp;
mod memory;
mod meter;
mod regenerate;
mod role;
mod story;
mod throughput;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use countersign::BoxError;
use countersign_models::{DEFAULT_MODEL, LocalModel};

use approval::Approval;
use card::Cards;
use regenerate::Regenerate;
use role::Role;
use throughput::{Rates, Work};

/// A build with llama.cpp prefers it to the default engine.
const IS_DEFAULT_ENGINE: bool = !cfg!(feature = "llama-cpp");
const READING_TARGET: f64 = if IS_DEFAULT_ENGINE { 1.0 } else { 0.9 };
const GENERATING_TARGET: f64 = 0.9;
const CARD_TARGET: f64 = 0.75;
const SAME_PROCESS_TARGET: f64 = 0.1;
const NEW_PROCESS_TARGET: f64 = 0.3;
const PEAK_TARGET_GB: f64 = 3.0;

fn main() -> Result<ExitCode, BoxError> {
    if role::play()? {
        return Ok(ExitCode::SUCCESS);
    }
    let (flags, models): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|arg| arg.starts_with("--"));
    // `cargo test --all-targets` runs this too, without the flag.
    if !flags.iter().any(|flag| flag == "--bench") {
        return Ok(ExitCode::SUCCESS);
    }
    let file = LocalModel::fetch(models.first().map_or(DEFAULT_MODEL, |it| it), |_| {})?;
    let threads = candle_core::utils::get_num_threads();
    let engine = if IS_DEFAULT_ENGINE { "candle" } else { "llama-cpp" };
    println!("{}\n{engine}, {threads} threads", file.display());
    let wants = |part: &str| flags.len() == 1 || flags.iter().any(|flag| flag == part);
    if wants("--rates") || wants("--card") {
        llama_cpp::find_or_build()?;
    }

    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let cast = role::Cast { engine, model: &file, folder: folder.path() };
    let mut met = true;
    if wants("--rates") {
        met &= report_rates(&cast.run::<Vec<_>>(Role::Rates)?);
    }
    if wants("--card") {
        met &= report_cards(&cast.run(Role::Card)?);
    }
    if wants("--cache") {
        met &= report_regenerate(&cast.run(Role::Regenerate)?);
        let approval: Approval = cast.run(Role::Propose)?;
        let started = Instant::now();
        let _: Duration = cast.run(Role::Approve(approval.arguments.clone()))?;
        met &= report_approval(&approval, started.elapsed());
    }
    if wants("--memory") && IS_DEFAULT_ENGINE {
        met &= report_memory(cast.run(Role::Memory)?);
    }
    Ok(if met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn report_approval(approval: &Approval, new_process: Duration) -> bool {
    let Approval { tokens, whole, same_process, saving, saved_bytes, .. } = *approval;
    println!(
        "        A conversation of {tokens} tokens is read in {whole:.1?}; reading ahead and \
         saving {} MB takes {saving:.1?}",
        saved_bytes / 1_000_000
    );
    let mut met = true;
    for (place, time, target) in [
        ("the same", same_process, SAME_PROCESS_TARGET),
        ("a new", new_process, NEW_PROCESS_TARGET),
    ] {
        let ratio = time.div_duration_f64(whole);
        let what = format!("First token after an approval, in {place} process");
        met &=
            report(&format!("{what}: {time:.1?}, {ratio:.3} (at most {target})"), ratio <= target);
    }
    met
}

fn report_regenerate(times: &Regenerate) -> bool {
    let Regenerate { fresh, with_a_call, in_words, tokens: (read, all) } = *times;
    println!(
        "        With nothing cached, the first token takes {fresh:.1?}; regenerating words reads \
         {read} of {all} tokens"
    );
    let mut met = true;
    for (turn, time) in [("with a call", with_a_call), ("in words", in_words)] {
        let (ratio, target) = (time.div_duration_f64(fresh), SAME_PROCESS_TARGET);
        let what = format!("First token of a regenerated turn {turn}");
        met &=
            report(&format!("{what}: {time:.1?}, {ratio:.3} (at most {target})"), ratio <= target);
    }
    met
}

fn report_cards(Cards(times): &Cards) -> bool {
    let (ours, theirs): (Vec<_>, Vec<_>) = times.iter().copied().unzip();
    let ratio = ours.iter().sum::<Duration>().div_duration_f64(theirs.iter().sum());
    let line = format!(
        "From a request to its card: {ratio:.2} (at most {CARD_TARGET} for the default engine); \
         {ours:.1?}, llama-server {theirs:.1?}"
    );
    report(&line, !IS_DEFAULT_ENGINE || ratio <= CARD_TARGET)
}

fn report_rates(all: &[Rates]) -> bool {
    let mut met = true;
    for rates @ Rates { work, depths: (our_depth, depth), ours, theirs } in all {
        let target =
            if matches!(work, Work::Prompt(_)) { READING_TARGET } else { GENERATING_TARGET };
        let ratio = rates.ratio();
        let line = format!(
            "{work}: {ratio:.2} (at least {target}); tokens a second {ours:.1?} at {our_depth}, \
             llama-bench {theirs:.1?} at {depth}"
        );
        met &= report(&line, ratio >= target);
    }
    met
}

fn report_memory(peak: Option<f64>) -> bool {
    peak.is_none_or(|peak| {
        let line = format!("Peak memory at 2,000 tokens: {peak:.2} GB (under {PEAK_TARGET_GB})");
        report(&line, peak < PEAK_TARGET_GB)
    })
}

fn report(line: &str, is_met: bool) -> bool {
    println!("{:8}{line}", if is_met { "ok" } else { "MISSED" });
    is_met
}
