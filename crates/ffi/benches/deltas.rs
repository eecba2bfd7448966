//! Rust's side of the bindings' benchmarks, which run it.
//!
//! `deltas record FILE` writes a reply of 100,000 deltas. `deltas play FILE HOME` prints the
//! milliseconds from `send` until a subscriber has all of it.

use std::time::Instant;

use countersign::{BoxError, Status, Subscription};
use countersign_app::{Assistant, Home, Options};
use futures::StreamExt;
use serde_json::json;

const DELTAS: usize = 100_000;
const DELTA: &str = "word ";

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), BoxError> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    match &Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["record", file] => std::fs::write(file, recording())?,
        ["play", file, home] => println!("{:.1}", play(file, home).await?),
        _ => println!("This is only a baseline; run bindings/kotlin/bench."),
    }
    Ok(())
}

fn recording() -> String {
    let line = |event: serde_json::Value| format!("{event}\n");
    [
        line(json!({"type": "RUN_STARTED", "threadId": "t", "runId": "r"})),
        line(json!({"type": "TEXT_MESSAGE_START", "messageId": "m", "role": "assistant"})),
        line(json!({"type": "TEXT_MESSAGE_CONTENT", "messageId": "m", "delta": DELTA}))
            .repeat(DELTAS),
        line(json!({"type": "TEXT_MESSAGE_END", "messageId": "m"})),
        line(json!({"type": "RUN_FINISHED", "threadId": "t", "runId": "r"})),
    ]
    .concat()
}

async fn play(file: &str, home: &str) -> Result<f64, BoxError> {
    let mut options = Options::default();
    options.source.replay = Some(file.into());
    let threads = Assistant::on_device(&Home::open(home)?, options)?.threads()?;
    let chat = threads.create().await?;
    let Subscription { mut snapshot, mut updates } = chat.subscribe().await?;

    let (whole, began) = (DELTAS * DELTA.len(), Instant::now());
    tokio::spawn(async move { chat.send("Go").await });
    while *snapshot.turn.status() != Status::Idle || snapshot.turn.text().len() < whole {
        snapshot.apply(&updates.next().await.ok_or("the subscription ended")?.update)?;
        if let Status::Failed(failure) = snapshot.turn.status() {
            return Err(failure.clone().into());
        }
    }
    let elapsed = began.elapsed();
    assert_eq!(snapshot.turn.text().len(), whole);
    Ok(elapsed.as_secs_f64() * 1000.0)
}
