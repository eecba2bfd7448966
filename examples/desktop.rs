//! The back end of a desktop app: requests in and updates out as JSON lines, for many threads.
//!
//! `cargo run --example desktop -- HOME_FOLDER '{"dir": "notes"}'`. docs/app.md has the protocol.

use std::io::{self, BufRead, Write};

use countersign::protocol::{ThreadId, exact};
use countersign::{BoxError, Error, Threads, ThreadsCommand};
use countersign_app::{Assistant, Home};
use futures::StreamExt;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::task::JoinSet;

enum Request {
    Command(ThreadsCommand),
    Subscribe(ThreadId),
}

#[tokio::main]
pub(crate) async fn main() -> Result<(), BoxError> {
    let Ok([home, options]) = <[_; 2]>::try_from(Vec::from_iter(std::env::args().skip(1))) else {
        return Err("give a folder for the threads, and the options as JSON".into());
    };
    let assistant = Assistant::load(&Home::open(home)?, serde_json::from_str(&options)?).await?;
    let threads = assistant.threads()?;

    let changes = threads.changes().await?;
    tokio::spawn(changes.for_each(async |change| emit(json!({ "sidebar": change }))));

    let (mut commands, mut subscriptions) = (JoinSet::new(), JoinSet::new());
    // This blocks only the main thread. The runtime does the work on its own.
    for line in io::stdin().lock().split(b'\n').map_while(Result::ok) {
        // Read leniently, so that even a refused request is answered under its id.
        let id = serde_json::from_slice(&line).map_or(Value::Null, |it: Value| it["id"].clone());
        match parse(&line) {
            Ok(Request::Command(command)) => {
                let threads = threads.clone();
                commands.spawn(async move { answer(&id, threads.execute(command).await) });
            }
            Ok(Request::Subscribe(thread)) => {
                match subscribe(&threads, &thread, id.clone()).await {
                    Ok(forwarding) => drop(subscriptions.spawn(forwarding)),
                    Err(error) => answer::<()>(&id, Err(error)),
                }
            }
            Err(error) => answer::<()>(&id, Err(error)),
        }
        // Forget the tasks that have ended.
        while commands.try_join_next().or(subscriptions.try_join_next()).is_some() {}
    }

    commands.join_all().await;
    // No tool is cut off, and open questions stay in the store. This also ends the subscriptions.
    threads.close_all().await;
    subscriptions.join_all().await;
    assistant.toolset().servers().shutdown().await;
    Ok(())
}

fn parse(line: &[u8]) -> Result<Request, Error> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Line {
        #[serde(rename = "id")]
        _id: Value,
        command: Option<Value>,
        subscribe: Option<ThreadId>,
    }
    let invalid = |why: &dyn ToString| Error::InvalidCommand(why.to_string());
    let text = str::from_utf8(line).map_err(|why| invalid(&why))?;
    // Serde alone would round a long number and drop a repeated key, and so change a person's edit.
    let value = exact::parse(text).map_err(|why| invalid(&why))?;
    let object = value.as_object().ok_or_else(|| invalid(&"it is not an object"))?;
    let Line { command, subscribe, .. } = Line::deserialize(object).map_err(|why| invalid(&why))?;
    match (command, subscribe) {
        (Some(json), None) => ThreadsCommand::from_json(&json.to_string()).map(Request::Command),
        (None, Some(thread)) => Ok(Request::Subscribe(thread)),
        _ => Err(invalid(&r#"it needs either "command" or "subscribe""#)),
    }
}

/// Answers with the thread's snapshot, and gives the work of passing on each update after it.
async fn subscribe(
    threads: &Threads,
    thread: &ThreadId,
    id: Value,
) -> Result<impl Future<Output = ()> + use<>, Error> {
    let mut subscription = threads.open(thread).await?.subscribe().await?;
    answer(&id, Ok(&subscription.snapshot));
    Ok(async move {
        while let Some(next) = subscription.updates.next().await {
            emit(json!({ "id": id, "number": next.number, "update": next.update }));
        }
        emit(json!({ "id": id, "end": true }));
    })
}

fn answer<T: Serialize>(id: &Value, result: Result<T, Error>) {
    emit(match result {
        Ok(result) => json!({ "id": id, "result": result }),
        Err(error) => json!({ "id": id, "error": error }),
    });
}

/// A front end that has stopped reading must not end a tool halfway, so errors are ignored.
fn emit(line: Value) {
    let _ = writeln!(io::stdout(), "{line}");
}
