//! What cancelling a command does.

use std::future::ready;
use std::pin::pin;
use std::task::Poll;

use countersign::{
    Answer, Cancellation, ChatClient, Command, Status, Threads, ThreadsCommand, Update,
};
use futures::future::OptionFuture;
use futures::{StreamExt, poll};

use crate::pending::unless;
use crate::{NativeError, closing};

pub(crate) async fn execute(
    threads: &Threads,
    command: ThreadsCommand,
    cancellation: &Cancellation,
) -> Result<Answer, NativeError> {
    match &command {
        ThreadsCommand::Thread { thread, command: inner } if may_set_going(inner) => {
            let chat = unless(cancellation, threads.open(thread)).await??;
            stoppable(threads, &chat, command, cancellation).await
        }
        ThreadsCommand::Close { thread } => {
            unless(cancellation, closing::close(threads, thread)).await.map(|()| Answer::Done)
        }
        // Cut short, these would leave a thread half made or half deleted.
        ThreadsCommand::Create {} | ThreadsCommand::Delete { .. } => {
            Ok(threads.execute(command).await?)
        }
        _ => tokio::select! {
            biased;
            answer = threads.execute(command) => Ok(answer?),
            () = cancellation.cancelled() => Err(NativeError::cancelled()),
        },
    }
}

/// Cancelling stops the turn only if this command set it going. One that was refused, or that found
/// the turn running already, leaves it to its owner.
async fn stoppable(
    threads: &Threads,
    chat: &ChatClient,
    command: ThreadsCommand,
    cancellation: &Cancellation,
) -> Result<Answer, NativeError> {
    // Requests are served in order, so this listens from just before the command.
    let updates = chat.updates();
    let mut starts = Some(updates.any(|it| ready(it == Update::Status(Status::Running))));
    let mut has_started = false;
    let mut answer = pin!(threads.execute(command));
    loop {
        tokio::select! {
            biased;
            answer = &mut answer => return Ok(answer?),
            Some(started) = OptionFuture::from(starts.as_mut()) => {
                (starts, has_started) = (None, started);
            }
            () = cancellation.cancelled() => break,
        }
    }
    // After this request, the command has been served.
    chat.snapshot().await?;
    if let Some(starts) = starts {
        has_started = poll!(starts) == Poll::Ready(true);
    }
    if has_started && poll!(answer).is_pending() {
        chat.stop().await?;
    }
    Err(NativeError::cancelled())
}

fn may_set_going(command: &Command) -> bool {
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
