//! A long chat with a tool on offer, which ends in an approved call.

use countersign::protocol::Message;
use countersign::{BoxError, Bridge, ChatClient, Decision, Tool};
use countersign_models::LocalModel;
use serde_json::{Value, json};

use crate::meter::Meter;

const CHAT_TOKENS: u64 = 1000;
const REPLY_TOKENS: usize = 64;

pub(crate) const PARAGRAPH: &str = "The town lies where a slow river meets the sea. Its harbour \
    dries out at low tide, so the fishing boats leave before dawn and come back with the evening \
    flood. Behind the quay stand a rope works, two bakeries and a school with one bell. In winter \
    the road over the hill is often closed, and the post arrives by water. Most families keep a \
    garden, a few hens and an opinion about the weather. Visitors come in August for the regatta, \
    stay a week, and ask why the church clock runs ten minutes fast. Nobody has ever told them. ";

pub(crate) struct Chat {
    /// The length of the conversation before the call, without anything about tools.
    pub(crate) tokens: u64,
    pub(crate) after_approval: Resumption,
}

/// The run that follows an approval, in tokens.
pub(crate) struct Resumption {
    pub(crate) prompt: u64,
    pub(crate) read: u64,
    /// How much the prompt has grown since the turn before.
    pub(crate) new: u64,
}

pub(crate) async fn measure(model: &LocalModel) -> Result<Chat, BoxError> {
    let meter = Meter::new(model.clone().reply_limit(REPLY_TOKENS));
    let counter = Meter::new(model.clone().reply_limit(1));
    let chat = ChatClient::builder(Bridge::new(meter.clone())).tool(write_file()).build()?;

    let (mut tokens, mut prompt_before) = (0, 0);
    while tokens < CHAT_TOKENS {
        chat.send(format!("{PARAGRAPH}{PARAGRAPH}Why might a town keep its clock fast?")).await?;
        prompt_before = meter.last()?.prompt;
        let mut messages = chat.snapshot().await?.messages;
        messages.truncate(
            messages
                .iter()
                .rposition(|message| matches!(message, Message::User(_)))
                .map_or(0, |at| at + 1),
        );
        tokens = counter.reply(messages).await?.prompt;
    }

    let turn = chat.send("Create a file named town.txt containing the word harbour.").await?;
    let approval = turn.interrupts().first().ok_or("the model proposed no call")?;
    chat.resolve(approval.id(), Decision::approve()).await?;
    let cost = meter.last()?;
    let new = cost.prompt.saturating_sub(prompt_before);
    Ok(Chat { tokens, after_approval: Resumption { prompt: cost.prompt, read: cost.read, new } })
}

/// Offered as the real tool is, but touches no file.
fn write_file() -> Tool {
    let schema = json!({
        "type": "object",
        "properties": {"path": {"type": "string"}, "content": {"type": "string"}},
        "required": ["path", "content"],
    });
    let description = "Create or replace a text file. The path is relative.";
    Tool::from_schema("write_file", description, schema, async |_: Value, _| Ok("Written."))
        .needs_approval()
}
