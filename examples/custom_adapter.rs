//! An adapter that knows nothing of approvals proposes a call, and the client asks for one.

use countersign::protocol::{Message, RunAgentInput, RunWriter};
use countersign::{BoxError, ChatClient, Decision, Tool};
use serde_json::json;

#[derive(serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
struct AddCards {
    names: Vec<String>,
}

#[tokio::main]
async fn main() -> Result<(), BoxError> {
    let adapter = |input: RunAgentInput, _cancellation| {
        async_stream::stream! {
            let mut run = RunWriter::new(&input);
            if let Some(Message::Tool(result)) = input.messages.last() {
                run.text(format!("The deck says {}", result.content.text()));
            } else {
                let arguments = json!({ "names": ["Sol Ring"] });
                run.call("call_1", "add_cards", &arguments).expect("the run's only call");
            }
            for event in run.finish() {
                yield event;
            }
        }
    };
    let add_cards = Tool::new("add_cards", "Add cards to the deck", |cards: AddCards| async move {
        Ok(json!({ "added": cards.names.len() }))
    });
    let chat = ChatClient::builder(adapter).tool(add_cards.needs_approval()).build()?;

    let mut turn = chat.send("Add Sol Ring").await?;
    while let Some(question) = turn.interrupts().first() {
        println!("{} {}", question.message(), json!(question.arguments()));
        turn = chat.resolve(question.id(), Decision::approve()).await?;
    }
    println!("{}", turn.text());
    assert_eq!(turn.text(), r#"The deck says {"added":1}"#);
    Ok(())
}
