//! What cancelling a command does.

use std::pin::pin;

use countersign::{Answer, Cancellation, Command, Threads, ThreadsCommand};

use crate::NativeError;
use crate::pending::unless;

pub(crate) async fn execute(
    threads: &Threads,
    command: ThreadsCommand,
    cancellation: &Cancellation,
) -> Result<Answer, NativeError> {
    let chat = match &command {
        ThreadsCommand::Thread { thread, command } if sets_going(command) => {
            Some(unless(cancellation, threads.open(thread)).await??)
        }
        // Cut short, these would leave a thread half made or half deleted.
        ThreadsCommand::Create {} | ThreadsCommand::Delete { .. } => {
            return Ok(threads.execute(command).await?);
        }
        _ => None,
    };
    let mut answer = pin!(threads.execute(command));
    tokio::select! {
        biased;
        answer = &mut answer => return Ok(answer?),
        () = cancellation.cancelled() => {}
    }
    if let Some(chat) = chat {
        // Requests are served in order, so after this one a refusal has come. The turn that is
        // running is then somebody else's.
        chat.snapshot().await?;
        if futures::poll!(&mut answer).is_pending() {
            chat.stop().await?;
        }
    }
    Err(NativeError::cancelled())
}

fn sets_going(command: &Command) -> bool {
    matches!(
        command,
        Command::Send { .. }
            | Command::Edit { .. }
            | Command::Regenerate { .. }
            | Command::Submit { .. }
            | Command::SubmitAll { .. }
            | Command::Retry {}
            | Command::Resume {}
    )
}
