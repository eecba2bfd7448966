//! A `Model` yields text and calls, and knows nothing of AG-UI.

use countersign::protocol::Message;
use countersign::{
    BoxError, BoxStream, Bridge, Cancellation, ChatClient, Model, ModelRequest, Piece, Tool,
};
use serde_json::json;

/// Has each message counted by a tool, and reports the result.
struct Counter;

impl Model for Counter {
    fn generate(
        &self,
        request: ModelRequest,
        _: Cancellation,
    ) -> BoxStream<Result<Piece, BoxError>> {
        Box::pin(async_stream::try_stream! {
            match request.messages.last().ok_or("there is no message")? {
                Message::Tool(result) => {
                    yield Piece::Text(result.content.text().into());
                    yield Piece::Text(" words".into());
                }
                message => {
                    yield Piece::Call("count_words".into());
                    yield Piece::Arguments(json!({ "text": message.text() }).to_string());
                }
            }
        })
    }
}

#[derive(serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
struct Count {
    text: String,
}

#[tokio::main]
async fn main() -> Result<(), BoxError> {
    let count_words = Tool::new("count_words", "Count words", |count: Count| async move {
        Ok(count.text.split_whitespace().count())
    });
    let chat = ChatClient::builder(Bridge::new(Counter)).tool(count_words).build()?;

    let turn = chat.send("How long is this?").await?;
    println!("{}", turn.text());
    assert_eq!(turn.text(), "4 words");
    Ok(())
}
