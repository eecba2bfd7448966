//! A remote agent and an endpoint together, through the adapter test kit.

use countersign::protocol::{Message, RunAgentInput, RunWriter};
use countersign_http::{Endpoint, Guard, RemoteAgent};
use serde_json::json;

use crate::agents::serve;

#[tokio::test]
async fn a_remote_agent_passes_in_both_formats() {
    let agent = |input: RunAgentInput, _| {
        let mut run = RunWriter::new(&input);
        match (input.messages.last(), input.tools.as_deref()) {
            (Some(Message::Tool(result)), _) => run.text(result.content.text()),
            (_, Some([tool, ..])) => run.call("c", &tool.name, &json!({ "topic": "sky" })).unwrap(),
            _ => run.text("One, two, three"),
        }
        futures::stream::iter(run.finish())
    };
    let url = serve(Endpoint::new(agent), Guard::new()).await;
    for protobuf in [false, true] {
        let remote = RemoteAgent::builder(&url).protobuf(protobuf).build().unwrap();
        countersign_conformance::check_connection(remote).await.assert_passed();
    }
}
