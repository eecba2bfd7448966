//! `countersign mcp login`.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use countersign::{BoxError, SafeText};
use countersign_app::{Problem, ServerState, Servers};
use tokio::sync::oneshot;

use crate::output;
use crate::terminal::call::counted;

const PATIENCE: Duration = Duration::from_secs(600);

pub(super) async fn run(
    servers: &Servers,
    name: &str,
    may_open: bool,
    json: bool,
) -> Result<(), BoxError> {
    let sign_in = servers.sign_in(name).await?;
    writeln!(
        io::stderr(),
        "To sign in to {}, open this page:\n\n{}\n\nIf the browser is on another machine, it ends \
         at a page that does not load. Paste that page's address here.",
        SafeText::new(name),
        SafeText::new(sign_in.url()),
    )?;
    if may_open && io::stderr().is_terminal() {
        // With no browser, the address above is all that is needed.
        let _ = open::that_detached(sign_in.url());
    }
    let answer = tokio::select! {
        arrived = sign_in.redirect() => arrived?,
        Ok(pasted) = pasted_line() => pasted,
        () = tokio::time::sleep(PATIENCE) => {
            return Err(Problem::new("mcp-server", "nobody signed in within ten minutes; run this again").into());
        }
    };
    let status = sign_in.finish(&answer).await?;
    Ok(match status.state {
        _ if json => output::json(&status),
        ServerState::Ready { tools } => {
            output::line(&format!("Signed in to {name}, which has {}.", counted(tools, "tool")))
        }
        _ => output::line(&format!("Signed in to {name}.")),
    }?)
}

/// The runtime would wait for a blocking task of its own, even once the browser has come back.
fn pasted_line() -> oneshot::Receiver<String> {
    let (sender, pasted) = oneshot::channel();
    std::thread::spawn(move || {
        let line = io::stdin().lines().map_while(Result::ok).find(|line| !line.trim().is_empty());
        line.map(|line| sender.send(line))
    });
    pasted
}
