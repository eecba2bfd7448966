//! The first token of a regenerated answer, in a long conversation, as an application sees it.

use std::time::{Duration, Instant};

use countersign::protocol::Event;
use countersign::{BoxError, Bridge, ChatClient, Error, Tool, Turn, Update};
use countersign_models::LocalModel;
use futures::StreamExt;
use serde::{Deserialize, Serialize};

use crate::approval::REQUEST;
use crate::meter::Meter;
use crate::story;

/// Each is the time until the first token.
#[derive(Serialize, Deserialize)]
pub(crate) struct Regenerate {
    /// With nothing cached.
    pub(crate) fresh: Duration,
    pub(crate) with_a_call: Duration,
    pub(crate) in_words: Duration,
    /// Of the latter's prompts: the tokens that were read, and all of them.
    pub(crate) tokens: (u64, u64),
}

pub(crate) async fn measure(model: LocalModel) -> Result<Regenerate, BoxError> {
    let meter = Meter::new(model.reply_limit(40));
    let tools = story::tools().into_iter().map(|tool| {
        let schema = tool.parameters.unwrap_or_default();
        Tool::from_schema(tool.name, tool.description, schema, |_, _| async { Ok("Written.") })
    });
    let chat = ChatClient::builder(Bridge::new(meter.clone()))
        .tools(tools)
        .messages(story::long_chat())
        .build()?;

    let (fresh, turn) = first_token(&chat, chat.send(REQUEST)).await?;
    if turn.calls().is_empty() {
        return Err(format!("the model proposed no call, and said {:?}", turn.text()).into());
    }
    let (with_a_call, _) = first_token(&chat, chat.regenerate()).await?;
    chat.send("Why do the boats leave before dawn?").await?;
    let (in_words, turn) = first_token(&chat, chat.regenerate()).await?;
    if !turn.calls().is_empty() {
        return Err("the model did not answer in words".into());
    }
    let cost = meter.last()?;
    Ok(Regenerate { fresh, with_a_call, in_words, tokens: (cost.read, cost.prompt) })
}

async fn first_token(
    chat: &ChatClient,
    command: impl Future<Output = Result<Turn, Error>>,
) -> Result<(Duration, Turn), BoxError> {
    let (mut updates, started) = (chat.updates(), Instant::now());
    let first = async {
        while let Some(update) = updates.next().await {
            match update {
                Update::Event(Event::TextMessageContent(_) | Event::ToolCallStart(_)) => {
                    return Ok(started.elapsed());
                }
                Update::Event(Event::RunError(error)) => return Err(error.message),
                _ => {}
            }
        }
        Err("the client ended".to_owned())
    };
    let (first, turn) = futures::future::join(first, command).await;
    Ok((first?, turn?))
}
