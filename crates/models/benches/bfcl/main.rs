//! How well a model chooses calls, on the Berkeley Function Calling Leaderboard's data. See
//! `spec/details/methods.md`.
//!
//! `scripts/evaluate bfcl FOLDER [tuning|held-out|all] [PERCENT[:SAMPLE]] [MODEL]`

mod answer;
mod line;

use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Instant;

use countersign::{BoxError, Cancellation, Model, ModelRequest, Piece};
use countersign_models::{DEFAULT_MODEL, LocalModel};
use futures::StreamExt;

use line::CATEGORIES;

/// A model that has written this many pieces of text is taken to answer in words.
const MOST_WORDS: usize = 16;

#[derive(Default)]
struct Reply {
    text: String,
    /// Names and arguments, as written.
    calls: Vec<(String, String)>,
}

fn main() -> Result<(), BoxError> {
    let (flags, arguments): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|argument| argument.starts_with("--"));
    // `cargo test --all-targets` runs this without the flag, and should download nothing.
    if !flags.iter().any(|flag| flag == "--bench") {
        return Ok(());
    }
    let argument = |at: usize| arguments.get(at).map(String::as_str);
    let folder = Path::new(argument(0).ok_or("give the folder that holds BFCL_v4_*.json")?);
    let (first, step) = match argument(1).unwrap_or("held-out") {
        "tuning" => (0, 2),
        "held-out" => (1, 2),
        "all" => (0, 1),
        other => return Err(format!("give tuning, held-out or all, not {other:?}").into()),
    };
    // Each numbered sample is spread evenly, and shares no line with another.
    let sample = argument(2).unwrap_or("100");
    let (percent, number) = sample.split_once(':').unwrap_or((sample, "1"));
    let (percent, number) = (percent.parse::<NonZeroUsize>()?, number.parse::<usize>()?);
    let is_sampled = |at: usize| (at + 1) * percent.get() % 100 / percent + 1 == number;
    let name = argument(3).unwrap_or(DEFAULT_MODEL);
    let model = LocalModel::load(name, |_| {})?;
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;

    let (started, mut scores) = (Instant::now(), Vec::new());
    for category in CATEGORIES {
        let (mut right, mut all) = (0, 0);
        let half = line::read(folder, category)?.into_iter().skip(first).step_by(step);
        for (_, line) in half.enumerate().filter(|(at, _)| is_sampled(*at)) {
            let reply = runtime.block_on(reply(&model, line.request()));
            let is_right = reply.as_ref().is_ok_and(|reply| line.is_answered_by(&reply.calls));
            (right, all) = (right + usize::from(is_right), all + 1);
            print!("{:6}{}", if is_right { "ok" } else { "MISS" }, line.id);
            match reply {
                Ok(Reply { text, calls }) => println!(" {text:?} {calls:?}"),
                Err(error) => println!(" failed: {error}"),
            }
        }
        scores.push((category, right, all));
    }

    println!("\n{name}, {:.0?}", started.elapsed());
    scores.iter().for_each(|&(category, right, all)| report(category, right, all));
    for (measure, wants_call) in [("Right call", true), ("Rightly no call", false)] {
        let own = scores.iter().filter(|score| line::wants_call(score.0) == wants_call);
        report(measure, own.clone().map(|it| it.1).sum(), own.map(|it| it.2).sum());
    }
    Ok(())
}

fn report(what: &str, right: usize, all: usize) {
    println!("{what:18}{right:4} of {all:3} ({:.1}%)", 100.0 * right as f64 / all as f64);
}

async fn reply(model: &LocalModel, request: ModelRequest) -> Result<Reply, BoxError> {
    let (cancellation, _guard) = Cancellation::new();
    let mut pieces = model.generate(request, cancellation);
    let (mut reply, mut words) = (Reply::default(), 0);
    while let Some(piece) = pieces.next().await.filter(|_| words < MOST_WORDS) {
        match piece? {
            Piece::Text(text) => (reply.text, words) = (reply.text + &text, words + 1),
            Piece::Call(name) => reply.calls.push((name, String::new())),
            Piece::Arguments(text) => {
                reply.calls.last_mut().ok_or("arguments came before any call")?.1.push_str(&text);
            }
            _ => {}
        }
    }
    Ok(reply)
}
