//! Going to the background, where the system may freeze or kill the process, and coming back.

use std::future::ready;

use countersign::{ChatClient, Error, Update};
use futures::StreamExt;
use futures::future::join_all;

use crate::NativeError;
use crate::closing::is_from_tool;
use crate::parts::Parts;

/// Each step is in the journal already, so there is only what the model has read to save.
pub(crate) async fn enter(parts: &Parts) -> Result<(), NativeError> {
    let chats = parts.threads.clients();
    let released = join_all(chats.iter().map(release)).await;
    let mut saved = Ok(());
    for chat in &chats {
        saved = saved.and(parts.assistant.save_kv_cache(chat.thread_id()).await);
    }
    parts.assistant.source().unload_model();
    first_failure(released)?;
    Ok(saved?)
}

/// A thread whose tool waits for the person is kept, since its question would end with it.
async fn release(chat: &ChatClient) -> Result<(), Error> {
    if chat.settled().await.is_ok_and(|turn| turn.interrupts().iter().any(is_from_tool)) {
        return Ok(());
    }
    // A decision may have started another tool just now.
    let asks = chat.updates().any(|it| ready(matches!(it, Update::Asked(it) if is_from_tool(&it))));
    tokio::select! {
        biased;
        released = chat.release() => released.map(drop),
        true = asks => Ok(()),
    }
}

/// A thread that was let go of expires no question, and hears of no decision, until a request comes.
pub(crate) async fn leave(parts: &Parts) -> Result<(), NativeError> {
    first_failure(join_all(parts.threads.clients().iter().map(ChatClient::snapshot)).await)
}

/// A thread that has closed meanwhile is no failure.
fn first_failure<T>(results: Vec<Result<T, Error>>) -> Result<(), NativeError> {
    let failure = results.into_iter().filter_map(Result::err).find(|it| *it != Error::NoDriver);
    failure.map_or(Ok(()), |error| Err(error.into()))
}
