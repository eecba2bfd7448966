//! Three calls are decided in any order, one is denied, and the results return in call order.

use countersign::protocol::{Message, RunAgentInput, RunWriter};
use countersign::{BoxError, ChatClient, Decision, Outcome, Tool};
use serde_json::json;

#[derive(serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
struct Pay {
    dollars: u32,
}

#[tokio::main]
async fn main() -> Result<(), BoxError> {
    let agent = |input: RunAgentInput, _cancellation| {
        let mut run = RunWriter::new(&input);
        if let Some(Message::User(_)) = input.messages.last() {
            for (id, dollars) in [("rent", 900), ("yacht", 90_000), ("lunch", 12)] {
                run.call(id, "pay", &json!({ "dollars": dollars })).expect("the ids differ");
            }
        }
        for message in &input.messages {
            if let Message::Tool(result) = message {
                run.text(format!("{}: {}\n", result.tool_call_id, result.content.text()));
            }
        }
        futures::stream::iter(run.finish())
    };
    let pay = Tool::new("pay", "Pay a bill", |bill: Pay| async move {
        Ok(format!("Paid ${}.", bill.dollars))
    });
    let chat = ChatClient::builder(agent).tool(pay.needs_approval()).build()?;

    let waiting = chat.send("Pay my bills").await?;
    let [rent, yacht, lunch] = waiting.interrupts() else {
        return Err("expected three questions".into());
    };
    chat.resolve(lunch.id(), Decision::approve()).await?;
    chat.resolve(yacht.id(), Decision::deny("I do not own a yacht")).await?;
    let turn = chat.resolve(rent.id(), Decision::approve()).await?;

    print!("{}", turn.text());
    let outcomes = Vec::from_iter(turn.calls().iter().filter_map(|call| call.outcome));
    assert_eq!(outcomes, [Outcome::Done, Outcome::Denied, Outcome::Done]);
    Ok(())
}
