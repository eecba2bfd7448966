//! `countersign driver`.

use std::io::{self, Write};
use std::process::ExitCode;

use countersign::BoxError;
use countersign_conformance::{Driver, RustDriver};
use countersign_http::RemoteAgent;
use futures::StreamExt;
use futures::channel::mpsc;

pub(crate) async fn run() -> Result<ExitCode, BoxError> {
    // The client goes on working while a thread of its own waits for the next line.
    let (sender, mut lines) = mpsc::unbounded();
    std::thread::spawn(move || {
        io::stdin().lines().try_for_each(|line| sender.unbounded_send(line))
    });

    let mut driver = RustDriver::new(|url, protobuf| {
        Ok(RemoteAgent::builder(url).protobuf(protobuf).build()?)
    });
    let hello = driver.start().await?;
    writeln!(io::stdout(), "{hello}")?;
    while let Some(line) = lines.next().await {
        let reply = driver.exchange(line?).await?;
        writeln!(io::stdout(), "{reply}")?;
    }
    Ok(ExitCode::SUCCESS)
}
