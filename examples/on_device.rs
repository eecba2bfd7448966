//! The default model, in this process, with one tool that needs approval.

use countersign::{BoxError, Bridge, ChatClient, Decision, Outcome, Tool};
use countersign_models::{DEFAULT_MODEL, LocalModel};
use serde_json::json;

#[derive(serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
struct Thermostat {
    /// Degrees Celsius
    degrees: u8,
}

#[tokio::main]
async fn main() -> Result<(), BoxError> {
    println!("Loading {DEFAULT_MODEL}, which is downloaded on first use");
    let model = tokio::task::spawn_blocking(|| LocalModel::load(DEFAULT_MODEL, drop)).await??;

    let set = |to: Thermostat| async move { Ok(format!("Set to {} degrees.", to.degrees)) };
    let thermostat = Tool::new("set_temperature", "Set the room's temperature.", set);
    let chat = ChatClient::builder(Bridge::new(model)).tool(thermostat.needs_approval()).build()?;

    let mut turn = chat.send("Set the temperature to 21 degrees.").await?;
    while let Some(question) = turn.interrupts().first() {
        // An application would ask its user here.
        println!("{} {}", question.message(), json!(question.arguments()));
        turn = chat.resolve(question.id(), Decision::approve()).await?;
    }
    println!("{}", turn.text().escape_debug());
    assert_eq!(turn.calls()[0].arguments, Some(json!({ "degrees": 21 })));
    assert_eq!(turn.calls()[0].outcome, Some(Outcome::Done));
    Ok(())
}
