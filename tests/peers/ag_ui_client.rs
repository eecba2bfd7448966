//! `@ag-ui/client` against `countersign serve`.

use std::process::Command;

use countersign::protocol::{Format, Message, TokenUsage};
use countersign::{BoxError, BoxStream, Bridge, Cancellation, Model, ModelRequest, Piece};
use countersign_http::{Endpoint, Guard, Listener};
use serde_json::{Value, json};
use tokio::task::spawn_blocking;

use crate::process::{Server, node};

/// Calls the first tool that it is offered, and then repeats the result.
struct Scripted;

impl Model for Scripted {
    fn generate(
        &self,
        request: ModelRequest,
        _: Cancellation,
    ) -> BoxStream<Result<Piece, BoxError>> {
        let pieces = match request.messages.last() {
            Some(Message::Tool(result)) => vec![
                Piece::Text("Done: ".into()),
                Piece::Text(result.content.text().into()),
                Piece::Usage(TokenUsage::new().input_tokens(12_u64).output_tokens(3_u64)),
            ],
            _ => vec![
                Piece::Reasoning("Two cards.".into()),
                Piece::Text("Adding them.".into()),
                Piece::Call(request.tools[0].name.clone()),
                Piece::Arguments(r#"{"names":["Sol Ring","#.into()),
                Piece::Arguments(r#""Æther Vial"]}"#.into()),
            ],
        };
        Box::pin(futures::stream::iter(pieces.into_iter().map(Ok)))
    }
}

/// The program, in front of the scripted model.
async fn serve() -> Server {
    let model = Listener::bind("127.0.0.1:0".parse().unwrap(), Guard::new()).await.unwrap();
    let url = format!("http://{}", model.address());
    tokio::spawn(model.serve(Endpoint::new(Bridge::new(Scripted))));

    let mut program = Command::new(env!("CARGO_BIN_EXE_countersign"));
    program.args(["serve", "--agent", &url, "--listen", "127.0.0.1:0"]);
    Server::start(program)
}

async fn converse(argument: &str, format: Format) {
    let Some(mut client) = node("ag-ui-client.js") else { return };
    let server = serve().await;
    client.args([&server.url, argument]);
    let output = spawn_blocking(move || client.output()).await.unwrap().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert!(output.status.success());

    let seen: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(seen["warnings"], json!([]));
    assert_eq!(seen["contentTypes"], json!([format.media_type(), format.media_type()]));

    let messages: Vec<Message> = serde_json::from_value(seen["messages"].clone()).unwrap();
    let texts = Vec::from_iter(messages.iter().skip(1).map(Message::text));
    assert_eq!(texts, ["Two cards.", "Adding them.", r#"{"added":2}"#, r#"Done: {"added":2}"#]);
    let call = &messages[2].tool_calls()[0].function;
    assert_eq!(call.name, "add_cards");
    assert_eq!(call.arguments, r#"{"names":["Sol Ring","Æther Vial"]}"#);
}

#[tokio::test]
async fn a_tool_calling_conversation_over_sse_has_no_warnings() {
    converse("sse", Format::Sse).await;
}

#[tokio::test]
async fn a_tool_calling_conversation_over_protobuf_has_no_warnings() {
    converse("protobuf", Format::Protobuf).await;
}
